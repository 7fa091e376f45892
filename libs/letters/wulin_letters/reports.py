"""Reads a bounce (RFC 3464, or plain text) or a complaint (RFC 5965) about a letter of ours.

Anyone can write one, so this only says what a report claims and what proof it shows.
"""

import re
from collections.abc import Iterator
from email.message import Message
from typing import Literal

import msgspec

from wulin_letters import mime, refusals
from wulin_letters.addresses import canonical
from wulin_letters.automatic import LOOP_HEADER, why_automatic
from wulin_letters.reading import digest_of

Finding = Literal["hard_bounce", "soft_bounce", "complaint"]

_MAX_TEXT_BYTES = 64 * 1024
# The others are `not-spam` and `auth-failure`, which is a DMARC report.
_COMPLAINTS = ("abuse", "fraud", "virus", "other", "opt-out")
_SES_COMPLAINTS = re.compile(r"complaints@[\w.-]{0,64}amazonses\.com", re.I)
_RETURNED_COPY = re.compile(
    r"^[> ]*(?:Return-Path|Received|DKIM-Signature|Message-ID|From):", re.I | re.M
)
_STILL_TRYING = re.compile(r"delayed|warning|not yet been|will (?:be )?retr|keep trying", re.I)
_FINAL_CODE = re.compile(r"(?<![\w.-])(5[05][0-9])(?![\w.@])")
_TAG_HEADER = re.compile(rf"{LOOP_HEADER}:\s*([\w-]+)", re.I)
_TO_HEADER = re.compile(r"^To:\s*<?([^\s<>]{1,254})", re.I | re.M)
_KEY_HEADER = re.compile(r"^List-Unsubscribe:\s*<mailto:stop\+(\w+)@", re.I | re.M)


class Report(msgspec.Struct, frozen=True, kw_only=True):
    """`tag`, `address` and `reply_key` are from the headers of the letter that it returns."""

    finding: Finding
    smtp_code: int | None
    digest: bytes
    tag: str | None
    address: str | None
    reply_key: str | None


def may_hold_proof(raw: bytes) -> bool:
    """A quick look for a header that only a returned letter of ours would bring."""
    lower = raw.lower()
    return LOOP_HEADER.lower().encode() in lower or b"<mailto:stop+" in lower


def read_report(raw: bytes, null_sender: bool) -> Report | None:
    """None for other mail, which includes an auto-reply and a warning of delay."""
    message = mime.parse(raw)
    parts = list(mime.leaves(message))
    texts = [text_of(part) for part in parts]
    if _is_complaint(message, parts):
        finding: Finding = "complaint"
        words = ""
    elif failure := _failure(message, parts, "\n".join(texts), null_sender):
        status, words = failure
        finding = "hard_bounce" if refusals.is_hard_bounce(status, words) else "soft_bounce"
    else:
        return None
    code = _first(_FINAL_CODE, [words])
    return Report(
        finding=finding,
        smtp_code=int(code) if code else None,
        digest=digest_of(*(mime.raw_header(message, h) for h in ("Message-ID", "Date")), texts),
        tag=_first(_TAG_HEADER, texts),
        address=canonical(_first(_TO_HEADER, texts) or ""),
        reply_key=_first(_KEY_HEADER, texts),
    )


def text_of(part: Message) -> str:
    """Attached mail and the fields of a report come with their headers."""
    if part.is_multipart():
        return "\n".join(
            "".join(f"{name}: {mime.raw_header(inner, name)}\n" for name in _names(inner))
            + "".join(f"\n{text_of(leaf)}" for leaf in mime.leaves(inner))
            for inner in _inside(part)
        )
    if part.get_content_maintype() not in ("text", "message", "multipart"):
        return ""
    text = mime.decode(mime.content(part)[:_MAX_TEXT_BYTES], part.get_content_charset())
    return mime.without_controls("\n".join(text.splitlines()))


def _is_complaint(message: Message, parts: list[Message]) -> bool:
    for fields in _fields(parts, "feedback-report"):
        return mime.raw_header(fields, "Feedback-Type").lower() in _COMPLAINTS
    # Outlook's complaint is only the letter with one more header, and SES forwards it as it is.
    from_ses = _SES_COMPLAINTS.search(mime.raw_header(message, "From"))
    return any(from_ses or "X-HmXmrOriginalRecipient" in each for each in _fields(parts, "rfc822"))


def _failure(
    message: Message, parts: list[Message], text: str, null_sender: bool
) -> tuple[str | None, str] | None:
    """The status and the words of a delivery that has failed for good."""
    explanation = _RETURNED_COPY.split(text, maxsplit=1)[0]
    reports = _fields(parts, "delivery-status", "global-delivery-status")
    recipients = [fields for fields in reports if "Action" in fields]
    for fields in recipients:
        if mime.raw_header(fields, "Action").lower().startswith("failed"):
            status = refusals.status_in(mime.raw_header(fields, "Status"))
            return status, mime.raw_header(fields, "Diagnostic-Code") or explanation
    if recipients or why_automatic(message, null_sender) != "bounce":
        return None
    if _STILL_TRYING.search(f"{mime.raw_header(message, 'Subject')} {explanation}"):
        return None
    status = refusals.status_in(explanation)
    failed = (status or "").startswith("5") or _FINAL_CODE.search(explanation)
    return (status, explanation) if failed or refusals.is_hard_bounce(None, explanation) else None


def _fields(parts: list[Message], *subtypes: str) -> Iterator[Message]:
    for part in parts:
        if part.get_content_subtype() in subtypes and part.is_multipart():
            yield from _inside(part)


def _inside(part: Message) -> list[Message]:
    return [inner for inner in part.get_payload() if isinstance(inner, Message)]


def _names(message: Message) -> list[str]:
    """Looking a header up takes longer the more there are."""
    return list(dict.fromkeys(message.keys()))[:100]


def _first(pattern: re.Pattern[str], texts: list[str]) -> str | None:
    return next((found[1] for text in texts if (found := pattern.search(text))), None)
