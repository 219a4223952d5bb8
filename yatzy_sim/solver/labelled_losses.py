"""What decisions lose over every roll, added up by a label that each of them is given."""

from typing import NamedTuple

from yatzy_sim.solver.lanes import LANES
from yatzy_sim.solver.one_turn import TIE
from yatzy_sim.solver.pricing import Appraiser, appraise, best_move, move_worth
from yatzy_sim.support.compiled import Array, kernel


class Labelled(NamedTuple):
    """One decision on some cards. The arrays are cards × rolls."""

    chances: Array
    moves: Array
    labels: Array
    rolls_left: int
    served: bool


@kernel
def add_losses(
    judge: Appraiser, keys: Array, reach: Array, decisions: tuple[Labelled, ...], out: Array
) -> None:
    """`out` has a column a label, and two rows: how often it occurs, and what it loses."""
    for card in range(len(keys)):
        lane = card % LANES
        if lane == 0:
            appraise(judge, keys[card:])
        for chances, moves, labels, left, served in decisions:
            for roll in range(moves.shape[1]):
                if chances[card, roll] == 0:
                    continue
                frequency, label = reach[card] * chances[card, roll], labels[card, roll]
                out[0, label] += frequency
                move, best = moves[card, roll], best_move(judge, lane, left, served, roll)
                if move != best:
                    loss = move_worth(judge, lane, left, served, roll, best)
                    loss -= move_worth(judge, lane, left, served, roll, move)
                    if loss > TIE:
                        out[1, label] += frequency * loss
