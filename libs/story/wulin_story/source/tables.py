"""Reads the `counts`, `words` and `tools` of world.yaml."""

import re
import unicodedata
from dataclasses import replace
from math import prod

import yaml

from wulin_schemas.world import MAX_COUNT, Argument, Count, Effect, Words, WorldTool
from wulin_story.source.conditions import BUILT_IN_COUNTS, read_condition
from wulin_story.source.effects import COUNT_VERBS, read_effects, split_list
from wulin_story.source.findings import Place
from wulin_story.source.nodes import KEY, KEY_RULE, Value, read_integer
from wulin_story.source.vocabulary import Vocabulary
from wulin_story.tools import TOOLS
from wulin_story.words import can_be_said
from wulin_story.world_tools import values_of

MAX_ENTRIES = 50
"""Of each of the three tables."""
MAX_ALTERNATIVES = 20
MAX_PHRASE_CHARS = 100
MAX_DESCRIPTION_CHARS = 500
MAX_ARGUMENTS = 4
MAX_ARGUMENT_COMBINATIONS = 1_000
_GRAMMAR = ("and", "or", "not", "has", "when", *BUILT_IN_COUNTS)
_ARGUMENT_FORMS = "an argument is a range like '1 to 5', or a choice like 'one of map, lamp'"


def read_count(key: str, block: Value) -> Count:
    _check_key(key, _GRAMMAR, block.place)
    if block.given and isinstance(block.node, yaml.ScalarNode):
        block.place.mistake(f"write it like '{key}: {{name: copper coins, start: 3}}'")
        return Count()
    fields = block.fields([], ["name", "start", "max"])
    highest = fields["max"].integer(1, MAX_COUNT) or MAX_COUNT
    name = " ".join(_short_text(fields["name"], MAX_PHRASE_CHARS).split())
    return Count(name=name, start=fields["start"].integer(0, highest), max=highest)


def read_words(key: str, block: Value, names: Vocabulary) -> Words:
    _check_key(key, _GRAMMAR, block.place)
    fields = block.fields(["accepts"], ["about", "to", "when", "does"])
    accepts = _phrases(fields["accepts"], split=False)
    if fields["accepts"].given and not 1 <= len(accepts) <= MAX_ALTERNATIVES:
        fields["accepts"].place.mistake(f"list 1 to {MAX_ALTERNATIVES} alternatives here")
    for phrase, place in accepts:
        if len(phrase) > MAX_PHRASE_CHARS:
            place.mistake(f"an alternative is at most {MAX_PHRASE_CHARS} characters")
        elif not can_be_said(phrase):
            place.mistake(f"'{phrase}' has no letter or digit, and punctuation is not compared")
        elif re.search("[，、]", phrase) or (len(accepts) == 1 and "," in phrase):
            place.warn(
                "this is one phrase, which a player must write whole. List alternatives like "
                "[echo, こだま] with plain commas; in one phrase, write a space for the comma"
            )
    to = [
        (unicodedata.normalize("NFKC", who).lower().removesuffix("@"), place)
        for who, place in _phrases(fields["to"])
    ]
    return Words(
        accepts=tuple(phrase for phrase, _ in accepts),
        about=_short_text(fields["about"], MAX_DESCRIPTION_CHARS),
        to=tuple(who for who, place in to if place.knows("character", who, names.characters)),
        when=read_condition(fields["when"].text() or None, names, fields["when"].place),
        effects=_effects(fields["does"], names),
    )


def read_tool(key: str, block: Value, names: Vocabulary) -> WorldTool:
    _check_key(key, (*TOOLS, *COUNT_VERBS, "when"), block.place)
    fields = block.fields(["description", "does"], ["arguments", "when"])
    entries = fields["arguments"].entries(MAX_ARGUMENTS)
    arguments = {name: _read_argument(name, value, names) for name, value in entries.items()}
    if prod(len(values_of(each)) for each in arguments.values()) > MAX_ARGUMENT_COMBINATIONS:
        limit = f"{MAX_ARGUMENT_COMBINATIONS:,}"
        fields["arguments"].place.mistake(f"these allow over {limit} calls: narrow their ranges")
    names = replace(names, arguments=arguments)
    return WorldTool(
        description=_short_text(fields["description"], MAX_DESCRIPTION_CHARS),
        arguments=tuple(arguments.values()),
        when=read_condition(fields["when"].text() or None, names, fields["when"].place),
        effects=_effects(fields["does"], names),
    )


def _read_argument(name: str, value: Value, names: Vocabulary) -> Argument:
    """There is no type for text: a call is logged plain, and a model would copy letters into it."""
    _check_key(name, (*_GRAMMAR, "tool"), value.place)
    if name in names.counts or name in names.items or name in names.switches:
        value.place.mistake(f"'{name}' is already a count, item or switch: rename the argument")
    description = ""
    if isinstance(value.node, yaml.MappingNode):
        fields = value.fields(["type"], ["description"])
        value, description = (
            fields["type"],
            _short_text(fields["description"], MAX_DESCRIPTION_CHARS),
        )
    if isinstance(value.node, yaml.SequenceNode):
        text = "one of " + ",".join(option.text() for option in value.items())
    else:
        text = unicodedata.normalize("NFKC", value.text())
    match text.lower().split():
        case [first, "to", last]:
            low = read_integer(first, 0, MAX_COUNT, value.place)
            high = max(low, read_integer(last, low, MAX_COUNT, value.place))
            return Argument(name=name, description=description, low=low, high=high)
        case ["one", "of", *rest] if listed := re.findall(r"[^\s,、]+", " ".join(rest)):
            options = tuple(dict.fromkeys(option for option in listed if option != "or"))
            for option in (option for option in options if not KEY.fullmatch(option)):
                value.place.mistake(f"'{option[:60]}' cannot be an option: {KEY_RULE}")
            return Argument(name=name, description=description, options=options)
        case []:
            value.place.mistake(f"{_ARGUMENT_FORMS}; between {{ and }}, put a choice in quotes")
        case _:
            value.place.mistake(f"{_ARGUMENT_FORMS}. Free text is not logged, so it cannot be one")
    return Argument(name=name)


def _effects(value: Value, names: Vocabulary) -> tuple[Effect, ...]:
    return read_effects(_phrases(value), names, value.place)


def _phrases(value: Value, *, split: bool = True) -> list[tuple[str, Place]]:
    """Of a list, or of one text."""
    texts = [(entry.text(), entry.place) for entry in value.one_or_more()]
    if split:
        return [(part, place) for text, place in texts for part in split_list(text)]
    return texts


def _short_text(value: Value, limit: int) -> str:
    if len(text := value.text()) > limit:
        value.place.mistake(f"longer than {limit} characters")
    return text


def _check_key(key: str, reserved: tuple[str, ...], place: Place) -> None:
    if key in reserved:
        place.mistake(f"'{key}' has a meaning of its own: choose another key")
