"""Eight rules and thirteen pars that a person can follow at the table."""

import numpy as np

from yatzy_sim.bots.published.one_card import _OneCardBot
from yatzy_sim.game.turn import Turn
from yatzy_sim.support.compiled import Array

_FACES = np.arange(1, 7)
_PARS = np.array([4, 6, 9, 11, 14, 17, 23, 15, 15, 29, 15, 11, 27])  # in card order
_UPPER_WEIGHT = 2.75  # until the bonus is won


def _longest_run(faces_shown: int) -> list[bool]:
    """The faces of the longest run among these bits; of two as long, the higher."""
    runs = [range(low, low + size) for size in range(1, 7) for low in range(7 - size)]
    shown = [run for run in runs if all(faces_shown >> face & 1 for face in run)]
    return [bool(shown) and face in shown[-1] for face in range(6)]


_RUNS = np.array([_longest_run(bits) for bits in range(64)])
_RUN_LENGTHS = _RUNS.sum(axis=1)


class CheatSheet(_OneCardBot):
    """Keep dice by the first of eight rules that applies, then fill the box most above its par.

    This is the cheat sheet of github.com/arclabs561/games (yahtzee/README.md). docs/heuristics.md
    has its published figures beside ours.
    """

    _CARD = "yahtzee"

    def keep(self, turn: Turn) -> Array:
        def is_open(box: str) -> Array:
            return turn.open[:, turn.box(box)]

        counts, upper_open = turn.counts, turn.open[:, :6]
        shown = (counts > 0) @ (1 << np.arange(6))
        run, run_length = _RUNS[shown], _RUN_LENGTHS[shown]
        rank = 8 * counts + _FACES
        alike, face = divmod(rank.max(axis=1), 8)
        open_alike, open_face = divmod((rank * upper_open).max(axis=1), 8)
        wanted = np.where(open_alike > 0, open_face, face)
        common = counts * (face[:, None] == _FACES)
        common_open = counts * (wanted[:, None] == _FACES)
        face_open = upper_open[np.arange(len(turn)), face - 1]
        three_open, four_open = is_open("three_of_a_kind"), is_open("four_of_a_kind")
        near_the_end = len(turn.rules.box_names) - turn.number <= 3

        sheet: list[tuple[Array, Array]] = [
            ((run_length >= 4) & is_open("large_straight"), run),
            ((run_length >= 4) & is_open("small_straight"), counts),
            ((face >= 4) & face_open, common),
            ((alike >= 2) & (turn.rolls_left == 1) & is_open("full_house"), counts * (counts > 1)),
            (near_the_end & is_open("small_straight") & ~three_open, run),
            ((alike >= 3) & ~three_open & ~four_open, common_open),
            (alike >= 3, common),
            ((alike >= 2) & (face >= 5) & three_open, common),
        ]
        applies, holds = [when[:, None] for when, _ in sheet], [hold for _, hold in sheet]
        return turn.hold(np.select(applies, holds, common_open))

    def choose(self, turn: Turn) -> Array:
        above_par = (turn.points - _PARS).astype(float)
        above_par[:, :6] *= np.where(turn.bonus_needed > 0, _UPPER_WEIGHT, 1)[:, None]
        return np.where(turn.legal, above_par, -np.inf).argmax(axis=1)
