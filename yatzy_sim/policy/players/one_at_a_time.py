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
from yatzy_sim.game.state import State, first_state
from yatzy_sim.policy.players.fresh_copies import PlayerCopies
from yatzy_sim.policy.players.generators import borrowing_random, restoring, seed_modules
from yatzy_sim.policy.players.leaks import Moves, Values, note_changes, play_checked
from yatzy_sim.policy.players.variables import holding
from yatzy_sim.policy.policy import Policy
from yatzy_sim.rules import Card
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.threads import stop_if_asked

NewGame = Callable[[Setup, State], RunGame]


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
    bots: Sequence[PlayerCopies | Policy[Any]],
    starts: Sequence[Card],
    numbers: Array,
    seed: int,
    *,
    thorough: bool = False,
    new_game: NewGame = RunGame,
) -> list[RecordedMoves]:
    """Each seat's moves. With `thorough`, every game is played twice, and not just a sample."""
    games = _Games(bots, starts, numbers, seed, new_game)
    shared = {generator for player in games.players.values() for generator in player.generators}
    with borrowing_random(), restoring(shared):
        played = play_checked(games, thorough=thorough)
    return [RecordedMoves([moves[seat] for moves in played]) for seat in range(len(starts))]


class _Games:
    """A batch of games, any of which can be played on its own."""

    def __init__(
        self,
        bots: Sequence[PlayerCopies | Policy[Any]],
        starts: Sequence[Card],
        numbers: Array,
        seed: int,
        new_game: NewGame,
    ) -> None:
        self._new_game = new_game
        self._starts, self._seed, self.numbers = starts, seed, numbers.tolist()
        self._plain, self._order = plain_rules(starts[0].rules), list(seats_in_turn(starts))
        self._firsts = [first_state(start) for start in starts]
        self.players = {seat: x for seat, x in enumerate(bots) if isinstance(x, PlayerCopies)}
        self._policies = {
            seat: (bot, _play_ahead(bot, seat, starts, numbers, seed))
            for seat, bot in enumerate(bots)
            if isinstance(bot, Policy)
        }

    def play(self, row: int, values: Values, *, watched: bool = False) -> Moves:
        """Play one game, in which each seat sees its own `values` of shared variables.

        At a `watched` table, changes are noted after each turn, since a later one may undo them.
        """
        seed, number = self._seed, self.numbers[row]
        seed_modules(seed, number)
        games = [
            self._new_game(Setup(self._plain, start, DiceSource(seed, seat), number), first)
            for seat, (start, first) in enumerate(zip(self._starts, self._firsts, strict=True))
        ]
        for seat, player in self.players.items():
            if player.per_game:
                values.setdefault(seat, {}).update({x: x.fresh_value() for x in player.per_game})
        turns = [self._turn_player(seat, game, row, values) for seat, game in enumerate(games)]
        for seat in self._order:
            stop_if_asked()
            if len(games) > 1:
                games[seat].face(games[:seat] + games[seat + 1 :])
            if seat in values:
                with holding(values[seat]):
                    turns[seat]()
            else:
                turns[seat]()
            if watched and len(self.players) > 1:
                note_changes(self.players.values())
        return [game.moves for game in games]

    def _turn_player(
        self, seat: int, game: RunGame, row: int, values: Values
    ) -> Callable[[], None]:
        if seat in values:
            with holding(values[seat]):
                return self.players[seat].for_game(self._seed, game).play_turn
        if seat in self.players:
            return self.players[seat].for_game(self._seed, game).play_turn
        policy, ahead = self._policies[seat]

        def play_turn() -> None:
            filled = game.state.number
            while game.state.number == filled:
                if ahead is None:
                    game.play(policy.moves(game.decision).item())
                else:
                    game.play(ahead.item(filled, game.state.rolls_left, row))

        return play_turn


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
    most_rolls = rules.rolls + rules.compiled.tables.most_saved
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
