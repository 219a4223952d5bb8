"""Training in rounds: play some games with the model, and then fit it to their targets."""

import collections
import dataclasses
import functools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from yatzy_sim.game.dice_source import derive
from yatzy_sim.learning.features import as_weights, features
from yatzy_sim.learning.model import Model
from yatzy_sim.learning.network import first_weights, gradients
from yatzy_sim.learning.optimiser import Soap
from yatzy_sim.learning.self_play import Examples, play
from yatzy_sim.rules import Rules
from yatzy_sim.solver.one_box import best_for_each_box
from yatzy_sim.solver.simd import LANES
from yatzy_sim.support.threads import run_in_order

# `benchmarks/learning_ideas.py` shows what these choices are worth.
_HIDDEN = (128, 64)
_FIRST_ROUND, _LARGEST_ROUND, _FEWEST_PER_TASK = 16, 128, 32  # games
_GROWTH = 0.02  # a round's games, as a share of those before it
_ROUNDS_KEPT = 2
_BATCH = 256  # cards in a step of descent
_USES = 4  # of each example, on average
_FEWEST_TURNS = 20  # a shorter game gets as many steps as one of this length
_RATE = 0.01  # at first; it falls to 0


class Round(NamedTuple):
    model: Model  # after the round
    games: int  # played so far
    estimate: float  # of an empty card's worth, before the round
    error: float  # the root mean square of `Examples.errors`


def first_model(rules: Rules, seed: int) -> Model:
    """It values each open box at what a turn that is played for that box alone would score."""
    means = best_for_each_box(rules, (), rules.rolls, False)[:, 1]
    bonuses = rules.compiled.tables.bonus_points * rules.compiled.times
    scale = max(math.hypot(*means, *bonuses) / 2, 1.0)
    random = np.random.default_rng(derive(seed, "learn", "weights"))
    return Model(rules, first_weights(as_weights(rules, means) / scale, _HIDDEN, random), scale)


def _rounds(budget: int) -> Iterator[slice]:
    """Short at first, while the model changes quickly. Long rounds take less time a game."""
    played = 0
    while played < budget:
        size = min(max(_FIRST_ROUND, LANES * int(_GROWTH * played / LANES)), _LARGEST_ROUND)
        yield slice(played, played := min(played + size, budget))


def _play_round(model: Model, games: slice, seed: int, workers: int) -> Examples:
    numbers, parts = np.arange(games.start, games.stop), list[Examples]()
    tasks = np.array_split(numbers, min(workers, math.ceil(len(numbers) / _FEWEST_PER_TASK)))
    work = functools.partial(play, model, seed=derive(seed, "learn", "training"))
    run_in_order(work, tasks, parts.append, len(tasks))
    return Examples(*(np.concatenate(arrays, axis=1) for arrays in zip(*parts, strict=True)))


def train(model: Model, budget: int, seed: int, workers: int) -> Iterator[Round]:
    """Improve the model over `budget` games. The rounds are the same for any `workers`."""
    weights = [layer.copy() for layer in model.weights]
    optimisers = [Soap(layer.shape) for layer in weights]
    random = np.random.default_rng(derive(seed, "learn", "batches"))
    recent = collections.deque[Examples](maxlen=_ROUNDS_KEPT)
    for games in _rounds(budget):
        recent.append(new := _play_round(model, games, seed, workers))
        keys = np.concatenate([turn for examples in recent for turn in examples.keys])
        targets = np.concatenate([examples.targets for examples in recent], axis=None) / model.scale
        turns, played = new.targets.shape
        steps = math.ceil(_USES * played * max(turns, _FEWEST_TURNS) / _BATCH)
        rate = _RATE * (1 - games.start / budget)
        means = [np.zeros_like(layer) for layer in weights]  # steadier than the last step's weights
        for batch in random.integers(len(keys), size=(steps, _BATCH)):
            found = gradients(weights, features(model.rules, keys[batch]), targets[batch])
            for layer, mean, soap, gradient in zip(weights, means, optimisers, found, strict=True):
                layer -= rate * soap.direction(gradient)
                mean += layer / steps
        estimate, error = model.worth(new.keys[0, :1])[0], np.sqrt(np.mean(new.errors**2))
        model = dataclasses.replace(model, weights=means)
        yield Round(model, games.stop, estimate, error)
