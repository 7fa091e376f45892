"""Each table of versioned rules, with the scenarios that pin it."""

from tests.rules.arena_scenarios import arena, diagnosis
from tests.rules.ladder_scenarios import ladder_rules
from tests.rules.story_scenarios import story
from tests.rules.tournament_scenarios import tournament
from wulin_arena.diagnose import DIAGNOSIS_RULES
from wulin_arena.ranking.rules import LADDER_RULES
from wulin_arena.rulebook import RULEBOOKS
from wulin_arena.tournament.rules import TOURNAMENT_RULES
from wulin_story.rules import STORY_RULES

RULE_SETS = {
    versions.subject: (versions, scenarios)
    for versions, scenarios in [
        (RULEBOOKS, arena),
        (DIAGNOSIS_RULES, diagnosis),
        (STORY_RULES, story),
        (LADDER_RULES, ladder_rules),
        (TOURNAMENT_RULES, tournament),
    ]
}
