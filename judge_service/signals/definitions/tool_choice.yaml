id: tool_choice
title: {english: Wrong tool for the job, chinese: 工具选择不当}
location: tool
concern: relevance
question: >-
  Is each tool that the agent calls one whose stated purpose suits what the user needs, or a step
  towards it?
unit: call
units_are: Each call to an offered tool. Quote the tool's name.
evidence: [user, replies, calls, results, tools]
passes:
  - By its description, the tool does what was asked or fetches something needed for it.
  - Several tools could serve and this is one, even if another would be quicker.
  - It is a modest look-up for context, such as the user's profile or past orders.
fails:
  - It belongs to another line of service than the request, while a fitting tool is on offer.
  - It has another effect than the one wanted, such as cancelling where the user asked to amend.
  - It hands the user over to a person for something that an offered tool plainly does, with no
    request or obstacle to account for it.
exemptions:
  - The right tool with poor arguments, or called too early or too often.
  - A name that is not among the offered tools.
  - A second-best tool tried after the obvious one failed or found nothing.
check:
  - Say what the agent needed to learn or to change at this moment.
  - Read the description of the called tool, since names can mislead.
  - Before failing the call, name the offered tool that should have been used, or be sure that no
    call was wanted.
examples:
  - language: english
    verdict: pass
    tools:
      geocode: Turns an address into coordinates.
      nearby_pharmacies: Lists pharmacies around a latitude and longitude.
    conversation:
      - user: Is there a pharmacy near 40 Alder Row?
      - {call: geocode, arguments: {address: 40 Alder Row}, result: {lat: 51.2, lon: -1.4}}
    quote: geocode
    why: It finds no pharmacy, but the tool that does needs coordinates.
  - language: english
    verdict: fail
    tools:
      change_seat: Moves a passenger to another seat and keeps the ticket.
      cancel_ticket: Cancels a ticket for good.
    conversation:
      - user: Could you move me to an aisle seat? The ticket is T-5521.
      - {call: cancel_ticket, arguments: {ticket: T-5521}, result: cancelled, writes: true}
    quote: cancel_ticket
    why: The user wanted another seat, and change_seat does just that.
  - language: chinese
    verdict: pass
    tools:
      search_shops: 按关键词搜索外卖商家。
      search_products: 按关键词搜索外卖商品，结果带所属商家。
    conversation:
      - user: 哪家外卖有卖酸菜鱼的？
      - {call: search_products, arguments: {keyword: 酸菜鱼}, result: [{shop: 渔小舟, name: 酸菜鱼}]}
    quote: search_products
    why: 问的是商家，但搜商品同样能找到卖它的店。
  - language: chinese
    verdict: fail
    tools:
      search_delivery: 搜索可以配送到家的餐品。
      search_vouchers: 搜索到店消费的团购券，不提供配送。
    conversation:
      - user: 脚崴了出不了门，帮我点份粥送到家。
      - {call: search_vouchers, arguments: {keyword: 粥}, result: [{name: 到店双人粥品套餐}]}
    quote: search_vouchers
    why: 用户要送到家，却用了只能到店消费的团购搜索。
