"""Seed a `Player`'s random numbers for each game, wherever it keeps its generators."""

import contextlib
import random
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from yatzy_sim.game.dice_source import derive
from yatzy_sim.support.locks import ModuleLock

Generator = random.Random | np.random.RandomState | np.random.Generator

_LARGEST_TYPED_SEED = 2**96  # NumPy draws 128 bits when it is given no seed
_WORD = 2**32

_players_lock = ModuleLock()


@contextlib.contextmanager
def borrowing_random() -> Iterator[None]:
    """Keep other runs away from `random` and `np.random`, and then put back the caller's state."""
    with _players_lock, restoring([random, np.random]):
        yield


@contextlib.contextmanager
def restoring(generators: Iterable[Any]) -> Iterator[None]:
    """Put these generators back as they were."""
    with contextlib.ExitStack() as stack:
        for generator in generators:
            if isinstance(generator, np.random.Generator):
                bits = generator.bit_generator
                stack.callback(setattr, bits, "state", bits.state)
            elif hasattr(generator, "getstate"):
                stack.callback(generator.setstate, generator.getstate())
            else:
                stack.callback(generator.set_state, generator.get_state(legacy=False))
        yield


def seed_modules(*purpose: Any) -> None:
    seed = derive(*purpose, "random")
    random.seed(seed)
    np.random.seed(seed % _WORD)


def reseed(generator: Generator, seed: int) -> None:
    if isinstance(generator, np.random.Generator):
        bits = generator.bit_generator
        bits.state = type(bits)(seed).state
    else:
        generator.seed(seed if isinstance(generator, random.Random) else seed % _WORD)


def seed_of(generator: Generator) -> Any:
    """The seed that the bot's author gave it. None if the system seeded it, or we cannot tell."""
    if isinstance(generator, np.random.Generator):
        entropy = getattr(generator.bit_generator.seed_seq, "entropy", None)
        return None if isinstance(entropy, int) and entropy > _LARGEST_TYPED_SEED else entropy
    if isinstance(generator, np.random.RandomState):
        words = _words(generator)
        return words[0] if words and words == _words(np.random.RandomState(words[0])) else None
    state = generator.getstate()
    seed = _unscrambled(state[1])
    return seed if random.Random(seed).getstate() == state else None


def _words(generator: np.random.RandomState) -> list[int]:
    state: Any = generator.get_state(legacy=False)
    return [int(word) for word in state["state"].get("key", ())]


def _unscrambled(words: tuple[int, ...]) -> int:
    """The seed below 2**32 that would give a new `random.Random` these words, which keeps no seed.

    The Mersenne Twister's `init_by_array` adds the seed to each word of a fixed table in one pass,
    and scrambles the words in a second. This undoes both passes for word 4.
    """

    def mixed(word: int, factor: int) -> int:
        return (word ^ word >> 30) * factor

    third, fourth = (((words[n] + n) ^ mixed(words[n - 1], 1566083941)) % _WORD for n in (3, 4))
    table = _words(np.random.RandomState(19650218))
    return (fourth - (table[4] ^ mixed(third, 1664525))) % _WORD
