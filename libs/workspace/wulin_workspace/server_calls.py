"""Carrying a request out on the server. Repeating one with its key has no further effect."""

import msgspec
from msgspec.structs import replace

from wulin_client.paladin import start
from wulin_client.server import Client
from wulin_schemas.letters_api import Characters, LetterAccepted, LetterOrder, Replies
from wulin_schemas.paladin import Reply
from wulin_schemas.playthrough import CommandLine
from wulin_schemas.problems import Refusal, Unavailable
from wulin_text import briefs
from wulin_text.safe import as_json
from wulin_workspace.folder import Folder
from wulin_workspace.mailbox import Answer
from wulin_workspace.requests import (
    Challenge,
    Diagnosis,
    Gauntlet,
    Letter,
    Letters,
    Pal,
    Rematch,
    Request,
    Status,
    Submit,
    Trial,
)

LETTER_WAIT_S = 60
_PLAYTHROUGH_FILE = ".wulin/playthrough.json"
_SCREENSHOT = "replies/screenshot.png"


class _SavedPlaythrough(msgspec.Struct, frozen=True):
    id: str
    token: str
    started_by: str
    """The key of the request that started it."""


class ServerCalls:
    def __init__(self, client: Client, folder: Folder) -> None:
        self._client = client
        self._folder = folder

    async def run(self, request: Request, key: str) -> Answer:
        match request:
            case Trial():
                return await self._try(request)
            case Gauntlet():
                return await self._gauntlet(request)
            case Rematch():
                rematch = await self._client.rematch(request.match, request.code)
                return Answer(rematch, briefs.rematch(rematch))
            case Submit():
                version = await self._client.submit(request.code)
                return Answer(version, f"Submitted. This code is version {version.version}.")
            case Challenge():
                return await self._challenge(request, key)
            case Diagnosis():
                return await self._diagnose(request)
            case Status():
                return await self._status()
            case Letter():
                return await self._write(request, key)
            case Letters():
                return await self._read_letters(request)
            case Pal():
                return await self._play(request, key)

    async def _try(self, request: Trial) -> Answer:
        house = (
            [request.opponent] if request.opponent else (await self._client.rules()).house_fighters
        )
        trials = {
            opponent: await self._client.trial(
                request.code, opponent, request.matches, map=request.map, seed=request.seed
            )
            for opponent in house
        }
        return Answer({"trials": trials}, briefs.trials(trials, self._client.server))

    async def _gauntlet(self, request: Gauntlet) -> Answer:
        gauntlet = await self._client.gauntlet(
            request.code,
            vs=request.vs,
            map=request.map,
            both_sides=request.both_sides,
            baseline=request.baseline_code,
            baseline_version=request.baseline_version,
            margin=request.margin,
            matches=request.matches,
            seed=request.seed,
        )
        return Answer(gauntlet, briefs.gauntlet(gauntlet, self._client.server))

    async def _challenge(self, request: Challenge, key: str) -> Answer:
        match = await self._client.challenge(request.opponent, request.map, key)
        if (await self._client.match(match)).status != "played":
            raise Unavailable("not_played", f"Match {match} is waiting to be played.")
        report = await self._client.diagnosis(match)
        return Answer(report, briefs.match(report))

    async def _diagnose(self, request: Diagnosis) -> Answer:
        if request.match:
            report = await self._client.diagnosis(request.match)
            return Answer(report, briefs.match(report))
        found = await self._client.review()
        return Answer(found, briefs.losses(found, self._client.server))

    async def _status(self) -> Answer:
        me = await self._client.me()
        recent = await self._client.matches(me.id, limit=briefs.RECENT_MATCHES)
        board = await self._client.leaderboard(limit=briefs.LEADERS)
        result = {"me": me, "matches": recent.matches, "leaderboard": board.fighters}
        return Answer(result, f"{briefs.standing(me, recent)}\n\n{briefs.leaders(board)}")

    async def _write(self, request: Letter, key: str) -> Answer:
        letter = LetterOrder(to=request.to, text=request.text, script=request.code or None)
        posted = await self._client.call("POST", "/letters", LetterAccepted, letter, key=key)
        query = {"answering": posted.number, "wait": LETTER_WAIT_S}
        replies = await self._client.call("GET", "/letters", Replies, query=query)
        return Answer(
            {"letter": posted.number, "replies": replies.replies}, briefs.letters(replies)
        )

    async def _read_letters(self, request: Letters) -> Answer:
        replies = await self._client.call(
            "GET", "/letters", Replies, query={"after": request.after}
        )
        cast = await self._client.call("GET", "/characters", Characters)
        result = {"replies": replies.replies, "next": replies.next, "characters": cast.characters}
        return Answer(result, f"{briefs.letters(replies)}\n\n{briefs.characters(cast)}")

    async def _play(self, request: Pal, key: str) -> Answer:
        saved = await self._playthrough(request, key)
        path, line = f"/playthroughs/{saved.id}/commands", CommandLine(request.command)
        async with Client(self._client.server, saved.token) as client:
            try:
                reply = await client.call("POST", path, Reply, line, key=key)
            except Refusal as refusal:
                if refusal.code == "fenced":  # Another replica has taken the playthrough over.
                    raise Unavailable(refusal.code, str(refusal)) from None
                raise
        if reply.screenshot is None:
            return Answer(reply, briefs.paladin(reply))
        self._folder.write(_SCREENSHOT, reply.screenshot)
        return Answer(replace(reply, screenshot=None), f"The picture is in {_SCREENSHOT}.")

    async def _playthrough(self, request: Pal, key: str) -> _SavedPlaythrough:
        saved = (
            self._folder.load(_PLAYTHROUGH_FILE, _SavedPlaythrough)
            if self._folder.has(_PLAYTHROUGH_FILE)
            else None
        )
        if saved is None or (request.new and saved.started_by != key):
            agent = (await self._client.me()).agent or ""
            started = await start(self._client, agent, seed=None, key=key)
            saved = _SavedPlaythrough(started.id, started.token, started_by=key)
            self._folder.write(_PLAYTHROUGH_FILE, as_json(saved), mode=0o600)
        return saved
