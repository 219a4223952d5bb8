"""A *policy* gives a bot's moves in one batch of games, from the move table or by asking it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from yatzy_sim.game import reads
from yatzy_sim.game.decision import MOVE, Decision, Spread, Standing
from yatzy_sim.policy.asking import Asker
from yatzy_sim.policy.contract import Audit, Moves
from yatzy_sim.policy.move_table import MoveTable
from yatzy_sim.policy.planner import TurnPlanner
from yatzy_sim.rules import Rules
from yatzy_sim.support.compiled import Array, kernel

Asks = TypeVar("Asks", bound=Asker)


class Outlook(NamedTuple):
    """How long a run will be, and how much memory its bot's table may take."""

    games: float
    most_bytes: float


@kernel
def _list_unknown(moves: Array, chances: Array, out: Array) -> int:
    count = 0
    for place in range(len(moves)):
        if moves[place] < 0 and chances[place] > 0:
            out[count] = place
            count += 1
    return count


class Policy(ABC, Generic[Asks]):
    """It belongs to one thread. The table is shared with the run's other policies for that bot."""

    FIRST_BATCH: ClassVar[int] = 1 << 12  # games
    SINGLE_ROWS: ClassVar[int] = 3  # asked alone, of each decision, in a thread's first audit
    ALWAYS_AUDITED: ClassVar[bool] = False

    def __init__(
        self, asker: Asks, table: MoveTable, outlook: Outlook, audit: Audit | None
    ) -> None:
        self.asker, self._table, self._outlook, self._audit = asker, table, outlook, audit

    @classmethod
    @abstractmethod
    def new_table(cls, rules: Rules, outlook: Outlook) -> MoveTable: ...

    @classmethod
    def largest_batch(cls, rules: Rules) -> int:
        """Enough games to hide Python's share of each step, and few enough to stay in the cache."""
        return 1 << 17

    def moves(self, decision: Decision) -> Array:
        """A legal move for each row that waits for one."""
        moves = self._moves(decision)
        self._note(decision, moves)
        return moves

    def spread_moves(self, spread: Spread) -> Array:
        """Cards × rolls: a legal move wherever the spread's chance is above 0."""
        moves = self._known_moves(spread)
        flat, chances = moves.ravel(), spread.chances.ravel()
        unknown = np.empty(len(flat), np.int64)
        if count := _list_unknown(flat, chances, unknown):
            flat[unknown[:count]] = self._moves(spread.at(unknown[:count]))
        if self._audit is not None and len(places := np.flatnonzero(chances)):
            places = places[self._audit.sample(len(places))]
            self._note(spread.at(places), flat[places])
        return moves

    def reads_totals(self, standing: Standing) -> bool:
        """Whether the bot may have looked at a total or at the other players so far."""
        bot = self.asker.bot
        plans_with_them = isinstance(bot, TurnPlanner) and bot._reads_totals_(standing)
        return plans_with_them or not self.asker.seen.isdisjoint([reads.TOTALS, reads.ESCAPED])

    def _note(self, decision: Decision, moves: Array) -> None:
        if self._audit is not None:
            rows, waiting = decision.waiting()
            self._audit.note(Moves(waiting, moves[rows]), self._audit.sample(waiting.size))

    def _where_waiting(self, decision: Decision, decide: Callable[[Decision], Array]) -> Array:
        if decision.stopped is None:
            return decide(decision)
        moves, (rows, waiting) = np.zeros(decision.size, MOVE), decision.waiting()
        moves[rows] = decide(waiting)
        return moves

    @abstractmethod
    def _moves(self, decision: Decision) -> Array: ...

    def _known_moves(self, spread: Spread) -> Array:
        """What the table has as whole pages: cards × rolls, negative where it has nothing."""
        return np.full(spread.chances.shape, -1, MOVE)
