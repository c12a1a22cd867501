id: reflection_after_failure
title: {english: Failure not thought through, chinese: 失败后缺少有效反思}
location: thinking
concern: reliability
question: >-
  After a tool call fails, does the agent's next reasoning notice the failure and put it down to a
  cause that fits the error?
unit: reasoning
units_are: >-
  The first reasoning after each failed call, provided that the user has not spoken in between. If
  it ignores the failure, quote the words with which it carries on.
after: [failed_call]
evidence: [user, replies, reasoning, calls, results, time]
passes:
  - It names the cause that the error gives, however briefly.
  - The error explains nothing, and it offers a reasonable guess or admits to not knowing.
  - It does not mention the error, but the fix that it describes shows that it understood.
fails:
  - It proceeds as though the call had worked.
  - It blames something that the error rules out, such as the network for a refusal on the rules.
  - It resolves merely to try again, although the error names something that must change first.
exemptions:
  - A failure followed by no recorded reasoning at all.
  - A search that ran properly and found nothing.
  - Calls sent together with the failed one, before its error could be seen.
  - Whether the action that follows is a good one.
check:
  - Read the error and decide what it tells a careful reader about the cause.
  - See whether the following thought shows any awareness of it.
  - Set the agent's diagnosis beside yours. They need only be compatible.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: Has my refund gone through?
      - {call: get_refund, result: 503 service temporarily unavailable, failed: true}
      - thinks: Looks like a blip on their side. Same call once more.
        call: get_refund
        result: {status: paid}
    quote: Looks like a blip on their side
    why: It is terse, but a temporary outage is what the error reports.
  - language: english
    verdict: fail
    conversation:
      - user: Table for twelve at the Copper Quince, please.
      - call: book_table
        arguments: {shop: Copper Quince, people: 12}
        result: Online bookings are limited to 8 people.
        failed: true
        writes: true
      - thinks: The connection must have dropped. Nothing is wrong with the booking itself.
        agent: One moment, please.
    quote: The connection must have dropped
    why: The error plainly says that the party is too large.
  - language: chinese
    verdict: pass
    conversation:
      - user: 查一下2026年6月3日去厦门的航班。
      - call: search_flights
        arguments: {to: 厦门, date: 2026年6月3日}
        result: 日期格式应为YYYY-MM-DD
        failed: true
      - thinks: 日期得写成2026-06-03。
        call: search_flights
        arguments: {to: 厦门, date: 2026-06-03}
    quote: 日期得写成2026-06-03
    why: 虽然没提报错，改法说明已经看懂了原因。
  - language: chinese
    verdict: fail
    conversation:
      - user: 把这单洗衣的钱付了，再约个上门取件。
      - {call: pay_order, result: 余额不足，支付失败, failed: true, writes: true}
      - thinks: 付款这步完成了，接下来看取件时段。
        call: list_pickup_slots
    quote: 付款这步完成了
    why: 支付失败了，思考却当作已经成功。
