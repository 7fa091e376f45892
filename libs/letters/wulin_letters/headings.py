"""The lines that a mail client puts above an earlier letter: an attribution, or a header block.

They are known by their shape (a date, an address, a colon), so any language works. Words are
listed only for the headings that have too little shape.
"""

import re
from collections.abc import Sequence

from wulin_letters.signatures import ADDRESS, MAX_ADDED_LINE_LENGTH, RULE, SENTENCE_END

QUOTE = re.compile(r"\s{0,3}[>＞]")

_NAMED_QUOTE = re.compile(r"\s*\w{1,20}> |\| ")
_TIME = re.compile(r"(?<!\d)\d{1,2}[:：h.]\d\d(?!\d)")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|(?:\d\d?|[A-Z][a-z]{2,8})[/.-]\d\d?[/.-]\d\d")
_DAY = re.compile(r"(?<!\d)\d\d?(?!\d)")
_FIELD = re.compile(r"\s*\*?[^\W\d][\w \u00a0\u3000-]{0,23}\*?[:：]")
_BANNER = re.compile(r"-{5,}\w[^-]{3,60}\w-{5,}\s*$")
_ORIGINAL = re.compile(
    r"\*?[-_=](?<![-_=]{2})[-_=]{1,40} ?(?:original (?:message|e?-?mail)|reply message|"
    r"message d['’]origine|"
    r"message original|mail original|ursprüngliche nachricht|original-?nachricht|mensaje original|"
    r"mensagem original|messaggio originale|oorspronkelijk bericht|ursprungligt meddelande|"
    r"op+rin+d?elig \w+|wiadomość oryginalna|oryginalna wiadomość|исходное сообщение|"
    r"原始[邮郵]件|原始訊息|回复的原邮件|元のメッセージ|원본 (?:메일|메시지)) ?[-_=]{2,30}\*?",
    re.I,
)
_FORWARD = re.compile(
    r"[\s>*_=-]{0,40}(?:(?:begin )?forwarded message|weitergeleitete nachricht|"
    r"anfang der weitergeleiteten nachricht|message transféré|début du message \w+|"
    r"(?:inicio del )?mensaje reenviado|mensagem (?:re)?encaminhada|"
    r"(?:inizio )?messaggio inoltrato|"
    r"(?:begin )?doorgestuurd bericht|пересылаемое сообщение|начало переадресованного сообщения|"
    r"(?:下面是被)?转发的?邮件(?:信息)?|(?:開始)?轉寄的?(?:郵件|訊息)|転送(?:された)?メッセージ|"
    r"전달된 (?:메일|메시지)) ?(?:[:：]|[-_=]{2,40})\s*$",
    re.I,
)
_WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|kirjoitti|"
    r"napisał|napsal|pisze|írta|yazdı|написал|написав|пишет|пише|έγραψε|đã viết|menulis)|"
    r"写道|寫道|書きました|のメール|작성",
    re.I,
)
_MAX_ATTRIBUTION_LINES = 3
_MAX_HEADING_LINES = 11


def attribution_start(lines: Sequence[str], end: int) -> int | None:
    """Where the attribution that ends just before line `end` begins. A client may wrap it."""
    for start in range(end - 1, max(end - _MAX_ATTRIBUTION_LINES, 0) - 1, -1):
        if not lines[start] or (start < end - 1 and _ends_sentence(lines[start])):
            break
        if is_attribution(" ".join(lines[start:end])):
            rest = " ".join(lines[start:end])
            if start and _opens_attribution(lines[start - 1], rest):
                return start - 1
            timed = start > 1 and len(lines[start - 1]) < 20 and _TIME.search(lines[start - 1])
            return start - 2 if timed and _opens_attribution(lines[start - 2], rest) else start
    return None


def is_attribution(text: str) -> bool:
    if len(text) > MAX_ADDED_LINE_LENGTH:
        return False
    addressed, dated = bool(ADDRESS.search(text)), _is_dated(text)
    if text.endswith((":", "：")):
        return addressed or dated
    return addressed and dated and bool(_TIME.search(text) or text.endswith(">"))


def names_a_writer(line: str) -> bool:
    """As in `Jack wrote:`, which a player may write too."""
    return len(line) < 80 and line.endswith((":", "：")) and bool(_WROTE.search(line))


def is_banner(line: str) -> bool:
    line = line.strip()
    return len(line) <= MAX_ADDED_LINE_LENGTH and bool(
        _ORIGINAL.fullmatch(line) or _BANNER.match(line)
    )


def announces_forward(line: str) -> bool:
    return bool(_FORWARD.match(line))


def with_banners_apart(body: str) -> str:
    """Some phones run the player's words, the banner and the headers together on one line."""

    def apart(banner: re.Match[str]) -> str:
        rest = body[banner.end() : banner.end() + MAX_ADDED_LINE_LENGTH].partition("\n")[0]
        return f"\n{banner[0]}\n" if _FIELD.match(rest) and _is_dated(rest) else banner[0]

    return _ORIGINAL.sub(apart, body)


def heading_end(lines: Sequence[str], index: int) -> int | None:
    """If a heading that needs no `>` below it begins at this line, the line after that heading."""
    line = lines[index].strip()
    if not line or len(line) > MAX_ADDED_LINE_LENGTH or QUOTE.match(line):
        return None
    if is_banner(line):
        below = _next_words(lines, index + 1)
        if below < len(lines) and _FIELD.match(lines[below]) and is_attribution(lines[below]):
            return below + 1
        return _header_block_end(lines, below, ruled_off=True) or index + 1
    ruled_off = bool(RULE.match(line))
    first = _next_words(lines, index + 1) if ruled_off else index
    return _header_block_end(lines, first, ruled_off) or _attribution_end(lines, index)


def _attribution_end(lines: Sequence[str], index: int) -> int | None:
    line, end = lines[index].strip(), index + 1
    dated = _is_dated(line)
    if dated and not line.endswith((":", "：", "--")) and not _ends_sentence(line):
        wrapped = lines[end][:MAX_ADDED_LINE_LENGTH].strip() if end < len(lines) else ""
        if wrapped and not _is_dated(wrapped) and not _NAMED_QUOTE.match(wrapped):
            line, end = f"{line} {wrapped}", end + 1
    if not (dated or ADDRESS.search(line)) or (below := _next_words(lines, end)) == len(lines):
        return None
    if _NAMED_QUOTE.match(lines[below]):
        return end if is_attribution(line) or line.endswith("--") else None
    addressed, timed, wrote = (
        ADDRESS.search(line),
        dated and _TIME.search(line),
        _WROTE.search(line),
    )
    bracketed = addressed and "<" in line
    certain = (timed and (addressed or wrote)) or (wrote and addressed and (dated or bracketed))
    return end if certain and line.endswith((":", "：", "--")) else None


def _header_block_end(lines: Sequence[str], start: int, ruled_off: bool) -> int | None:
    """Three or more `Label: value` lines that tell who sent something, and when or to whom."""
    fields: list[str] = []
    end = start
    for index in range(start, min(start + _MAX_HEADING_LINES, len(lines))):
        line = lines[index][:MAX_ADDED_LINE_LENGTH]
        if _FIELD.match(line):
            fields.append(line)
        elif not line.strip():
            continue
        elif not (fields and ADDRESS.search(line)):
            break
        # After an empty line, what looks like one more field may be the letter's first words.
        if len(fields) <= 3 or end == index:
            end = index + 1
    if len(fields) < 3 or not (ruled_off or _may_open_headers(fields)):
        return None
    dated = [field for field in fields if _is_dated(field)]
    timed = any(map(_TIME.search, dated))
    addressed = sum("@" in field and bool(ADDRESS.search(field)) for field in fields)
    if ruled_off:
        return end if timed or addressed + bool(dated) >= 2 else None
    opens_like_one = ADDRESS.search(fields[0]) or (timed and _is_dated(" ".join(fields[:2])))
    from_someone = timed and names_sender(fields[0]) and len(fields) > 3
    return end if from_someone or (opens_like_one and addressed + timed >= 2) else None


def _may_open_headers(fields: Sequence[str]) -> bool:
    return "@" in fields[0] or names_sender(fields[0]) or _is_dated(" ".join(fields[:2]))


def names_sender(field: str) -> bool:
    return bool(
        re.match(r"[\s*]*(?:From|Von|De|Da|Van|Fr[aå]n?|Od|От|[发寄]件[人者]|差出人)\W", field)
    )


def is_field(line: str) -> bool:
    return bool(_FIELD.match(line))


def _next_words(lines: Sequence[str], index: int) -> int:
    last = min(index + _MAX_HEADING_LINES, len(lines))
    return next((at for at in range(index, last) if lines[at].strip()), len(lines))


def _opens_attribution(line: str, rest: str) -> bool:
    """The first part of a wrapped attribution has the date or the address that the rest lacks."""
    if not line or len(line) > MAX_ADDED_LINE_LENGTH or _ends_sentence(line):
        return False
    if _is_dated(rest):
        return not ADDRESS.search(rest) and bool(ADDRESS.search(line)) and _is_cut_in_a_date(line)
    return _is_dated(line) or (rest.startswith("<") and bool(_DAY.search(line)))


def _is_cut_in_a_date(line: str) -> bool:
    return bool(re.search(r"(?:,|\d\.?|[A-Za-z]{3}\.)$", line) or _WROTE.search(line))


def _ends_sentence(line: str) -> bool:
    """The dot of `am Fr., 25.` is part of a date."""
    in_a_date = line.endswith(".") and ADDRESS.search(line) and _DAY.search(line[-12:])
    return bool(SENTENCE_END.search(line[-8:]) and not in_a_date)


def _is_dated(text: str) -> bool:
    return bool(_YEAR.search(text) and (_TIME.search(text) or _DAY.search(text)))
