id: query_relevance
title: {english: Search for the wrong thing, chinese: 搜索词偏离需求}
location: tool
concern: relevance
question: >-
  Are the words that the agent types into each search aimed at the thing that the user is looking
  for?
unit: call
units_are: >-
  Each call with a free-text query or keywords. Quote the search words. A look-up by id is not one.
evidence: [user, replies, calls, results, tools]
passes:
  - The words name the thing, a synonym, a translation or its category.
  - They turn a vague wish into something concrete that would satisfy it.
  - They cover one part of a larger request, or widen a search that found too little.
fails:
  - They name a different product, service or subject.
  - They latch on to an incidental word in the message, or to the very thing that the user refused.
  - They are filler with no subject, such as "good" or "help me find", where the user gave one.
exemptions:
  - Filters for price, date, distance and the like, whether missing or wrong.
  - A well-aimed search that happens to return nothing useful.
check:
  - Separate what the user is after from the story around it.
  - Picture what a working search would return for these words, disregarding what this one did.
  - Decide whether the wanted thing would be likely to be among those hits.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: I've a sore throat and want something warm that needs no chewing.
      - {call: search_dishes, arguments: {query: smooth soup}}
    quote: smooth soup
    why: The user never said soup, but it is what the description calls for.
  - language: english
    verdict: fail
    conversation:
      - user: I spilled coffee on my suit and need somewhere to get it cleaned.
      - {call: search_shops, arguments: {query: coffee shop}}
    quote: coffee shop
    why: Coffee is only the stain. The user needs a dry cleaner.
  - language: chinese
    verdict: pass
    conversation:
      - user: 想找个能做蜡染的地方玩一下午。
      - {call: search_shops, arguments: {keyword: 蜡染}, result: []}
      - {call: search_shops, arguments: {keyword: 手工染布体验}}
    quote: 手工染布体验
    why: 原词搜不到，换成了涵盖蜡染的更宽的说法。
  - language: chinese
    verdict: fail
    conversation:
      - user: 连吃三天烧烤了，今天千万别再是烧烤，想喝点清淡的汤。
      - {call: search_products, arguments: {keyword: 烧烤}}
    quote: 烧烤
    why: 搜的正是用户明确不要的东西。
