"""Give each game a fresh copy of a `Player`, with its own memory and its own random numbers."""

from collections import deque
from concurrent.futures import CancelledError
from typing import Any

import numpy as np

from yatzy_sim.game.dice_source import derive
from yatzy_sim.game.game import RunGame
from yatzy_sim.game.turn import row_text
from yatzy_sim.policy.bot_errors import raised_or_refused
from yatzy_sim.policy.definition.copies import MODULE_GENERATORS, mark_as_run_copy, run_copy
from yatzy_sim.policy.definition.equality import set_state, state_of
from yatzy_sim.policy.players.generators import Generator, reseed, seed_of
from yatzy_sim.policy.players.variables import Reach, Variable

_IMMUTABLE = frozenset([type(None), bool, int, float, str])
_LARGEST_MEMORY = 400  # bytes before the first game; anything larger is a table


class PlayerCopies:
    """Makes the copies of a prepared bot. They share its attributes named in `shared`.

    Each game has its own values of the class attributes in `per_game`. The other `variables` are
    shared, as tables and caches should be, and `leaks` checks that they change no move.
    """

    def __init__(self, bot: Any, label: str, shared: list[str]) -> None:
        self._bot, self.label = bot, label
        state = state_of(bot)
        self._shared = {n: x for n, x in state.items() if n in shared or type(x) in _IMMUTABLE}
        self._own = {name: value for name, value in state.items() if name not in self._shared}
        reach = Reach(type(bot), self._shared, self._own)
        self.per_game = [x for x in reach.variables if self.is_on_class(x) and _is_memory(x)]
        self.variables = [x for x in reach.variables if x not in self.per_game]
        self.generators = {generator: seed_of(generator) for generator in reach.generators}
        # A seed that the author gave counts, and the system's does not.
        self._salts = [
            place if seed_of(generator) is None else generator.random()
            for place, generator in enumerate(self._copy()[1])
        ]
        self.cached_functions = reach.cached_functions
        # What `leaks` has seen so far, and how much time it has in hand.
        self.changed: list[Variable] = []
        self.logs: set[str] = set()  # the names of those that are no cache
        self.is_checked, self.seconds_to_check = False, 0.0

    def is_on_class(self, variable: Variable) -> bool:
        return any(variable.owner is base for base in type(self._bot).__mro__)

    def for_game(self, seed: int, game: RunGame) -> "SeatedPlayer":
        bot, generators = self._copy()
        for generator, salt in zip(generators, self._salts, strict=True):
            reseed(generator, derive(seed, *game.place, salt))
        for place, (generator, given) in enumerate(self.generators.items()):
            reseed(generator, derive(seed, *game.place, "shared", place, given))
        return SeatedPlayer(bot, self.label, game)

    def _copy(self) -> tuple[Any, list[Generator]]:
        """A copy of the bot, and the generators that were copied with it."""
        bot = object.__new__(type(self._bot))
        mark_as_run_copy(bot)
        set_state(bot, self._shared)
        if not self._own:
            return bot, []
        kept = (*self._shared.values(), *self.generators, *MODULE_GENERATORS)
        copied = {id(self._bot): bot} | {id(value): value for value in kept}
        kept_count = len(copied)
        set_state(bot, run_copy(self._own, copied))
        return bot, [x for x in list(copied.values())[kept_count:] if isinstance(x, Generator)]


def _is_memory(variable: Variable) -> bool:
    """Whether it is cheap to copy and no cache. A dict or an object may be one."""
    is_small = variable.contents is not None and len(variable.contents) <= _LARGEST_MEMORY
    return is_small and isinstance(variable.get(), list | set | deque | bytearray | np.ndarray)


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
