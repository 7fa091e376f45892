"""The manual agrees with the code, and has no broken link."""

import re

from tests.manual.limits import AREAS, fill
from tests.manual.tables import MARKED, PAGES, PARTS, ROOT, up_to_date


def read(file):
    return file.read_text(encoding="utf-8")


def prose(page):
    return re.sub(r"```.*?```|`[^`\n]*\]\([^`\n]*`", "", read(page), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def test_every_generated_part_is_in_the_manual_and_up_to_date():
    assert sorted(name for page in PAGES for name in MARKED.findall(read(page))) == sorted(PARTS)
    for page in PAGES:
        assert read(page) == up_to_date(page), f"{page.name} is stale: run `make docs`"


def test_a_limit_is_given_in_its_unit():
    text = "{wulin_sandbox.limits.SOURCE_BYTES KiB}, {wulin_sandbox.limits.CALL_STEPS} steps"
    assert fill(text) == "128 KiB, 500,000 steps"


def test_every_limit_names_a_test_that_exists():
    limits = [row for rows in AREAS.values() for row in rows]
    assert limits
    for row in limits:
        assert row["tests"], row["input"]
        for file, test in (name.split("::") for name in row["tests"]):
            assert f"def {test}(" in read(ROOT / "tests" / file), row["input"]


def test_every_link_leads_somewhere():
    broken = [
        f"{page.name}: {file.name}#{anchor}"
        for page in PAGES
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_manual_is_no_longer_than_the_first_releases():
    assert sum(len(read(page).split()) for page in PAGES) <= 24_000


def test_the_readme_leads_to_every_page():
    readme, *pages = PAGES
    assert {page.resolve() for page in pages} <= {file for file, _ in links(readme)}


def test_every_page_that_the_code_names_exists():
    folders = ("libs", "services", "schemas", "deploy", "k8s")
    files = [
        file
        for folder in folders
        for file in (ROOT / folder).rglob("*")
        if file.suffix in (".py", ".yaml", ".env", ".html")
    ]
    # /docs/agent.md, with its slash, is a route.
    named = {name for file in files for name in re.findall(r"(?<!/)docs/[\w-]+\.md", read(file))}
    assert "docs/runbook.md" in named
    assert [name for name in named if not (ROOT / name).exists()] == []
