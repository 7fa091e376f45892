"""An agent on a real PTY, with and without a person watching."""

import asyncio
import signal
import sys

import pytest

from tests.harness import eventually
from tests.workspace.people import UNKNOWN_REQUEST, Terminal, is_alive

POINTER = "[wulin] Read replies/a.md now."
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs a subreaper")


async def at_prompt(workspace):
    terminal = Terminal(workspace, *workspace.scripted())
    await terminal.sees("ask> ")
    return terminal


async def answer_and_give_time_to_type(workspace):
    workspace.drop("a.json", UNKNOWN_REQUEST)
    await workspace.reply("a")
    await asyncio.sleep(1.2)


async def test_headless_a_reply_from_before_the_start_is_pointed_to_once_the_agent_is_ready(
    offline,
):
    offline.drop("a.json", UNKNOWN_REQUEST)
    offline.start(*offline.scripted())
    assert await offline.heard(1) == [POINTER]
    assert b"starting" in (offline / "transcript.log").read_bytes()


async def test_a_file_name_never_reaches_the_agent_as_keys(offline):
    offline.start(*offline.scripted())
    offline.drop("x\r!touch owned\r\x1b[201~@mail.json", UNKNOWN_REQUEST)
    assert await offline.heard(1) == ["[wulin] Read what is new in the replies folder now."]


async def test_the_plain_profile_suits_a_program_that_reads_lines(offline):
    offline.drop("a.json", UNKNOWN_REQUEST)
    script = 'echo ready; read line; echo "$line $WULIN_OPERATOR_TOKEN" > heard.txt; exit 5'
    status, _ = await offline.run("--", "sh", "-c", script, env={"WULIN_OPERATOR_TOKEN": "secret"})
    assert (status, offline.lines("heard.txt")) == (5, [f"{POINTER} "])


async def test_what_an_agent_drops_as_it_exits_is_answered(offline):
    status, _ = await offline.run("--", "sh", "-c", f"echo '{UNKNOWN_REQUEST}' > mailbox/a.json")
    assert (status, offline.answer("a")["ok"]) == (0, False)


async def test_the_person_types_resizes_and_quits(offline):
    terminal = await at_prompt(offline)
    terminal.press("你好\r")
    assert await offline.heard(1) == ["你好"]
    terminal.resize(70, 20)
    await eventually(lambda: offline.lines("sizes.txt") == ["(100, 30)", "(70, 20)"])
    terminal.press("flood\r")
    await offline.heard(2)
    terminal.press("quit\r")
    assert await terminal.status() == 7
    await terminal.sees("\x1b[?1049l")
    assert b"0123456789" * 200_000 in terminal.shown
    assert terminal.settings() == terminal.settings_before


async def test_nothing_is_typed_while_the_person_is_in_mid_line(offline):
    terminal = await at_prompt(offline)
    terminal.press("half a")
    await terminal.sees("half a")
    await answer_and_give_time_to_type(offline)
    terminal.press(" thought\r")
    assert await offline.heard(2) == ["half a thought", POINTER]


async def test_nothing_is_typed_while_the_agent_works(offline):
    terminal = await at_prompt(offline)
    terminal.press("work\r")
    await terminal.sees("working")
    await answer_and_give_time_to_type(offline)
    (offline / "finish").touch()
    await offline.heard(2)
    terminal.press("next\r")
    assert await offline.heard(3) == ["work", POINTER, "next"]


async def test_a_menu_is_left_to_the_person_and_their_answer_begins_no_line(offline):
    terminal = await at_prompt(offline)
    terminal.press("menu\r")
    await terminal.sees("Allow it")
    await answer_and_give_time_to_type(offline)
    terminal.press("n")
    assert await offline.heard(3) == ["menu", "answer b'n'", POINTER]


@linux_only
@pytest.mark.parametrize("ending", ["ctrl-c", signal.SIGTERM, signal.SIGKILL], ids=str)
async def test_however_it_ends_the_terminal_is_restored_and_no_child_is_left(offline, ending):
    terminal = await at_prompt(offline)
    terminal.press("detach\r")
    children = [
        *await eventually(lambda: offline.lines("detached.pid")),
        *offline.lines("pids.txt"),
    ]
    assert all(map(is_alive, children))
    assert terminal.settings() != terminal.settings_before
    terminal.press("\x03") if ending == "ctrl-c" else terminal.process.send_signal(ending)
    await terminal.status()
    if ending == signal.SIGKILL:
        await eventually(lambda: not any(map(is_alive, children)))
    assert not any(map(is_alive, children))
    assert terminal.settings() == terminal.settings_before
    await terminal.sees("\x1b[?25h")


async def test_a_second_run_in_the_same_folder_is_refused(offline):
    assert "Serving" in offline.start().stdout.readline()
    status, output = await offline.run("--once")
    assert (status, "Another `wulin workspace run`" in output) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--", "no-such-agent"], "no-such-agent is not a program"),
        (["--once", "--", "sh"], "--once only serves the mailbox"),
        (["--profile", "nobody", "--", "sh"], "claude, codex, plain"),
    ],
)
async def test_a_bad_command_line_names_its_cause(offline, arguments, cause):
    status, output = await offline.run(*arguments)
    assert (status, cause in output) == (1, True), output
