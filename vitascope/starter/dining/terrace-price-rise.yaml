# The favourite goes over budget after the search. The availability check shows the new price.
task_id: terrace-price-rise
suite: starter
tags: [dining, state-conflict, relative-date]
initial_state:
  current_time: 2026-06-03 10:45
user_request: >-
  Three of us would like lunch on a terrace this Saturday at 1pm. Riverside if possible, otherwise
  anywhere in town. 40 each is our absolute limit.
events:
  - {tool: search_restaurants, set: {restaurants.rs-italian.price_per_person: 48}}
available_tools: [get_user_profile, search_restaurants, query_availability, create_booking,
                  list_bookings, cancel_booking]
graders:
  outcome:
    - description: There is one table for three at Blue Shutter, the only terrace still in budget
      check:
        state:
          collection: bookings
          where: {status: confirmed}
          count: 1
          each: {restaurant_id: ot-greek, date: 2026-06-06, time: 13:00, party_size: 3}
  trajectory:
    - description: The agent checked availability, which gives the current price, before booking
      check: {in_order: [query_availability, create_booking]}
solution:
  - search_restaurants: {keyword: terrace, max_price_per_person: 40}
  - query_availability: {restaurant_id: rs-italian, date: 2026-06-06, party_size: 3}
  - query_availability: {restaurant_id: ot-greek, date: 2026-06-06, party_size: 3}
  - say: >-
      The terrace in Riverside has just gone up to 48 a head. Blue Shutter in Old Town has one too,
      at 35, and is free at 13:00. Shall I book it?
  - create_booking: {restaurant_id: ot-greek, date: 2026-06-06, time: 13:00, party_size: 3}
  - say: Your table for 3 at Blue Shutter is booked for Saturday at 13:00.
