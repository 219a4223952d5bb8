"""The planner that plays to finish first."""

import numpy as np

from yatzy_sim.game.decision import Standing
from yatzy_sim.policy.planner import TurnPlanner
from yatzy_sim.rules import Rules
from yatzy_sim.rules.tables import KEY, KEY_BITS
from yatzy_sim.solver.layout import rows_of
from yatzy_sim.solver.prospects import FOR_PLAY, ProspectsTable, prospects_of
from yatzy_sim.solver.table_cache import SolvedTable
from yatzy_sim.solver.values import at_a_table, outcome_means, table_for_run
from yatzy_sim.solver.winning import Rivals, winning_chances
from yatzy_sim.support.compiled import Array

# Points decide where the tables cannot: ten of them are worth their rounding.
_CHANCE_PER_POINT = 2e-6


class ToWin(TurnPlanner):
    """Play for the chance of finishing first, a tie shared. Alone, play for the mean."""

    _listed_ = False

    def prepare(self, rules: Rules) -> None:
        self._means: SolvedTable = table_for_run(rules)
        if at_a_table():
            self._prospects: ProspectsTable = prospects_of(self._means, FOR_PLAY)

    def _reads_totals_(self, standing: Standing) -> bool:
        return bool(standing.opponents)

    def _plans_recur_(self, standing: Standing) -> bool:
        return not standing.opponents

    def _plan_keys_(self, standing: Standing) -> Array:
        if not standing.opponents:
            return standing.keys
        # Numbered in the order of one's own card, whose curves then stay in the cache.
        ranks = np.unique(standing.keys, return_inverse=True)[1]
        for rival, lead in zip(standing.opponents, _leads(standing).T, strict=True):
            for part in (rival.keys, lead - lead.min()):
                ranks = np.unique(ranks << KEY_BITS | part, return_inverse=True)[1]
        return standing.keys | (ranks + 1) << KEY_BITS

    def _outcome_values_(self, standing: Standing) -> Array:
        rules, keys = standing.rules, standing.keys & KEY
        means, everyone = (
            getattr(self, "_means", None),
            [keys, *(r.keys for r in standing.opponents)],
        )
        if means is None or not means.covers(rules, *everyone):
            means = table_for_run(rules)
        if not standing.opponents:
            return outcome_means(means, keys)
        kept = getattr(self, "_prospects", None) if means is getattr(self, "_means", None) else None
        found = (kept or prospects_of(means, FOR_PLAY)).views()
        filled = min(standing.number + 1, *(rival.number for rival in standing.opponents))
        if len(rules.box_names) - filled > found.turns[0]:
            return outcome_means(means, keys)
        curves = [found.numbers.take(rows_of(means.layout, theirs)) for theirs in everyone[1:]]
        rivals = Rivals(found.steady, np.column_stack(curves), _leads(standing))
        own = means.layout, found.numbers, found.aimed, keys
        return winning_chances(rules, *own, rivals, means.values, _CHANCE_PER_POINT)


def _leads(standing: Standing) -> Array:
    """Games × rivals."""
    totals = np.array([player.totals for player in (standing, *standing.opponents)], np.int64)
    return np.ascontiguousarray((totals[1:] - totals[0]).T)
