"""The chance of the upper bonus from each card under optimal play."""

from collections.abc import Callable

import numpy as np

from yatzy_sim.game.decision import BatchState
from yatzy_sim.game.every_roll import Edges
from yatzy_sim.rules import Rules
from yatzy_sim.rules.keys import bonus_needed, boxes_filled
from yatzy_sim.rules.tables import BONUS_STATES, bonus_states
from yatzy_sim.solver.forward.reachable import cards_per_task
from yatzy_sim.solver.layout import Layout, card_count, layers_backwards, layout_of, row_of
from yatzy_sim.support.compiled import Array, kernel
from yatzy_sim.support.memory import require_memory
from yatzy_sim.support.progress import Progress
from yatzy_sim.support.threads import run_in_order

_OPEN = BONUS_STATES.index("still open")


@kernel
def _add_chances(layout: Layout, keys: Array, edges: Edges, chances: Array) -> None:
    for edge in range(len(edges.source)):
        after = edges.target[edge]
        later = chances[row_of(layout, after), 0] if bonus_needed(after) else 1.0
        chances[row_of(layout, keys[edges.source[edge]]), 0] += edges.chance[edge] * later


def solve_bonus_chances(
    rules: Rules, edges_of: Callable[[BatchState], Edges], workers: int, progress: bool | None
) -> Array:
    """A row for each card: its chance of a bonus that is not yet won. `edges_of` plays a turn."""
    layout = layout_of(rules)
    title = f"bonus chances of {rules.title}"
    require_memory(2 * 8 * layout.rows, f"the {title}", "Use simulate with the bot 'optimal'.")
    chances = np.zeros((layout.rows, 1))

    def solve_chunk(keys: Array) -> int:
        if len(undecided := keys[bonus_states(rules.compiled.tables, keys) == _OPEN]):
            state = BatchState(rules, int(boxes_filled(keys[0])), undecided)
            _add_chances(layout, undecided, edges_of(state), chances)
        return len(keys)

    with Progress(title, card_count(rules, layout), "cards", progress) as bar:
        for layer in layers_backwards(rules, layout, cards_per_task(rules)):
            run_in_order(solve_chunk, layer, bar.advance, workers)
    return chances
