"""Let any litellm model play, within a budget of commands.

    python examples/paladin/llm_player.py MODEL --budget 150

The model's provider is set up as litellm expects, such as with OPENAI_API_KEY. The playthrough is
labelled with the model's name, for `wulin pal compare`, and is stopped at the end.
"""

import argparse
import asyncio
import os

os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")

import litellm
import msgspec

from wulin.client import DEFAULT_SERVER, Client, Playthrough
from wulin.printing import say_lines
from wulin_schemas.playthrough import MAX_LINE_CHARS
from wulin_text.paladin import dialog_line

REMEMBERED_TURNS = 12
REMEMBERED_LINES = 60
RULES = """\
You are playing a Chinese role-playing game. Talk to people, search, follow the story, win battles.
Each message is the game's answer in JSON. Think in a sentence if you like, and then put exactly one
command alone on the last line. When the story has ended, write: done

Commands:
{commands}

The latest dialog:
{dialog}"""


def last_line(text):
    lines = [line.strip("` \t") for line in text.splitlines()]
    return next((line for line in reversed(lines) if line), "look")[:MAX_LINE_CHARS]


async def play(game, model, budget):
    commands = "\n".join((await game.do("help")).help)
    reply, turns, dialog = await game.do("look"), [], {}
    # Questions count too: the budget bounds what the model costs.
    for _ in range(budget):
        dialog |= {line.seq: dialog_line(line) for line in reply.dialog}
        heard = "\n".join(dialog[seq] for seq in sorted(dialog)[-REMEMBERED_LINES:])
        seen = msgspec.json.encode(msgspec.structs.replace(reply, screenshot=None)).decode()
        turns = [*turns[-2 * REMEMBERED_TURNS :], {"role": "user", "content": seen}]
        rules = {"role": "system", "content": RULES.format(commands=commands, dialog=heard)}
        answer = await litellm.acompletion(model, [rules, *turns], num_retries=3)
        command = last_line(answer.choices[0].message.content or "")
        if command.lower() == "done":
            return
        turns.append({"role": "assistant", "content": command})
        reply = await game.do(command)
        say_lines([f"> {command}: {reply.detail}", *map(dialog_line, reply.dialog)])


async def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model")
    parser.add_argument("--budget", type=int, default=150, help="the most commands to send")
    parser.add_argument("--seed", type=int)
    parser.add_argument("--server", default=os.environ.get("WULIN_URL", DEFAULT_SERVER))
    options = parser.parse_args()
    async with Client(options.server, os.environ.get("WULIN_OPERATOR_TOKEN")) as wulin:
        game = await Playthrough.start(wulin, agent=options.model, seed=options.seed)
        print(f"WULIN_PAL_TOKEN={wulin.token}")
        try:
            await play(game, options.model, options.budget)
        finally:
            await game.stop()
        print(f"Now try: wulin pal report {game.id}")


if __name__ == "__main__":
    asyncio.run(main())
