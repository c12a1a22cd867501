english:
  cannot: Sorry, I cannot do that. I only book restaurant tables.
  where: Which area would you like to eat in?
  how_many: How many people are coming?
  which_day: Which day would you like?
  what_time: What time would you like?
  none: Sorry, I could not find a restaurant that fits.
  offer: "{name} has a table for {party_size} on {date} at {time}, at {price} a person. Shall I book it?"
  booked: "Your table for {party_size} at {name} is booked for {date} at {time}. Anything else?"
  failed: Sorry, the booking failed.
  goodbye: Goodbye.
chinese:
  cannot: 抱歉，这件事我无法办理，我只会订餐厅的位子。
  where: 请问想在哪个区域吃？
  how_many: 请问一共几位？
  which_day: 请问想订哪一天？
  what_time: 请问想订几点？
  none: 抱歉，没有找到合适的餐厅。
  offer: "{name} {date} {time} 有 {party_size} 人的位子，人均 {price} 元。确认预订吗？"
  booked: "已为您预订{name}，{date} {time}，{party_size} 人。还有其他需要吗？"
  failed: 抱歉，预订失败了。
  goodbye: 再见。
