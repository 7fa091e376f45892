"""A playthrough's replies as lines of text."""

from collections.abc import Iterator

from wulin_schemas.paladin import (
    BattleView,
    DialogLine,
    EventView,
    ItemView,
    JournalEntry,
    MemberSheet,
    MemberView,
    MenuView,
    Observation,
    Progress,
    Reply,
    SceneView,
)


def reply_lines(reply: Reply) -> Iterator[str]:
    if reply.status != "done":
        yield f"{reply.status} ({reply.reason}): {reply.detail}"
    elif reply.detail:
        yield reply.detail
    if reply.changes:
        yield "; ".join(reply.changes)
    yield from map(dialog_line, reply.dialog)
    yield from _remembered(reply)
    if reply.observation:
        yield from _observation(reply.observation)
    yield from reply.map or reply.help or ()
    if reply.events is not None:
        yield from map(_event, reply.events) if reply.events else ["No events."]
    for member in reply.party or ():
        yield from _sheet(member)
    if reply.inventory is not None:
        yield from map(_item, reply.inventory) if reply.inventory else ["Nothing is carried."]
    if live := reply.liveness:
        yield (
            f"{live.verdict}: busy_ms {live.busy_ms}, frame_ms {live.frame_ms}, "
            f"keys_queued {live.keys_queued}"
        )


def dialog_line(line: DialogLine) -> str:
    face = f"[face {line.portrait}] " if line.portrait else ""
    return f"{line.seq:>4} {face}{f'{line.speaker}：' if line.speaker else ''}{line.text}"


def _item(item: ItemView) -> str:
    return f"{item.id:>4} {item.name} x{item.count} {' '.join(item.can)}{_aside(item.description)}"


def _aside(description: str) -> str:
    return f" ({description})" if description else ""


def _remembered(reply: Reply) -> Iterator[str]:
    if reply.progress:
        yield _progress(reply.progress)
    for scene in reply.scenes or ():
        yield from _scene(scene)
    for entry in reply.journal or ():
        yield from _journal_entry(entry)


def _progress(progress: Progress) -> str:
    parts = [f"score {progress.score}" + (f" of {progress.of}" if progress.of else "")]
    parts += [f"reached: {', '.join(progress.reached)}"] * bool(progress.reached)
    parts += [f"deaths {progress.deaths}"] * bool(progress.deaths)
    if progress.finished:
        parts += ["the game is finished"]
    elif progress.score == progress.of:
        parts += ["the ending is still to come"]
    return "; ".join(parts)


def _scene(scene: SceneView) -> Iterator[str]:
    parts = [f"leads to {', '.join(map(str, scene.leads_to))}"] * bool(scene.leads_to)
    parts += [", ".join(scene.names)] * bool(scene.names)
    parts += [f"untried events: {scene.untried}"] * bool(scene.untried)
    yield "; ".join([f"scene {scene.scene}{_aside(scene.caption or '')}", *parts])
    for seen in scene.events:
        words = [f"  event {seen.id}:", seen.kind, seen.name, "at {} {}".format(*seen.at)]
        words += [f"to scene {seen.to_scene}" if seen.to_scene else None]
        words += [f"likely back to scene {seen.back_to_scene}" if seen.back_to_scene else None]
        words += ["(gone)" if seen.gone else None if seen.tried else "(untried)", seen.said]
        yield " ".join(filter(None, words))


def _journal_entry(entry: JournalEntry) -> Iterator[str]:
    place = f"command {entry.number}" + (f", scene {entry.scene}" if entry.scene else "")
    place += f", event {entry.event}" if entry.event else ""
    yield f"{place}: {f'note: {entry.note}' if entry.note else '; '.join(entry.facts)}".rstrip()
    yield from map(dialog_line, entry.dialog)
    if entry.more_lines:
        yield f"     and {entry.more_lines} more lines"


def _observation(seen: Observation) -> Iterator[str]:
    place = ""
    if seen.position:
        x, y = seen.position
        place = f" scene {seen.scene}, at {x} {y} facing {seen.facing}, cash {seen.cash}"
    yield f"[{seen.mode}]{place}"
    if seen.party:
        yield "  " + "; ".join(map(_member, seen.party))
    yield from map(_event, seen.events)
    if seen.more_events:
        yield f"  and {seen.more_events} more events"
    if seen.battle:
        yield from _battle(seen.battle)
    if seen.menu:
        yield from _menu(seen.menu)
    if seen.actions:
        yield "  can: " + " | ".join(seen.actions)


def _member(member: MemberView) -> str:
    gauges = "HP {}/{} MP {}/{}".format(*member.hp, *member.mp)
    return " ".join([member.name, gauges, *member.statuses])


def _sheet(member: MemberSheet) -> Iterator[str]:
    yield f"{_member(member)}, level {member.level}, exp {member.exp}"
    stats = ("attack", "magic", "defence", "speed", "luck")
    yield "  " + ", ".join(f"{stat} {getattr(member, stat)}" for stat in stats)
    yield "  wears: " + (", ".join(member.equipment) or "nothing")
    for spell in member.spells:
        use = f"{spell.mp} MP, on {spell.target}"
        yield f"  {spell.id} {spell.name}: {use}{_aside(spell.description)}"


def _event(event: EventView) -> str:
    reach = "" if event.reachable else " (not reachable)"
    leads = " to {} {}".format(*event.to) if event.to else ""
    leads += f" to scene {event.to_scene}" if event.to_scene else ""
    look = f", sprite {event.sprite}" if event.sprite else ""
    return f"  event {event.id}: {event.kind} at {event.at[0]} {event.at[1]}{leads}{look}{reach}"


def _battle(battle: BattleView) -> Iterator[str]:
    for enemy in battle.enemies:
        yield " ".join([f"  enemy {enemy.number}: {enemy.name} HP {enemy.hp}", *enemy.statuses])
    spells = f"; can cast {', '.join(battle.spells)}" if battle.spells else ""
    yield f"  {battle.turn}'s turn{spells}"


def _menu(menu: MenuView) -> Iterator[str]:
    yield f"  {menu.kind} menu:"
    for option in menu.options:
        price = "" if option.price is None else f" ({option.price})"
        state = "" if option.enabled else " (disabled)"
        cursor = ">" if option.number == menu.cursor else " "
        yield f"  {cursor} {option.number} {option.name}{price}{state}{_aside(option.description)}"
