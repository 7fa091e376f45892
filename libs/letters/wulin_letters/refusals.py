"""What a mail server's refusal is about.

The reply code does not say. SES answers 554 both for a paused account and for a virus, and Postfix
refuses the sender only at RCPT. The enhanced status (RFC 3463) and the words say more.
"""

import re
from typing import Literal

Stage = Literal["session", "sender", "recipient", "data"]
"""`session` is the greeting, EHLO, STARTTLS and AUTH."""
About = Literal["address", "letter", "mailbox", "account", "later", "unclear"]
"""`mailbox` is a temporary fault with one recipient, and `later` one with the relay."""

_STATUS = re.compile(r"(?<![\d.])[45]\.\d{1,3}\.\d{1,3}(?!\.?\d)")
_ADDRESS_OR_LINK = re.compile(r"(?<![^\s<])[^\s<@]*@\S*|https?://\S*|\b\d{1,3}(?:\.\d{1,3}){3}")
_MAX_LENGTH = 2000


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w.])(?:{'|'.join(patterns)})", re.I)


_OUR_SIDE = _any_of(
    r"5\.1\.(?:7|8|90)\b",
    r"(?<!to )(?<!to the )senders?\b",
    r"from (?:address|header|field)",
    r"storedrv\.submission",
    r"client host|your ip|spamhaus|b(?:lack|lock) ?list",
    r"relay(?:ing)? (?:access |is )?(?:denied|not)|unable to relay",
    r"not verified|not (?:allowed|authori[sz]ed) to send",
    r"sending (?:is |has been )?(?:paused|suspended|disabled)",
    r"(?:daily|monthly) (?:\w+ ){0,3}(?:quota|limit)|credits",
)
_BUSY_MAILBOX = _any_of(
    r"[45]\.2\.2\b",
    r"(?:mail ?(?:box|folder)|inbox) (?:is )?full",
    r"over ?quota|out of storage",
    r"receiving mail (?:at a rate|too)",
)
_ONE_MAILBOX = _any_of(r"4\.[12]\.\d", r"gr[ae]y-?list|mail ?box")
_NO_MAILBOX_STATUS = _any_of(
    r"5\.1\.(?:1|2|3|6|10)\b", r"5\.2\.1\b", r"5\.4\.1 \W*recipient address rejected"
)
_NO_MAILBOX = _any_of(
    r"(?:unknown|invalid|illegal|bad|no such|no) (?:user|recipient|mailbox|address|host|domain|mx)",
    r"(?:user|recipient|mailbox|address|host|domain)(?: name)?(?: is| was)? "
    r"(?:unknown|not found|unavailable|disabled|invalid)",
    r"(?:does not|doesn't) exist|unroute?able|suppression list",
)
_TOO_LARGE = _any_of(r"5\.(?:2\.3|3\.4)\b", r"too (?:long|large|big)|message size")
_ACCOUNT = _any_of(
    r"5\.4\.5\b",
    r"account|paused|suspended|quota|limit|exceed|too many|throttl|try again",
    r"authenticat|unauthenticated|not authori[sz]ed|access denied",
)
_CONTENT = _any_of(
    r"5\.6\.\d",
    r"spam|virus|malware|infected|phishing|content|attachment",
    r"(?:illegal|duplicate|invalid|missing|malformed) header",
    r"transaction failed: \w",  # SES, when it cannot parse the letter
)
_POLICY = _any_of(r"polic|spf|dkim|dmarc|not allowed|relay|loop|block")


def status_in(words: str) -> str | None:
    """The first enhanced status, such as 5.1.1."""
    found = _STATUS.search(words)
    return found[0] if found else None


def about(stage: Stage, code: int, words: str) -> About:
    """`address` and `letter` lose a letter, so they need a clear sign. A doubt is `unclear`."""
    words = _plain(words)
    if not 500 <= code < 600:
        if _OUR_SIDE.search(words):
            return "account"
        return "mailbox" if stage == "recipient" and _ONE_MAILBOX.search(words) else "later"
    if stage == "session" or code in (530, 534, 535, 538):
        return "account"
    if stage == "sender":
        return "letter" if _TOO_LARGE.search(words) else "account"
    found = _about_words(words)
    # A refusal of the data that only speaks of an address may mean one in a header.
    if found == "address" and stage == "data" and not _NO_MAILBOX_STATUS.search(words):
        return "letter"
    return found


def is_hard_bounce(status: str | None, words: str) -> bool:
    """Whether a final failure that the player's own server reports is the address's fault."""
    words = _plain(f"{status or ''} {words}")
    if _OUR_SIDE.search(words) or _about_words(words) in ("letter", "mailbox"):
        return False
    if _NO_MAILBOX_STATUS.search(words) or _NO_MAILBOX.search(words):
        return True
    # Many servers, and SES when it forwards them, give a missing mailbox no closer status.
    return status in ("5.0.0", "5.1.0", "5.4.4") and not _POLICY.search(words)


def _about_words(words: str) -> About:
    signs: list[tuple[re.Pattern[str], About]] = [
        (_OUR_SIDE, "account"),
        (_BUSY_MAILBOX, "mailbox"),
        (_NO_MAILBOX_STATUS, "address"),
        (_TOO_LARGE, "letter"),
        (_ACCOUNT, "account"),
        (_NO_MAILBOX, "address"),
        (_CONTENT, "letter"),
    ]
    return next((found for sign, found in signs if sign.search(words)), "unclear")


def _plain(words: str) -> str:
    """A player may be called spam@ or paused@, and an IP address may look like a status."""
    return " ".join(_ADDRESS_OR_LINK.sub(" ", words[:_MAX_LENGTH]).split())
