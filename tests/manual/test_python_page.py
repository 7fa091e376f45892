"""docs/python.md names only what exists, and its example runs."""

import pkgutil
import re
import subprocess
import sys

from tests.harness import ROOT

PAGE = (ROOT / "docs/python.md").read_text(encoding="utf-8")


def test_every_name_imports_and_has_the_members_that_its_row_names():
    names = re.findall(r"`(wulin[\w.]*)`", PAGE)
    assert "wulin.client.Client" in names
    for name in names:
        pkgutil.resolve_name(name)
    for name, purpose in re.findall(r"^\| `(wulin[\w.]*)` \| (.*)", PAGE, re.MULTILINE):
        for member in set(re.findall(r"`([a-z]+)`", purpose)) - {"wire"}:
            assert hasattr(pkgutil.resolve_name(name), member), f"{name}.{member}"


def test_the_example_plays_a_match():
    [example] = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    printed = subprocess.check_output([sys.executable, "-c", example], text=True)
    assert re.fullmatch(r"Winner: a\nHP left: [1-9]\d*\n", printed)
