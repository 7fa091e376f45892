"""What each `{{kind:id}}` in a template stands for."""

import re
from collections.abc import Mapping
from importlib.resources import files

from wulin_arena.fighter import MAX_NAME_CHARS
from wulin_arena.maps import DEFAULT_MAP
from wulin_arena.ranking.rules import ranking_rules
from wulin_arena.sects import DEFAULT_SECT
from wulin_arena.stages import CLEAR_RADIUS, MIST_FIRST_FRAME
from wulin_gateway.guide.tables import tables
from wulin_gateway.usecases import arena, drafts
from wulin_gateway.usecases.watching import MAX_WAIT_S
from wulin_names import LANGUAGES, names
from wulin_names.nouns import FIGURES
from wulin_sandbox.starter import bot_api_reference
from wulin_sandbox.version import ENGINE_VERSION
from wulin_schemas.api import MAX_GAUNTLET_MATCHES, MAX_TRIAL_MATCHES

_PLACEHOLDER = re.compile(r"\{\{(.*?)\}\}")
_RULES = FIGURES | {
    "default_sect": DEFAULT_SECT,
    "default_map": DEFAULT_MAP,
    "first_clear_radius": CLEAR_RADIUS[MIST_FIRST_FRAME],
    "anchor_rating": ranking_rules().anchor_rating,
    "matches_before_rating": ranking_rules().matches_before_rating,
    "faulty_matches_before_rest": ranking_rules().faulty_matches_before_rest,
}
_LIMITS = {
    "name_chars": MAX_NAME_CHARS,
    "trial_matches": MAX_TRIAL_MATCHES,
    "gauntlet_matches": MAX_GAUNTLET_MATCHES,
    "wait_s": MAX_WAIT_S,
    "waiting_challenges": arena.MAX_WAITING_CHALLENGES,
    **{
        key: f"{rate.most} {rate.what} in {rate.window_s} s"
        for key, rate in {
            "trial_rate": arena.TRIAL_MATCHES,
            "gauntlet_rate": drafts.GAUNTLETS,
            "submission_rate": arena.SUBMISSIONS,
            "challenge_rate": arena.CHALLENGES,
        }.items()
    },
}


class UnknownPlaceholder(Exception):
    """A template names something that the rules do not have."""


def agent_guide(language: str, base_url: str) -> str:
    """Markdown. The prose is English; names and descriptions are in `language`."""
    return fill(_template("agent.md"), language, base_url)


def llms_txt(base_url: str) -> str:
    return fill(_template("llms.txt"), "en", base_url)


def fill(template: str, language: str, base_url: str) -> str:
    nouns = names(language)
    kinds: dict[str, Mapping[str, object]] = {
        **{
            kind: {key: nouns.name(kind, key) for key in keys} for kind, keys in nouns.table.items()
        },
        "rule": _RULES,
        "limit": _LIMITS,
        "table": tables(nouns) | {"bot_api": bot_api_reference().strip()},
        "server": {
            "url": base_url.rstrip("/"),
            "engine": ENGINE_VERSION,
            "languages": ", ".join(f"`{tag}`" for tag in LANGUAGES),
        },
    }

    def value(placeholder: re.Match[str]) -> str:
        kind, _, key = placeholder[1].partition(":")
        if key not in kinds.get(kind, ()):
            raise UnknownPlaceholder(placeholder[0])
        return str(kinds[kind][key])

    return _PLACEHOLDER.sub(value, template)


def _template(name: str) -> str:
    return (files("wulin_gateway.guide") / name).read_text(encoding="utf-8")
