"""The price of decisions that were played, against optimal play from there on.

A decision *loses* the worth of the best move less that of the move made. A throw's *luck* is the
worth of the dice that came less the worth before they were thrown. So in every game, the total is
the optimum plus the luck less the loss.
"""

from typing import NamedTuple

import numpy as np

from yatzy_sim.dice import DiceTables
from yatzy_sim.game.decision import MOVE, Decision
from yatzy_sim.rules.compiled import dice_tables_of, tables_of
from yatzy_sim.rules.tables import Tables
from yatzy_sim.solver.backward import fill_lanes
from yatzy_sim.solver.layout import Layout, layout_of, row_of
from yatzy_sim.solver.one_turn import TIE, Workspace, move_slot, solve_turn, workspace
from yatzy_sim.solver.simd import LANES, aligned
from yatzy_sim.solver.solution import Solution
from yatzy_sim.support.compiled import Array, Int, inlined, kernel
from yatzy_sim.support.grouping import group_rows
from yatzy_sim.support.threads import slices, stop_if_asked

NO_MOVE = -1
_CARDS_AT_ONCE = 1 << 13  # between checks for Ctrl-C


class PlayedTurns(NamedTuple):
    """Single turns, from any games and at any stage. A turn that stopped early skips decisions."""

    keys: Array  # of the card before the turn
    served: Array  # whether the dice that filled the box were served
    rolls: Array  # rolls left × turn
    moves: Array  # rolls left × turn; NO_MOVE where nothing was decided, or it is not known


class Prices(NamedTuple):
    """Each is rolls left × turn. Where there was no move, they hold NO_MOVE, 0 and 0."""

    best_moves: Array
    losses: Array
    luck: Array  # of all that happened since the decision before


class Evaluator(NamedTuple):
    """Values every move on `LANES` cards at a time, which stay in the cache. One thread owns it."""

    tables: Tables
    dice: DiceTables
    layout: Layout
    means: Array  # the solver's table
    work: Workspace
    moves: Array  # these two are one block of a `Plan`
    hold_values: Array


def evaluator_for(solution: Solution) -> Evaluator:
    rules, tables, dice = solution.rules, tables_of(solution.rules), dice_tables_of(solution.rules)
    moves = np.empty((rules.rolls + tables.pays_served, len(dice.faces), LANES), np.int16)
    room = workspace(rules), moves, aligned(rules.rolls - 1, len(dice.smaller))
    return Evaluator(tables, dice, layout_of(rules), solution._table.values, *room)


@kernel
def evaluate_cards(evaluator: Evaluator, keys: Array) -> None:
    """Value every move on the first `LANES` cards, a lane each."""
    tables, work = evaluator.tables, evaluator.work
    box_count = fill_lanes(tables, evaluator.layout, evaluator.means, keys, work)
    solve_turn(tables, evaluator.dice, box_count, work, evaluator.moves, evaluator.hold_values)


@inlined
def best_move(evaluator: Evaluator, lane: int, rolls_left: int, served: bool, roll: Int) -> int:
    return evaluator.moves[move_slot(evaluator.tables, rolls_left, served), roll, lane]


@inlined
def move_worth(
    evaluator: Evaluator, lane: int, rolls_left: int, served: bool, roll: Int, move: Int
) -> float:
    """The mean of the points still to come after this move."""
    if rolls_left == 0:
        return evaluator.work.outcomes[evaluator.tables.outcome_of[int(served), roll, move], lane]
    hold = move + roll * (move == evaluator.dice.first_roll)
    return evaluator.hold_values[rolls_left - 1, hold, lane]


@inlined
def move_loss(
    evaluator: Evaluator, lane: int, rolls_left: int, served: bool, roll: Int, move: Int
) -> float:
    """The best move's worth less this one's, or 0 where they tie."""
    best = np.uint16(best_move(evaluator, lane, rolls_left, served, roll))
    loss = move_worth(evaluator, lane, rolls_left, served, roll, best)
    loss -= move_worth(evaluator, lane, rolls_left, served, roll, move)
    return loss if loss > TIE else 0.0


@kernel
def _price(
    evaluator: Evaluator, cards: Array, starts: Array, order: Array, turns: PlayedTurns, out: Prices
) -> None:
    """The turns `order[starts[c]:starts[c + 1]]` were played on card c."""
    for card in range(len(cards)):
        lane = card % LANES
        if lane == 0:
            evaluate_cards(evaluator, cards[card:])
        card_worth = evaluator.means[row_of(evaluator.layout, cards[card]), 0]
        for place in range(starts[card], starts[card + 1]):
            turn = np.uint32(order[place])
            expected, served = card_worth, turns.served[turn]
            for left in range(evaluator.tables.rolls - 1, -1, -1):
                if turns.moves[left, turn] == NO_MOVE:
                    continue
                roll, move = np.uint16(turns.rolls[left, turn]), np.uint16(turns.moves[left, turn])
                best = np.uint16(best_move(evaluator, lane, left, served, roll))
                out.best_moves[left, turn] = best
                out.luck[left, turn] = (
                    move_worth(evaluator, lane, left, served, roll, best) - expected
                )
                out.losses[left, turn] = move_loss(evaluator, lane, left, served, roll, move)
                expected = move_worth(evaluator, lane, left, served, roll, move)


def price(solution: Solution, turns: PlayedTurns) -> Prices:
    """The best move, loss and luck of legal moves. Give many turns: each card is valued once."""
    cards, starts, order = group_rows(turns.keys)
    shape, evaluator = turns.moves.shape, evaluator_for(solution)
    prices = Prices(np.full(shape, NO_MOVE, MOVE), np.zeros(shape), np.zeros(shape))
    for part in slices(len(cards), _CARDS_AT_ONCE):
        stop_if_asked()
        _price(evaluator, cards[part], starts[part.start :], order, turns, prices)
    return prices


def losses_of(solution: Solution, decision: Decision, moves: Array) -> Array:
    """What each row's move loses."""
    shape, left = (solution.rules.rolls, decision.size), decision.rolls_left
    turns = PlayedTurns(
        decision.keys, decision.served, np.zeros(shape, np.int16), np.full(shape, NO_MOVE, MOVE)
    )
    turns.rolls[left], turns.moves[left] = decision.rolls, moves
    return price(solution, turns).losses[left]
