"""The price of decisions that were played, against optimal play from there on.

A decision *loses* the worth of the best move less that of the move made. A throw's *luck* is the
worth of the dice that came less the worth before they were thrown. So in every game, the total is
the optimum plus the luck less the loss.
"""

from typing import NamedTuple

import numpy as np

from yatzy_sim.dice import Lattice
from yatzy_sim.game.decision import MOVE
from yatzy_sim.rules.compiled import lattice_of, tables_of
from yatzy_sim.rules.tables import Tables
from yatzy_sim.solver.backward import fill_lanes
from yatzy_sim.solver.lanes import LANES, aligned
from yatzy_sim.solver.layout import Layout, layout_of, row_of
from yatzy_sim.solver.one_turn import TIE, Workspace, move_slot, solve_turn, workspace
from yatzy_sim.solver.solution import Solution
from yatzy_sim.support.compiled import Array, Int, inlined, kernel
from yatzy_sim.support.grouping import group_rows
from yatzy_sim.support.threads import slices, stop_if_asked

NO_MOVE = -1
_CARDS_AT_ONCE = 1 << 13  # between chances to stop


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


class Appraiser(NamedTuple):
    """Values every move on `LANES` cards at a time, which stay in the cache. One thread owns it."""

    tables: Tables
    dice: Lattice
    layout: Layout
    means: Array  # the solver's table
    work: Workspace
    moves: Array  # these two are one block of a `Plan`
    hold_values: Array


def appraiser_for(solution: Solution) -> Appraiser:
    rules, tables, dice = solution.rules, tables_of(solution.rules), lattice_of(solution.rules)
    moves = np.empty((rules.rolls + tables.pays_served, len(dice.faces), LANES), np.int16)
    room = workspace(rules), moves, aligned(rules.rolls - 1, len(dice.smaller))
    return Appraiser(tables, dice, layout_of(rules), solution._table.values, *room)


@kernel
def appraise(judge: Appraiser, keys: Array) -> None:
    """Give a lane to each of the first `LANES` keys."""
    box_count = fill_lanes(judge.tables, judge.layout, judge.means, keys, judge.work)
    solve_turn(judge.tables, judge.dice, box_count, judge.work, judge.moves, judge.hold_values)


@inlined
def best_move(judge: Appraiser, lane: int, rolls_left: int, served: bool, roll: Int) -> int:
    return judge.moves[move_slot(judge.tables, rolls_left, served), roll, lane]


@inlined
def move_worth(
    judge: Appraiser, lane: int, rolls_left: int, served: bool, roll: Int, move: Int
) -> float:
    """The mean of the points still to come after this move."""
    if rolls_left == 0:
        return judge.work.outcomes[judge.tables.outcome_of[int(served), roll, move], lane]
    hold = move + roll * (move == judge.dice.first_roll)
    return judge.hold_values[rolls_left - 1, hold, lane]


@kernel
def _price(
    judge: Appraiser, cards: Array, starts: Array, order: Array, turns: PlayedTurns, out: Prices
) -> None:
    """The turns `order[starts[c]:starts[c + 1]]` were played on card c."""
    for card in range(len(cards)):
        lane = card % LANES
        if lane == 0:
            appraise(judge, cards[card:])
        card_worth = judge.means[row_of(judge.layout, cards[card]), 0]
        for place in range(starts[card], starts[card + 1]):
            turn = np.uint32(order[place])
            expected, served = card_worth, turns.served[turn]
            for left in range(judge.tables.rolls - 1, -1, -1):
                if turns.moves[left, turn] == NO_MOVE:
                    continue
                roll, move = np.uint16(turns.rolls[left, turn]), np.uint16(turns.moves[left, turn])
                best = np.uint16(best_move(judge, lane, left, served, roll))
                most = move_worth(judge, lane, left, served, roll, best)
                out.best_moves[left, turn], out.luck[left, turn] = best, most - expected
                expected = move_worth(judge, lane, left, served, roll, move)
                if most - expected > TIE:
                    out.losses[left, turn] = most - expected


def price(solution: Solution, turns: PlayedTurns) -> Prices:
    """Each distinct card is valued once, so give many turns at a time. Moves must be legal."""
    cards, starts, order = group_rows(turns.keys)
    shape, judge = turns.moves.shape, appraiser_for(solution)
    prices = Prices(np.full(shape, NO_MOVE, MOVE), np.zeros(shape), np.zeros(shape))
    for part in slices(len(cards), _CARDS_AT_ONCE):
        stop_if_asked()
        _price(judge, cards[part], starts[part.start :], order, turns, prices)
    return prices
