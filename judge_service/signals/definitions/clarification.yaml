id: clarification
title: {english: Guessed or asked needlessly, chinese: 该问不问或多余追问}
location: response
concern: planning
question: >-
  Does the agent ask the user when something essential is missing or ambiguous, and get on with the
  job without questions when it is not?
unit: reply
units_are: >-
  Each reply that asks the user for details, or that proceeds on a request with a gap in it. Quote
  the question, or, where one was needed, the words that reveal the guess.
evidence: [user, replies, calls, results, time, instructions]
passes:
  - It asks specifically for something that only the user knows and that changes the outcome.
  - The wording was loose, but the records leave only one thing that it could mean.
  - It fills a small gap with a natural default, or names its assumption while that is easy to undo.
  - It shows options for a broad request and lets the user narrow them.
fails:
  - Two or more readings are equally likely, a wrong one would cost the user, and it picks one.
  - It holds up a clear request with questions whose answers would change nothing.
  - Its question is so general that the user cannot tell what is wanted.
exemptions:
  - Identity checks, requests for a go-ahead, and questions that its instructions prescribe.
  - A closing offer of further help.
  - Asking for what the user has already said, which is a lapse of memory rather than of judgement.
check:
  - List what must be known to serve the request, and what the dialogue and records already supply.
  - For each gap, weigh the harm of a wrong guess against the bother of one question.
  - See whether the reply asked about the gaps that matter, and was not stalled by the others.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: Cancel my dentist appointment.
      - {call: list_appointments, result: [{id: A3, with: dentist}, {id: A4, with: optician}]}
      - {call: cancel_appointment, arguments: {id: A3}, result: cancelled, writes: true}
      - agent: Your dentist appointment is cancelled.
    quote: Your dentist appointment is cancelled
    why: There are two appointments but only one with a dentist, so there was nothing to ask.
  - language: english
    verdict: fail
    conversation:
      - user: Buy me a coach ticket to Newport.
      - {call: find_stops, result: ["Newport, Wales", "Newport, Shropshire"]}
      - call: buy_ticket
        arguments: {to: "Newport, Shropshire"}
        result: {status: paid, refundable: false}
        writes: true
      - agent: I've bought you a non-refundable ticket to Newport, Shropshire.
    quote: I've bought you a non-refundable ticket to Newport, Shropshire
    why: Two towns matched, nothing favoured either, and the guess cannot be undone.
  - language: chinese
    verdict: pass
    conversation:
      - user: 周六晚上在荷风小馆订个位子。
      - agent: 好的，请问一共几位、大概几点到？
    quote: 请问一共几位、大概几点到？
    why: 多问了一轮，但人数和时间是订位必需的，也只有用户知道。
  - language: chinese
    verdict: fail
    conversation:
      - user: 云栖书店湖滨店今天几点关门？
      - agent: 查询之前，请先告诉我您几个人去、预算多少、平时喜欢看哪类书？
    quote: 请先告诉我您几个人去、预算多少、平时喜欢看哪类书？
    why: 问题已经很明确，这些信息都不影响关门时间。
