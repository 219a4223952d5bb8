"""A counter-based random generator: dice are a function of (seed, game, player, turn, roll).

A seed is hashed into two keys. One gives each game a stream, the other each moment of a game a key,
and a draw mixes the two with SplitMix64's finaliser. Published seeds depend on every constant here,
so tests pin them.
"""

import functools
import hashlib
import secrets
from typing import NamedTuple

import numpy as np

from yatzy_sim.dice import Dice, Load, faces_thrown, weighted
from yatzy_sim.rules import Rules
from yatzy_sim.support.arguments import whole_number
from yatzy_sim.support.compiled import Array, brief_kernel, frozen, inlined, kernel
from yatzy_sim.support.hashing import mix, stream


def checked_seed(seed: object) -> int:
    """`seed`, or for None a fresh one that is short enough to survive JSON and spreadsheets."""
    return secrets.randbits(48) if seed is None else whole_number(seed, "seed", 0, 2**128 - 1)


def derive(seed: int, *purpose: object) -> int:
    """A 64-bit seed for this purpose, independent of those for any other seed or purpose."""
    text = ":".join(map(str, (seed, *purpose)))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little")


@inlined
def draw(game_stream: np.uint64, moment_key: np.uint64) -> np.uint64:
    return mix(game_stream ^ moment_key)


@kernel
def _streams(games_key: np.uint64, numbers: Array, out: Array) -> None:
    for game in range(len(numbers)):
        out[game] = stream(games_key, numbers[game])


def game_streams(games_key: np.uint64, numbers: Array) -> Array:
    out = np.empty(len(numbers), np.uint64)
    _streams(games_key, numbers, out)
    return out


@kernel
def _uniforms(games_key: np.uint64, games: Array, key: np.uint64, first: int, out: Array) -> None:
    for row in range(len(games)):
        start = draw(stream(games_key, games[row]), key)
        for column in range(out.shape[1]):
            out[row, column] = (stream(start, first + column) >> np.uint64(11)) * 2.0**-53


@brief_kernel
def _throws(
    faces: int, load: Load, games_key: np.uint64, game: int, keys: Array, out: Array
) -> None:
    for turn in range(len(keys)):
        for roll in range(keys.shape[1]):
            bits = weighted(load, draw(stream(games_key, game), keys[turn, roll]))
            faces_thrown(faces, bits, out[turn, roll])


class DiceSource(NamedTuple):
    """The dice, and the numbers of `turn.random`, for one player in a run."""

    seed: int
    player: int = 0

    @property
    def games_key(self) -> np.uint64:
        return np.uint64(derive(self.seed, "games"))

    def all_keys(self, rules: Rules) -> tuple[np.uint64, Array]:
        """The `games_key`, and a key for each turn × roll."""
        return _all_keys(self, len(rules.box_names), rules.rolls + rules.compiled.tables.most_saved)

    def throws(self, rules: Rules, game: int) -> list[tuple[Dice, ...]]:
        """Turn × roll × die, for one game. A throw of k dice takes the first k."""
        games_key, keys = self.all_keys(rules)
        out = np.empty((*keys.shape, rules.dice), np.int8)
        _throws(rules.faces, rules.compiled.dice.tables.load, games_key, game, keys, out)
        rolls = zip(*[iter(out.tobytes())] * rules.dice, strict=True)  # tuples of so many each
        return list(zip(*[rolls] * keys.shape[1], strict=True))

    def uniforms(self, games: Array, turn: int, rolls_left: int, first: int, count: int) -> Array:
        """Numbers `first` to `first + count` of each game's own stream for one decision."""
        key = np.uint64(derive(self.seed, "bot", self.player, turn, rolls_left))
        out = np.empty((len(games), count))
        _uniforms(self.games_key, games, key, first, out)
        return out


@functools.lru_cache(maxsize=32)
def _all_keys(dice_source: DiceSource, turns: int, rolls: int) -> tuple[np.uint64, Array]:
    seed, player = dice_source
    keys = [[derive(seed, "dice", player, x, roll) for roll in range(rolls)] for x in range(turns)]
    return dice_source.games_key, frozen(np.array(keys, np.uint64))
