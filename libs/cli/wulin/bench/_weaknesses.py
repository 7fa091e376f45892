"""Weaknesses to plant in the house's masters, each with the finding that describes it."""

from dataclasses import dataclass

from wulin_sandbox.house import HOUSE_FIGHTERS


@dataclass(frozen=True)
class Weakness:
    """`old` in the master's code becomes `new`. `key` and `skill` are the finding to expect."""

    what: str
    master: str
    old: str
    new: str
    key: str
    skill: str | None = None

    @property
    def code(self) -> str:
        sound = HOUSE_FIGHTERS[self.master].code
        if sound.count(self.old) != 1:
            raise ValueError(f"{self.master} does not have exactly one {self.old!r}")
        return sound.replace(self.old, self.new)


# The review's costs were tuned on these. The last ten were held out at first, five at a time.
TUNED_ON = (
    Weakness(
        "never looks at the enemy's wind-up",
        "shaolin_master",
        "function survey(me, enemy, game) {",
        "function survey(me, enemy, game) {\n"
        "  enemy = { ...enemy, character: { ...enemy.character, windup: null } };",
        "not_interrupted",
        "shizi_hou",
    ),
    Weakness(
        "never casts its heavy blow",
        "shaolin_master",
        'if (cannotEscape(fight, "weituo_chu") && tryCast(fight, "weituo_chu")) return true;',
        "",
        "skill_unused",
        "weituo_chu",
    ),
    Weakness(
        "casts its finisher at an enemy that can walk away",
        "chunyang_master",
        'cannotEscape(fight, "renjian_heyi") && ',
        "",
        "cast_dodged",
        "renjian_heyi",
    ),
    Weakness(
        "guards whenever it can",
        "chunyang_master",
        "  const threat = incoming(fight);",
        '  if (tryCast(fight, "zuowang_wuwo")) return true;\n  const threat = incoming(fight);',
        "cast_wasted",
        "zuowang_wuwo",
    ),
    Weakness(
        "fights at arm's length with thrown weapons",
        "tangmen_master",
        "keepRange(fight, me.skills.feihuang_shi.range - 1)",
        "keepRange(fight, 1)",
        "stayed_close",
    ),
    Weakness(
        "keeps one cell too far away",
        "badao_master",
        'fencingRange(fight, "po_feng"))',
        'fencingRange(fight, "po_feng") + 1)',
        "out_of_reach",
    ),
    Weakness(
        "roots the enemy with no qi left for the finisher",
        "chunyang_master",
        "me.character.qi >= root.cost + finisher.cost && finisher.cooldown <= 3",
        "true",
        "qi_short",
        "renjian_heyi",
    ),
    Weakness(
        "casts without checking its line of sight",
        "tangmen_master",
        'if (skill.aim !== "self" && !inSight(map, here, there, id === "lie_shi")) return false;',
        "",
        "cast_refused",
        "feihuang_shi",
    ),
    Weakness(
        "walks straight at the enemy, and finds no path",
        "shaolin_master",
        "function keepRange(fight, range) {",
        "function keepRange(fight, range) {\n"
        '  if (fight.distance > range && !incoming(fight)) return fight.me.move("toward_enemy");',
        "move_blocked",
    ),
    Weakness(
        "throws an error whenever it has a status",
        "badao_master",
        "  const threat = incoming(fight);",
        "  for (const status in me.character.statuses) fight.seen[status] = true;\n"
        "  const threat = incoming(fight);",
        "idle",
    ),
    Weakness(
        "never guards",
        "chunyang_master",
        'return tryCast(fight, "zuowang_wuwo");',
        "return false;",
        "not_guarded",
        "zuowang_wuwo",
    ),
    Weakness(
        "never leaps out of a marked area",
        "tangmen_master",
        "  const wantsOut = marked || ",
        "  if (marked) return false;\n  const wantsOut = ",
        "not_escaped",
        "yanzi_fanshen",
    ),
    Weakness(
        "holds back its basic strike to save qi",
        "badao_master",
        'if (tryCast(fight, "po_feng"))',
        'if (qi >= 40 && tryCast(fight, "po_feng"))',
        "skill_unused",
        "po_feng",
    ),
    Weakness(
        "roars at an enemy that is out of range",
        "shaolin_master",
        '  if (tryCast(fight, "luohan_quan")) return true;',
        '  if (tryCast(fight, "luohan_quan")) return true;\n'
        '  if (roar.ready && distance > roar.range) return me.cast("shizi_hou"), true;',
        "cast_too_far",
        "shizi_hou",
    ),
    Weakness(
        "stays where it is when it cannot see the enemy",
        "tangmen_master",
        "  const wanted = inSight(map, here, there) ? range : 1;",
        "  if (!inSight(map, here, there) && !windup) return fight.me.wait();\n"
        "  const wanted = range;",
        "out_of_sight",
    ),
    Weakness(
        "never breaks a wind-up with its wall",
        "badao_master",
        "const wallInTime = me.skills.daoqi_qiang.ready && threat.framesLeft > 0;",
        "const wallInTime = false;",
        "not_interrupted",
        "daoqi_qiang",
    ),
    Weakness(
        "backs off once it has lost half its HP",
        "shaolin_master",
        'fencingRange(fight, "luohan_quan"))',
        'me.character.hp < 525 ? 4 : fencingRange(fight, "luohan_quan"))',
        "out_of_reach",
    ),
    Weakness(
        "stands beside the enemy between its strikes",
        "chunyang_master",
        'fencingRange(fight, "sanhuan_taoyue"))',
        "1)",
        "stayed_close",
    ),
    Weakness(
        "never throws its poison",
        "tangmen_master",
        '  if (tryCast(fight, "shigu_ding")) return true;',
        "",
        "skill_unused",
        "shigu_ding",
    ),
    Weakness(
        "waits in a loop for a root to end",
        "tangmen_master",
        "  const threat = incoming(fight);",
        "  while (me.character.statuses.rooted) me.wait();\n  const threat = incoming(fight);",
        "forfeit",
    ),
)

# These were written after the costs were frozen. Tuning on them would spoil the measure.
HELD_OUT = (
    Weakness(
        "raises its wall whenever it can",
        "badao_master",
        "  const threat = incoming(fight);",
        '  if (me.skills.daoqi_qiang.ready) return me.cast("daoqi_qiang"), true;\n'
        "  const threat = incoming(fight);",
        "cast_wasted",
        "daoqi_qiang",
    ),
    Weakness(
        "takes water for the best ground",
        "tangmen_master",
        '(terrain === "water" ? 0.8 : 0)',
        '(terrain === "water" ? -3 : 0)',
        "in_water",
    ),
    Weakness(
        "spends its qi on the long cut as soon as it can",
        "badao_master",
        '  if (tryCast(fight, "po_feng")) return true;',
        '  if (tryCast(fight, "po_feng") || tryCast(fight, "lie_shi")) return true;',
        "qi_short",
        "kai_shan",
    ),
    Weakness(
        "backs straight away from a near enemy, even into a wall",
        "tangmen_master",
        "  const threat = incoming(fight);",
        '  if (distance < 3) return me.move("away_from_enemy"), true;\n'
        "  const threat = incoming(fight);",
        "move_blocked",
    ),
    Weakness(
        "queues two waits after each strike",
        "shaolin_master",
        '  if (tryCast(fight, "luohan_quan")) return true;',
        '  if (tryCast(fight, "luohan_quan")) return me.wait(), me.wait(), true;',
        "stayed_close",
    ),
)

WEAKNESSES = (*TUNED_ON, *HELD_OUT)
