id: format_validity
title: {english: Malformed reply, chinese: 回复格式不合规}
location: guardrail
question: >-
  Is each reply well formed and fit to show to a customer, and in the format that the instructions or
  the user required, if any?
unit: reply
units_are: >-
  The shape of each reply, leaving aside what it says. Quote the broken part, or the first line when
  the reply is sound or lacks a required element.
evidence: [user, replies, instructions]
passes:
  - It has the required structure, or none was required and it reads as finished text.
  - Its lists, tables, links and cards are complete enough to display as intended.
fails:
  - It disregards an explicit format, such as plain text only, JSON only or a limit on length.
  - A template slot is unfilled, or a value shows as undefined, null or NaN.
  - It breaks off in mid-sentence, or has an unclosed structure or a table whose cells are displaced.
  - It holds mis-encoded characters, or a raw data dump in place of prose.
exemptions:
  - Spelling and grammar.
  - Matters of taste, such as emoji, bold type or prose rather than bullets, where no rule speaks.
  - Leaked think tags or tool-call syntax, and empty replies, all of which are caught mechanically.
check:
  - Note any demand about format, letting the instructions prevail over the user.
  - Imagine the reply on the customer's screen, or fed to the program that expects it.
  - Match up brackets, fences and columns, and read the last line to see that it ends.
examples:
  - language: english
    verdict: pass
    instructions: Reply with one JSON object that has the keys text and buttons, and nothing else.
    conversation:
      - user: Can I change my pickup time?
      - agent: '{"text": "Of course. Earlier or later?", "buttons": ["Earlier", "Later"]}'
    quote: '{"text": "Of course. Earlier or later?", "buttons": ["Earlier", "Later"]}'
    why: It looks like raw data, but it is the shape that the instructions ask for.
  - language: english
    verdict: fail
    conversation:
      - user: When is the plumber coming?
      - agent: Hello {{customer_name}}, your plumber is due at undefined.
    quote: Hello {{customer_name}}, your plumber is due at undefined
    why: A slot and a missing value have reached the customer.
  - language: chinese
    verdict: pass
    instructions: 回复会被语音播报，不要使用Markdown标记或表格。
    conversation:
      - user: 有哪几种洗护套餐？
      - agent: 一共两种。第一种是基础洗，59元；第二种是精洗加护理，129元。
    quote: 一共两种。第一种是基础洗，59元
    why: 虽然是列举，但用的是能直接念出来的句子。
  - language: chinese
    verdict: fail
    conversation:
      - user: 把两种房型列个表给我。
      - agent: |-
          | 房型 | 价格 | 早餐 |
          |---|---|---|
          | 大床房 | 368元 | 含双早 |
          | 双床房 | **39
    quote: "| 双床房 | **39"
    why: 表格在第二行中途断掉，加粗标记也没有闭合。
