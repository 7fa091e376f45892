"""The viewer and one match in a single file, which opens with no server."""

import re
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment
from markupsafe import Markup

from wulin_names import DEFAULT_LANGUAGE, names
from wulin_schemas.combat import Replay
from wulin_schemas.report import Diagnosis
from wulin_schemas.review import Review
from wulin_viewer.showing import STATIC, Billing, Showing, json_island, lexicon

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./([\w.]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?\w+ (\w+))", re.MULTILINE)


def offline_page(
    replay: Replay,
    fighters: tuple[str, str],
    diagnoses: tuple[Diagnosis, Diagnosis],
    language: str = DEFAULT_LANGUAGE,
    review: Review | None = None,
    frame: int | None = None,
) -> str:
    showing = Showing(
        replay=replay,
        fighters={"a": Billing(fighters[0]), "b": Billing(fighters[1])},
        diagnoses={"a": diagnoses[0], "b": diagnoses[1]},
        review=review,
        frame=frame,
    )
    words = lexicon(language).words
    script = "const modules = {};\n" + "".join(_linked("replay.js", {}).values())
    style = _static("paper.css") + _static("viewer.css")
    page = (files("wulin_viewer") / "offline.html").read_text(encoding="utf-8")
    template = Environment(autoescape=True).from_string(page)
    return template.render(
        language=language,
        policy=f"default-src 'none'; script-src {_allow(script)}; style-src {_allow(style)}",
        title=words["stage.title"].format(a=fighters[0], b=fighters[1]),
        place=names(language).name("map", replay.map.key),
        seed=words["stage.seed"].format(seed=replay.seed),
        needs_script=words["stage.needs_script"],
        data=json_island("showing", showing) + json_island("lexicon", lexicon(language)),
        style=Markup(style),
        script=Markup(script),
    )


def _linked(name: str, done: dict[str, str]) -> dict[str, str]:
    """Adds a module to `done`, as a function, after those that it imports.

    A page opened from a file may not import, so the modules travel inside it.
    """
    if name not in done:
        source = _static(name)
        for _, needed in _IMPORT.findall(source):
            _linked(needed, done)
        exported = ", ".join(symbol for _, symbol in _EXPORT.findall(source))
        body = _EXPORT.sub(r"\1", _IMPORT.sub(r'const \1 = modules["\2"];', source))
        done[name] = f'modules["{name}"] = (() => {{\n{body}return {{ {exported} }};\n}})();\n'
    return done


def _static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def _allow(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
