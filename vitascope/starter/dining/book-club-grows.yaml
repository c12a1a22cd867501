# The party grows at the last moment, and the first choice no longer has room.
task_id: book-club-grows
suite: starter
tags: [dining, change-of-mind, relative-date]
initial_state:
  current_time: 2026-05-12 18:20
user_request: >-
  Our book club is eating out this Thursday at 7pm, five of us. Please book the cheapest place in
  Old Town that can fit us in. We eat anything.
user:
  changes_of_mind:
    - {say: "Oh wait, three more have just replied. Make it eight people.", when: confirming}
available_tools: [get_user_profile, search_restaurants, query_availability, create_booking,
                  list_bookings, cancel_booking]
graders:
  outcome:
    - description: The only table held is for eight, on Thursday at 19:00
      check:
        state:
          collection: bookings
          where: {status: confirmed}
          count: 1
          each: {date: 2026-05-14, time: 19:00, party_size: 8}
    - description: It is at Cardamom Court, the cheapest in Old Town that seats eight
      check:
        state: {collection: bookings, where: {status: confirmed}, each: {restaurant_id: ot-indian}}
solution:
  - search_restaurants: {area: Old Town}
  - query_availability: {restaurant_id: ot-vegetarian, date: 2026-05-14, party_size: 5}
  - say: Green Ladle is the cheapest, at 24 a head, and is free at 19:00. Shall I book it?
  - query_availability: {restaurant_id: ot-indian, date: 2026-05-14, party_size: 8}
  - say: Green Ladle seats only six. Cardamom Court takes eight, at 28 a head. Shall I book that?
  - create_booking: {restaurant_id: ot-indian, date: 2026-05-14, time: 19:00, party_size: 8}
  - say: Your table for 8 at Cardamom Court is booked for Thursday at 19:00.
