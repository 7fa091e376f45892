"""`wulin submit`: a fighter's next version."""

from pathlib import Path

from wulin.client import DEFAULT_SERVER, Client
from wulin.fighting.sending import blaming_file, require_token
from wulin.options import ServerOption, TokenOption
from wulin_sandbox.source import read_code


async def command(
    file: Path,
    /,
    *,
    token: TokenOption = "",
    server: ServerOption = DEFAULT_SERVER,
    challenge: str | None = None,
) -> None:
    """Make a file the next version of the token's fighter. The ladder then places it.

    Parameters
    ----------
    file
        The fighter's JavaScript.
    challenge
        Also fight this fighter once, unrated, and print the battle log.
    """
    require_token(token)
    code = read_code(file)
    async with Client(server, token) as wulin:
        me = await wulin.me()
        with blaming_file(file):
            submitted = await wulin.submit(code)
        news = "is in" if submitted.version > me.version else "was this code already"
        print(f"Version {submitted.version} {news}. Follow it at {wulin.server}/fighters/{me.id}")
        if challenge:
            match = await wulin.challenge(challenge)
            print((await wulin.diagnosis(match)).battle_log)
            print(f"Watch it at {wulin.server}/matches/{match}")
