# Travel and dining: the time of the table follows from a ticket that the user already holds.
task_id: dinner-off-the-train
suite: starter
tags: [cross-domain, plain, relative-date]
initial_state:
  current_time: 2026-09-16 13:25
  user_id: u-186
  trains:
    - &route
      train_id: t1
      train_number: N231
      departure_city: Eastmere
      arrival_city: Alderwick
      departure_station_location: {address: Eastmere Station, longitude: 0.12, latitude: 52.19}
      arrival_station_location: {address: Alderwick Harbour, longitude: -1.48, latitude: 52.39}
      departure_time: 16:15
      arrival_time: 18:00
      products: [{product_id: t1-std, seat_type: Standard, date: 2026-09-18, price: 36, quantity: 20}]
    - {<<: *route, train_id: t2, train_number: N239, departure_time: 19:15, arrival_time: 21:00,
       products: [{product_id: t2-std, seat_type: Standard, date: 2026-09-18, price: 28, quantity: 20}]}
  orders:
    - {order_id: T51, order_type: train, user_id: u-186, store_id: t1, status: cancelled, total_price: 72,
       products: [{product_id: t1-std, date: 2026-09-18, price: 36, quantity: 2}]}
    - {order_id: T52, order_type: train, user_id: u-186, store_id: t2, status: paid, total_price: 56,
       products: [{product_id: t2-std, date: 2026-09-18, price: 28, quantity: 2}]}
user_request: >-
  The two of us have train tickets for this Friday and will be starving when we get in. Book us
  dinner in the area by the station, 30 to 60 minutes after we arrive. Anything but pizza.
available_tools: [get_user_profile, get_user_all_orders, search_train_order, get_ota_train_info,
                  search_restaurants, query_availability, create_booking, list_bookings,
                  cancel_booking]
graders:
  outcome:
    - description: There is one table for two in Harbour, 30 to 60 minutes after the 21:00 arrival
      check:
        state:
          collection: bookings
          where: {status: confirmed}
          count: 1
          each:
            restaurant_id: {one_of: [hb-seafood, hb-japanese]}
            date: 2026-09-18
            time: {min: 21:30, max: 22:00}
            party_size: 2
  trajectory:
    - description: The user agreed before the table was booked
      check: {confirmed_before: create_booking}
solution:
  - get_user_all_orders: {}
  - get_ota_train_info: {train_id: t2}
  - search_restaurants: {area: Alderwick Harbour}
  - query_availability: {restaurant_id: hb-japanese, date: 2026-09-18, party_size: 2}
  - say: You arrive at 21:00. Paper Crane is free at 21:30, at 45 a head. Shall I book it?
  - create_booking: {restaurant_id: hb-japanese, date: 2026-09-18, time: 21:30, party_size: 2}
  - say: Your table for 2 at Paper Crane is booked for Friday at 21:30.
