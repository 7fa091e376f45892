"""Taking files, on a real folder and a clock that the test turns."""

import json
import os
import sys

import pytest

from wulin_schemas.problems import Refusal
from wulin_workspace.folder import Folder
from wulin_workspace.mailbox import MAX_TICKETS, Answer, Mailbox
from wulin_workspace.requests import MAX_FILE_BYTES, Challenge, Status, Submit, Trial

CODE = "function onIdle(me) { me.wait(); }"
STATUS = {"type": "status"}


@pytest.fixture
def mailbox(offline):
    return Mailbox(Folder(offline.root))


def orders_after(mailbox, seconds):
    mailbox.collect(0)
    mailbox.collect(seconds)
    return [ticket.order or ticket.problem for ticket in mailbox.tickets]


def test_requests_are_taken_oldest_first_and_kept(offline, mailbox):
    offline.drop("z.js", CODE)
    offline.drop("a.json", STATUS)
    os.utime(offline / "mailbox/z.js", (1, 1))
    assert orders_after(mailbox, 1) == [Trial(code=CODE), Status()]
    assert (offline / "requests/000001-z.js").read_text() == CODE
    assert not list((offline / "mailbox").iterdir())


def test_a_file_as_windows_saves_it_reads_the_same(offline, mailbox):
    offline.drop("A.JSON", b'\xef\xbb\xbf\r\n{"Type": "Challenge",\r\n"Opponent": "x"}\r\n\r\n')
    offline.drop("B.JS", b"\xef\xbb\xbf" + CODE.encode())
    assert orders_after(mailbox, 1) == [Challenge(opponent="x"), Trial(code=CODE)]


@pytest.mark.parametrize(
    "name", [".a.js", "a.js~", "#a.js#", "a.js.swp", "a.js.tmp", "a.js.tmp.412.1766", "a.js.part"]
)
def test_an_editors_temporary_file_is_left_alone(offline, mailbox, name):
    offline.drop(name, CODE)
    assert orders_after(mailbox, 60) == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says who is writing")
def test_a_file_that_is_open_for_writing_is_never_taken(offline, mailbox):
    with (offline / "mailbox/a.js").open("w") as writer:
        print(CODE, file=writer, flush=True)
        assert orders_after(mailbox, 3600) == []
        print("// more", file=writer)
    assert orders_after(mailbox, 1) == [Trial(code=f"{CODE}\n// more\n")]


@pytest.mark.parametrize(("name", "whole"), [("a.js", CODE), ("a.json", json.dumps(STATUS))])
def test_a_file_written_in_pieces_with_pauses_is_taken_whole(offline, mailbox, name, whole):
    for length in range(len(whole)):
        offline.drop(name, whole[:length])
        assert orders_after(mailbox, 4) == [], whole[:length]
    offline.drop(name, whole)
    assert orders_after(mailbox, 1) in ([Trial(code=CODE)], [Status()])


@pytest.mark.parametrize(
    ("name", "content", "code", "cause"),
    [
        ("a.js", "", "empty_file", "is empty"),
        ("a.js", CODE.encode("utf-16"), "not_utf8", "not UTF-8"),
        ("a.js", "/" * (MAX_FILE_BYTES + 1), "file_too_large", "256 KiB"),
        ("a.txt", "hello", "unknown_kind", ".js or .json"),
        ("a.json", '{"type": "status"', "malformed_json", "truncated"),
        ("a.json", "[" * 100_000, "invalid_request", "nested too deeply"),
        ("a.json", "[]", "invalid_request", "submit, challenge, diagnosis"),
        ("a.json", {"type": "stats"}, "invalid_request", "'stats'"),
        ("a.json", '{"type": "status",\n}', "malformed_json", "trailing comma"),
        ("a.json", {"type": "challenge"}, "invalid_request", "`opponent`"),
        ("a.json", {"type": "status", "colour": 1}, "invalid_request", "`colour`"),
        ("a.json", {"type": "submit"}, "invalid_request", '"file"'),
        ("a.json", {"type": "submit", "file": "nowhere.js"}, "file_not_found", "nowhere.js"),
        ("a.json", {"type": "submit", "file": "a\0.js"}, "invalid_request", "file"),
        ("a.json", {"type": "submit", "file": "mailbox"}, "not_a_file", "regular"),
        ("a.json", {"type": "submit", "file": "../secret.js"}, "outside_workspace", "leads out"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_gets_a_reply_that_names_the_cause(offline, mailbox, name, content, code, cause):
    offline.drop(name, content)
    [problem] = orders_after(mailbox, 6)
    mailbox.reply(mailbox.tickets[0], problem)
    assert offline.answer("a")["error"]["code"] == code
    assert cause in (offline / "replies/a.md").read_text()
    assert (offline / f"requests/000001-{name}").exists()


def test_things_that_are_not_files_and_odd_names_get_replies(offline, mailbox):
    os.mkfifo(offline / "mailbox/pipe.js")
    (offline / "mailbox/folder.js").mkdir()
    (offline / "mailbox/loop.js").symlink_to("loop.js")
    offline.drop("n" * 252 + ".js", "")
    problems = orders_after(mailbox, 6)
    for ticket in list(mailbox.tickets):
        mailbox.reply(ticket, ticket.problem)
    codes = sorted(problem.code for problem in problems)
    assert codes == ["empty_file", "not_a_file", "not_a_file", "unreadable_file"]
    assert len(list((offline / "replies").glob("*.json"))) == 4


def test_links_are_followed_only_inside_the_folder(offline, mailbox, tmp_path):
    (secret := tmp_path / "secret.js").write_text(f"{CODE} // secret")
    (offline / "fighter.js").write_text(CODE)
    (offline / "outside").symlink_to(tmp_path)
    (offline / "mailbox/a.js").symlink_to("../fighter.js")
    (offline / "mailbox/b.js").symlink_to(secret)
    offline.drop("c.json", {"type": "submit", "file": "outside/secret.js"})
    inside, *outside = orders_after(mailbox, 1)
    assert inside == Trial(code=CODE)
    assert [problem.code for problem in outside] == ["outside_workspace"] * 2

    (offline / "replies").mkdir()
    for name in ("a.md", ".wulin-draft"):
        (offline / "replies" / name).symlink_to(secret)
    mailbox.reply(mailbox.tickets[0], Answer(1, "done"))
    assert secret.read_text().endswith("// secret")


@pytest.mark.parametrize("name", ["mailbox", "replies", "requests"])
def test_a_folder_that_was_swapped_for_a_link_is_refused(offline, mailbox, tmp_path, name):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (elsewhere / "a.json").write_text("mine")
    offline.drop("a.json", STATUS)
    (offline / name).mkdir(exist_ok=True)
    (offline / name).rename(offline / "was")
    (offline / name).symlink_to(elsewhere)
    with pytest.raises(Refusal, match="must be a real folder"):
        orders_after(mailbox, 6)
    assert [path.read_text() for path in elsewhere.iterdir()] == ["mine"]


def test_a_name_can_be_used_again_and_never_shows_the_old_reply(offline, mailbox):
    offline.drop("a.json", STATUS)
    orders_after(mailbox, 1)
    offline.drop("a.js", CODE)
    assert orders_after(mailbox, 1) == [Status()]
    mailbox.reply(mailbox.tickets[0], Answer("first", "First."))
    assert offline.answer("a")["result"] == "first"
    assert orders_after(mailbox, 1) == [Trial(code=CODE)]
    assert not (offline / "replies/a.json").exists()
    mailbox.reply(mailbox.tickets[0], Answer("second", ""))
    assert (offline.answer("a")["number"], offline.answer("a")["result"]) == (2, "second")
    assert "First." in (offline / "requests/000001-a.json.reply.md").read_text()


def test_a_script_that_was_dropped_can_be_named_later(offline, mailbox):
    offline.drop("v2.js", CODE)
    offline.drop("send.json", {"type": "submit", "file": "mailbox/v2.js"})
    mailbox.collect(-1)
    assert Submit(file="mailbox/v2.js", code=CODE) in orders_after(mailbox, 1)


def test_a_ticket_outlives_us_with_its_key_and_the_code_as_it_was(offline, mailbox):
    (offline / "fighter.js").write_text(CODE)
    offline.drop("a.json", {"type": "submit", "file": "fighter.js"})
    assert orders_after(mailbox, 1) == [Submit(file="fighter.js", code=CODE)]
    (offline / "fighter.js").write_text("changed")
    assert Mailbox(Folder(offline.root)).tickets == mailbox.tickets


@pytest.mark.parametrize("steps", range(10))
def test_killed_at_any_step_a_request_is_sent_under_one_key(offline, steps):
    class Killed(BaseException):
        pass

    class MortalFolder(Folder):
        left = steps

        def __getattribute__(self, name):
            if name in ("write", "move", "remove"):
                if not MortalFolder.left:
                    raise Killed
                MortalFolder.left -= 1
            return super().__getattribute__(name)

    def live(folder):
        mailbox = Mailbox(folder)
        orders_after(mailbox, 1)
        for ticket in list(mailbox.tickets):
            keys.add(ticket.key)
            mailbox.reply(ticket, Answer(1, "done"))

    keys = set()
    offline.drop("a.json", STATUS)
    with pytest.raises(Killed):
        live(MortalFolder(offline.root))
    live(Folder(offline.root))
    assert (len(keys), offline.answer("a")["ok"]) == (1, True)
    assert [path.name for path in (offline / "requests").glob("*.json")] == ["000001-a.json"]


def test_past_the_limit_files_wait_in_the_mailbox(offline, mailbox):
    for number in range(MAX_TICKETS + 1):
        offline.drop(f"{number}.json", STATUS)
    assert (len(orders_after(mailbox, 1)), len(mailbox.arrivals)) == (MAX_TICKETS, 1)


def test_a_reply_is_safe_to_cat(offline, mailbox):
    hostile = "\x1b]0;title\x07\x9b2J\r\u202e武"
    offline.drop("a.json", STATUS)
    orders_after(mailbox, 1)
    mailbox.reply(mailbox.tickets[0], Answer(hostile, hostile))
    assert offline.answer("a")["result"] == hostile
    for reply in (offline / "replies").iterdir():
        assert reply.read_bytes().decode().replace("\n", "").isprintable()
