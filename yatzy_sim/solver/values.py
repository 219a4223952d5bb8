"""What a call tells the solves within it: its options, and the cards that its games start from."""

import contextlib
import contextvars
import functools
from collections.abc import Iterable, Iterator
from typing import Any, cast

from yatzy_sim.errors import Call
from yatzy_sim.rules import Card

_options: contextvars.ContextVar[dict[str, Any]] = contextvars.ContextVar("solver_options")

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


def start_cards() -> tuple[Card, ...]:
    return _starts.get()
