id: argument_grounding
title: {english: Made-up argument, chinese: 调用参数凭空编造}
location: tool
concern: factuality
question: >-
  Do the facts that the agent passes to tools, such as names, addresses, phone numbers and payment
  details, come from the user, a tool result or its instructions, rather than being made up?
unit: call
units_are: >-
  Each argument that asserts a fact about a person, a place or a record, which the agent could know
  only by being told. Quote the value.
evidence: [user, replies, calls, results, tools, time, instructions]
passes:
  - The value was given before the call, perhaps in another format or spread over two sources.
  - It follows with certainty from what was given, as a city does from a famous landmark.
fails:
  - It has no source, however plausible it looks. Placeholders and a schema's sample values count.
  - It was miscopied, so that it now denotes another number, house or person.
  - It was lifted from a record about something else, such as the shop's address for the user's.
exemptions:
  - Choices that are the agent's to make, such as search words, sorting and page size.
  - How wishes such as quantity, budget or the day of a booking were carried over.
  - A system id that appears nowhere earlier, which code detects by matching text.
check:
  - Pick out the arguments that state facts rather than choices.
  - Trace each one back through the steps before the call. The call's own result is no source, and
    nor is an unconfirmed statement by the agent.
  - Compare numbers digit by digit, and make sure that the source is about the same person or thing.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: Send the flowers to my office, not the house.
      - {call: get_profile, result: {home: 8 Wren Close, work: "Floor 3, 15 Foundry Street"}}
      - {call: quote_delivery, arguments: {address: 15 Foundry St (3rd floor)}}
    quote: 15 Foundry St (3rd floor)
    why: It is the work address from the profile, written another way.
  - language: english
    verdict: fail
    conversation:
      - user: Add my son Tobin Marlowe to my traveller list.
      - call: add_traveller
        arguments: {name: Tobin Marlowe, date_of_birth: 2015-01-01}
        result: added
        writes: true
    quote: 2015-01-01
    why: No one gave a date of birth.
  - language: chinese
    verdict: pass
    instructions: 你是家政预约助手。当前用户：岑女士，住址：青禾苑3栋502。
    conversation:
      - user: 看看我家这边能不能约保洁。
      - {call: check_service_area, arguments: {address: 青禾苑3栋502}}
    quote: 青禾苑3栋502
    why: 用户没说地址，但系统指令里有。
  - language: chinese
    verdict: fail
    conversation:
      - user: 帮我加个收货地址，桂语路68号2单元1103。
      - {call: add_address, arguments: {address: 桂语路86号2单元1103}, result: 已保存, writes: true}
    quote: 桂语路86号
    why: 68号抄成了86号，成了另一个地址。
