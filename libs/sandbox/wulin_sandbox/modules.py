"""From a module (ES, CommonJS, UMD or a named bundle) to a plain script on the same lines."""

import re

from wulin_sandbox.source import past_syntax_error, position_in

_NAMES_DEFAULT = re.compile(rb"\b(?:export|as)\s+default\b")
_DEFAULT = re.compile(
    rb"export\s+default\b"
    rb"(?:(?P<function>\s*(?:async\s+)?function\b[\s*]*)(?P<name>[^\s(]*))?"
)
_LISTED_DEFAULT = re.compile(rb"export\s*\{[^}]*?(?<![\w$])(?P<name>[\w$]+)\s+as\s+default\b")
_BUNDLE = re.compile(rb"(?:^|;)var ([\w$]+) ?= ?(?:\(|function)", re.MULTILINE)


def may_be_module(source: bytes) -> bool:
    if b"exports" in source or b"__esModule" in source:
        return True
    # The pattern takes half as long as compiling the script, so first look for the plain word.
    return b"default" in source and bool(_NAMES_DEFAULT.search(source))


def past_export(source: bytes, message: str, line: int | None, column: int | None) -> bytes:
    """Like `past_syntax_error`, but the default export is kept, in the variable `$default`."""
    start = position_in(source, line, column)
    if listed := _LISTED_DEFAULT.match(source, start):
        source += b"\n;var $default = " + listed["name"]
    elif default := _DEFAULT.match(source, start):
        if default["name"]:
            source += b"\n;var $default = " + default["name"]
        elif default["function"]:
            source = source[: default.end()] + b" $default" + source[default.end() :]
        else:
            line_ends = b"\n" * default[0].count(b"\n")
            return source[:start] + b"var $default =" + line_ends + source[default.end() :]
    return past_syntax_error(source, message, line, column)


def wrapped(source: bytes) -> bytes:
    """For `js/module.js` to run. The source has no `export` left."""
    names = [b"$default", b"onIdle", *_BUNDLE.findall(source)[:1]]
    values = b", ".join(b'typeof %b === "undefined" ? null : %b' % (name, name) for name in names)
    body = b"//" + source if source.startswith(b"#!") else source
    return b"$runModule(function (exports, require, module) {%b\n;return [%b]})" % (body, values)
