"""What a call tells the solves within it: its options, and the cards that its games start from."""

import contextlib
import contextvars
import functools
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, cast

from yatzy_sim.errors import Call
from yatzy_sim.rules import Card


class Options(NamedTuple):
    workers: int | None = None
    progress: bool | None = None
    cache: bool = True
    starts: tuple[Card, ...] = ()  # each seat's first card, so that a table can leave out others


_DEFAULTS = Options()
_options = contextvars.ContextVar("solver_options", default=_DEFAULTS)


def solver_options() -> Options:
    return _options.get()


@contextlib.contextmanager
def solving_with(**options: Any) -> Iterator[None]:
    """Every solve within this block gets these options. None leaves the enclosing call's."""
    given = {name: value for name, value in options.items() if value is not None}
    token = _options.set(_options.get()._replace(**given))
    try:
        yield
    finally:
        _options.reset(token)


def passes_options_to_solver(call: Call) -> Call:
    """Lets the call's `workers` and `progress` reach every solve, also one in a bot's `prepare`."""

    @functools.wraps(call)
    def with_options(*values: Any, **named: Any) -> Any:
        with solving_with(workers=named.get("workers"), progress=named.get("progress")):
            return call(*values, **named)

    return cast(Call, with_options)


def starting_from(cards: Iterable[Card]) -> contextlib.AbstractContextManager[None]:
    return solving_with(starts=tuple(cards))


def at_a_table() -> bool:
    """Whether the run that is being prepared may have several players."""
    return len(solver_options().starts) != 1
