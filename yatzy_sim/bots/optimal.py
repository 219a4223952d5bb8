"""The planner whose estimate is exact."""

from yatzy_sim.game.turn import Cards, keys_behind
from yatzy_sim.policy.parameters import as_data, parameters_of
from yatzy_sim.policy.planner import Planner, is_restricted
from yatzy_sim.policy.restricted import RestrictedOptimum
from yatzy_sim.rules import Rules
from yatzy_sim.solver.backward import can_solve
from yatzy_sim.solver.solution import Solution, optimal_worth, solve
from yatzy_sim.support.compiled import Array


class Optimal(Planner):
    """Play for the highest possible mean, from the solver's table.

    A subclass with `allowed` plays the best strategy that obeys it.
    """

    def prepare(self, rules: Rules) -> None:
        # On the bot, the table travels with it to a cluster's workers.
        if not is_restricted(self):
            self._solution: Solution = solve(rules)

    def _after_prepare_(self, rules: Rules) -> None:
        # Not in `prepare`, where a subclass may yet set up what its `allowed` needs.
        if is_restricted(self):
            self._restricted = RestrictedOptimum(self, rules)
            self._solved_for = rules, as_data(parameters_of(self))

    def worth(self, cards: Cards) -> Array:
        if is_restricted(self):
            if getattr(self, "_solved_for", None) != (cards.rules, as_data(parameters_of(self))):
                self._after_prepare_(cards.rules)
            return self._restricted.worth(keys_behind(cards))
        solution = getattr(self, "_solution", None)
        if solution is None or solution.rules != cards.rules:
            solution = solve(cards.rules)
        return optimal_worth(solution, keys_behind(cards))

    @classmethod
    def _suits_(cls, rules: Rules) -> bool:
        return can_solve(rules)
