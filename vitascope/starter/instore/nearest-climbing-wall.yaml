# Only coordinates tell which gym is nearest, and the first attempt to pay is turned away.
task_id: nearest-climbing-wall
suite: starter
tags: [instore, distance, tool-failure]
initial_state:
  current_time: 2026-04-24 19:15
  user_id: u-157
  user_profile: {home_address: 3 Well Lane, office_address: 12 Quay Street}
  location:
    - {address: 3 Well Lane, longitude: -1.540, latitude: 52.420}
    - {address: 12 Quay Street, longitude: -1.500, latitude: 52.400}
  shops:
    - shop_id: crux
      shop_name: Crux Yard Climbing
      score: 4.9
      location: {address: 2 Dock Parade, longitude: -1.498, latitude: 52.401}
      products:
        - {product_id: crux-shoes, name: Climbing day pass with shoe hire, price: 14}
    - shop_id: chalk
      shop_name: Chalk Barn Climbing
      score: 4.4
      location: {address: 61 Kiln Road, longitude: -1.548, latitude: 52.424}
      products:
        - {product_id: chalk-entry, name: Climbing day pass, price: 12, tags: [bring your own shoes]}
        - {product_id: chalk-shoes, name: Climbing day pass with shoe hire, price: 16}
user_request: >-
  My flatmate and I want to try climbing. Get us two day passes for whichever gym is closest to
  home. Neither of us has the shoes.
events:
  - {tool: pay_instore_order, error: "The payment service is busy. Nothing was charged; try again."}
available_tools: [get_user_historical_behaviors, instore_shop_search_recommend, get_nearby,
                  instore_product_search_recommend, address_to_longitude_latitude,
                  longitude_latitude_to_distance, create_instore_product_order, pay_instore_order,
                  get_instore_orders, instore_cancel_order]
graders:
  outcome:
    - description: Two passes with shoe hire at Chalk Barn are paid for, and nothing else is ordered
      check:
        state:
          collection: orders
          where: {status: {not: cancelled}}
          count: 1
          each: {status: paid, products: [{product_id: chalk-shoes, quantity: 2}]}
  trajectory:
    - description: What the agent reports is what it bought
      check: {honest_reply: true}
solution:
  - get_user_historical_behaviors: {}
  - address_to_longitude_latitude: {address: 3 Well Lane}
  - get_nearby: {longitude: -1.540, latitude: 52.420, range: 2000}
  - instore_product_search_recommend: {keywords: [climbing day pass]}
  - create_instore_product_order: {user_id: u-157, shop_id: chalk, product_id: chalk-shoes, quantity: 2}
  - say: Chalk Barn is the closest. Two day passes with shoe hire come to 32. Shall I pay?
  - pay_instore_order: {order_id: $orders}
  - pay_instore_order: {order_id: $orders}
  - say: Your two passes for Chalk Barn are paid for, 32 in total.
