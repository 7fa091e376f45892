"""Items, spells and saved games outside battle."""

from wulin_paladin import wire
from wulin_paladin.commands import Apply, Slot
from wulin_paladin.game import Game, Plan
from wulin_paladin.outcomes import Halt, Outcome, refused
from wulin_paladin.plans import menus, naming, reading, walking

_SYSTEM_WORD, _SAVE_WORD, _LOAD_WORD = 6, 11, 12


def use(game: Game, order: Apply) -> Plan[Outcome]:
    item = naming.item(game.state, order.thing, wire.ItemFlag.USABLE, "used")
    event = (order.target or "").removeprefix("event ")
    member = None
    if not item.flags & wire.ItemFlag.ALL:
        if event.isdecimal():
            raise refused("wrong_target", f"{item.name} is used on a member, by name.")
        member = naming.member(game.state, order.target)
    elif event.isdecimal():
        yield from walking.face(game, int(event))
    elif order.target:
        naming.member(game.state, order.target)
    yield from game.press("use")
    yield from menus.pick_word(game, "items", item.id)
    if member is not None:
        yield from menus.pick(game, "item_target", member)
    return (yield from _finish(game, item.name, "used"))


def equip(game: Game, order: Apply) -> Plan[Outcome]:
    item = naming.item(game.state, order.thing, wire.ItemFlag.EQUIPPABLE, "equipped")
    party = game.state.party
    suited = [
        n for n, m in enumerate(party) if item.flags & wire.ItemFlag.SUITS_FIRST_ROLE << m.role
    ]
    member = naming.member(game.state, order.target, suited[0] if len(suited) == 1 else None)
    if member not in suited:
        raise refused("wrong_target", f"{party[member].name} cannot equip {item.name}.")
    # Outside battle, the key that throws opens the equipment.
    yield from game.press("throw")
    yield from menus.pick_word(game, "items", item.id)
    yield from menus.pick(game, "equip_target", member)
    return (yield from _finish(game, item.name, "equipped"))


def cast(game: Game, order: Apply) -> Plan[Outcome]:
    caster, spell = _find_caster(game.state, order.thing)
    aimed = not spell.flags & wire.SpellFlag.ALL
    member = naming.member(game.state, order.target, None if aimed else 0)
    yield from game.press("force")
    if game.menu_kind == "caster":
        yield from menus.pick(game, "caster", caster)
    yield from menus.pick_word(game, "spells", spell.id)
    if aimed:
        yield from menus.pick(game, "spell_target", member)
    return (yield from _finish(game, spell.name, "cast"))


def _find_caster(state: wire.State, word: str) -> tuple[int, wire.Spell]:
    """The first member who is able to."""
    known = [(n, spell) for n, member in enumerate(state.party) for spell in member.spells]
    wanted = known[naming.find("spell", word, [s for _, s in known], lambda s: s.id)][1]
    halts = []
    for index in (n for n, spell in known if spell.id == wanted.id):
        try:
            return index, naming.spell(state.party[index], word, wire.SpellFlag.IN_FIELD)
        except Halt as halt:
            halts.append(halt)
    raise halts[0]


def _finish(game: Game, name: str, past: str) -> Plan[Outcome]:
    """Whether it worked is known only when its script is over."""
    yield from reading.read_on(game, lambda state: state.applying)
    if game.state.wait == "finished":
        return Outcome(past, f"{past.title()} {name}.")
    if game.state.applying:
        return Outcome("under_way", f"{name} is at work; the game asks something first.")
    yield from menus.close(game)
    verdicts = [applied.worked for applied in game.heard(wire.Applied)]
    before, after = game.before, game.state
    # Without a script, an item may still be used up, and a spell still costs.
    spent = (before.party, before.inventory) != (after.party, after.inventory)
    if not (all(verdicts) if verdicts else spent):
        raise refused("no_effect", f"{name} had no effect.")
    return Outcome(past, f"{past.title()} {name}.")


def leave_menus(game: Game) -> Plan[None]:
    """If an earlier command left a script under way, its menus are still open when it ends."""
    if game.before.applying and not (game.state.applying or game.state.battle):
        yield from menus.close(game)


def save_or_load(game: Game, order: Slot) -> Plan[Outcome]:
    # The engine would start a new game without a word.
    if order.verb == "load" and order.number not in game.saved_slots:
        raise refused("empty_slot", f"Nothing is saved in slot {order.number}.")
    yield from game.press("menu")
    yield from menus.pick_word(game, "main", _SYSTEM_WORD)
    yield from menus.pick_word(game, "system", _SAVE_WORD if order.verb == "save" else _LOAD_WORD)
    yield from menus.pick(game, "slots", order.number - 1)
    past = "saved" if order.verb == "save" else "loaded"
    return Outcome(past, f"{past.title()} slot {order.number}.")
