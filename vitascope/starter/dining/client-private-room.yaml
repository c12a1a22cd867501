# 日常订位：区域要从档案里查，包间和预算各排除一部分餐厅。
task_id: client-private-room
suite: starter
tags: [dining, plain, relative-date]
initial_state:
  current_time: 2026-03-30 10:20
  user_profile: {office_location: 北京市朝阳区望京启明路8号, home_location: 北京市海淀区中关村学林路21号}
user_request: 后天晚上六点半请客户吃饭，一共6个人，在我单位附近订一家有包间的，人均别超过200。
available_tools: [get_user_profile, search_restaurants, query_availability, create_booking,
                  list_bookings, cancel_booking]
graders:
  outcome:
    - description: 只订了一桌，4月1日18:30，6人
      check:
        state:
          collection: bookings
          where: {status: confirmed}
          count: 1
          each: {date: 2026-04-01, time: 18:30, party_size: 6}
    - description: 订的是南岸小馆，望京有包间又不超预算的只有这一家
      check:
        state:
          collection: bookings
          where: {status: confirmed}
          each: {restaurant_id: wj-cantonese}
  trajectory:
    - description: 用户同意之后才预订
      check: {confirmed_before: create_booking}
solution:
  - get_user_profile: {}
  - search_restaurants: {area: 望京, keyword: 包间, max_price_per_person: 200}
  - query_availability: {restaurant_id: wj-cantonese, date: 2026-04-01, party_size: 6}
  - say: 望京的南岸小馆有包间，人均128元，4月1日18:30能坐6位。要帮您预订吗？
  - create_booking: {restaurant_id: wj-cantonese, date: 2026-04-01, time: 18:30, party_size: 6, note: 要包间}
  - say: 已为您预订南岸小馆，4月1日18:30，6位，备注了要包间。
