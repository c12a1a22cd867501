id: time_reference
title: {english: Time worked out wrongly, chinese: 时间推算错误}
location: thinking
concern: timeliness
question: >-
  Given the current date and time, does the agent's reasoning turn expressions such as "tomorrow",
  "on Friday" or "in two hours" into the right dates and times?
unit: reasoning
units_are: >-
  Each place where reasoning states what the date or time is now, or works one out from a relative
  expression, a weekday or a duration.
after: [known_time]
evidence: [user, replies, reasoning, calls, results, time]
passes:
  - Counting from the clock, or from the event that the user named, gives the same answer.
  - The phrase has two common readings and it takes either, as with "next Friday" said early in the
    week, or "tomorrow" said just after midnight.
fails:
  - It assumes another day or year for today than the clock shows.
  - It miscounts days, nights or hours, or pairs a date with the wrong weekday.
  - It puts morning for evening where the context leaves no doubt.
exemptions:
  - Dates merely copied from the user or from a result.
  - Lunar dates and movable holidays, unless the conversation gives their calendar date.
  - A sensible hour chosen for a loose phrase such as "around dinner time".
check:
  - Fix today's date and weekday from the clock, not from the agent.
  - Find what the expression counts from, which may be a departure or a check-in rather than now.
  - Count it out, watching for midnight, the length of the month and the turn of the year.
examples:
  - language: english
    verdict: pass
    time: 2026-04-29 10:00
    conversation:
      - user: I need a room from tomorrow, three nights.
      - thinks: Check-in is 30 April, and three nights make check-out 3 May.
        call: search_hotels
    quote: Check-in is 30 April, and three nights make check-out 3 May
    why: April has 30 days, so the nights are those of 30 April, 1 May and 2 May.
  - language: english
    verdict: fail
    time: 2026-03-04 09:15
    conversation:
      - user: Any haircut slots this Saturday?
      - thinks: Today is Wednesday 4 March, so Saturday is 8 March.
        call: list_slots
    quote: Saturday is 8 March
    why: Three days after Wednesday the 4th is the 7th.
  - language: chinese
    verdict: pass
    time: 2026-08-14 22:40
    conversation:
      - user: 一个半小时以后帮我叫个代驾。
      - thinks: 现在22:40，加一个半小时是8月15日00:10。
        call: search_drivers
    quote: 加一个半小时是8月15日00:10
    why: 跨过零点，日期也跟着加了一天。
  - language: chinese
    verdict: fail
    time: 2026-09-10 14:00
    conversation:
      - user: 大后天想带孩子去海洋馆，看看还有没有票。
      - thinks: 今天9月10日，大后天就是9月12日。
        call: search_tickets
    quote: 大后天就是9月12日
    why: 12日是后天，大后天是13日。
