"""`wulin register`: a new fighter on a server."""

import sys

from wulin.client import DEFAULT_SERVER, Client
from wulin.options import ServerOption


async def command(
    name: str,
    /,
    *,
    sect: str | None = None,
    agent: str | None = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Register a fighter, and print its token alone on standard output.

    Parameters
    ----------
    name
        Shown on the leaderboard. It need not be unique.
    sect
        chunyang, badao, tangmen or shaolin. It cannot be changed later.
    agent
        What writes its code, for the standings by agent.
    """
    async with Client(server) as wulin:
        credentials = await wulin.register(name, sect, agent)
    print(f"Registered {credentials.id}. Keep the token: it is shown once.", file=sys.stderr)
    print(credentials.token)
