"""A typed client for a Wulin server.

async with Client("http://127.0.0.1:8080") as wulin:
    await wulin.register("Li Xiaoyao")
    await wulin.submit(code)
    match = await wulin.challenge("chunyang_novice")
    print((await wulin.diagnosis(match)).battle_log)
"""

from wulin_client.paladin import Playthrough
from wulin_client.server import DEFAULT_SERVER, Client

__all__ = ["DEFAULT_SERVER", "Client", "Playthrough"]
