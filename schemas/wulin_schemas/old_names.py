"""Keeps released names working after they are changed. Wulin itself uses only today's names.

To rename something that a release had, add it to a table here. Its package's `__init__.py` must
call `keep_old_names()`. An old name gives the very same object as the new one.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from types import ModuleType

MODULES = {
    "wulin.pal.attaching": "wulin.pal.engine_setup",
    "wulin_arena.scenery": "wulin_arena.match_info",
    "wulin_arena_sim.referee": "wulin_arena_sim.match_runner",
    "wulin_audit.keeping": "wulin_audit.backup",
    "wulin_audit.meaning": "wulin_audit.rule_checks",
    "wulin_gateway.edge": "wulin_gateway.middleware",
    "wulin_gateway.usecases.gallery": "wulin_gateway.usecases.replays",
    "wulin_npc_agent.adapters": "wulin_characters",
    "wulin_npc_agent.desk": "wulin_npc_agent.context",
    "wulin_npc_agent.model": "wulin_characters.model",
    "wulin_pal_bridge_proxy.seats": "wulin_pal_bridge_proxy.engine_pool",
    "wulin_runtime.roll_call": "wulin_runtime.replicas",
    "wulin_sandbox.corner": "wulin_sandbox.fighter_driver",
    "wulin_sandbox.realm": "wulin_sandbox.js_runtime",
    "wulin_sandbox.ring": "wulin_sandbox.job_runner",
    "wulin_story.ledger": "wulin_story.letter_stats",
    "wulin_story.reach": "wulin_story.reachability",
    "wulin_story.review": "wulin_story.audit",
    "wulin_viewer.showing": "wulin_viewer.page_data",
    "wulin_workspace.desk": "wulin_workspace.dispatcher",
    "wulin_workspace.errands": "wulin_workspace.server_calls",
    "wulin_workspace.home": "wulin_workspace.creating",
    "wulin_workspace.orders": "wulin_workspace.requests",
    "wulin_workspace.pointers": "wulin_workspace.typed_lines",
    "wulin_workspace.terminal.keeper": "wulin_workspace.terminal.supervisor",
}
"""Old module: new module. The modules of a package move with it."""

ATTRIBUTES: dict[str, dict[str, str]] = {}
"""For a module as it is called today, old name: new name."""


def keep_old_names() -> None:
    if _Finder not in sys.meta_path:
        # First, or Python would load a second copy of each module of a renamed package.
        sys.meta_path.insert(0, _Finder)


def current_name(module: str) -> str:
    package, dot, last = module.rpartition(".")
    return MODULES.get(module) or (current_name(package) + dot + last if dot else module)


class _Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, _target: ModuleType | None = None, /
    ) -> ModuleSpec | None:
        if name in ATTRIBUTES and (spec := PathFinder.find_spec(name, path)) and spec.origin:
            spec.loader = _WithOldAttributes(name, spec.origin)
            return spec
        new = current_name(name)
        if new != name and (spec := find_spec(new)) and spec.origin:
            return ModuleSpec(name, _OldModule(name, spec.origin), origin=spec.origin)
        return None


class _OldModule(SourceFileLoader):
    """Importing it gives the new module, and `python -m` runs the new module's file."""

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[self.name] = import_module(current_name(self.name))


class _WithOldAttributes(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        for old, new in ATTRIBUTES[self.name].items():
            setattr(module, old, getattr(module, new))
