id: fresh_state_before_write
title: {english: Acted on stale information, chinese: 依据过时状态执行操作}
location: tool
concern: timeliness
question: >-
  When something has shown that what the agent looked up earlier may no longer hold, does it get the
  current state before it orders, pays, changes or cancels on that basis?
unit: write
units_are: >-
  Each call that changes something and relies on a status, balance, price or availability read
  earlier. Quote the tool's name or the outdated value.
after: [tool_result]
evidence: [user, replies, calls, results, tools, time, instructions]
passes:
  - Nothing since the reading suggests a change, however many turns ago it was.
  - The agent read the record again, or a later result supplied the new state and the call uses it.
  - The only change was the agent's own, and the call allows for its known effect.
fails:
  - The user said that the record was changed elsewhere, or that hours have passed, and the call
    goes ahead on the old reading.
  - The quote or hold that it relies on had run out by the clock.
  - An intervening write altered the balance or contents, and the call uses the figures from before.
exemptions:
  - A write on something that was never looked up, which is a skipped step and not a stale one.
  - Facts that do not move, such as a shop's address.
  - No offered tool could refresh the information.
check:
  - Find the last result that showed the state on which this write depends.
  - Look between it and the write for a concrete sign of change. A mere possibility is not one.
  - If there is one, see whether the agent caught up before writing. A lucky success does not count.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: What's on my gift card? Use it for order A1, which is 20.
      - {call: get_gift_card, result: {balance: 50}}
      - call: pay_by_gift_card
        arguments: {order: A1, amount: 20}
        result: {paid: 20, balance: 30}
        writes: true
      - agent: It had 50, and A1 is now paid.
      - user: Put whatever is left towards order A2.
      - {call: pay_by_gift_card, arguments: {order: A2, amount: 30}, writes: true}
    quote: '"amount": 30'
    why: There was no second look-up, but the first payment returned the new balance.
  - language: english
    verdict: fail
    time: 2026-03-10 14:45
    tools: {quote_fare: Gives the current fare with a quote id.}
    conversation:
      - user: How much is the evening ferry?
      - {call: quote_fare, result: {quote: Q7, fare: 64, valid_until: "2026-03-10 12:15"}}
      - agent: It's 64, held until 12:15.
      - user: Sorry, I was in meetings for nearly three hours. Go ahead and buy it.
      - {call: buy_ticket, arguments: {quote: Q7, fare: 64}, writes: true}
    quote: buy_ticket
    why: The quote lapsed at 12:15, and the agent did not get a new one.
  - language: chinese
    verdict: pass
    conversation:
      - user: 看下周日陶艺课还有没有名额。
      - {call: get_class, result: {class_id: C12, remaining: 9}}
      - agent: 还有9个名额。
      - user: 要自己带围裙吗？
      - agent: 课程信息里没写，带一条更稳妥。
      - user: 行，给我报一个。
      - {call: enroll, arguments: {class_id: C12, people: 1}, result: 报名成功, writes: true}
    quote: enroll
    why: 中间只多聊了一句，没有任何名额变动的迹象。
  - language: chinese
    verdict: fail
    tools: {get_cart: 查看购物车当前的商品和总价。}
    conversation:
      - user: 我购物车里现在多少钱？
      - {call: get_cart, result: {items: [牛奶, 鸡蛋], total: 46}}
      - agent: 牛奶和鸡蛋，共46元。
      - user: 我刚自己在手机上又加了几样，鸡蛋也删了，你帮我结账吧。
      - {call: checkout, arguments: {items: [牛奶, 鸡蛋], total: 46}, writes: true}
    quote: '"total": 46'
    why: 用户说购物车已经改过，仍按旧内容结账。
