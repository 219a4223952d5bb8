"""The judge: whose values of the next cards price moves and luck."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from yatzy_sim.rules import Card, Rules
from yatzy_sim.solver.plans import turn_worth
from yatzy_sim.solver.table_cache import SolvedTable
from yatzy_sim.support.compiled import Array


class Judge(NamedTuple):
    """The solver, which has a `table`, or else a planner, which has a `label`."""

    rules: Rules
    outcome_values: Callable[[Array], Array]  # from cards' keys: cards × outcomes
    table: SolvedTable | None = None
    label: str | None = None

    def value(self, card: Card) -> float:
        """The final total that it expects from this card, before the next turn."""
        keys = np.array([card.key])
        if not card.open:
            return float(card.total)
        if self.table is not None:
            return card.total + float(self.table.worth(keys)[0])
        return card.total + float(turn_worth(self.rules, keys, self.outcome_values(keys))[0])


def solver_as_judge(rules: Rules, table: SolvedTable) -> Judge:
    """The table's own rules may have another name, since equal rules share a table."""
    return Judge(rules, table.outcome_values, table)
