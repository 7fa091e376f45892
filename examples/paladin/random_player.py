"""The smallest player, and a baseline: any valid command, at random.

wulin pal measure examples/paladin/random_player.py explorer --seeds 1-3
"""

import random

from wulin_paladin.valid_commands import valid_commands


async def play(game):
    dice = random.Random(0)
    seen = (await game.do("look")).observation
    while seen.mode != "finished":
        inventory = (await game.do("inventory")).inventory
        party = (await game.do("party")).party
        command = dice.choice(valid_commands(seen, seen.events, inventory, party))
        seen = (await game.do(command)).observation
