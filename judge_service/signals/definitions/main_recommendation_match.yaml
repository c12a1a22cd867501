id: main_recommendation_match
title: {english: Top pick does not fit, chinese: 首推不符合需求}
location: response
concern: relevance
question: >-
  Does the option that the agent puts forward as its main recommendation meet the firm requirements
  of the request that it is answering?
unit: item
units_are: >-
  The one option that a reply singles out, or the only one that it offers, for each thing requested.
  A list with no favourite has none. Quote the words that recommend it.
evidence: [user, replies, calls, results]
passes:
  - By the results, it is the kind of thing wanted and breaks none of the stated requirements.
  - Nothing found meets them all, and the reply says where this one falls short.
fails:
  - Its record shows that it breaks a requirement, such as budget, capacity or diet, and the reply
    does not own up to that.
  - It is pressed on the user despite a shortfall, while a result that meets everything is ignored.
exemptions:
  - Where it is, when it is open and whether it has expired.
  - Conditions laid down in earlier turns, and not in the message that this reply answers.
  - A requirement on which the results are silent.
  - Soft preferences, and the existence of a slightly better choice.
check:
  - Find the favourite, from phrases like "I'd go for" or from its being alone.
  - Take its attributes from the tool results rather than from the reply's description.
  - Hold them against each must in the message, doing any per-person or per-night sum.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: I need a cottage that sleeps six, for at most 200 a night.
      - call: search_cottages
        result: [{name: Larch End, sleeps: 6, price: 215}, {name: Mole Nook, sleeps: 2, price: 90}]
      - agent: Nothing for six came in under 200. The closest is Larch End, which is 15 over at 215.
    quote: The closest is Larch End
    why: No result fits, and the reply is open about the excess.
  - language: english
    verdict: fail
    conversation:
      - user: Pick me a direct flight to Oslo. I won't do connections.
      - call: search_flights
        result: [{flight: LK80, stops: 1, price: 95}, {flight: LK12, stops: 0, price: 130}]
      - agent: I'd take LK80, a bargain at 95.
    quote: I'd take LK80
    why: LK80 has a stop, and a direct flight was there.
  - language: chinese
    verdict: pass
    conversation:
      - user: 四个人吃烤鱼，人均别超过80，推荐个套餐。
      - call: search_deals
        result: [{name: 烤鱼四人餐, price: 298}, {name: 豪华烤鱼四人餐, price: 428}]
      - agent: 推荐298元的烤鱼四人餐。
    quote: 推荐298元的烤鱼四人餐
    why: 80是人均预算，298元摊到每人是74.5元。
  - language: chinese
    verdict: fail
    conversation:
      - user: 给五岁的孩子找个能上的游泳课。
      - call: search_classes
        result: [{name: 飞鱼提高班, ages: 8至12岁}, {name: 小水獭启蒙班, ages: 4至6岁}]
      - agent: 最推荐飞鱼提高班，您可以直接报名。
    quote: 最推荐飞鱼提高班
    why: 这个班只收8至12岁，五岁的孩子上不了。
