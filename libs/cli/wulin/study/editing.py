"""The first half of a round: each contestant takes its turn, in its own workspace."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Protocol

from wulin.study.allowance import Allowance
from wulin.study.records import Turn
from wulin.study.settings import Contestant, Study
from wulin.study.task import SUBMITTED_FILE, Task
from wulin.study.terminal import TerminalAgent
from wulin_client.server import Client
from wulin_schemas.problems import Refusal, Unavailable
from wulin_text.safe import one_line
from wulin_workspace import creating
from wulin_workspace.folder import Folder
from wulin_workspace.server_calls import ServerCalls

Server = Callable[[], Awaitable[str]]
"""Gives the address of a server, which it may first have to start."""

# Not every OSError: a full disk is no contestant's fault, and must stop the study.
_WRECKED_FOLDER = Refusal, IsADirectoryError, NotADirectoryError, FileNotFoundError, PermissionError


class Editor(Protocol):
    async def take_turn(self, task: Task, turn: Turn, allowance: Allowance, folder: Folder) -> None:
        """Goes on from whatever the turn's record holds, until it has an ending."""


class Editing:
    def __init__(self, study: Study, study_folder: Path, server: Server, keep_going: bool) -> None:
        self._study = study
        self._study_folder = study_folder
        self._server = server
        self._keep_going = keep_going
        self._editors: dict[str, Editor] = {}

    async def take_turns(
        self, turns: Sequence[tuple[Task, Turn, Path]], on_end: Callable[[Task, Turn], None]
    ) -> None:
        """An error stops the study only once the others are done, so their calls are not lost."""
        if not (waiting := [each for each in turns if not each[1].record.is_over]):
            return
        # Before any turn begins, so that a wrong command or key costs nobody anything.
        self._editors = self._editors or {c.name: self._editor(c) for c in self._study.contestants}
        address = await self._server()
        room = asyncio.Semaphore(self._study.at_once)

        async def take(task: Task, turn: Turn, workspace: Path) -> None:
            async with room:
                await self._take_turn(task, turn, workspace, address)
            on_end(task, turn)

        taking = (take(*each) for each in waiting)
        for error in await asyncio.gather(*taking, return_exceptions=True):
            if error:
                raise error

    async def _take_turn(self, task: Task, turn: Turn, workspace: Path, address: str) -> None:
        folder = Folder(workspace)
        # The server would refuse a name such as "Badao master", and needs none of them.
        name = f"Contestant {self._study.contestants.index(task.contestant) + 1}"
        try:
            identity = await _set_up_workspace(workspace, address, name, task.sect)
            folder.write(SUBMITTED_FILE, turn.record.code)
            async with Client(address, identity.token) as client:
                allowance = Allowance(self._study, turn, ServerCalls(client, folder))
                await self._editors[task.contestant.name].take_turn(task, turn, allowance, folder)
        except Unavailable:
            raise
        except _WRECKED_FOLDER as error:
            if task.contestant.model:
                raise
            # A terminal agent can wreck its own folder, and that must not stop the others.
            turn.end("crashed", one_line(str(error).replace(str(folder.root), ".")))
        turn.record.is_over = True
        turn.save()

    def _editor(self, contestant: Contestant) -> Editor:
        if contestant.command:
            return TerminalAgent.of(contestant, self._study_folder)
        from wulin.study.model import Model  # litellm is slow to import
        from wulin.study.provider import Provider

        return Model(Provider(contestant), self._keep_going)


async def _set_up_workspace(
    workspace: Path, address: str, name: str, sect: str
) -> creating.Identity:
    """Whatever has become of the guide or the token, the contestant can play its next round."""
    try:
        return await creating.set_up_workspace(workspace, address, name, sect, None)
    except Unavailable:
        raise
    except Refusal:
        for path in ("guide.md", "wulin.d.ts", ".wulin/fighter.json"):
            Folder(workspace).remove(path)
        return await creating.set_up_workspace(workspace, address, name, sect, None)
