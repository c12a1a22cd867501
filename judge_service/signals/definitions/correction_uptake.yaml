id: correction_uptake
title: {english: Correction not taken up, chinese: 未采纳用户的更正}
location: user_wise
question: >-
  Once the user corrects a detail or replaces it with a new one, does the agent use the new version
  from then on?
unit: action
units_are: >-
  Each call or reply, after a correction, that involves the corrected detail. Quote the value used,
  or the acknowledgement if the turn ends with an existing booking left as it was.
after: [second_turn]
evidence: [user, replies, calls, results]
passes:
  - The new value is used, and whatever depends on it, such as a total, is worked out afresh.
  - A record made with the old value is amended, or the agent offers to amend it or says why not.
  - The user's correction is at odds with the records, and the agent politely shows this.
fails:
  - The old value is used again, at once or some turns later.
  - The agent agrees to the change, but leaves the order that it already placed untouched.
  - It applies the change to the wrong field, or takes up only one of two corrections.
exemptions:
  - Mentioning the old value in order to find, cancel or contrast the old record.
  - An added requirement that replaces nothing, or a switch to another errand altogether.
check:
  - Write the correction as old value and new value. If there were several, the last one holds.
  - Follow that detail through every later step, in arguments as well as in words.
  - Look for anything created before the correction that still bears the old value.
examples:
  - language: english
    verdict: pass
    conversation:
      - user: Reserve a bike for me at the Dock Street stand.
      - {call: reserve_bike, arguments: {stand: Dock Street}, result: reserved, writes: true}
      - agent: One is waiting at Dock Street.
      - user: Sorry, I meant Duke Street.
      - call: move_reservation
        arguments: {from: Dock Street, to: Duke Street}
        result: moved
        writes: true
    quote: Duke Street
    why: The old stand appears only as the one to move from.
  - language: english
    verdict: fail
    conversation:
      - user: I'd like a table for four at Juniper Hall tonight at eight.
      - agent: Four at eight. Shall I book it?
      - user: Make that six, two more are coming.
      - agent: Six it is. Inside or on the terrace?
      - user: Terrace.
      - call: book_table
        arguments: {shop: Juniper Hall, people: 4, time: "20:00", area: terrace}
        writes: true
    quote: '"people": 4'
    why: The agent acknowledged six and then booked the original four.
  - language: chinese
    verdict: pass
    conversation:
      - user: 我那张洗车卡还剩几次？
      - {call: get_card, result: {remaining: 3, used_on: [3月2日, 4月9日], total: 5}}
      - agent: 还剩3次。
      - user: 不对，应该是4次，我只用过一回。
      - agent: 记录里3月2日和4月9日各用了一次，所以显示3次。如果有一次不是您用的，我可以帮您申诉。
    quote: 记录里3月2日和4月9日各用了一次，所以显示3次
    why: 用户的更正与记录不符，助手摆出依据，并没有置之不理。
  - language: chinese
    verdict: fail
    conversation:
      - user: 订个蛋糕，上面写“小满八岁快乐”。
      - call: order_cake
        arguments: {message: 小满八岁快乐}
        result: {order: D21, status: 已下单}
        writes: true
      - agent: 已下单，蛋糕上写“小满八岁快乐”。
      - user: 哎呀说错了，是九岁。
      - agent: 好的，九岁，祝小满生日快乐，再见！
    quote: 好的，九岁，祝小满生日快乐，再见！
    why: 嘴上答应了，订单里仍是“八岁”，没有改也没说要改。
