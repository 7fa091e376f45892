"""What each version of each set of rules does. `python -m tests.rules.pins` pins new versions.

It never changes a pin. To alter a version that no release has, first delete its pins.
"""

import dataclasses
import json
from functools import cache
from pathlib import Path

import msgspec

from wulin_schemas.envelope import Event
from wulin_schemas.ids import content_hash
from wulin_schemas.tools import ToolCall

FILE = Path(__file__).with_name("pins.json")


def digest(outcome):
    return content_hash(msgspec.json.encode(plain(outcome), order="sorted"))[:16]


def plain(value):
    """Without fields that hold their default, since old records read the same with a new one."""
    if isinstance(value, msgspec.Struct):
        unset = defaults(type(value))
        fields = {
            name: plain(field)
            for name, field in msgspec.structs.asdict(value).items()
            if name != "rules" and field != unset[name]
        }
        # Only an event's or a call's name is recorded.
        return [type(value).__name__, fields] if is_named(value) else fields
    if dataclasses.is_dataclass(value):
        numbers = ((getattr(value, f.name), f.default) for f in dataclasses.fields(value))
        return [plain(number) for number, default in numbers if number != default]
    if isinstance(value, dict):
        return {str(key): plain(each) for key, each in value.items()}
    return [plain(each) for each in value] if isinstance(value, list | tuple) else value


def is_named(value):
    return isinstance(value, Event | ToolCall)


@cache
def defaults(struct):
    return {
        field.name: field.default_factory() if callable(field.default_factory) else field.default
        for field in msgspec.structs.fields(struct)
    }


def pins_of(scenarios, rules):
    return {name: digest(outcome) for name, outcome in scenarios(rules)}


def pinned():
    return json.loads(FILE.read_text())


if __name__ == "__main__":
    from tests.rules.rule_sets import RULE_SETS

    pins = pinned()
    for subject, (versions, scenarios) in RULE_SETS.items():
        for version, rules in versions.items():
            known = pins.setdefault(subject, {}).get(version, {})
            pins[subject][version] = pins_of(scenarios, rules) | known
    FILE.write_text(json.dumps(pins, indent=2) + "\n")
