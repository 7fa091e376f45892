"""Tells machines' mail from people's. Answering a machine starts a loop."""

import re
from email.message import Message

from wulin_letters.mime import leaves, raw_header, words
from wulin_schemas.inbox import DropReason

LOOP_HEADER = "X-Wulin-Letter"

_DAEMON = re.compile(r"(?:^|[<\s\"])(?:mailer[-_ ]?daemon|post_?master)(?:$|[@>\s\"])", re.I)
_NO_REPLY = re.compile(r"(?:^|[<\s])(?:no|do[-_.]?not)[-_.]?reply(?:[-+][^@\s]{0,64})?@", re.I)
_AUTO_REPLY_HEADERS = ("X-Autoreply", "X-Autorespond", "X-Apple-Action")
_AUTO_REPLY_SUBJECT = re.compile(
    r"(?:auto(?:matic)?[- ]?(?:reply|response)|out of (?:the )?office(?: autoreply)?|"
    r"自动回复|自動回覆|自動応答|自動返信) ?[:：]",
    re.I,
)
_GMAIL_REACTION = "text/vnd.google.email-reaction+json"
_OUTLOOK_REACTION = re.compile(
    r"\s*(?:\[\w{1,20}\]\s*)?[^\n.!?]{1,80} reacted to your message:[ \t\r]*(?:\n|$)"
)


def is_reaction(message: Message, body: str) -> bool:
    """An emoji button's mail. RFC 9078 lets a letter go with one, and then it is a letter."""
    parts = list(leaves(message))
    return (
        any(part.get_content_type() == _GMAIL_REACTION for part in parts)
        or (
            any(part.get_content_disposition() == "reaction" for part in parts)
            and not any(map(str.isalnum, body))
        )
        or bool(_OUTLOOK_REACTION.match(body[:400]))
    )


def why_automatic(message: Message, null_sender: bool) -> DropReason | None:
    if LOOP_HEADER in message and not null_sender:
        return "own_mail"
    sender = raw_header(message, "From")
    if (
        message.get_content_type() == "multipart/report"
        or "X-Failed-Recipients" in message
        or _DAEMON.search(sender)
    ):
        return "bounce"
    if (
        not re.match(r"no\b|$", raw_header(message, "Auto-Submitted"), re.I)
        or raw_header(message, "Precedence").lower() in ("auto_reply", "bulk", "junk", "list")
        or any(header in message for header in _AUTO_REPLY_HEADERS)
        or _AUTO_REPLY_SUBJECT.match(words(raw_header(message, "Subject")))
        or _NO_REPLY.search(sender)
    ):
        return "auto_reply"
    if null_sender or raw_header(message, "Return-Path") == "<>":
        return "bounce"
    return None
