# The conversations of `vitascope agent check`. They test the protocol, not the agent's skill.
- &dinner
  task_id: holds a conversation
  initial_state: {current_time: "2026-03-11T15:00:00+08:00", user_profile: {office_location: Riverside}}
  domain: dining
  user_request: Please book a table for four near my office, tomorrow at 7pm.
- <<: *dinner
  task_id: carries on after tool errors
  events:
    - {tool: get_user_profile, error: The service is busy}
    - {tool: search_restaurants, error: The service is busy}
    - {tool: create_booking, timeout: true}
- <<: *dinner
  task_id: takes any text
  user_request: "请订明天晚上7点的位子，4个人 🍜\n<b>\"quoted\"</b> {braces} \\ %s"
- <<: *dinner
  task_id: takes many tools
  domain: [dining, delivery, instore, ota]
