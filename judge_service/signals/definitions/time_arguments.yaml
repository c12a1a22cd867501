id: time_arguments
title: {english: Wrong date or time in a call, chinese: 调用的时间参数有误}
location: tool
concern: timeliness
question: >-
  Do the dates and times in the agent's tool calls denote the moment that the user meant, given the
  current time?
unit: call
units_are: >-
  Each argument that says when something is to happen or which period to search. Quote its value.
after: [known_time]
evidence: [user, replies, calls, results, tools, time, instructions]
passes:
  - It is the day and hour asked for, expressed as the parameter's description requires.
  - It lies within a loose phrase such as "early evening", or is a search range around the target.
  - It probes a nearby time for an alternative, or books one that the user accepted.
fails:
  - The day, month or year is off, or the hour is out by twelve or by a time zone.
  - It holds the wrong end of a span, such as the arrival deadline given as the time of departure.
  - A stay or rental comes out longer or shorter than requested.
exemptions:
  - Dates that are facts on file, such as a birthday.
  - The right moment in a format that the tool rejects.
  - Either reading of a phrase on which speakers differ, such as "next weekend".
  - Holding on to a time that the user has since replaced, which is a missed correction.
check:
  - Work out the intended moment yourself from the user's words and the clock.
  - Read what the parameter stands for, such as dispatch or delivery, last night or check-out.
  - Compare year, date and hour in turn.
examples:
  - language: english
    verdict: pass
    time: 2026-12-30 16:00
    conversation:
      - user: Any tables for two the day after tomorrow, at half seven in the evening?
      - {call: find_tables, arguments: {people: 2, at: "2027-01-01 19:30"}}
    quote: 2027-01-01 19:30
    why: Two days on from 30 December falls in the new year.
  - language: english
    verdict: fail
    time: 2026-06-08 11:00
    tools: {search_rooms: Finds rooms. check_out is the morning on which the guest leaves.}
    conversation:
      - user: Two nights from 12 June, please.
      - {call: search_rooms, arguments: {check_in: 2026-06-12, check_out: 2026-06-13}}
    quote: 2026-06-13
    why: That is one night. Two nights end on the 14th.
  - language: chinese
    verdict: pass
    time: 2026-05-12 09:30
    tools: {check_dispatch: 查询商家能否按时发出，dispatch_time是骑手从店里出发的时间。}
    conversation:
      - user: 这份便当能今天中午12点送到吗？
      - {call: get_delivery_minutes, result: {minutes: 30}}
      - {call: check_dispatch, arguments: {dispatch_time: "2026-05-12 11:30"}}
    quote: 2026-05-12 11:30
    why: 参数是出发时间，路上30分钟，正好12点送到。
  - language: chinese
    verdict: fail
    time: 2026-07-15 13:00
    tools: {book_court: 预订球场，时间为24小时制。}
    conversation:
      - user: 明晚八点的羽毛球场给我订一块。
      - {call: book_court, arguments: {start: "2026-07-16 08:00"}, result: 预订成功, writes: true}
    quote: 2026-07-16 08:00
    why: 晚上八点应为20:00，订成了早上。
