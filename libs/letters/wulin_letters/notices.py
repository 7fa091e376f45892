"""What the mail itself says, in each language, and the words that stop it."""

import unicodedata
from dataclasses import dataclass

from wulin_schemas.languages import DEFAULT_LANGUAGE


@dataclass(frozen=True, kw_only=True)
class MailNotices:
    stop: str
    """The last line of every letter. The player's own stop address follows it."""
    subject: str
    invitation_subject: str
    invitation: str


MAIL_NOTICES = {
    "en": MailNotices(
        stop="To stop these letters, reply STOP or write to",
        subject="A letter from {name}",
        invitation_subject="Your letter",
        invitation=(
            "A letter came to me in your name, but nothing showed that you sent it, so I have not "
            "read it.\n\nIf it was you, reply to this letter and say it again. The reply address "
            "holds your key:\n{address}\n\nIf it was not you, there is nothing to do."
        ),
    ),
    "ja": MailNotices(
        stop="手紙を止めるには「配信停止」と返信するか、次の宛先にお送りください：",
        subject="{name}からの手紙",
        invitation_subject="お手紙について",
        invitation=(
            "あなたの名で手紙が届きましたが、ご本人からのものと確かめられないため、"
            "封を切らずにおります。\n\nお心当たりがあれば、この手紙に返信して、"
            "もう一度ご用件をお聞かせください。返信先にはあなた専用の鍵が入っています。"
            "\n{address}\n\nお心当たりがなければ、何もなさらなくて結構です。"
        ),
    ),
    "zh-Hant": MailNotices(
        stop="若不想再收到來信，請回覆「退訂」，或寫信至",
        subject="{name}來信",
        invitation_subject="關於你的來信",
        invitation=(
            "有一封信署了你的名字，卻無從證實出自你手，所以我沒有拆閱。\n\n"
            "若真是你寫的，請回覆此信，把話再說一遍。回信地址裡有你專屬的金鑰："
            "\n{address}\n\n若不是你，不必理會。"
        ),
    ),
    "zh-Hans": MailNotices(
        stop="若不想再收到来信，请回复“退订”，或写信至",
        subject="{name}来信",
        invitation_subject="关于你的来信",
        invitation=(
            "有一封信署了你的名字，却无从证实出自你手，所以我没有拆阅。\n\n"
            "若真是你写的，请回复此信，把话再说一遍。回信地址里有你专属的密钥："
            "\n{address}\n\n若不是你，不必理会。"
        ),
    ),
}

_STOP_WORDS = frozenset(
    {"stop", "unsubscribe"}
    | {"配信停止", "配信解除", "購読解除", "停止", "ストップ"}
    | {"退訂", "取消訂閱", "退订", "取消订阅"}
)


def mail_notices(language: str) -> MailNotices:
    return MAIL_NOTICES.get(language) or MAIL_NOTICES[DEFAULT_LANGUAGE]


def asks_to_stop(text: str) -> bool:
    """The word must be the whole letter. With "!" it is taken for a shout in the story."""
    return (
        unicodedata.normalize("NFKC", text).strip(" \n.。「」『』“”\"'").casefold() in _STOP_WORDS
    )
