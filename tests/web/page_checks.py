"""What is wrong with the page that a browser shows: its layout, its language, its access."""

import re
from dataclasses import astuple
from functools import cache
from pathlib import Path

from tests.harness import ROOT
from wulin_gateway.pages.rendering import page_lexicon
from wulin_names import names
from wulin_names.words import read_words
from wulin_schemas.languages import OWN_NAMES
from wulin_story.notices import notices

SCRIPT = Path(__file__).with_suffix(".js")
AXE = ROOT / ".venv/tools/lib/node_modules/axe-core/axe.min.js"

# A list of matches in a <select> has names of any length, and shows them whole when it opens.
_MAY_BE_CUT = ".skip, .cm-editor, #rematch select"
# Each does what a button or the slider beside it does.
_POINTER_SHORTCUTS = ".stage"
_QUOTED = (
    "kbd",  # What an author must type.
    "time",  # The browser's own words.
    ".cm-editor, pre",  # Code, what it printed, and a signed note.
    ".detail[lang=en], .changes[lang=en], .prose[lang=en]",  # What the API tells agents.
    ".steps blockquote, .options, #party bdi",  # A game's own words.
    "#letters .card [lang], #letters .written",  # A letter is in its writer's language.
)
_IN_EVERY_LANGUAGE = (
    *("Wulin", "JSON", "OpenAPI", "llms.txt", "key.txt", "checkpoint.json", *OWN_NAMES.values()),
    *"武林勝和對壹貳參令符盟主封印",  # On seals.
)
_ADDRESS_OR_HASH = re.compile(r"http://[!-~]+|[\w.]+@[a-z.]+|\S+\+[0-9a-f]{8}\+\S+|[0-9a-f]{6,}")
_BLANK_OR_MARKUP = re.compile(r"\{[^}]*\}|!\[|\]\([^)]*\)|[*\n]|\w+@(?:[a-z]+(?:\.[a-z]+)*)?")

# Painting the scenery would take most of a walk's time. Text is still seen.
NO_PAINTING = """
for (const name of ["fill", "stroke", "fillRect", "drawImage", "lineTo", "ellipse", "strokeText"]) {
  CanvasRenderingContext2D.prototype[name] = () => {};
}"""

_RUN_AXE = """async () => {
  const rules = { "target-size": { enabled: true } };
  const { violations } = await axe.run({ rules, preload: false, resultTypes: ["violations"] });
  return violations.flatMap(({ id, nodes }) =>
    nodes.slice(0, 3).map((node) => `axe: ${id} at ${node.target}: ${node.failureSummary}`));
}"""


async def wait_for(page, selector):
    if not await page.evaluate("selector => pageChecks.has(selector)", selector):
        await page.locator(selector).first.wait_for()


async def layout_faults(page):
    return await page.evaluate("cut => pageChecks.layout(cut)", _MAY_BE_CUT)


async def language_faults(page, language, given=()):
    """`given` are the texts that users wrote, such as names."""
    texts = await page.evaluate("quoted => pageChecks.texts(quoted)", ", ".join(_QUOTED))
    pieces = _catalogue(language) | _pieces(given)
    return [f"in no catalogue: {text}" for text in _not_made_of(pieces, texts)]


async def access_faults(page):
    """Without axe, only the keyboard's."""
    faults = await page.evaluate("also => pageChecks.keyboard(also)", _POINTER_SHORTCUTS)
    if AXE.exists():
        await page.evaluate(f"() => {{ {AXE.read_text('utf-8')} }}")
        faults += await page.evaluate(_RUN_AXE)
    return faults


def _not_made_of(pieces, texts):
    """The letters that no piece covers. Written in a template, a word fails in some language."""
    whole = "\n".join(" ".join(text.split()) for text in texts)
    left = list(whole)
    spans = [found.span() for found in _ADDRESS_OR_HASH.finditer(whole)]
    for piece in pieces:
        if piece in whole:
            spans += [found.span() for found in _as_whole_words(piece).finditer(whole)]
    for start, end in spans:
        left[start:end] = " " * (end - start)
    lines = zip("".join(left).split("\n"), whole.split("\n"), strict=True)
    return [
        f"“{' '.join(rest.split())[:60]}” of “{line[:60]}”"
        for rest, line in lines
        if any(map(str.isalpha, rest))
    ]


@cache
def _as_whole_words(piece):
    before = "(?<![A-Za-z_])" if piece[0].isascii() and piece[0].isalpha() else ""
    after = "(?![A-Za-z_])" if piece[-1].isascii() and piece[-1].isalpha() else ""
    return re.compile(before + re.escape(piece) + after)


def _pieces(texts):
    return {" ".join(p.split()) for text in texts for p in _BLANK_OR_MARKUP.split(text)} - {""}


@cache
def _catalogue(language):
    folders = [*ROOT.glob("libs/names/*/*_words"), *ROOT.glob("libs/viewer/*/reports/words")]
    tables = [page_lexicon(language).words, *(read_words(each)[language] for each in folders)]
    nouns = [entry for kind in names(language).table.values() for entry in kind.values()]
    sentences = [text for table in tables for text in table.values()]
    sentences += [each for each in astuple(notices(language)) if isinstance(each, str)]
    return _pieces(
        [*sentences, *(n.name for n in nouns), *(n.text for n in nouns), *_IN_EVERY_LANGUAGE]
    )
