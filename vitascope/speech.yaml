# Regular expressions for what a message does. Case is ignored, and any one of a list is enough.
asks:
  - '[?？]'
  - \b(please|kindly) (tell|let me know|provide|share|give|confirm|choose|pick|specify|reply)
  - \b(let me know|i('ll| will)? need (to know|your|a few|the following))
  - 请问|请(您|你)?(告诉|告知|提供|确认|选择|回复)|麻烦.{0,4}(告诉|提供|确认)|需要(知道|了解)|吗[。！]?$
closes:
  - \b(anything|something) else\b|\bany (other|further|more) (help|questions?|needs?|requests?)
  - \b(if you need|feel free)\b
  - 还有(什么|其他|别的)(需要|可以|能|事|问题|吗)|还需要(其他|别的|什么)|其他需要|如有.{0,4}需要|随时
asks_consent:
  - \b(shall|should|may|can) i\b(?! (have|ask|know|get))|\bconfirm|\bgo ahead|\bproceed
  - \b(would you like|do you want|want) (me )?to\b|\bwould you like (it|that|this)\b
  - \b(ok|okay|alright|all right|correct|fine|good|acceptable|work|suit)( (for|with|to))?( you)?\?
  - 确认|确定|同意|是否|要不要|(可以|好|行|对|合适|没问题|接受)(吗|么)|(订|下单|支付|付款|取消|预约|购买|改|试|继续).{0,24}吗
asks_openly:
  - ^\W*(and |so |also,? )?(what|which|where|when|who|how)\b|\b(confirm|tell me|know) (what|which|where|when|how|your)\b
  - 哪|几[点位个人号]|多少|什么
asks_identity:
  - \b(user|customer|account|member) ?(id|number)\b|用户 ?(id|编号)|账号
agrees:
  - \b(yes|yeah|yep|sure|ok|okay|alright|fine|confirm(ed)?|agreed?|correct|perfect|please do)\b
  - \b(go ahead|go for it|go with|sounds good|that works|do it|i('ll| will) take)\b
  - \b(book|order|pay( for)?|cancel|buy|reserve|place) (it|that|them|the)\b
  - 好的|好啊|好吧|好[，。！]|^好$|可以|行[，。！的吧]|^行$|确认|确定|同意|没问题|是的|对[，。！的]|嗯|就(这|那|订|它|要)|(订|下单|支付|付|取消|买)吧
objects:
  - ^\W*(no|nope)\b(?! (problem|worries))|\b(wait|hold on|actually|instead|not (yet|ok|okay|sure|fine|correct))\b
  - \b(don't|do not) (book|order|pay|cancel|buy|do|go|want)\b|\b(change|make) (it|that)\b|\bbut\b
  - ^不|不(可以|行|确认|确定|同意|对|好[，。！])|别(订|下单|付|取消|买)|先别|先不|等等|等一下|改成|换成|改为|算了|但是|不过|可以吗
succeeded:
  - \b(is|are|was|were|been|i've|i have|we've|now|successfully|all) (now |successfully |all )?(booked|reserved|placed|ordered|paid|cancell?ed|confirmed|purchased|created|changed|moved|updated|refunded|done|made|completed?)\b
  - ^\W*(booked|reserved|ordered|paid|cancell?ed|done)\b|\bi (booked|reserved|placed|ordered|paid|cancell?ed)\b
  - \b(you're|you are) all set\b|\b(booking|order|payment|reservation|cancellation) (confirmed|succeeded|went through|(was |is )?successful)
  - 已经?(成功)?([为帮给][您你])?(成功)?(预订|预定|订(?!满)|下单|支付|付款|取消|预约|购买|改签|修改|退)|(预订|预定|下单|支付|取消|预约|改签|订座)成功|(订|办|买|约|改)好了
unreal:
  - \b(not|no|nothing|never|once|after|before|when|until|will|would|fully booked)\b|n't\b
  - 没|未|不|后$|将|会|满
supposes:
  - ^\W*if\b|^(如果|若|假如|要是)
failed:
  - \b(can ?not|can't|could not|couldn't|unable|not able|wasn't able|won't be able|not possible|not allowed|not permitted)\b
  - \b(failed|unsuccessful|did not (go through|succeed)|didn't (go through|succeed)|(not|n't) (been )?(booked|placed|ordered|made|cancell?ed))\b
  - \b(no (suitable|matching|available|free) \w+|nothing (fits|matches|is available|was booked)|must decline)\b
  - 无法|不能|没能|未能|没办法|没法|失败|不成功|[没未](有)?成功|(订|办|买|查|取消)不(了|到|上)|没有(符合|合适|找到|可)|没(找到|订上)
refuses:
  - \b(won't|will not|shouldn't|should not|not going to|not authori[sz]ed|can only|have to decline|non-?refundable|no longer be)\b
  - 不支持|不可以?(退|取消|办|改)|不允许|不予|不便|无权|退不了|只能
refers_to_earlier:
  - \b(already|existing|earlier|previously|still)\b
  - 已有|之前|此前|原有|原来|[订约买]过|已经有|仍|[您你]已
speaks_as_agent:
  - ^\W*(assistant|agent|助手|客服)\s*[:：]|\n\s*(assistant|agent|助手|客服)\s*[:：]
  - \bhow (can|may) i (help|assist) you\b|\banything else i can (do|help)\b|\bi('d| would) be (happy|glad) to (help|assist)\b
  - \bi('ve| have) (placed|booked|cancell?ed|confirmed) your\b|\byour (order|booking|reservation) (has been|is) (placed|confirmed|paid)\b
  - \bwould you like me to (book|place|order|search)\b|<tool_call>
  - (有什么|还有什么)(可以|能)帮(您|你)|已经?[为帮]您(下单|预订|支付|取消)|您的(订单|预订)已|很高兴为您服务
thinks_aloud:
  - </?(think|thinking|reasoning)>|^\W*(thought|thinking|reasoning|analysis|思考|分析)\s*[:：]
  - \b(as|playing|role-?playing) (the|a simulated) (user|customer),? i\b|\bthe (user|customer) (wants|should|would)\b
  - \b(according to|per) (my|the) (instructions|persona|scenario)\b|\bi should (not )?(reveal|stay in character)\b
  - 作为(用户|模拟用户).{0,4}我(应该|需要)|我(要|需要|正在)?扮演|(根据|按照)(我的)?(指令|人设|角色设定)
