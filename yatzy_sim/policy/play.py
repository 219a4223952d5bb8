"""The game loop: let bots play a batch of seeded games, alone or against each other."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from yatzy_sim.game.decision import Decision
from yatzy_sim.game.dice_source import DiceSource
from yatzy_sim.game.grouped import seeded_batch
from yatzy_sim.game.record import Recording
from yatzy_sim.game.seeded_batch import Played
from yatzy_sim.policy.players.one_at_a_time import record_moves, seats_in_turn
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.rules import Card
from yatzy_sim.rules.tables import winning_rolls
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.threads import stop_if_asked


@contextlib.contextmanager
def _move_functions(
    prepared_bots: Sequence[PreparedBot],
    starts: Sequence[Card],
    numbers: Array,
    seed: int,
    thorough_seed: int | None,
) -> Iterator[list[Callable[[Decision], Array]]]:
    """For each seat, a function from a decision in these games to its moves."""
    with contextlib.ExitStack() as audits:
        bots: list[Any] = [
            bot.players() if bot.is_player else audits.enter_context(bot.policy(thorough_seed))
            for bot in prepared_bots
        ]
        if any(prepared.is_player for prepared in prepared_bots):
            bots = record_moves(bots, starts, numbers, seed, thorough=thorough_seed is not None)
        yield [bot.moves for bot in bots]


def play_alone(
    prepared: PreparedBot,
    start: Card,
    numbers: Array,
    seed: int,
    thorough_seed: int | None = None,
) -> Played:
    """Play the games with these `numbers` to the end."""
    games = seeded_batch(start, numbers, DiceSource(seed))
    with _move_functions([prepared], [start], numbers, seed, thorough_seed) as (decide,):
        while games.turns_left:
            stop_if_asked()
            games.step(decide(games.decision))
    return games.played()


@contextlib.contextmanager
def recording(prepared: PreparedBot, start: Card, numbers: Array, seed: int) -> Iterator[Recording]:
    """The games of `play_alone`, round by round. The bot is checked when the block ends."""
    games = seeded_batch(start, numbers, DiceSource(seed))
    with _move_functions([prepared], [start], numbers, seed, None) as (decide,):
        yield Recording(games, decide)


def play_together(
    prepared_bots: Sequence[PreparedBot],
    starts: Sequence[Card],
    numbers: Array,
    seed: int,
    thorough_seed: int | None = None,
) -> tuple[list[Played], Array]:
    """Each seat's games, and for each game the seat that won it outright, or -1.

    All cards are played to the end, also after an outright win.
    """
    seats = [
        seeded_batch(start, numbers, DiceSource(seed, place)) for place, start in enumerate(starts)
    ]
    wins, outright = winning_rolls(starts[0].rules), np.full(len(numbers), -1)
    with _move_functions(prepared_bots, starts, numbers, seed, thorough_seed) as deciders:
        for place in seats_in_turn(starts):
            stop_if_asked()
            seat = seats[place]
            if wins.any():
                outright[wins[seat.rolls] & (outright < 0)] = place
            seat.face([other for other in seats if other is not seat])
            seat.play_turn(deciders[place])
    return [seat.played() for seat in seats], outright
