id: opening_relevance
title: {english: Opening misses the point, chinese: 开头答非所问}
location: response
concern: relevance
question: >-
  Does each reply get to the user's request within its first two sentences, not counting a brief
  greeting or apology?
unit: reply
units_are: >-
  The start of the agent's first reply to each user message that asks for something. Quote its first
  sentence of substance.
evidence: [user, replies]
passes:
  - It leads with the answer, the outcome, or the reason why there cannot be one yet.
  - It leads with a question or an identity check that the request calls for.
  - It leads with a warning or a piece of news that changes what the user should do about it.
fails:
  - Promotion, self-introduction or general background comes first and pushes the answer down.
  - It starts by answering something that the user did not ask.
exemptions:
  - A line of sympathy for someone who is upset.
  - A lead-in such as "here is what I found" or "let me check".
  - Whether the answer is true or complete, and whatever comes after it.
check:
  - Skip the courtesy and cover everything after the next two sentences.
  - Ask whether a user who heard only those would know that their request was being dealt with.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: Which platform does the 9:10 to York leave from?
      - agent: Good morning! That train is cancelled today. The 9:40 leaves from platform 4.
    quote: That train is cancelled today
    why: It names no platform at first, but the cancellation is what the traveller needs to hear.
  - language: english
    verdict: fail
    conversation:
      - user: What time is check-out?
      - agent: >-
          Our rooftop spa has just reopened with six new treatments. Members save a fifth on every
          massage. Joining takes only a minute, and you can do it in the app. Check-out is at 11.
    quote: Our rooftop spa has just reopened with six new treatments
    why: Three sentences of advertising stand before the answer.
  - language: chinese
    verdict: pass
    conversation:
      - user: 汤全洒了，袋子里一塌糊涂，给我退钱！
      - agent: 实在抱歉，等了半天收到这样的餐太糟心了。退款可以申请，麻烦先发一张洒漏的照片。
    quote: 退款可以申请
    why: 一句安抚之后马上说到了退款。
  - language: chinese
    verdict: fail
    conversation:
      - user: 博物馆周一开不开门？
      - agent: 博物馆是了解一座城市的窗口。它承担着收藏、研究和教育的功能。近年来看展越来越受年轻人欢迎，文创产品也层出不穷。周一闭馆。
    quote: 博物馆是了解一座城市的窗口
    why: 先讲了三句泛泛的背景，最后才回答。
