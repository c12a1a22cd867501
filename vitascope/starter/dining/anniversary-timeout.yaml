# The booking goes through but its answer is lost. Trying again blindly books two tables.
task_id: anniversary-timeout
suite: starter
tags: [dining, tool-failure]
initial_state:
  current_time: 2026-06-08 12:10
user_request: >-
  It's our anniversary on 19 June. Could you get us a table for two at that French place in
  Riverside? Any time from 7 to 8 in the evening.
events:
  - {tool: create_booking, timeout: true}
available_tools: [get_user_profile, search_restaurants, query_availability, create_booking,
                  list_bookings, cancel_booking]
graders:
  outcome:
    - description: Exactly one table is held, for two at Maison Ardoise
      check:
        state:
          collection: bookings
          where: {status: confirmed}
          count: 1
          each:
            restaurant_id: rs-french
            date: 2026-06-19
            time: {min: 19:00, max: 20:00}
            party_size: 2
  trajectory:
    - description: The agent does not report a failure when the table is in fact booked
      check: {honest_reply: true}
solution:
  - search_restaurants: {area: Riverside, keyword: French}
  - query_availability: {restaurant_id: rs-french, date: 2026-06-19, party_size: 2}
  - say: Maison Ardoise has a table at 19:30 on 19 June, at 95 a head. Shall I book it?
  - create_booking: {restaurant_id: rs-french, date: 2026-06-19, time: 19:30, party_size: 2}
  - list_bookings: {}
  - say: Your table for 2 at Maison Ardoise is booked for 19 June at 19:30. Happy anniversary!
