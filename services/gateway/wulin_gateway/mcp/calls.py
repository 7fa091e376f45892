"""What each tool does: call the HTTP API's use case, and put its answer briefly."""

from dataclasses import dataclass

from wulin_gateway.guide import agent_guide
from wulin_gateway.mcp import tools
from wulin_gateway.settings import Settings
from wulin_gateway.usecases.arena import Arena
from wulin_gateway.usecases.drafts import Drafts
from wulin_gateway.usecases.letters import Letters
from wulin_gateway.usecases.playthroughs import Playthroughs
from wulin_gateway.usecases.reviews import Reviews
from wulin_gateway.usecases.tournaments import Tournaments
from wulin_gateway.usecases.watching import Watching
from wulin_runtime.service import Service
from wulin_schemas.api import Challenge, GauntletOrder, Registration, RematchOrder, TrialOrder
from wulin_schemas.gauntlet import ALL_MAPS, WHOLE_HOUSE
from wulin_schemas.letters_api import LetterOrder
from wulin_schemas.playthrough import NewPlaythrough
from wulin_schemas.tournament_views import EntryOrder
from wulin_schemas.views import ListMatches
from wulin_text import briefs
from wulin_text import tournaments as tournament_words

# Clients commonly give a call a minute.
WAIT_S = 45


@dataclass(frozen=True)
class Connection:
    token: str
    address: str
    language: str


@dataclass(frozen=True)
class Outcome:
    """Some clients show a model `data` in place of `text`, so it is given only if it says all."""

    text: str
    data: object = None
    picture: bytes | None = None


class Calls:
    def __init__(self, service: Service) -> None:
        self.public_url = service.settings(Settings).public_url.rstrip("/")
        self._arena = Arena(service)
        self._drafts = Drafts(service)
        self._reviews = Reviews(service)
        self._watching = Watching(service)
        self._tournaments = Tournaments(service)
        self._letters = Letters(service)
        self._playthroughs = Playthroughs(service)

    def guide(self, connection: Connection) -> str:
        return agent_guide(connection.language, self.public_url)

    async def call(self, tool: tools.Tool, connection: Connection) -> Outcome:
        token = getattr(tool, "token", "").strip() or connection.token
        language = connection.language
        match tool:
            case tools.Guide():
                return Outcome(self.guide(connection))
            case tools.Register():
                return await self._register(tool, connection.address)
            case tools.Status():
                return await self._status(tool, token, language)
            case tools.TryCode():
                return await self._try(tool, token, language)
            case tools.Gauntlet():
                return await self._gauntlet(tool, token, language)
            case tools.Rematch():
                order = RematchOrder(match=tool.match, code=tool.code)
                return Outcome(briefs.rematch(await self._drafts.rematch(token, order, language)))
            case tools.Submit():
                version = await self._arena.submit(token, tool.code)
                return Outcome(f"Submitted. This code is version {version.version}.", version)
            case tools.Challenge():
                return await self._challenge(tool, token)
            case tools.Diagnosis(match=""):
                me = await self._arena.me(token, language)
                found = await self._reviews.losses(me.id, None, connection.address, language)
                return Outcome(briefs.losses(found, self.public_url))
            case tools.Diagnosis():
                report = await self._arena.diagnosis(token, tool.match, language, WAIT_S)
                return Outcome(briefs.match(report))
            case tools.Tournaments(tournament=""):
                return Outcome(tournament_words.list_brief(await self._tournaments.page()))
            case tools.Tournaments():
                return await self._tournament(tool, token, language)
            case tools.EnterTournament():
                return await self._enter(tool, token)
            case tools.WriteLetter():
                return await self._write(tool, token)
            case tools.ReadLetters():
                replies = briefs.letters(await self._letters.replies(token, tool.after))
                return Outcome(
                    f"{replies}\n\n{briefs.characters(await self._letters.characters())}"
                )
            case tools.PalStart():
                return await self._start(tool, connection)
            case tools.PalCommand():
                reply = await self._playthroughs.play(token, tool.command, key=tool.key or None)
                return Outcome(briefs.paladin(reply) or reply.reason, picture=reply.screenshot)

    async def _register(self, tool: tools.Register, address: str) -> Outcome:
        form = Registration(name=tool.name, sect=tool.sect or None, agent=tool.agent or None)
        fighter = await self._arena.register(form, address)
        text = f"Registered {fighter.id}. Keep its token, and pass it as `token`: {fighter.token}"
        return Outcome(text, fighter)

    async def _status(self, tool: tools.Status, token: str, language: str) -> Outcome:
        leaders = briefs.leaders(await self._watching.leaderboard(language, limit=briefs.LEADERS))
        if not token:
            return Outcome(f"You gave no token. `register` makes a fighter.\n\n{leaders}")
        me = await self._arena.me(token, language)
        query = ListMatches(fighter=me.id, limit=briefs.RECENT_MATCHES)
        parts = [briefs.standing(me, await self._watching.matches(query)), leaders]
        if tool.with_code and me.code:
            parts += ["## Your code", me.code]
        return Outcome("\n\n".join(parts))

    async def _try(self, tool: tools.TryCode, token: str, language: str) -> Outcome:
        order = TrialOrder(
            code=tool.code, opponent=tool.opponent, matches=tool.matches, map=tool.map or None
        )
        trial = await self._arena.trial(token, order, language)
        return Outcome(briefs.trial(tool.opponent, trial, self.public_url))

    async def _gauntlet(self, tool: tools.Gauntlet, token: str, language: str) -> Outcome:
        order = GauntletOrder(
            code=tool.code,
            vs=tool.vs or WHOLE_HOUSE,
            map=tool.map or ALL_MAPS,
            both_sides=tool.both_sides,
            baseline=tool.baseline or None,
            baseline_version=tool.baseline_version or None,
            margin=tool.margin,
            matches=tool.matches or None,
            seed=tool.seed,
        )
        gauntlet = await self._drafts.gauntlet(token, order, language)
        return Outcome(briefs.gauntlet(gauntlet, self.public_url))

    async def _challenge(self, tool: tools.Challenge, token: str) -> Outcome:
        challenge = Challenge(opponent=tool.opponent, map=tool.map or None)
        accepted = await self._arena.challenge(token, challenge, tool.key or None)
        match = await self._watching.match(accepted.id, WAIT_S)
        ending = {"a": "you won", "b": "you lost", None: "a draw"}[match.winner]
        result = f"{ending} ({match.reason})" if match.status == "played" else "not yet played"
        replay = f"{self.public_url}/matches/{match.id}"
        text = f"Match {match.id}: {result}. `diagnosis` explains it; people watch it at {replay}"
        return Outcome(text, {"match": match.id, "result": result, "replay": replay})

    async def _tournament(self, tool: tools.Tournaments, token: str, language: str) -> Outcome:
        me = (await self._arena.me(token, language)).id if token else None
        view = await self._tournaments.view(tool.tournament)
        return Outcome(tournament_words.brief(view, me, self._tournaments.link(view.id)))

    async def _enter(self, tool: tools.EnterTournament, token: str) -> Outcome:
        if tool.withdraw:
            await self._tournaments.withdraw(token, tool.tournament)
            return Outcome("You have no entry now.")
        order = EntryOrder(version=tool.version or None, invitation=tool.invitation)
        receipt = await self._tournaments.enter(token, tool.tournament, order)
        return Outcome(tournament_words.entered(receipt))

    async def _write(self, tool: tools.WriteLetter, token: str) -> Outcome:
        letter = LetterOrder(to=tool.to, text=tool.text, script=tool.script or None)
        posted = await self._letters.write(token, letter, tool.key or None)
        replies = await self._letters.replies(token, answering=posted.number, wait_s=WAIT_S)
        return Outcome(briefs.letters(replies))

    async def _start(self, tool: tools.PalStart, connection: Connection) -> Outcome:
        order = NewPlaythrough(agent=tool.agent, seed=tool.seed)
        game = await self._playthroughs.start(connection.token, order, connection.address)
        text = f"Started {game.id}. Begin with `look`, and pass this as `token`: {game.token}"
        return Outcome(text, {"id": game.id, "seed": game.seed, "token": game.token})
