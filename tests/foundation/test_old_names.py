"""A program that was written against a release keeps working."""

import importlib
import inspect
import pickle
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.harness import ROOT
from wulin_sandbox.script import Script
from wulin_schemas import old_names
from wulin_workspace.session import serve

RELEASES = sorted(Path(__file__).with_name("released").glob("*.txt"))


def released(listing):
    """Each module's name, with the lines of what it offered."""
    for block in re.split(r"\n(?=\S)", listing):
        module, *lines = block.strip().split("\n  ")
        yield module, lines


def fault_of(module, line):
    """Why a use of this line's name would now fail, or None."""
    path, parameters, waits = re.fullmatch(r"([\w.]+)(?:\((.*)\))?( async)?", line).groups()
    first, _, member = path.partition(".")
    if not hasattr(module, first):
        return "is gone"
    value = getattr(module, first)
    if member and not hasattr(value, member):
        return None if parameters is None and sets_member(value, member) else "is gone"
    if parameters is None:
        return None
    value = getattr(value, member) if member else value
    if isinstance(value, property):  # The old name of a method.
        value = getattr(getattr(module, first), current_member(module, first, member))
    if bool(waits) != inspect.iscoroutinefunction(value):
        return "is no longer async" if waits else "has become async"
    return fault_of_calls(inspect.signature(eval(f"lambda {parameters}: None")), value)


def current_member(module, owner, member):
    return old_names.ATTRIBUTES[module.__name__][f"{getattr(module, owner).__name__}.{member}"]


def sets_member(owner, member):
    """Whether it is a field, or one of the class's methods names it."""
    for each in owner.__mro__:
        methods = [inspect.unwrap(v) for v in vars(each).values() if inspect.isfunction(v)]
        if member in inspect.get_annotations(each):
            return True
        if any(member in method.__code__.co_names for method in methods):
            return True
    return False


def fault_of_calls(then, function):
    """Tries the shortest call, and the longest ones by position and by keyword."""
    now = inspect.signature(function)
    name = function.__qualname__ + (".__init__" if inspect.isclass(function) else "")
    renamed = old_names.ARGUMENTS.get(function.__module__, {}).get(name, {})
    named = [p for p in then.parameters.values() if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]

    def call(parameters, by_position):
        given = [(p.kind, renamed.get(p.name, p.name)) for p in parameters]
        positional = [name for kind, name in given if kind in by_position]
        keywords = {name: name for kind, name in given if kind not in by_position}
        return now.bind(*positional, **keywords).arguments

    only, either = inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD
    try:
        call([p for p in named if p.default is p.empty], [only])
        if call(named, [only]) != call(named, [only, either]):
            return f"takes its arguments in another order: {now}"
    except TypeError as error:
        return str(error)
    return None


@pytest.mark.parametrize("release", RELEASES, ids=lambda file: file.stem)
def test_all_that_a_release_offered_can_still_be_used(release):
    """To rename one of these, add it to `wulin_schemas/old_names.py`."""
    faults = [
        f"{name}.{line}: {fault}"
        for name, lines in released(release.read_text())
        for module in [importlib.import_module(name)]
        for line in lines
        if (fault := fault_of(module, line))
    ]
    assert not faults, "\n".join(faults)


class Sample:
    def __init__(self, size):
        self.size = size

    def grow(self, by, times=1): ...


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("Sample.size", None),
        ("Sample.grow(self, by)", None),
        ("Example", "is gone"),
        ("Sample.colour", "is gone"),
        ("Sample()", "missing a required argument"),
        ("Sample(length)", "missing a required argument"),
        ("Sample(size, colour=...)", "unexpected keyword"),
        ("Sample.grow(self, times, by)", "another order"),
        ("Sample.grow(self, by) async", "no longer async"),
    ],
)
def test_each_way_to_break_a_caller_is_noticed(line, fault):
    module = type(sys)("sample")
    module.Sample = Sample
    assert fault in fault_of(module, line) if fault else fault_of(module, line) is None


def test_an_old_name_is_the_same_object_as_the_new_one():
    import wulin_audit.keeping.archive
    from wulin_audit.meaning import scratch
    from wulin_sandbox.ring import Ring

    assert wulin_audit.keeping.archive is importlib.import_module("wulin_audit.backup.archive")
    assert scratch is importlib.import_module("wulin_audit.rule_checks.scratch")
    assert Ring is importlib.import_module("wulin_sandbox.job_runner").JobRunner
    assert pickle.loads(b"cwulin_sandbox.ring\nRing\n.") is Ring
    with pytest.raises(ModuleNotFoundError, match="no_such_module"):
        importlib.import_module("wulin_audit.keeping.no_such_module")


async def test_old_keywords_and_members_reach_the_new_ones():
    goal = SimpleNamespace(is_over=False)
    await serve(desk=SimpleNamespace(tick=lambda: setattr(goal, "is_over", True)), goal=goal)
    assert goal.is_over

    script = Script.__new__(Script)
    script.realm = runtime = object()
    assert script.runtime is script.realm is runtime


def test_python_runs_a_module_by_its_old_name():
    old, new = (
        subprocess.run([sys.executable, "-m", name], capture_output=True, text=True)
        for name in ("wulin_workspace.terminal.keeper", "wulin_workspace.terminal.supervisor")
    )
    assert "supervisor.py" in old.stderr
    assert (old.returncode, old.stderr) == (new.returncode, new.stderr)


def test_each_package_with_old_names_turns_them_on_itself():
    for name in {*old_names.MODULES, *old_names.ATTRIBUTES, *old_names.ARGUMENTS}:
        package = importlib.import_module(name.partition(".")[0])
        assert "\nkeep_old_names()\n" in Path(package.__file__).read_text(), package.__name__


def test_no_new_module_takes_an_old_name():
    """It could never be imported."""
    for name in old_names.MODULES:
        path = name.replace(".", "/")
        assert not [*ROOT.glob(f"[ls]*/*/{path}.py"), *ROOT.glob(f"[ls]*/*/{path}/__init__.py")]
