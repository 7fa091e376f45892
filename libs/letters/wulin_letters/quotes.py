"""Separates what a player newly wrote from what their mail client added.

Attributions and header blocks are known by their shape, so they need no list of languages.
In doubt a line stays: losing a player's words is worse than keeping a quote.
"""

import re
from collections.abc import Sequence

_QUOTE = re.compile(r"\s{0,3}[>＞]")
_NAMED_QUOTE = re.compile(r"\s*\w{1,20}> ")
_ADDRESS = re.compile(r"[\w.+-]@[\w-]+\.\w|<[^<>\s@]{1,64}@")
_TIME = re.compile(r"(?<!\d)\d{1,2}[:：h.]\d\d(?!\d)")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|(?:\d\d?|[A-Z][a-z]{2,8})[/.-]\d\d?[/.-]\d\d")
_DAY = re.compile(r"(?<!\d)\d\d?(?!\d)")
_FIELD = re.compile(r"\s*\*?[^\W\d][\w \u00a0\u3000-]{0,23}\*?[:：]")
_RULE = re.compile(r"\s*[-_=—─]{3,}(?:[^-_=—─]{1,60}[-_=—─]{3,})?\s*$")
_BANNER = re.compile(r"-{5,}\w[^-]{3,60}\w-{5,}\s*$")
_SENTENCE_END = re.compile(r"[.!?。！？]\s*$")
_DEVICE = re.compile(
    r"iphone|ipad|android|blackberry|outlook|samsung|galaxy|huawei|windows|yahoo|proton", re.I
)
_SENT_FROM = re.compile(
    r"(?:sent (?:from|via|with)|get |envoyé|enviado|inviato|verzonden|verstuurd|отправлено|"
    r"从我的|從我的|发自|取得|获取)|.*(?:gesendet|から送信|에서 보냄)$",
    re.I,
)
_WRAP_COLUMN = 70
_MAX_ATTRIBUTION_LINES = 3
_MAX_ADDED_LINE_LENGTH = 300


def new_text(body: str) -> str:
    lines = body.splitlines()
    kept: list[str] = []
    attributed = in_signature = written = False
    for index, line in enumerate(lines):
        if _QUOTE.match(line) or _is_broken_quote(lines, index):
            if _drop_attribution(kept):
                attributed, written = True, any(kept)
            in_signature = False
            kept.append("")
        elif written and _begins_unmarked_copy(lines, index):
            break
        elif written and line == "-- ":
            in_signature = True
        elif not in_signature:
            kept.append(line.rstrip())
            written |= bool(kept[-1])
    text = _tidy(kept)
    if not text and not attributed:
        # Nothing introduced the quote and nothing answers it: `> open door` is the letter.
        return _tidy(lines)
    return text


def _tidy(lines: Sequence[str]) -> str:
    text = "\n".join(line.rstrip() for line in lines).strip()
    paragraphs = re.split(r"\n{2,}", text)
    while len(paragraphs) > 1 and _is_client_trailer(paragraphs[-1]):
        paragraphs.pop()
    return "\n\n".join(paragraphs)


def _is_client_trailer(paragraph: str) -> bool:
    line = re.sub(r"<https?://[^<>\s]*>$", "", paragraph.strip()[:_MAX_ADDED_LINE_LENGTH])
    if "\n" in line or len(line) > 60:
        return False
    return bool(_RULE.match(line) or (_DEVICE.search(line) and _SENT_FROM.match(line)))


def _drop_attribution(kept: list[str]) -> bool:
    """Removes the lines that introduce the quote which follows them, if there are any."""
    while len(kept) > 1 and not kept[-1] and not kept[-2]:
        kept.pop()
    end = len(kept) - 1 if kept and not kept[-1] else len(kept)
    for start in range(end - 1, max(end - _MAX_ATTRIBUTION_LINES, 0) - 1, -1):
        if not kept[start] or (start < end - 1 and _SENTENCE_END.search(kept[start])):
            break
        if _is_attribution(" ".join(kept[start:end])):
            if start and _opens_attribution(kept[start - 1], kept[start]):
                start -= 1
            del kept[start:]
            return True
    return False


def _opens_attribution(line: str, rest: str) -> bool:
    """A client wraps a long attribution, leaving its date on the line above its address."""
    return _is_dated(line) and not _is_dated(rest) and not _SENTENCE_END.search(line)


def _is_dated(text: str) -> bool:
    return bool(_YEAR.search(text) and (_TIME.search(text) or _DAY.search(text)))


def _is_attribution(text: str) -> bool:
    if len(text) > _MAX_ADDED_LINE_LENGTH:
        return False
    addressed, dated = bool(_ADDRESS.search(text)), _is_dated(text)
    if text.endswith((":", "：")):
        return addressed or dated
    return addressed and dated and bool(_TIME.search(text))


def _is_broken_quote(lines: Sequence[str], index: int) -> bool:
    """A client that wraps a long quoted line may leave its tail unmarked."""
    if not 0 < index < len(lines) - 1 or not lines[index][:1].islower():
        return False
    above, below = lines[index - 1], lines[index + 1]
    cut_short = len(above) >= _WRAP_COLUMN and not _SENTENCE_END.search(above[-_WRAP_COLUMN:])
    return bool(cut_short and _QUOTE.match(above) and _QUOTE.match(below))


def _begins_unmarked_copy(lines: Sequence[str], index: int) -> bool:
    """Some clients put the earlier letter below a heading, with no `>` to show where it ends."""
    line = lines[index].strip()
    if not line or len(line) > _MAX_ADDED_LINE_LENGTH:
        return False
    below = [text[:_MAX_ADDED_LINE_LENGTH].rstrip() for text in lines[index + 1 : index + 12]]
    following = [text for text in below if text]
    if not following or _QUOTE.match(following[0]):
        return False
    if _RULE.match(line):
        return bool(_BANNER.match(line)) or _is_header_block(following, ruled_off=True)
    if _is_header_block([line, *following], ruled_off=False):
        return True
    if below[0] and _is_dated(line) and not _SENTENCE_END.search(line) and line[-1] not in ":：":
        line, following = f"{line} {below[0]}", following[1:]
    if not following or _QUOTE.match(following[0]) or not _is_dated(line):
        return False
    signed = _ADDRESS.search(line) and _TIME.search(line)
    return bool(line.endswith((":", "：", "---")) and (signed or _NAMED_QUOTE.match(following[0])))


def _is_header_block(lines: Sequence[str], ruled_off: bool) -> bool:
    """Three or more `Label: value` lines that tell who sent something, and when or to whom."""
    fields: list[str] = []
    for line in lines:
        if _FIELD.match(line):
            fields.append(line)
        elif not (fields and _ADDRESS.search(line)):
            break
    if len(fields) < 3:
        return False
    dated = any(map(_is_dated, fields))
    timed = any(_is_dated(field) and _TIME.search(field) for field in fields)
    addressed = sum(bool(_ADDRESS.search(field)) for field in fields)
    if ruled_off:
        return timed or addressed + dated >= 2
    opens_like_one = _ADDRESS.search(fields[0]) or (timed and _is_dated(" ".join(fields[:2])))
    return bool(opens_like_one) and addressed + timed >= 2
