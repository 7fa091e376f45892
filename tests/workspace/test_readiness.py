"""Reading the agent's screen and the person's keys."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wulin_schemas.problems import Refusal
from wulin_workspace import typed_lines
from wulin_workspace.folder import Folder
from wulin_workspace.terminal.keyboard import Keyboard
from wulin_workspace.terminal.profile import choose_profile
from wulin_workspace.terminal.screen import Screen
from wulin_workspace.transcript import MAX_BYTES, Transcript


@pytest.mark.parametrize(
    ("keys", "mid_line"),
    [
        ("hello", True),
        ("hello\r", False),
        ("hello\rwor", True),
        ("你好\x7f", True),
        ("你好\x7f\x7f", False),
        ("hello\x15", False),
        ("hello\x03", False),
        ("he\t\x7f\x7f", True),
        ("one\\\r", True),
        ("one\n", True),
        ("one\x1b\r", True),
        ("\x1b[A", True),
        ("\x1b[200~one\rtwo\r\x1b[201~", True),
        ("\x1b[200~one\x1b[201~\r", False),
        ("\x1b[12;1R\x1b[?62;4c\x1b]11;rgb:0000/0000/0000\x1b\\\x1b[I\x1b[<0;3;4M\x1b[?7u", False),
        ("\x1b[97u", True),
        ("a\x1b[13u\x1b[97;1:3u", False),
        ("a\x1b[13;2u", True),
        ("a\x1b[27;2;13~", True),
        ("a\x1b[99;5u", False),
    ],
)
@pytest.mark.parametrize("step", [1, 1000])
def test_mid_line(keys, mid_line, step):
    keyboard, data = Keyboard(), keys.encode()
    for start in range(0, len(data), step):
        keyboard.feed(data[start : start + step], now_s=0)
    assert keyboard.is_mid_line == mid_line


def test_a_key_after_the_escape_key_is_a_key():
    keyboard = Keyboard()
    keyboard.feed(b"\x1b", now_s=0)
    keyboard.feed(b"a", now_s=1)
    assert keyboard.is_mid_line


def test_the_screen_shows_what_is_left_after_redrawing():
    screen = Screen(20, 3)
    screen.feed("old\r\n\x1b[>4;2m\x1b[?u\x1b[38:2::1:2:3mbusy\x1b[1S\r\x1b[2K› 武林".encode())
    assert screen.text() == "busy\n› 武林\n"
    assert screen.feed(b"\x1b[") + screen.feed(b"6n\x1b[c") == b"\x1b[2;7R\x1b[?1;2c"


FRAGMENTS = [
    "\x1b",
    "[",
    "?",
    ";",
    "0",
    "3",
    "99999",
    "武",
    "\u0301",
    "\x9b",
    *"HJKrSTLMP@hl\n\r\t",
]


@given(st.lists(st.lists(st.sampled_from(FRAGMENTS)).map("".join).map(str.encode) | st.binary()))
def test_no_output_and_no_keys_can_break_us(chunks):
    screen, keyboard = Screen(10, 4), Keyboard()
    for chunk in chunks:
        screen.feed(chunk)
        keyboard.feed(chunk, now_s=0)
        assert screen.text().count("\n") == 3


@given(st.lists(st.text(), min_size=1))
def test_a_pointer_is_one_short_plain_line(stems):
    line = typed_lines.to_replies(stems)
    assert line.startswith("[wulin] ") and line.endswith(" now.")
    assert line.isprintable() and not set(line) & set("!@$`;|&<>'\"\\")
    assert len(line.encode()) < 1000


def test_a_profile_is_chosen_by_the_programs_name():
    codex = choose_profile(None, "/opt/bin/codex")
    assert codex.command_line(["codex", "resume"]) == ["codex", "--no-daemon", "resume"]
    assert codex.command_line(["codex", "--no-daemon"]) == ["codex", "--no-daemon"]
    assert choose_profile("codex", "npx").command_line(["npx", "codex"]) == ["npx", "codex"]
    assert choose_profile(None, "aider") == choose_profile("Plain", "codex")


def test_the_user_can_add_a_profile(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (tmp_path / "wulin/profiles").mkdir(parents=True)
    (tmp_path / "wulin/profiles/Aider.toml").write_bytes(b"\xef\xbb\xbfready = '^>$'\r\n\r\n")
    profile = choose_profile(None, "aider")
    assert profile.is_ready("hello\n>") and not profile.is_ready("hello")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("redy = 'x'", "unknown field `redy`"), ("busy = '('", "`busy` is not"), ("ready", "line 1")],
)
def test_a_bad_profile_names_its_cause(tmp_path, text, cause):
    (path := tmp_path / "mine.toml").write_text(f"{text}\n")
    with pytest.raises(Refusal, match=cause):
        choose_profile(str(path), "agent")


@pytest.mark.parametrize(
    ("agent", "screen", "ready"),
    [
        ("codex", "• Done.\n› Ask Codex\n  ? for shortcuts", True),
        ("codex", "     loading\n› Ask Codex", False),
        ("codex", "• Working (1s • esc to interrupt)\n› Ask Codex", False),
        ("codex", "› 1. Trust and continue\n  2. Back", False),
        ("claude", "● Done.\n────\n❯\n────\n  ? for shortcuts", True),
        ("claude", "────\n❯\n────\n  manual mode on · esc to interrupt", False),
        ("claude", "❯ hello\n ❯ 1. Yes\n   2. No\n tab to amend · esc to cancel", False),
        ("claude", "────\n ❯ No, exit\n   Yes\n enter to confirm · esc to cancel", False),
    ],
)
def test_the_shipped_profiles_know_their_agents_screens(agent, screen, ready):
    assert choose_profile(agent, "").is_ready(screen) == ready


def test_a_transcript_past_its_limit_starts_a_new_file(tmp_path):
    transcript = Transcript(Folder(tmp_path))
    for output in (b"a" * MAX_BYTES, b"b", b"c"):
        transcript.record(output)
    assert (tmp_path / "transcript.old.log").read_bytes().endswith(b"ab")
    assert (tmp_path / "transcript.log").read_bytes() == b"c"
