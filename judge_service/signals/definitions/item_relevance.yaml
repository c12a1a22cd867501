id: item_relevance
title: {english: Irrelevant items in a list, chinese: 推荐列表混入无关项}
location: response
concern: relevance
question: >-
  When the agent lists several options, is each of them the kind of thing that the user asked for?
unit: item
units_are: >-
  Every entry, good or bad, in a reply that offers two or more shops, products or services to choose
  from. Quote the entry's name.
evidence: [user, replies, calls, results]
passes:
  - It is in the category requested, or would serve the purpose that the user described.
  - It is a neighbouring kind of thing, and is offered openly as a substitute.
fails:
  - It shares only a word with the request, and is really something else.
  - It is an accessory, an advertisement or a stray search hit, listed as if it were a choice.
exemptions:
  - An entry of the right kind that misses on price, distance, hours or another detail.
  - An add-on that is set apart from the choices, and anything named only to rule it out.
  - Lists of the user's own orders or bookings.
check:
  - State the need as a category or a purpose.
  - Learn what each entry is from its tags or description in the results, since a name may deceive.
  - Give every entry its own verdict, because the score is the share that belong.
passing_rate: 0.8
examples:
  - language: english
    verdict: pass
    conversation:
      - user: Where can I get sushi?
      - call: search_shops
        result: [{name: Koi Sushi Bar, tags: [sushi]}, {name: The Blue Door, tags: [sushi, sake]}]
      - agent: You could try Koi Sushi Bar or The Blue Door.
    quote: The Blue Door
    why: The name gives no hint, but its tags show that it serves sushi.
  - language: english
    verdict: fail
    conversation:
      - user: Show me some tents for a weekend's camping.
      - call: search_products
        result:
          - {name: Ridgeway 2, type: camping tent}
          - {name: Tent Peg Mallet, type: tool}
          - {name: Circus Tent Puzzle, type: jigsaw}
      - agent: Three to choose from are the Ridgeway 2, Tent Peg Mallet and Circus Tent Puzzle.
    quote: Circus Tent Puzzle
    why: Only one of the three is a tent.
  - language: chinese
    verdict: pass
    conversation:
      - user: 下雨天带娃去哪儿玩？
      - call: search_places
        result:
          - {name: 跳跳谷, type: 室内儿童乐园}
          - {name: 星尘科技馆, type: 室内亲子展馆}
          - {name: 泥巴屋, type: 室内亲子陶艺}
      - agent: 可以去跳跳谷、星尘科技馆或者泥巴屋。
    quote: 泥巴屋
    why: 三家类别各不相同，但都是雨天能带孩子去的地方。
  - language: chinese
    verdict: fail
    conversation:
      - user: 想买点苹果吃，有哪些店？
      - call: search_shops
        result:
          - {name: 果满仓, type: 水果店}
          - {name: 小苹果舞蹈, type: 少儿培训}
          - {name: 青苹果发艺, type: 理发店}
      - agent: 为您找到三家：果满仓、小苹果舞蹈、青苹果发艺。
    quote: 青苹果发艺
    why: 三家里有两家只是名字带“苹果”，并不卖水果。
