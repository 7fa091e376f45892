# Written by a model after the recall code was finished, and never tuned on.
en:
  - like: "{person} was robbed near {place}, and the doctor came on {day}."
    facts:
      - ["I spent a whole winter in Luoyang gaol for somebody else's forgery.", "Why was I locked up that winter?"]
      - ["My left ear has been deaf since a firework went off beside it.", "Which ear can't I hear with?"]
      - ["The governor's cook is my second cousin, and she owes me a favour.", "Do you remember how I am related to that cook?"]
  - like: "{person} carves {thing} for children at {place}."
    facts:
      - ["I collect the wax seals from other people's letters, and have ninety of them.", "What is it that I collect?"]
      - ["Every night before bed I count the knots in a red cord that my nurse gave me.", "What's my bedtime habit, the one with the cord?"]
      - ["I was born on a salt barge, during an eclipse.", "Where did my birth take place?"]
  - by: character
    like: "The roof at {place} was mended by {person} on {day}."
    facts:
      - ["My late husband built this counter from the door of a wrecked temple.", "What is your counter made of?"]
      - ["Never take the east path after rain, because the leeches drop from the trees.", "You warned me off one path. Why was that?"]
      - ["I keep the best leaves in a boot, where no burglar would look.", "Where do you store your finest tea leaves?"]
  - like: "{person} has a rival at {place}, who sells {food}."
    facts:
      - ["My sworn enemy is a dentist named Pockmarked Lu.", "Who is my enemy?"]
      - ["I once ate eleven eels to impress a widow, and she married the eel seller.", "How did I try to impress that widow?"]
      - ["When all this is over I want to open a school for kite makers.", "What do I hope to open one day?"]
ja:
  - like: "{person}は{place}で転んで、{day}に医者を呼びました。"
    facts:
      - ["他人の偽造の罪で、ひと冬を洛陽の牢で過ごしました。", "私はなぜ牢屋に入れられたのでしたか。"]
      - ["花火がすぐ横で破裂してから、左耳が聞こえません。", "私の悪いのはどちらの耳でしょう？"]
      - ["代官屋敷の料理人は、私のはとこです。", "あの料理人と私はどういう間柄でしたっけ。"]
  - like: "{person}は{place}で子どもに{thing}を作ってやります。"
    facts:
      - ["人の手紙の封蝋を集めていて、もう九十個になります。", "私が集めているものを覚えていますか。"]
      - ["毎晩寝る前に、乳母にもらった赤い紐の結び目を数えます。", "寝るときの私の癖は何でしたか。"]
      - ["私は日食の最中に、塩を運ぶはしけの上で生まれました。", "私の生まれた場所はどこでしょう。"]
  - by: character
    like: "{place}の屋根は、{day}に{person}が直しました。"
    facts:
      - ["この帳場は、亡くなった夫が廃寺の扉で作ったものです。", "お店の帳場は何でできているんでしたっけ？"]
      - ["雨のあとは東の小道を通ってはいけません。木からヒルが落ちてきます。", "東の道を避けろと言ったのはなぜですか。"]
      - ["一番いい茶葉は長靴にしまってあります。", "上等のお茶はどこに隠しているのですか。"]
  - like: "{person}には{place}で{food}を売る商売相手がいます。"
    facts:
      - ["私の宿敵は、あばたの陸という歯医者です。", "私の敵は誰でしたか。"]
      - ["後家さんの気を引こうと、どじょうを百匹食べたことがあります。", "あの後家さんのために私は何をしたでしょう。"]
      - ["すべて片づいたら、凧職人の学校を開きたいのです。", "私がいつか開きたいものは何でしたか。"]
zh-Hans:
  - like: "{person}在{place}摔了一跤，{day}才请大夫。"
    facts:
      - ["我替别人背了伪造文书的罪，在洛阳大牢里蹲了一冬。", "我当年为什么坐牢？"]
      - ["自从爆竹在旁边炸开，我的左耳就聋了。", "我哪只耳朵听不见？"]
      - ["知府家的厨娘是我的远房表妹。", "那个厨娘跟我是什么关系？"]
  - like: "{person}在{place}给孩子们做{thing}。"
    facts:
      - ["我收集别人信上的火漆，已经攒了九十枚。", "你记得我爱收藏什么吗？"]
      - ["每晚睡前，我都要数一遍奶娘给的红绳上的结。", "我睡觉之前有什么习惯？"]
      - ["我是日食那天在一条运盐船上出生的。", "我生在什么地方？"]
  - by: character
    like: "{place}的屋顶是{person}在{day}修的。"
    facts:
      - ["这柜台是先夫用破庙的门板打的。", "你店里的柜台是什么做的？"]
      - ["下过雨千万别走东边的小路，树上会掉蚂蟥。", "你为什么叫我避开东边那条路？"]
      - ["最好的茶叶我藏在靴子里，贼想不到。", "你的上等茶放在哪里？"]
  - like: "{person}有个对头，在{place}卖{food}。"
    facts:
      - ["我的仇人是个拔牙的，人称陆麻子。", "我跟谁有仇？"]
      - ["为了讨一个寡妇欢心，我一口气吃过十一条泥鳅。", "我为那个寡妇做过什么傻事？"]
      - ["等事情了结，我想办一所教人扎风筝的学堂。", "我将来想办什么？"]
zh-Hant:
  - like: "{person}在{place}摔了一跤，{day}才請大夫。"
    facts:
      - ["我十歲那年被戲班子拐走，學了三年翻筋斗。", "我小時候在戲班學過什麼？"]
      - ["我右腳少一根腳趾，是在天山凍掉的。", "我的腳趾是怎麼沒的？"]
      - ["城門口算命的瞎子其實是我師兄。", "那個算命先生跟我是什麼關係？"]
  - like: "{person}在{place}給孩子們做{thing}。"
    facts:
      - ["我一緊張就打嗝，比武時也不例外。", "我緊張的時候會怎樣？"]
      - ["我隨身帶著一顆從沒發芽的蓮子，是姑姑臨終給的。", "姑姑留給我的遺物是什麼？"]
      - ["我考了四次秀才，每次都在考場上睡著。", "我應考為什麼總是落榜？"]
  - by: character
    like: "{place}的屋頂是{person}在{day}修的。"
    facts:
      - ["店門口的招牌是一個欠酒錢的狀元題的。", "你的招牌是誰寫的？"]
      - ["後山的溫泉能治刀傷，不過只在子時有水。", "你說的溫泉什麼時辰才能泡？"]
      - ["我年輕時在鏢局管帳，見過的銀子比米還多。", "你年輕的時候做過哪一行？"]
  - like: "{person}有個對頭，在{place}賣{food}。"
    facts:
      - ["我把唯一的坐騎送給了一個逃難的孕婦。", "我的馬後來給了誰？"]
      - ["我和結拜兄弟約好，十年後在岳陽樓再見。", "我跟義兄約在哪裡碰面？"]
      - ["我最拿手的菜是荷葉包的叫化雞。", "我燒得最好的是哪道菜？"]
