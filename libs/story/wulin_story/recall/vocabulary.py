"""The little that recall knows of each language: words to pass over, and forms of one word."""

import re

COMMON_WORDS = frozenset(
    """
    a about again all also am an and any anything are as at be because been being but by can could
    did didn do does doesn doing don for from had has have having he her here him his how i if in
    into is isn it its just me might more much must no not now of off on once one or our out over
    p please ps s shall she should so some than that the their them then there these they this
    those to too up us very was wasn we were what when where whether which while who whom whose why
    will with would yet you your
    forget mention recall remember remind say tell know
    """.split()  # noqa: SIM905
)

_IRREGULAR = """
    bear bore born borne, beat beaten, become became, begin began begun, bite bit bitten,
    bleed bled, blow blew blown, break broke broken, bring brought, build built, burn burnt,
    buy bought, catch caught, child children, choose chose chosen, come came, die died dead death,
    dig dug, draw drew drawn, dream dreamt, drink drank drunk, drive drove driven, eat ate eaten,
    fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled, fly flew flown,
    foot feet, forget forgot forgotten, forgive forgave forgiven, freeze froze frozen,
    get got gotten, give gave given, go went gone, goose geese, grow grew grown, hang hung,
    hear heard, hide hid hidden, hold held, keep kept, knife knives, know knew known, lead led,
    learn learnt, leave left, lend lent, life lives, light lit, lose lost, make made, man men,
    mean meant, meet met, mouse mice, pay paid, ride rode ridden, ring rang rung, rise risen,
    run ran, say said, see saw seen, seek sought, sell sold, send sent, sew sewn, shake shook,
    shoot shot, sing sang sung, sink sank sunk, sit sat, sleep slept, speak spoke spoken,
    spend spent, stand stood, steal stole stolen, strike struck, swear swore sworn,
    swell swollen, swim swam swum, take took taken, teach taught, tear tore torn, tell told,
    thief thieves, think thought, throw threw thrown, tooth teeth, wake woke woken,
    wear wore worn, weave wove woven, wife wives, win won, wolf wolves, woman women,
    write wrote written,
    color colour, favorite favourite, gray grey, harbor harbour, honor honour, neighbor neighbour
"""
BASE_FORMS = {
    form: forms[0] for forms in map(str.split, _IRREGULAR.split(",")) for form in forms[1:]
}

_FRAMING_ZH = (
    "[还還]?[记記]得|知道|告[诉訴]|[说說][过過]|[为為]?什[么麼]|怎[么麼]|[来來][着著]|哪[儿兒里裡]?|"
    "[的了是你您他她它在就都也把被和跟很那这這吗嗎呢吧啊谁誰个個们們过過着著]"
)
_FRAMING_JA = (
    "覚えて|知って|言って|言い(?=ま)|話し(?=ま)|ご存[じ知]|あなた|どこ|いつ|どんな|どうして|なぜ|何|"
    "(?:て?い|あり)?ま(?:した|す|せん)(?:っけ|か|よね)?|で(?:した|す|しょう)(?:っけ|か)?|だった|"
    "ください|という|こと|もの"
)
FRAMING = re.compile(f"{_FRAMING_JA}|{_FRAMING_ZH}")
"""Grammar, and the words that any question has. It only wraps what the question is about."""

ASKS_TO_RECALL = re.compile(
    r"\b(?:(?:you )?(?:remember|recall)|you know|remind me|told you|tell me)\b|"
    r"你?[还還]?[记記]得|你知道|告[诉訴]我|覚えて|教えて",
    re.I,
)
FIRST_PERSON = re.compile(r"\b(?:I|my|our)\b|[我私僕俺]", re.I)
SECOND_PERSON = re.compile(r"\byour?\b|[你您妳]|あなた|そちら", re.I)

REFERS_BACK = re.compile(
    r"(?:he|she|it|they|his|her|its|their|that|this)\b|[他她它牠那这這彼]|そ[れのこ]|あ[いれの]",
    re.I,
)

# What people tell of themselves, where a language has several everyday words for it.
_SYNONYMS = """
    mother mum mom mama 母 妈 媽 ママ おふくろ,
    father dad papa 父 爸 爹 パパ おやじ,
    grandmother grandma granny 祖母 奶奶 外婆 姥姥 阿嬤 おばあ,
    grandfather grandpa granddad 祖父 爷爷 爺爺 外公 阿公 おじい,
    wife 妻 老婆 太太 媳妇 媳婦 夫人 女房 家内 奥さん,
    husband 丈夫 老公 旦那,
    daughter 女儿 女兒 闺女 閨女 娘さん お嬢,
    son 儿子 兒子 息子 せがれ,
    brother 兄 哥,
    sister 姉 姐 姊,
    name named call called 名 叫 呼,
    marry married marriage wedding 婚 成亲 成親 嫁 娶,
    bear birth birthday 生日 出生 誕生 生まれ,
    die killed funeral 死 去世 过世 過世 亡,
    afraid fear scared frightened frightens terrified 怕 吓 嚇 怖 恐 苦手,
    job work worked trade profession 工作 职业 職業 仕事 職,
    quarrel quarrelled argue argued argument 吵 闹翻 鬧翻 喧嘩 けんか,
    favorite love loves like likes 喜欢 喜歡 爱 愛 好き 好物,
    hate hates dislike 讨厌 討厭 受不了 嫌,
    owe owes debt borrow borrowed lend 欠 债 債 借 貸,
    promise promised swear oath vow 答应 答應 许诺 許諾 誓 約束
"""
SAME_AS = {word: f"={words[0]}" for words in map(str.split, _SYNONYMS.split(",")) for word in words}
UNSPACED_SYNONYMS = re.compile(
    "|".join(sorted((word for word in SAME_AS if not word.isascii()), key=len, reverse=True))
)
