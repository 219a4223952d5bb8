"""Let bots play a batch of seeded games, alone or at one table."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from yatzy_sim.game.decision import Decision
from yatzy_sim.game.games import Games, Played
from yatzy_sim.game.luck import Luck
from yatzy_sim.policy.contestant import Contestant
from yatzy_sim.policy.one_at_a_time import record_moves, seats_in_turn
from yatzy_sim.rules import Card
from yatzy_sim.rules.compiled import lattice_of
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.threads import stop_if_asked

Watcher = Callable[[Decision, Array], None]


@contextlib.contextmanager
def _deciders(
    contestants: Sequence[Contestant],
    starts: Sequence[Card],
    numbers: Array,
    seed: int,
    **audit: Any,
) -> Iterator[list[Callable[[Decision], Array]]]:
    """For each seat, a function from a decision in these games to its moves."""
    with contextlib.ExitStack() as audits:
        bots: list[Any] = [
            c.players or audits.enter_context(c.policy(**audit)) for c in contestants
        ]
        if any(contestant.players for contestant in contestants):
            bots = record_moves(bots, starts, numbers, seed)
        yield [bot.moves for bot in bots]


def play_alone(
    contestant: Contestant,
    start: Card,
    numbers: Array,
    seed: int,
    watch: Watcher | None = None,
    **audit: Any,
) -> Played:
    """`watch` is shown each decision with its moves."""
    games = Games(start, numbers, Luck(seed))
    with _deciders([contestant], [start], numbers, seed, **audit) as (decide,):
        while games.turns_left:
            stop_if_asked()
            moves = decide(decision := games.decision)
            if watch is not None:
                rows, waiting = decision.waiting()
                watch(waiting, moves[rows])
            games.step(moves)
    return games.played()


def play_together(
    contestants: Sequence[Contestant],
    starts: Sequence[Card],
    numbers: Array,
    seed: int,
    **audit: Any,
) -> tuple[list[Played], Array]:
    """Each seat's games, and for each game the seat that won it outright, or -1.

    All cards are played to the end, also after an outright win.
    """
    seats = [Games(start, numbers, Luck(seed, place)) for place, start in enumerate(starts)]
    rules, outright = starts[0].rules, np.full(len(numbers), -1)
    all_alike = lattice_of(rules).counts.max(axis=1) == rules.dice
    with _deciders(contestants, starts, numbers, seed, **audit) as deciders:
        for place in seats_in_turn(starts):
            stop_if_asked()
            seat = seats[place]
            if rules.served_wins:
                outright[all_alike[seat.decision.rolls] & (outright < 0)] = place
            seat.face([other for other in seats if other is not seat])
            seat.play_turn(deciders[place])
    return [seat.played() for seat in seats], outright
