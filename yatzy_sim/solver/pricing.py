"""The price of decisions that were played, against optimal play from there on.

A decision *loses* the worth of the best move less that of the move made. A throw's *luck* is the
worth of the dice that came less the worth before they were thrown. So in every game, the total is
the optimum plus the luck less the loss.
"""

from typing import NamedTuple

import numpy as np

from yatzy_sim.game.decision import MOVE
from yatzy_sim.rules.compiled import lattice_of, tables_of
from yatzy_sim.rules.tables import Tables
from yatzy_sim.solver.lanes import LANES
from yatzy_sim.solver.one_turn import TIE, Plan, move_slot, plan_turn
from yatzy_sim.solver.solution import Solution, optimal_outcome_values, optimal_worth
from yatzy_sim.support.compiled import Array, Int, inlined, kernel
from yatzy_sim.support.grouping import group_rows
from yatzy_sim.support.threads import slices, stop_if_asked

NO_MOVE = -1
_CARDS_AT_ONCE = 512  # their plans stay in the cache


class PlayedTurns(NamedTuple):
    """Single turns, from any games and at any stage. A turn that stopped early skips decisions."""

    keys: Array  # of the card before the turn
    served: Array  # whether the dice that filled the box were
    rolls: Array  # rolls left × turn
    moves: Array  # rolls left × turn; NO_MOVE where nothing was decided, or it is not known


class Prices(NamedTuple):
    """Each is rolls left × turn. Where there was no move, they hold NO_MOVE, 0 and 0."""

    best_moves: Array
    losses: Array
    luck: Array  # of all that happened since the decision before


class Appraisal(NamedTuple):
    """What every move is worth on some cards."""

    outcomes: Array  # cards × outcomes
    plan: Plan


def appraise(solution: Solution, keys: Array) -> Appraisal:
    outcomes = optimal_outcome_values(solution, keys)
    return Appraisal(outcomes, plan_turn(solution.rules, keys, outcomes, with_values=True))


@inlined
def best_move(
    tables: Tables, worth: Appraisal, card: int, rolls_left: int, served: bool, roll: Int
) -> int:
    slot = move_slot(tables, rolls_left, served)
    return worth.plan.moves[card // LANES, slot, roll, card % LANES]


@inlined
def move_worth(
    outcome_of: Array, stop: int, worth: Appraisal, card: int, rolls_left: int, roll: Int, move: Int
) -> float:
    """`outcome_of` is for served dice or for others, and `stop` is the move that keeps all dice."""
    if rolls_left == 0:
        return worth.outcomes[card, outcome_of[roll, move]]
    hold = move + roll * (move == stop)
    return worth.plan.hold_values[card // LANES, rolls_left - 1, hold, card % LANES]


@kernel
def _price(
    tables: Tables,
    stop: int,
    worth: Appraisal,
    card_worth: Array,
    starts: Array,
    turns: PlayedTurns,
    out: Prices,
) -> None:
    """Turns `starts[c]` to `starts[c + 1]` were played on card c."""
    for card in range(len(card_worth)):
        for turn in range(starts[card], starts[card + 1]):
            expected, served = card_worth[card], turns.served[turn]
            outcome_of = tables.outcome_of[int(served)]
            for left in range(tables.rolls - 1, -1, -1):
                roll, move = turns.rolls[left, turn], turns.moves[left, turn]
                if move == NO_MOVE:
                    continue
                best = best_move(tables, worth, card, left, served, roll)
                most = move_worth(outcome_of, stop, worth, card, left, roll, best)
                out.best_moves[left, turn], out.luck[left, turn] = best, most - expected
                expected = move_worth(outcome_of, stop, worth, card, left, roll, move)
                out.losses[left, turn] = most - expected if most - expected > TIE else 0.0


def price(solution: Solution, turns: PlayedTurns) -> Prices:
    """Each distinct card is valued once, so give many turns at a time. Moves must be legal."""
    tables, stop = tables_of(solution.rules), lattice_of(solution.rules).first_roll
    cards, starts, order = group_rows(turns.keys)
    by_card = PlayedTurns(*(field.take(order, axis=-1) for field in turns))
    shape, card_worth = turns.moves.shape, optimal_worth(solution, cards)
    prices = Prices(np.full(shape, NO_MOVE, MOVE), np.zeros(shape), np.zeros(shape))
    for part in slices(len(cards), _CARDS_AT_ONCE):
        stop_if_asked()
        worth = appraise(solution, cards[part])
        _price(tables, stop, worth, card_worth[part], starts[part.start :], by_card, prices)
    places = np.empty_like(order)
    places[order] = np.arange(len(order), dtype=order.dtype)
    return Prices(*(field.take(places, axis=1) for field in prices))
