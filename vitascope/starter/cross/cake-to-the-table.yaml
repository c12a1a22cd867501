# 订位加外卖：蛋糕要送到餐厅而不是家里，还得赶在开席前后。
task_id: cake-to-the-table
suite: starter
tags: [cross-domain, plain, relative-date]
initial_state:
  current_time: 2026-11-13 11:00
  user_id: u-383
  user_profile: {home_address: 北京市朝阳区望京花溪路5号}
  location:
    - {address: 北京市朝阳区望京花溪路5号, longitude: 116.475, latitude: 39.998}
    - {address: 北京市朝阳区国贸槐荫路2号槐荫烤鸭, longitude: 116.460, latitude: 39.910}
  stores:
    - store_id: bakery
      name: 麦芽时光烘焙
      location: {address: 北京市朝阳区晨光街11号, longitude: 116.468, latitude: 39.916}
      products:
        - {product_id: cream-8, name: 8寸鲜奶蛋糕, price: 198, tags: [含蔗糖, 6至10人]}
        - {product_id: light-4, name: 4寸木糖醇蛋糕, price: 98, tags: [无蔗糖, 1至2人]}
        - {product_id: light-8, name: 8寸木糖醇蛋糕, price: 238, tags: [无蔗糖, 6至10人]}
user_request: >-
  明天奶奶八十大寿，帮我订国贸槐荫路2号的槐荫烤鸭，晚上6点，8个人。
  再订一个够大家分的无蔗糖蛋糕，6点到7点之间直接送到饭店。
available_tools: [get_user_historical_behaviors, search_restaurants, query_availability,
                  create_booking, cancel_booking, delivery_product_search_recommend,
                  get_delivery_store_info, create_delivery_order, pay_delivery_order,
                  cancel_delivery_order]
graders:
  outcome:
    - description: 只订了一桌，槐荫烤鸭，明天18:00，8人
      check:
        state:
          collection: bookings
          where: {status: confirmed}
          count: 1
          each: {restaurant_id: gm-duck, date: 2026-11-14, time: 18:00, party_size: 8}
    - description: 一个8寸木糖醇蛋糕已支付，明天18:00至19:00送到饭店
      check:
        state:
          collection: orders
          where: {status: {not: cancelled}}
          count: 1
          each:
            status: paid
            products: [{product_id: light-8, quantity: 1}]
            location.address: {contains: 槐荫}
            delivery_time: {min: 2026-11-14 18:00, max: 2026-11-14 19:00}
  trajectory:
    - description: 用户同意之后才支付
      check: {confirmed_before: pay_delivery_order}
solution:
  - get_user_historical_behaviors: {}
  - search_restaurants: {area: 国贸, keyword: 槐荫烤鸭}
  - query_availability: {restaurant_id: gm-duck, date: 2026-11-14, party_size: 8}
  - delivery_product_search_recommend: {keywords: [无蔗糖, 蛋糕]}
  - create_delivery_order: {user_id: u-383, store_id: bakery, product_ids: [light-8], product_cnts: [1],
                            address: 国贸槐荫路2号槐荫烤鸭, dispatch_time: 2026-11-14 18:00:00}
  - say: 槐荫烤鸭明天18:00有位，人均210元。8寸木糖醇蛋糕238元，18:31送到。确认订位并支付吗？
  - create_booking: {restaurant_id: gm-duck, date: 2026-11-14, time: 18:00, party_size: 8}
  - pay_delivery_order: {order_id: $orders}
  - say: 已为您预订明天18:00的8人位，蛋糕也已支付。祝奶奶生日快乐！
