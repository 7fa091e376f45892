"""The four sects. Each one's first skill is its basic strike."""

from wulin_arena.skills import EXPOSED, GUARDED, POISONED, ROOTED, SLOWED, STUNNED, Sect, Skill

# fmt: off
CHUNYANG = Sect("chunyang", max_hp=1000, skills=(
    Skill("sanhuan_taoyue", "enemy", cost=2, cooldown=5, range=1, recovery=1, damage=30),
    Skill("qixing_gongrui", "enemy", cost=15, cooldown=30, range=5, windup=2, damage=20,
          inflicts=ROOTED, status_frames=7),
    Skill("renjian_heyi", "ground", cost=35, cooldown=30, range=4, radius=1, windup=4, recovery=2,
          damage=140, finisher_percent=150),
    Skill("zuowang_wuwo", "self", cost=12, cooldown=45, grants=GUARDED, status_frames=6),
    Skill("tiyun_zong", "self", cost=10, cooldown=50, leap=-3, cleanses=True),
))

BADAO = Sect("badao", max_hp=1000, skills=(
    Skill("po_feng", "enemy", cost=3, cooldown=7, range=2, recovery=1, damage=28),
    Skill("daoqi_qiang", "self", cost=15, cooldown=40, range=1, radius=1, damage=20, push=2,
          wall_frames=16),
    Skill("lie_shi", "enemy", cost=20, cooldown=24, range=4, windup=3, recovery=1, damage=60,
          pierces=True, through_wall_percent=160),
    Skill("menghu_xiashan", "enemy", cost=15, cooldown=36, range=5, windup=1, damage=25, leap=4,
          inflicts=SLOWED, status_frames=12),
    Skill("kai_shan", "ground", cost=30, cooldown=36, range=2, radius=1, windup=3, recovery=3,
          damage=130),
))

TANGMEN = Sect("tangmen", max_hp=900, skills=(
    Skill("feihuang_shi", "enemy", cost=2, cooldown=6, range=5, windup=1, damage=32),
    Skill("shigu_ding", "enemy", cost=18, cooldown=36, range=4, windup=2, damage=10,
          inflicts=POISONED, status_frames=20),
    Skill("tianluo_diwang", "ground", cost=14, cooldown=30, range=5, radius=1, windup=1,
          damage=15, inflicts=SLOWED, status_frames=16),
    Skill("baoyu_lihua", "ground", cost=35, cooldown=40, range=6, radius=2, windup=5, recovery=2,
          damage=140),
    Skill("yanzi_fanshen", "self", cost=10, cooldown=36, leap=-4, cleanses=True),
))

SHAOLIN = Sect("shaolin", max_hp=1050, skills=(
    Skill("luohan_quan", "enemy", cost=2, cooldown=5, range=1, recovery=1, damage=26),
    Skill("shizi_hou", "self", cost=20, cooldown=40, range=2, radius=2, windup=1, damage=15,
          inflicts=STUNNED, status_frames=4),
    Skill("qinlong_shou", "enemy", cost=15, cooldown=40, range=5, windup=2, damage=15, push=-4,
          inflicts=EXPOSED, status_frames=12),
    Skill("weituo_chu", "ground", cost=30, cooldown=36, range=2, radius=1, windup=3, recovery=2,
          damage=125),
    Skill("jinzhong_zhao", "self", cost=14, cooldown=50, grants=GUARDED, status_frames=9),
))
# fmt: on

SECTS_1 = {sect.key: sect for sect in (CHUNYANG, BADAO, TANGMEN, SHAOLIN)}
SECTS = SECTS_1
"""Those of the current rules."""
SKILLS = {skill.key: skill for sect in SECTS.values() for skill in sect.skills}
DEFAULT_SECT = CHUNYANG.key
