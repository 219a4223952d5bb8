"""Play a `Player`: a fresh copy for each game, with `random` and `np.random` seeded for it."""

import contextlib
import copy
import random
from collections.abc import Iterator
from concurrent.futures import CancelledError
from typing import Any

import numpy as np

from yatzy_sim.game.dice_source import derive
from yatzy_sim.game.game import RunGame
from yatzy_sim.game.turn import row_text
from yatzy_sim.policy.bot_errors import raised_or_refused
from yatzy_sim.policy.definition.copies import blank_run_copy
from yatzy_sim.policy.definition.equality import set_state, state_of
from yatzy_sim.support.locks import ModuleLock

_IMMUTABLE = frozenset([type(None), bool, int, float, str])

_random_lock = ModuleLock()


@contextlib.contextmanager
def borrowing_random() -> Iterator[None]:
    """Keep other runs away from `random` and `np.random`, and then put back the caller's state."""
    with _random_lock:
        python_state, numpy_state = random.getstate(), np.random.get_state(legacy=False)
        try:
            yield
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)


def seed_random(*purpose: Any) -> None:
    seed = derive(*purpose, "random")
    random.seed(seed)
    np.random.seed(seed % 2**32)


class PlayerCopies:
    """Makes the copies of a prepared bot. They share its attributes named in `shared`."""

    def __init__(self, bot: Any, label: str, shared: list[str]) -> None:
        self._bot, self._label = bot, label
        state = state_of(bot)
        self._shared = {n: x for n, x in state.items() if n in shared or type(x) in _IMMUTABLE}
        self._own = {name: value for name, value in state.items() if name not in self._shared}

    def for_game(self, seed: int, game: RunGame) -> "SeatedPlayer":
        bot = blank_run_copy(type(self._bot))
        set_state(bot, self._shared)
        if self._own:
            copied = {id(self._bot): bot} | {id(x): x for x in self._shared.values()}
            shared_count = len(copied)
            set_state(bot, copy.deepcopy(self._own, copied))
            for value in list(copied.values())[shared_count:]:
                _reseed(value, seed, game)
        return SeatedPlayer(bot, self._label, game)


def _reseed(value: object, seed: int, game: RunGame) -> None:
    """Reseed a bot's own generator, whose copies would draw the same numbers in every game."""
    if isinstance(value, random.Random):
        value.seed(derive(seed, *game.place, value.random()))
    elif isinstance(value, np.random.RandomState):
        value.seed(derive(seed, *game.place, value.random()) % 2**32)
    elif isinstance(value, np.random.Generator):
        bits = value.bit_generator
        bits.state = type(bits)(derive(seed, *game.place, value.random())).state


class SeatedPlayer:
    def __init__(self, bot: Any, label: str, game: RunGame) -> None:
        self._bot, self._label, self._game = bot, label, game

    def play_turn(self) -> None:
        game = self._game
        try:
            game.play_turn(self._bot)
        except CancelledError:
            raise
        except Exception as error:
            method = "keep" if game.state.rolls_left else "choose"
            where = row_text(game.decision, 0, columns=False, dice=game.dice)
            raise raised_or_refused(self._label, method, error, where) from error
