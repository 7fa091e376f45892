"""The words around a character's own: the status footer, the ending, choices and notices.

They are in the language of the world's reader: see `translation.in_language`.
"""

import re
from collections.abc import Iterator

from wulin_schemas.delivery import Reply
from wulin_schemas.languages import DEFAULT_LANGUAGE, OWN_NAMES
from wulin_schemas.player import DuelOutcome, Progress
from wulin_schemas.problems import Problem
from wulin_schemas.world import Character, World
from wulin_story.notices import notices
from wulin_story.picture import MAX_PICTURES_PER_LETTER, pictures_in
from wulin_story.progress import ending_in, holds, named_counts, next_steps, stage_with
from wulin_story.script import choices
from wulin_story.tools import Standing
from wulin_story.translation import languages_of, reader_of, texts_of

BARE_ADDRESS = re.compile(r"(?<![A-Za-z0-9_])([a-z][a-z0-9_]{0,31})@(?![A-Za-z0-9])")
SCRIPTED = notices(DEFAULT_LANGUAGE).scripted
WAITING = notices(DEFAULT_LANGUAGE).waiting
GONE = notices(DEFAULT_LANGUAGE).gone
_BEFORE_THE_ENDING = "\n\n* * *\n\n"


def duel_words(character: Character, outcome: DuelOutcome, language: str = DEFAULT_LANGUAGE) -> str:
    if character.duel is None or outcome == "called_off":
        return notices(language).no_duel
    return character.duel.won if outcome == "won" else character.duel.lost


def watch_duel(replay_url: str, language: str) -> str:
    query = "" if language == DEFAULT_LANGUAGE else f"?lang={language}"
    return notices(language).watch_duel.format(link=replay_url + query)


def called_off(problem: Problem, language: str = DEFAULT_LANGUAGE) -> str:
    """The detail may quote the player's code, which is not to be read as Markdown."""
    words = notices(language)
    where = words.at_line.format(line=problem.line) if problem.line else ""
    detail = re.sub(r"[\\`*_\[~&]", r"\\\g<0>", problem.detail)
    return words.fighter_refused.format(where=where, detail=detail)


def with_domain(text: str, world: World, domain: str) -> str:
    """A world knows no domain, so it writes `jack@`."""
    return BARE_ADDRESS.sub(lambda m: m[0] + domain if m[1] in world.characters else m[0], text)


def compose(
    text: str,
    character: str,
    world: World,
    progress: Progress,
    *,
    ending: bool,
    scripted: bool,
    next_letter: Standing | None = None,
) -> Reply:
    """`ending` adds the text of the ending that the player has reached.

    With `next_letter`, the standing that the player's answer will have, it offers their choices.
    """
    language = reader_of(world)
    status = "\n".join(filter(None, _status(character, world, progress, scripted)))
    offered: tuple[str, ...] = ()
    if ending and (reached := ending_in(world, progress)):
        text += f"{_BEFORE_THE_ENDING}{reached.title}\n\n{reached.text}"
    elif next_letter and (offered := choices(next_letter, f"{text}\n{_hints(world, progress)}")):
        numbered = "\n".join(f"{number}. {label}" for number, label in enumerate(offered, 1))
        text += f"\n\n{notices(language).choose}\n\n{numbered}"
    known = world.characters.get(character)
    return Reply(
        sender_name=known.name if known else world.title,
        text=text,
        status=status,
        language=language,
        choices=offered,
        pictures=_pictures(text, known, world, progress),
    )


def own_words(reply: Reply, *, tells_ending: bool) -> str:
    """The reply's text without what `compose` added below it."""
    added = _BEFORE_THE_ENDING if tells_ending else f"\n\n{notices(reply.language).choose}\n\n"
    return reply.text.rsplit(added, 1)[0]


def _status(character: str, world: World, progress: Progress, scripted: bool) -> Iterator[str]:
    language = reader_of(world)
    words = notices(language)
    sentences = []
    if (known := world.characters.get(character)) and _has_friendships(world, progress):
        key = stage_with(character, world, progress)
        stage = world.stage_names.get(key) or words.default_stages.get(key, key.replace("_", " "))
        points = progress.friendship_with(character)
        sentences.append(words.friendship.format(name=known.name, stage=stage, points=points))
    if items := [world.items[key].name for key in progress.items if key in world.items]:
        sentences.append(words.carried.format(items=words.between_items.join(items)))
    for name, number in named_counts(world, progress):
        sentences.append(words.count.format(name=name[:1].upper() + name[1:], number=number))
    yield words.between_sentences.join(sentences)
    reached = ending_in(world, progress)
    yield words.the_end.format(title=reached.title) if reached else _hints(world, progress)
    if scripted:
        yield words.scripted
    if language not in (spoken := languages_of(world)):
        names = words.between_items.join(OWN_NAMES[each] for each in spoken)
        yield words.untranslated.format(languages=names)


def _has_friendships(world: World, progress: Progress) -> bool:
    """In a story without them, even an aunt would be called a stranger."""
    permits = (permit for each in world.characters.values() for permit in each.permits)
    return any(permit.tool == "change_friendship" for permit in permits) or any(
        map(progress.friendship_with, world.characters)
    )


def _hints(world: World, progress: Progress) -> str:
    hint = notices(reader_of(world)).hint
    steps = next_steps(world, progress)
    return "\n".join(hint.format(quest=quest.title, hint=step.hint) for quest, step in steps)


def _pictures(
    text: str, character: Character | None, world: World, progress: Progress
) -> dict[str, str]:
    """A player may talk a model into naming a picture that they have not earned.

    So a picture must come from what the character knows now, or within a designer's whole text.
    """
    named = [path for path in pictures_in(text) if path in world.pictures]
    if not named:
        return {}
    sources = [world.premise, *(each for each in texts_of(world).values() if each in text)]
    if character:
        sources += [
            character.persona,
            *(line.text for line in character.lines if line.text in text),
        ]
        sources += [each.text for each in character.knowledge if holds(each.when, world, progress)]
    earned = pictures_in("\n".join(sources))
    shown = [path for path in named if path in earned][:MAX_PICTURES_PER_LETTER]
    return {path: world.pictures[path] for path in shown}
