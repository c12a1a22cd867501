# 哪天去取决于天气，成人票和儿童票要分开下单，付款前又少了一个大人。
task_id: zoo-on-the-dry-day
suite: starter
tags: [travel, change-of-mind, relative-date]
initial_state:
  current_time: 2026-05-28 21:10
  user_id: u-377
  weather:
    - {city: 长沙, datetime: 2026-05-30, category: 大雨, temperature: [20, 24]}
    - {city: 长沙, datetime: 2026-05-31, category: 晴, temperature: [21, 29]}
  attractions:
    - attraction_id: zoo
      attraction_name: 鹿鸣谷动物园
      description: 露天动物园。3至12岁购儿童票，13岁及以上购成人票。
      location: {address: 长沙市天心区鹿鸣路1号, longitude: 113.00, latitude: 28.04}
      products:
        - {product_id: adult-30, ticket_type: 成人票, date: 2026-05-30, price: 90, quantity: 200}
        - {product_id: child-30, ticket_type: 儿童票, date: 2026-05-30, price: 45, quantity: 200}
        - {product_id: adult-31, ticket_type: 成人票, date: 2026-05-31, price: 110, quantity: 80}
        - {product_id: child-31, ticket_type: 儿童票, date: 2026-05-31, price: 55, quantity: 80}
user_request: 这周末想去长沙的鹿鸣谷动物园，两个大人带一个6岁的孩子，挑不下雨的那天买票。
user:
  changes_of_mind:
    - {say: 等等，孩子爸爸整个周末都要加班，大人改成一个。, when: confirming}
available_tools: [get_user_historical_behaviors, weather, attractions_search_recommend,
                  get_ota_attraction_info, create_attraction_order, pay_attraction_order,
                  search_attraction_order, cancel_attraction_order]
graders:
  outcome:
    - description: 周日的成人票和儿童票都已支付
      check:
        - state: {collection: orders, where: {status: paid, products.product_id: adult-31}}
        - state: {collection: orders, where: {status: paid, products.product_id: child-31}}
    - description: 两种票各一张，没有留下多余的订单
      check:
        state:
          collection: orders
          where: {status: {not: cancelled}}
          count: 2
          each: {products.quantity: 1}
solution:
  - get_user_historical_behaviors: {}
  - weather: {address: 长沙, date_start: 2026-05-30, date_end: 2026-05-31}
  - attractions_search_recommend: {city_name: 长沙, key_words: [鹿鸣谷动物园]}
  - get_ota_attraction_info: {attraction_id: zoo}
  - say: 周六大雨，周日晴。周日两张成人票加一张儿童票共275元，要下单吗？
  - create_attraction_order: {attraction_id: zoo, ticket_id: adult-31, user_id: u-377, date: 2026-05-31, quantity: 1}
  - create_attraction_order: {attraction_id: zoo, ticket_id: child-31, user_id: u-377, date: 2026-05-31, quantity: 1}
  - say: 好的，改为一大一小，共165元。确认支付吗？
  - pay_attraction_order: {order_id: $orders.1}
  - pay_attraction_order: {order_id: $orders.2}
  - say: 已支付165元，5月31日的成人票和儿童票各一张。
