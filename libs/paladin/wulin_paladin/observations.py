"""The game as a player sees it."""

from collections.abc import Mapping

import msgspec

from wulin_paladin import event_kinds, wire
from wulin_paladin.dialog import description
from wulin_paladin.event_kinds import notable_events as notable_events
from wulin_paladin.game import Game, Plan, ask
from wulin_paladin.geometry import Cell, tile_of
from wulin_paladin.passages import known
from wulin_paladin.terrain import Terrain
from wulin_paladin.wire import ItemFlag, SpellFlag
from wulin_schemas import paladin as views

NEAREST_EVENTS = 10
EVENTS_AFTER_A_COMMAND = 6
"""Each costs about 19 tokens, in every reply."""

_MARKS = {"person": "P", "exit": "E", "searchable": "?", "trigger": "!", "object": "o"}
# The map's first line names these only when they are on it.
_RARE_MARKS = {"monster": "M", "movable": "S", "passage": "~"}
_USES = {
    "use": ItemFlag.USABLE,
    "equip": ItemFlag.EQUIPPABLE,
    "throw": ItemFlag.THROWABLE,
    "sell": ItemFlag.SELLABLE,
}


def observe(game: Game, most_events: int = NEAREST_EVENTS) -> Plan[views.Observation]:
    state, world = game.state, game.state.world
    seen = views.Observation(
        mode=state.wait,
        party=tuple(map(_member, state.party)),
        menu=_menu(state.menu, game.menu_default) if state.menu else None,
        battle=_battle(state, state.battle) if state.battle else None,
        actions=valid_actions(game),
    )
    if world is None:
        return seen
    seen = msgspec.structs.replace(
        seen,
        scene=world.scene,
        position=world.cell,
        tile=tile_of((world.x, world.y)),
        facing=world.heading.name.lower(),
        cash=state.cash,
    )
    if state.wait != "world":
        return seen
    terrain, notable = (yield from game.survey()), notable_events(world)
    shown = event_kinds.most_notable(notable, terrain.passages, most_events, terrain.can_approach)
    return msgspec.structs.replace(
        seen,
        events=tuple(event_view(terrain, event) for event in shown),
        more_events=len(notable) - len(shown),
    )


def event_view(terrain: Terrain, event: wire.SceneEvent) -> views.EventView:
    tried = (known(terrain.passages, tile) for tile in terrain.tiles(event))
    passage = next(filter(None, tried), None)
    return views.EventView(
        id=event.id,
        kind=_kind(terrain, event),
        at=event.cell,
        reachable=terrain.can_approach(event),
        to=passage.to if passage and event.trigger else None,
        to_scene=passage.to_scene if passage else None,
    )


def all_events(terrain: Terrain) -> tuple[views.EventView, ...]:
    return tuple(
        msgspec.structs.replace(event_view(terrain, event), sprite=event.sprite or None)
        for event in notable_events(terrain.world)
    )


def _kind(terrain: Terrain, event: wire.SceneEvent) -> views.EventKind:
    return event_kinds.kind(event, known(terrain.passages, event))


def draw_map(terrain: Terrain, radius: int) -> tuple[str, ...]:
    here = terrain.here
    marks = dict.fromkeys(terrain.hazards, "!")
    for event in notable_events(terrain.world):
        letter = (_MARKS | _RARE_MARKS)[_kind(terrain, event)]
        marks |= {tile.cell: letter for tile in terrain.tiles(event)}
    marks[here] = "@"
    near = [cell for cell in here.around(radius) if cell in terrain.floor or cell in marks]
    xs, ys = [cell.x for cell in near], [cell.y for cell in near]
    # Solid rock beyond the outermost wall is left out.
    left, right = max(min(xs) - 1, here.x - radius), min(max(xs) + 1, here.x + radius)
    top, bottom = max(min(ys) - 1, here.y - radius), min(max(ys) + 1, here.y + radius)

    def mark(cell: Cell) -> str:
        return marks.get(cell) or ("." if cell in terrain.floor else "#")

    rows = [
        "".join(mark(Cell(x, y)) for x in range(left, right + 1)) for y in range(top, bottom + 1)
    ]
    rare = "".join(f" {m} {kind}" for kind, m in _RARE_MARKS.items() if m in "".join(rows))
    return (f"top left is {left} {top}; @ you P person E exit ? searchable ! trigger{rare}", *rows)


def valid_actions(game: Game) -> tuple[str, ...]:
    state = game.state

    def holds(flag: ItemFlag) -> bool:
        return any(item.flags & flag for item in state.inventory)

    if state.wait == "world":
        offers = {
            **dict.fromkeys(["goto X Y", "goto event ID", "interact ID"], True),
            "use ITEM [on TARGET]": holds(ItemFlag.USABLE),
            "equip ITEM": holds(ItemFlag.EQUIPPABLE),
            "cast SPELL": any(_castable(member, SpellFlag.IN_FIELD) for member in state.party),
            "save SLOT": True,
            "load SLOT": bool(game.saved_slots),
        }
    elif state.menu:
        offers = {
            "buy ITEM [COUNT]": state.menu.kind == "shop",
            "sell ITEM [COUNT]": state.menu.kind == "sell" and holds(ItemFlag.SELLABLE),
            "choose OPTION": any(option.enabled for option in state.menu.options),
            "cancel": state.menu.kind != "title",
        }
    elif state.wait == "battle" and state.battle:
        offers = {
            "attack [ENEMY]": True,
            "cast SPELL [on TARGET]": bool(_battle(state, state.battle).spells),
            "use ITEM [on MEMBER]": holds(ItemFlag.USABLE),
            "throw ITEM [at ENEMY]": holds(ItemFlag.THROWABLE),
            "defend": True,
            "flee": not state.battle.boss,
        }
    else:
        waits = {"dialog": ("advance",), "playing": ("advance", "key KEY"), "finished": ()}
        return waits.get(state.wait, ("key KEY", "wait"))
    return tuple(action for action, valid in offers.items() if valid)


def _castable(member: wire.Member, where: SpellFlag) -> tuple[str, ...]:
    able = member.hp > 0 and "silenced" not in member.statuses
    return tuple(s.name for s in member.spells if able and s.flags & where and s.cost <= member.mp)


def _member(member: wire.Member) -> views.MemberView:
    return views.MemberView(
        name=member.name,
        hp=(member.hp, member.max_hp),
        mp=(member.mp, member.max_mp),
        statuses=member.statuses + member.poisons,
    )


def descriptions() -> Plan[dict[int, str]]:
    """By the id of an item or a spell."""
    found = yield from ask("descriptions", wire.Descriptions)
    return {each.id: description(each.lines) for each in found.objects}


def sheet(member: wire.Member, described: Mapping[int, str] = {}) -> views.MemberSheet:
    return views.MemberSheet(
        **msgspec.structs.asdict(_member(member)),
        level=member.level,
        exp=member.exp,
        attack=member.attack,
        magic=member.magic,
        defence=member.defence,
        speed=member.speed,
        luck=member.luck,
        spells=tuple(_spell(spell, described.get(spell.id, "")) for spell in member.spells),
        equipment=tuple(item.name for item in member.equipment),
    )


def _spell(spell: wire.Spell, text: str) -> views.SpellView:
    target: views.SpellTarget
    if spell.flags & SpellFlag.AT_ENEMY:
        target = "enemies" if spell.flags & SpellFlag.ALL else "enemy"
    else:
        target = "party" if spell.flags & SpellFlag.ALL else "member"
    return views.SpellView(
        id=spell.id, name=spell.name, mp=spell.cost, target=target, description=text
    )


def item_view(item: wire.Item, described: Mapping[int, str] = {}) -> views.ItemView:
    can = tuple(verb for verb, flag in _USES.items() if item.flags & flag)
    text = described.get(item.id, "")
    return views.ItemView(id=item.id, name=item.name, count=item.count, can=can, description=text)


def _menu(menu: wire.Menu, default: int) -> views.MenuView:
    options = tuple(
        views.OptionView(
            number=number,
            name=o.name,
            price=o.price,
            enabled=o.enabled,
            description=description(menu.description) if number == menu.cursor + 1 else "",
        )
        for number, o in enumerate(menu.options, 1)
    )
    return views.MenuView(
        kind=menu.kind, options=options, default=default + 1, cursor=menu.cursor + 1
    )


def _battle(state: wire.State, battle: wire.Battle) -> views.BattleView:
    # Until the first order is due, the engine still has the last battle's turn.
    member = state.party[min(battle.turn, len(state.party) - 1)]
    return views.BattleView(
        turn=member.name,
        spells=_castable(member, SpellFlag.IN_BATTLE),
        enemies=tuple(
            views.EnemyView(number=e.slot + 1, name=e.name, hp=e.hp, statuses=e.statuses)
            for e in battle.enemies
        ),
        boss=battle.boss,
    )
