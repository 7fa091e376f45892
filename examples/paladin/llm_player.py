"""Let any litellm model play on a server, and watch it.

    python examples/paladin/llm_player.py MODEL --budget 150

The model's provider is set up as litellm expects, such as with OPENAI_API_KEY. The playthrough is
labelled with the model's name, and is stopped at the end. The player is wulin/pal/model_player.py;
`wulin pal measure MODEL` runs it over several seeds.
"""

import argparse
import asyncio
import os

from wulin.client import DEFAULT_SERVER, Client, Playthrough
from wulin.pal.model_player import play
from wulin.pal.options import ANSWER_TOKENS
from wulin.printing import say_lines
from wulin_text.paladin import dialog_line


class Shown:
    """Prints each command of a game, with what came of it."""

    def __init__(self, game):
        self.game = game

    async def do(self, command):
        reply = await self.game.do(command)
        say_lines([f"> {command}: {reply.detail}", *map(dialog_line, reply.dialog)])
        return reply


async def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model")
    parser.add_argument("--budget", type=int, default=150, help="the most commands to send")
    parser.add_argument("--answer-tokens", type=int, default=ANSWER_TOKENS, help="in one answer")
    parser.add_argument("--seed", type=int)
    parser.add_argument("--server", default=os.environ.get("WULIN_URL", DEFAULT_SERVER))
    options = parser.parse_args()
    async with Client(options.server, os.environ.get("WULIN_OPERATOR_TOKEN")) as wulin:
        game = await Playthrough.start(wulin, agent=options.model, seed=options.seed)
        print(f"WULIN_PAL_TOKEN={wulin.token}")
        try:
            await play(Shown(game), options.model, options.budget, options.answer_tokens)
        finally:
            await game.stop()
        print(f"Now try: wulin pal report {game.id}")


if __name__ == "__main__":
    asyncio.run(main())
