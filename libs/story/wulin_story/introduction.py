"""What anyone may know of the story before writing: the `/story` page, and the answer of hello@."""

from collections.abc import Callable
from dataclasses import dataclass

from wulin_schemas.delivery import Reply
from wulin_schemas.languages import OWN_NAMES
from wulin_schemas.player import Progress
from wulin_schemas.world import World
from wulin_story.notices import Notices, notices
from wulin_story.picture import MAX_PICTURES_PER_LETTER, pictures_in
from wulin_story.progress import holds
from wulin_story.replies import with_domain
from wulin_story.translation import in_language, languages_of


@dataclass(frozen=True, kw_only=True)
class Contact:
    key: str
    name: str
    about: str


@dataclass(frozen=True, kw_only=True)
class Introduction:
    """`premise` is Markdown. `contacts` are only those who take letters from a new player."""

    language: str
    notices: Notices
    title: str
    premise: str
    pictures: dict[str, str]
    contacts: tuple[Contact, ...]
    languages: str
    how_to_stop: str


def introduction(world: World, language: str, domain: str) -> Introduction:
    world = in_language(world, language)
    words = notices(world.reader)
    contacts = [
        Contact(key=key, name=character.name, about=with_domain(character.about, world, domain))
        for key, character in world.characters.items()
        if holds(character.reachable_when, world, Progress())
    ]
    first_hints = " ".join(quest.steps[0].hint for quest in world.quests[:1] if quest.steps)
    contacts.sort(key=lambda contact: f"{contact.key}@" not in first_hints)
    shown = [path for path in pictures_in(world.premise) if path in world.pictures]
    spoken = words.between_items.join(OWN_NAMES[each] for each in languages_of(world))
    return Introduction(
        language=world.reader,
        notices=words,
        title=world.title,
        premise=with_domain(world.premise, world, domain),
        pictures={path: world.pictures[path] for path in shown[:MAX_PICTURES_PER_LETTER]},
        contacts=tuple(contacts),
        languages=words.languages.format(languages=spoken),
        how_to_stop=words.how_to_stop.format(postmaster=f"postmaster@{domain}"),
    )


def as_letter(story: Introduction, address_of: Callable[[str], str]) -> Reply:
    words = story.notices
    contacts = (
        f"- **{contact.name}** {address_of(contact.key)}\n  {contact.about}".rstrip()
        for contact in story.contacts
    )
    parts = (
        f"# {story.title}",
        story.premise,
        f"## {words.whom}",
        words.how_to_play,
        "\n".join(contacts),
        story.languages,
        f"## {words.stored_title}",
        words.stored,
        f"## {words.stop_title}",
        story.how_to_stop,
    )
    text = "\n\n".join(parts)
    return Reply(
        sender_name=story.title, text=text, language=story.language, pictures=story.pictures
    )
