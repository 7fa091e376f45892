"""Writes a character's reply as mail: text and HTML, threaded, with a footer."""

import hashlib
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
from wulin_letters.formatting import Targets, as_html, as_plain, linked
from wulin_letters.mime import without_controls
from wulin_letters.notices import mail_notices
from wulin_schemas.delivery import Reply
from wulin_schemas.inbox import STOP_NAME, Thread
from wulin_schemas.languages import DEFAULT_LANGUAGE, LANGUAGES
from wulin_schemas.picture import PictureStored
from wulin_schemas.vault import Identity

INVITATION_SUBJECT = mail_notices(DEFAULT_LANGUAGE).invitation_subject
INVITATION = mail_notices(DEFAULT_LANGUAGE).invitation

UNSUBSCRIBE_PATH = "/unsubscribe"

_POLICY = SMTP.clone(cte_type="7bit")
_FOLD = "\r\n "
_MAX_PLAIN_LENGTH = 250
_MAX_LOCAL_PART_LENGTH = 64
_FITS_A_LINE = re.compile(r"[!-~]{1,980}")
_PICTURE_STYLE = "max-width:100%;height:auto"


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
    pictures: dict[str, PictureStored] = {}
    """The content of the reply's pictures, by path."""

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


def invitation(
    sender_name: str, character: str, to: Identity, domain: str, language: str = DEFAULT_LANGUAGE
) -> Reply:
    text = mail_notices(language).invitation.format(address=keyed(character, to.reply_key, domain))
    return Reply(sender_name=sender_name, text=text, language=language)


def compose(letter: Outgoing) -> bytes:
    stop_address = keyed(STOP_NAME, letter.to.reply_key, letter.domain)
    stop = f"{mail_notices(letter.reply.language).stop} {stop_address}"
    body = _body(letter, f"{without_controls(letter.reply.status)}\n{stop}".strip())
    headers = _headers(letter) | _threading(letter.thread) | _unsubscribing(letter, stop_address)
    # The email package's own folding encodes a long id, which breaks threading, or else lets a
    # line pass 998 bytes. So the values are folded here.
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return lines.encode() + body.as_bytes()


def _headers(letter: Outgoing) -> dict[str, str]:
    name = _one_line(letter.reply.sender_name)
    subject = _subject(letter.thread.subject, name, letter.reply.language)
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


def _subject(theirs: str, sender_name: str, language: str) -> str:
    subject = _one_line(theirs)
    if not subject:
        return mail_notices(language).subject.format(name=sender_name)
    return subject if subject.lower().startswith("re:") else f"Re: {subject}"


def _body(letter: Outgoing, footer: str) -> EmailMessage:
    """The pictures travel with the HTML, so that opening the letter fetches nothing."""
    markdown, name = without_controls(letter.reply.text).strip(), message_name(letter.delivery)
    ids = {path: f"{name}.{number}@{letter.domain}" for number, path in enumerate(letter.pictures)}
    sources = {path: f"cid:{id}" for path, id in ids.items()}
    text = as_html(markdown, Targets(pictures=sources, picture_style=_PICTURE_STYLE))
    page = EmailMessage(_POLICY)
    page.set_content(_page(text, footer, letter.reply.language), "html", cte="quoted-printable")
    for path, picture in letter.pictures.items():
        if f'src="{sources[path]}"' in text:
            page.add_related(
                picture.content,
                *picture.media_type.split("/"),
                cid=f"<{ids[path]}>",
                filename=_one_line(path.rpartition("/")[2]),
                disposition="inline",
            )
            page.set_param("type", "text/html")
            page.set_boundary(f"=_r{name}")
    body = EmailMessage(_POLICY)
    body.set_content(f"{as_plain(markdown)}\n\n-- \n{footer}\n", cte="quoted-printable")
    body.make_alternative(f"=_{name}")
    body.attach(page)
    return body


def _page(text: str, footer: str, language: str) -> str:
    """`lang` picks the Chinese or the Japanese shape of a character."""
    lang = f' lang="{language}"' if language in LANGUAGES and language != DEFAULT_LANGUAGE else ""
    return (
        f'<!doctype html>\n<html{lang}><body dir="auto" style="max-width:38em;line-height:1.5">\n'
        f'{text}\n<hr>\n<p style="color:#666;font-size:85%">{linked(footer)}</p>\n</body></html>\n'
    )
