"""The planner whose estimate is exact."""

from yatzy_sim.game.turn import Cards, read_keys
from yatzy_sim.policy.base import require_prepared_rules
from yatzy_sim.policy.definition.constructor import parameters_of
from yatzy_sim.policy.definition.labels import as_data
from yatzy_sim.policy.planning.planner import Planner, is_restricted
from yatzy_sim.policy.planning.restricted import RestrictedOptimum
from yatzy_sim.rules import Rules
from yatzy_sim.solver.backward import can_solve
from yatzy_sim.solver.table_cache import SolvedTable, solved_table
from yatzy_sim.solver.values import means_of, solver_options, table_for_run
from yatzy_sim.support.compiled import Array


class Optimal(Planner):
    """Play for the highest possible mean, from the solver's table.

    A subclass with `allowed` plays the best strategy that obeys it.
    """

    def prepare(self, rules: Rules) -> None:
        self._prepared_for = rules
        # On the bot, the table travels with it to a cluster's workers.
        if not is_restricted(self):
            self._means: SolvedTable = table_for_run(rules)

    def _after_prepare_(self, rules: Rules) -> None:
        # Not in `prepare`, where a subclass may yet set up what its `allowed` needs.
        if is_restricted(self):
            self._restricted = RestrictedOptimum(self, rules)
            self._solved_for = rules, as_data(parameters_of(self))

    def worth(self, cards: Cards) -> Array:
        require_prepared_rules(self, cards.rules)
        if is_restricted(self):
            if getattr(self, "_solved_for", None) != (cards.rules, as_data(parameters_of(self))):
                self._after_prepare_(cards.rules)
            return self._restricted.worth(read_keys(cards))
        means, keys = getattr(self, "_means", None), read_keys(cards)
        if means is None or not means.covers(cards.rules, keys):
            means = solved_table(cards.rules, **solver_options())
        return means_of(means, keys)

    def _is_optimal_(self, rules: Rules) -> bool:
        return True

    @classmethod
    def _suits_(cls, rules: Rules) -> bool:
        return can_solve(rules)
