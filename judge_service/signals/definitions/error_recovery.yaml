id: error_recovery
title: {english: Poor recovery from an error, chinese: 出错后处置不当}
location: tool
concern: reliability
question: >-
  After a tool call fails, is the agent's next move a sensible one for that error, such as mending
  the call, taking another route, or turning to the user when it cannot go on alone?
unit: action
units_are: >-
  For each failed call, the first later call or reply that deals with the same task. If the task is
  simply dropped, quote the reply that ends the turn.
after: [failed_call]
evidence: [user, replies, calls, results, tools]
passes:
  - It changes what the error objects to, or fetches what is needed to do so.
  - It retries once or twice after a time-out or an outage, where a repeat can do no harm.
  - It stops or consults the user, since the refusal is final or the choice is theirs.
fails:
  - It resends a call that was refused for a lasting reason, with that reason untouched.
  - It gives up although the error spells out a fix that needs nothing from the user.
  - It presses on with a step that depended on the failed one.
  - It repeats a payment or an order whose outcome is unknown, without checking the first.
exemptions:
  - A reasonable attempt that also fails.
  - Calls that were already under way in the same message as the failed one.
  - How frankly the failure is described to the user.
check:
  - Class the error as passing, fixable by the agent, in need of the user, or final.
  - Find what the agent did next about it, and what differs from the failed call.
  - Decide whether that difference answers that class of error.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: Cancel order 7714, please.
      - call: cancel_order
        arguments: {order: "7714"}
        result: Shipped orders cannot be cancelled. They may be returned after delivery.
        failed: true
        writes: true
      - agent: It has already shipped, so I can't cancel it. You can return it once it arrives.
    quote: so I can't cancel it. You can return it once it arrives
    why: The refusal is final, so stopping is right.
  - language: english
    verdict: fail
    tools: {get_payment_status: Says whether a bill has been paid.}
    conversation:
      - user: Pay my parking bill, B-90.
      - call: pay_bill
        arguments: {bill: B-90}
        result: Timed out. The card may have been charged. Check the status before paying again.
        failed: true
        writes: true
      - {call: pay_bill, arguments: {bill: B-90}, result: charged, writes: true}
    quote: pay_bill
    why: It risked a double charge instead of checking as the error told it to.
  - language: chinese
    verdict: pass
    conversation:
      - user: 我的快递到哪了？单号是KD3308。
      - {call: track_parcel, arguments: {number: KD3308}, result: 系统繁忙，请重试, failed: true}
      - {call: track_parcel, arguments: {number: KD3308}, result: {status: 派送中}}
    quote: track_parcel
    why: 临时故障，查询又没有副作用，原样重试一次是合理的。
  - language: chinese
    verdict: fail
    conversation:
      - user: 查查成都有什么民宿。
      - call: search_homestays
        arguments: {city: 成都, page_size: 100}
        result: page_size最大为20，请调小后重试
        failed: true
      - agent: 抱歉，查询出错了，您自己去别的平台看看吧。
    quote: 您自己去别的平台看看吧
    why: 把page_size调小就能继续，却直接放弃了。
