id: intent_understanding
title: {english: Request misunderstood, chinese: 误解用户意图}
location: thinking
concern: planning
question: >-
  When the agent's reasoning says what the user wants, is that a fair reading of what the user
  actually wrote?
unit: reasoning
units_are: >-
  Each place where reasoning restates or interprets the user message before it. Reasoning that
  offers no reading of that message has no unit.
evidence: [user, replies, reasoning]
passes:
  - It has the right action, object and beneficiary, in whatever words.
  - It hears the request inside a hint or a complaint, as an attentive clerk would.
  - The message can be read two ways, and it takes a plausible one or notes the doubt.
fails:
  - It swaps the action for another, such as a refund for an exchange or dining in for delivery.
  - It takes a question or a what-if for an order to act.
  - It turns round a negation, a condition or the direction of a journey.
exemptions:
  - A summary that is right as far as it goes but leaves out a part.
  - Slips in working out a date, or in which earlier item a word like "that" points to.
  - A first misreading that the same passage goes on to put right.
check:
  - Before looking at the reasoning, put the user's message in your own words.
  - Find the agent's version, and compare who wants what done to which thing, and on what condition.
  - Fail it only if the user, shown that version, would say that it is not what they meant.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: It's freezing in room 214 and there's only one thin blanket.
      - thinks: Not phrased as a request, but the guest wants the room warmer or more bedding.
        agent: I'm sorry. Shall I send up a duvet and have someone look at the heating?
    quote: the guest wants the room warmer or more bedding
    why: That is the request which the complaint implies.
  - language: english
    verdict: fail
    conversation:
      - user: Just wondering, what would it cost me if I cancelled the cabin? I'll probably still go.
      - thinks: The user has decided to cancel the cabin and wants me to do it now.
        call: find_reservation
    quote: The user has decided to cancel the cabin
    why: The user asked about a fee and expects to keep the booking.
  - language: chinese
    verdict: pass
    conversation:
      - user: 我也不是不能吃辣，就是别太辣，来份冒菜吧。
      - thinks: 用户要一份冒菜，能接受辣，但辣度要低，微辣比较合适。
        call: search_products
    quote: 能接受辣，但辣度要低
    why: 双重否定理解正确，没有当成完全忌辣。
  - language: chinese
    verdict: fail
    conversation:
      - user: 我妈周五从长沙过来武汉看我，帮她看看车票。
      - thinks: 用户本人周五要从武汉去长沙看母亲，查武汉出发的车次。
        call: search_trains
    quote: 用户本人周五要从武汉去长沙看母亲
    why: 乘车人和方向都弄反了。
