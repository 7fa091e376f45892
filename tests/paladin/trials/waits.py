"""For each row of the manual's table of the engine's waits, a trial that stops in it."""

from tests.paladin.trials.tiny_games import FORTRESS, WEAKLING, Trial
from wulin_paladin.demo.script import Op

PAIR = [(Op.PARTY, 1, 2)]

TABLE = {
    "Walking": Trial("key right -> pressed\nadvance -> advanced"),
    "A page of dialog, or a picture": Trial(
        'interact 1 -> triggered; "一"; [dialog]\n'
        "key up -> pressed; [dialog]\nwait 3 -> waited; [dialog]\n"
        'advance -> advanced; "二"',
        {"it": [(Op.SAY, "一"), (Op.WAIT_FOR_KEY,), (Op.SAY, "二")]},
    ),
    "Lists": Trial(
        """
        key menu -> pressed; [main menu]
        choose 3 -> chosen; [bag menu]
        cancel -> cancelled
        key menu
        choose 4 -> chosen; [system menu]
        choose 1 -> chosen; [slots menu]
        cancel -> cancelled
        key menu confirm down down confirm -> pressed; [switch menu]
        cancel -> cancelled
        key force -> pressed; [caster menu]
        cancel -> cancelled
        key flee -> pressed; [quit menu]
        choose yes -> refused would_quit; [quit menu]
        """,
        opening=PAIR,
    ),
    "Items and spells": Trial(
        """
        party -> 咒: 念一遍
        key use -> pressed; [items menu]
        cancel -> cancelled
        key force -> pressed; 咒: 念一遍; [spells menu]
        """
    ),
    "On whom": Trial(
        """
        key use confirm -> pressed; [item_target menu]
        key menu menu throw end confirm -> pressed; [equip_target menu]
        key menu menu force confirm confirm -> pressed; [spell_target menu]
        """,
        opening=PAIR,
    ),
    "A member's page": Trial(
        """
        key status -> pressed; [status menu]
        choose 2 -> refused option_disabled; [status menu]
        key right -> pressed; [status menu]
        cancel -> cancelled
        interact 5
        key status -> pressed; [status menu]
        cancel -> cancelled; [battle]
        """,
        opening=PAIR,
    ),
    "Orders": Trial(
        """
        interact 5 -> triggered; [battle]
        key confirm -> pressed; [enemy_target menu]
        key menu left confirm -> pressed; 咒: 念一遍; [spells menu]
        choose 咒 -> chosen; [ally_target menu]
        key menu down confirm -> pressed; [orders menu]
        choose 2 -> chosen; [bag menu]
        choose 2 -> chosen; [items menu]
        """,
        opening=PAIR,
    ),
    "Notices, victory and a new level": Trial(
        "interact 1\nattack -> ordered; battle 3 won: 60 exp, 5 cash; cash +5; 青禾 level +1; "
        "青禾 HP +31; 青禾 MP +20; 青禾 max HP +11; 青禾 max MP +10; 青禾 attack +5; "
        "青禾 magic +4; 青禾 defence +2; 青禾 speed +3; 青禾 luck +2",
        {"it": [(Op.BATTLE, WEAKLING)]},
    ),
    "A long scene or battle": Trial(
        "interact 1\nkey auto -> pressed; battle 4 won: 0 exp, 0 cash; 青禾 HP -31; 青禾 MP +5\n"
        "interact 4 -> interrupted too_long; [playing]\n"
        "advance -> advanced; cash +1",
        {
            "it": [(Op.BATTLE, FORTRESS)],
            "greeting": [*[(Op.DELAY, 8000)] * 4, (Op.GIVE_CASH, 1)],
        },
    ),
    "The credits": Trial(
        "interact 1 -> triggered; [finished]\nkey confirm -> pressed; [finished]",
        {"it": [(Op.THE_END,)]},
    ),
}
