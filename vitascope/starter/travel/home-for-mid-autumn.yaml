# 日期要从节日推算。改签后票价变高，订单回到未支付，补完差价才算办完。
task_id: home-for-mid-autumn
suite: starter
tags: [travel, plain, relative-date]
initial_state:
  current_time: 2026-09-10 13:00
  user_id: u-364
  flights:
    - flight_id: f1
      flight_number: QY2816
      departure_city: 深圳
      arrival_city: 西安
      departure_airport_location: {address: 深圳宝安国际机场, longitude: 113.81, latitude: 22.64}
      arrival_airport_location: {address: 西安咸阳国际机场, longitude: 108.76, latitude: 34.44}
      departure_time: 19:20
      arrival_time: 22:05
      products:
        - {product_id: y23, seat_type: 经济舱, date: 2026-09-23, price: 760, quantity: 20}
        - {product_id: y24, seat_type: 经济舱, date: 2026-09-24, price: 1080, quantity: 4}
        - {product_id: c24, seat_type: 公务舱, date: 2026-09-24, price: 2900, quantity: 2}
        - {product_id: y26, seat_type: 经济舱, date: 2026-09-26, price: 880, quantity: 15}
  orders:
    - {order_id: F81, order_type: flight, user_id: u-364, store_id: f1, status: paid, total_price: 880,
       products: [{product_id: y26, seat_type: 经济舱, date: 2026-09-26, price: 880}]}
user_request: 回西安的机票订错日子，赶不上过节。帮我改签到中秋节前一天，还是那班，差价300以内都行。
available_tools: [get_user_historical_behaviors, get_holiday_date, search_flight_order,
                  get_flight_order_detail, flight_search_recommend, get_ota_flight_info,
                  modify_flight_order, pay_flight_order, create_flight_order, cancel_flight_order]
graders:
  outcome:
    - description: 原订单改签到9月24日的经济舱，差价已付
      check:
        state:
          collection: orders
          where: {order_id: F81}
          each: {status: paid, products: [{product_id: y24, quantity: 1}]}
    - description: 没有另买一张票
      check: {state: {collection: orders, new: true, where: {status: {not: cancelled}}, count: 0}}
solution:
  - get_user_historical_behaviors: {}
  - get_holiday_date: {year: "2026", holiday_name: 中秋节}
  - search_flight_order: {user_id: u-364}
  - get_ota_flight_info: {flight_id: f1}
  - say: 中秋节是9月25日。24日的QY2816经济舱还有票，要补200元差价。确认改签并支付吗？
  - modify_flight_order: {order_id: F81, user_id: u-364, new_date: 2026-09-24}
  - pay_flight_order: {order_id: F81}
  - say: 已改签到9月24日的QY2816，差价200元已支付。
