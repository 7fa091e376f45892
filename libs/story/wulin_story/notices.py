"""What the server itself says to a player, in each language."""

from dataclasses import dataclass

from wulin_schemas.languages import DEFAULT_LANGUAGE


@dataclass(frozen=True, kw_only=True)
class Notices:
    between_items: str
    between_sentences: str
    friendship: str
    carried: str
    count: str
    hint: str
    the_end: str
    default_stages: dict[str, str]
    scripted: str
    untranslated: str
    choose: str
    silence: str
    gone: str
    waiting: str
    challenger: str
    no_duel: str
    watch_duel: str
    fighter_refused: str
    at_line: str
    whom: str
    how_to_play: str
    languages: str
    stored_title: str
    stored: str
    stop_title: str
    how_to_stop: str


NOTICES = {
    "en": Notices(
        between_items=", ",
        between_sentences=" ",
        friendship="{name}: {stage} ({points}).",
        carried="You carry {items}.",
        count="{name}: {number}.",
        hint="{quest}: {hint}",
        the_end="The end: {title}.",
        default_stages={},
        scripted=(
            "Scripted mode: no language model is set, so characters pick written lines by keyword."
        ),
        untranslated="This story is written in: {languages}.",
        choose="Reply with a number, or in your own words:",
        silence="I have read your letter, and have nothing to add for now.",
        gone="Your letter comes back unopened: nobody of that name lives here any more.",
        waiting=(
            "The day's allowance for answering letters is used up. Yours are safe, and will be "
            "answered in order after midnight UTC. There is no need to send them again."
        ),
        challenger="A wandering fighter",
        no_duel="The duel could not be fought.",
        watch_duel="Watch the duel: {link}",
        fighter_refused=(
            "The arena refused a fighter{where}: {detail}\n\n"
            "Challenge again with the file mended, or with none, and a second will fight for you."
        ),
        at_line=" (line {line})",
        whom="Whom to write to",
        how_to_play=(
            "This story is played by email, and there is nothing to sign up for. Write to anyone "
            "below in your own words. Each answer ends with a hint of what to do next."
        ),
        languages="The story is written in: {languages}.",
        stored_title="What is stored",
        stored=(
            "Your address, your letters, any fighter that you attach and the answers are kept "
            "encrypted, under a key of your own. The server's operator can read them. Your "
            "progress is kept under a random id, and a duel's replay is public, without your name. "
            "If the server uses a language model, its provider is sent your letters, but not your "
            "address."
        ),
        stop_title="How to stop",
        how_to_stop=(
            "Reply STOP to any letter, and no more will come until you write to a character again. "
            "For a copy of your data, or to have it erased, write to {postmaster}."
        ),
    ),
    "ja": Notices(
        between_items="、",
        between_sentences="",
        friendship="{name}：{stage}（{points}）。",
        carried="持ち物：{items}。",
        count="{name}：{number}。",
        hint="{quest}：{hint}",
        the_end="完：{title}。",
        default_stages={"stranger": "他人", "acquaintance": "顔なじみ", "friend": "友"},
        scripted="台本モード：言語モデルが未設定のため、登場人物はキーワードに応じた台詞で答えます。",
        untranslated="この物語に日本語版はありません。対応言語：{languages}。",
        choose="番号で返信するか、ご自分の言葉でお書きください。",
        silence="お手紙は拝見しました。今は申し上げることがありません。",
        gone="手紙は封も切られずに戻ってきた。その名の者は、もうここには住んでいない。",
        waiting=(
            "本日お返事できる量の上限に達しました。お手紙は確かにお預かりしており、協定世界時の"
            "午前0時（日本時間の午前9時）以降、順にお返事します。送り直す必要はありません。"
        ),
        challenger="流れの武芸者",
        no_duel="果たし合いは行えませんでした。",
        watch_duel="果たし合いを見る：{link}",
        fighter_refused=(
            "闘技場が武芸者のコードを受け付けませんでした{where}：{detail}\n\n"
            "ファイルを直して、もう一度挑んでください。何も添付しなければ、助太刀が代わりに戦います。"
        ),
        at_line="（{line}行目）",
        whom="手紙の宛先",
        how_to_play=(
            "メールで遊ぶ物語です。登録は要りません。下の誰かに、ご自分の言葉で手紙を書いてください。"
            "返事の末尾には、次にすることの手がかりが付きます。"
        ),
        languages="対応言語：{languages}。",
        stored_title="保存されるもの",
        stored=(
            "メールアドレス、手紙、添付した武芸者、返事は、あなた専用の鍵で暗号化して保存されます。"
            "サーバーの運営者はこれを読むことができます。進行状況は無作為なIDで記録され、"
            "果たし合いのリプレイは名前を伏せて公開されます。サーバーが言語モデルを使う場合、"
            "その提供元に手紙が送られますが、メールアドレスは送られません。"
        ),
        stop_title="やめるには",
        how_to_stop=(
            "どの手紙にでも「配信停止」と返信すれば、再び登場人物に手紙を書くまで、何も届きません。"
            "データの写しや消去をご希望の場合は {postmaster} までご連絡ください。"
        ),
    ),
    "zh-Hant": Notices(
        between_items="、",
        between_sentences="",
        friendship="{name}：{stage}（{points}）。",
        carried="行囊：{items}。",
        count="{name}：{number}。",
        hint="{quest}：{hint}",
        the_end="終：{title}。",
        default_stages={"stranger": "陌路", "acquaintance": "相識", "friend": "知交"},
        scripted="劇本模式：尚未設定語言模型，角色依關鍵字選用寫好的台詞。",
        untranslated="這個故事沒有繁體中文版。現有語言：{languages}。",
        choose="回覆編號即可，也可以用自己的話寫：",
        silence="來信已閱，眼下沒有別的話要說。",
        gone="信原封不動地退了回來：這裡已經沒有這個人了。",
        waiting=(
            "今日的回信額度已經用完。你的信都已收妥，世界協調時間午夜（台北、香港上午8時）過後"
            "會依序回覆，不必重寄。"
        ),
        challenger="江湖遊俠",
        no_duel="這場比武沒能打成。",
        watch_duel="觀看比武：{link}",
        fighter_refused=(
            "擂台不收這位俠客的程式碼{where}：{detail}\n\n"
            "請改好檔案再來挑戰；不附檔案也行，自有幫手替你出戰。"
        ),
        at_line="（第{line}行）",
        whom="寫信給誰",
        how_to_play=(
            "這是個用電子郵件玩的故事，不必註冊。用自己的話，寫信給下面任何一位即可。"
            "每封回信的末尾都會提示下一步。"
        ),
        languages="故事現有語言：{languages}。",
        stored_title="會保存什麼",
        stored=(
            "你的郵件地址、來信、附上的俠客和回信，都以你專屬的金鑰加密保存，伺服器的管理者可以讀取。"
            "遊戲進度記在一個隨機編號之下；比武的重播是公開的，但不署你的名字。"
            "若伺服器使用語言模型，模型供應商會收到你的信，但不會收到你的地址。"
        ),
        stop_title="如何停止",
        how_to_stop=(
            "對任何一封信回覆「退訂」，就不會再有來信，直到你再寫信給某個角色。"
            "若要索取或刪除你的資料，請寫信至 {postmaster}。"
        ),
    ),
    "zh-Hans": Notices(
        between_items="、",
        between_sentences="",
        friendship="{name}：{stage}（{points}）。",
        carried="行囊：{items}。",
        count="{name}：{number}。",
        hint="{quest}：{hint}",
        the_end="终：{title}。",
        default_stages={"stranger": "陌路", "acquaintance": "相识", "friend": "知交"},
        scripted="剧本模式：尚未设置语言模型，角色按关键词选用写好的台词。",
        untranslated="这个故事没有简体中文版。现有语言：{languages}。",
        choose="回复编号即可，也可以用自己的话写：",
        silence="来信已阅，眼下没有别的话要说。",
        gone="信原封不动地退了回来：这里已经没有这个人了。",
        waiting=(
            "今日的回信额度已经用完。你的信都已收妥，协调世界时零点（北京时间上午8点）过后"
            "会依次回复，不必重发。"
        ),
        challenger="江湖游侠",
        no_duel="这场比武没能打成。",
        watch_duel="观看比武：{link}",
        fighter_refused=(
            "擂台不收这位侠客的代码{where}：{detail}\n\n"
            "请改好文件再来挑战；不附文件也行，自有帮手替你出战。"
        ),
        at_line="（第{line}行）",
        whom="写信给谁",
        how_to_play=(
            "这是个用电子邮件玩的故事，不必注册。用自己的话，写信给下面任何一位即可。"
            "每封回信的末尾都会提示下一步。"
        ),
        languages="故事现有语言：{languages}。",
        stored_title="会保存什么",
        stored=(
            "你的邮件地址、来信、附上的侠客和回信，都以你专属的密钥加密保存，服务器的管理者可以读取。"
            "游戏进度记在一个随机编号之下；比武的回放是公开的，但不署你的名字。"
            "若服务器使用语言模型，模型提供商会收到你的信，但不会收到你的地址。"
        ),
        stop_title="如何停止",
        how_to_stop=(
            "对任何一封信回复“退订”，就不会再有来信，直到你再写信给某个角色。"
            "若要索取或删除你的数据，请写信至 {postmaster}。"
        ),
    ),
}


def notices(language: str) -> Notices:
    return NOTICES.get(language) or NOTICES[DEFAULT_LANGUAGE]
