"""The policy of a `ScalarBot`: look each row up in the cache, and call the bot on a miss."""

import numpy as np

from yatzy_sim.game.decision import Decision
from yatzy_sim.policy.move_table import FIRST_MOVE, UNKNOWN, MoveTable
from yatzy_sim.policy.policy import Policy, RunSize
from yatzy_sim.policy.scalar.caller import ScalarCaller
from yatzy_sim.policy.scalar.decision_tree import DecisionTree
from yatzy_sim.rules import Rules
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.threads import slices

_ROWS_AT_ONCE = 1024  # few enough that their lists stay in the CPU's cache


class ScalarPolicy(Policy[ScalarCaller]):
    FIRST_BATCH = 1 << 8
    ALWAYS_AUDITED = True
    _table: DecisionTree

    @classmethod
    def new_table(cls, rules: Rules, run_size: RunSize) -> MoveTable:
        return DecisionTree(len(rules.compiled.dice.tables.faces), run_size.most_bytes)

    def _moves(self, decision: Decision) -> Array:
        if decision.state.rules.columns:  # the cache goes by one key, and such cards seldom recur
            return self._ask(decision)
        return self._skipping_stopped(decision, self._look_up_or_ask)

    def _ask(self, decision: Decision) -> Array:
        parts = map(decision.part, slices(decision.size, _ROWS_AT_ONCE))
        return np.concatenate([self.caller.ask(part) for part in parts])

    def _look_up_or_ask(self, decision: Decision) -> Array:
        found = self._table.find(decision)
        moves, rows, has_room = found.moves.copy(), np.arange(decision.size), True
        while has_room and len(missing := np.flatnonzero(found.moves == UNKNOWN - FIRST_MOVE)):
            # Ask about one row for each missing entry, since its answer may serve the others.
            firsts = missing[np.sort(np.unique(found.miss_ids[missing], return_index=True)[1])]
            for part in slices(len(firsts), _ROWS_AT_ONCE):
                chosen = firsts[part]
                some = decision.subset(rows[chosen])
                moves[rows[chosen]], log = self.caller.ask_and_log(some, found.proxies[chosen])
                has_room &= self._table.learn(some, log)
            rows = rows[missing][moves[rows[missing]] < 0]
            found = self._table.find(decision.subset(rows))
            moves[rows] = found.moves
        if len(unanswered := np.flatnonzero(moves < 0)):  # cannot be cached, or the table is full
            moves[unanswered] = self._ask(decision.subset(unanswered))
        return moves
