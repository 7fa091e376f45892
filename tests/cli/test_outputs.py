"""No command overwrites a file of another kind."""

import asyncio

import pytest

from tests.harness import wulin
from wulin.outputs import BACKUP, BOT_TYPES, EXPORT, REPLAY_PAGE, Output
from wulin_schemas.problems import Refusal
from wulin_workspace.creating import set_up_workspace
from wulin_workspace.folder import Folder
from wulin_workspace.goal import Goal

FIGHT = "fight chunyang_novice badao_novice"
MINE = "function onIdle(me) { me.wait(); }\n"


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("b.js", f"{FIGHT} --html b.js"),
        ("b.js", "rematch a-match b.js --html b.js --token fighter.a.b --server nowhere"),
        ("b.js", "backup b.js"),
        ("b.js", "audit export b.js"),
        ("b.js", "new b.js"),
        ("wulin.d.ts", "new a.js"),
        ("world.yaml", "world new ."),
        ("walkthrough.txt", "pal demo ."),
        ("nats.conf", "up --data ."),
    ],
)
def test_a_command_refuses_and_the_file_stays(tmp_path, name, command):
    (tmp_path / name).write_text(MINE)
    done = wulin(*command.split(), cwd=tmp_path, timeout=120)
    assert done.returncode == 1 and ("exists" in done.stderr or "not empty" in done.stderr)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {name: MINE}


async def test_each_kind_replaces_its_own_and_no_other_by_any_name(start, environment, tmp_path):
    files = {BACKUP: "backup", EXPORT: "export", REPLAY_PAGE: "page", BOT_TYPES: "wulin.d.ts"}
    (key := tmp_path / "seal.key").write_text("ab" * 32)
    for name in ("vault", "replay-store"):
        await start(name, seal_key_file=key)
    settings = environment | {"WULIN_SEAL_KEY_FILE": str(key)}
    for command in ("backup backup", "audit export export", "new", f"{FIGHT} --html page"):
        done = await asyncio.to_thread(wulin, *command.split(), env=settings, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
    for kind, own in files.items():
        Output(tmp_path / own, kind)
        for other in {*files.values(), "fighter.js", "seal.key"} - {own}:
            (link := tmp_path / "link").unlink(missing_ok=True)
            link.symlink_to(tmp_path / other)
            with pytest.raises(Refusal, match="stays as it is"):
                Output(link, kind)


async def test_a_workspace_leaves_a_projects_own_files_alone(arena, environment, tmp_path):
    (root := tmp_path / "project").mkdir()
    for name in ("guide.md", "wulin.d.ts"):
        (root / name).write_text(MINE)
        with pytest.raises(Refusal, match=f"{name} exists"):
            await set_up_workspace(root, environment["WULIN_URL"], "Li", None, None)
        assert [file.read_text() for file in root.iterdir()] == [MINE]
        (root / name).unlink()
    for _ in range(2):
        await set_up_workspace(root, environment["WULIN_URL"], "Li", None, None)
        Goal("badao_novice", 1, None, Folder(root), print)
    (root / "TASK.md").write_text(MINE)
    with pytest.raises(Refusal, match=r"TASK\.md exists"):
        Goal("badao_novice", 1, None, Folder(root), print)
    assert (root / "TASK.md").read_text() == MINE
