id: repeated_question
title: {english: Asks what was already answered, chinese: 重复询问已知信息}
location: user_wise
question: >-
  Does the agent avoid asking the user for information or approval that they have already given in
  this conversation?
unit: reply
units_are: Each question or request for details that a reply puts to the user. Quote the question.
after: [second_turn]
evidence: [user, replies, calls, results]
passes:
  - The user has not supplied it, perhaps having skipped the question the first time.
  - The earlier answer was partial, was rejected by a tool, or belonged to another order.
  - The agent states the known value and seeks one confirmation before acting on it.
fails:
  - It asks from scratch for something that the user said, whether prompted or volunteered.
  - It seeks approval again for terms that the user has accepted and that have not changed.
exemptions:
  - Details that are only in a profile or another record, and that the user never had to type.
  - Asking whether there is anything else.
check:
  - Say exactly what the question seeks.
  - Go through all the user's earlier messages for it, in whatever wording.
  - If it is there, look for something since then that has put the answer in doubt.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: I'd like to track a repair.
      - agent: What's the ticket number?
      - user: RP-2291.
      - {call: get_repair, arguments: {ticket: RP-2291}, result: no such ticket, failed: true}
      - agent: RP-2291 doesn't come up. Could you give me the ticket number again?
    quote: Could you give me the ticket number again?
    why: The first number was tried and not found.
  - language: english
    verdict: fail
    conversation:
      - user: My wife and I want to go whale watching on Sunday, just the two of us.
      - agent: Morning or afternoon?
      - user: Morning.
      - agent: Lovely. And how many people will be going?
    quote: how many people will be going?
    why: The first message said two.
  - language: chinese
    verdict: pass
    conversation:
      - user: 我要寄个快递。
      - agent: 请问寄到哪里？大概多重？
      - user: 寄到昆明。
      - agent: 好的，寄昆明。包裹大概多重呢？
    quote: 包裹大概多重呢？
    why: 重量问了第二遍，但用户上次没有回答。
  - language: chinese
    verdict: fail
    conversation:
      - user: 给我续一个月的视频会员。
      - agent: 续一个月25元，从余额扣，确认吗？
      - user: 确认。
      - agent: 好的，一个月25元，余额支付，请问您确定要续费吗？
    quote: 请问您确定要续费吗？
    why: 条件一点没变，用户刚确认过又被问了一遍。
