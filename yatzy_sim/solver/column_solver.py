"""Backward induction for a card of columns."""

import numpy as np

from yatzy_sim.rules import Rules
from yatzy_sim.solver.column_layout import column_layout
from yatzy_sim.solver.outcomes import cards_at_once, outcome_values
from yatzy_sim.solver.plans import turn_worth
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.progress import Progress
from yatzy_sim.support.threads import run_in_order


def solve_columns(rules: Rules, workers: int, progress: bool | None) -> Array:
    """For each row of the `column_layout`: the points still to come under optimal play."""
    layout = column_layout(rules)
    means = np.zeros(layout.rows)

    def solve_chunk(keys: Array) -> int:
        values = outcome_values(rules, keys, lambda after: means.take(layout.rows_of(after)))
        means[layout.rows_of(keys)] = turn_worth(rules, keys, values)
        return len(keys)

    with Progress(f"solving {rules.title}", layout.rows, "cards", progress) as bar:
        for layer in layout.layers_backwards(cards_at_once(rules)):
            run_in_order(solve_chunk, layer, bar.advance, workers)
    return means[:, None]
