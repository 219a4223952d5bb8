"""A bot's moves for every roll on some cards, as the forward pass needs them."""

import numpy as np

from yatzy_sim.errors import BotError
from yatzy_sim.game.turn import RANDOM, TOTALS, Standing, Turn
from yatzy_sim.policy.audit import Audit
from yatzy_sim.policy.planner import TurnPlanner
from yatzy_sim.policy.player import Player, rows_per_call
from yatzy_sim.rules.compiled import tables_of
from yatzy_sim.rules.tables import Tables, legal_boxes
from yatzy_sim.solver.forward import Ask, Decisions, follow_turn
from yatzy_sim.solver.one_turn import move_slot, plan_turn
from yatzy_sim.support.compiled import Array, kernel
from yatzy_sim.support.threads import slices


def refuse_if_unevaluable(label: str, reads: int) -> None:
    if reads & (TOTALS | RANDOM):
        what = "random numbers (turn.random)" if reads & RANDOM else "totals (turn.total)"
        raise BotError(
            f"{label} reads {what}, so it has no exact answer here: that takes a bot that decides "
            "from its card and dice alone. Use simulate instead"
        ) from None


def decisions_on(player: Player, standing: Standing) -> list[Decisions]:
    audit = Audit(player)
    if player.planner is not None:
        ask = _from_plans(player.planner, standing)
    else:
        ask = _by_asking(player, standing, audit)
    turn = list(follow_turn(standing.rules, len(standing.cards), ask))
    audit.finish()
    return turn


def _from_plans(planner: TurnPlanner, standing: Standing) -> Ask:
    rules, cards = standing.rules, standing.cards
    moves = plan_turn(rules, cards, planner._outcome_values(rules, cards)).moves

    def ask(rolls_left: int, served: bool, chances: Array) -> Array:
        by_lane = moves[:, move_slot(tables_of(rules), rolls_left, served)].transpose(0, 2, 1)
        return np.ascontiguousarray(by_lane).reshape(-1, chances.shape[1])[: len(cards)]

    return ask


@kernel
def _list_questions(chances: Array, groups: Array, asked: Array, rows: Array, rolls: Array) -> int:
    """For each group and roll that can occur, one card on which it does."""
    count = 0
    for row in range(len(chances)):
        for roll in range(chances.shape[1]):
            if chances[row, roll] > 0 and not asked[groups[row], roll]:
                asked[groups[row], roll] = True
                rows[count], rolls[count] = row, roll
                count += 1
    return count


def _by_asking(player: Player, standing: Standing, audit: Audit) -> Ask:
    """Cards that differ only in what the bot has not read are asked about once."""

    def ask(rolls_left: int, served: bool, chances: Array) -> Array:
        question = standing.number, rolls_left
        reads = player.known_reads.get(question, 0)
        distinct, groups = np.unique(standing.cards & reads, return_inverse=True)
        moves = np.zeros((len(distinct), chances.shape[1]), np.int16)
        rows, rolls = np.empty(moves.size, np.int64), np.empty(moves.size, np.int16)
        count = _list_questions(chances, groups, np.zeros(moves.shape, bool), rows, rolls)
        for part in slices(count, rows_per_call(player.bot)):
            is_served = np.full(part.stop - part.start, served)
            turn = Turn(standing, rows[part], rolls[part], is_served, rolls_left)
            try:
                answers = player.moves(turn)
            finally:
                refuse_if_unevaluable(player.label, turn._reads.mask)
            if turn._reads.mask & ~reads:
                player.known_reads[question] = reads | turn._reads.mask
                return ask(rolls_left, served, chances)
            if part.start == 0:
                audit.note(turn, answers)
            moves[groups[rows[part]], rolls[part]] = answers
        moves = moves[groups]
        if rolls_left == 0:
            _check_legal(player, standing, served, chances, moves)
        return moves

    return ask


@kernel
def _find_illegal(tables: Tables, cards: Array, chances: Array, boxes: Array) -> tuple[int, int]:
    for row in range(len(cards)):
        for roll in range(chances.shape[1]):
            legal = legal_boxes(tables, cards[row], roll, False)[0]
            if chances[row, roll] > 0 and not (legal >> boxes[row, roll]) & 1:
                return row, roll
    return -1, -1


def _check_legal(
    player: Player, standing: Standing, served: bool, chances: Array, boxes: Array
) -> None:
    """A bot that never looks at its card may have been legal on only the one that it was shown."""
    row, roll = _find_illegal(tables_of(standing.rules), standing.cards, chances, boxes)
    if row >= 0:
        turn = Turn(standing, np.array([row]), np.array([roll], np.int16), np.array([served]), 0)
        player.check_boxes(turn, boxes[row, roll : roll + 1])
