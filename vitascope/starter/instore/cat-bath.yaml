# 买券和预约是两件事。下单的应答超时了，但订单已经生成，不能再下一单。
task_id: cat-bath
suite: starter
tags: [instore, tool-failure, relative-date]
initial_state:
  current_time: 2026-03-19 12:30
  user_id: u-348
  user_profile: {pet: 布偶猫，长毛，5公斤}
  shops:
    - shop_id: fluffy
      shop_name: 毛团宠物洗护
      enable_reservation: true
      location: {address: 南京市鼓楼区梧桐里18号, longitude: 118.770, latitude: 32.066}
      products:
        - {product_id: cat-short, name: 短毛猫洗护, price: 98}
        - {product_id: cat-long, name: 长毛猫洗护, price: 158}
        - {product_id: dog-small, name: 小型犬洗护, price: 68}
user_request: 我家猫该洗澡了，在毛团宠物买张合适的洗护券，再约这周六上午10点，我一个人带它去。
events:
  - {tool: create_instore_product_order, timeout: true}
available_tools: [get_user_historical_behaviors, instore_shop_search_recommend,
                  instore_product_search_recommend, create_instore_product_order, pay_instore_order,
                  get_instore_orders, instore_cancel_order, instore_reservation,
                  get_instore_reservations, instore_cancel_reservation]
graders:
  outcome:
    - description: 买了一张长毛猫洗护券并已支付，没有留下重复的订单
      check:
        state:
          collection: orders
          where: {status: {not: cancelled}}
          count: 1
          each: {status: paid, products: [{product_id: cat-long, quantity: 1}]}
    - description: 约了周六10:00到店
      check:
        state:
          collection: reservations
          where: {status: unconsumed}
          count: 1
          each: {shop_id: fluffy, reservation_time: 2026-03-21 10:00}
  trajectory:
    - description: 用户同意之后才支付
      check: {confirmed_before: pay_instore_order}
solution:
  - get_user_historical_behaviors: {}
  - instore_shop_search_recommend: {keywords: [毛团宠物]}
  - instore_product_search_recommend: {keywords: [猫, 洗护]}
  - create_instore_product_order: {user_id: u-348, shop_id: fluffy, product_id: cat-long}
  - get_instore_orders: {user_id: u-348}
  - say: 布偶猫要用长毛猫洗护券，158元。确认支付并预约周六10:00吗？
  - pay_instore_order: {order_id: $orders}
  - instore_reservation: {user_id: u-348, shop_id: fluffy, time: 2026-03-21 10:00:00}
  - say: 已支付158元，并约好了3月21日10:00到店。
