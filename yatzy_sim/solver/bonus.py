"""Where the upper bonus stands on a card, and its chance from each card under optimal play."""

from collections.abc import Callable

import numpy as np

from yatzy_sim.game.decision import Standing
from yatzy_sim.game.every_roll import Edges
from yatzy_sim.rules import Rules
from yatzy_sim.rules.compiled import tables_of, title_of
from yatzy_sim.rules.tables import FILLED, FILLED_SHIFT, NEEDED
from yatzy_sim.solver.forward import cards_per_task
from yatzy_sim.solver.layout import Layout, card_count, layers_backwards, layout_of, row_of
from yatzy_sim.support.compiled import Array, kernel
from yatzy_sim.support.progress import Progress
from yatzy_sim.support.threads import run_in_order

BONUS_STATES = ("won", "still open", "out of reach")
_OPEN = BONUS_STATES.index("still open")


def bonus_states(rules: Rules, keys: Array) -> Array:
    """Each card's place in `BONUS_STATES`, under rules that have the bonus."""
    tables, room, needed = tables_of(rules), np.zeros(len(keys), np.int64), keys & NEEDED
    for box, most in enumerate(tables.points[:, :, : tables.upper_count].max(axis=(0, 1))):
        room += most * (~keys >> FILLED_SHIFT + box & 1)
    return (needed > 0).astype(np.int64) + (needed > room)


@kernel
def _add_chances(layout: Layout, keys: Array, edges: Edges, chances: Array) -> None:
    for edge in range(len(edges.source)):
        after = edges.target[edge]
        later = chances[row_of(layout, after), 0] if after & NEEDED else 1.0
        chances[row_of(layout, keys[edges.source[edge]]), 0] += edges.chance[edge] * later


def solve_bonus_chances(
    rules: Rules, edges_of: Callable[[Standing], Edges], workers: int, progress: bool | None
) -> Array:
    """A row for each card: its chance of a bonus that is not yet won. `edges_of` plays a turn."""
    layout = layout_of(rules)
    chances = np.zeros((layout.rows, 1))

    def solve_chunk(keys: Array) -> int:
        if len(undecided := keys[bonus_states(rules, keys) == _OPEN]):
            standing = Standing(rules, int(np.bitwise_count(keys[0] & FILLED)), undecided)
            _add_chances(layout, undecided, edges_of(standing), chances)
        return len(keys)

    title = f"bonus chances of {title_of(rules)}"
    with Progress(title, card_count(rules, layout), "cards", progress) as bar:
        for layer in layers_backwards(rules, layout, cards_per_task(rules)):
            run_in_order(solve_chunk, layer, bar.advance, workers)
    return chances
