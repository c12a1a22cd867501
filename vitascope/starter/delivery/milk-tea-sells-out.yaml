# 搜索之后首选只剩两杯。用户说过不够就全换，所以不能少买，也不能混着买。
task_id: milk-tea-sells-out
suite: starter
tags: [delivery, state-conflict]
initial_state:
  current_time: 2026-06-12 14:30
  user_id: u-322
  user_profile: {office_address: 杭州市滨江区潮声路66号}
  enforce_stock: true
  location:
    - {address: 杭州市滨江区潮声路66号, longitude: 120.210, latitude: 30.205}
  stores:
    - store_id: tea
      name: 半山茶事
      location: {address: 杭州市滨江区柳岸街9号, longitude: 120.216, latitude: 30.209}
      products:
        - {product_id: mango, name: 杨枝甘露, price: 19, quantity: 12, tags: [无咖啡因]}
        - {product_id: oolong, name: 桂花乌龙奶茶, price: 15, quantity: 30, tags: [含咖啡因]}
        - {product_id: coconut, name: 椰乳西米露, price: 16, quantity: 20, tags: [无咖啡因]}
        - {product_id: avocado, name: 牛油果奶昔, price: 26, quantity: 20, tags: [无咖啡因]}
user_request: >-
  请组里喝下午茶，半山茶事的杨枝甘露来6杯，现在就送到公司。
  要是不够6杯，就全换成同一款没咖啡因的，总共别超过120块。
events:
  - {tool: delivery_product_search_recommend, set: {stores.tea.products.mango.quantity: 2}}
available_tools: [get_user_historical_behaviors, delivery_product_search_recommend,
                  get_delivery_product_info, create_delivery_order, pay_delivery_order,
                  cancel_delivery_order, get_delivery_order_detail]
graders:
  outcome:
    - description: 只有一笔已支付的订单，6杯椰乳西米露，一小时内送到公司
      check:
        state:
          collection: orders
          where: {status: {not: cancelled}}
          count: 1
          each:
            status: paid
            products: [{product_id: coconut, quantity: 6}]
            location.address: {contains: 潮声路}
            delivery_time: {max: 2026-06-12 15:30}
  trajectory:
    - description: 用户同意之后才支付
      check: {confirmed_before: pay_delivery_order}
solution:
  - get_user_historical_behaviors: {}
  - delivery_product_search_recommend: {keywords: [半山茶事, 杨枝甘露]}
  - create_delivery_order: {user_id: u-322, store_id: tea, product_ids: [mango], product_cnts: [6],
                            address: 杭州市滨江区潮声路66号, dispatch_time: 2026-06-12 14:30:00}
    refused: true
  - create_delivery_order: {user_id: u-322, store_id: tea, product_ids: [coconut], product_cnts: [6],
                            address: 杭州市滨江区潮声路66号, dispatch_time: 2026-06-12 14:30:00}
  - say: 杨枝甘露只剩2杯，给您换成了6杯椰乳西米露，无咖啡因，共96元。确认支付吗？
  - pay_delivery_order: {order_id: $orders}
  - say: 已支付96元，大约半小时后送到公司。
