"""Reads raw mail: who claims to have sent it, and what they newly wrote."""

import hashlib
import re
from collections.abc import Sequence
from email.message import Message
from email.utils import getaddresses

import msgspec
from msgspec.structs import replace

from wulin_letters import mime
from wulin_letters.addresses import canonical
from wulin_letters.automatic import is_reaction, why_automatic
from wulin_letters.bodies import MAX_BODY_BYTES as MAX_BODY_BYTES
from wulin_letters.bodies import MAX_BODY_LINES as MAX_BODY_LINES
from wulin_letters.bodies import body_of, is_script, open_signatures
from wulin_letters.copies import MAX_SEARCHED_CHARACTERS, find_copy
from wulin_letters.formatting import as_plain
from wulin_letters.quotes import Occasion, new_text
from wulin_schemas.delivery import Reply
from wulin_schemas.inbox import (
    MAX_SCRIPT_BYTES,
    MAX_TEXT_CHARACTERS,
    DropReason,
    Letter,
    Thread,
)
from wulin_schemas.problems import Refusal

MAX_SUBJECT_LENGTH = 200

_MAX_NAME_LENGTH = 80
_MAX_REFERENCES = 10
_MOST_OF_A_LETTER = 0.6
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")
_PREFIX = re.compile(r"(?:\[[^\]]{1,30}\] ?)?\[?(\w{1,12}) ?(?:\[\d+\])?[:：]")
_FORWARD_PREFIXES = re.compile(
    r"fwd?|wg|tr|rv|enc|i|vb|vl|pd|[İi]lt|doorst|továbbítás|redir|转发|轉寄|轉發|転送|전달|пересл",
    re.I,
)


class Reading(msgspec.Struct, frozen=True, kw_only=True):
    """`digest` is the same for each copy of one letter, whatever servers it passed."""

    sender: str | None
    automatic: DropReason | None = None
    letter: Letter = Letter(text="")
    script: str | None = None
    thread: Thread = Thread()
    digest: bytes = b""
    body: str = ""
    """With its quotes, for `knowing`."""
    occasion: Occasion = "reply"


def read(raw: bytes, null_sender: bool = False) -> Reading:
    try:
        return _read(mime.parse(raw), null_sender)
    except (ValueError, TypeError):
        # The email package lets these out of a garbled RFC 2231 parameter.
        raise Refusal("bad_mime", "A Content-Type or Content-Disposition is garbled.") from None


def knowing(reading: Reading, sent: Sequence[Reply]) -> Reading:
    """The letter read again, with the letters of Wulin's that it may quote."""
    text = new_text(reading.body, reading.occasion, [_as_mailed(reply) for reply in sent])
    return replace(reading, letter=replace(reading.letter, text=text))


def quoted_reply(body: str, sent: Sequence[Reply]) -> Reply | None:
    """The one that the mail quotes most fully. Of two that it holds whole, the longer."""
    searched = body[:MAX_SEARCHED_CHARACTERS]
    copies = ((find_copy(searched, [_as_mailed(reply)]), reply) for reply in sent)
    quoted = [(copy.share, r) for copy, r in copies if copy and copy.share > _MOST_OF_A_LETTER]
    return max(quoted, key=lambda each: (each[0], len(each[1].text)))[1] if quoted else None


def _as_mailed(reply: Reply) -> Reply:
    return replace(reply, text=as_plain(reply.text))


def _read(message: Message, null_sender: bool) -> Reading:
    name, sender = _sender(message)
    if automatic := why_automatic(message, null_sender):
        return _automatic(message, sender, automatic)
    open_signatures(message)
    subject = mime.words(mime.raw_header(message, "Subject"))[:MAX_SUBJECT_LENGTH]
    thread = _thread(message, subject)
    occasion = _occasion(thread)
    body, script = body_of(message, occasion == "forward"), _script(list(mime.leaves(message)))
    if is_reaction(message, body):
        return _automatic(message, sender, "auto_reply")
    origin = thread.message_id or mime.raw_header(message, "Date")
    return Reading(
        sender=sender,
        letter=Letter(text=new_text(body, occasion), subject=subject, sender_name=name),
        script=script,
        thread=thread,
        digest=digest_of(origin, subject, body.split(), script),
        body=body,
        occasion=occasion,
    )


def _automatic(message: Message, sender: str | None, reason: DropReason) -> Reading:
    marks = [mime.raw_header(message, header) for header in ("Message-ID", "Date")]
    return Reading(sender=sender, automatic=reason, digest=digest_of(*marks))


def _occasion(thread: Thread) -> Occasion:
    """Any prefix but a forward's may be some language's `Re:`. No subject tells nothing."""
    prefix = _PREFIX.match(thread.subject)
    if prefix and _FORWARD_PREFIXES.fullmatch(prefix[1]):
        return "forward"
    return "reply" if prefix or thread.references or not thread.subject else "fresh"


def typed_letter(text: str, subject: str, script: str | None) -> Letter:
    """A letter that comes as text, with no mail around it and so no quotes to drop."""
    letter = Letter(
        text=mime.without_controls("\n".join(text.splitlines())).strip(),
        subject=mime.without_controls(" ".join(subject.split()))[:MAX_SUBJECT_LENGTH],
    )
    if not (letter.text or letter.subject or script):
        raise Refusal("empty_letter", "The letter has no text.")
    check_size(letter, script)
    return letter


def digest_of(*values: object) -> bytes:
    return hashlib.sha256(msgspec.json.encode(values)).digest()


def check_size(letter: Letter, script: str | None) -> None:
    if len(letter.text) > MAX_TEXT_CHARACTERS:
        detail = f"The letter has {len(letter.text):,} characters, over {MAX_TEXT_CHARACTERS:,}."
        raise Refusal("letter_too_long", detail, 413)
    if script is not None and len(script.encode()) > MAX_SCRIPT_BYTES:
        raise Refusal("script_too_large", f"The script is over {MAX_SCRIPT_BYTES >> 10} KiB.", 413)


def _sender(message: Message) -> tuple[str, str | None]:
    """With several authors there is no telling whom a signature vouches for."""
    header = mime.raw_header(message, "From")
    if len(message.get_all("From", [])) != 1 or header.count("(") + header.count(":") > 20:
        return "", None
    authors = [(name, address) for name, address in getaddresses([header]) if "@" in address]
    if len(authors) != 1:
        return "", None
    name, address = authors[0]
    return mime.words(name)[:_MAX_NAME_LENGTH], canonical(address)


def _thread(message: Message, subject: str) -> Thread:
    def ids(header: str) -> list[str]:
        # The reply repeats these, and the email package would decode an encoded word in one.
        found = _MESSAGE_ID.findall(mime.raw_header(message, header))
        return [each for each in found if "=?" not in each]

    references = ids("References") or ids("In-Reply-To")[:1]
    # The first names the thread and the last ones place the reply in it.
    del references[1 : -(_MAX_REFERENCES - 1)]
    message_id = next(iter(ids("Message-ID")), None)
    return Thread(subject=subject, message_id=message_id, references=tuple(references))


def _script(parts: Sequence[Message]) -> str | None:
    scripts = [part for part in parts if is_script(part)]
    if len(scripts) > 1:
        raise Refusal("several_scripts", "The letter has more than one .js file. Attach one.")
    if not scripts:
        return None
    return mime.decode(mime.content(scripts[0]), scripts[0].get_content_charset())
