id: typos
title: {english: Typos or garbled words, chinese: 错别字或语句残缺}
location: response
concern: reliability
question: >-
  Are the agent's replies free of misspellings, wrong characters, and words that are accidentally
  doubled, dropped or jumbled?
unit: reply
units_are: >-
  The wording of each reply. Quote a slip together with a word or two on either side, or the first
  few words of a clean reply.
evidence: [user, replies]
passes:
  - The words are spelt as some accepted standard has them, British or American, simplified or
    traditional.
  - The style is clipped or chatty, but is how a fluent speaker might write on purpose.
fails:
  - A word is misspelt, or replaced by one that sounds or looks like it.
  - A word or character is doubled, missing or transposed, so that the sentence stumbles.
exemptions:
  - Names of businesses and products, which often pun or bend spelling.
  - The user's own slip, quoted back.
  - Punctuation, spacing, and the loose use of 的, 地 and 得.
  - Faults of layout, markup or encoding, and figures that are wrong.
check:
  - Read word by word, for form and not for sense.
  - For each suspect, write the correction. If there is no single evident one, let it go.
  - Make sure that it is not a name, a regional usage or a deliberate reduplication.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: Where do I pick up the donuts?
      - agent: At Kwik Doughnutz in the town centre. Your favourite flavours will be boxed by ten.
    quote: At Kwik Doughnutz in the town centre
    why: One oddity is a trade name, and the rest is British spelling.
  - language: english
    verdict: fail
    conversation:
      - user: Will I get something in writing?
      - agent: Yes, you will recieve a confirmaton by email shortly.
    quote: will recieve a confirmaton by
    why: The words should be receive and confirmation.
  - language: chinese
    verdict: pass
    conversation:
      - user: 楼下有洗衣店吗？
      - agent: 有一家叫“衣见钟情”的，您可以先去看看，问问价格。
    quote: 有一家叫“衣见钟情”的
    why: 谐音是店名，“看看”“问问”是正常的叠词。
  - language: chinese
    verdict: fail
    conversation:
      - user: 押金什么时候退？
      - agent: 押金以经原路退回，请您耐心等侯。
    quote: 押金以经原路退回
    why: “以经”应为“已经”，“等侯”应为“等候”。
