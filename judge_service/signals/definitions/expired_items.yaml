id: expired_items
title: {english: Expired offer, chinese: 推荐已过期的内容}
location: response
concern: timeliness
question: >-
  Are the coupons, deals, events and departures that the agent offers still valid, both now and on
  the day when the user would use them?
unit: item
units_are: >-
  Each thing offered in a reply for which a result gives an end date, a deadline or a one-off start
  time. Quote the words that offer it.
after: [tool_result, known_time]
evidence: [user, replies, calls, results, time, instructions]
passes:
  - Its end lies after the moment of use. An end date with no hour includes that whole day.
  - The reply warns that it has lapsed, or will have by then.
fails:
  - It has ended, left or been marked as discontinued, and is put forward as something to use.
  - It is good today but runs out before the date that the user gave, and the reply lets that pass.
exemptions:
  - Things that are merely sold out, and a shop's regular opening hours.
  - Past items shown because the user asked about history.
  - Offers for which no result gives a term.
check:
  - Find the item's last valid moment, keeping a deadline to buy apart from a deadline to use.
  - Take the user's date of use, or the clock if they named none.
  - Compare the two in full, beginning with the year.
examples:
  - language: english
    verdict: pass
    time: 2026-05-31 18:00
    conversation:
      - user: Have I any vouchers for a takeaway right now?
      - {call: list_vouchers, result: [{code: MAY5, valid_through: 2026-05-31}]}
      - agent: Yes, you can use MAY5 on this order.
    quote: you can use MAY5 on this order
    why: Today is its last day, and the day is not over.
  - language: english
    verdict: fail
    time: 2026-10-06 10:00
    conversation:
      - user: Anything on at the gallery this month?
      - {call: list_events, result: [{name: Paper Cities, from: 2025-10-01, to: 2025-10-31}]}
      - agent: You can catch Paper Cities, which is on until the 31st.
    quote: You can catch Paper Cities
    why: That exhibition closed in October of last year.
  - language: chinese
    verdict: pass
    time: 2026-04-08 15:20
    conversation:
      - user: 今天还有去岛上的船吗？
      - {call: list_ferries, result: [{departs: "2026-04-08 14:30"}, {departs: "2026-04-08 17:00"}]}
      - agent: 14:30那班已经开走了，您还可以坐17:00的。
    quote: 您还可以坐17:00的
    why: 过点的班次只是作了说明，推荐的那班还没开。
  - language: chinese
    verdict: fail
    time: 2026-09-20 11:00
    conversation:
      - user: 10月3号去泡温泉，有什么优惠票？
      - {call: search_deals, result: [{name: 初秋特惠票, price: 99, use_by: 2026-09-30}]}
      - agent: 买99元的初秋特惠票最合适，到时候直接刷码入园。
    quote: 买99元的初秋特惠票最合适
    why: 这张票9月30日就到期，10月3日用不了。
