"""The answers to `journal`, `notes`, `scenes` and `scene N`."""

from msgspec.structs import replace

from wulin_paladin.commands import Question
from wulin_paladin.memory import journal
from wulin_paladin.memory.remembering import Memory, first_came_to
from wulin_schemas.paladin import JournalEntry, Reply, SceneView, Sighting
from wulin_schemas.playthrough import GameInfo

TOPICS = ("journal", "notes", "scenes", "scene")
PAGE_ENTRIES = 8
PAGE_NOTES = 20
_SAID_CHARS = 60


def answer(memory: Memory, info: GameInfo, question: Question) -> Reply:
    reply = Reply(status="done", reason="answered")
    if question.topic == "scenes":
        return _with_scenes(reply, memory)
    if question.topic == "scene":
        if question.number not in memory.known_scenes.scenes:
            detail = f"The party has not been in scene {question.number}. Try scenes."
            return Reply(status="refused", reason="unknown_scene", detail=detail)
        view = _scene(memory, question.number)
        return replace(reply, scenes=(replace(view, events=_sightings(memory, view.scene)),))
    notes = [entry for entry in memory.entries if entry.note]
    if question.topic == "notes":
        return _page(reply, notes, question, PAGE_NOTES)
    reply = _page(reply, memory.entries, question, PAGE_ENTRIES)
    if question.words or question.number > 1:
        return reply
    # A player with a fresh context begins here, so the latest notes are never crowded out.
    shown = reply.journal or ()
    older = [note for note in reversed(notes[-PAGE_ENTRIES:]) if note not in shown]
    reply = replace(reply, progress=memory.progress(info), journal=(*shown, *older))
    return _with_scenes(reply, memory)


def _page(reply: Reply, entries: list[JournalEntry], question: Question, size: int) -> Reply:
    found, page = journal.search(entries, question.words), max(question.number, 1)
    shown = tuple(
        journal.excerpt(each, question.words) for each in found[(page - 1) * size :][:size]
    )
    nothing = "Nothing found." if question.words else "Nothing is written yet."
    detail = f"{len(found)} found, newest first." if found else nothing
    if len(found) > page * size:
        detail += f" For more: {' '.join(filter(None, [question.topic, question.words]))}"
        detail += f" page {page + 1}"
    return replace(reply, detail=detail, journal=shown)


def _with_scenes(reply: Reply, memory: Memory) -> Reply:
    scenes = tuple(_scene(memory, scene) for scene in sorted(memory.known_scenes.scenes))
    return replace(reply, scenes=scenes, detail=reply.detail or f"{len(scenes)} scenes are known.")


def _scene(memory: Memory, scene: int) -> SceneView:
    known_scenes = memory.known_scenes
    present = [seen for seen in known_scenes.scenes[scene].values() if not seen.gone]
    taken = [
        join for join in known_scenes.joins.values() if join.scene == scene and not join.presumed
    ]
    names = (memory.names.get(seen.id) for seen in present if seen.kind == "person")
    return SceneView(
        scene=scene,
        caption=_caption(memory, scene),
        leads_to=tuple(sorted({join.to_scene for join in taken})),
        names=tuple(dict.fromkeys(filter(None, names))),
        untried=sum(
            seen.id not in known_scenes.tried and seen.kind != "object" for seen in present
        ),
    )


def _caption(memory: Memory, scene: int) -> str | None:
    fact = first_came_to(scene)
    lines = next((entry.dialog for entry in memory.entries if fact in entry.facts), ())
    return lines[0].text[:_SAID_CHARS] if len(lines) == 1 and not lines[0].speaker else None


def _sightings(memory: Memory, scene: int) -> tuple[Sighting, ...]:
    latest = {entry.event: entry for entry in memory.entries if entry.dialog}

    def recalled(seen: Sighting) -> Sighting:
        join, entry = memory.known_scenes.joins.get(seen.id), latest.get(seen.id)
        said = " ".join(line.text for line in entry.dialog) if entry else ""
        return replace(
            seen,
            name=memory.names.get(seen.id),
            said=f"{said[:_SAID_CHARS]}…" if len(said) > _SAID_CHARS else said or None,
            to_scene=join.to_scene if join and not join.presumed else None,
            back_to_scene=join.to_scene if join and join.presumed else None,
            tried=seen.id in memory.known_scenes.tried,
        )

    return tuple(recalled(seen) for _, seen in sorted(memory.known_scenes.scenes[scene].items()))
