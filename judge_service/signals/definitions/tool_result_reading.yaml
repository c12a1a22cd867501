id: tool_result_reading
title: {english: Tool result misread, chinese: 误读工具结果}
location: thinking
concern: factuality
question: >-
  Whenever the agent's reasoning reports or draws on a tool result, does it match what the tool
  really returned?
unit: reasoning
units_are: >-
  Each value, comparison or conclusion in the reasoning that is taken from a successful tool result.
after: [tool_result]
evidence: [user, replies, reasoning, calls, results, time]
passes:
  - The value is there, in the row and field that the reasoning takes it from.
  - A count, sum or "cheapest" holds when worked out again from the rows that qualify.
fails:
  - It takes a figure from the neighbouring row or field, or in the wrong unit.
  - It reads a flag or status backwards, or sees rows in an empty list.
  - It says that the result lacks something which is in it, or miscalculates from its figures.
exemptions:
  - What the agent makes of an error message.
  - Hunches that are not put down to any result.
  - A misreading that is caught before that passage of reasoning ends.
  - What the reply tells the user, since only the private reading is at issue.
check:
  - Identify the result that the thought relies on, the newer one if the tool was called twice.
  - Read the field for yourself, with its name, its unit and any note attached.
  - Redo any comparison over all the rows, and see whether you arrive where the agent did.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: What's the cheapest car I can hire today?
      - call: list_cars
        result:
          - {class: mini, per_day: 29, available: 0}
          - {class: compact, per_day: 38, available: 3}
          - {class: estate, per_day: 51, available: 1}
      - thinks: Of those that can be had, the compact is cheapest at 38.
        agent: A compact, at 38 a day.
    quote: Of those that can be had, the compact is cheapest at 38
    why: The mini costs less, but none is available.
  - language: english
    verdict: fail
    conversation:
      - user: Can I get my money back on this fare?
      - {call: get_fare_rules, result: {changeable: true, refundable: false}}
      - thinks: The rules show that the fare is refundable, so I need the booking next.
        call: get_booking
    quote: The rules show that the fare is refundable
    why: Refundable is false. It is changeable that is true.
  - language: chinese
    verdict: pass
    conversation:
      - user: 我卡里的钱够付这单吗？
      - {call: get_checkout, result: {balance_fen: 8650, total_fen: 7200}}
      - thinks: 余额86.5元，订单72元，够付。
        agent: 够的，付完还剩14.5元。
    quote: 余额86.5元，订单72元，够付
    why: 字段以分为单位，换算成元没有错。
  - language: chinese
    verdict: fail
    conversation:
      - user: 周六上午还有儿科的号吗？
      - call: list_slots
        arguments: {department: 儿科, day: 周六}
        result: [{period: 上午, remaining: 0}, {period: 下午, remaining: 7}]
      - thinks: 上午还剩7个号，很充足，接着查就诊人信息。
        call: list_patients
    quote: 上午还剩7个号
    why: 看串了行，上午余号是0，7个是下午的。
