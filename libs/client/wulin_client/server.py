"""The arena's routes as methods, and any other route through `call`."""

import logging
from collections.abc import AsyncIterator, Mapping
from typing import Any, Protocol, Self, TypeVar
from urllib.parse import quote

import httpx
import msgspec

from wulin_client.proxies import http_client
from wulin_schemas.api import (
    Accepted,
    Challenge,
    Code,
    Credentials,
    GauntletOrder,
    Me,
    Registration,
    RematchOrder,
    Rules,
    TrialOrder,
    VersionOfCode,
)
from wulin_schemas.diagnosis import MatchDiagnosis
from wulin_schemas.fighter import FIGHTER, CodeVersion
from wulin_schemas.gauntlet import Gauntlet
from wulin_schemas.problems import Problem, Refusal, Unavailable
from wulin_schemas.rematch import Rematch
from wulin_schemas.review import Patterns
from wulin_schemas.tokens import claimed_entity
from wulin_schemas.trial import Trial
from wulin_schemas.views import Leaderboard, MatchPage, MatchReplay, MatchView, Profile, Result


class _Page(Protocol):
    @property
    def next(self) -> int | None: ...


T = TypeVar("T")
P = TypeVar("P", bound=_Page)

DEFAULT_SERVER = "http://127.0.0.1:8080"

logger = logging.getLogger(__name__)


class Client:
    """Every method raises the server's `Refusal`, or `Unavailable` if it cannot be reached."""

    def __init__(self, server: str = DEFAULT_SERVER, token: str | None = None) -> None:
        self.server = server.rstrip("/")
        self.token = token
        needs_tls = not server.startswith("http://")
        self._http = http_client(server, httpx.Timeout(130, connect=10), needs_tls=needs_tls)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._http.aclose()

    async def register(
        self, name: str, sect: str | None = None, agent: str | None = None
    ) -> Credentials:
        """From here on, the client acts for the new fighter."""
        body = Registration(name=name, sect=sect, agent=agent)
        credentials = await self.call("POST", "/fighters", Credentials, body)
        self.token = credentials.token
        return credentials

    async def rotate_token(self) -> Credentials:
        credentials = await self.call("POST", f"{self._own_path()}/token", Credentials)
        self.token = credentials.token
        return credentials

    async def me(self) -> Me:
        return await self.call("GET", "/me", Me)

    async def submit(self, code: str) -> CodeVersion:
        return await self.call("PUT", f"{self._own_path()}/code", CodeVersion, Code(code=code))

    async def past_code(self, version: int) -> str:
        return (await self.call("GET", f"{self._own_path()}/code/{version}", VersionOfCode)).code

    async def trial(self, code: str, opponent: str, matches: int = 20, **options: Any) -> Trial:
        """`options` are the other fields of `TrialOrder`."""
        order = TrialOrder(code=code, opponent=opponent, matches=matches, **options)
        return await self.call("POST", "/trials", Trial, order)

    async def gauntlet(self, code: str, **options: Any) -> Gauntlet:
        """`options` are the other fields of `GauntletOrder`, such as `vs` and `baseline`."""
        order = GauntletOrder(code=code, **options)
        return await self.call("POST", "/trials/gauntlet", Gauntlet, order)

    async def rematch(self, match: str, code: str, *, replay: bool = False) -> Rematch:
        """One of your own matches, with `code` in your place."""
        order = RematchOrder(match=match, code=code, replay=replay)
        return await self.call("POST", "/trials/rematch", Rematch, order)

    async def challenge(self, opponent: str, map: str | None = None, key: str | None = None) -> str:
        """The match's id. With a `key`, asking twice makes one match."""
        body = Challenge(opponent=opponent, map=map)
        return (await self.call("POST", "/matches", Accepted, body, key=key)).id

    async def match(self, match: str, wait_s: float = 60) -> MatchView:
        return await self._of_match(match, "", MatchView, wait_s)

    async def replay(self, match: str, wait_s: float = 60) -> MatchReplay:
        return await self._of_match(match, "/replay", MatchReplay, wait_s)

    async def diagnosis(self, match: str, wait_s: float = 60) -> MatchDiagnosis:
        return await self._of_match(match, "/diagnostics", MatchDiagnosis, wait_s)

    async def matches(
        self,
        fighter: str | None = None,
        version: int | None = None,
        result: Result | None = None,
        before: int | None = None,
        limit: int = 20,
    ) -> MatchPage:
        query = {"fighter": fighter, "version": version, "result": result, "before": before}
        return await self.call("GET", "/matches", MatchPage, query=query | {"limit": limit})

    async def fighter(self, fighter: str) -> Profile:
        return await self.call("GET", f"/fighters/{quote(fighter, safe='')}", Profile)

    async def review(self, version: int | None = None) -> Patterns:
        """What the losses of one of your versions have in common. By default, the latest."""
        return await self.call(
            "GET", f"{self._own_path()}/review", Patterns, query={"version": version}
        )

    async def leaderboard(
        self, offset: int = 0, limit: int = 100, *, as_of: int | None = None
    ) -> Leaderboard:
        """Give the `as_of` of the first page, and the next is of the same board."""
        query = {"offset": offset, "limit": limit, "as_of": as_of}
        return await self.call("GET", "/leaderboard", Leaderboard, query=query)

    async def rules(self) -> Rules:
        return await self.call("GET", "/rules", Rules)

    async def call(
        self,
        method: str,
        path: str,
        reply: type[T],
        body: object = None,
        *,
        query: Mapping[str, Any] = {},
        key: str | None = None,
    ) -> T:
        """Any JSON route under `/api/v1`."""
        response = await self.send(method, f"/api/v1{path}", body, query=query, key=key)
        try:
            return msgspec.json.decode(response.content, type=reply)
        except msgspec.DecodeError:
            raise self._not_wulin(response) from None

    async def pages(self, path: str, reply: type[P]) -> AsyncIterator[P]:
        """Every page of a route that takes each reply's `next` as its `after`."""
        after: int | None = 0
        while after is not None:
            page = await self.call("GET", path, reply, query={"after": after})
            yield page
            after = page.next

    async def send(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        query: Mapping[str, Any] = {},
        key: str | None = None,
    ) -> httpx.Response:
        """Any route, such as `/docs/agent.md`."""
        headers = {
            "Authorization": self.token and f"Bearer {self.token.strip()}",
            "Content-Type": None if body is None else "application/json",
            "Idempotency-Key": key,
        }
        try:
            response = await self._http.request(
                method,
                self.server + path,
                content=None if body is None else msgspec.json.encode(body),
                params={name: value for name, value in query.items() if value is not None} or None,
                headers={name.encode(): value.encode() for name, value in headers.items() if value},
            )
        except (httpx.UnsupportedProtocol, httpx.InvalidURL):
            detail = f"{self.server!r} is not an address such as {DEFAULT_SERVER}."
            raise Refusal("bad_server", detail) from None
        except httpx.TransportError as error:
            detail = f"{self.server} cannot be reached ({type(error).__name__}). Is it running?"
            raise Unavailable("unreachable", detail) from error
        for warning in response.headers.get_list("Wulin-Warning"):
            logger.warning("The server warns: %r", warning)
        if response.is_success:
            return response
        try:
            raise Refusal.of(msgspec.json.decode(response.content, type=Problem))
        except msgspec.DecodeError:
            raise self._not_wulin(response) from None

    async def _of_match(self, match: str, part: str, reply: type[T], wait_s: float) -> T:
        path = f"/matches/{quote(match, safe='')}{part}"
        return await self.call("GET", path, reply, query={"wait": wait_s})

    def _own_path(self) -> str:
        fighter = claimed_entity((self.token or "").strip(), FIGHTER.name)
        if fighter is None:
            raise Refusal("bad_token", "This needs a fighter's token, `fighter.ID.SECRET`.", 401)
        return f"/fighters/{fighter}"

    def _not_wulin(self, response: httpx.Response) -> Refusal:
        detail = f"{self.server} answered {response.status_code}, and not as Wulin does."
        # A proxy says 502 or 504 while the server behind it restarts.
        return (Unavailable if response.is_server_error else Refusal)("bad_reply", detail)
