"""The baseline of several sections: yatzy-solver, playing and solving Yatzy."""

import functools
from concurrent.futures import Executor
from typing import Any, NamedTuple

from cases import scaled_games
from measuring import Goal, Timing, fresh_process, print_row, timed

_GAMES = 20_000


class Peer(NamedTuple):
    solve_seconds: float
    optimal_rate: float
    cheapest_rate: float

    def print_exact(self, name: str, timing: Timing, most: float | None = None) -> None:
        ratio = timing.seconds / self.solve_seconds
        figure = f"{ratio:.2f}× as long as the peer's solve"
        print_row(name, figure, timing, Goal(ratio, most=most), most_gb=4)


@functools.cache
def _solver() -> Any:
    from yatzy_solver import Solver, Variant

    return Solver.build(Variant("yatzy-scandinavian"))


def _time_solve() -> float:
    return timed(_solver).seconds


def _time_play(games: int, optimal: bool) -> float:
    policy = {} if optimal else {"policy": lambda _, legal, __: legal[0]}
    return games / timed(lambda: _solver().simulate(games, seed=1, **policy)).seconds


@functools.cache
def _process() -> Executor:
    return fresh_process()


def rate_now(scale: float, *, optimal: bool) -> float:
    """The peer's games a second, to time next to a case, since a shared machine drifts."""
    measured_solve()
    return _process().submit(_time_play, scaled_games(_GAMES, scale), optimal).result()


@functools.cache
def measured_solve() -> float:
    return _process().submit(_time_solve).result()


@functools.cache
def measured_peer(scale: float) -> Peer:
    """Timed and printed by the first section that asks."""
    peer = Peer(measured_solve(), rate_now(scale, optimal=True), rate_now(scale, optimal=False))
    print_row("peer: solve yatzy", f"{peer.solve_seconds:.1f} s")
    print_row("peer: optimal play", f"{peer.optimal_rate:,.0f}/s")
    print_row("peer: cheapest bot", f"{peer.cheapest_rate:,.0f}/s")
    return peer
