"""Writes a character's reply as mail: text and HTML, threaded, with a footer."""

import hashlib
import html
import re
from datetime import datetime
from email.header import Header
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime, formataddr

import msgspec

from wulin_letters import tokens
from wulin_letters.addresses import keyed
from wulin_letters.automatic import LOOP_HEADER
from wulin_letters.copies import STOP_WORDS
from wulin_letters.mime import without_controls
from wulin_schemas.delivery import Reply
from wulin_schemas.inbox import STOP_NAME, Thread
from wulin_schemas.vault import Identity

INVITATION_SUBJECT = "Your letter"
INVITATION = (
    "A letter came to me in your name, but nothing showed that you sent it, so I have not read it."
    "\n\nIf it was you, reply to this letter and say it again. The reply address holds your key:"
    "\n{address}\n\nIf it was not you, there is nothing to do."
)

UNSUBSCRIBE_PATH = "/unsubscribe"

_POLICY = SMTP.clone(cte_type="7bit")
_FOLD = "\r\n "
_MAX_PLAIN_LENGTH = 250
_MAX_LOCAL_PART_LENGTH = 64
_FITS_A_LINE = re.compile(r"[!-~]{1,980}")
_LINK = re.compile(r"(https?://[\w./:%#?=&~+-]*[\w/])", re.ASCII)


class Outgoing(msgspec.Struct, frozen=True, kw_only=True):
    """All that a letter is made from, so that a second attempt makes the same bytes."""

    delivery: str
    time: datetime
    domain: str
    character: str
    to: Identity
    thread: Thread
    reply: Reply
    public_url: str = ""

    @property
    def sender(self) -> str:
        return f"{self.character}@{self.domain}"

    @property
    def return_path(self) -> str:
        """Bounces and complaints come here, and its tag tells them from forged ones."""
        tag = tokens.return_tag(self.to, self.delivery)
        return keyed(self.character[: _MAX_LOCAL_PART_LENGTH - len(tag) - 1], tag, self.domain)

    @property
    def message_id(self) -> str:
        return f"<{message_name(self.delivery)}@{self.domain}>"


def message_name(delivery: str) -> str:
    """The part of a letter's Message-ID before the @."""
    return hashlib.sha256(delivery.encode()).hexdigest()[:32]


def invitation(sender_name: str, character: str, to: Identity, domain: str) -> Reply:
    address = keyed(character, to.reply_key, domain)
    return Reply(sender_name=sender_name, text=INVITATION.format(address=address))


def compose(letter: Outgoing) -> bytes:
    stop_address = keyed(STOP_NAME, letter.to.reply_key, letter.domain)
    text = without_controls(letter.reply.text).strip()
    stop = f"{STOP_WORDS} {stop_address}"
    footer = f"{without_controls(letter.reply.status)}\n{stop}".strip()
    body = EmailMessage(_POLICY)
    body.set_content(f"{text}\n\n-- \n{footer}\n", cte="quoted-printable")
    body.add_alternative(_html(text, footer), subtype="html", cte="quoted-printable")
    body.set_boundary(f"=_{letter.message_id[1:33]}")
    headers = _headers(letter) | _threading(letter.thread) | _unsubscribing(letter, stop_address)
    # The email package's own folding encodes a long id, which breaks threading, or else lets a
    # line pass 998 bytes. So the values are folded here.
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return lines.encode() + body.as_bytes()


def _headers(letter: Outgoing) -> dict[str, str]:
    name = _one_line(letter.reply.sender_name)
    subject = _subject(letter.thread.subject, name)
    local, _, domain = letter.to.address.rpartition("@")
    return {
        "From": _mailbox(name, letter.sender),
        "Reply-To": _mailbox(name, keyed(letter.character, letter.to.reply_key, letter.domain)),
        "To": Address("", local, domain).addr_spec,
        "Subject": subject if _is_plain(subject) else _encoded(subject),
        "Date": format_datetime(letter.time),
        "Message-ID": letter.message_id,
        "Auto-Submitted": "auto-replied",
        "X-Auto-Response-Suppress": "All",
        LOOP_HEADER: tokens.return_tag(letter.to, letter.delivery),
    }


def _threading(thread: Thread) -> dict[str, str]:
    """An id cannot be folded, so one that is too long for a line is left out."""
    ids = [*thread.references, thread.message_id or ""]
    chain = [each for each in ids if _FITS_A_LINE.fullmatch(each)]
    headers = {"In-Reply-To": chain[-1]} if thread.message_id in chain else {}
    return headers | ({"References": _FOLD.join(chain)} if chain else {})


def _unsubscribing(letter: Outgoing, stop_address: str) -> dict[str, str]:
    """RFC 8058 allows one click only over HTTPS."""
    mailto = f"<mailto:{stop_address}>"
    url = f"{letter.public_url}{UNSUBSCRIBE_PATH}/{tokens.unsubscribe_token(letter.to)}"
    if not (url.lower().startswith("https://") and _FITS_A_LINE.fullmatch(url)):
        return {"List-Unsubscribe": mailto}
    return {
        "List-Unsubscribe": f"{mailto},{_FOLD}<{url}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }


def _mailbox(name: str, address: str) -> str:
    return formataddr((name, address)) if _is_plain(name) else f"{_encoded(name)}{_FOLD}<{address}>"


def _is_plain(text: str) -> bool:
    return text.isascii() and len(text) <= _MAX_PLAIN_LENGTH


def _encoded(text: str) -> str:
    """Encoded words (RFC 2047), which can be split anywhere, each on a line of its own."""
    return Header(text, "utf-8", header_name="Reply-To").encode(maxlinelen=76, linesep="\r\n")


def _one_line(text: str) -> str:
    """A mail client would decode an encoded word in it, line breaks and all."""
    return " ".join(without_controls(text).split()).replace("=?", "= ?")


def _subject(theirs: str, sender_name: str) -> str:
    subject = _one_line(theirs)
    if not subject:
        return f"A letter from {sender_name}"
    return subject if subject.lower().startswith("re:") else f"Re: {subject}"


def _html(text: str, footer: str) -> str:
    body = "\n".join(f"<p>{_markup(paragraph)}</p>" for paragraph in re.split(r"\n\s*\n", text))
    return (
        '<!doctype html>\n<html><body dir="auto" style="max-width:38em;line-height:1.5">\n'
        f'{body}\n<hr>\n<p style="color:#666;font-size:85%">{_markup(footer)}</p>\n</body></html>\n'
    )


def _markup(text: str) -> str:
    pieces = [html.escape(piece) for piece in _LINK.split(text)]
    pieces[1::2] = [f'<a href="{link}">{link}</a>' for link in pieces[1::2]]
    return "".join(pieces).replace("\n", "<br>\n")
