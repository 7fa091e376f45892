"""The postmaster entity: one sender's mail to the operator."""

from collections.abc import Sequence

import msgspec

from wulin_letters import mime
from wulin_letters.inbox import REMEMBERED_FINGERPRINTS
from wulin_letters.reading import MAX_SUBJECT_LENGTH
from wulin_letters.reports import text_of
from wulin_schemas.inbox import MAX_TEXT_CHARACTERS
from wulin_schemas.postmaster import PostmasterMail, PostmasterMailReceived


class Kept(msgspec.Struct, frozen=True):
    recent: tuple[str, ...] = ()


def read_mail(raw: bytes, to: str) -> PostmasterMail:
    """Quotes and attached mail stay, since they are the evidence in a report of abuse."""
    message = mime.parse(raw)
    sender, subject = (
        mime.words(mime.raw_header(message, name))[:MAX_SUBJECT_LENGTH]
        for name in ("From", "Subject")
    )
    parts = list(mime.leaves(message))
    if any(part.get_content_type() == "text/plain" for part in parts):
        parts = [part for part in parts if part.get_content_type() != "text/html"]
    text = "\n\n".join(text_of(p) or f"[{p.get_content_type()}, not kept]" for p in parts).strip()
    if len(text) > MAX_TEXT_CHARACTERS:
        text = f"{text[:MAX_TEXT_CHARACTERS]}\n[The rest is not kept.]"
    return PostmasterMail(to=to, sender=sender, subject=subject, text=mime.without_controls(text))


def initial() -> Kept:
    return Kept()


def decide(mail: PostmasterMailReceived, state: Kept) -> Sequence[PostmasterMailReceived]:
    return [] if mail.fingerprint in state.recent else [mail]


def evolve(state: Kept, event: PostmasterMailReceived) -> Kept:
    return Kept((*state.recent, event.fingerprint)[-REMEMBERED_FINGERPRINTS:])
