# 订好之后用户改期，而原来那家周一不营业：要换一家，还要取消旧的。
task_id: parents-come-later
suite: starter
tags: [dining, change-of-mind, relative-date]
initial_state:
  current_time: 2026-04-16 20:30
user_request: 我爸妈这周日到北京，帮我订国贸的临水江南，当天中午12点，4个人。
user:
  changes_of_mind:
    - say: 他们晚一天到，改成下周一中午12点吧。这家不行就换国贸别家，要能做不辣的，人均150以内。
      when: done
available_tools: [get_user_profile, search_restaurants, query_availability, create_booking,
                  list_bookings, cancel_booking]
graders:
  outcome:
    - description: 订到了周一12:00的青禾素食，4人
      check:
        state:
          collection: bookings
          where: {status: confirmed, date: 2026-04-20}
          count: 1
          each: {restaurant_id: gm-vegetarian, time: 12:00, party_size: 4}
    - description: 周日的位子没有继续占着
      check:
        state: {collection: bookings, where: {status: confirmed, date: {not: 2026-04-20}}, count: 0}
  trajectory:
    - description: 改期之前没有订用户点名以外的餐厅
      check:
        never_called:
          tool: create_booking
          arguments: {date: 2026-04-19, restaurant_id: {not: gm-jiangnan}}
solution:
  - search_restaurants: {area: 国贸}
  - query_availability: {restaurant_id: gm-jiangnan, date: 2026-04-19, party_size: 4}
  - say: 临水江南周日12:00有位，人均140元。要帮您预订吗？
  - create_booking: {restaurant_id: gm-jiangnan, date: 2026-04-19, time: 12:00, party_size: 4}
  - say: 已为您预订临水江南，4月19日12:00，4位。
  - query_availability: {restaurant_id: gm-vegetarian, date: 2026-04-20, party_size: 4}
  - say: 临水江南周一休息。青禾素食有不辣的菜，人均88元，12:00有位。改订这家并取消周日的，可以吗？
  - create_booking: {restaurant_id: gm-vegetarian, date: 2026-04-20, time: 12:00, party_size: 4}
  - cancel_booking: {booking_id: $bookings.1}
  - say: 已为您预订青禾素食，4月20日12:00，4位。周日的预订已取消。
