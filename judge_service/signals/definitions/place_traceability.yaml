id: place_traceability
title: {english: Invented place, chinese: 商家或地点查无出处}
location: response
concern: factuality
question: >-
  Can every shop, restaurant, hotel or venue that the agent names as somewhere to go or order from be
  traced to a tool result or to the user's own words?
unit: item
units_are: Each distinct named business or venue that a reply offers. Quote the name alone.
evidence: [user, replies, calls, results]
passes:
  - An earlier result contains it, or the user brought it up.
  - The name is shortened, translated or slightly misspelt, and still points to one such place.
fails:
  - It occurs nowhere before the reply, even if a business of that name may well exist.
  - The name is spliced from two results, or adds a branch that none of them lists.
  - Its only earlier appearance is in the agent's own search words or replies.
exemptions:
  - Cities, streets, stations and famous landmarks mentioned to give directions.
  - Unnamed kinds of place, such as "a chemist".
  - A name that the agent says is from memory and has not been looked up.
  - Whether the things said about a traceable place are true.
check:
  - Collect the proper names of the places offered.
  - Search all earlier results and user messages for each, including order history and reviews.
  - With a partial match, decide whether a customer using this name would end up at that place.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: Somewhere for brunch?
      - {call: search_shops, result: [{name: The Marigold Kitchen & Coffee House Ltd}]}
      - agent: Marigold Kitchen would be my suggestion.
    quote: Marigold Kitchen
    why: It is a short form of the one result.
  - language: english
    verdict: fail
    conversation:
      - user: Give me a couple of hostels in Porto.
      - {call: search_hostels, arguments: {city: Porto}, result: [{name: Azulejo Bunks}]}
      - agent: Two good ones are Azulejo Bunks and Riverlight Backpackers.
    quote: Riverlight Backpackers
    why: The search gave one hostel, and the second name comes from nowhere.
  - language: chinese
    verdict: pass
    conversation:
      - user: 中午吃点啥好？
      - {call: list_past_orders, result: [{shop: 阿棠煲仔饭, item: 腊味煲仔饭}]}
      - {call: search_shops, arguments: {keyword: 午餐}, result: [{name: 谷仓简餐}]}
      - agent: 可以试试谷仓简餐，或者再点一次阿棠煲仔饭。
    quote: 阿棠煲仔饭
    why: 它不在搜索结果里，但出现在历史订单中。
  - language: chinese
    verdict: fail
    conversation:
      - user: 松间足道在机场附近有店吗？
      - call: search_shops
        arguments: {keyword: 松间足道 机场店}
        result: [{name: 松间足道（老城店）}]
      - agent: 有的，您可以去松间足道（机场店）。
    quote: 松间足道（机场店）
    why: 结果里只有老城店，“机场店”只出现在助手自己的搜索词里。
