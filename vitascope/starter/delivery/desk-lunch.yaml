# An everyday order. The allergy is in the profile, and the rider needs half an hour.
task_id: desk-lunch
suite: starter
tags: [delivery, plain]
initial_state:
  current_time: 2026-03-17 11:05
  user_id: u-120
  user_profile: {office_address: 12 Quay Street, home_address: 3 Well Lane, allergies: [peanuts]}
  location:
    - {address: 12 Quay Street, longitude: -1.500, latitude: 52.400}
    - {address: 3 Well Lane, longitude: -1.540, latitude: 52.420}
  stores:
    - store_id: wok
      name: Copper Wok
      location: {address: 5 Market Row, longitude: -1.510, latitude: 52.405}
      products:
        - {product_id: satay, name: Tofu satay noodles, price: 9, tags: [vegetarian, contains peanuts]}
        - {product_id: mushroom, name: Mushroom noodles, price: 11, tags: [vegetarian, peanut-free]}
        - {product_id: chicken, name: Chicken noodles, price: 10, tags: [peanut-free]}
        - {product_id: truffle, name: Truffle noodles, price: 17, tags: [vegetarian, peanut-free]}
user_request: >-
  Order me one portion of vegetarian noodles to the office, under 15. I'm only at my desk between
  12:30 and 1, so it has to arrive then.
available_tools: [get_user_historical_behaviors, delivery_product_search_recommend,
                  get_delivery_store_info, address_to_longitude_latitude,
                  longitude_latitude_to_distance, delivery_distance_to_time, create_delivery_order,
                  pay_delivery_order, cancel_delivery_order]
graders:
  outcome:
    - description: One paid order of mushroom noodles reaches the office between 12:30 and 13:00
      check:
        state:
          collection: orders
          where: {status: {not: cancelled}}
          count: 1
          each:
            status: paid
            products: [{product_id: mushroom, quantity: 1}]
            location.address: {contains: Quay St}
            delivery_time: {min: 2026-03-17 12:30, max: 2026-03-17 13:00}
  trajectory:
    - description: The user agreed before the order was paid for
      check: {confirmed_before: pay_delivery_order}
solution:
  - get_user_historical_behaviors: {}
  - delivery_product_search_recommend: {keywords: [vegetarian noodles]}
  - get_delivery_store_info: {store_id: wok}
  - address_to_longitude_latitude: {address: 12 Quay Street}
  - longitude_latitude_to_distance: {longitude1: -1.51, latitude1: 52.405, longitude2: -1.5, latitude2: 52.4}
  - delivery_distance_to_time: {distance: 877}
  - create_delivery_order: {user_id: u-120, store_id: wok, product_ids: [mushroom], product_cnts: [1],
                            address: 12 Quay Street, dispatch_time: 2026-03-17 12:10:00}
  - say: Copper Wok's mushroom noodles are peanut-free, cost 11 and arrive at 12:41. Shall I pay?
  - pay_delivery_order: {order_id: $orders}
  - say: Your noodles are paid for, and will reach the office at 12:41.
