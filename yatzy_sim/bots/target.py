"""The planner that plays for a score instead of for the mean."""

import numpy as np

from yatzy_sim.game.decision import Standing
from yatzy_sim.policy.planner import TurnPlanner
from yatzy_sim.rules import Card, Rules, RulesLike, variant
from yatzy_sim.rules.compiled import key_of
from yatzy_sim.rules.limits import MAX_BOXES, MAX_POINTS
from yatzy_sim.rules.tables import KEY, KEY_BITS
from yatzy_sim.solver.backward import outcome_chances
from yatzy_sim.solver.layout import layout_of, rows_of
from yatzy_sim.solver.solution import Solution, optimal_outcome_values, solve, solver_options
from yatzy_sim.solver.table_cache import SolvedTable, solved_table
from yatzy_sim.support.arguments import whole_number
from yatzy_sim.support.compiled import Array

# Points only break ties: giving up a hundred of them is worth a chance of 1e-10.
_POINTS_PER_CERTAINTY = 1e12


class Target(TurnPlanner):
    """Play for the best chance of reaching `score`, and for the mean once that is settled."""

    score: int

    _reads_total_ = True

    def __post_init__(self) -> None:
        self.score = whole_number(self.score, "score", 0, 3 * MAX_BOXES * MAX_POINTS)

    def chance(self, rules: RulesLike) -> float:
        """The exact chance that this bot reaches its score."""
        rules = variant(rules)
        start = Card(rules)
        missing = self.score - start.total
        if missing <= 0 or self.score > rules.max_score:
            return float(missing <= 0)
        row = rows_of(layout_of(rules), np.array([key_of(start)]))[0]
        return float(self._chances(rules).values[row, missing - 1])

    def prepare(self, rules: Rules) -> None:
        self._tables: tuple[SolvedTable, Solution] = self._chances(rules), solve(rules)

    def _chances(self, rules: Rules) -> SolvedTable:
        score = self.score if self.score <= rules.max_score else 0
        return solved_table(rules, score, **solver_options())

    def _plan_keys_(self, standing: Standing) -> Array:
        assert standing.totals is not None
        missing = np.maximum(self.score - standing.totals.astype(np.int64), 0)
        return standing.keys | missing << KEY_BITS

    def _outcome_values_(self, rules: Rules, plan_keys: Array) -> Array:
        tables = getattr(self, "_tables", None)
        if tables is None or tables[0].rules != rules:
            tables = self._chances(rules), solve(rules)
        keys, missing = plan_keys & KEY, plan_keys >> KEY_BITS
        chances = outcome_chances(rules, tables[0].values, keys, missing)
        # Measured from each card's best, so that a sure thing leaves all its digits to the points.
        chances -= chances.max(axis=1, keepdims=True)
        return chances * _POINTS_PER_CERTAINTY + optimal_outcome_values(tables[1], keys)
