"""People's text in a CSV file, kept as text by whatever opens it."""

import re
import unicodedata

# What begins with a letter and is still read as a truth value, a missing value or a date.
_VALUE = re.compile(
    r"(true|false|n/?a|nan|null|none|inf(inity)?"
    r"|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d[\d\W]*)\s*",
    re.IGNORECASE,
)


def as_cell(text: str) -> str:
    """Puts an apostrophe before what could pass for a formula, a number or a date.

    Text that begins with an apostrophe gets one too, so removing the first gives it back.
    """
    # A Japanese spreadsheet takes a full-width "＝" for a formula as well.
    plain = unicodedata.normalize("NFKC", text)
    is_text = not plain or (plain[0].isalpha() and not _VALUE.fullmatch(plain))
    return text if is_text else f"'{text}"
