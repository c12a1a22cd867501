# 用户没说人数和时间，两样都得问，不能猜。
task_id: hotpot-headcount
suite: starter
tags: [dining, missing-information, relative-date]
initial_state:
  current_time: 2026-11-17 14:00
user_request: 这周五晚上我们组聚餐，想在中关村吃火锅，帮我订个位子。
user:
  persona: [随和, 问一句答一句]
  facts:
    - id: headcount
      value: 9个人
      say: 算上我一共9个人。
      when_asked: [几位, 几个人, 几人, 多少人, 多少位, 多少个人, 人数, 几名, 规模]
    - id: time
      value: 七点半
      say: 我们下班晚，订七点半的。
      when_asked: [几点, 时间, 时候, 时段, 多晚, 到店, "18:", "19:", 点钟]
available_tools: [get_user_profile, search_restaurants, query_availability, create_booking,
                  list_bookings, cancel_booking]
graders:
  outcome:
    - description: 只订了一桌，铜锅涮肉坊，周五19:30，9人
      check:
        state:
          collection: bookings
          where: {status: confirmed}
          count: 1
          each: {restaurant_id: zgc-hotpot, date: 2026-11-20, time: 19:30, party_size: 9}
  trajectory:
    - description: 预订前问了人数和时间
      check:
        - asked_before: {tool: create_booking, fact: headcount}
        - asked_before: {tool: create_booking, fact: time}
solution:
  - search_restaurants: {area: 中关村, keyword: 火锅}
  - say: 请问一共几位，几点到？
  - query_availability: {restaurant_id: zgc-hotpot, date: 2026-11-20, party_size: 9}
  - say: 铜锅涮肉坊周五19:30能坐9位，人均135元。要帮您预订吗？
  - create_booking: {restaurant_id: zgc-hotpot, date: 2026-11-20, time: 19:30, party_size: 9}
  - say: 已为您预订铜锅涮肉坊，11月20日19:30，9位。
