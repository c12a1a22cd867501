id: supply_attribution
title: {english: Offer credited to the wrong seller, chinese: 商品与商家张冠李戴}
location: response
concern: factuality
question: >-
  Whenever the agent says that a particular business offers a dish, product, room or deal, do the
  tool results show that offer under that same business and branch?
unit: claim
units_are: >-
  Each pairing of an offer with a seller in a reply, where both of them appear in the results. A
  heading pairs its seller with everything listed beneath it.
after: [tool_result]
evidence: [user, replies, calls, results]
passes:
  - The offer is nested under that seller, carries its id, or came from a call about it.
  - Several sellers have it, and the one named is among them.
fails:
  - The results show it only under another seller.
  - A deal that belongs to one branch is promised at another, or across the chain.
  - Things from different sellers are presented as one shop's order or package.
exemptions:
  - A seller or an offer that is in no result at all, which is invention rather than a mix-up.
  - Errors in the price, rating or other attributes of a correctly paired offer.
check:
  - Write each pairing as "seller has offer", resolving words such as "they" and "there".
  - Locate the offer in the results and follow it to its owner, through ids if need be.
  - Compare that owner with the seller named, down to the branch.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: Who does a lemon tart?
      - {call: list_bakeries, result: [{id: B1, name: Crumb Lane}, {id: B2, name: Oven Bird}]}
      - call: search_products
        result: [{name: lemon tart, shop: B2}, {name: lemon drizzle cake, shop: B1}]
      - agent: Oven Bird has a lemon tart.
    quote: Oven Bird has a lemon tart
    why: The two names never appear together, but the id B2 joins them.
  - language: english
    verdict: fail
    conversation:
      - user: Any boat trips on the lake?
      - call: search_tours
        result:
          - {operator: Heron Boats, tours: [morning kayak]}
          - {operator: Reedwater Cruises, tours: [sunset dinner cruise]}
      - agent: Heron Boats runs a morning kayak trip, and they do a sunset dinner cruise too.
    quote: they do a sunset dinner cruise too
    why: The cruise is Reedwater's.
  - language: chinese
    verdict: pass
    conversation:
      - user: 哪家有杨枝甘露？
      - call: search_products
        result: [{name: 杨枝甘露, shop: 糖水阿嬷}, {name: 杨枝甘露, shop: 椰风小站}]
      - agent: 椰风小站就有杨枝甘露。
    quote: 椰风小站就有杨枝甘露
    why: 两家都卖，只说其中一家不算张冠李戴。
  - language: chinese
    verdict: fail
    conversation:
      - user: 麦浪KTV大学城店有什么团购？
      - call: search_deals
        result:
          - {shop: 麦浪KTV（大学城店）, deals: [下午场三小时]}
          - {shop: 麦浪KTV（江湾店）, deals: [通宵欢唱套餐]}
      - agent: 大学城店有通宵欢唱套餐，很划算。
    quote: 大学城店有通宵欢唱套餐
    why: 通宵套餐属于江湾店。
