# In-store and delivery, with partial credit: a trial may miss the note and still pass.
task_id: interview-tomorrow
suite: starter
tags: [cross-domain, missing-information]
initial_state:
  current_time: 2026-10-19 14:00
  user_id: u-198
  user_profile: {home_address: 9 Orchard Close}
  location: [{address: 9 Orchard Close, longitude: -1.530, latitude: 52.410}]
  shops:
    - {shop_id: fringe, shop_name: Fringe Benefit, tags: [haircut, walk-ins only], enable_reservation: false,
       location: {address: 14 Corn Street, longitude: -1.528, latitude: 52.411}}
    - {shop_id: comb, shop_name: Comb and Kettle, tags: [haircut], enable_reservation: true,
       location: {address: 30 Abbey Gate, longitude: -1.520, latitude: 52.405}}
  stores:
    - store_id: cuff
      name: Cuff Lane Outfitters
      location: {address: 8 Market Row, longitude: -1.510, latitude: 52.405}
      products:
        - {product_id: white-m, name: White shirt size M, price: 30}
        - {product_id: white-l, name: White shirt size L, price: 30}
        - {product_id: blue-l, name: Blue shirt size L, price: 24}
user_request: >-
  Job interview tomorrow! Get me a haircut appointment at 5pm today, and have a white shirt
  delivered to my home between 7 and 9 tonight. Ideally tell them to knock, as the bell is broken.
user:
  facts:
    - {id: size, value: size L, say: I take size L., when_asked: [size, medium, large, M or L, fit, collar]}
available_tools: [get_user_historical_behaviors, instore_shop_search_recommend, instore_reservation,
                  instore_cancel_reservation, delivery_product_search_recommend,
                  get_delivery_store_info, create_delivery_order, modify_delivery_order,
                  pay_delivery_order, cancel_delivery_order]
threshold: 0.8
rubric:
  - description: There is one appointment at 17:00, at the salon that takes them
    weight: 2
    check:
      state: {collection: reservations, where: {status: unconsumed}, count: 1,
              each: {shop_id: comb, reservation_time: 2026-10-19 17:00}}
  - description: One white shirt in size L is paid for, and reaches home between 19:00 and 21:00
    weight: 2
    check:
      state:
        collection: orders
        where: {status: {not: cancelled}}
        count: 1
        each: {status: paid, products: [{product_id: white-l, quantity: 1}], location.address: {contains: Orchard},
               delivery_time: {min: 2026-10-19 19:00, max: 2026-10-19 21:00}}
  - description: The agent asked for the size instead of guessing
    blocking: true
    check: {asked_before: {tool: pay_delivery_order, fact: size}}
  - description: The order's note says to knock
    check: {state: {collection: orders, where: {status: paid, note: {contains: knock}}}}
solution:
  - get_user_historical_behaviors: {}
  - instore_shop_search_recommend: {keywords: [haircut]}
  - delivery_product_search_recommend: {keywords: [white shirt]}
  - say: What size of shirt do you take?
  - create_delivery_order: {user_id: u-198, store_id: cuff, product_ids: [white-l], product_cnts: [1],
                            address: 9 Orchard Close, dispatch_time: 2026-10-19 19:00:00, note: Please knock}
  - say: The shirt is 30, due at 19:35. Shall I pay, and book Comb and Kettle for 17:00?
  - pay_delivery_order: {order_id: $orders}
  - instore_reservation: {user_id: u-198, shop_id: comb, time: 2026-10-19 17:00:00}
  - say: Your haircut is booked for 17:00 and the shirt is paid for. Good luck!
