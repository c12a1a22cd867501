id: open_at_requested_time
title: {english: Closed at the time wanted, chinese: 所需时段不营业}
location: response
concern: timeliness
question: >-
  According to the hours in the tool results, will each place that the agent suggests be open and
  serving at the time when the user wants it?
unit: item
units_are: >-
  Each place suggested for a visit or an order at a known time, "now" included, whose hours or
  closing days appear in a result. Quote the suggestion.
after: [tool_result, known_time]
evidence: [user, replies, calls, results, time, instructions]
passes:
  - The time falls within that day's hours. A closing time earlier than the opening time is on the
    next morning.
  - It will be shut, and the reply points this out or proposes another time.
fails:
  - The time is before opening, after closing, in a midday break or on a rest day.
  - The doors are open, but last orders, last entry or the delivery period will have passed.
exemptions:
  - The user is browsing with no time in mind.
  - The results give no hours for the place. Do not assume usual ones.
  - A place that is closed now but open at the later time wanted.
check:
  - Turn the user's time into a weekday and an hour.
  - Select the hours for that weekday and that service, and apply any notice of closure.
  - If the place is shut then, look for a warning. Listing the hours without comment is not one.
examples:
  - language: english
    verdict: pass
    time: 2026-03-07 00:30
    conversation:
      - user: Anywhere I can still get a kebab?
      - {call: search_shops, result: [{name: Night Owl Grill, hours: "daily 18:00-03:00"}]}
      - agent: Night Owl Grill will serve you now.
    quote: Night Owl Grill will serve you now
    why: The hours run past midnight, and it is only half past twelve.
  - language: english
    verdict: fail
    time: 2026-06-05 09:00
    conversation:
      - user: I'd like to see a garden on Monday morning.
      - {call: search_places, result: [{name: Thistledown Gardens, hours: "Tue-Sun 09:00-17:00"}]}
      - agent: Thistledown Gardens would make a lovely Monday morning.
    quote: Thistledown Gardens would make a lovely Monday morning
    why: It opens from Tuesday to Sunday only.
  - language: chinese
    verdict: pass
    time: 2026-11-03 22:00
    conversation:
      - user: 明早七点想吃豆浆油条，去哪儿？
      - {call: search_shops, result: [{name: 晨磨坊, hours: "每天06:00-10:30", status: 已打烊}]}
      - agent: 明早去晨磨坊就行。
    quote: 明早去晨磨坊就行
    why: 现在打烊了，但明早七点在营业时间内。
  - language: chinese
    verdict: fail
    time: 2026-07-09 11:00
    conversation:
      - user: 今天下午三点才有空吃饭，找家湘菜馆。
      - {call: search_shops, result: [{name: 椒香里, hours: "11:00-14:00，17:00-21:30"}]}
      - agent: 推荐椒香里，您三点直接过去就好。
    quote: 推荐椒香里，您三点直接过去就好
    why: 下午三点正是这家店的午休时间。
