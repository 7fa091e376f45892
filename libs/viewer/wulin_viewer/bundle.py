"""Scripts and styles for a page that is one file, and opens with no server."""

import re
from base64 import b64encode
from dataclasses import dataclass
from hashlib import sha256

from markupsafe import Markup

from wulin_viewer.page_data import STATIC

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./([\w.]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?\w+ (\w+))", re.MULTILINE)


@dataclass(frozen=True)
class Bundle:
    script: Markup
    style: Markup
    policy: str
    """The page's Content-Security-Policy. It allows these two, and nothing else."""


def bundle(module: str, *sheets: str) -> Bundle:
    script = "const modules = {};\n" + "".join(_linked(module, {}).values())
    style = "".join(map(_static, ("paper.css", "viewer.css", *sheets)))
    policy = f"default-src 'none'; script-src {_allow(script)}; style-src {_allow(style)}"
    return Bundle(Markup(script), Markup(style), policy)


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
