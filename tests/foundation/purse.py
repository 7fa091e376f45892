"""A tiny entity for testing the machinery that every real one runs on."""

import msgspec

from wulin_schemas.envelope import Event, Kind
from wulin_schemas.problems import Refusal


class CoinsMoved(Event, frozen=True):
    coins: int
    note: str = ""


class PurseEnchanted(Event, frozen=True):
    """Written only by a newer release."""


PURSE = Kind("purse", CoinsMoved, writer="bank")
NEWER_PURSE = Kind("purse", CoinsMoved | PurseEnchanted, writer="bank")


class Purse(msgspec.Struct, frozen=True):
    coins: int = 0


def initial() -> Purse:
    return Purse()


def decide(coins, state):
    if state.coins + coins < 0:
        raise Refusal("too_poor", "Not enough coins.")
    return [CoinsMoved(coins=coins)] if coins else []


def evolve(state, event):
    return Purse(state.coins + event.coins)
