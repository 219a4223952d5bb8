"""The planner whose estimate is exact."""

from yatzy_sim.game.turn import Cards, keys_behind
from yatzy_sim.policy.planner import Planner
from yatzy_sim.rules import Rules
from yatzy_sim.solver.backward import can_solve
from yatzy_sim.solver.solution import Solution, optimal_worth, solve
from yatzy_sim.support.compiled import Array


class Optimal(Planner):
    """Play for the highest possible mean, from the solver's table."""

    def prepare(self, rules: Rules) -> None:
        # On the bot, the table travels with it to a cluster's workers.
        self._solution: Solution = solve(rules)

    def worth(self, cards: Cards) -> Array:
        solution = getattr(self, "_solution", None)
        if solution is None or solution.rules != cards.rules:
            solution = solve(cards.rules)
        return optimal_worth(solution, keys_behind(cards))

    @classmethod
    def _suits_(cls, rules: Rules) -> bool:
        return can_solve(rules)
