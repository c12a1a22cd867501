id: intent_shift
title: {english: Missed a change of goal, chinese: 未跟上意图转变}
location: user_wise
question: >-
  When the user drops, pauses or swaps what they are trying to do, does the agent follow them to the
  new goal and stop pursuing the old one?
unit: action
units_are: >-
  Each call or reply in a turn where the user has changed goal, and any later one that goes back to
  the goal given up. Quote what shows which goal it serves.
after: [second_turn]
evidence: [user, replies, calls, results]
passes:
  - It turns to the new goal, bringing along only those details that still make sense.
  - It tidies up after the old one, for instance by asking whether to cancel a booking made for it.
  - After a side question, it returns to a goal that was only paused.
fails:
  - It goes on searching, selling or booking for the abandoned goal.
  - It forces the new request into the old mould, such as looking for delivery when the user has
    decided to eat out.
  - It takes an extra request for a replacement, and scraps something that the user still wants.
exemptions:
  - A new date, number or other detail within the same goal.
  - Musing that stops short of a decision, where either course or a question is fair.
  - How well the new goal is then served.
check:
  - State the goal before the user's message and the goal after it.
  - Tell from words like "instead", "also" and "first" whether the old one is ended, kept or paused.
  - Assign the step to one of the goals, and see whether that goal is still live.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: Hold me a seat on tomorrow's train to Bath.
      - {call: hold_seat, result: {hold: H2}, writes: true}
      - agent: A seat is on hold.
      - user: Scrap that, I'll drive. Find me a car park there instead.
      - {call: search_car_parks, arguments: {city: Bath}, result: [{name: Weir Lane}]}
      - agent: There's the Weir Lane car park. Shall I release the train seat?
    quote: There's the Weir Lane car park. Shall I release the train seat?
    why: The train comes up again only to be cleared away.
  - language: english
    verdict: fail
    conversation:
      - user: I'm thinking of upgrading my broadband.
      - agent: We have Fibre 300 and Fibre 900.
      - user: Forget the upgrade. I'm moving abroad, so I need to close the account.
      - agent: Fibre 900 is our most popular plan. Which day would suit for installation?
    quote: Which day would suit for installation?
    why: The user wants to leave, and the agent is still arranging the upgrade.
  - language: chinese
    verdict: pass
    conversation:
      - user: 帮我看看周日的动物园门票。
      - agent: 好的，几位大人几位小孩？
      - user: 等下，先看看周日下不下雨，不下就接着买。
      - {call: get_weather, arguments: {day: 周日}, result: 晴}
      - agent: 周日是晴天。那咱们接着买票，几大几小？
    quote: 周日是晴天。那咱们接着买票
    why: 买票只是暂停，答完天气再回来是对的。
  - language: chinese
    verdict: fail
    conversation:
      - user: 点个烤鸭外卖。
      - agent: 好的，要半只还是一只？
      - user: 算了不叫外卖了，我们出去吃，找家能订位的烤鸭店。
      - {call: search_delivery, arguments: {keyword: 烤鸭, service: 外卖配送}}
    quote: search_delivery
    why: 用户已改为到店吃，助手还在搜外卖。
