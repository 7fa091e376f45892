"""Writes a character's reply as mail: text and HTML, threaded, with a footer."""

import hashlib
import html
import re
from datetime import datetime
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime

import msgspec

from wulin_letters.addresses import keyed
from wulin_letters.automatic import LOOP_HEADER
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

_POLICY = SMTP.clone(cte_type="7bit")
# At the usual 78, a long In-Reply-To is encoded, and clients no longer recognise it.
_UNFOLDED_POLICY = _POLICY.clone(max_line_length=998)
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

    @property
    def sender(self) -> str:
        return f"{self.character}@{self.domain}"

    @property
    def message_id(self) -> str:
        return f"<{hashlib.sha256(self.delivery.encode()).hexdigest()[:32]}@{self.domain}>"


def invitation(sender_name: str, character: str, to: Identity, domain: str) -> Reply:
    address = keyed(character, to.reply_key, domain)
    return Reply(sender_name=sender_name, text=INVITATION.format(address=address))


def compose(letter: Outgoing) -> bytes:
    stop_address = keyed(STOP_NAME, letter.to.reply_key, letter.domain)
    message = EmailMessage(_POLICY)
    for name, value in _headers(letter, stop_address).items():
        message[name] = value
    text = without_controls(letter.reply.text).strip()
    stop = f"To stop these letters, reply STOP or write to {stop_address}"
    footer = f"{without_controls(letter.reply.status)}\n{stop}".strip()
    message.set_content(f"{text}\n\n-- \n{footer}\n", cte="quoted-printable")
    message.add_alternative(_html(text, footer), subtype="html", cte="quoted-printable")
    message.set_boundary(f"=_{letter.message_id[1:33]}")
    policy = _UNFOLDED_POLICY if letter.to.address.isascii() else _UNFOLDED_POLICY.clone(utf8=True)
    return message.as_bytes(policy=policy)


def _headers(letter: Outgoing, stop_address: str) -> dict[str, object]:
    name = _one_line(letter.reply.sender_name)
    local, _, domain = letter.to.address.rpartition("@")
    headers: dict[str, object] = {
        "From": Address(name, letter.character, letter.domain),
        "Reply-To": Address(name, f"{letter.character}+{letter.to.reply_key}", letter.domain),
        "To": Address("", local, domain),
        "Subject": _subject(letter.thread.subject, name),
        "Date": format_datetime(letter.time),
        "Message-ID": letter.message_id,
        "Auto-Submitted": "auto-replied",
        "X-Auto-Response-Suppress": "All",
        "List-Unsubscribe": f"<mailto:{stop_address}>",
        LOOP_HEADER: "yes",
    }
    chain = list(letter.thread.references)
    if parent := letter.thread.message_id:
        headers["In-Reply-To"] = parent
        chain.append(parent)
    if chain:
        headers["References"] = " ".join(chain)
    return headers


def _one_line(text: str) -> str:
    """The email package would decode an encoded word in it, line breaks and all."""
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
