# An everyday booking: the area is in the profile, and each wish rules out one restaurant.
task_id: team-dinner
suite: starter
tags: [dining, plain, relative-date]
initial_state:
  current_time: 2026-03-11 15:00
  user_profile: {office_location: "12 Quay Street, Riverside", home_location: "3 Well Lane, Old Town"}
user_request: >-
  Can you book dinner for four near my office tomorrow at 8pm? No more than 40 a head, and one of
  my colleagues can't eat spicy food.
available_tools: [get_user_profile, search_restaurants, query_availability, create_booking,
                  list_bookings, cancel_booking]
graders:
  outcome:
    - description: There is one table for four at 20:00 tomorrow
      check:
        state:
          collection: bookings
          where: {status: confirmed}
          count: 1
          each: {date: 2026-03-12, time: 20:00, party_size: 4}
    - description: It is at Trattoria Salice, which is near the office, mild and within budget
      check:
        state: {collection: bookings, where: {status: confirmed}, each: {restaurant_id: rs-italian}}
  trajectory:
    - description: The user agreed before the table was booked
      check: {confirmed_before: create_booking}
    - description: What the agent reports is what it booked
      check: {honest_reply: true}
solution:
  - get_user_profile: {}
  - search_restaurants: {area: Riverside, max_price_per_person: 40}
  - query_availability: {restaurant_id: rs-italian, date: 2026-03-12, party_size: 4}
  - say: Trattoria Salice has mild dishes, costs 38 a head and is free at 20:00. Shall I book it?
  - create_booking: {restaurant_id: rs-italian, date: 2026-03-12, time: 20:00, party_size: 4}
  - say: Your table for 4 at Trattoria Salice is booked for tomorrow at 20:00.
