"""What each line that is typed in `wulin world play` does."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path

from wulin.printing import say, say_table
from wulin.story.folder import action_of
from wulin.story.printing import describe_timers
from wulin.story.saving import Taken, save
from wulin.story.showing import describe_state, outcome_lines, prompt_lines
from wulin_characters.model import Model, ModelAway
from wulin_characters.offline.metering import no_answer
from wulin_characters.offline.prompts import ANY_LETTER, prompt_for
from wulin_characters.offline.session import Session
from wulin_schemas.problems import Refusal
from wulin_schemas.world import World
from wulin_story.introduction import introduction
from wulin_story.scheduling import due_times, next_due
from wulin_story.source.findings import advice
from wulin_story.source.walkthrough import Action

MAX_UNDO = 100
HELP = {
    "TEXT": "A letter, or a choice's number. End a line with \\ to go on in the next",
    "NAME@ [TEXT]": "Write to another character",
    "/state": "What the player has, the time, and what is due",
    "/prompt [TEXT]": "What the model would be sent with this letter",
    "/given CONDITION": "Make it hold, as in: /given has fan and friend of shu",
    "/calls CALLS": "Have the character try tools, as in: /calls give_item fan",
    "/wait [TIME]": "Let 2 hours pass, say, or all the time until the next timer",
    "/duel won|lost": "How duels end from now on. No match is played",
    "/undo": "Take the last step back",
    "/again": "Take it back and do it again, as after an edit",
    "/restart": "Go back to where this game began",
    "/save NAME": "Write the steps so far to walkthroughs/NAME.yaml",
    "/quit": "Or Ctrl-D",
}
_COMMANDS = ["/help", *(name.split()[0] for name in HELP if name.startswith("/"))]


@dataclass(frozen=True)
class _Position:
    session: Session
    steps: tuple[Taken, ...] = ()


class Game:
    def __init__(self, folder: Path, world: World, model: Model | None) -> None:
        self.world = world
        """The newest without mistakes. The next step is taken in it."""
        contacts = introduction(world, "", domain="").contacts
        self.to = contacts[0].key if contacts else next(iter(world.characters))
        self._folder = folder
        self._model = model
        self._duel = "won"
        self._now = self._start = _Position(Session(world))
        self._earlier = deque[_Position](maxlen=MAX_UNDO)

    async def begin(self, actions: list[Action]) -> None:
        session, steps = Session(self.world), []
        for action in actions:
            outcome = await session.do(action)
            steps.append(Taken(action, outcome.refusals, session.state.progress))
            self.to = action.to or self.to
        if self._model:
            session.hand_over_to(self._model)
        self._now = self._start = _Position(session, tuple(steps))

    async def enter(self, line: str) -> None:
        """If it raises, the story is where it was."""
        first, rest = [*line.split(maxsplit=1), "", ""][:2]
        if first.startswith("/"):
            return await self._command(first.lower(), rest.strip())
        if first.endswith("@"):
            self.to = action_of({"to": first, "write": ANY_LETTER}, self.world).to
            line = rest
        if line.strip():
            await self._step(self._letter(line))
        return None

    async def _command(self, name: str, rest: str) -> None:
        match name, rest:
            case "/help", _:
                say_table(["Type", "For"], HELP.items())
            case "/state", "":
                self._say_state()
            case "/prompt", _:
                chat = await prompt_for(self._session(self._now), self.to, rest or ANY_LETTER)
                say("\n".join(prompt_lines(chat)))
            case "/given", condition if condition:
                await self._step({"given": condition})
                self._say_state()
            case "/calls", calls if calls:
                await self._step(self._letter(ANY_LETTER) | {"calls": calls})
            case "/wait", _:
                await self._step({"wait": rest or self._until_due()})
                say(f"It is {self._now.session.context.now():%Y-%m-%d %H:%M:%S}.")
            case "/duel", "won" | "lost":
                self._duel = rest
                say(f"Duels are {rest} from now on.")
            case "/undo" | "/again", "" if not self._earlier:
                raise Refusal("no_step", "There is no step to take back.")
            case "/undo", "":
                self._now = self._earlier.pop()
                self._say_state()
            case "/again", "":
                fields = self._now.steps[-1].action.written
                self._now = await self._after(self._earlier[-1], fields)
            case "/restart", "":
                self._now = self._start
                self._earlier.clear()
                self._say_state()
            case "/save", file if file:
                await save(self._now.steps, file, self._folder, self.world)
            case _ if name in _COMMANDS:
                form = next(each for each in HELP if each.split()[0] == name)
                raise Refusal("bad_command", f"Write it as: {form}")
            case _:
                raise Refusal("bad_command", f"No command {name[:60]}; {advice(name, _COMMANDS)}")

    def _letter(self, text: str) -> dict[str, str]:
        character = self.world.characters.get(self.to)
        loses = self._duel == "lost" and character and character.duel
        return {"to": self.to, "write": text} | ({"duel": "lost"} if loses else {})

    async def _step(self, fields: dict[str, str]) -> None:
        after = await self._after(self._now, fields)
        self._earlier.append(self._now)
        self._now = after

    async def _after(self, before: _Position, fields: dict[str, str]) -> _Position:
        session = self._session(before)
        action = action_of(fields, session.world)
        try:
            outcome = await session.do(action)
        except ModelAway as away:
            raise no_answer(session.model.name, away) from None
        for line in outcome_lines(outcome):
            say(line)
        taken = Taken(action, outcome.refusals, session.state.progress)
        return _Position(session, (*before.steps, taken))

    def _session(self, position: _Position) -> Session:
        session = position.session.copy()
        if session.world is not self.world:
            session.publish(self.world)
        return session

    def _until_due(self) -> str:
        session = self._now.session
        if not (due := next_due(session.state)):
            raise Refusal("nothing_due", "No timer is running; write how long, as in /wait 2 hours")
        return f"{int((due - session.context.now()).total_seconds())} seconds"

    def _say_state(self) -> None:
        session = self._now.session
        say(describe_state(self.world, session.state.progress))
        say(f"Time:       {session.context.now():%Y-%m-%d %H:%M:%S}")
        if due := due_times(session.state):
            say(describe_timers(due))
