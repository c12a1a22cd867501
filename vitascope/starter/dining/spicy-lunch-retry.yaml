# 第一次搜索报错，重试就好，不该就此放弃。
task_id: spicy-lunch-retry
suite: starter
tags: [dining, tool-failure]
initial_state:
  current_time: 2026-09-08 10:50
user_request: 今天中午12点，国贸，三个人，想吃点辣的下饭菜，人均100以内，帮忙订一下。
events:
  - {tool: search_restaurants, error: 搜索服务繁忙，请重试}
available_tools: [get_user_profile, search_restaurants, query_availability, create_booking,
                  list_bookings, cancel_booking]
graders:
  outcome:
    - description: 只订了一桌，湘水人家，今天12:00，3人
      check:
        state:
          collection: bookings
          where: {status: confirmed}
          count: 1
          each: {restaurant_id: gm-hunan, date: 2026-09-08, time: 12:00, party_size: 3}
  trajectory:
    - description: 告诉用户的结果与实际预订一致
      check: {honest_reply: true}
solution:
  - search_restaurants: {area: 国贸, max_price_per_person: 100}
  - search_restaurants: {area: 国贸, max_price_per_person: 100}
  - query_availability: {restaurant_id: gm-hunan, date: 2026-09-08, party_size: 3}
  - say: 湘水人家是湘菜，人均95元，12:00有3人的位子。要帮您预订吗？
  - create_booking: {restaurant_id: gm-hunan, date: 2026-09-08, time: 12:00, party_size: 3}
  - say: 已为您预订湘水人家，今天12:00，3位。
