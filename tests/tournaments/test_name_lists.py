import csv
import io
from datetime import UTC, datetime, timedelta

import pytest

from wulin.tournaments.name_lists import codes_file, names_by_invitation, read_names
from wulin.tournaments.operating import deadline_from
from wulin_schemas.problems import Refusal
from wulin_schemas.tournament_views import InvitationCode

NAMES = ["Ann Lee", "李逍遙", "Ann Lee"]


@pytest.fixture
def saved(tmp_path):
    def saved(content):
        path = tmp_path / "names.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return saved


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee\n李逍遙\nAnn Lee",
        "\ufeffName\r\nAnn Lee\r\n\r\n李逍遙\r\n Ann\u00a0 Lee \r\n\r\n",
        "NAMES\rAnn Lee\r李逍遙\rAnn Lee\r",
        'No.;"Student name";Score\n1;"Ann Lee";1,5\n;;\n2;李逍遙;2\n3;"Ann\nLee";3\n',
        "sep=|\nid|氏名\n1|Ann Lee\n2|李逍遙\n3|Ann Lee\n",
        "Class 3b\n\nid\t姓名\n1\tAnn Lee\n2\t李逍遙\n3\tAnn Lee\n",
        "Students\nid,name\n1,Ann Lee\n2,李逍遙\n3,Ann Lee\n",
        "Team,Name\nRed,Ann Lee\nRed,李逍遙\nBlue,Ann Lee\n",
        "Table 1,,\nFirst name,Last name,E-mail\nAnn,Lee,a@b.c\n,李逍遙,\nAnn,Lee,d@e.f\n",
        "Vorname;Name\nAnn;Lee\n李逍遙;\nAnn;Lee\n",
        "1,Ann Lee,a@b.c\n2,李逍遙,\n3,Ann Lee,d@e.f\n",
        "Ann Lee;\n李逍遙;\nAnn Lee;\n",
        "```csv\nName\nAnn Lee\n李逍遙\nAnn Lee\n```\n",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(saved, text):
    assert [each.name for each in read_names(saved(text)).invitees] == NAMES


@pytest.mark.parametrize(
    ("text", "column", "names"),
    [
        ('Name\nLee, Ann\n"Wu, Bo"\n', None, ["Lee, Ann", "Wu, Bo"]),
        ("Lee, Jr.\nBo\nCy\n", None, ["Lee, Jr.", "Bo", "Cy"]),
        ("Student 1\nStudent 2\n", None, ["Student 1", "Student 2"]),
        ("007\n008\n", None, ["007", "008"]),
        ("No.,E-mail\n1,a@b.c\n", None, ["a@b.c"]),
        ("Klasse;Schüler\n3b;Ann\n", "schüler", ["Ann"]),
    ],
)
def test_names_are_not_taken_for_headings_or_columns(saved, text, column, names):
    assert [each.name for each in read_names(saved(text), column).invitees] == names


@pytest.mark.parametrize(
    ("content", "column", "cause"),
    [
        ("Name\n", None, "has 0 names"),
        ("", None, "has 0 names"),
        ("Ann\n" * 513, None, "has 513 names"),
        ("id,name\n1,Ann\n2,\n", None, "names.csv:3: this row has no name"),
        ("Name\nAnn\n", "Pupil", "no heading 'Pupil'"),
        ("Zoë\n".encode("cp1252"), None, "not UTF-8"),
        ("Ann\n".encode("utf-16-le"), None, "not UTF-8"),
    ],
)
def test_a_list_that_cannot_be_used_is_refused_with_its_cause(saved, content, column, cause):
    with pytest.raises(Refusal, match=cause):
        read_names(saved(content), column)


def test_the_codes_keep_names_as_text_and_read_back(saved):
    names = ["=1+1", "Ann;=2", "007", "'Bo", "李"]
    listed = read_names(saved("name;email\n" + "".join(f'"{n}";+a@b.c\n' for n in names)))
    codes = [InvitationCode(number=n, code="C", link="http://x/tournaments/t#C") for n in range(5)]
    written = codes_file(listed, codes)
    rows = list(csv.reader(io.StringIO(written.decode("utf-8-sig")), delimiter=";"))
    assert written.startswith(b"\xef\xbb\xbf")
    assert [row[0] for row in rows] == ["name", "'=1+1", "Ann;=2", "'007", "''Bo", "李"]
    assert rows[1][1] == "'+a@b.c"
    assert names_by_invitation(saved(written), "t") == dict(enumerate(names))
    with pytest.raises(Refusal, match="not a file of this tournament's codes"):
        names_by_invitation(saved(written), "another")


def test_a_deadline_is_a_time_or_a_span():
    now = datetime(2030, 1, 1, tzinfo=UTC)
    assert deadline_from("2030-01-01 11:00+09:00", now) == now + timedelta(hours=2)
    assert deadline_from("2H", now) == now + timedelta(hours=2)
    assert deadline_from("2030-01-01T11:00", now) == datetime(2030, 1, 1, 11).astimezone()
    for text in ("2030-01-02", "tomorrow", "01/02/2030 18:00", "0001-01-01T00:00+09:00"):
        with pytest.raises(Refusal, match="is not a deadline"):
            deadline_from(text, now)
