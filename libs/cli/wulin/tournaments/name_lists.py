"""The operator's list of names, as a spreadsheet saves it, and the file of codes that comes back.

The names stay on the operator's machine. The server knows an invitation only by its number.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from wulin.files import read_text
from wulin_schemas.problems import Refusal
from wulin_schemas.tournament_views import MAX_INVITATIONS, InvitationCode
from wulin_text.spreadsheet import as_cell

_SEPARATORS = "\t;,"
_NO_SEPARATOR = "\x1f"
_ROWS_ABOVE_HEADINGS = 10
# An empty row, or the fence round a list that was copied from a chat.
_NO_CONTENT = re.compile(r"[,; ]*|```\w*")
# Headings, with nothing but their letters.
_WHOLE_NAME = re.compile(
    r"(full|display|student|pupil|participant|player|team)?s?names?"
    r"|(学生|學生|生徒|参加者|參賽者|参赛者)?(氏名|名前|姓名|名字)|お名前|nom|nombre|nome|naam"
)
_PERSON = re.compile(r"(student|pupil|participant|player|team|entrant|member)s?")
_GIVEN_NAME = re.compile(r"(first|given|fore|vor)names?|prénom|名")
_FAMILY_NAME = re.compile(r"(last|family|sur|nach)name|apellidos?|姓")
_EMAIL = re.compile(r"e?mail(address)?|メール(アドレス)?|(电子|電子)?(邮箱|郵件|邮件|信箱)")


class Invitee(NamedTuple):
    name: str
    email: str = ""


class _Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class NameList:
    """Each row is one invitation, also if two people share a name."""

    invitees: list[Invitee]
    separator: str
    headed: bool


def read_names(path: Path, column: str | None = None) -> NameList:
    """`column` is the heading over the names, for one that is not recognised."""
    text, separators = _text_and_separators(path)
    tables = {separator: _rows(path, text, separator) for separator in separators}
    for separator, rows in tables.items():
        for at, headings in enumerate(rows[:_ROWS_ABOVE_HEADINGS]):
            fits = len(headings.cells) > 1 or separator == separators[-1]
            if fits and (columns := _name_columns(headings.cells, column)):
                emails = _columns(headings.cells, _EMAIL)
                return _name_list(path, rows[at + 1 :], columns, emails, separator, headed=True)
    if column:
        raise Refusal("no_such_column", f"{path} has no heading {column!r}.")
    # A name may hold a comma, so only a separator that is in most rows is one.
    separator, rows = next(
        (separator, rows)
        for separator, rows in tables.items()
        if 2 * sum(len(row.cells) > 1 for row in rows) > len(rows) or separator == separators[-1]
    )
    every = range(max((len(row.cells) for row in rows), default=0))
    emails = [at for at in every if any("@" in row.cell(at) for row in rows)]
    words = [at for at in every if at not in emails and _holds_words(rows, at)]
    columns = words or emails[:1] or list(every[:1])
    return _name_list(path, rows, columns, emails, separator, headed=False)


def codes_file(names: NameList, codes: Sequence[InvitationCode]) -> bytes:
    """With the list's own separator, and the mark by which Excel knows UTF-8."""
    separator = ";" if names.separator == ";" else ","
    rows = [["name", "email", "invitation", "code", "link"]] + [
        [as_cell(who.name), as_cell(who.email), str(code.number), code.code, code.link]
        for who, code in zip(names.invitees, codes, strict=True)
    ]
    text = io.StringIO()
    # A spreadsheet that splits at another separator must not find a formula after one.
    csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def names_by_invitation(path: Path, tournament: str) -> dict[int, str]:
    """From a file of codes, which a spreadsheet may have saved again."""
    text, separators = _text_and_separators(path)
    for separator in separators:
        headings, *rows = _rows(path, text, separator) or [_Row(0, [])]
        keys = [_letters(cell) for cell in headings.cells]
        if {"name", "invitation", "link"} <= set(keys):
            name, number, link = map(keys.index, ("name", "invitation", "link"))
            own = [row for row in rows if f"/{tournament}#" in row.cell(link)]
            if own and all(row.cell(number).isdecimal() for row in own):
                return {int(row.cell(number)): row.cell(name).removeprefix("'") for row in own}
    raise Refusal("not_codes", f"{path} is not a file of this tournament's codes.")


def _text_and_separators(path: Path) -> tuple[str, str]:
    """Excel's first line may name the separator. Otherwise the last choice is one column."""
    text = read_text(path)
    if "\0" in text:
        raise Refusal("not_utf8", f"{path} is not UTF-8 text. Save it as CSV UTF-8.")
    if named := re.match(r"sep=(.)$", text, re.MULTILINE):
        return text[named.end() :], named[1]
    return text, _SEPARATORS + _NO_SEPARATOR


def _rows(path: Path, text: str, separator: str) -> list[_Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        rows = (_Row(reader.line_num, [" ".join(c.split()) for c in cells]) for cells in reader)
        return [row for row in rows if not _NO_CONTENT.fullmatch("".join(row.cells))]
    except csv.Error as error:
        raise Refusal("bad_csv", f"{path}:{reader.line_num}: {error}.") from None


def _name_columns(headings: list[str], wanted: str | None) -> list[int]:
    if wanted:
        return [at for at, cell in enumerate(headings) if cell.casefold() == wanted.casefold()][:1]
    whole, given, family = (
        _columns(headings, pattern)[:1] for pattern in (_WHOLE_NAME, _GIVEN_NAME, _FAMILY_NAME)
    )
    # Beside a given name, "Name" or "Nom" is the family name.
    if given:
        return sorted(given + (family or whole))
    return whole or family or (_columns(headings, _PERSON) or _columns(headings, _EMAIL))[:1]


def _columns(headings: list[str], pattern: re.Pattern[str]) -> list[int]:
    """A heading has no digit, so "Student 1" and "Team 2" are names."""
    return [at for at, cell in enumerate(headings) if pattern.fullmatch(_letters(cell))]


def _letters(cell: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", cell).casefold()))


def _holds_words(rows: list[_Row], column: int) -> bool:
    return any(letter.isalpha() for row in rows for letter in row.cell(column))


def _name_list(
    path: Path, rows: list[_Row], names: list[int], emails: list[int], separator: str, headed: bool
) -> NameList:
    invitees = list(_invitees(path, rows, names, emails))
    if not 1 <= len(invitees) <= MAX_INVITATIONS:
        detail = f"{path} has {len(invitees)} names. It needs from 1 to {MAX_INVITATIONS}."
        raise Refusal("bad_name_count", detail)
    return NameList(invitees, separator, headed)


def _invitees(
    path: Path, rows: list[_Row], names: list[int], emails: list[int]
) -> Iterator[Invitee]:
    for row in rows:
        if not (name := " ".join(filter(None, map(row.cell, names)))):
            detail = f"{path}:{row.line}: this row has no name. Give it one, or remove it."
            raise Refusal("no_name", detail)
        yield Invitee(name, row.cell(emails[0]) if emails else "")
