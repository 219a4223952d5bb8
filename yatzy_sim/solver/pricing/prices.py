"""The price of decisions that were played, against optimal play from there on.

A decision *loses* the worth of the best move less that of the move made. A throw's *luck* is the
worth of the dice that came less the worth before they were thrown. So in every game, the total is
the optimum plus the luck less the loss.
"""

from typing import NamedTuple

import numpy as np

from yatzy_sim.dice import DiceTables
from yatzy_sim.game.decision import MOVE, BatchState, Decision
from yatzy_sim.rules import Rules
from yatzy_sim.rules.compiled import dice_tables_of, tables_of
from yatzy_sim.rules.tables import Tables, first_outcome, rerolls
from yatzy_sim.solver.backward import fill_lanes
from yatzy_sim.solver.forward.reachable import cards_per_task
from yatzy_sim.solver.layout import Layout, layout_of, row_of
from yatzy_sim.solver.one_turn import (
    TIE,
    Workspace,
    most_rerolls,
    move_slot,
    slot_count,
    solve_turn,
    workspace,
)
from yatzy_sim.solver.simd import LANES, aligned
from yatzy_sim.solver.solution import Solution
from yatzy_sim.support.compiled import Array, Int, inlined, kernel
from yatzy_sim.support.grouping import group_rows
from yatzy_sim.support.threads import slices, stop_if_asked

NO_MOVE = -1


class PlayedTurns(NamedTuple):
    """Single turns, from any games and at any stage. A turn that stopped early skips decisions."""

    keys: Array  # of the card before the turn
    served: Array  # whether the dice that filled the box were served
    saved: Array  # the rolls that it carried over
    rolls: Array  # rolls left × turn
    moves: Array  # rolls left × turn; NO_MOVE where nothing was decided, or it is not known

    def decision(self, rules: Rules, filled: int, rolls_left: int, rows: Array) -> Decision:
        """What these turns had to decide with so many rolls left."""
        tables, keys = tables_of(rules), self.keys[rows]
        served, saved = self.served[rows], self.saved[rows]
        if rolls_left:
            served = rerolls(tables, keys) == rolls_left
            saved = np.full(len(rows), min(rolls_left, tables.most_saved))
        rolls = self.rolls[rolls_left, rows]
        return Decision(BatchState(rules, filled, keys), None, rolls, served, rolls_left, saved)


class Moment(NamedTuple):
    """A decision within a turn, but for its dice."""

    rolls_left: int
    served: bool
    saved: int


@inlined
def moment_of(tables: Tables, turns: PlayedTurns, turn: Int, rolls_left: int) -> Moment:
    if rolls_left:
        is_first = rolls_left == rerolls(tables, turns.keys[turn])
        return Moment(rolls_left, is_first, min(rolls_left, tables.most_saved))
    return Moment(rolls_left, bool(turns.served[turn]), int(turns.saved[turn]))


def _saved_in(decision: Decision) -> Array:
    return np.zeros(decision.size, np.int64) if decision.saved is None else decision.saved


def played_turns(turn: list[tuple[Decision, Array]]) -> PlayedTurns:
    """From a batch's decisions in one turn, each with its moves."""
    (first, _), (last, _) = turn[0], turn[-1]
    shape = first.rolls_left + 1, last.size
    rolls, moves = np.zeros(shape, np.int16), np.full(shape, NO_MOVE, MOVE)
    for decision, made in turn:
        place = decision.rolls_left, slice(None) if decision.rows is None else decision.rows
        rolls[place], moves[place] = decision.rolls, made
    return PlayedTurns(last.state.keys, last.served, _saved_in(last), rolls, moves)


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
    slots = slot_count(tables, tables.most_saved)
    moves = np.empty((slots, len(dice.faces), LANES), np.int16)
    room = workspace(rules), moves, aligned(slots, len(dice.smaller))
    return Evaluator(tables, dice, layout_of(rules), solution._table.values, *room)


@kernel
def evaluate_cards(evaluator: Evaluator, keys: Array) -> None:
    """Value every move on the first `LANES` cards, a lane each."""
    tables, work = evaluator.tables, evaluator.work
    box_count = fill_lanes(tables, evaluator.layout, evaluator.means, keys, work)
    dice, most_left = evaluator.dice, most_rerolls(tables, keys)
    solve_turn(tables, dice, box_count, most_left, work, evaluator.moves, evaluator.hold_values)


@inlined
def _slot(tables: Tables, at: Moment) -> np.uint64:
    return np.uint64(move_slot(tables, at.rolls_left, at.served, at.saved))


@inlined
def best_move(evaluator: Evaluator, lane: int, at: Moment, roll: Int) -> int:
    return evaluator.moves[_slot(evaluator.tables, at), roll, lane]


@inlined
def move_worth(evaluator: Evaluator, lane: int, at: Moment, roll: Int, move: Int) -> float:
    """The mean of the points still to come after this move."""
    tables = evaluator.tables
    if at.rolls_left == 0:
        outcome = first_outcome(tables, at.saved) + tables.outcome_of[int(at.served), roll, move]
        return evaluator.work.outcomes[np.uint64(outcome), lane]
    hold = move + roll * (move == evaluator.dice.first_roll)
    return evaluator.hold_values[_slot(tables, at), hold, lane]


@inlined
def move_loss(evaluator: Evaluator, lane: int, at: Moment, roll: Int, move: Int) -> float:
    """The best move's worth less this one's, or 0 where they tie."""
    best = np.uint16(best_move(evaluator, lane, at, roll))
    loss = move_worth(evaluator, lane, at, roll, best) - move_worth(evaluator, lane, at, roll, move)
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
            expected = card_worth
            for left in range(len(turns.moves) - 1, -1, -1):
                if turns.moves[left, turn] == NO_MOVE:
                    continue
                roll, move = np.uint16(turns.rolls[left, turn]), np.uint16(turns.moves[left, turn])
                at = moment_of(evaluator.tables, turns, turn, left)
                best = np.uint16(best_move(evaluator, lane, at, roll))
                out.best_moves[left, turn] = best
                out.luck[left, turn] = move_worth(evaluator, lane, at, roll, best) - expected
                out.losses[left, turn] = move_loss(evaluator, lane, at, roll, move)
                expected = move_worth(evaluator, lane, at, roll, move)


def price(solution: Solution, turns: PlayedTurns) -> Prices:
    """The best move, loss and luck of legal moves. Give many turns: each card is valued once."""
    cards, starts, order = group_rows(turns.keys)
    shape, evaluator = turns.moves.shape, evaluator_for(solution)
    prices = Prices(np.full(shape, NO_MOVE, MOVE), np.zeros(shape), np.zeros(shape))
    for part in slices(len(cards), cards_per_task(solution.rules) * LANES):
        stop_if_asked()
        _price(evaluator, cards[part], starts[part.start :], order, turns, prices)
    return prices


def losses_of(solution: Solution, decision: Decision, moves: Array) -> Array:
    """What each row's move loses."""
    shape, left = (decision.rolls_left + 1, decision.size), decision.rolls_left
    turns = PlayedTurns(
        decision.picked(decision.state.keys),
        decision.served,
        _saved_in(decision),
        np.zeros(shape, np.int16),
        np.full(shape, NO_MOVE, MOVE),
    )
    turns.rolls[left], turns.moves[left] = decision.rolls, moves
    return price(solution, turns).losses[left]
