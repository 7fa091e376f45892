"""What stands below a letter and is not part of it: a signature, and a client's own line."""

import re
from collections.abc import Sequence

MAX_ADDED_LINE_LENGTH = 300

ADDRESS = re.compile(r"[\w.+-]@[\w-]+\.\w|<[^<>\s@]{1,64}@")
RULE = re.compile(r"\s*[-_=—─]{3,}(?:[^-_=—─]{1,60}[-_=—─]{3,})?\s*$")
SENTENCE_END = re.compile(r"[.!?。！？]\s*$")

_POSTSCRIPT = re.compile(
    r"[\s(（*]{0,8}(?:p\.? ?(?:p\.? ?)?[sd]\b|n\.?b\b|btw\b|post ?script|"
    r"又及|再[者啟启]|附[言注註]|追[伸記]|另[:：外]|추신)",
    re.I,
)
_CONTACT = re.compile(rf"{ADDRESS.pattern}|https?://|www\.|\+?\d[\d ()-]{{7,20}}\d")
_NOTICE = re.compile(r"confidential|intended (?:solely|only|recipient)|virus|unsubscribe", re.I)
_DEVICE = re.compile(
    r"iphone|ipad|android|blackberry|outlook|samsung|galaxy|huawei|windows|yahoo|proton|"
    r"smartphone|xperia|mobile|my phone|gmail|\baol\b|华为|邮箱",
    re.I,
)
_SENT_FROM = re.compile(
    r"(?:sent (?:from|via|with)|get outlook|envoyé|enviado|inviato|verzonden|verstuurd|sendt|"
    r"skickat|wysłane|отправлено|从我的|從我的|发自|取得|获取)|.*(?:gesendet|から送信|에서 보냄)$",
    re.I,
)
_RUN_IN_TRAILER = re.compile(r"(?<=[.!?。！？])Sent from my [\w ,-]{1,50}\.?$")


def begins_signature(lines: Sequence[str], index: int) -> bool:
    """Editors lose the space of `-- `. The dashes alone count below a quote or above contacts."""
    if lines[index].rstrip() != "--":
        return False
    above = next((line for line in reversed(lines[max(index - 4, 0) : index]) if line.strip()), "")
    if above.startswith(">") and not any(line.strip() for line in lines[index + 5 : index + 9]):
        return True
    below = (line[:MAX_ADDED_LINE_LENGTH] for line in lines[index + 1 : index + 4])
    details = (_CONTACT.search(line) and not SENTENCE_END.search(line) for line in below)
    return lines[index] == "-- " or (any(details) and _is_a_name(lines[index + 1]))


def postscript(signature: Sequence[str]) -> list[str]:
    """The words that a player typed below their signature: a P.S., or any later sentences."""
    labelled = next((at for at, line in enumerate(signature) if _POSTSCRIPT.match(line)), None)
    unlabelled = "\n".join(line.rstrip() for line in signature[:labelled]).strip()
    paragraphs = [each for each in re.split(r"\n{2,}", unlabelled)[1:] if _is_prose(each)]
    if labelled is not None:
        paragraphs.append("\n".join(signature[labelled:]))
    return [line for paragraph in paragraphs for line in ("", *paragraph.splitlines())]


def without_trailers(text: str) -> str:
    lines = text.splitlines()
    while len(lines) > 1 and _is_trailer(lines[-1], apart=not lines[-2]):
        lines.pop()
    if lines and len(lines[-1]) <= 20 * MAX_ADDED_LINE_LENGTH:
        trailer = _RUN_IN_TRAILER.search(lines[-1])
        if trailer and _DEVICE.search(trailer[0]):
            lines[-1] = lines[-1][: trailer.start()]
    return "\n".join(lines)


def _is_trailer(line: str, apart: bool) -> bool:
    line, linked = re.subn(r"<https?://[^<>\s]*>$", "", line.strip()[:MAX_ADDED_LINE_LENGTH])
    if len(line) > 60 or len(line.split()) > 9:
        return False
    ruled = line in ("", "--", "ᐧ") or (apart and RULE.match(line))
    return bool(ruled or ((linked or _DEVICE.search(line)) and _SENT_FROM.match(line)))


def _is_a_name(line: str) -> bool:
    return bool(line.strip()) and len(line) < 80 and not SENTENCE_END.search(line)


def _is_prose(paragraph: str) -> bool:
    ends_like_prose = SENTENCE_END.search(paragraph[-8:].rstrip("\"'”」)）"))
    return bool(ends_like_prose) and not _NOTICE.search(paragraph)
