import importlib
import random
import sys
import warnings

import gymnasium
import msgspec
import pytest
from gymnasium.utils.env_checker import check_env

from tests.paladin.scenarios import SEED, WALK
from wulin_paladin.explorer.exploring import explore
from wulin_schemas.paladin import Reply
from wulin_schemas.problems import Refusal

pytestmark = pytest.mark.usefixtures("short_tmp")


def make(engine, adventure="jade", **options):
    return gymnasium.make("wulin.gym:Paladin-v0", adventure=adventure, engine=engine, **options)


def test_it_passes_the_checker(engine, recording):
    with make(engine, "jade" if engine == recording else "lamp") as env, warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        check_env(env.unwrapped, skip_render_check=engine == recording)


def test_the_rewards_of_a_whole_game_add_up_to_its_milestones(engine):
    with make(engine, render_mode="ansi") as env:
        text, info = env.reset(seed=SEED)
        assert "踏入江湖" in text
        assert info["valid_actions"] == ["choose 1", "choose 2"]
        rewards, endings, offered = [], [], set()
        for line in WALK:
            offered |= set(info["valid_actions"])
            text, reward, finished, truncated, info = env.step(line)
            assert (text, truncated) == (env.render(), False)
            assert text in env.observation_space
            rewards.append(reward)
            endings.append(finished)
    assert sum(rewards) == info["score"] == info["milestones"] == 5
    assert endings == [False] * (len(WALK) - 1) + [True]
    assert info["valid_actions"] == []
    assert offered >= {
        *("advance", "interact 1", "buy 青竹杖", "equip 青竹杖 on 青禾", "sell 火石", "save 1"),
        *("use 醒神花 on 9", "goto scene 1", "attack 2", "throw 火石 at 1", "cast 回春 on 青禾"),
    }


def test_any_text_is_an_action(recording):
    with make(recording) as env:
        env.reset(seed=SEED)
        for junk in ("", "\x1b[2J\n😀", "x" * 1000):
            text, reward, *_, info = env.step(junk)
            assert (info["reply"]["status"], reward) == ("refused", 0)
            assert text in env.observation_space


def test_valid_actions_are_understood(real_engine):
    dice = random.Random(1)
    with make(real_engine, "lamp", render_mode="rgb_array") as env:
        _, info = env.reset(seed=3)
        reasons = set()
        for _ in range(300):
            *_, info = env.step(dice.choice(info["valid_actions"]))
            reasons |= {info["reply"]["reason"]} if info["reply"]["status"] == "refused" else set()
        assert env.render().shape == (200, 320, 3)
    assert reasons <= {"no_effect", "wrong_target", "no_path", "out_of_reach"}


async def test_valid_actions_are_enough_to_win(real_engine):
    """It is played from a running event loop, as in a notebook."""
    with make(real_engine, "lamp") as env:

        class Checked:
            _, info = env.reset(seed=5)

            async def do(self, line):
                offered = self.info["valid_actions"]
                *_, self.finished, _, self.info = env.step(line)
                assert line in offered or "number" not in self.info["reply"]
                return msgspec.convert(self.info["reply"], Reply)

        await explore(game := Checked())
    assert game.finished


def test_with_no_engine_it_says_how_to_attach_one(monkeypatch):
    monkeypatch.delenv("WULIN_SDLPAL", raising=False)
    with make(None) as env, pytest.raises(Refusal, match="Set WULIN_SDLPAL"):
        env.reset()


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    monkeypatch.delitem(sys.modules, "wulin.gym", raising=False)
    with pytest.raises(ModuleNotFoundError, match=r"pip install 'wulin\[gym\]'"):
        importlib.import_module("wulin.gym")
