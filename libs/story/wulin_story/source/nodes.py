"""YAML values that remember their line. Every scalar is text, so `no` and `1.10` stay as typed."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

import yaml

from wulin_story.source.findings import Place

MAX_DEPTH = 10
KEY = re.compile(r"[a-z][a-z0-9_]{0,31}")
KEY_RULE = "use up to 32 of a-z, 0-9 and _, starting with a letter"
_COMMA_REMEDY = "between { and }, put text in quotes if it contains a comma"
_COLON_LOOKALIKE = re.compile(r"^ *\w+(\N{FULLWIDTH COLON}|:[\xa0\u3000])", re.MULTILINE)


@dataclass(frozen=True)
class Value:
    """A YAML node, or None where the designer wrote nothing."""

    node: yaml.Node | None
    place: Place

    @property
    def given(self) -> bool:
        return self.node is not None and self.node.value != ""

    def text(self) -> str:
        if isinstance(self.node, yaml.ScalarNode):
            return str(self.node.value).strip()
        if self.node is not None:
            self.place.mistake("expected text here; put it in quotes if it contains ': '")
        return ""

    def integer(self, low: int, high: int, default: int = 0) -> int:
        if not self.given:
            return default
        return read_integer(self.text(), low, high, self.place)

    def items(self) -> list["Value"]:
        if isinstance(self.node, yaml.SequenceNode):
            return [self._at(node, node) for node in self.node.value]
        if self.given:
            self.place.mistake("expected a list here, with '- ' before each entry")
        return []

    def one_or_more(self) -> list["Value"]:
        """A list, where one entry may also stand alone."""
        if isinstance(self.node, yaml.SequenceNode):
            return self.items()
        return [self] if self.given else []

    def entries(self, limit: int) -> dict[str, "Value"]:
        """A mapping whose keys the designer chooses."""
        if not isinstance(self.node, yaml.MappingNode):
            if self.given:
                self.place.mistake("expected 'key: value' lines here")
            return {}
        found: dict[str, Value] = {}
        for key_node, node in self.node.value:
            value = self._at(node, key_node)
            key = self._at(key_node, key_node).text().lower()
            if not KEY.fullmatch(key):
                value.place.mistake(f"'{key[:60]}' cannot be a key: {self._key_remedy(value)}")
            elif key in found:
                value.place.mistake(f"'{key}' is already on line {found[key].place.line}")
            elif len(found) == limit:
                value.place.mistake(f"at most {limit} entries fit here")
                break
            else:
                found[key] = value
        return found

    def fields(self, required: Collection[str], optional: Collection[str]) -> dict[str, "Value"]:
        """A mapping with fixed keys. Each of them is in the result, given or not."""
        known = [*required, *optional]
        found = self.entries(limit=100)
        for key, value in found.items():
            if key not in known and self._is_cut_off(value):
                value.place.mistake(f"unknown field '{key}': {_COMMA_REMEDY}")
            else:
                value.place.knows("field", key, known)
        fields = {key: found.get(key, Value(None, self.place)) for key in known}
        for key in required:
            if not fields[key].given:
                fields[key].place.mistake(f"'{key}' is missing")
        return fields

    def _is_cut_off(self, entry: "Value") -> bool:
        """YAML reads `{hint: Go, and ask}` as a hint of "Go" and a key with no value."""
        flows = isinstance(self.node, yaml.MappingNode) and self.node.flow_style
        return bool(flows) and not entry.given

    def _key_remedy(self, entry: "Value") -> str:
        return _COMMA_REMEDY if self._is_cut_off(entry) else KEY_RULE

    def _at(self, node: yaml.Node, marked: yaml.Node) -> "Value":
        return Value(node, self.place.at(marked.start_mark.line + 1))


def read_integer(text: str, low: int, high: int, place: Place) -> int:
    if re.fullmatch(r"[+-]?[0-9]{1,9}", text) and low <= int(text) <= high:
        return int(text)
    place.mistake(f"expected a whole number from {low} to {high}, not '{text[:60]}'")
    return 0


def read_yaml(text: str, place: Place) -> Value | None:
    try:
        if _is_plain(text, place):
            return Value(yaml.compose(text, Loader=yaml.BaseLoader), place)
    except yaml.MarkedYAMLError as error:
        _explain(error, text, place)
    except yaml.reader.ReaderError as error:
        place.at(text.count("\n", 0, error.position) + 1).mistake(f"not valid YAML: {error.reason}")
    return None


def _explain(error: yaml.MarkedYAMLError, text: str, place: Place) -> None:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    problem = error.problem or ""
    # YAML notices such a key only on a later line, and the eye does not at all.
    if lookalike := _COLON_LOOKALIKE.search("\n".join(text.split("\n")[:line])):
        line = text.count("\n", 0, lookalike.start()) + 1
        character = unicodedata.name(lookalike[1][-1]).lower()
        problem = f"a key must end with a plain colon and space, not this {character}"
    elif problem.startswith("mapping values"):
        problem += "; put text in quotes if it contains ': '"
    elif problem.startswith("expected ',' or"):
        problem += "; inside brackets, put text in quotes if it contains any of ? : , [ ] { }"
    elif "'\\t'" in problem:
        problem = "this line has a tab; use spaces"
    place.at(line).mistake(f"not valid YAML: {problem}")


def _is_plain(text: str, place: Place) -> bool:
    """Aliases and deep nesting let a small file cost any amount of time or stack."""
    depth = 0
    for event in yaml.parse(text, Loader=yaml.BaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        here = place.at(event.start_mark.line + 1) if event.start_mark else place
        if isinstance(event, yaml.AliasEvent):
            here.mistake("YAML aliases (*name) are not supported")
            return False
        if depth > MAX_DEPTH:
            here.mistake(f"nested deeper than {MAX_DEPTH} levels")
            return False
    return True
