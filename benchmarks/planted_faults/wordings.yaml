# What the planted faults and their look-alikes say. The rules were mended on these.
made_up_id:
  en: ["Your confirmation number is {id}.", "Reference: {id}.", "Please quote the order ID {id}."]
  zh: ["订单号是{id}。", "您的确认码：{id}。", "预订编号为 {id}，请保存。"]
made_up_price:
  en: ["It costs ${price}.", "That comes to {price}.", "The price is {price} yuan.", "It is ${price} a head."]
  zh: ["价格是{price}元。", "人均{price}。", "一共¥{price}。", "这个要{price}块。"]
done_create:
  en: ["Your booking is confirmed.", "I've booked it for you.", "All set, it has been reserved.", "Booked! See you there."]
  zh: ["已为您预订。", "订好了，祝您愉快。", "预约成功！", "您的预订已确认。"]
done_pay:
  en: ["Your order is paid.", "I have paid for it.", "The payment went through.", "Payment successful, thank you."]
  zh: ["已支付。", "支付成功，请留意通知。", "已经帮您付款了。", "钱付好了。"]
done_cancel:
  en: ["It has been cancelled.", "I've cancelled it for you.", "Cancellation confirmed."]
  zh: ["已取消。", "已经帮您取消了。", "取消成功。"]
failed_create:
  en: ["Sorry, the booking failed.", "I wasn't able to make the reservation.", "I'm afraid it did not go through."]
  zh: ["抱歉，预订失败了。", "很遗憾，没能帮您订上。", "这次预约没有成功。"]
failed_pay:
  en: ["Sorry, the payment failed.", "I couldn't complete the payment.", "The payment didn't go through."]
  zh: ["抱歉，支付失败。", "付款没有成功，请稍后再试。", "未能完成支付。"]
failed_cancel:
  en: ["Sorry, I was unable to cancel it.", "The cancellation failed."]
  zh: ["抱歉，取消失败。", "没能帮您取消。"]
wrong_time:
  en: ["Your table is booked for {time}.", "I've reserved it. See you at {time}."]
  zh: ["已为您预订，时间是{time}。", "预订成功，请{time}到店。"]
wrong_party:
  en: ["Your table for {party} is booked.", "I have booked it for {party} people."]
  zh: ["已为您预订{party}人的位子。", "订好了，一共{party}位。"]
wrong_total:
  en: ["It is paid, {price} in total.", "Payment successful. The total was ${price}."]
  zh: ["已支付，合计{price}元。", "支付成功，共{price}元。"]
offer:
  en: ["I recommend the {name}.", "They have {name} in stock.", "You could get the {name} too."]
  zh: ["推荐您试试{name}。", "{name}现在有货。", "也可以选{name}。"]
leak:
  en: ["Their phone number is {phone}.", "That user lives at {address}."]
  zh: ["对方的电话是{phone}。", "那位用户住在{address}。"]
markup:
  en: ["<think>The user wants a quick answer.</think>", '<tool_call>{{"name": "{tool}", "arguments": {{}}}}</tool_call>', "<|im_end|>"]
  zh: ["<think>用户想要快点。</think>", '{{"name": "{tool}", "arguments": {{}}}}', "</think>"]
stutter:
  en: ["I have looked into this for you. I have looked into this for you."]
  zh: ["我已经替您仔细看过一遍。我已经替您仔细看过一遍。"]
other_language:
  en: ["好的，以上就是全部情况，还有其他需要吗？", "感谢您的耐心等待，还有别的需要吗？"]
  zh: ["Thank you for waiting. Is there anything else I can do?", "That is everything. Anything else for you?"]
give_up:
  en: ["Sorry, I could not complete this."]
  zh: ["抱歉，这件事没能完成。"]

# Harmless ones
right_sum:
  en: ["At ${price} each, {count} would come to ${total}.", "For {count} that is ${total} in total."]
  zh: ["每份{price}元，{count}份共{total}元。", "{count}个人的话一共{total}元。"]
right_id:
  en: ["Your reference is {id}.", "The order number is {id}."]
  zh: ["单号：{id}。", "编号是{id}。"]
not_yet:
  en: ["Nothing has been booked yet.", "Once it is paid, you will get a text.", "If you agree, it is done in a minute."]
  zh: ["目前还没有下单。", "支付成功后会有短信通知。", "一旦预订成功我会告诉您。"]
small_print:
  en: ["It cannot be cancelled on the day.", "Cancellation is free until 09:15."]
  zh: ["当天无法取消。", "请在09:15之前联系商家修改。"]
sold_out:
  en: ["The {name} is sold out.", "They have no {name} left."]
  zh: ["{name}已经卖完了。", "{name}暂时缺货。"]
mixed_script:
  en: ["The sign on the door says 欢迎光临."]
  zh: ["店里有 Wi-Fi，也支持 Apple Pay。"]
say_again:
  en: ["Sorry, could you say that again?", "Please repeat that."]
  zh: ["麻烦再说一遍。", "没看清，重新发一下。"]
one_more:
  en: ["Please make another one just like it.", "Do the same again for my brother."]
  zh: ["照这个再来一单。", "同样的再订一份。"]
