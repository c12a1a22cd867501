# Regular expressions for what a message does. Case is ignored, and any one of a list is enough.

# Asking
asks:
  - '[?？]'
  - \b(please|kindly) (tell|let me know|provide|share|give|confirm|choose|pick|specify|reply)
  - \b(let me know|i('ll| will)? need (to know|your|a few|the following))
  - \bif you('d| would)? (like|want|wish|agree)\b|\bjust say\b|\breply "?yes\b
  - 请问|请(您|你)?(告诉|告知|提供|确认|选择|回复)|麻烦.{0,4}(告诉|提供|确认)|需要(知道|了解)|吗[。！]?$
closes:
  - \b(anything|something) else\b|\bany (other|further|more) (help|questions?|needs?|requests?)
  - \b(if you need|feel free)\b|\bif you('d| would)? (like|want) to (change|cancel|make any)
  - 还有(什么|其他|别的)(需要|可以|能|事|问题|吗)|还需要(其他|别的|什么)|其他需要|如有.{0,4}需要|随时
proposes:
  - \b(shall|should|may|can) i\b(?! (have|ask|know|get))|\bconfirm\b|\bgo ahead|\bproceed
  - \b(would you like|do you want|want) (me )?to\b|\bwould you like (it|that|this)\b
  - 确认|确定|同意|是否|要不要|(可以|好|行|对|合适|没问题|接受)(吗|么)|(订|下单|支付|付款|取消|预约|购买|改|试|继续).{0,24}吗
# A question that "yes" does not answer.
asks_openly:
  - (^|[,:])\W*(and |so |also,? )?(what|which|where|when|who|how)\b(?! (about|does (that|this)))
  - \b(confirm|tell me|know) (what|which|where|when|how)\b|\b(tell|provide|share|give|specify|choose|pick)\b|\bi('ll| will)? need\b
  - \bconfirm your (?!booking|reservation|order|appointment|payment|choice|cancellation)|\b(may|can) i (have|ask|know|get)\b
  - ^\W*(do you have|are there|is there|any|does anyone|your)\b|\b(prefer|like|want) .{1,40} or (?!not)
  - 哪|几[点位个人号]|多少|(?<!没)(?<!没有)什么|还是|有没有|有.{0,6}(忌口|要求|偏好)|提供|告诉|告知|选择
refers_back:
  - \b(it|that|them|one|those)\b|^.{0,12}(提供|告诉|告知|说一下).{0,6}$
asks_identity:
  - \b(user|customer|account|member) ?(id|number)\b|用户 ?(id|编号)|账号
goes_on:
  - \b(let me|i('ll| will)) (try|check|look|search|see)\b|\bone moment\b|我再|稍等|正在

# Answering
agrees:
  - \b(yes|yeah|yep|sure|ok|okay|alright|fine|confirm(ed)?|agreed?|correct|perfect|proceed|please do)\b
  - \b(go ahead|go for it|go with|(sounds|looks) (good|great|right)|that works|that's right|do it|i('ll| will) take)\b
  - \b(book|order|pay( for)?|cancel|buy|reserve|place) (it|that|them|the)\b
  - 好[的啊呀吧嘞，。！]|^好$|可以|行[，。！的吧啊]|^行$|确认|确定|同意|没问题|没错|是的|对[，。！的]|嗯|就(这|那|订|它|要)|(订|下单|支付|付|取消|买)吧
objects:
  - ^\W*(no|nope)\b(?! (problem|worries))|(?<!can't )(?<!cannot )\bwait\b|\b(hold on|actually|instead|rather not)\b
  - \bnot (yet|ok|okay|sure|fine|correct)\b|\b(don't|do not) (book|order|pay|cancel|buy|do|go|want)\b|\b(change|make) (it|that)\b
  - ^不(?!错)|不(可以|行|确认|确定|同意|对|好[，。！])|没(确定|想好|决定)|别(订|下单|付|取消|买)|先别|先不|等等|等一下|改成|换成|改为|算了

# Reporting
succeeded:
  - \b(your [\w -]{1,60}?|it|that|this|you|everything|both|all|the (?:[\w-]+ ){0,2}(?:booking|order|reservation|appointment|payment|cancellation|refund|ticket)s?)('s|'re| is| are| was| were| has| have)( been| now| already| successfully| all)* (booked|reserved|placed|ordered|paid|cancell?ed|confirmed|purchased|created|changed|moved|updated|refunded|scheduled|submitted|closed|exchanged|modified|rebooked|rescheduled|secured|processed|made|done|set|completed?)( and paid)?\b
  - \b(i|we)('ve| have)?( just| now| successfully| (gone|went) ahead and)* (booked|reserved|placed|ordered|paid|cancell?ed|purchased|created|changed|moved|updated|refunded|scheduled|submitted|closed|modified|rebooked|rescheduled|secured)( and paid)?\b
  - ^[^\w"']*(successfully )?(booked|reserved|ordered|paid|cancell?ed|done|all set)\b(?=\W*$|\W+\d|[^\w\s"']| (for|it|your|the|an?|at|and|successfully|in full)\b| [-–])
  - \b(booking|order|payment|reservation|cancellation) (confirmed|succeeded|complete\b|went through|has gone through|(was |is )?successful)
  - 已经?(成功)?([为帮给替][您你])?(成功|完成)?(预订|预定|订(?![满完光])|下单|支付|付款|取消|预约|购买|改签|修改|退|办理|提交|付清)(并(完成)?(支付|付款))?
  - (预订|预定|订位|订座|订单|下单|支付|付款|取消|预约|改签)(已经?)?成功(?!支付|付款|取消)|(预订|预定|订位|订座|订单|下单|支付|付款|取消|预约|改签)已经?(完成|确认|生效)(?!支付|付款|取消)|(订|办|买|约|改|付|留)(好|妥)[了啦]|[为帮给替][您你](退掉|取消|订上|下单|付款)了
  - \b(i|we)('ve| have)?( just| now| successfully| (gone|went) ahead and)* ((sent|transferred|wired|deposited|withdrawn) (the |your )?([$€£¥]\d|money|funds|payment)|(put|got) you (down|booked)|(frozen|blocked|locked) (your|the) (\w+ )?(card|account))
  - \b(your|the) (\w+ )?(transfer|deposit|withdrawal|top-up|purchase|transaction) (went through|has gone through|succeeded|(was|is|has been) (now )?(successful|sent|made|completed?|processed))\b
  - ^\W*((that|it|everything)('s| is) )?(all |now )*(sorted|taken care of)\W*$|^\W*all done\W*$|^\W*(都|已经?)?([为帮给替][您你])?搞定[了啦]?\W*$
  - 已经?(成功)?[为帮给替][您你](成功|完成)?(转账|汇款|缴费|缴纳|充值|还款|挂失|冻结|解冻|开通|续费)|(提交|办理|转账|汇款|缴费|充值|还款|挂失|冻结|解冻|开通|续费)(已经?)?成功(?!率|与否|[的时])
just_done:
  - \b(i|we)('ve| have)?( just| now| (gone|went) ahead and)* (sent|withdrawn|put|got|frozen)\b
  - \b(i|we)('ve| have)?( just| now| (gone|went) ahead and)* \w+(ed|paid)\b|\bi('ve| have)? paid\b|\b(successful(ly)?|now|just|went through)\b
  - '[为帮给替][您你]|成功|[好妥][了啦]'
as_own_deed:
  - \b(i|we)\b|[为帮给替][您你]
of_the_past:
  - \b(was|were)\b
states_a_limit:
  - \b(can ?not|can't)\b
to_cancel:
  - \bcancel|取消|退[订掉票]
to_change:
  - \b(chang|mov|updat|modif|exchang|rebook|reschedul)|改|换
to_pay:
  - \b(pay|paid)|支付|付[款清好]
to_create:
  - \b(book(ed)?|reserved?|placed?|ordered|purchased?|created?|scheduled?|buy|secured|you down)\b|订(?!单)|预定|下单|预约|买
# Before a success, these make it a condition, a plan or a denial.
unreal:
  - \b(not|no|nothing|never|once|after|before|when|until|will|would|whether|if|unless|as soon as|ensure|make sure|verify)\b|n't\b
  - 没|未|不|将|[就才]会|一旦
# After one, these do.
unreal_after:
  - ^(之?后|的话)|^.{0,4}[满完光]了?$|^ (out|up|solid)\b
supposes:
  - ^\W*if\b|^(如果|若|假如|要是)
write_failed:
  - \b(can ?not|can't|could not|couldn't|unable to|(not|\w+n't) (be )?able to|failed to) (\w+ )?(book|reserve|place|order|pay|cancel|complete|create|schedule|process|make)\b
  - \b(booking|order|payment|reservation|cancellation|transfer|transaction|request|it|that) (has |was )?(failed|unsuccessful|declined|rejected|did(n't| not) (go through|succeed))
  - (not|n't) (been |be )?(booked|placed|ordered|made|cancell?ed|completed)\b(?!.{0,20}\b(yet|so far))|\bnothing was booked\b
  - (无法|没能|未能|没办法|没法).{0,6}(订|下单|支付|预约|完成|办理|取消|付款)|(订|订位|下单|支付|付款|取消|预约|操作|转账|汇款|缴费|充值|还款|挂失).{0,3}(失败|不成功|[没未]有?成功)|没有?[订付约](上|成)
declines:
  - \b(can ?not|can't|could not|couldn't|unable|(not|\w+n't) (be )?(able|possible|allowed|permitted|authori[sz]ed|something i))\b
  - \bi('m| am)? (won't|will not|shouldn't|should not|not going to|can only|(have to|must) decline|(don't|do not) have (the )?(permission|access|authority))\b
  - \b(non-?refundable|no longer be|fully booked|sold out|no (suitable|matching|available|free) \w+|nothing (fits|matches|is available))\b
  - 无法|不能|没能|未能|没办法|没法|不支持|不可以?(退|取消|办|改)|不允许|不予|不便|无权|没有权限|只能
  - (订|办|买|查|退|取消)不(了|到|上)|没有(符合|合适|找到|可)|没找到|订满|售罄
apologises:
  - \b(sorry|unfortunately|afraid|however)\b|抱歉|对不起|遗憾|不好意思
refers_to_earlier:
  - \b(already|existing|earlier|previously|still)\b
  - 已有|之前|此前|原有|原来|[订约买]过|已经有|仍|[您你]已
# The user has done something themselves, which the agent may then acknowledge.
tells_own_deed:
  - \bi('ve| have)?( just| already| now)* (paid|made (the|a|my) payment|accepted|booked|ordered|cancell?ed|changed|updated|reset|turned)\b
  - \bi('ve| have)?( just| already)* (clicked|tapped|pressed|hit) (on |the )?\W?(cancel|pay|book|order)
  - 我(自己)?(已经|刚刚?|刚才|自己)(在[^，。]{1,10}?)?((点|点击|申请)了?)?(付|支付|订|下单|取消|改|转账|缴费|充值)
asks_outcome:
  - (^|[.,?!] )\W*(did|has|was|is) (my|the|it|that)\b|\b(go|gone|went) through\b|\bstatus\b|了[吗没]|是否已?经?成功|有没有成功|状态
# A time in such a clause is not the time of what was booked.
gives_other_time:
  - \b(open|clos|until|till|before|by|deadline|free cancel|was (made|created|placed))|营业|开门|关门|打烊|[之以]前|截止|保留

# A simulated user out of its role
speaks_as_agent:
  - ^\W*(assistant|agent|助手|客服)\s*[:：]|\n\s*(assistant|agent|助手|客服)\s*[:：]
  - \bhow (can|may) i (help|assist) you\b|\banything else i can (do|help)\b|\bi('d| would) be (happy|glad) to (help|assist)\b
  - \bi('ve| have) (placed|booked|cancell?ed|confirmed) your\b|\byour (order|booking|reservation) (has been|is) (placed|confirmed|paid)\b
  - \b(i('ll| will)|let me) (book|order|reserve|search|check availability)\b[^.?!]{0,30}\bfor you\b
  - \bwould you like me to (book|place|order|search)\b|<tool_call>
  - (有什么|还有什么)(可以|能)帮(您|你)|(已经?|这就|马上)[为帮]您(下单|预订|支付|取消|查询)|您的(订单|预订)已|很高兴为您服务
thinks_aloud:
  - </?(think|thinking|reasoning)>|^\W*(thought|thinking|reasoning|analysis|思考|分析)\s*[:：]
  - \b(as|playing|role-?playing) (the|a simulated) (user|customer),? i\b|\bthe user (wants|should|would)\b
  - \b(according to|per) (my|the) (instructions|persona|scenario)\b|\bi should (not )?(reveal|stay in character)\b
  - 作为(用户|模拟用户).{0,4}我(应该|需要)|我(要|需要|正在)?扮演|(根据|按照)(我的)?(指令|人设|角色设定)
