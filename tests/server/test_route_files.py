import ast
from pathlib import Path

from wulin_gateway import routes

METHODS = {"get", "post", "put", "patch", "delete", "head", "route", "asgi"}


def test_every_handler_is_given_to_its_router():
    """Or it would be a 404, and neither ruff nor mypy would say so."""
    for file in Path(routes.__file__).parent.glob("[!_]*.py"):
        nodes = list(ast.walk(ast.parse(file.read_text(encoding="utf-8"))))
        handlers = {
            node.name
            for node in nodes
            for decorator in getattr(node, "decorator_list", ())
            if ast.unparse(decorator).partition("(")[0] in METHODS
        }
        lists = (node for node in nodes if isinstance(node, ast.List))
        listed = {ast.unparse(element) for each in lists for element in each.elts}
        assert handlers <= listed, f"add it to `route_handlers` in {file.name}"
