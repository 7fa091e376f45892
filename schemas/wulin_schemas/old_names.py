"""Keeps released names working after they are changed. Wulin itself uses only today's names.

To rename something that a release had, add it to a table here. Its package's `__init__.py` must
call `keep_old_names()`. An old name gives the very same object as the new one.
"""

import sys
from collections.abc import Callable, Sequence
from functools import wraps
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from types import ModuleType
from typing import Any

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

ATTRIBUTES: dict[str, dict[str, str]] = {
    "wulin.local.children": {"Child.last_words": "last_output"},
    "wulin_arena.match_info": {"Scenery": "MatchInfo", "scenery": "match_info"},
    "wulin_arena_sim.fairness": {"Shares": "wulin_arena_sim.retired:Shares"},
    "wulin_arena_sim.match_runner": {"Referee": "MatchRunner"},
    "wulin_arena_sim.scheduling": {"Corner": "EntrantWithCode"},
    "wulin_audit.report": {"Succession": "KeyHandover"},
    "wulin_diagnostics.matches": {"MatchDoctor": "MatchDiagnoser"},
    "wulin_gateway.usecases.replays": {"Gallery": "Replays"},
    "wulin_gateway.usecases.story": {"Roster": "PlayerDirectory"},
    "wulin_mail_egress.correspondence": {
        "Archive": "CorrespondenceReader",
        "Found": "builtins:list",
    },
    "wulin_mail_egress.sending": {"Courier": "Mailer"},
    "wulin_mail_ingress.adapters.smtp": {"smtp_door": "smtp_server"},
    "wulin_npc_agent.context": {"Desk": "ServerContext"},
    "wulin_pal_bridge_proxy.engine_pool": {"Seat": "EngineSlot", "Seats": "EnginePool"},
    "wulin_replay_store.sealing": {"Notary": "SealQueries"},
    "wulin_runtime.replicas": {
        "ROLL_CALL_SUBJECT": "REPLICAS_SUBJECT",
        "call_roll": "list_replicas",
        "answer_roll_calls": "answer_replica_queries",
    },
    "wulin_sandbox.fighter_driver": {"Corner": "FighterDriver", "scenery_json": "match_info_json"},
    "wulin_sandbox.job_runner": {"Ring": "JobRunner"},
    "wulin_sandbox.js_runtime": {"Realm": "JsRuntime"},
    "wulin_sandbox.script": {"Script.realm": "runtime"},
    "wulin_story.letter_stats": {"Account": "CharacterStats", "Ledger": "LetterStats"},
    "wulin_story.state": {"Bout": "OpenDuel"},
    "wulin_viewer.page_data": {"Billing": "FighterLabel", "Showing": "ViewerData"},
    "wulin_workspace.creating": {"furnish": "set_up_workspace"},
    "wulin_workspace.dispatcher": {"Desk": "Dispatcher"},
    "wulin_workspace.requests": {"Order": "Request", "read_order": "read_request"},
    "wulin_workspace.server_calls": {"Errands": "ServerCalls"},
    "wulin_workspace.session": {
        "FRUITLESS_LIVES": "MAX_STARTS_WITHOUT_SCRIPT",
        "clear_desk": "answer_pending",
        "accompany": "serve_agent",
        "Coach": "GoalRunner",
    },
}
"""For a module, old name: new name. A member is `Class.old`, and a moved name `module:new`."""

ARGUMENTS: dict[str, dict[str, dict[str, str]]] = {
    "wulin_audit.verification": {"verify": {"meaning": "check_rules"}},
    "wulin_npc_agent.answering": {"Answering.__init__": {"desk": "context"}},
    "wulin_npc_agent.duels": {"Duels.__init__": {"desk": "context"}},
    "wulin_npc_agent.handlers": {"Handlers.__init__": {"desk": "context"}},
    "wulin_npc_agent.operating": {"Operating.__init__": {"desk": "context"}},
    "wulin_pal_bridge_proxy.handlers": {"Playthroughs.__init__": {"seats": "engines"}},
    "wulin_runtime.service": {"Service.listen": {"door": "listener"}},
    "wulin_sandbox.process": {"Died.__init__": {"last_words": "last_output"}},
    "wulin_sandbox.script": {"Script.load": {"scenery_json": "info_json"}},
    "wulin_story.letter_stats": {
        "summary_of": {"ledger": "stats"},
        "conversation_report": {"ledger": "stats"},
        "quest_report": {"ledgers": "all_stats"},
    },
    "wulin_workspace.server_calls": {"ServerCalls.run": {"order": "request"}},
    "wulin_workspace.session": {
        "serve": {"desk": "dispatcher"},
        "answer_pending": {"desk": "dispatcher"},
        "serve_agent": {"desk": "dispatcher"},
        "GoalRunner.__init__": {"desk": "dispatcher"},
    },
    "wulin_workspace.terminal.supervisor": {"main": {"lifeline": "parent_socket"}},
}
"""For a module and a function in it, old keyword: new keyword."""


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
        if name in ATTRIBUTES or name in ARGUMENTS:
            if (spec := PathFinder.find_spec(name, path)) and spec.origin:
                spec.loader = _WithOldNames(name, spec.origin)
            return spec
        new = current_name(name)
        if new != name and (spec := find_spec(new)) and spec.origin:
            return ModuleSpec(name, _OldModule(name, spec.origin), origin=spec.origin)
        return None


class _OldModule(SourceFileLoader):
    """Importing it gives the new module, and `python -m` runs the new module's file."""

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[self.name] = import_module(current_name(self.name))


class _WithOldNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        for path, keywords in ARGUMENTS.get(self.name, {}).items():
            owner, name = _owner_and_name(module, path)
            setattr(owner, name, _accepting(keywords, getattr(owner, name)))
        for path, new in ATTRIBUTES.get(self.name, {}).items():
            owner, old = _owner_and_name(module, path)
            moved_to, _, new = new.rpartition(":")
            source = import_module(moved_to) if moved_to else module
            setattr(owner, old, getattr(source, new) if owner is module else _member(new))


def _owner_and_name(module: ModuleType, path: str) -> tuple[object, str]:
    owner, _, name = path.rpartition(".")
    return getattr(module, owner) if owner else module, name


def _member(new: str) -> property:
    return property(lambda self: getattr(self, new), lambda self, value: setattr(self, new, value))


def _accepting(old_keywords: dict[str, str], function: Callable[..., Any]) -> Callable[..., Any]:
    from inspect import iscoroutinefunction  # Here, because few commands need this slow import.

    def call(*args: object, **keywords: object) -> Any:
        return function(*args, **{old_keywords.get(k, k): value for k, value in keywords.items()})

    async def call_and_wait(*args: object, **keywords: object) -> Any:
        return await call(*args, **keywords)

    return wraps(function)(call_and_wait if iscoroutinefunction(function) else call)
