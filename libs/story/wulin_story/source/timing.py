"""Reads what a character's file says about time: `answers_after`, `## Writes` and `## Nudges`."""

from collections.abc import Iterable

from wulin_schemas.world import Delay, FirstLetter
from wulin_story.source.conditions import read_condition
from wulin_story.source.durations import read_duration
from wulin_story.source.effects import read_effects, split_list
from wulin_story.source.findings import Place
from wulin_story.source.nodes import KEY, KEY_RULE, Value
from wulin_story.source.phrases import split_when
from wulin_story.source.sections import FIRST_LETTERS, Section
from wulin_story.source.vocabulary import Vocabulary

MAX_DELAYS = 10
MAX_FIRST_LETTERS = 20


def read_delays(value: Value, names: Vocabulary) -> tuple[Delay, ...]:
    delays: list[Delay] = []
    for entry in value.one_or_more():
        if len(delays) == MAX_DELAYS:
            entry.place.mistake(f"at most {MAX_DELAYS} entries fit here")
            break
        if delays and not delays[-1].when:
            entry.place.warn("never used: the first that holds counts, so put this one earlier")
        time, when = split_when(entry.text())
        after_s = read_duration(time, entry.place)
        delays.append(Delay(after_s=after_s, when=read_condition(when, names, entry.place)))
    return tuple(delays)


def read_first_letters(sections: Iterable[Section], names: Vocabulary) -> dict[str, FirstLetter]:
    """By name, so that a player is not sent one again when an edition moves or rewords it."""
    letters: dict[str, FirstLetter] = {}
    for section in (section for section in sections if section.title in FIRST_LETTERS):
        name, place = section.name or section.title, section.place
        form = f"'## {section.title.capitalize()} NAME when CONDITION'"
        if not KEY.fullmatch(name):
            place.mistake(
                f"write {form}, and a wait below it as '- after: 2 days'. For NAME, {KEY_RULE}"
            )
        elif name in letters:
            place.mistake(f"give this letter a name of its own: {form}")
        elif len(letters) == MAX_FIRST_LETTERS:
            place.mistake(f"a character writes at most {MAX_FIRST_LETTERS} letters unasked")
            break
        else:
            letters[name] = _read_letter(section, names)
    return letters


def _read_letter(section: Section, names: Vocabulary) -> FirstLetter:
    fields, text = section.fields_and_text()
    nudge, after_s = section.title == "nudges", None
    does: list[tuple[str, Place]] = []
    for field, value, place in fields:
        if field == "does":
            does += [(part, place) for part in split_list(value)]
        elif place.knows("field", field, ["after", "does"]):
            after_s = read_duration(value, place)
    if not text:
        section.place.mistake("this letter has no text")
    if nudge and after_s is None:
        section.place.mistake("say below how long the player must be quiet, as '- after: 3 days'")
    return FirstLetter(
        nudge=nudge,
        when=read_condition(section.when, names, section.place),
        after_s=after_s or 0,
        effects=read_effects(does, names, section.place),
        text=text,
    )
