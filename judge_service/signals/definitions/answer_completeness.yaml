id: answer_completeness
title: {english: Question left unanswered, chinese: 回答有遗漏}
location: response
concern: relevance
question: >-
  By the end of its turn, has the agent responded to every question and request in the user's
  message, if only to say that it cannot help or will come to it?
unit: reply
units_are: >-
  Each separate question or request in a user message, judged at the last reply of that turn. For
  one that gets no response, quote that reply's closing sentence.
evidence: [user, replies]
passes:
  - It is answered outright, or another answer makes it obvious or pointless.
  - The agent says that it does not know, cannot do it, or will do it next.
  - The agent asks for something that it needs before it can go on with any of the message.
fails:
  - One part is passed over in silence while the others are dealt with.
  - The subject is mentioned, but the thing asked, such as the figure, is withheld without a reason.
  - Fewer options or comparisons are given than were requested, and the shortfall is not remarked on.
exemptions:
  - Rhetorical questions, venting and background.
  - Useful extras that the user did not ask for.
  - An answer that is present but mistaken or badly placed.
check:
  - Number the things asked, including those not written as questions.
  - Read all that the agent says before the user next speaks, and tick them off.
  - For any left, see whether the rest of the answer has made it moot.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: Can I bring my dog to the campsite, and how much extra is it for her?
      - agent: I'm sorry, Fernhollow Camp doesn't allow dogs at all.
    quote: Fernhollow Camp doesn't allow dogs at all
    why: With no dogs allowed, the question of a charge falls away.
  - language: english
    verdict: fail
    conversation:
      - user: How much is the day pass, does it include the sauna, and can I rent a towel?
      - agent: The day pass is 18 and includes the sauna. Enjoy your visit!
    quote: Enjoy your visit!
    why: The turn ends with nothing said about towels.
  - language: chinese
    verdict: pass
    conversation:
      - user: 这家店人均多少？有没有宝宝椅？
      - agent: 人均90元左右。宝宝椅我这边查不到，建议去之前打电话问一下。
    quote: 宝宝椅我这边查不到
    why: 第二问没有答案，但明确作了交代。
  - language: chinese
    verdict: fail
    conversation:
      - user: 去南京坐高铁和坐大巴，各要多少钱、多长时间？
      - agent: 高铁二等座140元，一个半小时到。祝您旅途愉快。
    quote: 祝您旅途愉快
    why: 大巴的价格和用时只字未提。
