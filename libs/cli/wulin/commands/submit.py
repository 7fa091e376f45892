"""`wulin submit`: a fighter's next version."""

from pathlib import Path

from wulin.client import DEFAULT_SERVER, Client
from wulin.options import ServerOption, TokenOption
from wulin_sandbox.source import read_code
from wulin_schemas.problems import Refusal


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
    if not token:
        detail = "Set WULIN_TOKEN to the fighter's token. `wulin register NAME` makes a fighter."
        raise Refusal("no_token", detail)
    code = read_code(file)
    async with Client(server, token) as wulin:
        me = await wulin.me()
        try:
            submitted = await wulin.submit(code)
        except Refusal as refusal:
            if refusal.problem.status not in (413, 422):
                raise
            place = ":".join(str(part) for part in (file, refusal.problem.line) if part)
            raise Refusal(refusal.code, f"{place}: {refusal}") from None
        news = "is in" if submitted.version > me.version else "was this code already"
        print(f"Version {submitted.version} {news}. Follow it at {wulin.server}/fighters/{me.id}")
        if challenge:
            match = await wulin.challenge(challenge)
            print((await wulin.diagnosis(match)).battle_log)
            print(f"Watch it at {wulin.server}/matches/{match}")
