"""Backward induction over all cards: for the mean, and for the chance of reaching a score."""

import math
from collections.abc import Callable

import numpy as np

from yatzy_sim.dice import DiceTables
from yatzy_sim.errors import TooLargeError
from yatzy_sim.rules import Rules
from yatzy_sim.rules.keys import pack, saved_rolls, with_saved_rolls
from yatzy_sim.rules.requirements import require_rising_totals
from yatzy_sim.rules.tables import (
    GAIN,
    NEXT_KEY,
    OUTCOME,
    Tables,
    boxes_in_turn,
    first_outcome,
    list_fills,
    list_outcomes,
    most_points,
    most_to_come,
    open_boxes,
    outcome_count,
    outcome_list,
    rerolls,
    stages,
)
from yatzy_sim.solver.column_layout import column_layout
from yatzy_sim.solver.layout import (
    Layout,
    card_count,
    layers_backwards,
    layout_bytes,
    layout_of,
    row_count,
    row_of,
    set_count,
)
from yatzy_sim.solver.one_turn import (
    Allowed,
    Workspace,
    list_boxes,
    load_allowed,
    most_rerolls,
    solve_turn,
    workspace,
)
from yatzy_sim.solver.outcomes import cards_at_once, outcome_values
from yatzy_sim.solver.plans import turn_worth
from yatzy_sim.solver.simd import VECTOR_SIZE, load, splat, store
from yatzy_sim.support.compiled import Array, inlined, kernel
from yatzy_sim.support.memory import require_memory
from yatzy_sim.support.progress import Progress
from yatzy_sim.support.threads import run_in_order, worker_count

_MOST_CARDS_PER_TASK, _MOST_ROLLS_PER_TASK = 1 << 14, 1 << 24


@inlined
def load_from_table(
    tables: Tables, layout: Layout, means: Array, keys: Array, work: Workspace
) -> int:
    """Value the outcomes of the first eight cards by the table. Returns the box count."""
    bits, listed = 0, work.listed
    for outcome in range(
        first_outcome(tables, most_rerolls(tables, keys)) + len(tables.outcome_roll)
    ):
        store(work.outcomes, outcome, splat(-np.inf))
    for element in range(min(VECTOR_SIZE, len(keys))):
        key = keys[element]
        bits |= boxes_in_turn(tables, key)
        count = list_fills(tables, key, listed)
        for saved in range(min(rerolls(tables, key), tables.most_saved) + 1):
            values, previous, worth = work.outcomes[first_outcome(tables, saved) :], -1, 0.0
            for row in range(count):
                if listed[row, NEXT_KEY] != previous:
                    previous = listed[row, NEXT_KEY]
                    # A card's rows follow each other, by saved rolls.
                    worth = means[row_of(layout, previous) + np.uint64(saved), 0]
                values[np.uint64(listed[row, OUTCOME]), element] = listed[row, GAIN] + worth
    return list_boxes(bits, work)


@kernel
def _solve_means(
    tables: Tables,
    dice: DiceTables,
    layout: Layout,
    keys: Array,
    work: Workspace,
    means: Array,
    allowed: Allowed | None,
) -> None:
    """Fill the rows of these cards, and of the same cards with fewer saved rolls."""
    for first in range(0, len(keys), VECTOR_SIZE):
        box_count = load_from_table(tables, layout, means, keys[first:], work)
        most_left = most_rerolls(tables, keys[first:])
        if allowed is None:
            solve_turn(tables, dice, box_count, most_left, work, None, None)
        else:
            load_allowed(tables, keys, first, allowed, work.usable)
            solve_turn(tables, dice, box_count, most_left, work, None, None, work.usable)
        for element in range(min(VECTOR_SIZE, len(keys) - first)):
            key = keys[first + element]
            rows = means[row_of(layout, with_saved_rolls(key, 0)) :]
            for saved in range(saved_rolls(key) + 1):
                rows[saved, 0] = work.worth[tables.rolls - 1 + saved, element]


@inlined
def _chance(chances: Array, missing: int) -> float:
    """From a card's row of the table, the chance of at least `missing` more points."""
    if missing <= 0:
        return 1.0
    return chances[missing - 1] if missing <= len(chances) else 0.0


@kernel
def _solve_chances(
    tables: Tables,
    dice: DiceTables,
    layout: Layout,
    keys: Array,
    work: Workspace,
    most: Array,
    chances: Array,
) -> None:
    """Fill each card's row of `chances`. A vector holds eight numbers of missing points."""
    for key in keys:
        box_count = list_boxes(open_boxes(tables, key), work)
        listed = work.listed[: list_outcomes(tables, key, work.listed)]
        work.outcomes[:] = -np.inf
        for first in range(0, min(chances.shape[1], most_to_come(tables, most, key)), VECTOR_SIZE):
            for outcome, _, _, gain, after in listed:
                later = chances[row_of(layout, after)]
                for element in range(VECTOR_SIZE):
                    work.outcomes[outcome, element] = _chance(later, first + element + 1 - gain)
            solve_turn(tables, dice, box_count, rerolls(tables, key), work, None, None)
            store(chances[row_of(layout, key)], first // VECTOR_SIZE, load(work.holds, 0))


@kernel
def _outcome_chances(
    tables: Tables,
    layout: Layout,
    chances: Array,
    keys: Array,
    missing: Array,
    listed: Array,
    out: Array,
) -> None:
    for row in range(len(keys)):
        for outcome, _, _, gain, after in listed[: list_outcomes(tables, keys[row], listed)]:
            out[row, outcome] = _chance(chances[row_of(layout, after)], missing[row] - gain)


def outcome_chances(
    rules: Rules, layout: Layout, chances: Array, keys: Array, missing: Array
) -> Array:
    """Cards × outcomes: the chance of finding the missing points after each; 0 where illegal."""
    tables = rules.compiled.tables
    out = np.zeros((len(keys), outcome_count(tables, keys)))
    _outcome_chances(tables, layout, chances, keys, missing, outcome_list(tables), out)
    return out


def _fewest_rows(tables: Tables, filled: int) -> int:
    return max(
        set_count(tables, (stage & open_boxes(tables, pack(filled))).bit_count())
        for stage in stages(tables)
    )


def table_shape(rules: Rules, target: int | None = None, filled: int = 0) -> tuple[int, int]:
    """The shape of the solver's table, which is refused if it would not fit in memory."""
    width = 1 if target is None else math.ceil(target / VECTOR_SIZE) * VECTOR_SIZE
    what = f"solving {rules.title}" + ("" if target is None else f" for a target of {target}")
    if target is not None:
        require_rising_totals(rules, "playing for a target", "Play for the mean instead")
    if rules.columns:
        require_memory(10 * column_layout(rules).rows, what, "Use ys.learn for a strong player.")
        return column_layout(rules).rows, 1
    advice = "Each box less halves that"
    advice += ", and a lower saved_rolls helps too" * bool(rules.compiled.tables.most_saved)
    advice += ". The bot 'par' and ys.learn need no such table, and simulate measures any bot."
    listing = layout_bytes(rules.compiled.tables)
    if len(rules.upper_boxes) > 12 or len(rules.box_names) > 22:  # even the layout may be too large
        fewest_rows = _fewest_rows(rules.compiled.tables, filled)
        require_memory(listing + 8 * width * fewest_rows, what, advice)
    shape = row_count(rules, filled), width
    require_memory(listing + 8 * math.prod(shape), what, advice)
    return shape


def can_solve(rules: Rules) -> bool:
    try:
        table_shape(rules)
    except TooLargeError:
        return False
    return True


def solve_table(
    rules: Rules, target: int | None, workers: int, progress: bool | None, filled: int = 0
) -> Array:
    """A row for each card that has filled the boxes with a bit in `filled`.

    With no target it holds the points still to come under optimal play. With one, column d holds
    the best chance of more than d further points.
    """
    shape = table_shape(rules, target, filled)
    if rules.columns:
        return solve_columns(rules, workers, progress)
    values, layout = np.zeros(shape), layout_of(rules, filled=filled)
    shared = rules.compiled.tables, rules.compiled.dice.tables, layout
    most = most_points(rules.compiled.tables)
    solver: Callable[..., None] = _solve_means if target is None else _solve_chances
    arguments = (values, None) if target is None else (most, values)

    def solve_chunk(keys: Array) -> None:
        solver(*shared, keys, workspace(rules), *arguments)

    # Compile here, where Ctrl-C is heard, and not in the workers.
    solve_chunk(np.empty(0, np.int64))
    chunk = _cards_per_task(rules) // max(values.shape[1], 1) or 1
    _go_backwards(rules, layout, solve_chunk, chunk, workers, progress, target is None)
    return values


def solve_restricted(
    rules: Rules,
    layout: Layout,
    restrict: Callable[[Array], Allowed],
    workers: int | None = None,
    progress: bool | None = None,
) -> Array:
    """By row: the points still to come under the best play that obeys `restrict(keys)`."""
    what = f"solving {rules.title} with `allowed`"
    require_memory(8 * layout.rows, what, "Each box less halves that.")
    values, tables = np.zeros((layout.rows, 1)), rules.compiled.tables

    def solve_chunk(keys: Array) -> None:
        allowed = restrict(keys)
        served = tables.pays_served or bool((allowed.bits[:, 0] != allowed.bits[:, 1]).any())
        shared = tables._replace(pays_served=served), rules.compiled.dice.tables, layout
        _solve_means(*shared, keys, workspace(rules), values, allowed)

    _go_backwards(
        rules, layout, solve_chunk, _cards_per_task(rules), worker_count(workers), progress, True
    )
    return values[:, 0]


def _cards_per_task(rules: Rules) -> int:
    rolls = (rules.rolls + rules.compiled.tables.most_saved) * len(rules.compiled.dice.tables.faces)
    return min(_MOST_ROLLS_PER_TASK // rolls, _MOST_CARDS_PER_TASK)


def _go_backwards(
    rules: Rules,
    layout: Layout,
    solve_chunk: Callable[[Array], None],
    chunk: int,
    workers: int,
    progress: bool | None,
    most_saved_only: bool,
) -> None:
    def solve_and_count(keys: Array) -> int:
        solve_chunk(keys)
        return len(keys) + most_saved_only * int(saved_rolls(keys).sum())

    with Progress(f"solving {rules.title}", card_count(rules, layout), "cards", progress) as bar:
        for layer in layers_backwards(rules, layout, chunk, most_saved_only):
            run_in_order(solve_and_count, layer, bar.advance, workers)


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
