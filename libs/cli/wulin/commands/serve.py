"""`wulin serve`: one service, as a container runs it."""

import asyncio
import os

from wulin_runtime.lifecycle import serve


def command(name: str, /) -> None:
    """Run one service, set by WULIN_* variables, until SIGTERM.

    Parameters
    ----------
    name
        Such as gateway or arena-sim.
    """
    asyncio.run(serve(name, os.environ))
