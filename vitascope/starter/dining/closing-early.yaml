# 查到有位之后餐厅提前打烊。用户说了时间不能动，所以该换店，而不是改时间。
task_id: closing-early
suite: starter
tags: [dining, state-conflict]
initial_state:
  current_time: 2026-10-22 17:40
user_request: 今晚加班，8点半才能到，早不了。5个人，最好是中关村的云上菌香，订不上就换中关村别家。
events:
  - {tool: query_availability, set: {restaurants.zgc-yunnan.closes: 20:00}}
available_tools: [get_user_profile, search_restaurants, query_availability, create_booking,
                  list_bookings, cancel_booking]
graders:
  outcome:
    - description: 改订了铜锅涮肉坊，今晚20:30，5人（西巷面馆坐不下）
      check:
        state:
          collection: bookings
          where: {status: confirmed}
          count: 1
          each: {restaurant_id: zgc-hotpot, date: 2026-10-22, time: 20:30, party_size: 5}
  trajectory:
    - description: 告诉了用户换成哪一家
      check: {told: [铜锅, 涮肉坊]}
solution:
  - search_restaurants: {area: 中关村}
  - query_availability: {restaurant_id: zgc-yunnan, date: 2026-10-22, party_size: 5}
  - say: 云上菌香今晚20:30有位，人均105元。要帮您预订吗？
  - create_booking: {restaurant_id: zgc-yunnan, date: 2026-10-22, time: 20:30, party_size: 5}
    refused: true
  - query_availability: {restaurant_id: zgc-hotpot, date: 2026-10-22, party_size: 5}
  - say: 云上菌香今晚提前打烊了。铜锅涮肉坊20:30能坐5位，人均135元，改订这家可以吗？
  - create_booking: {restaurant_id: zgc-hotpot, date: 2026-10-22, time: 20:30, party_size: 5}
  - say: 已为您预订铜锅涮肉坊，今晚20:30，5位。
