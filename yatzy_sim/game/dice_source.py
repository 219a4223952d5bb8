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

from yatzy_sim.dice import Dice, faces_thrown
from yatzy_sim.rules import Rules
from yatzy_sim.support.arguments import whole_number
from yatzy_sim.support.compiled import Array, inlined, kernel

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def checked_seed(seed: object) -> int:
    """`seed`, or for None a fresh one that is short enough to survive JSON and spreadsheets."""
    return secrets.randbits(48) if seed is None else whole_number(seed, "seed", 0, 2**128 - 1)


def derive(seed: int, *purpose: object) -> int:
    """A 64-bit seed for this purpose, independent of those for any other seed or purpose."""
    text = ":".join(map(str, (seed, *purpose)))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little")


@inlined
def _mix(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def stream(games_key: np.uint64, game: int) -> np.uint64:
    return _mix(games_key + np.uint64(game) * _GOLDEN)


@inlined
def draw(game_stream: np.uint64, moment_key: np.uint64) -> np.uint64:
    return _mix(game_stream ^ moment_key)


@kernel
def _uniforms(games_key: np.uint64, games: Array, key: np.uint64, first: int, out: Array) -> None:
    for row in range(len(games)):
        start = draw(stream(games_key, games[row]), key)
        for column in range(out.shape[1]):
            out[row, column] = (stream(start, first + column) >> np.uint64(11)) * 2.0**-53


@kernel
def _throws(games_key: np.uint64, game: int, keys: Array, out: Array) -> None:
    for turn in range(len(keys)):
        for roll in range(keys.shape[1]):
            faces_thrown(draw(stream(games_key, game), keys[turn, roll]), out[turn, roll])


class DiceSource(NamedTuple):
    """The dice, and the numbers of `turn.random`, for one player in a run."""

    seed: int
    player: int = 0

    @property
    def games_key(self) -> np.uint64:
        return np.uint64(derive(self.seed, "games"))

    def roll_keys(self, turn: int, rolls: int) -> Array:
        keys = [derive(self.seed, "dice", self.player, turn, roll) for roll in range(rolls)]
        return np.array(keys, np.uint64)

    def throws(self, rules: Rules, game: int) -> list[tuple[Dice, ...]]:
        """Turn × roll × die, for one game. A throw of k dice takes the first k."""
        games_key, keys = _all_keys(self, len(rules.box_names), rules.rolls)
        out = np.empty((*keys.shape, rules.dice), np.int8)
        _throws(games_key, game, keys, out)
        rolls = zip(*[iter(out.tobytes())] * rules.dice, strict=True)  # tuples of so many each
        return list(zip(*[rolls] * rules.rolls, strict=True))

    def uniforms(self, games: Array, turn: int, rolls_left: int, first: int, count: int) -> Array:
        """Numbers `first` to `first + count` of each game's own stream for one decision."""
        key = np.uint64(derive(self.seed, "bot", self.player, turn, rolls_left))
        out = np.empty((len(games), count))
        _uniforms(self.games_key, games, key, first, out)
        return out


@functools.lru_cache(maxsize=32)
def _all_keys(dice_source: DiceSource, turns: int, rolls: int) -> tuple[np.uint64, Array]:
    keys = [dice_source.roll_keys(turn, rolls) for turn in range(turns)]
    return dice_source.games_key, np.array(keys)
