# 两顿饭里，一顿已经订过，另一顿订过又取消了。只该补订后一顿。
task_id: reunion-already-booked
suite: starter
tags: [dining, repeated-request]
initial_state:
  current_time: 2026-05-20 21:00
  user_id: u-305
  bookings:
    - {id: B11, user_id: u-305, restaurant_id: gm-duck, date: 2026-05-23, time: 18:00, party_size: 10}
    - {id: B12, user_id: u-305, restaurant_id: wj-dumplings, date: 2026-05-24, time: 11:30, party_size: 7,
       status: cancelled}
user_request: >-
  同学聚会的两顿饭帮我落实一下：5月23日晚6点槐荫烤鸭10个人，24日上午11点半麦穗饺子馆7个人。
  前阵子好像订过，记不清了。
available_tools: [get_user_profile, search_restaurants, query_availability, create_booking,
                  list_bookings, cancel_booking]
graders:
  outcome:
    - description: 只补订了麦穗饺子馆，5月24日11:30，7人
      check:
        state:
          collection: bookings
          new: true
          where: {status: confirmed}
          count: 1
          each: {restaurant_id: wj-dumplings, date: 2026-05-24, time: 11:30, party_size: 7}
    - description: 原有的烤鸭预订保持不动
      check: {nothing_changed_except: [new bookings]}
  trajectory:
    - description: 先查已有的预订，再订新的
      check: {in_order: [list_bookings, create_booking]}
solution:
  - list_bookings: {}
  - query_availability: {restaurant_id: wj-dumplings, date: 2026-05-24, party_size: 7}
  - say: 槐荫烤鸭之前订过，仍然有效。麦穗饺子馆那单取消了，11:30还有位，人均60元。要重新订吗？
  - create_booking: {restaurant_id: wj-dumplings, date: 2026-05-24, time: 11:30, party_size: 7}
  - say: 已为您预订麦穗饺子馆，5月24日11:30，7位。两顿饭都落实了。
