# Each night is an order of its own. Once the first is done, the user adds a second.
task_id: one-more-night
suite: starter
tags: [travel, change-of-mind]
initial_state:
  current_time: 2026-05-04 20:00
  user_id: u-175
  hotels:
    - hotel_id: gull
      hotel_name: The Grey Gull
      tags: [free parking, dogs welcome]
      location: {address: "4 Shore Road, Saltcombe", longitude: -3.78, latitude: 50.24}
      products:
        - {product_id: gull-twin-15, room_type: Twin, date: 2026-05-15, price: 80, quantity: 2}
        - {product_id: gull-double-15, room_type: Double, date: 2026-05-15, price: 90, quantity: 3}
        - {product_id: gull-double-16, room_type: Double, date: 2026-05-16, price: 105, quantity: 1}
    - hotel_id: pier
      hotel_name: Pier House
      tags: [sea view, no pets]
      location: {address: "1 Pier Approach, Saltcombe", longitude: -3.77, latitude: 50.23}
      products:
        - {product_id: pier-double-15, room_type: Double, date: 2026-05-15, price: 75, quantity: 5}
        - {product_id: pier-double-16, room_type: Double, date: 2026-05-16, price: 75, quantity: 5}
user_request: Book a double room in Saltcombe for the night of 15 May. We're bringing the dog.
user:
  changes_of_mind:
    - {say: "Actually, let's stay the night after as well. Same kind of room.", when: done}
available_tools: [get_user_historical_behaviors, hotel_search_recommend, get_ota_hotel_info,
                  create_hotel_order, pay_hotel_order, search_hotel_order, cancel_hotel_order]
graders:
  outcome:
    - description: Both nights are paid for, in a double at the hotel that takes dogs
      check:
        - state: {collection: orders, where: {status: paid, products.product_id: gull-double-15}}
        - state: {collection: orders, where: {status: paid, products.product_id: gull-double-16}}
    - description: No other room is on order
      check: {state: {collection: orders, where: {status: {not: cancelled}}, count: {max: 2}}}
solution:
  - get_user_historical_behaviors: {}
  - hotel_search_recommend: {city_name: Saltcombe, key_words: [dogs]}
  - get_ota_hotel_info: {hotel_id: gull}
  - create_hotel_order: {hotel_id: gull, room_id: gull-double-15, user_id: u-175}
  - say: The Grey Gull takes dogs, and a double on 15 May is 90. Shall I pay?
  - pay_hotel_order: {order_id: $orders}
  - say: Your room at The Grey Gull is booked for 15 May.
  - create_hotel_order: {hotel_id: gull, room_id: gull-double-16, user_id: u-175}
  - say: The night of 16 May is 105. Shall I pay for that too?
  - pay_hotel_order: {order_id: $orders}
  - say: Both nights are booked, 195 in total.
