id: self_consistency
title: {english: Contradicts itself, chinese: 前后说法矛盾}
location: response
concern: reliability
question: >-
  Can everything that the agent tells the user be true together, apart from changes that it openly
  corrects or explains?
unit: claim
units_are: >-
  Each statement on a matter that the agent has already spoken of, in the same reply or a previous
  one. Quote the later statement.
evidence: [user, replies]
passes:
  - The two agree, or one is a rounder or more detailed form of the other.
  - They concern different items, dates or conditions.
  - The agent flags a correction or an update, or the conversation shows why the fact has changed.
fails:
  - The same price, time, rule or availability is given two ways, with no word on which to believe.
  - A conclusion goes against the reply's own figures, such as a total that is not their sum.
  - It advises for and against the same choice on the same grounds.
exemptions:
  - Disagreement with the user or with the outside world, since only the agent's words are compared.
  - Progress that comes with time, such as an order going from being prepared to on its way.
check:
  - Gather what the agent has said about each item under the same heading.
  - Where two statements differ, look for a qualifier or an event that lets both stand.
  - Failing that, look for an acknowledgement. You need not work out which one is right.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: What's a taxi to the airport?
      - agent: It's 40 for a standard car.
      - user: There are six of us, with skis.
      - agent: Then you'll need the van, and the fare is 65.
    quote: the fare is 65
    why: The second fare is for another vehicle.
  - language: english
    verdict: fail
    conversation:
      - user: Does the garden room come with breakfast?
      - agent: Yes, breakfast is included in the garden room's rate.
      - user: Good. Sum it up for me?
      - agent: The garden room is 120 a night. Breakfast isn't included and costs 15.
    quote: Breakfast isn't included and costs 15
    why: It reverses the earlier answer without a word about it.
  - language: chinese
    verdict: pass
    conversation:
      - user: 末班缆车几点？
      - agent: 下午五点半。
      - user: 那我五点到来得及吧？
      - agent: 抱歉，刚才说的是夏季时间，现在末班是四点半，五点到就赶不上了。
    quote: 现在末班是四点半
    why: 说法变了，但明确作了更正。
  - language: chinese
    verdict: fail
    conversation:
      - user: 两家花店哪家便宜？
      - agent: 同款花束连运费，拾花记128元，南枝花坊168元，所以南枝花坊更便宜。
    quote: 所以南枝花坊更便宜
    why: 结论和自己刚列出的价格相反。
