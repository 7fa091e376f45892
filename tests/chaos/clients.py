"""Fighters' owners and players, who try until they hear yes and keep what they were told.

They give up on a request after a while and send it to any replica again, and they repeat some of
those that succeeded.
"""

import asyncio
import random
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

import aiosmtplib
import httpx

from tests.chaos import playthroughs, timers, tournaments
from tests.chaos.fleet import Stuck
from wulin_sandbox.house import HOUSE_FIGHTERS

OWNERS = 2
PLAYERS = 5
LETTERS_PER_PLAYER = 20
"""Past 25, Jack's friendship is at its cap and would hide an effect that came twice."""
MOST_UNANSWERED = 4
"""A player then waits for a reply, so that a slow machine does not fall ever further behind."""
GIVE_UP_S = 6
"""At first. A try that times out gives the next one longer, or a slow machine would answer none."""
RESEND_SHARE = 0.25
"""Of the requests that succeed, these are sent again, as if the answer had been lost."""

_CODE = HOUSE_FIGHTERS["chunyang_novice"].code

WORKLOADS = {
    "tournaments": tournaments.hold,
    "timers": timers.write_and_wait,
    "playthroughs": playthroughs.play,
}


@dataclass
class Told:
    extras: tuple = ()
    versions: dict = field(default_factory=dict)
    """Fighter: each (version, code hash), in the order of submission."""
    challenges: dict = field(default_factory=lambda: defaultdict(list))
    """Fighter: the ids of its matches."""
    digests: dict = field(default_factory=dict)
    letters: dict = field(default_factory=lambda: defaultdict(list))
    """Address: the Message-IDs that got a 250, in order."""
    posted: dict = field(default_factory=lambda: defaultdict(list))
    """Fighter: the numbers of its letters by the API."""
    tournaments: dict = field(default_factory=dict)
    sleepers: list = field(default_factory=list)
    """The addresses that wrote to the watchman."""
    playthroughs: dict = field(default_factory=dict)
    """Id: each (number, command, reason)."""
    notes: Counter = field(default_factory=Counter)
    surprises: list = field(default_factory=list)
    """Answers that no fault excuses, such as a 500, or two ids for one key."""
    answers: Counter = field(default_factory=Counter)


class Clients:
    def __init__(self, fleet, seed, extras=()):
        self.told = Told(tuple(extras))
        self.opponents = sorted(HOUSE_FIGHTERS)
        self.fleet = fleet
        self._lot = random.Random(seed)
        self._stopping = asyncio.Event()
        self._loops = []

    def start(self):
        loops = [self._owner(n) for n in range(OWNERS)] + [self._player(n) for n in range(PLAYERS)]
        self._loops = [asyncio.create_task(loop) for loop in loops]

    def start_extras(self):
        loops = (loop(self) for name, loop in WORKLOADS.items() if name in self.told.extras)
        self._loops += map(asyncio.create_task, loops)

    async def finish(self):
        """Each sees its last request through, so that nothing is left in doubt."""
        self._stopping.set()
        await asyncio.gather(*self._loops)

    def abandon(self):
        for loop in self._loops:
            loop.cancel()

    def progress(self):
        for loop in self._loops:
            if loop.done():
                loop.result()
        return len(self.told.digests), sum(map(len, self.told.letters.values()))

    async def call(
        self, method, path, body=None, *, token=None, key=None, gateway=None, unless=None
    ):
        """Like a load balancer, it tries another replica when one does not take the connection.

        The answer is None if the request is refused with the code `unless`.
        """
        headers = {"Authorization": token and f"Bearer {token}", "Idempotency-Key": key}
        give_up_s = GIVE_UP_S
        while True:
            port = (gateway or self._lot.choice(self.fleet.of("gateway"))).port
            try:
                reply = await self.fleet.http.request(
                    method,
                    f"http://127.0.0.1:{port}/api/v1{path}",
                    json=body,
                    headers={name: value for name, value in headers.items() if value},
                    timeout=give_up_s,
                )
            except httpx.ConnectError:
                await asyncio.sleep(0.1)
                continue
            except httpx.TransportError as error:
                give_up_s += GIVE_UP_S * isinstance(error, httpx.TimeoutException)
                self.told.answers["HTTP, no answer"] += 1
                continue
            self.told.answers[f"HTTP {reply.status_code}"] += 1
            if reply.is_success:
                return reply.json() if reply.content else {}
            if unless and reply.json()["code"] == unless:
                return None
            passing = reply.status_code in (429, 503) and "Retry-After" in reply.headers
            # Another replica has taken a playthrough over, and asks for the command again.
            if not passing and reply.json()["code"] != "fenced":
                self.told.surprises.append(f"{method} {path}: {reply.text}")
                if reply.status_code < 500:
                    raise Stuck(f"{method} {path} is refused for good: {reply.text}")
            await asyncio.sleep(0.5)

    async def repeatable(self, *request, same=None, **options):
        """A copy must get the same answer, or the `same` field of it."""
        reply = await self.call(*request, **options)
        if self._lot.random() < RESEND_SHARE:
            again = await self.call(*request, **options)
            if again.get(same) != reply.get(same) if same else again != reply:
                self.told.surprises.append(f"{request[:2]} got {reply}, and then {again}")
        return reply

    async def _owner(self, number):
        me = await self.call("POST", "/fighters", {"name": f"Owner {number}"})
        self.told.versions[me["id"]] = []
        await asyncio.gather(self._submit_and_fight(me["id"], me["token"]), self._post(me))

    async def _submit_and_fight(self, fighter, token):
        for turn in self.turns():
            code = {"code": f"{_CODE}\n// {turn}"}
            saved = await self.repeatable("PUT", f"/fighters/{fighter}/code", code, token=token)
            self.told.versions[fighter].append((saved["version"], saved["code_hash"]))
            for opponent in self._lot.sample(self.opponents, 2):
                order, key = {"opponent": opponent}, f"{turn} {opponent}"
                match = await self.repeatable("POST", "/matches", order, token=token, key=key)
                self.told.challenges[fighter].append(match["id"])
            if digest := (await self.call("GET", f"/matches/{match['id']}?wait=3"))["digest"]:
                self.told.digests[match["id"]] = digest
            await self.rest(self._lot.uniform(1, 9))

    async def _post(self, me):
        for turn in self.turns():
            letter = {"to": "jack", "text": f"Good evening, for the {turn}th time."}
            sent = await self.repeatable(
                "POST", "/letters", letter, token=me["token"], key=f"{turn}"
            )
            self.told.posted[me["id"]].append(sent["number"])
            await self.rest(self._lot.uniform(4, 16))

    async def _player(self, number):
        for turn in self.turns():
            address = f"player-{number}-{turn // LETTERS_PER_PLAYER}@example.com"
            message_id = f"<{number}.{turn}@example.com>"
            for _ in range(1 + (self._lot.random() < RESEND_SHARE)):
                await self.mail(address, message_id)
            self.told.letters[address].append(message_id)
            # Often two at once, so that the second could overtake the first.
            await self.rest(self._lot.choice([0, self._lot.uniform(0, 5)]))
            while not self._stopping.is_set() and self._unanswered(address) >= MOST_UNANSWERED:
                await self.rest(0.5)

    def _unanswered(self, address):
        return len(set(self.told.letters[address]) - self.fleet.relay.answered)

    async def mail(self, address, message_id, to="jack"):
        headers = f"From: {address}\r\nTo: {to}@wulin.localhost\r\nMessage-ID: {message_id}\r\n"
        give_up_s = GIVE_UP_S
        while True:
            try:
                await aiosmtplib.send(
                    f"{headers}Subject: Supper\r\n\r\nThank you\r\n",
                    sender=address,
                    recipients=[f"{to}@wulin.localhost"],
                    hostname="127.0.0.1",
                    port=self._lot.choice(self.fleet.of("mail-ingress")).port,
                    local_hostname="player",
                    start_tls=False,
                    timeout=give_up_s,
                )
                self.told.answers["SMTP 250"] += 1
                return
            except aiosmtplib.SMTPConnectError:
                pass
            except aiosmtplib.SMTPRecipientsRefused as refused:
                self._note_refusal(refused.recipients[0])
            except aiosmtplib.SMTPResponseException as refused:
                self._note_refusal(refused)
            except (aiosmtplib.SMTPException, OSError) as error:
                give_up_s += GIVE_UP_S * isinstance(error, TimeoutError)
                self.told.answers["SMTP, no answer"] += 1
            await asyncio.sleep(0.3)

    def _note_refusal(self, refused):
        self.told.answers[f"SMTP {refused.code}"] += 1
        if refused.code >= 500 or "Something broke" in refused.message:
            self.told.surprises.append(f"SMTP {refused.code} {refused.message}")

    async def rest(self, seconds):
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stopping.wait(), seconds)

    def turns(self):
        for turn in count():
            if self._stopping.is_set():
                return
            yield turn
