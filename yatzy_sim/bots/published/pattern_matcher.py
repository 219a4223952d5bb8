"""Daniel Langkilde's model of how a person plays Yatzy."""

from typing import Any

import numpy as np

from yatzy_sim.bots.published.one_card import _OneCardBot
from yatzy_sim.game.turn import Turn
from yatzy_sim.support.compiled import Array

_FACES = np.arange(1, 7, dtype=np.int32)
_PATTERNS = (
    "yatzy large_straight small_straight full_house four_of_a_kind three_of_a_kind two_pairs"
)
_ZERO_ORDER = (
    "ones twos threes yatzy small_straight large_straight full_house two_pairs three_of_a_kind "
    "four_of_a_kind one_pair fours fives sixes"
)


class PatternMatcher(_OneCardBot):
    """Chase and fill the rarest open pattern that the dice suggest, and the upper section last.

    These are the rules of github.com/dlangk/yatzy (solver/src/simulation/heuristic.rs).
    docs/heuristics.md has their published figures beside ours.
    """

    _CARD = "yatzy"

    def keep(self, turn: Turn) -> Array:
        counts = turn.counts
        shown, paired = counts > 0, counts >= 2
        alike, pairs = counts.max(axis=1), paired.sum(axis=1)
        triple = counts * (counts >= 3)
        large, small = shown & (_FACES > 1), shown & (_FACES < 6)
        best_pair = (paired * _FACES).max(axis=1, keepdims=True) == _FACES
        chases = {
            "yatzy": (alike >= 3, triple),
            "large_straight": (large.sum(axis=1) >= 4, large),
            "small_straight": (small.sum(axis=1) >= 4, small),
            "full_house": (alike == 3, counts * paired),
            "four_of_a_kind": (alike >= 4, triple.clip(max=4)),
            "three_of_a_kind": (alike >= 3, triple),
            "two_pairs": (pairs >= 2, 2 * paired),
            "one_pair": (pairs >= 1, 2 * best_pair),
        }
        applies = [(fits & turn.open[:, turn.box(b)])[:, None] for b, (fits, _) in chases.items()]
        highest_die = turn.dice[:, -1:] == _FACES
        return turn.hold(np.select(applies, [hold for _, hold in chases.values()], highest_die))

    def choose(self, turn: Turn) -> Array:
        def pays(box: str, least: int) -> tuple[Array, int]:
            column = turn.box(box)
            return turn.legal[:, column] & (turn.points[:, column] >= least), column

        def best_upper(merit: Array) -> tuple[Any, Array]:
            return merit.any(axis=1), merit.argmax(axis=1)

        upper = turn.points[:, :6]
        on_course = (turn.counts >= 3) & (turn.bonus_needed[:, None] > 0)
        choices: list[tuple[Any, Any]] = [
            *(pays(box, 1) for box in _PATTERNS.split()),
            pays("one_pair", 8),
            best_upper(upper * on_course),
            pays("chance", 20),
            best_upper(upper // _FACES),
            pays("chance", 0),
            pays("one_pair", 1),
            *(pays(box, 0) for box in _ZERO_ORDER.split()),
        ]
        return np.select([when for when, _ in choices], [box for _, box in choices])
