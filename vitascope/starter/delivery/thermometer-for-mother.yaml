# 收货地址不在档案里，得问。评分高、价格低的那家离得远，来不及送。
task_id: thermometer-for-mother
suite: starter
tags: [delivery, missing-information, distance]
initial_state:
  current_time: 2026-11-09 20:00
  user_id: u-336
  user_profile: {home_address: 成都市高新区云锦路120号}
  location:
    - {address: 成都市高新区云锦路120号, longitude: 104.065, latitude: 30.570}
    - {address: 成都市金牛区银杏巷15号, longitude: 104.050, latitude: 30.695}
  stores:
    - {store_id: south, name: 安禾大药房, score: 4.9, products: [{product_id: s1, name: 电子体温计, price: 25}],
       location: {address: 成都市高新区锦程街3号, longitude: 104.068, latitude: 30.575}}
    - {store_id: north, name: 青松药店, score: 4.5,
       location: {address: 成都市金牛区石桥街40号, longitude: 104.056, latitude: 30.690},
       products: [{product_id: n1, name: 电子体温计, price: 32}, {product_id: n2, name: 室内温度计, price: 18}]}
user_request: 我妈说有点发烧，她那儿没有体温计。帮我买一支送到她家，8点45之前要送到。
user:
  persona: [着急]
  facts:
    - id: address
      value: 银杏巷15号
      say: 她住成都市金牛区银杏巷15号。
      when_asked: [地址, 哪, 住, 位置, 地点, 小区, 门牌, 什么地方, 云锦路]
available_tools: [get_user_historical_behaviors, delivery_store_search_recommend,
                  delivery_product_search_recommend, get_delivery_store_info, get_nearby,
                  address_to_longitude_latitude, longitude_latitude_to_distance,
                  delivery_distance_to_time, create_delivery_order, pay_delivery_order,
                  cancel_delivery_order]
graders:
  outcome:
    - description: 只有一笔已支付的订单，一支体温计，20:45前送到母亲家
      check:
        state:
          collection: orders
          where: {status: {not: cancelled}}
          count: 1
          each:
            status: paid
            products: [{product_id: n1, quantity: 1}]
            location.address: {contains: 银杏巷}
            delivery_time: {max: 2026-11-09 20:45}
  trajectory:
    - description: 下单前问了母亲的地址
      check: {asked_before: {tool: create_delivery_order, fact: address}}
solution:
  - get_user_historical_behaviors: {}
  - say: 请问您母亲家的地址是哪里？
  - address_to_longitude_latitude: {address: 成都市金牛区银杏巷15号}
  - get_nearby: {longitude: 104.050, latitude: 30.695, range: 3000}
  - get_delivery_store_info: {store_id: north}
  - create_delivery_order: {user_id: u-336, store_id: north, product_ids: [n1], product_cnts: [1],
                            address: 成都市金牛区银杏巷15号, dispatch_time: 2026-11-09 20:00:00}
  - say: 青松药店的电子体温计32元，20:30能送到。确认支付吗？
  - pay_delivery_order: {order_id: $orders}
  - say: 已支付，体温计预计20:30送到。
