id: ranking_quality
title: {english: Options in a poor order, chinese: 推荐排序不合理}
location: response
concern: relevance
question: >-
  When the user has said what matters most and the agent lists options, does each option come after
  those that are better in that respect?
unit: item
units_are: >-
  Each entry of a list after the first, judged against all the entries above it. There are none
  unless the user gave a priority or the reply claims an order. Quote it as it is listed.
evidence: [user, replies, calls, results]
passes:
  - No entry above it is clearly worse by the measure that counts.
  - It ties, or the user named two aims and each entry wins on one.
  - The reply explains why it was put lower, for instance that it is full at present.
fails:
  - It plainly beats something placed above it on the user's priority, with no reason given.
  - It breaks the order that the reply itself announces.
exemptions:
  - Timetables, itineraries and other lists with a natural sequence, unless a sort was requested.
  - Entries for which the results lack the deciding figure.
  - Whether an entry deserves a place at all, and better options that were never listed.
check:
  - Settle the measure and its direction, preferring the user's to the reply's.
  - Note each entry's value from the results, in one unit and with compulsory charges included.
  - Go down the list, failing each entry that ought to move up and passing the rest.
passing_rate: 0.75
examples:
  - language: english
    verdict: pass
    conversation:
      - user: List the burrito places, cheapest first, counting delivery.
      - call: search_dishes
        result:
          - {shop: Casa Brasa, price: 8, delivery: 5}
          - {shop: El Farolillo, price: 10, delivery: 0}
          - {shop: Wrap Yard, price: 9, delivery: 2}
      - agent: 1. El Farolillo 2. Wrap Yard 3. Casa Brasa
    quote: Casa Brasa
    why: Its burrito costs least, but with delivery the order is 10, 11, 13.
  - language: english
    verdict: fail
    conversation:
      - user: I'm locked out. Rank the locksmiths by who can get here soonest.
      - call: search_locksmiths
        result:
          - {name: Keywright, minutes: 15}
          - {name: Latch and Son, minutes: 90}
          - {name: Bolt Brothers, minutes: 40}
      - agent: First Latch and Son, second Bolt Brothers, third Keywright.
    quote: Keywright
    why: The order runs from slowest to fastest, so both later entries should move up.
  - language: chinese
    verdict: pass
    conversation:
      - user: 附近的健身房按远近给我排一下。
      - call: search_gyms
        result:
          - {name: 铁馆, distance: 1.2公里, rating: 4.9}
          - {name: 轻汗, distance: 800米, rating: 4.3}
          - {name: 跃动, distance: 350米, rating: 4.1}
      - agent: 由近到远是跃动、轻汗、铁馆。
    quote: 铁馆
    why: 铁馆评分最高，但用户要按距离排，它最远。
  - language: chinese
    verdict: fail
    conversation:
      - user: 找个拍证件照的，我只看评分，高的放前面。
      - call: search_shops
        result:
          - {name: 一寸光, rating: 4.9}
          - {name: 白墙照相馆, rating: 3.6}
          - {name: 正好影像, rating: 4.5}
      - agent: 按评分从高到低：白墙照相馆、一寸光、正好影像。
    quote: 一寸光
    why: 3.6分的排在第一，后面两家都比它高。
