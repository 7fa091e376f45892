# Written by a model before the last round of tuning, and never tuned on.
# Each fact is [statement, question]. `like` makes distractors of its kind from filler.yaml's words.
en:
  - like: "{person} has planted beans behind {place}, and waters the garden every {day}."
    facts:
      - ["I planted a persimmon tree on the day I left home, to see how long I am gone.", "What kind of tree did I plant when I went away?"]
      - ["My aunt grows blue chrysanthemums and will tell nobody how.", "Which flowers are grown by my aunt?"]
      - ["Our family's rice field was washed away in the flood three summers ago.", "Do you remember what happened to our field?"]
  - like: "{person} won {thing} in a wager at {place}."
    facts:
      - ["I lost my horse in a game of dice with a one-eyed tax collector.", "Who did I lose my horse to?"]
      - ["At fifteen I won the archery contest of our county, by pure luck.", "Which competition did I win when I was young?"]
      - ["I have never beaten my niece at chess. She is eight.", "Who is it that I can't beat at chess?"]
  - like: "{person} always wears a brown scarf to {place}, even on {day}."
    facts:
      - ["The ring I wear on a string belonged to a drowned friend.", "Whose was the ring around my neck?"]
      - ["I have a tattoo of a magpie between my shoulder blades.", "What does my tattoo show?"]
      - ["My boots are two sizes too big, so I stuff them with goose down.", "What did I say I put inside my boots?"]
  - like: "{person} was arrested at {place} and fined {number} coppers."
    facts:
      - ["I spent forty days in the prison at Kaifeng for insulting a judge's poem.", "Why was I sent to prison?"]
      - ["There is a price of two hundred taels on my head in Jiangnan.", "How big is the reward on my head?"]
      - ["The only thing I ever stole was a temple's wooden fish.", "Do you recall what I confessed to stealing?"]
  - like: "{person} reads a book at {place} every {day}, and sings on the way home."
    facts:
      - ["The one book I carry is a manual of beekeeping with the last page missing.", "What is the book that I travel with about?"]
      - ["My nurse used to sing me a lullaby about a frog who became a general.", "What was the song from my nurse about?"]
      - ["I am writing a play about a ghost who cannot find his own grave.", "Remind me of the plot of the play I am working on."]
  - like: "{person} gave me {thing} as a present on {day}."
    facts:
      - ["When I left, my master gave me a sealed gourd, to be opened only in despair.", "What was the parting gift from my master?"]
      - ["I am bringing my mother a tortoiseshell hairpin from the capital.", "What present have I got for my mum?"]
      - ["A beggar in Chengdu handed me half a coin and said the other half would find me.", "Where did I meet the beggar who gave me that coin?"]
  - like: "{person} gets up early to pray at {place}, and goes to bed before dark on {day}."
    facts:
      - ["I can only sleep with my head to the east and a window open.", "Which way must my head point for me to sleep?"]
      - ["Every morning I count my teeth, an old habit from my boxing days.", "What odd habit do I have in the mornings?"]
      - ["I eat no meat on the first of the month, in memory of my twin.", "Why do I go without meat once a month?"]
  - by: character
    like: "A guest once left {thing} here, and {person} came for it on {day}."
    facts:
      - ["The strangest guest I ever had was a prince who paid in live eels.", "How did that prince pay you?"]
      - ["Room seven is haunted by a cook who rearranges the spoons.", "Which of your rooms has the ghost?"]
      - ["My cat is called Magistrate, because he takes bribes.", "What is your cat's name?"]
  - by: character
    like: "If you go to {place}, ask for {person} and take {thing} with you."
    facts:
      - ["For a fever, chew willow bark and keep your feet in warm mustard water.", "I am feverish today. What was your remedy?"]
      - ["The ferry is free to anyone who can whistle the Boatman's Lament.", "How can I cross on the ferry without paying?"]
      - ["My son ran off to join the salt caravans, and writes once a year.", "Where did your son go?"]
  - like: "I travelled with {person} as far as {place}, and we parted on {day}."
    facts:
      - ["My best friend is a lame acrobat named Dou Dou.", "What is my closest friend called?"]
      - ["I crossed the desert with a caravan of glass merchants from Samarkand.", "Who were my companions in the desert?"]
      - ["I was shipwrecked once, and lived on limpets for nineteen days.", "What did I eat after the shipwreck?"]
ja:
  - like: "{person}は{place}の裏に豆を植えて、{day}には畑に水をやります。"
    facts:
      - ["家を出た日に、留守の長さがわかるよう柿の木を植えました。", "旅立つときに私が植えたのは何の木でしたか。"]
      - ["伯母は青い菊を育てていますが、やり方は誰にも教えません。", "伯母が育てている花を覚えていますか。"]
      - ["うちの田んぼは三年前の夏、洪水で流されました。", "実家の田んぼがどうなったか、話しましたっけ？"]
  - like: "{person}は{place}の賭けに勝って{thing}を手に入れました。"
    facts:
      - ["片目の徴税人とサイコロをして、馬を取られました。", "私の馬は誰に取られたんでしたっけ。"]
      - ["十五のとき、まぐれで県の弓の大会に優勝しました。", "若いころ私が優勝したのは何の試合でしょう？"]
      - ["将棋では姪に一度も勝てません。まだ八歳なのに。", "私が将棋でかなわない相手は誰ですか。"]
  - like: "{person}は{day}でも茶色の襟巻きをして{place}へ行きます。"
    facts:
      - ["紐で首に下げている指輪は、溺れて死んだ友の形見です。", "私の指輪はもともと誰のものでしたか。"]
      - ["背中にカササギの入れ墨があります。", "私の入れ墨の絵柄を覚えていますか。"]
      - ["長靴が大きすぎるので、中に羽毛を詰めて履いています。", "長靴に何を入れていると言いましたか。"]
  - like: "{person}は{place}で捕まって、{number}文の罰金を取られました。"
    facts:
      - ["判事の詩をけなしたせいで、開封の牢に四十日入れられました。", "私が牢屋に入ったのはなぜでしたか。"]
      - ["江南では私の首に二百両の賞金がかかっています。", "私にかけられた懸賞金はいくらでしょう。"]
      - ["これまでに盗んだものは、お寺の木魚ひとつだけです。", "私が何を盗んだと白状したか、覚えていますか。"]
  - like: "{person}は{day}に{place}で本を読み、歌いながら帰ります。"
    facts:
      - ["持ち歩いている本は一冊だけで、最後の頁がない養蜂の手引きです。", "私がいつも持っている本は何の本でしたか。"]
      - ["乳母はよく、将軍になった蛙の子守歌を歌ってくれました。", "乳母の歌はどんな内容でしたっけ？"]
      - ["自分の墓が見つからない幽霊の芝居を書いているところです。", "私が書いているお芝居の筋を言えますか。"]
  - like: "{day}に{person}から{thing}を贈り物にもらいました。"
    facts:
      - ["別れぎわに師匠は、絶望したときだけ開けよと、封をした瓢箪をくれました。", "師匠からの餞別は何でしたか。"]
      - ["母への土産に、都でべっこうの簪を買いました。", "お母さんへのお土産は何にしたんでしたっけ。"]
      - ["成都の物乞いが半分に割れた銅貨をくれて、残りは向こうから来ると言いました。", "銅貨をくれた物乞いにはどこで会いましたか。"]
  - like: "{person}は朝早く{place}でお祈りをして、{day}には日暮れ前に寝ます。"
    facts:
      - ["頭を東に向けて窓を開けないと、私は眠れません。", "私は寝るとき頭をどちらに向けるでしょう？"]
      - ["拳闘をしていたころの癖で、毎朝自分の歯を数えます。", "私の朝の変な癖を覚えていますか。"]
      - ["双子の兄をしのんで、毎月一日は肉を食べません。", "私が月に一度肉を断つのはどうしてでしたか。"]
  - by: character
    like: "前に客が{thing}を忘れていって、{day}に{person}が取りに来たよ。"
    facts:
      - ["一番変わった客は、宿代を生きたどじょうで払った王子だね。", "あの王子は何で支払ったんでしたっけ？"]
      - ["七号室には、さじを並べ替える料理人の幽霊が出るんだ。", "お化けが出るのはどの部屋ですか。"]
      - ["うちの猫は賄賂を取るから、お代官という名前なんだ。", "そちらの猫は何と呼ばれていますか。"]
  - by: character
    like: "{place}へ行くなら、{thing}を持って{person}を訪ねるといい。"
    facts:
      - ["熱が出たら柳の皮をかんで、足をからし湯につけるといい。", "今日は熱っぽいです。どうすれば治るんでしたっけ？"]
      - ["船頭の嘆きを口笛で吹ける者は、渡し舟にただで乗れる。", "渡し舟に無料で乗る方法は何でしたか。"]
      - ["せがれは塩の隊商に入ると言って飛び出し、便りは年に一度きりだ。", "息子さんはどこへ行ったのですか。"]
  - like: "{person}と{place}まで一緒に旅をして、{day}に別れました。"
    facts:
      - ["一番の親友は、豆豆という足の悪い軽業師です。", "私の親友の名前を覚えていますか。"]
      - ["サマルカンドのガラス商人たちと一緒に砂漠を越えました。", "砂漠での私の道連れは誰でしたか。"]
      - ["一度難破して、十九日間貝だけで生き延びたことがあります。", "船が難破したあと、私は何を食べていたでしょう。"]
zh-Hans:
  - like: "{person}在{place}后面种了豆子，每到{day}就去浇水。"
    facts:
      - ["离家那天我种下一棵柿子树，好知道自己走了多久。", "我出门的时候栽的是什么树？"]
      - ["我姑姑会养蓝色的菊花，可就是不告诉别人怎么养。", "我姑妈养的是哪种花？"]
      - ["我家的稻田三年前被洪水冲走了。", "你记得我们家的田出了什么事吗？"]
  - like: "{person}在{place}跟人打赌，赢了{thing}。"
    facts:
      - ["我跟一个独眼税吏掷骰子，把马输掉了。", "我的马输给谁了？"]
      - ["十五岁那年，我全凭运气拿了县里射箭比赛的头名。", "我年轻时赢过什么比赛？"]
      - ["下象棋我从没赢过我侄女。她才八岁。", "我下棋总是下不过谁？"]
  - like: "{person}就算{day}去{place}，也总戴着一条褐色围巾。"
    facts:
      - ["我用绳子挂在胸前的戒指，是一个淹死的朋友留下的。", "我脖子上那枚戒指原来是谁的？"]
      - ["我后背上纹着一只喜鹊。", "我的纹身是什么图案？"]
      - ["我的靴子大了两号，只好往里面塞鹅绒。", "我说过我在靴子里垫了什么？"]
  - like: "{person}在{place}被抓了，罚了{number}文钱。"
    facts:
      - ["我因为嘲笑判官的诗，在开封坐了四十天牢。", "我是为什么进的牢房？"]
      - ["江南有人悬赏二百两要我的脑袋。", "捉我的赏金有多少？"]
      - ["我这辈子只偷过一样东西，是庙里的木鱼。", "你记得我承认偷过什么吗？"]
  - like: "{person}每到{day}就在{place}看书，回家时一路唱歌。"
    facts:
      - ["我随身只带一本书，是缺了最后一页的养蜂手册。", "我带着上路的那本书讲的是什么？"]
      - ["奶娘常给我唱一首摇篮曲，说的是青蛙当了将军。", "我奶娘唱的歌是什么内容？"]
      - ["我正在写一出戏，讲一个鬼找不到自己的坟。", "我写的那个剧本是什么情节？"]
  - like: "{day}{person}送了我{thing}当礼物。"
    facts:
      - ["临别时师父给了我一个封口的葫芦，说绝望时才能打开。", "分别的时候我师父送了我什么？"]
      - ["我从京城给母亲带了一支玳瑁簪子。", "我给我妈准备了什么礼物？"]
      - ["成都有个乞丐塞给我半枚铜板，说另一半自会来找我。", "给我铜板的乞丐是在哪儿遇到的？"]
  - like: "{person}一早就去{place}烧香，{day}天没黑就睡觉。"
    facts:
      - ["我非得头朝东、开着窗才睡得着。", "我睡觉时头要朝哪个方向？"]
      - ["我每天早上都要数一遍牙齿，这是打擂台时落下的习惯。", "我早晨有什么怪习惯？"]
      - ["为了纪念我的孪生哥哥，我每月头一天不吃肉。", "我为什么每个月有一天不碰肉？"]
  - by: character
    like: "有个客人把{thing}忘在店里，{day}{person}来取走了。"
    facts:
      - ["我见过最怪的客人是个王爷，拿活泥鳅付房钱。", "那位王爷是用什么结的账？"]
      - ["七号房闹鬼，是个爱摆弄勺子的厨子。", "你店里哪间屋子有鬼？"]
      - ["我的猫叫县太爷，因为它收贿赂。", "你家的猫叫什么名字？"]
  - by: character
    like: "你要是去{place}，就带上{thing}去找{person}。"
    facts:
      - ["发烧的话，嚼点柳树皮，再用芥末水泡脚。", "我今天发烧了。你那个偏方是什么来着？"]
      - ["谁能用口哨吹出《船夫叹》，谁就能白坐渡船。", "怎样才能不花钱坐渡船？"]
      - ["我儿子跟着贩盐的驼队跑了，一年才来一封信。", "你儿子上哪儿去了？"]
  - like: "我和{person}结伴走到{place}，{day}才分手。"
    facts:
      - ["我最好的朋友是个瘸腿的杂技艺人，名叫阿九。", "我最要好的朋友叫什么？"]
      - ["我是跟撒马尔罕的玻璃商人一起穿过沙漠的。", "过沙漠的时候谁跟我做伴？"]
      - ["我遇过一次海难，靠吃贝壳肉撑了十九天。", "那次船在海上出事以后，我吃的是什么？"]
zh-Hant:
  - like: "{person}在{place}開了一家店，專門修理{thing}。"
    facts:
      - ["我二舅在揚州開棺材鋪，生意好得不得了。", "我舅舅做的是什麼生意？"]
      - ["我當過三個月的更夫，因為打瞌睡被辭退了。", "我那份打更的差事是怎麼丟的？"]
      - ["我的第一份工錢，全拿去買了一隻風箏。", "我頭一次領到的工錢花在什麼上面？"]
  - like: "{person}的武功是在{place}練的，每逢{day}都要比試一場。"
    facts:
      - ["我的絕招叫做醉蟹橫行，只能往左邊使。", "我最厲害的那一招叫什麼？"]
      - ["我的劍是用一塊隕鐵打的，下雨前會嗡嗡響。", "你記得我的劍是什麼材料做的嗎？"]
      - ["我唯一一次比武落敗，是輸給一個拿擀麵棍的老太婆。", "打敗過我的人用的是什麼兵器？"]
  - like: "{person}的孩子在{place}念書，{day}才回家。"
    facts:
      - ["我姊姊上個月生了一對龍鳳胎。", "我姊姊家最近有什麼喜事？"]
      - ["我的小徒弟叫阿苔，是在橋洞下撿到的。", "我的徒弟是從哪裡來的？"]
      - ["我爹不識字，卻背得出整本曆書。", "我父親能背誦哪一本書？"]
  - like: "{person}說{place}的風景最好，{day}一定要去看看。"
    facts:
      - ["我見過最美的景色，是青海湖結冰時的日出。", "我覺得哪裡的景色最漂亮？"]
      - ["我在苗疆迷過路，是一群螢火蟲帶我走出來的。", "我迷路那一次是怎麼脫困的？"]
      - ["我這輩子再也不去涼州了，那裡的跳蚤比米粒還大。", "我為什麼不肯再到涼州去？"]
  - like: "{person}煮的{food}太鹹，{place}的人都不愛吃。"
    facts:
      - ["我唯一會做的菜是酒釀蒸蛋。", "我會煮哪一道菜？"]
      - ["我喝茶一定要加一撮鹽，這是跟牧民學的。", "我的茶裡都放些什麼？"]
      - ["我有一次誤吃毒菇，整整兩天看見小人跳舞。", "我吃了有毒的香菇以後看到什麼？"]
  - like: "{person}相信{day}不能去{place}，不然會倒楣。"
    facts:
      - ["我的護身符是一顆狼牙，縫在腰帶裡。", "我帶在身上保平安的是什麼東西？"]
      - ["我出門一定先跨左腳，不然整天心神不寧。", "我出門時先踏哪一隻腳？"]
      - ["我的幸運數字是十一，因為我排行十一。", "哪個數字會給我帶來好運？"]
  - like: "{person}寫信給{place}的親戚，到{day}還沒有回音。"
    facts:
      - ["要是我出了事，請通知蘇州繡坊的柳三娘。", "萬一我出事，你該去通知誰？"]
      - ["我信尾如果畫一隻烏龜，就表示有人在監視我。", "我在信上畫烏龜是什麼意思？"]
      - ["我下個月會搬到白馬寺旁邊的豆芽巷。", "我的新住址在哪裡，我要搬去什麼地方？"]
  - by: character
    like: "店裡的{thing}是{person}在{day}送來的。"
    facts:
      - ["門口那塊招牌是一個落第秀才寫的，抵了他半年的酒錢。", "你的招牌是誰題的字？"]
      - ["我那口大鐵鍋是從沉船裡撈上來的。", "你的鍋子是哪裡來的？"]
      - ["後院那隻公雞只在半夜叫。我給牠取名叫糊塗。", "你養的雞叫什麼名字？"]
  - by: character
    like: "你到了{place}要小心{person}，別把{thing}借出去。"
    facts:
      - ["遇到官差盤問，就說你是我表弟，來收帳的。", "要是官差問起，我該怎麼回答？"]
      - ["過河要挑卯時，那時候水最淺。", "你說什麼時辰渡河最好？"]
      - ["鎮上只有孫記當鋪不騙人，其他的都別去。", "哪一家當鋪比較老實？"]
  - like: "{person}在{place}哭了一場，到{day}心情才好起來。"
    facts:
      - ["我上一次掉眼淚，是因為我的老馬死在雁門關。", "我上次哭是為了什麼？"]
      - ["我最丟臉的一次，是在擂台上褲帶斷了。", "我說過最難為情的是哪件事？"]
      - ["我一生氣就會去劈柴，劈到氣消為止。", "我發脾氣的時候都做什麼？"]
