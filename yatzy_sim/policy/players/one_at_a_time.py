"""Play games one after the other, as a `Player` needs, and record every seat's moves.

A batch of games then repeats those moves. So whatever watches or prices games works for a
`Player` as it does for any bot.
"""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from yatzy_sim.errors import BotError
from yatzy_sim.game.decision import MOVE, Decision
from yatzy_sim.game.dice_source import DiceSource
from yatzy_sim.game.game import RunGame, Setup
from yatzy_sim.game.grouped import seeded_batch
from yatzy_sim.game.plain_rules import plain_rules
from yatzy_sim.game.state import first_state
from yatzy_sim.policy.players.fresh_copies import PlayerCopies, borrowing_random, seed_random
from yatzy_sim.policy.policy import Policy
from yatzy_sim.rules import Card
from yatzy_sim.rules.compiled import tables_of
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.threads import stop_if_asked


class RecordedMoves:
    """Repeats one seat's moves in a batch of games."""

    def __init__(self, by_game: list[list[int]]) -> None:
        self.by_game = by_game
        self._all = np.array(list(itertools.chain(*by_game, [0])), MOVE)
        self._next = np.cumsum([0, *map(len, by_game[:-1])])

    def moves(self, decision: Decision) -> Array:
        rows = slice(None) if decision.rows is None else decision.rows
        moves = self._all.take(self._next[rows])
        self._next[rows] += 1 if decision.stopped is None else ~decision.stopped
        return moves


def seats_in_turn(starts: Sequence[Card]) -> Iterator[int]:
    """The seat of each turn. The first seat with the most open boxes moves next."""
    turns = [len(start.open) for start in starts]
    for turns_left in range(max(turns), 0, -1):
        yield from (seat for seat, own in enumerate(turns) if own >= turns_left)


def record_moves(
    bots: Sequence[PlayerCopies | Policy[Any]], starts: Sequence[Card], numbers: Array, seed: int
) -> list[RecordedMoves]:
    rules, order = starts[0].rules, list(seats_in_turn(starts))
    plain, firsts = plain_rules(rules), [first_state(start) for start in starts]
    played_ahead = {
        seat: _play_ahead(bot, seat, starts, numbers, seed)
        for seat, bot in enumerate(bots)
        if isinstance(bot, Policy)
    }
    recorded: list[list[list[int]]] = [[] for _ in starts]

    def turn_player(seat: int, game: RunGame, row: int) -> Callable[[], None]:
        if isinstance(bot := bots[seat], PlayerCopies):
            return bot.for_game(seed, game).play_turn
        ahead = played_ahead[seat]

        def play_turn() -> None:
            filled = game.state.number
            while game.state.number == filled:
                if ahead is None:
                    game.play(bot.moves(game.decision).item())
                else:
                    game.play(ahead.item(filled, game.state.rolls_left, row))

        return play_turn

    with borrowing_random():
        for row, number in enumerate(numbers.tolist()):
            seed_random(seed, number)
            games = [
                RunGame(Setup(plain, start, DiceSource(seed, seat), number), firsts[seat])
                for seat, start in enumerate(starts)
            ]
            players = [turn_player(seat, game, row) for seat, game in enumerate(games)]
            for seat in order:
                stop_if_asked()
                if len(games) > 1:
                    games[seat].face(games[:seat] + games[seat + 1 :])
                players[seat]()
            for by_game, game in zip(recorded, games, strict=True):
                by_game.append(game.moves)
    return [RecordedMoves(by_game) for by_game in recorded]


def _play_ahead(
    policy: Policy[Any], seat: int, starts: Sequence[Card], numbers: Array, seed: int
) -> Array | None:
    """Play one seat's games as a batch, which is far faster than one at a time.

    Returns its moves, as boxes filled × rolls left × game. The others' cards are not known yet, so
    it returns None for a bot that may look at them.
    """
    seats = [
        seeded_batch(start, numbers, DiceSource(seed, place)) for place, start in enumerate(starts)
    ]
    games, rules = seats.pop(seat), starts[seat].rules
    most_rolls = rules.rolls + tables_of(rules).most_saved
    table = np.zeros((len(rules.box_names), most_rolls, len(numbers)), MOVE)
    games.face(seats)
    may_look = functools.partial(policy.reads_totals, games.state)
    while games.turns_left and not may_look():
        try:
            moves = policy.moves(decision := games.decision)
        except BotError:
            if not may_look():
                raise
        else:
            rows = slice(None) if decision.rows is None else decision.rows
            table[games.state.number, games.rolls_left, rows] = moves
            games.step(moves)
    return None if may_look() else table
