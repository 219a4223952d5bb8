"""Ask one bot what it would do at each decision of another bot's games.

A `Player` is asked in order, by a fresh copy for each game and with the random numbers that it
would have in that game. It sees the dice as they lay for the bot that plays.
"""

import copy
import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from yatzy_sim.dice import Dice
from yatzy_sim.errors import BotError
from yatzy_sim.game.decision import Decision
from yatzy_sim.game.dice_source import DiceSource
from yatzy_sim.game.game import PlayerTurn, RunGame, Setup
from yatzy_sim.game.grouped import seeded_batch
from yatzy_sim.game.record import NO_MOVE, Recording, Round
from yatzy_sim.game.seeded_batch import Played
from yatzy_sim.game.state import State
from yatzy_sim.policy.bot_errors import ContractError
from yatzy_sim.policy.players.one_at_a_time import record_moves
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.rules import Card
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.threads import stop_if_asked

Asked = list[tuple[Decision, Array]]  # each decision of a batch, with the moves that were made
DiceSeen = dict[int, list[Dice]]  # by game's number: the dice as they lay at each decision


class SecondOpinion(NamedTuple):
    played: Played
    rounds: list[Round]
    answers: list[Array]  # the other bot's in each round, laid out as `Turns.moves`


def second_opinion(
    playing: PreparedBot, other: PreparedBot, start: Card, numbers: Array, seed: int
) -> SecondOpinion:
    """The games of `play_alone`, and the moves that `other` would make in them."""
    asked: Asked = []
    dice_seen: DiceSeen = {}

    def play(decide: Callable[[Decision], Array]) -> tuple[list[Round], Played]:
        def noting(decision: Decision) -> Array:
            asked.append((decision, decide(decision)))
            return asked[-1][1]

        record = Recording(seeded_batch(start, numbers, DiceSource(seed)), noting)
        return list(record), record.played()

    def ask(decide: Callable[[Decision], Array]) -> list[Array]:
        answers = [np.full_like(round_.turns.moves, NO_MOVE) for round_ in rounds]
        for decision, _ in asked:
            stop_if_asked()
            rows = slice(None) if decision.rows is None else decision.rows
            turn = decision.state.number - len(start.points)
            answers[turn][decision.rolls_left, rows] = decide(decision)
        for round_, moves in zip(rounds, answers, strict=True):
            moves[round_.turns.moves == NO_MOVE] = NO_MOVE
        return answers

    if playing.is_player:
        watched = functools.partial(_WatchedGame, dice_seen=dice_seen)
        (own,) = record_moves([playing.players()], [start], numbers, seed, new_game=watched)
        rounds, played = play(own.moves)
    else:
        with playing.policy() as policy:
            rounds, played = play(policy.moves)

    if not other.is_player:
        with other.policy() as policy:
            return SecondOpinion(played, rounds, ask(policy.moves))
    made = dict(zip(numbers.tolist(), _moves_by_game(rounds), strict=True))
    followed = functools.partial(_FollowedGame, made=made, dice_seen=dice_seen)
    try:
        (theirs,) = record_moves([other.players()], [start], numbers, seed, new_game=followed)
    except ContractError:
        raise
    except BotError as error:
        raise type(error)(
            f"{error}\nIt was asked along the games of {playing.label}, where its own answers are "
            "not played. If it remembers its moves, let it read the dice and the card from `turn`"
        ) from error.__cause__
    return SecondOpinion(played, rounds, ask(theirs.moves))


def _moves_by_game(rounds: list[Round]) -> list[list[int]]:
    in_order = np.concatenate([round_.turns.moves[::-1] for round_ in rounds])
    return [moves[moves != NO_MOVE].tolist() for moves in in_order.T]


class _WatchedGame(RunGame):
    """Notes the order of the dice, which depends on which of two equal dice a `Player` keeps."""

    def __init__(self, setup: Setup, state: State, dice_seen: DiceSeen) -> None:
        super().__init__(setup, state)
        self._seen = dice_seen[setup.number] = []

    def play_turn(self, player: Any) -> None:
        while self.state.rolls_left:
            self._seen.append(self.dice)
            self.keep(player.keep(PlayerTurn(self)))
        self._seen.append(self.dice)
        self.fill(player.choose(PlayerTurn(self)))


class _FollowedGame(RunGame):
    """Repeats the moves that were `made`. Its `moves` are the answers of the player it asks."""

    def __init__(
        self, setup: Setup, state: State, made: dict[int, list[int]], dice_seen: DiceSeen
    ) -> None:
        super().__init__(setup, state)
        self._made, self._seen = made[setup.number], dice_seen.get(setup.number)
        self._answers: list[int] = []

    @property
    def moves(self) -> list[int]:
        return self._answers

    def play_turn(self, player: Any) -> None:
        filled = self.state.number
        while self.state.number == filled:
            step = len(self._answers)
            if self._seen:
                self._dice = self._seen[step]
            trial = copy.copy(self)  # which reads and checks the answer as in any game
            if self.state.rolls_left:
                trial.keep(player.keep(PlayerTurn(self)))
            else:
                trial.fill(player.choose(PlayerTurn(self)))
            self._answers.append(trial._moves[-1])
            self.play(self._made[step])
