"""The parts of the bridge that need no engine, under the address and behaviour sanitizers."""

import json
import random
import re
import shutil
import socket
import stat
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.harness import ROOT, eventually
from wulin_pal_engine.compiling import HOOKS_HEADER, SOURCES, hooked_functions
from wulin_paladin.wire import KEYS, PROTOCOL


@pytest.fixture(scope="session")
def harness(tmp_path_factory):
    if not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    program = tmp_path_factory.mktemp("harness") / "harness"
    parts = [SOURCES / f"{name}.c" for name in ("server", "request", "json", "clock")]
    flags = ["-std=gnu11", "-g", "-Wall", "-Wextra", "-Werror", "-pthread", f"-I{SOURCES}"]
    flags += ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    main = Path(__file__).with_name("bridge_harness.c")
    subprocess.run(["cc", *flags, main, *parts, "-o", program], check=True)
    return program


@pytest.fixture
def bridge(harness, short_tmp):
    path = Path(short_tmp) / "bridge.sock"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    process = subprocess.Popen([harness, path], **pipes)
    assert process.stdout.readline() == b"listening\n"
    yield path
    assert process.poll() is None
    # Closing its standard input ends it, even when the game hangs.
    assert process.communicate(timeout=60)[1] == b""
    assert process.returncode == 0


class Line:
    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(60)
        self.socket.connect(str(path))
        self.answers = self.socket.makefile("rb")

    def ask(self, request=b""):
        with suppress(BrokenPipeError):
            self.socket.sendall(request)
        return json.loads(self.answers.readline())

    def close(self):
        self.answers.close()
        self.socket.close()


def test_the_socket_is_its_owners_alone_and_takes_one_client(bridge):
    assert stat.S_IMODE(bridge.stat().st_mode) == 0o600
    first = Line(bridge)
    assert first.ask(b"wait\n")["clock_ms"] == 100
    assert Line(bridge).ask() == {"type": "error", "reason": "another_client"}
    first.close()
    assert Line(bridge).ask(b"wait\r\n")["clock_ms"] == 200


def test_every_key_has_a_bit_of_its_own_and_text_survives(bridge):
    line = Line(bridge)
    answers = [line.ask(f"key {key}\n".encode()) for key in KEYS if key != "flee"]
    assert {answer["key"] for answer in answers} == {1 << bit for bit in range(18) if bit != 13}
    assert answers[0]["text"] == '"\\\n山\U00020000\ufffd'


def test_each_bad_line_gets_one_error_and_moves_nothing(bridge):
    line, dice = Line(bridge), random.Random(1)
    noise = [dice.randbytes(dice.randrange(257)).replace(b"\n", b"%") for _ in range(300)]
    for bad in [b"", b"key", b"key up down", b"wait\0", b"x" * 256, *noise]:
        assert line.ask(bad + b"\n")["unknown"]
    assert line.ask(b"x" * 257)["too_long"]
    assert line.ask(b"wait" * 1_000_000 + b"\nstate\n")["clock_ms"] == 0


def test_a_client_that_vanishes_leaves_nothing_to_the_next(bridge):
    for parting in (b"key u", b"screen\n" * 20, b"x" * 1000, b""):
        line = Line(bridge)
        line.socket.sendall(parting)
        line.close()
        successor = Line(bridge)
        answer = successor.ask(b"state\n")
        assert (answer["unknown"], answer["pixels"], answer["clock_ms"]) == (False, "", 0)
        successor.close()


async def test_a_client_that_never_reads_is_hung_up_on(bridge):
    deaf = Line(bridge)
    deaf.socket.sendall(b"screen\n" * 100)
    await eventually(lambda: "clock_ms" in Line(bridge).ask(b"state\n"))


def test_a_client_that_has_sent_everything_still_gets_its_answers(bridge):
    line = Line(bridge)
    line.socket.sendall(b"wait\nwait\n")
    line.socket.shutdown(socket.SHUT_WR)
    assert [json.loads(answer)["clock_ms"] for answer in line.answers] == [100, 200]


async def test_liveness_answers_while_the_game_hangs(bridge):
    line = Line(bridge)
    line.ask(b"state\n")
    assert line.ask(b"status\n")["busy"] is False
    line.socket.sendall(b"key flee\nkey up\nkey up\n")
    await eventually(lambda: line.ask(b"status\n")["busy_ms"] > 200)
    status = line.ask(b"status\n")
    assert (status["busy"], status["keys_queued"]) == (True, 2)
    assert status["frame_ms"] > 150
    assert line.ask(b"wait\n" * 255) == {"type": "error", "reason": "queue_full"}


def test_with_fast_forward_off_game_time_takes_real_time(bridge):
    line = Line(bridge)
    line.ask(b"fast off\n")
    answers = [line.ask(b"wait\n") for _ in range(4)]
    assert answers[-1]["clock_ms"] == 400
    assert answers[-1]["began_ms"] - answers[0]["began_ms"] >= 290


def test_both_routes_and_the_manual_name_the_same_hooks():
    hooks = set(hooked_functions())
    assert set(re.findall(r"WULIN_HOOK\((\w+)\)", (SOURCES / "hooks.c").read_text())) == hooks
    assert set(re.findall(r"#define (\w+)\S* wulin_\1", HOOKS_HEADER.read_text())) == hooks
    manual = (ROOT / "docs" / "paladin-engine.md").read_text(encoding="utf-8")
    engines_own = {name for name in hooks if name.startswith(("PAL_", "UTIL_"))}
    # The file that defines PAL_PlayAVI does not include main.h, and so needs no line.
    assert set(re.findall(r"#undef (\w+)", manual)) == engines_own - {"PAL_PlayAVI"}
    assert f"#define BRIDGE_PROTOCOL {PROTOCOL}\n" in (SOURCES / "bridge.h").read_text()
