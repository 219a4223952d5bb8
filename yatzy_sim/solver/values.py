"""The solver's tables for a call: with its options, and for the cards that it can meet."""

import contextlib
import contextvars
import functools
import operator
from collections.abc import Iterable, Iterator
from typing import Any, cast

from yatzy_sim.errors import Call
from yatzy_sim.rules import Card, Rules
from yatzy_sim.rules.keys import filled_boxes
from yatzy_sim.solver.column_layout import column_layout
from yatzy_sim.solver.layout import rows_of
from yatzy_sim.solver.outcomes import outcome_values
from yatzy_sim.solver.table_cache import SolvedTable, solved_table
from yatzy_sim.support.compiled import Array

_options: contextvars.ContextVar[dict[str, Any]] = contextvars.ContextVar("solver_options")
_FEWEST_FILLED = 3  # before that, the whole table costs little more, and serves every card

_caching = contextvars.ContextVar("caching", default=True)
_starts: contextvars.ContextVar[tuple[Card, ...]] = contextvars.ContextVar("starts", default=())


def solver_options(workers: int | None = None, progress: bool | None = None) -> dict[str, Any]:
    """These options, with those of the enclosing call in place of None."""
    given = {"workers": workers, "progress": progress}
    return _options.get({}) | {name: value for name, value in given.items() if value is not None}


@contextlib.contextmanager
def solving_with(
    workers: int | None = None, progress: bool | None = None, cache: bool = True
) -> Iterator[None]:
    """Every table that is solved within this block gets these options."""
    options, caching = _options.set(solver_options(workers, progress)), _caching.set(cache)
    try:
        yield
    finally:
        _options.reset(options)
        _caching.reset(caching)


def is_caching() -> bool:
    return _caching.get()


def passes_options_to_solver(call: Call) -> Call:
    """Lets the call's `workers` and `progress` reach every solve, also one in a bot's `prepare`."""

    @functools.wraps(call)
    def with_options(*values: Any, **named: Any) -> Any:
        with solving_with(named.get("workers"), named.get("progress")):
            return call(*values, **named)

    return cast(Call, with_options)


@contextlib.contextmanager
def starting_from(cards: Iterable[Card]) -> Iterator[None]:
    """Tells a bot's `prepare` each seat's first card, so that it can leave out all others."""
    token = _starts.set(tuple(cards))
    try:
        yield
    finally:
        _starts.reset(token)


def at_a_table() -> bool:
    """Whether the run that is being prepared may have several players."""
    return len(_starts.get()) != 1


def table_for_run(rules: Rules, target: int | None = None) -> SolvedTable:
    """`solved_table`, with the options of the call, for the cards that can follow its start."""
    starts = () if rules.columns else _starts.get()
    boxes = [filled_boxes(card.key) if card.rules == rules else 0 for card in starts]
    filled = functools.reduce(operator.and_, boxes or [0])
    if filled.bit_count() < _FEWEST_FILLED:
        filled = 0
    return solved_table(rules, target, filled=filled, cache=is_caching(), **solver_options())


def chances_for_run(rules: Rules, score: int) -> SolvedTable:
    """The best chances of the points that the run's players can still need to reach `score`."""
    totals = [card.total if card.rules == rules else 0 for card in _starts.get()]
    missing = max(score - min(totals, default=0), 0)
    return table_for_run(rules, missing if score <= rules.max_score else 0)


def means_of(means: SolvedTable, keys: Array) -> Array:
    """For each card's key, the points still to come under optimal play."""
    rules = means.rules
    rows = column_layout(rules).rows_of(keys) if rules.columns else rows_of(means.layout, keys)
    return means.values[:, 0].take(rows)


def outcome_means(means: SolvedTable, keys: Array) -> Array:
    """Cards × outcomes: the gain plus the next card's optimal worth, and -inf where illegal."""
    return outcome_values(means.rules, keys, functools.partial(means_of, means))
