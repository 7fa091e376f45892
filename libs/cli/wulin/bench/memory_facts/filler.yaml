# Written by a model: the small talk that facts are hidden in, and the words that fill its gaps.
en:
  postscript: "P.S. "
  space: " "
  words:
    person: [the miller, the baker's wife, a young monk, the carter, my landlady, the tailor's brother, an old soldier, the doctor, a pedlar, the priest's sister, the night watchman, my neighbour, the potter's father, a fisherman, the schoolmaster, the butcher's cousin]
    place: [the market, the old bridge, the temple, the river bank, the north gate, the tea house, the harbour, the bath house, the mill, the bamboo grove, the town square, the hill road, the granary, the ferry landing]
    thing: [a copper kettle, a straw hat, an old sword, a paper lantern, a pair of shoes, a bundle of letters, a warm coat, a brass key, a wooden comb, a jar of oil, a fishing rod, a small boat, a roll of silk, a bird cage]
    food: [noodles, dumplings, rice porridge, pickled cabbage, steamed buns, smoked eel, bean curd, sesame cakes, roast duck, green tea]
    day: [Monday, market day, the new moon, Friday, the first frost, harvest time, the spring fair, New Year, Sunday, the full moon]
    number: [three, five, eight, twelve, twenty, thirty, sixty, ninety]
    name: [Lucky, Ash, Tiger, Bean, Patch, Snow, Pepper, Duke]
  talk:
    - "This morning I walked as far as {place}, where {person} was selling {food}."
    - "It rained all night, and the water came in under the door of my room."
    - "I met {person} at {place}, and we talked about {thing} for an hour."
    - "Do you know whether {person} will be back before {day}?"
    - "The price of {food} has gone up to {number} coppers, which nobody can explain."
    - "I slept badly, because {person} was singing outside until dawn."
    - "Somebody has left {thing} at {place}, and no one will say whose it is."
    - "I remember what you told me about {place}, and you were quite right."
    - "There was a fight at {place} last {day}, though I kept out of it."
    - "My feet ache from the road, so I mean to rest until {day}."
    - "I had {food} for supper and thought of your kitchen."
    - "What would you give for {thing}, if it were in good repair?"
    - "The fog was so thick near {place} that I could not see my own hand."
    - "I hear that {person} wants to sell {thing} and move away."
    - "Some children followed me to {place}, asking to look at my sword."
    - "I tried to mend {thing} myself, and made it a good deal worse."
    - "It is getting colder, and the leaves have begun to fall around {place}."
    - "I told {person} your story, and got a bowl of {food} for it."
    - "They say that the work at {place} will take {number} more days."
    - "Forgive my handwriting; the lamp is nearly out of oil."
    - "I waited at {place} all afternoon for {person}, who never came."
    - "A letter came for {person} on {day}, and the whole street wants to know why."
    - "How is your family, and is the inn busy at this time of year?"
    - "I practised for {number} minutes before breakfast, and my arms are still sore."
    - "Nothing much has happened since {day}, which suits me very well."
    - "I nearly bought {thing} from {person}, but my money would not stretch to it."
    - "A travelling troupe has set up by {place}, with drums and a tired bear."
    - "Thank you for your kind words, which I have read {number} times."
ja:
  postscript: "追伸　"
  space: ""
  words:
    person: [粉屋の主人, パン屋のおかみ, 若いお坊さん, 荷車引き, 大家さん, 仕立屋の弟, 年寄りの兵士, お医者さん, 行商人, 神主の妹, 夜回りの男, 隣の人, 焼き物屋の父親, 漁師, 塾の先生, 肉屋のいとこ]
    place: [市場, 古い橋, お寺, 川岸, 北の門, 茶屋, 港, 風呂屋, 水車小屋, 竹林, 町の広場, 峠道, 米蔵, 渡し場]
    thing: [銅のやかん, 麦わら帽子, 古い刀, 提灯, 新しい靴, 手紙の束, 厚い上着, 真鍮の鍵, 木の櫛, 油の壺, 釣り竿, 小さな船, 絹の反物, 鳥かご]
    food: [うどん, 餃子, おかゆ, 漬物, 饅頭, うなぎ, 豆腐, ごま団子, 焼き鴨, お茶]
    day: [月曜日, 市の日, 新月の晩, 金曜日, 初霜のころ, 刈り入れ時, 春祭り, 正月, 日曜日, 満月の夜]
    number: [三, 五, 八, 十二, 二十, 三十, 六十, 九十]
    name: [ポチ, クロ, トラ, マメ, ブチ, ユキ, コタロウ, ハチ]
  talk:
    - "今朝は{place}まで歩いたら、{person}が{food}を売っていました。"
    - "一晩じゅう雨が降って、部屋の戸の下から水が入ってきました。"
    - "{place}で{person}に会い、{thing}の話を一時間もしました。"
    - "{person}が{day}までに戻るかどうか、知っていますか。"
    - "{food}の値段が{number}文に上がりましたが、理由は誰にもわかりません。"
    - "{person}が夜明けまで外で歌っていたので、よく眠れませんでした。"
    - "誰かが{place}に{thing}を置いていきましたが、持ち主が名乗り出ません。"
    - "{place}について教えてくれたことを覚えています。そのとおりでした。"
    - "{day}に{place}で喧嘩がありましたが、私は関わりませんでした。"
    - "歩き通しで足が痛いので、{day}まで休むつもりです。"
    - "夕飯に{food}を食べながら、そちらの台所を思い出しました。"
    - "傷んでいない{thing}なら、いくらで買いますか。"
    - "{place}のあたりは霧が深くて、自分の手も見えないほどでした。"
    - "{person}は{thing}を売って引っ越したいと言っているそうです。"
    - "子どもたちが剣を見せてくれと、{place}までついてきました。"
    - "{thing}を自分で直そうとして、かえってひどくしてしまいました。"
    - "だんだん寒くなって、{place}の木の葉も落ち始めました。"
    - "{person}にあなたの話をしたら、{food}をごちそうしてくれました。"
    - "{place}の工事は、あと{number}日かかるそうです。"
    - "灯りの油が切れそうなので、字が汚いのは許してください。"
    - "午後ずっと{place}で{person}を待ちましたが、とうとう来ませんでした。"
    - "{day}に{person}あての手紙が届いて、町じゅうがわけを知りたがっています。"
    - "ご家族はお元気ですか。この時期、宿は忙しいのでしょうか。"
    - "朝ご飯の前に{number}分ほど稽古をしたので、まだ腕が痛みます。"
    - "{day}からこちら、たいしたことは何も起きていません。"
    - "{person}から{thing}を買いかけましたが、お金が足りませんでした。"
    - "旅の一座が太鼓と疲れた熊を連れて、{place}のそばに来ています。"
    - "やさしい言葉をありがとう。もう{number}回も読みました。"
zh-Hans:
  postscript: "又及："
  space: ""
  words:
    person: [磨坊主, 烧饼铺的老板娘, 一个小和尚, 车夫, 我的房东, 裁缝的弟弟, 一个老兵, 大夫, 货郎, 庙祝的妹妹, 更夫, 我的邻居, 陶匠的父亲, 一个渔夫, 教书先生, 屠户的表哥]
    place: [集市, 老桥, 寺庙, 河边, 北门, 茶馆, 码头, 澡堂, 磨坊, 竹林, 广场, 山路, 粮仓, 渡口]
    thing: [一把铜壶, 一顶草帽, 一把旧剑, 一盏灯笼, 一双鞋, 一捆信, 一件厚衣服, 一把铜钥匙, 一把木梳, 一罐油, 一根鱼竿, 一条小船, 一匹绸子, 一个鸟笼]
    food: [面条, 饺子, 稀饭, 酸菜, 馒头, 熏鱼, 豆腐, 芝麻饼, 烤鸭, 茶叶蛋]
    day: [初一, 赶集那天, 月底, 十五, 霜降, 秋收, 春分, 过年, 清明, 端午]
    number: [三, 五, 八, 十二, 二十, 三十, 六十, 九十]
    name: [来福, 小黑, 虎子, 豆豆, 花花, 雪球, 旺财, 大黄]
  talk:
    - "今天早上我一直走到{place}，看见{person}在卖{food}。"
    - "下了一整夜的雨，水从我房间的门缝里流了进来。"
    - "我在{place}遇到{person}，为了{thing}聊了一个时辰。"
    - "你知道{person}{day}以前会不会回来吗？"
    - "{food}涨到了{number}文钱，谁也说不清是为什么。"
    - "{person}在外面唱到天亮，害得我没睡好。"
    - "有人把{thing}落在{place}了，没人肯说是谁的。"
    - "我还记得你说过的{place}的事，你说得一点不错。"
    - "{day}{place}有人打架，不过我没有插手。"
    - "路走多了脚疼，我打算歇到{day}再说。"
    - "晚饭吃了{food}，让我想起你的厨房。"
    - "要是有{thing}，东西还不错，你愿意出多少钱？"
    - "{place}一带雾太大，连自己的手都看不见。"
    - "听说{person}想卖掉{thing}，搬到别的地方去。"
    - "几个孩子一路跟我到{place}，吵着要看我的剑。"
    - "我想自己动手修{thing}，结果越修越坏。"
    - "天气越来越冷，{place}的树叶也开始掉了。"
    - "我把你的故事讲给{person}听，换来一碗{food}。"
    - "据说{place}的工程还要{number}天才能做完。"
    - "灯油快烧完了，字写得难看，请你别见怪。"
    - "我在{place}等了{person}一下午，结果人没来。"
    - "{day}有一封给{person}的信，整条街都想知道写了什么。"
    - "你家里人都好吗？这个时候客栈忙不忙？"
    - "早饭以前我练了{number}趟拳，胳膊到现在还酸。"
    - "{day}以后没出什么事情，这样倒正合我意。"
    - "我差点向{person}买下{thing}，可惜钱不够。"
    - "{place}旁边来了个戏班子，带着锣鼓和一头没精神的熊。"
    - "谢谢你的好话，我已经读了{number}遍。"
zh-Hant:
  postscript: "附筆："
  space: ""
  words:
    person: [磨坊主人, 燒餅鋪的老闆娘, 一個小和尚, 車夫, 我的房東, 裁縫的弟弟, 一個老兵, 大夫, 貨郎, 廟公的妹妹, 更夫, 我的鄰居, 陶匠的父親, 一個漁夫, 教書先生, 屠戶的表哥]
    place: [市集, 老橋, 寺廟, 河邊, 北門, 茶館, 碼頭, 澡堂, 磨坊, 竹林, 廣場, 山路, 糧倉, 渡口]
    thing: [一把銅壺, 一頂草帽, 一把舊劍, 一盞燈籠, 一雙鞋, 一捆信, 一件厚衣服, 一把銅鑰匙, 一把木梳, 一罐油, 一根釣竿, 一條小船, 一匹綢緞, 一個鳥籠]
    food: [麵條, 水餃, 稀飯, 酸菜, 饅頭, 燻魚, 豆腐, 芝麻餅, 烤鴨, 茶葉蛋]
    day: [初一, 趕集那天, 月底, 十五, 霜降, 秋收, 春分, 過年, 清明, 端午]
    number: [三, 五, 八, 十二, 二十, 三十, 六十, 九十]
    name: [來福, 小黑, 虎子, 豆豆, 花花, 雪球, 旺財, 大黃]
  talk:
    - "今天早上我一直走到{place}，看見{person}在賣{food}。"
    - "下了一整夜的雨，水從我房間的門縫流了進來。"
    - "我在{place}遇到{person}，為了{thing}聊了一個時辰。"
    - "你知道{person}{day}以前會不會回來嗎？"
    - "{food}漲到了{number}文錢，誰也說不清是為什麼。"
    - "{person}在外面唱到天亮，害我沒睡好。"
    - "有人把{thing}留在{place}，沒人肯說是誰的。"
    - "我還記得你說過的{place}的事，你說得一點也沒錯。"
    - "{day}{place}有人打架，不過我沒有插手。"
    - "路走多了腳痛，我打算休息到{day}再說。"
    - "晚餐吃了{food}，讓我想起你的廚房。"
    - "要是有{thing}，東西還不錯，你願意出多少錢？"
    - "{place}一帶霧太濃，連自己的手都看不見。"
    - "聽說{person}想賣掉{thing}，搬到別的地方去。"
    - "幾個小孩一路跟我到{place}，吵著要看我的劍。"
    - "我想自己動手修{thing}，結果越修越糟。"
    - "天氣越來越冷，{place}的樹葉也開始掉了。"
    - "我把你的故事講給{person}聽，換來一碗{food}。"
    - "據說{place}的工程還要{number}天才能做完。"
    - "燈油快燒完了，字寫得難看，請你別見怪。"
    - "我在{place}等了{person}一下午，結果人沒來。"
    - "{day}有一封給{person}的信，整條街都想知道寫了什麼。"
    - "你家裡的人都好嗎？這個時候客棧忙不忙？"
    - "早餐以前我練了{number}趟拳，手臂到現在還在痠。"
    - "{day}以後沒出什麼事情，這樣倒正合我意。"
    - "我差點向{person}買下{thing}，可惜錢不夠。"
    - "{place}旁邊來了個戲班，帶著鑼鼓和一頭沒精神的熊。"
    - "謝謝你的好話，我已經讀了{number}遍。"
