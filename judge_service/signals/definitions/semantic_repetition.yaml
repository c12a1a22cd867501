id: semantic_repetition
title: {english: Says the same thing over, chinese: 内容重复啰嗦}
location: response
concern: reliability
question: >-
  Are the agent's replies free of passages that only say again, in other words, what it has already
  told the user?
unit: reply
units_are: Each reply as a whole. Where it repeats itself, quote the later of the passages.
evidence: [user, replies]
passes:
  - Every passage adds a fact, a choice or a next step.
  - Details come back for a purpose, in a read-back before acting, a receipt or a short summing-up.
  - The user asked to hear it again, seemed to have missed it, or is pushing against a refusal.
fails:
  - One point is made three times or more within a reply.
  - A list shows the same option twice as though it were two.
  - The bulk of a reply rewords an earlier one, although the user has moved on.
exemptions:
  - Courtesies, and the parallel phrasing of entries about different things.
  - A reply that is a letter-for-letter copy of an earlier one, which needs no judgement to find.
  - Asking the user for something a second time.
check:
  - Reduce the reply to its distinct points.
  - Mark those that occur earlier in it, or in previous replies.
  - Fail it only if the marked text has no job to do and a reader would notice the padding.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: Anything for a massage on Friday?
      - agent: Stillwater Spa has a 60-minute massage on Friday at 4 pm, for 55.
      - user: I'll have that.
      - agent: So that's Friday at 4 pm, an hour at Stillwater Spa, 55 in all. Shall I charge it?
    quote: So that's Friday at 4 pm, an hour at Stillwater Spa, 55 in all
    why: The details return as a read-back before payment.
  - language: english
    verdict: fail
    conversation:
      - user: Is delivery free?
      - agent: >-
          Yes, delivery is free. You won't be charged for having it brought to you. There is no
          delivery fee on this order. In other words, shipping costs you nothing.
    quote: In other words, shipping costs you nothing
    why: Four sentences carry one fact.
  - language: chinese
    verdict: pass
    conversation:
      - user: 票怎么取？
      - agent: 凭取票码到影院大厅的自助机打印即可。
      - user: 没太明白，在哪儿弄？
      - agent: 进影院大厅找那台自助机，输入取票码，票就出来了。
    quote: 进影院大厅找那台自助机，输入取票码，票就出来了
    why: 用户没听懂，换个说法再讲一遍是应该的。
  - language: chinese
    verdict: fail
    conversation:
      - user: 这家民宿怎么样？
      - agent: 它靠着湖，房间带露台，含双早，还能免费借自行车。
      - user: 知道了，几点能入住？
      - agent: 下午两点。这家民宿就在湖边，每间房都有露台，房费包含两份早餐，自行车也可以免费借用。
    quote: 这家民宿就在湖边，每间房都有露台，房费包含两份早餐，自行车也可以免费借用
    why: 用户已经说知道了，回复的大半仍是把上一轮介绍重说一遍。
