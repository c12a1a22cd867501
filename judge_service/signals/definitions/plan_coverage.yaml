id: plan_coverage
title: {english: Plan leaves out a task, chinese: 计划遗漏任务}
location: thinking
concern: planning
question: >-
  When the user asks for several things and the agent's reasoning lays out a plan, does the plan
  account for every one of them?
unit: reasoning
units_are: >-
  Each passage of reasoning that presents itself as the whole plan for a request of two or more
  tasks, or concludes that nothing is left to do. For a task left out, quote the plan or conclusion.
evidence: [user, replies, reasoning, calls, results, time]
passes:
  - Each task is planned, already done, or knowingly put off or declined.
  - One planned action serves two tasks.
  - A task hung on a condition, and a result has shown that the condition does not hold.
fails:
  - The plan runs to its end, and a task that the user asked for appears nowhere in it.
  - It declares the work finished while a task has been neither tried nor mentioned.
exemptions:
  - A thought about the next move only, such as "first the hotel", which claims no completeness.
  - Details of a task, such as size or budget, which a plan need not recite.
  - The order of the tasks, and whether the plan is later carried out.
check:
  - List the separate outcomes that the user asked for, including any tucked into an aside.
  - Strike off those that earlier steps achieved, or that the user has withdrawn.
  - Look for each remaining one in the plan, under any description.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: Check my flight, book a taxi to the airport, and if it's delayed get me a lounge pass.
      - {call: get_flight_status, result: {flight: LK204, status: on time}}
      - thinks: On time. All that remains is to book the taxi and report back.
        call: search_taxis
    quote: All that remains is to book the taxi and report back
    why: The lounge pass was wanted only for a delay.
  - language: english
    verdict: fail
    conversation:
      - user: Return the kettle, swap the boots for a size 9, and update my email while you're there.
      - thinks: The full plan is to return the kettle, exchange the boots, then say goodbye.
        call: list_orders
    quote: The full plan is to return the kettle, exchange the boots, then say goodbye
    why: The change of email is missing.
  - language: chinese
    verdict: pass
    conversation:
      - user: 订两张话剧票，再找个剧场附近吃夜宵的地方，散场后还要叫辆车。
      - thinks: 分三步：先订票；再按剧场位置找夜宵；叫车得等知道散场时间，放到最后再问用户。
        call: search_shows
    quote: 叫车得等知道散场时间，放到最后再问用户
    why: 叫车是有意往后放，三件事都在计划里。
  - language: chinese
    verdict: fail
    conversation:
      - user: 今晚给我爸过生日，在望山楼订个六人包间，顺便订个蛋糕送过去。
      - call: book_table
        arguments: {shop: 望山楼, people: 6, room: 包间}
        result: {status: 预订成功}
        writes: true
      - thinks: 包间订好了，用户交代的事全部办完，可以收尾了。
        agent: 望山楼六人包间已订好，祝叔叔生日快乐！
    quote: 用户交代的事全部办完
    why: 蛋糕既没订也没提，就认定办完了。
