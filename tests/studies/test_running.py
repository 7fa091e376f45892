"""Whole studies, with real terminals and a stand-in for the models' provider."""

import asyncio
import json
import signal
import sys
from types import SimpleNamespace

import msgspec
import psutil
import pytest

from tests.harness import clean_environment, eventually
from tests.story.provider import fails, hangs, running_provider, says
from wulin.commands.study import new
from wulin.local.folder import DataFolder
from wulin.study import model, records, running
from wulin.study.records import ResultsFolder
from wulin.study.settings import read_study
from wulin_sandbox.starter import starter_code
from wulin_schemas.problems import Refusal
from wulin_schemas.study import StudyReport
from wulin_text.study import study_lines

SMALL = 'maps = "huashan"\nsets = 1\nrated_against = "shaolin_novice"\n'
STARTER = starter_code("chunyang")
BROKEN = "function onIdle(me) {\n  me.wait(;\n}"

# The real command, but for its own server, whose start takes longer than all the rest.
WITH_THE_TESTS_SERVER = """
import asyncio, contextlib, os, wulin.main, wulin.study.running
server = lambda: asyncio.sleep(0, os.environ["SERVER"])
wulin.study.running.own_server = lambda *_: contextlib.nullcontext(server)
wulin.main.main()
"""


def version(mark):
    return f"// {mark}\n{STARTER}"


def shell(name, script):
    return f"[[contestant]]\nname = '{name}'\ncommand = {json.dumps(['sh', '-c', script])}\n"


@pytest.fixture
async def models():
    """`models.add(name, *answers)` gives a contestant's table. Its last answer repeats."""
    async with running_provider() as provider:
        plans = {}

        def add(name, *answers, more=""):
            plans[name] = list(answers)
            where = f"model = 'openai/{name}'\napi_base = '{provider.url}/v1'"
            return f"[[contestant]]\nname = '{name}'\n{where}\n{more}\n"

        def answer(request):
            plan = plans[request["model"]]
            planned = plan.pop(0) if plan[1:] else plan[0]
            return planned(request) if callable(planned) else planned

        provider.add, provider.otherwise = add, answer
        provider.heard = lambda name: [
            each["messages"] for each in provider.requests if each["model"] == name
        ]
        yield provider


@pytest.fixture
async def run(start, environment, tmp_path, monkeypatch):
    """Runs the study in this text, on a server in this process."""
    monkeypatch.setattr(model, "FIRST_PAUSE_S", 0.01)
    for name in ("arena-sim", "replay-store", "gateway"):
        await start(name, rate_limits=False, awaited_services="arena-sim,replay-store")

    async def server():
        return environment["WULIN_URL"]

    async def run(text, out="out", **options):
        (tmp_path / "study.toml").write_text(SMALL + text, encoding="utf-8")
        study = read_study(tmp_path / "study.toml")
        folder = ResultsFolder(tmp_path / out, study)
        with folder.claimed():
            options |= {"workers": 1, "tell": print}
            return await running.run_study(study, tmp_path, folder, server, **options)

    return run


def turns_of(report, name):
    rounds = report.runs[0].rounds
    return [turn for each in rounds for turn in each.turns if turn.contestant == name]


async def test_terminal_agents_that_improve_fail_or_do_nothing(run, tmp_path):
    new(tmp_path)
    script = (
        "[[contestant]]\nname = '{0}'\ncommand = '{{python}} {{study}}/scripted_agent.py {0}'\n"
    )
    report = await run(
        "rounds = 3\n"
        + script.format("planner")
        + script.format("careless")
        + shell("<b>空</b>", "true")
    )
    planner, careless, empty = (turns_of(report, n) for n in ("planner", "careless", "<b>空</b>"))
    assert [turn.notes.split()[-1] for turn in planner] == ["dodge", "strikeWhenPinned", "findWay"]
    assert "\n+function findWay(" in planner[2].diff
    assert [turn.ending for turn in careless] == ["finished", "finished", "crashed"]
    assert careless[2].detail.startswith("exit 1: The careless contestant has crashed")
    assert [each.code for each in careless[1].invalid] == ["syntax_error"]
    assert STARTER != careless[0].code == careless[1].code == careless[2].code
    assert {(turn.code, turn.diff, turn.submissions) for turn in empty} == {(STARTER, "", 0)}
    totals = {
        c.name: (c.invalid_submissions, c.rounds_without_submission) for c in report.contestants
    }
    assert totals == {"planner": (0, 0), "careless": (1, 2), "<b>空</b>": (0, 3)}
    assert [each.wins + each.draws + each.losses for each in report.head_to_head] == [6, 6, 6]
    assert "Crashed in 1 of 3 rounds: careless" in study_lines(report)

    out = tmp_path / "out"
    assert msgspec.json.decode((out / "report.json").read_bytes(), type=StudyReport) == report
    page = (out / "report.html").read_text(encoding="utf-8")
    assert page.count("It submitted nothing valid, and kept its last version.") == 5
    assert "&lt;b&gt;空" in page
    assert "<b>空" not in page

    folders = sorted((out / "workspaces/chunyang-1").iterdir())
    tokens = {json.loads((f / ".wulin/fighter.json").read_bytes())["token"] for f in folders}
    assert len(tokens) == 3
    assert "careless (you)" in (folders[1] / "results/round-3.md").read_text(encoding="utf-8")
    knows = [
        any(b"function strikeWhenPinned" in f.read_bytes() for f in own.rglob("*") if f.is_file())
        for own in folders
    ]
    assert knows == [True, False, False]


async def test_whoever_hangs_or_wrecks_its_folder_stops_nobody(run, models, tmp_path):
    report = await run(
        "rounds = 1\n[budget]\nseconds = 2\n"
        + shell("hangs", "echo $$ > pid; exec sleep 600")
        + models.add("silent", hangs)
    )
    for name in ("hangs", "silent"):
        [turn] = turns_of(report, name)
        assert (turn.ending, turn.code) == ("out_of_time", STARTER)
    assert "Ran out of time" in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    [pid] = tmp_path.glob("out/workspaces/*/*/pid")
    assert not psutil.pid_exists(int(pid.read_text()))

    # The study makes a missing mailbox again, and may do so between these two commands.
    wreck = "until [ -f mailbox ]; do rm -r mailbox; touch mailbox; done"
    wrecker = shell("wrecker", f"rm -r .wulin; {wreck}")
    # Like an interactive agent, it waits to be told, and never exits.
    waiter = shell("waiter", 'echo hi; read line; echo "$line" >> NOTES.md; touch DONE; sleep 600')
    report = await run(f"rounds = 2\n{wrecker}{waiter}", out="wrecked")
    last = turns_of(report, "waiter")[1]
    assert (last.ending, last.notes.count("TASK.md")) == ("finished", 2)
    verdicts = [(turn.ending, turn.detail[:34]) for turn in turns_of(report, "wrecker")]
    assert verdicts == [("crashed", "mailbox in . must be a real folder")] * 2


async def test_models_and_their_budgets(run, models, tmp_path):
    trial = "try_code", {"code": STARTER, "opponent": "shaolin_novice"}
    reads = says(None, ("read_guide", {"section": "Maps"}))
    report = await run(
        "rounds = 1\n[budget]\ntrials = 1\nmatches_per_trial = 2\nmodel_calls = 4\n"
        + models.add(
            "tools",
            says(None, ("try_code", {"code": STARTER, "opponent": "a-rival"}), trial, trial),
            says(None, ("submit", {"code": BROKEN}), ("submit", "{"), ("no such tool", {})),
            says(
                None, ("submit", {"code": version("mine")}), ("write_notes", {"text": "n" * 16_001})
            ),
            says(f"I wrote:\n```js\n{BROKEN}\n```"),
            more="usd_per_million_tokens = [10, 30]",
        )
        + models.add("prose", says(f"Here:\r\n```js \r\n{version('prose')}\r\n```\r\nEnjoy."))
        + models.add("mute", says(""))
        + models.add("endless", reads)
        + models.add("costly", says(None, *[("write_notes", {"text": ""})] * 9, tokens=199_990))
        + models.add("down", fails(500, "on fire"))
        + models.add("busy", fails(429), says("No.")),
        keep_going=True,
    )
    turns = {turn.contestant: turn for turn in report.runs[0].rounds[0].turns}
    assert {name: (t.ending, t.spent.model_calls, t.submissions) for name, t in turns.items()} == {
        "tools": ("finished", 4, 1),
        "prose": ("finished", 1, 1),
        "mute": ("finished", 2, 0),
        "endless": ("out_of_calls", 4, 0),
        "costly": ("out_of_tokens", 1, 0),
        "down": ("provider_failed", 0, 0),
        "busy": ("finished", 2, 0),
    }
    own, told = (
        turns["tools"],
        [m["content"] for m in models.heard("tools")[-1] if m["role"] == "tool"],
    )
    assert (own.code, len(own.notes)) == (version("mine"), 16_000)
    assert [(e.code, e.line) for e in own.invalid] == [
        ("syntax_error", 2),
        ("malformed_arguments", None),
    ]
    assert (own.spent.trials, own.spent.trials_refused) == (1, 1)
    assert (own.spent.tokens, own.spent.usd) == (400, 0.004)
    assert told[0].startswith("Refused, not_in_study")
    assert "## You, in 2 matches" in told[1]
    assert told[2].startswith("Refused, out_of_trials")
    assert models.heard("endless")[1][-1]["content"].startswith("## Maps")
    record = json.loads(next(tmp_path.glob("out/turns/*/*/*-costly.json")).read_bytes())
    assert [message["role"] for message in record["messages"]].count("tool") == 8
    assert "on fire" in turns["down"].detail
    assert (len(models.heard("down")), turns["down"].spent.unanswered_calls) == (3, 3)


async def test_a_providers_outage_costs_no_turn_and_no_second_answer(run, models, monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)

    async def pause(seconds):
        """A long one lasts until the turn's time is up."""
        if seconds >= 60:
            clock.now += 600
            raise TimeoutError

    monkeypatch.setattr(records, "time", clock)
    monkeypatch.setattr(model, "asyncio", SimpleNamespace(timeout=asyncio.timeout, sleep=pause))
    notes = says(None, ("write_notes", {"text": "kept"}))
    outage = *[fails(500, "on fire")] * 3, fails(400, "credit balance is too low")
    busy = fails(503, "overloaded", **{"retry-after": "60"})
    text = (
        "rounds = 1\n"
        + models.add("ann", notes, *outage, busy, says(f"```js\n{version('back')}\n```"))
        + models.add("bo", says(f"```js\n{version('bo')}\n```"))
        + models.add("filtered", fails(400, "content policy"))
    )
    for cause in ("on fire", "credit balance", "overloaded"):
        with pytest.raises(Refusal, match=f"(?s)ann's provider failed.*{cause}.*--keep-going"):
            await run(text)
    report = await run(text)
    [ann], [filtered] = turns_of(report, "ann"), turns_of(report, "filtered")
    assert (ann.ending, ann.notes, ann.spent.model_calls) == ("finished", "kept", 2)
    assert (ann.code.splitlines()[0], ann.spent.seconds) == ("// back", 0)
    assert filtered.ending == "provider_failed"
    assert len(models.heard("bo")) == len(models.heard("filtered")) == 1


async def test_a_study_goes_on_after_sigkill_and_asks_for_no_answer_twice(
    run, models, tmp_path, environment
):
    def submits(mark):
        return says(
            None, ("submit", {"code": version(mark)}), ("write_notes", {"text": f"{mark}!"})
        )

    done = says("Done.")
    text = "rounds = 2\n" + "".join(
        [
            models.add("ann", submits("ann 1"), done, submits("ann 2"), hangs, fails(401), done),
            models.add("bo", submits("bo 1"), done, submits("bo 2"), done, fails(400)),
        ]
    )
    (tmp_path / "study.toml").write_text(f"at_once = 1\n{SMALL}{text}", encoding="utf-8")
    command = sys.executable, "-c", WITH_THE_TESTS_SERVER, "study", "run", "--out", "out"
    variables = clean_environment() | {"SERVER": environment["WULIN_URL"]}
    study = await asyncio.create_subprocess_exec(*command, cwd=tmp_path, env=variables)
    try:
        await eventually(lambda: models.heard("ann")[3:] or study.returncode, timeout_s=240)
    finally:
        study.kill()
    assert await study.wait() == -signal.SIGKILL

    with pytest.raises(Refusal, match="ann's provider refuses the key"):
        await run(text)
    report = await run(text)
    ann, bo = models.heard("ann"), models.heard("bo")
    # Only the call that had no answer is made again, and it is made as it was.
    assert (len(ann), len(bo)) == (6, 4)
    assert ann[3] == ann[4] == ann[5]
    assert [len({json.dumps(each) for each in own}) for own in (ann, bo)] == [4, 4]
    last = turns_of(report, "ann")[1]
    assert (last.code, last.submissions) == (version("ann 2"), 1)
    assert (last.spent.model_calls, last.spent.unanswered_calls, last.spent.tokens) == (2, 1, 200)

    second_round = ann[2][1]["content"]
    assert all(part in second_round for part in ("ann (you)", "ann 1!", "// ann 1"))
    assert "bo 1" not in json.dumps(ann)
    assert await run(text) == report
    assert len(models.requests) == 10


async def test_the_studys_own_server_starts_when_needed_and_ends_with_it(tmp_path, monkeypatch):
    monkeypatch.setattr(running, "_SERVICES", ())
    data, said = DataFolder(tmp_path / "server"), []
    async with running.own_server(data.path, 1, said.append) as server:
        assert not data.exists()
        assert await server() == await server()
        assert data.is_in_use()
    assert not data.is_in_use()
    assert len(said) == 1
