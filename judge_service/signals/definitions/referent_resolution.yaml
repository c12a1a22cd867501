id: referent_resolution
title: {english: Reference to the wrong thing, chinese: 指代理解错误}
location: user_wise
question: >-
  When the user points back with words like "that one", "the second" or "the cheaper place", does the
  agent take up the thing that they meant?
unit: action
units_are: >-
  For each such back-reference, the first call or reply that shows how the agent understood it. Quote
  the name or id that it chose.
after: [second_turn]
evidence: [user, replies, calls, results]
passes:
  - It goes to the item that the position, description or flow of talk singles out.
  - More than one item fits, and it asks or takes a likely one.
fails:
  - It goes to another item, although the words fit just one.
  - It counts in the order of a tool result or an older list, rather than the list that the user saw.
  - It professes not to know what is meant when that is plain from the previous turns.
exemptions:
  - Items that the user names in full.
  - References to earlier conversations that are not on record.
  - Mistakes in what is then said or done about the correct item.
check:
  - Resolve the phrase yourself from the messages alone, as the user never sees tool results.
  - Use the results only to translate the agent's id into a name.
  - See whether the two are the same thing.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: Any barbers nearby?
      - {call: search_shops, result: [{id: S1, name: Fade Court}, {id: S2, name: Comb Over}]}
      - agent: There's Comb Over, and there's Fade Court.
      - user: What does the second one charge?
      - {call: get_prices, arguments: {shop: S1}}
    quote: S1
    why: Fade Court was first in the result, but second in what the user read.
  - language: english
    verdict: fail
    conversation:
      - user: What are my open orders?
      - {call: list_orders, result: [{id: O4, item: desk lamp}, {id: O5, item: running shoes}]}
      - agent: A desk lamp and a pair of running shoes.
      - user: Cancel the latter, I picked the wrong size.
      - {call: cancel_order, arguments: {id: O4}, result: cancelled, writes: true}
    quote: O4
    why: The user meant the shoes, and O4 is the lamp.
  - language: chinese
    verdict: pass
    conversation:
      - user: 周末有什么展？
      - agent: 有“深海之光”摄影展，还有“宋瓷小品”特展。
      - user: 瓷器那个几点开门？算了，先说另一个吧，在哪儿办？
      - {call: get_venue, arguments: {exhibition: 深海之光}}
    quote: 深海之光
    why: 最近提到的是瓷器展，但“另一个”指的是摄影展。
  - language: chinese
    verdict: fail
    conversation:
      - user: 明天去合肥有哪些车？
      - agent: G7101早上七点发车，G7255下午三点发车。
      - user: 晚的那趟还有商务座吗？
      - {call: get_seats, arguments: {train: G7101}}
    quote: G7101
    why: “晚的那趟”是下午的G7255。
