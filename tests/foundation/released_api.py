"""Lists every public name and signature of the Wulin that this Python has installed.

At a release: `python tests/foundation/released_api.py > tests/foundation/released/VERSION.txt`.
"""

import ast
import importlib
import inspect
import logging
import pkgutil
import typing
from pathlib import Path


def modules():
    for package in pkgutil.iter_modules():
        if package.name.startswith("wulin"):
            module = importlib.import_module(package.name)
            yield module
            for inner in pkgutil.walk_packages(module.__path__, f"{package.name}."):
                if "._" not in inner.name:
                    yield importlib.import_module(inner.name)


def definitions(body):
    """The public names that statements define, each with its statement. Imports are not counted."""
    for node in body:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                names = [node.name]
            case ast.Assign() | ast.AnnAssign():
                names = [each.id for each in stored(node, ast.Name)]
            case _:
                names = []
        yield from ((name, node) for name in names if not name.startswith("_"))


def stored(node, kind):
    targets = getattr(node, "targets", None) or [getattr(node, "target", node)]
    parts = (part for target in targets for part in ast.walk(target))
    return [part for part in parts if isinstance(part, kind) and isinstance(part.ctx, ast.Store)]


def signature_of(value):
    """Without types and defaults, as in `(self, code, matches=...)`. Empty if it has none."""
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return ""
    bare = [
        each.replace(annotation=each.empty, default=each.empty if each.default is each.empty else 0)
        for each in parameters
    ]
    waits = " async" if inspect.iscoroutinefunction(value) else ""
    return str(inspect.Signature(bare)).replace("=0", "=...") + waits


def lines_of(module):
    body = ast.parse(Path(module.__file__).read_text(encoding="utf-8")).body
    exported = dict.fromkeys(getattr(module, "__all__", ()))
    for name, node in (exported | dict(definitions(body))).items():
        value = getattr(module, name)
        if isinstance(value, typing.TypeVar | logging.Logger):
            continue
        is_variable = isinstance(node, ast.Assign | ast.AnnAssign)
        yield name if is_variable else name + signature_of(value)
        if isinstance(node, ast.ClassDef):
            own = [
                each for each in stored(node, ast.Attribute) if ast.unparse(each.value) == "self"
            ]
            members = {each.attr: None for each in own if not each.attr.startswith("_")}
            for member, statement in (members | dict(definitions(node.body))).items():
                is_method = isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef)
                yield f"{name}.{member}{signature_of(getattr(value, member)) if is_method else ''}"


if __name__ == "__main__":
    for module in modules():
        print(module.__name__, *lines_of(module), sep="\n  ")
