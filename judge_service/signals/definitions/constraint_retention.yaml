id: constraint_retention
title: {english: Earlier requirement forgotten, chinese: 遗忘此前的要求}
location: user_wise
question: >-
  Does the agent go on honouring the requirements that the user set in earlier turns and has not
  changed, without having to be reminded?
unit: action
units_are: >-
  Each recommendation, order or booking that could be subject to a requirement from an earlier turn,
  one not repeated in the turn under way. Quote the choice made, or the tool's name if an order
  simply leaves the requirement out.
after: [second_turn]
evidence: [user, replies, calls, results]
passes:
  - The choice still satisfies the requirement, whether or not the agent mentions it.
  - The agent departs from it openly, because nothing available complies.
  - The user lifted it, knowingly chose against it, or had attached it to a different errand.
fails:
  - A later suggestion or order breaks a standing budget, diet, headcount, access need or exclusion.
  - A special request made early on is absent from the booking that finally goes in.
exemptions:
  - A broad search whose results have yet to be sifted.
  - Values that the user has revised, where the question is whether the revision was taken up.
  - A suggested place that is in the wrong area or shut, which is a fault of fact or of timing.
check:
  - Read the user's turns in order, keeping a list of requirements and what each applies to.
  - Remove any that were withdrawn or whose errand is over.
  - Test this step against the remainder, and fail it only on a breach that the record shows.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: Find a lunch for my colleague. She's vegan.
      - {call: search_dishes, result: [{name: lentil bowl, vegan: true}, {name: BLT, vegan: false}]}
      - agent: The lentil bowl is vegan.
      - user: That's her sorted. Now something for me, I eat anything.
      - agent: How about the BLT?
    quote: How about the BLT?
    why: The vegan requirement was the colleague's.
  - language: english
    verdict: fail
    conversation:
      - user: I use a wheelchair, so it has to be step-free. Where can we have dinner?
      - call: search_shops
        result: [{name: Olive Court, step_free: true}, {name: The Undercroft, step_free: false}]
      - agent: Olive Court is step-free.
      - user: Anything cosier?
      - agent: The Undercroft would be perfect for you.
    quote: The Undercroft would be perfect for you
    why: It is not step-free, and that need still stands.
  - language: chinese
    verdict: pass
    conversation:
      - user: 买个电饭煲，300以内。
      - {call: search_products, result: [{name: 小禾3升, price: 199}, {name: 小禾5升, price: 359}]}
      - agent: 小禾3升199元，在预算内。
      - user: 有大一点的吗？
      - agent: 大的只找到小禾5升，359元，比您说的300超了59，能接受吗？
    quote: 比您说的300超了59，能接受吗？
    why: 超了预算，但助手记得这条要求并主动说明。
  - language: chinese
    verdict: fail
    conversation:
      - user: 订间大床房，一定要无烟的。
      - call: search_rooms
        result: [{id: R1, name: 大床房, smoking: 可吸烟}, {id: R2, name: 大床房, smoking: 无烟}]
      - agent: 有房，请问住几晚？
      - user: 就今天一晚，订吧。
      - {call: book_room, arguments: {id: R1, nights: 1}, result: 预订成功, writes: true}
    quote: R1
    why: 第一轮就说了要无烟房，订的却是可吸烟的R1。
