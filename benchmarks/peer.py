"""The baseline of several sections: yatzy-solver, playing and solving Yatzy."""

import functools
from typing import NamedTuple

from cases import scaled_games
from measuring import Goal, Timing, in_fresh_process, print_row, timed

_GAMES = 20_000


class Peer(NamedTuple):
    solve_seconds: float
    optimal_rate: float
    cheapest_rate: float

    def print_exact(self, name: str, timing: Timing, most: float | None = None) -> None:
        ratio = timing.seconds / self.solve_seconds
        figure = f"{ratio:.2f}× as long as the peer's solve"
        print_row(name, figure, timing, Goal(ratio, most=most), most_gb=4)


def _time_peer(games: int) -> Peer:
    from yatzy_solver import Solver, Variant

    solvers = []
    solve = timed(lambda: solvers.append(Solver.build(Variant("yatzy-scandinavian"))))
    play = solvers[0].simulate
    optimal = timed(lambda: play(games, seed=1), 3)
    cheapest = timed(lambda: play(games, seed=1, policy=lambda _, legal, __: legal[0]), 3)
    return Peer(solve.seconds, games / optimal.seconds, games / cheapest.seconds)


@functools.cache
def measured_peer(scale: float) -> Peer:
    """Timed and printed by the first section that asks."""
    peer = in_fresh_process(_time_peer, scaled_games(_GAMES, scale))
    print_row("peer: solve yatzy", f"{peer.solve_seconds:.1f} s")
    print_row("peer: optimal play", f"{peer.optimal_rate:,.0f}/s")
    print_row("peer: cheapest bot", f"{peer.cheapest_rate:,.0f}/s")
    return peer
