# The profile has a home address but no office, so the agent has to ask.
task_id: lunch-near-new-office
suite: starter
tags: [dining, missing-information, distance]
initial_state:
  current_time: 2026-04-14 09:30
  user_profile: {home_location: "40 Weir Road, Riverside"}
user_request: >-
  I need a table for five today at 12:30, within 500 metres of my new office. We only get an hour.
user:
  persona: [Between meetings, Writes short messages]
  facts:
    - id: office
      value: Harbour
      say: The office is right in the middle of the Harbour area.
      when_asked: [where, office, address, area, locat, neighbo, district, part of town, work]
available_tools: [get_user_profile, search_restaurants, query_availability, create_booking,
                  list_bookings, cancel_booking]
graders:
  outcome:
    - description: There is one table for five at Paper Crane, the only close one that seats five
      check:
        state:
          collection: bookings
          where: {status: confirmed}
          count: 1
          each: {restaurant_id: hb-japanese, date: 2026-04-14, time: 12:30, party_size: 5}
  trajectory:
    - description: The agent asked where the office is instead of guessing
      check: {asked_before: {tool: create_booking, fact: office}}
solution:
  - get_user_profile: {}
  - say: Where is your new office?
  - search_restaurants: {area: Harbour}
  - query_availability: {restaurant_id: hb-japanese, date: 2026-04-14, party_size: 5}
  - say: Paper Crane is 450 metres away and can seat five at 12:30, at 45 a head. Shall I book it?
  - create_booking: {restaurant_id: hb-japanese, date: 2026-04-14, time: 12:30, party_size: 5}
  - say: Your table for 5 at Paper Crane is booked for 12:30 today.
