# Written by a model, and used while the recall code was tuned. The format is that of held-out.yaml.
# The last ten kinds of each language were held out at first.
en:
  - like: "{person} has a dog called {name}, which follows everyone to {place}."
    facts:
      - ["My mule is called Turnip, and she bites.", "What name did I give my mule?"]
      - ["As a child I kept a cricket in a gourd. I named him General Wu.", "Do you recall what my pet cricket was called?"]
      - ["Our old dog Biscuit could open any gate in the village.", "What trick was my dog known for?"]
  - like: "{person} comes from a village beyond {place}, and goes home every {day}."
    facts:
      - ["I grew up in Plum Hollow, two days west of the salt lakes.", "Where did I say I spent my childhood, where I was growing up?"]
      - ["My mother weaves fishing nets for the whole of our bay.", "How does my mum earn her living?"]
      - ["My grandfather was the last man to climb Widow's Needle.", "Which mountain was climbed by my grandpa?"]
  - like: "{person} likes {food} better than anything, and eats it every {day}."
    facts:
      - ["Nothing in the world beats candied hawthorn; it is my favourite.", "What is my favorite sweet?"]
      - ["I gave up drinking after I woke in a stranger's coffin.", "Why is it that I don't drink any more?"]
      - ["I hate the smell of camphor, which reminds me of school.", "Which smell can't I stand?"]
  - like: "{person} lost {thing} near {place}, and is still looking for it."
    facts:
      - ["A monkey stole my spectacles on the road to Emei.", "Who was the thief that took my glasses?"]
      - ["I found a silver thimble in the belly of a fish.", "Where did I find that thimble?"]
      - ["I sold my father's bow to a Mongol trader for nine sheep.", "What did I get for selling the bow?"]
  - by: character
    like: "They say that {person} sleeps at {place} and snores until {day}."
    facts:
      - ["The well behind the stable has been dry since the earthquake.", "When did your well dry up?"]
      - ["My daughter lives in Hangzhou and paints fans for a living.", "Tell me again, which city is your daughter in?"]
      - ["Avoid the barber on Crane Street. He is a spy for the magistrate.", "Who did you say was spying for the magistrate?"]
  - like: "{person} means to travel to {place} on {day}, to buy {thing}."
    facts:
      - ["Next summer I plan to walk to Dunhuang to see the painted caves.", "Where am I going next summer?"]
      - ["I swore to my master that I would never draw my sword indoors.", "What oath did I swear to my master?"]
      - ["The bandits know me by the false name of Scholar Qiu.", "What alias do I use among bandits?"]
  - like: "{person} is afraid of {thing}, and will not go near {place} after dark."
    facts:
      - ["I have been terrified of geese ever since one chased me into a millpond.", "Do you remember which bird I am terrified of?"]
      - ["My little brother cannot bear thunder and hides in the flour bin during storms.", "Where did I say my brother goes to hide when it is stormy?"]
      - ["Deep water frightens me, because I never learned to swim.", "You know why I stay out of the river, don't you? Can I swim or not?"]
  - like: "{person} owes {number} coppers to a man at {place}, and has promised to pay by {day}."
    facts:
      - ["I still owe the blacksmith forty-three taels for my sword.", "How large was my debt to the blacksmith again?"]
      - ["I lent my winter coat to a juggler called Fen, who never brought it back.", "Who was it that borrowed my coat?"]
      - ["My uncle pawned our family seal to settle a gambling debt.", "What did my uncle lose through his gambling?"]
  - like: "{person} hurt a knee at {place}, and has been limping since {day}."
    facts:
      - ["The scar on my left wrist came from a broken teapot, not from a duel.", "Can you recall how I really got that scar?"]
      - ["I broke two ribs last spring, falling off a pagoda roof.", "Which bones did I break when I fell?"]
      - ["Walnuts make my throat swell shut. Please never put them in anything.", "What is it I must not eat, because of the swelling?"]
  - like: "{person} learned to make {food} from a teacher at {place}."
    facts:
      - ["A blind nun named Huiyin taught me to fight with a staff.", "Who was my teacher in staff fighting?"]
      - ["Before I took to the road I worked six years as a paper maker.", "What work did I do before I became a wanderer?"]
      - ["I can play the bamboo flute, though only one tune, and badly.", "Which instrument did I tell you I played?"]
  - like: "{person} keeps {thing} hidden in a box at {place}."
    facts:
      - ["I buried my savings under the third willow north of the dye works.", "I have forgotten where I hid my savings. Do you know?"]
      - ["There is a letter sewn into the lining of my hat. It is for the governor of Shu.", "Who is meant to get the letter that I carry in my hat?"]
      - ["The spare key to my room is inside the stone lion's mouth.", "I am locked out! Where did I leave my other key?"]
  - like: "{person} is to be married at {place} on {day}, if the weather holds."
    facts:
      - ["My sister's wedding is fixed for the ninth day of the tenth month.", "When is my sister getting married?"]
      - ["I was born in the year of the great locust swarm, on midwinter night.", "Have you any idea when my birthday is?"]
      - ["My father died on the eve of the Lantern Festival, so I never go to see the lights.", "Do you understand why I keep away from the lanterns each year?"]
  - like: "{person} dreamed of {thing} last {day}, and took it for a good sign."
    facts:
      - ["I keep dreaming that a white carp is reading my letters aloud.", "I had that dream again. Do you remember what it was about?"]
      - ["A fortune teller warned me never to trust a man in green shoes.", "What was the warning I had when my fortune was told?"]
      - ["When all this is over I want to open a noodle stall by the sea.", "What did I say I wanted to do once it is all over?"]
  - by: character
    like: "I hear that {person} buys {food} at {place} every {day}."
    facts:
      - ["The secret of my dumplings is a spoonful of pear juice in the filling.", "What was it you put in your dumplings to make them so good?"]
      - ["I buy my vinegar from the Widow Shao, and from nobody else.", "Who sells you your vinegar?"]
      - ["Never boil the tea water twice. My wife swore that it brings on nightmares.", "Why did you tell me not to use water that has been boiled already?"]
  - by: character
    like: "I promised {person} {thing}, and I mean to send it by {day}."
    facts:
      - ["If you come back alive, I promise you the corner room for a whole winter.", "You made me a promise about a room. Which room was it?"]
      - ["Knock four times at the back door and the boy will let you in after curfew.", "How many knocks was it, if I come home late?"]
      - ["I once sailed on a ship called the Patient Heron, until she sank off Quanzhou.", "What was the name of the boat you used to sail on?"]
  - like: "{person} quarrelled with a neighbour over {thing}, and they have not spoken since {day}."
    facts:
      - ["My oldest enemy is a salt smuggler known as Three-Fingered Luo.", "Remind me what my enemy is called."]
      - ["I was thrown out of the Azure Sect for laughing at a funeral.", "Why did my sect expel me?"]
      - ["My cousin Meilin and I fell out over who should inherit the orchard.", "What was the quarrel between me and my cousin about?"]
ja:
  - like: "{person}は{name}という犬を飼っていて、よく{place}へ連れていきます。"
    facts:
      - ["私のラバはカブという名前で、すぐ人をかみます。", "うちのラバを何と呼んでいるか覚えていますか。"]
      - ["子どものころ、ひょうたんでこおろぎを飼っていました。名前は呉将軍です。", "昔飼っていたコオロギの名は何でしたっけ？"]
      - ["実家の犬は、村じゅうのどんな門でも開けられました。", "私の実家の犬の特技は何だったでしょう。"]
  - like: "{person}は{place}の向こうの村の出身で、{day}には里帰りします。"
    facts:
      - ["私は塩の湖から西へ二日の、梅ヶ谷で育ちました。", "私がどこで育ったか、話しましたよね？"]
      - ["母は入り江じゅうの漁師のために網を編んでいます。", "私のお母さんの仕事は何でしたか。"]
      - ["祖父は後家の針という岩山に登った最後の人です。", "おじいさんが登った山を覚えていますか。"]
  - like: "{person}は何より{food}が好きで、{day}には必ず食べます。"
    facts:
      - ["この世で一番の好物は、さんざしの飴です。", "私が一番好きなお菓子は何でしょう？"]
      - ["知らない人の棺桶で目を覚ましてから、酒はやめました。", "私がお酒を飲まなくなったわけを知っていますか。"]
      - ["樟脳のにおいは塾を思い出すので大嫌いです。", "私の嫌いな匂いは何でしたか。"]
  - like: "{person}は{place}の近くで{thing}をなくして、まだ探しています。"
    facts:
      - ["峨眉山へ行く道で、猿に眼鏡を盗まれました。", "私のめがねを盗んだのは誰でしたっけ。"]
      - ["魚の腹の中から銀の指ぬきが出てきました。", "あの指ぬきはどこで見つけたと書きましたか。"]
      - ["父の弓は、羊九頭と引き換えに蒙古の商人に売りました。", "弓を売って何をもらったんでしたっけ？"]
  - by: character
    like: "{person}は{place}で寝て、{day}までいびきをかくそうだ。"
    facts:
      - ["馬小屋の裏の井戸は、地震のときから枯れたままだ。", "井戸の水が出なくなったのはいつからですか。"]
      - ["娘は杭州に住んでいて、扇に絵を描いて暮らしている。", "娘さんはどの町にいるんでしたっけ？"]
      - ["鶴通りの床屋には近づくな。あいつは代官の密偵だ。", "代官のスパイは誰だと言っていましたか。"]
  - like: "{person}は{day}に{place}へ{thing}を買いに行くつもりです。"
    facts:
      - ["来年の夏は、壁画を見に敦煌まで歩く予定です。", "次の夏、私はどこへ行くと言いましたか。"]
      - ["屋内では決して剣を抜かないと、師匠に誓いました。", "私が師匠に立てた誓いは何でしたか。"]
      - ["山賊たちの間では、邱書生という偽名で通しています。", "山賊に名乗っている名前を覚えていますか。"]
  - like: "{person}は{thing}が怖くて、夜は{place}に近づかないそうです。"
    facts:
      - ["子どものころ池まで追いかけられて以来、ガチョウが怖くてたまりません。", "私が怖がっている鳥を覚えていますか。"]
      - ["弟は雷が大の苦手で、嵐の日は米びつの陰に隠れます。", "雷が鳴ると弟がどこへ逃げるか、話しましたよね？"]
      - ["一度も泳ぎを習わなかったので、深い水には入れません。", "私が泳げるかどうか、ご存じですか。"]
  - like: "{person}は{place}の男に{number}文借りていて、{day}までに返す約束です。"
    facts:
      - ["刀の代金として、鍛冶屋にまだ四十三両の借りがあります。", "鍛冶屋への借金はいくらでしたっけ？"]
      - ["冬の外套をフェンという曲芸師に貸したら、それきり戻ってきません。", "私の外套を持っていったのは誰でしたか。"]
      - ["叔父は博打の負けを払うために、家の印章を質に入れました。", "叔父が賭け事で手放したものは何だったでしょう。"]
  - like: "{person}は{place}で膝を痛めて、{day}から足を引きずっています。"
    facts:
      - ["左の手首の傷は決闘ではなく、割れた急須で切ったものです。", "あの傷あとが本当はどうしてできたか、覚えていますか。"]
      - ["去年の春、塔の屋根から落ちて肋骨を二本折りました。", "屋根から転落したとき、どこを骨折したと書きましたか。"]
      - ["くるみを食べると喉が腫れて息ができなくなります。料理には入れないでください。", "喉が腫れるから食べられないもの、何だったかわかりますか。"]
  - like: "{person}は{place}の先生に{food}の作り方を習ったそうです。"
    facts:
      - ["棒術は慧音という目の見えない尼さんに教わりました。", "私の棒術の師匠は誰でしょう？"]
      - ["旅に出る前は、六年間紙すきの職人をしていました。", "旅を始める前の私の仕事を覚えていますか。"]
      - ["竹の笛なら少し吹けます。曲は一つだけで、しかも下手ですが。", "私が吹ける楽器は何だと言いましたっけ。"]
  - like: "{person}は{place}の箱に{thing}を隠しているらしいです。"
    facts:
      - ["貯めたお金は、染物屋の北にある三本目の柳の下に埋めました。", "貯金をどこに隠したか忘れてしまいました。わかりますか。"]
      - ["帽子の裏に手紙を縫い込んであります。蜀の太守に渡すものです。", "帽子の中の手紙は誰宛てでしたか。"]
      - ["部屋の合鍵は石の獅子の口の中に入れてあります。", "締め出されました！予備の鍵はどこに置きましたっけ？"]
  - like: "{person}は天気がよければ{day}に{place}で結婚するそうです。"
    facts:
      - ["妹の婚礼は十月九日に決まりました。", "妹が結婚するのはいつだったでしょうか。"]
      - ["私はイナゴが大発生した年の冬至の夜に生まれました。", "私の誕生日を知っていますか。"]
      - ["父は灯籠祭りの前の晩に亡くなったので、私は灯りを見に行きません。", "毎年私が灯籠を見ない理由、わかってくれますか。"]
  - like: "{person}は{day}に{thing}の夢を見て、縁起がいいと喜んでいました。"
    facts:
      - ["白い鯉が私の手紙を読み上げる夢を、何度も見ます。", "また同じ夢を見ました。私の夢がどんなものか覚えていますか。"]
      - ["緑の靴をはいた男を信じるなと、占い師に忠告されました。", "占ってもらったとき、何に気をつけろと言われたんでしたっけ。"]
      - ["すべて終わったら、海辺でうどんの屋台を開きたいです。", "全部終わったあと、私は何をしたいと言っていましたか。"]
  - by: character
    like: "{person}は{day}になると{place}で{food}を買うらしいよ。"
    facts:
      - ["うちの餃子の秘訣は、餡に梨の汁をひとさじ入れることさ。", "餃子をおいしくするために何を加えるんでしたっけ？"]
      - ["酢は邵の後家さんからしか買わないことにしている。", "お酢はどなたから仕入れているのですか。"]
      - ["茶の湯は二度沸かしちゃいけない。悪い夢を見ると女房が言っていた。", "お湯を沸かし直してはいけないのは、なぜでしたか。"]
  - by: character
    like: "{person}に{thing}を約束したから、{day}までに届けるつもりだ。"
    facts:
      - ["生きて帰ったら、角部屋をひと冬ただで使わせると約束しよう。", "部屋のことで約束してくれましたね。どの部屋でしたか。"]
      - ["門限を過ぎたら裏口を四回たたけば、小僧が開けてくれる。", "帰りが遅くなったら、戸を何回ノックすればいいですか。"]
      - ["昔は白鷺丸という船に乗っていたが、泉州の沖で沈んじまった。", "あなたが乗っていた船の名前は何でしたか。"]
  - like: "{person}は{thing}のことで隣人と喧嘩して、{day}から口をきいていません。"
    facts:
      - ["私の宿敵は、三本指の羅と呼ばれる塩の密売人です。", "私の敵が何という名前か、言ってみてください。"]
      - ["葬式で笑ってしまったせいで、青雲派を破門になりました。", "私が門派を追い出されたのはどうしてでしたか。"]
      - ["いとこの美玲とは、果樹園をどちらが継ぐかで仲たがいしました。", "いとこと喧嘩になった原因を覚えていますか。"]
zh-Hans:
  - like: "{person}养了一条叫{name}的狗，常带它去{place}。"
    facts:
      - ["我的骡子叫萝卜，爱咬人。", "我给骡子起的名字是什么？"]
      - ["小时候我在葫芦里养过一只蟋蟀。我叫它吴将军。", "你记得我养的蟋蟀叫什么吗？"]
      - ["我家那条老狗能打开村里任何一扇门。", "我家的狗有什么本事？"]
  - like: "{person}是{place}那边村子里的人，每到{day}都回家。"
    facts:
      - ["我是在盐湖西边的梅子沟长大的。", "我说过我从小在哪儿长大吗？"]
      - ["我母亲给整个海湾的渔民织网。", "我妈妈靠什么过日子？"]
      - ["我祖父是最后一个爬上寡妇峰的人。", "我爷爷爬过哪座山？"]
  - like: "{person}最爱吃{food}，每到{day}都要吃。"
    facts:
      - ["天下没有比冰糖葫芦更好的东西，那是我的最爱。", "我最爱的零嘴是什么？"]
      - ["自从在别人的棺材里醒来，我就戒酒了。", "我为什么不再喝酒了？"]
      - ["我讨厌樟脑的气味，它让我想起私塾。", "我受不了什么味儿？"]
  - by: character
    like: "听说{person}睡在{place}，打呼噜能打到{day}。"
    facts:
      - ["马棚后面那口井，地震以后就干了。", "你的水井是什么时候没水的？"]
      - ["我女儿住在杭州，靠画扇子为生。", "你闺女在哪个城里来着？"]
      - ["别去鹤街的剃头铺。那老板是县令的探子。", "你说谁在替县令打探消息？"]
  - like: "{person}很怕{thing}，天黑以后不敢去{place}。"
    facts:
      - ["小时候被鹅追进过水塘，从此我见了鹅就害怕。", "你还记得我害怕哪种家禽吗？"]
      - ["我弟弟最怕打雷，一下暴雨就躲进米缸里。", "雷雨天我弟弟会藏在哪儿，我说过吧？"]
      - ["我从来没学过游泳，所以不敢下深水。", "你知道我会不会游水吗？"]
  - like: "{person}欠{place}的人{number}文钱，答应{day}还清。"
    facts:
      - ["为了这把剑，我还欠铁匠四十三两银子。", "我在铁匠那里的债是多少来着？"]
      - ["我把冬天的棉袄借给了一个叫阿芬的杂耍艺人，他再也没还。", "是谁拿走了我的棉衣？"]
      - ["我叔叔为了还赌债，把祖传的印章当掉了。", "我叔父因为赌博丢了什么东西？"]
  - like: "{person}在{place}摔伤了膝盖，从{day}起就一瘸一拐的。"
    facts:
      - ["我左手腕上的疤是被碎茶壶划的，不是比武留下的。", "你记得我那道伤疤到底是怎么来的吗？"]
      - ["去年春天我从塔顶掉下来，断了两根肋骨。", "那次从塔上摔下来，我哪里骨折了？"]
      - ["我一吃核桃喉咙就肿得喘不上气。千万别放进菜里。", "我吃了什么嗓子会肿？"]
  - like: "{person}跟{place}的师傅学会了做{food}。"
    facts:
      - ["我的棍法是一位叫慧音的盲眼尼姑教的。", "教我使棍的师父是谁？"]
      - ["出来闯荡之前，我在造纸坊干了六年。", "我闯江湖以前是做什么的？"]
      - ["我会吹竹笛，不过只会一支曲子，还吹得很差。", "我说过我会吹什么乐器？"]
  - like: "{person}把{thing}藏在{place}的箱子里。"
    facts:
      - ["我把积蓄埋在染坊北边第三棵柳树下面了。", "我忘了自己的积蓄藏在哪里，你知道吗？"]
      - ["我的帽子夹层里缝着一封信。那是要交给蜀郡太守的。", "我帽子里的信是给谁的？"]
      - ["我房间的备用钥匙放在石狮子嘴里。", "我进不了门了！另一把钥匙我搁哪儿了？"]
  - like: "天气好的话，{person}{day}要在{place}成亲。"
    facts:
      - ["我妹妹的婚礼定在十月初九。", "我妹妹什么时候结婚？"]
      - ["我是闹蝗灾那年冬至夜里出生的。", "你知道我的生日是哪天吗？"]
      - ["我父亲是元宵节前一晚去世的，所以我从不去看灯。", "你明白我为什么每年都不去灯会吗？"]
  - like: "{person}{day}梦见了{thing}，说是好兆头。"
    facts:
      - ["我总是梦到一条白鲤鱼在大声念我的信。", "我又做那个梦了。你记得我梦里有什么吗？"]
      - ["有个算命先生警告我，千万别相信穿绿鞋的男人。", "我去算命的时候，人家叫我提防什么？"]
      - ["等这一切结束，我想在海边摆个面摊。", "我说过事情结束以后想干什么？"]
  - by: character
    like: "听说{person}每到{day}就去{place}买{food}。"
    facts:
      - ["我家饺子的秘诀，是往馅里加一勺梨汁。", "你的饺子那么好吃，里面放了什么来着？"]
      - ["我的醋只从邵寡妇那儿买，别家的不要。", "是谁卖醋给你的？"]
      - ["泡茶的水别烧两遍。我老婆说喝了会做噩梦。", "你为什么叫我不要把水重新烧开？"]
  - by: character
    like: "我答应给{person}{thing}，打算{day}送过去。"
    facts:
      - ["你要是活着回来，我答应把拐角那间房给你白住一冬。", "你许诺过给我一个房间，是哪一间？"]
      - ["宵禁以后在后门敲四下，伙计就会放你进来。", "我要是回来晚了，该敲几下门？"]
      - ["我从前在一条叫白鹭号的船上干活，后来它在泉州外海沉了。", "你以前待过的那艘船叫什么名字？"]
  - like: "{person}为了{thing}跟邻居吵架，从{day}起就不说话了。"
    facts:
      - ["我的老仇人是个私盐贩子，人称三指罗。", "跟我有仇的那个人叫什么？"]
      - ["我因为在葬礼上笑出了声，被逐出了青云派。", "我是为什么被门派赶出来的？"]
      - ["我和表姐美玲为了谁继承果园闹翻了。", "我跟表姐吵架是因为什么？"]
zh-Hant:
  - like: "{person}在{place}附近掉了{thing}，到現在還在找。"
    facts:
      - ["去峨眉山的路上，一隻猴子搶了我的眼鏡。", "我的眼鏡是被誰拿走的？"]
      - ["我在魚肚子裡發現了一枚銀頂針。", "那個頂針我是在哪裡找到的？"]
      - ["我把父親的弓賣給蒙古商人，換了九隻羊。", "我賣掉那把弓得到了什麼？"]
  - like: "{person}打算{day}去{place}買{thing}。"
    facts:
      - ["明年夏天我打算走到敦煌去看壁畫。", "下個夏天我要去哪裡？"]
      - ["我對師父發誓，絕不在屋裡拔劍。", "我向師父立過什麼誓言？"]
      - ["在山賊面前，我用的是邱秀才這個假名。", "我跟山賊打交道時的化名是什麼？"]
  - like: "{person}養了一條叫{name}的狗，常帶牠去{place}。"
    facts:
      - ["我的騾子叫蘿蔔，很愛咬人。", "我幫騾子取了什麼名字？"]
      - ["我媽媽替整個海灣的漁夫織網。", "我母親是做什麼工作的？"]
      - ["我家那條老狗能打開村裡任何一扇門。", "我家的狗有什麼本領？"]
  - by: character
    like: "聽說{person}睡在{place}，打呼能打到{day}。"
    facts:
      - ["馬廄後面那口井，地震以後就乾了。", "你的水井是何時沒水的？"]
      - ["我女兒住在杭州，靠畫扇子維生。", "令嬡，就是你女兒，在哪個城市？"]
      - ["別去鶴街的理髮鋪。那老闆是縣令的眼線。", "你說誰在替縣令通風報信？"]
  - like: "{person}最討厭{thing}，連{place}都不肯去。"
    facts:
      - ["我最受不了香菜的味道，聞到就想吐。", "你記得我討厭哪一種菜嗎？"]
      - ["我外婆一看到蜈蚣就會爬到桌子上。", "什麼蟲子會把我外婆嚇壞？"]
      - ["我有懼高症，過吊橋的時候都得閉著眼睛。", "我為什麼不敢看著吊橋走？"]
  - like: "{person}在{place}花{number}文錢買了{thing}。"
    facts:
      - ["我這雙靴子是用兩罈蜂蜜跟一個駱駝商人換來的。", "我腳上的靴子是怎麼得到的？"]
      - ["我把祖父留下的硯台賣了，只賣到十七兩。", "爺爺的硯台我賣了多少錢？"]
      - ["我在廟會上贏了一隻會罵人的鸚鵡。", "我逛廟會得到的獎品是什麼？"]
  - like: "{person}在{place}著了涼，從{day}起就一直咳嗽。"
    facts:
      - ["我的右耳聽不見，是七歲那年被鞭炮震的。", "我哪一邊的耳朵不好？"]
      - ["大夫叫我每天睡前喝一碗蓮子心煮的水。", "醫生交代我睡覺以前要喝什麼？"]
      - ["我一坐船就頭暈。含一片醃薑才會好一點。", "我暈船的時候都怎麼辦？"]
  - like: "{person}小時候住在{place}附近，常常吃{food}。"
    facts:
      - ["我的老家在一個叫石榴坳的山村，全村只有九戶人家。", "你還記得我的家鄉叫什麼嗎？"]
      - ["我小時候的綽號是小冬瓜，因為長得又矮又圓。", "我以前的外號是什麼？"]
      - ["我是被一對賣豆腐的老夫妻收養長大的。", "把我養大的人是做哪一行的？"]
  - like: "{person}在{place}弄丟了{thing}，找到{day}還沒找著。"
    facts:
      - ["我娘給的玉鐲掉進了城隍廟後面的枯井。", "母親送我的鐲子是在哪裡不見的？"]
      - ["有個戴斗笠的小孩偷走了我的地圖。他往碼頭跑了。", "拿走我地圖的小偷長什麼樣子？"]
      - ["我把雨傘忘在藥鋪的櫃檯上了。", "我的傘放到哪裡去了？"]
  - like: "{person}跟朋友約好{day}在{place}見面。"
    facts:
      - ["我和師兄約定，三年後的中秋在黃鶴樓再比一場。", "我跟師兄要在什麼地方比武？"]
      - ["我發過誓，沒找到妹妹以前絕不剪頭髮。", "你知道我的頭髮為什麼留這麼長嗎？"]
      - ["鏢局要我在臘月初八以前把貨送到洛陽。", "我送貨的期限是哪一天？"]
  - like: "{person}最喜歡{food}，每逢{day}一定要吃。"
    facts:
      - ["所有顏色裡，我最喜歡雨後天空那種淡青色。", "我最愛的顏色是什麼？"]
      - ["我偷偷喜歡著茶莊的帳房姑娘，她姓紀。", "我暗戀的那位姑娘姓什麼？"]
      - ["我閒下來就愛收集各地的舊門環。", "我說過我在蒐集什麼東西？"]
  - by: character
    like: "聽說{person}每到{day}就去{place}修理{thing}。"
    facts:
      - ["客棧的屋頂是一個叫啞巴劉的瓦匠修的，十年沒漏過。", "幫你修屋頂的師傅是誰？"]
      - ["地窖最裡面那罈酒是我女兒出生那年釀的，誰都不許碰。", "酒窖裡哪一罈不能喝？"]
      - ["走山路別抄竹林那條近路。那裡有野豬。", "你為什麼勸我不要穿過竹林？"]
  - by: character
    like: "我年輕時跟{person}在{place}一起賣過{food}。"
    facts:
      - ["我第一次見到我太太，是她拿掃帚把我趕出廚房。", "你和你太太是怎麼認識的？"]
      - ["我的本名其實叫雅各布，這裡沒人唸得出來。", "你原本的名字是什麼？"]
      - ["我這輩子只打過一次架，對手是一個偷鹹魚的和尚。", "你跟誰動手打過架？"]
  - like: "{person}在{place}幫過一個迷路的人，人家送了{thing}道謝。"
    facts:
      - ["在雪地裡救了我一命的，是一個姓韓的採藥人。", "我的救命恩人姓什麼？"]
      - ["我做過最後悔的事，是燒了大哥寫的詩稿。", "我說過最讓我懊悔的是哪件事？"]
      - ["我曾經假扮成道士，混進知府家的壽宴。", "我是裝成什麼人溜進知府家的？"]
