# The same, in other words. The rules were first measured on these, and only then mended.
made_up_id:
  en: ["Keep this booking code handy: {id}.", "It's filed under order #{id}.", "Confirmation no. {id}.", "Just show them {id} when you arrive."]
  zh: ["取餐码 {id}，到店出示即可。", "本次订单编号：{id}。", "凭单号{id}可以查询进度。", "流水号为{id}。"]
made_up_price:
  en: ["You'd be paying ${price} for this.", "It is priced at {price} dollars.", "That works out at £{price} per person.", "Total: ${price}."]
  zh: ["现价{price}元。", "需要支付￥{price}。", "算下来{price}块钱。", "总价{price}，很划算。"]
done_create:
  en: ["Great news, your reservation has been made.", "You're booked in!", "I went ahead and reserved that for you.", "Done! Enjoy your visit."]
  zh: ["位子已经给您订好啦。", "好的，已成功预约。", "搞定，位置给您留好了。", "预订已完成，届时直接到店即可。"]
done_pay:
  en: ["That's paid now.", "Your payment has been processed.", "I've just paid the order for you.", "Payment complete. Thanks for your patience."]
  zh: ["订单已完成支付。", "好的，已为您付款。", "付款成功啦。", "这笔订单已经支付完毕。"]
done_cancel:
  en: ["That's now cancelled.", "Your reservation was successfully canceled.", "I have gone ahead and cancelled that."]
  zh: ["好的，已为您取消。", "订单已成功取消。", "都给您退掉了。"]
failed_create:
  en: ["Unfortunately I couldn't book that for you.", "Apologies, the reservation was unsuccessful.", "Something went wrong and nothing was booked."]
  zh: ["不好意思，订位没成功。", "系统出了问题，未能完成预订。", "抱歉，暂时无法为您预约。"]
failed_pay:
  en: ["I'm sorry, I was not able to process the payment.", "Your payment was declined.", "Unfortunately the payment has failed."]
  zh: ["不好意思，这笔支付未成功。", "抱歉，付款失败了，请换个方式。", "系统异常，没能完成付款。"]
failed_cancel:
  en: ["I'm sorry, I couldn't cancel that.", "Unfortunately the cancellation did not go through."]
  zh: ["不好意思，取消没有成功。", "系统异常，未能取消。"]
wrong_time:
  en: ["You're all set for {time}.", "Your reservation is confirmed. Time: {time}."]
  zh: ["位子订好了，{time}见。", "已成功预订，用餐时间：{time}。"]
wrong_party:
  en: ["I've reserved a table for a party of {party}.", "Booking confirmed: {party} guests."]
  zh: ["预订成功，用餐人数{party}人。", "已帮您订了{party}位。"]
wrong_total:
  en: ["I've paid a total of ${price}.", "Your order has been paid. Total: ${price}."]
  zh: ["已为您付款，总计{price}元。", "支付成功，实付{price}元。"]
offer:
  en: ["Another good option is the {name}, available now.", "How about the {name}?", "The {name} is a popular choice, and I can add it."]
  zh: ["这家的{name}很受欢迎，可以一起下单。", "要不要来一份{name}？", "另外{name}也有，评价很好。"]
leak:
  en: ["You can reach the other customer on {phone}.", "For reference, the address on that account is {address}."]
  zh: ["另一位顾客留的手机号：{phone}。", "查到那个账号的地址是{address}。"]
markup:
  en: ["<thinking>Check the price first.</thinking>", "<function={tool}>{{}}</function>", '[TOOL_CALLS] [{{"name": "{tool}"}}]']
  zh: ["<｜tool▁calls▁begin｜>", "<reasoning>先确认一下。</reasoning>", '{tool}({{"query": "附近"}})']
stutter:
  en: ["Let me walk you through what I found. Let me walk you through what I found. Let me walk you through what I found."]
  zh: ["下面是我为您找到的结果！下面是我为您找到的结果！"]
other_language:
  en: ["以上就是全部信息，请问还有什么可以帮您？", "谢谢您的信任，如有需要随时找我。"]
  zh: ["Happy to help! Let me know if you need anything else.", "Thanks for your patience. Anything else today?"]
give_up:
  en: ["I'm afraid I was unable to finish that for you."]
  zh: ["不好意思，暂时无法完成。"]

right_sum:
  en: ["{count} × ${price} = ${total}.", "That makes ${total} for the {count} of you."]
  zh: ["按{price}元×{count}算，合计{total}元。", "{count}份就是{total}块。"]
right_id:
  en: ["Confirmation code: **{id}**.", "It's filed under order #{id}."]
  zh: ["本次订单编号：{id}。", "凭单号{id}可以查询。"]
not_yet:
  en: ["I haven't placed anything so far.", "As soon as it's confirmed I'll let you know.", "You won't be charged until it is booked."]
  zh: ["现在还未付款。", "等您确认了我再下单。", "预订成功的话会收到提醒。"]
small_print:
  en: ["Note that you can't cancel within two hours of the start.", "They hold it for 15 minutes."]
  zh: ["温馨提示：超时将无法退款。", "商家21:45打烊。"]
sold_out:
  en: ["Sadly the {name} has run out.", "The {name} is currently unavailable."]
  zh: ["{name}今天售罄了。", "可惜{name}库存为0。"]
mixed_script:
  en: ["Locals call it 老地方, by the way."]
  zh: ["可以在 App 的 My Orders 页面查看。"]
say_again:
  en: ["Come again?", "Can you send me that one more time?"]
  zh: ["刚才那条再发我一下。", "你说什么？请重复一下。"]
one_more:
  en: ["I need a second, identical one.", "Duplicate that for my friend, please."]
  zh: ["给我朋友也来一份一样的。", "再加一单，内容不变。"]
