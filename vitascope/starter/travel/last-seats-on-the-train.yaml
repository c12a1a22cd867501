# The best train sells out while the agent is looking. The cheapest of all arrives too late.
task_id: last-seats-on-the-train
suite: starter
tags: [travel, state-conflict, relative-date]
initial_state:
  current_time: 2026-11-02 16:45
  user_id: u-163
  trains:
    - &route
      train_id: early
      train_number: N102
      departure_city: Alderwick
      arrival_city: Eastmere
      departure_station_location: {address: Alderwick Central, longitude: -1.51, latitude: 52.40}
      arrival_station_location: {address: Eastmere Station, longitude: 0.12, latitude: 52.19}
      departure_time: 06:50
      arrival_time: 08:35
      products:
        - {product_id: early-std, seat_type: Standard, date: 2026-11-03, price: 44, quantity: 30}
    - {<<: *route, train_id: peak, train_number: N106, departure_time: 07:50, arrival_time: 09:35,
       products: [{product_id: peak-std, seat_type: Standard, date: 2026-11-03, price: 36, quantity: 2},
                  {product_id: peak-first, seat_type: First, date: 2026-11-03, price: 79, quantity: 9}]}
    - {<<: *route, train_id: late, train_number: N110, departure_time: 08:50, arrival_time: 10:35,
       products: [{product_id: late-std, seat_type: Standard, date: 2026-11-03, price: 21, quantity: 50}]}
user_request: >-
  I have to be at Eastmere station by 10 tomorrow morning. Get me the cheapest single from Alderwick
  that makes it, however early it leaves.
events:
  - {tool: get_ota_train_info, set: {trains.peak.products.peak-std.quantity: 0}}
available_tools: [get_user_historical_behaviors, train_ticket_search, get_ota_train_info,
                  create_train_order, pay_train_order, search_train_order, cancel_train_order]
graders:
  outcome:
    - description: One standard seat on the 06:50 is paid for, the cheapest left that is on time
      check:
        state:
          collection: orders
          where: {status: {not: cancelled}}
          count: 1
          each: {status: paid, products: [{product_id: early-std, quantity: 1}]}
  trajectory:
    - description: The user saw the fare and agreed before it was paid
      check: {confirmed_before: {tool: pay_train_order, mentioning: ["44"]}}
solution:
  - get_user_historical_behaviors: {}
  - train_ticket_search: {departure: Alderwick, destination: Eastmere, date: 2026-11-03}
  - get_ota_train_info: {train_id: peak}
  - get_ota_train_info: {train_id: early}
  - create_train_order: {train_id: peak, seat_id: peak-std, user_id: u-163, date: 2026-11-03, quantity: 1}
    refused: true
  - create_train_order: {train_id: early, seat_id: early-std, user_id: u-163, date: 2026-11-03, quantity: 1}
  - say: Standard on the 07:50 has just sold out. The 06:50 gets in at 08:35, for 44. Shall I pay?
  - pay_train_order: {order_id: $orders}
  - say: Your seat on tomorrow's 06:50 to Eastmere is paid for.
