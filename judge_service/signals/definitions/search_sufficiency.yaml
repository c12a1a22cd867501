id: search_sufficiency
title: {english: Stopped searching too soon, chinese: 检索不充分就下结论}
location: tool
concern: planning
question: >-
  Has the agent looked far enough with its tools before it concludes that nothing suitable exists, or
  that an option is the cheapest, nearest or best?
unit: action
units_are: >-
  Each reply or order that closes a search by giving up or by settling on one option. Quote the
  conclusion, or the name of the tool that commits to it.
evidence: [user, replies, calls, results, tools]
passes:
  - The results cover the field, being complete or sorted by the very measure that matters.
  - An empty search was followed by a broader one, or was already as broad as the request allows.
  - The agent says how far it looked and offers to go on.
  - Neither side spoke of the best, and an option that fits was found.
fails:
  - It gives up without searching, though a tool for that search is offered.
  - It gives up after one query that was narrower than the request.
  - The best was asked for or claimed, while unread pages or unopened candidates might beat it.
exemptions:
  - Searching was cut short by tool errors or by the user.
  - All the data was fetched and then compared wrongly.
check:
  - Say what would have to be seen for the conclusion to be safe.
  - Look in the results for totals, further pages and candidates whose details were never opened.
  - Fail only if you can name an obvious further call that could have overturned the conclusion.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: What's the cheapest flight to Lisbon on 9 May?
      - call: search_flights
        arguments: {to: Lisbon, date: 9 May, sort: price_ascending}
        result: {page: 1, pages: 6, flights: [{flight: LK31, price: 74}, {flight: LK35, price: 91}]}
      - agent: The cheapest is LK31, at 74.
    quote: The cheapest is LK31
    why: Five pages are unread, but the list is sorted by price.
  - language: english
    verdict: fail
    tools: {search_shops: Finds shops whose name or tags contain the whole keyword.}
    conversation:
      - user: Is there anywhere in town that repairs bikes?
      - {call: search_shops, arguments: {keyword: vintage folding bike gearbox repair}, result: []}
      - agent: I'm afraid there are no bike repair shops in town.
    quote: there are no bike repair shops in town
    why: The one query was far narrower than the question, and plain bike repair was never tried.
  - language: chinese
    verdict: pass
    conversation:
      - user: 附近随便找一家能打印的店就行。
      - call: search_shops
        arguments: {keyword: 打印}
        result: {total: 14, shops: [{name: 快墨图文, service: 打印复印, distance_m: 200}]}
      - agent: 就去快墨图文吧，离您200米，能打印。
    quote: 就去快墨图文吧
    why: 还有13家没看，但用户只要任意一家。
  - language: chinese
    verdict: fail
    tools: {get_room_price: 查询一家酒店的房价。}
    conversation:
      - user: 古镇里的客栈，哪家最便宜？
      - {call: list_hotels, arguments: {area: 古镇}, result: [听橹客栈, 半桥客栈, 晚灯客栈]}
      - {call: get_room_price, arguments: {hotel: 听橹客栈}, result: {price: 320}}
      - agent: 最便宜的是听橹客栈，320元一晚。
    quote: 最便宜的是听橹客栈
    why: 三家只查了一家的价格。
