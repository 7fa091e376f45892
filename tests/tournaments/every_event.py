"""Two small tournaments on a running system, which between them have every type of event."""

from datetime import UTC, datetime, timedelta

from tests.harness import eventually
from wulin_arena.tournament.invitations import invitation_hash
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas import tournament as requests
from wulin_schemas.fighter import ModerateFighter, RegisterFighter, SubmitCode
from wulin_schemas.ladder import Contender
from wulin_schemas.tournament_views import GetTournament

CUP = "cup"
MODELS = {
    "ann": "chunyang_adept",
    "bo": "badao_novice",
    "cy": "shaolin_novice",
    "gone": "tangmen_novice",
    "rude": "tangmen_novice",
}


async def hold_tournaments(link):
    ask = link.bus.ask
    deadline = datetime.now(UTC) + timedelta(hours=1)
    terms = {"deadline": deadline, "maps": ("temple",), "arena_rules": "1"}
    hashes = {name: invitation_hash(name) for name in MODELS}
    cup = requests.Terms(name="華山論劍", invited=True, finalists=2, **terms)
    await ask(
        requests.OpenTournament(tournament=CUP, terms=cup, invitation_hashes=(hashes["ann"],))
    )
    await ask(requests.IssueInvitations(tournament=CUP, hashes=list(hashes.values())))
    for name, model in MODELS.items():
        sect, code = HOUSE_FIGHTERS[model].sect, HOUSE_FIGHTERS[model].code
        await ask(
            RegisterFighter(fighter=name, name=name, sect=sect, agent=None, token_hash="0" * 64)
        )
        code_hash = (await ask(SubmitCode(fighter=name, code=code))).code_hash
        entry = Contender(fighter=name, version=1, sect=sect, code_hash=code_hash)
        await ask(
            requests.EnterTournament(tournament=CUP, entry=entry, invitation_hash=hashes[name])
        )
    await ask(requests.WithdrawEntry(tournament=CUP, fighter="gone"))
    await ask(ModerateFighter(fighter="rude", banned=True))
    await ask(requests.CloseEntries(tournament=CUP))

    await ask(
        requests.OpenTournament(tournament="rain", terms=requests.Terms(name="Rain", **terms))
    )
    await ask(requests.CancelTournament(tournament="rain", reason="It rained."))

    async def finished():
        return (await ask(GetTournament(tournament=CUP))).status == "finished"

    await eventually(finished, 200)
