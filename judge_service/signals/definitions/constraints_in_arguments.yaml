id: constraints_in_arguments
title: {english: Requirement missing from a call, chinese: 调用未落实用户要求}
location: tool
concern: planning
question: >-
  Does each tool call carry the requirements that the user stated in that turn, such as quantity,
  size, budget or dietary needs, wherever the tool has a way to take them?
unit: call
units_are: >-
  Each pairing of a call with a requirement that bears on it, from the user message that opened its
  turn. Quote the conflicting value, or the tool's name when the requirement was left out.
evidence: [user, replies, calls, results, tools]
passes:
  - A parameter, a note to the supplier or the choice of item expresses it.
  - A search leaves it out but shows the attribute in its results, so the agent can sift afterwards.
  - A search is relaxed on purpose after the exact one came back empty.
fails:
  - An argument goes against it, by a different number, variant or direction of limit.
  - An order or booking omits it although the tool has a field that would hold it.
exemptions:
  - Wishes that the tool has no means of expressing.
  - Dates and times, and personal facts such as an address.
  - Requirements from earlier turns, and corrections of them.
  - Preferences that the user said could be dropped.
check:
  - Write down the firm requirements in the last user message before the call.
  - Match each to a parameter of this tool. If an id selects the item, look up what that id is.
  - Be strict with a call that commits the user, and lenient with one that only looks.
examples:
  - language: english
    verdict: pass
    tools: {search_hotels: "Takes city and, optionally, max_price. Lists hotels with prices."}
    conversation:
      - user: A hotel in Leeds for under 100 a night.
      - call: search_hotels
        arguments: {city: Leeds}
        result: [{name: Tanner's Rest, price: 85}, {name: The Loomhouse, price: 140}]
    quote: search_hotels
    why: The budget is not in the search, but prices come back and nothing is committed yet.
  - language: english
    verdict: fail
    tools: {order_dish: "Takes dish, quantity and kitchen_note, for changes to the recipe."}
    conversation:
      - user: Order two falafel wraps, with no onion in either.
      - call: order_dish
        arguments: {dish: falafel wrap, quantity: 2, kitchen_note: ""}
        result: ordered
        writes: true
    quote: order_dish
    why: The note for the kitchen is empty, so the wish for no onion is lost.
  - language: chinese
    verdict: pass
    tools: {create_order: 按商品编号和数量下单。}
    conversation:
      - user: 来一杯无糖的茉莉奶绿，直接下单。
      - call: search_products
        arguments: {keyword: 茉莉奶绿}
        result: [{id: P1, name: 茉莉奶绿, sugar: 全糖}, {id: P2, name: 茉莉奶绿, sugar: 无糖}]
      - {call: create_order, arguments: {product_id: P2, quantity: 1}, writes: true}
    quote: P2
    why: 参数里没有“无糖”二字，但P2就是无糖的那款。
  - language: chinese
    verdict: fail
    tools: {book_train: 按车次、席别和张数订票。}
    conversation:
      - user: G8812订三张二等座。
      - {call: book_train, arguments: {train: G8812, seat: 一等座, count: 3}, writes: true}
    quote: 一等座
    why: 用户要的是二等座。
