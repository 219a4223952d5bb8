"""Follow a bot through every card that it can reach, one turn at a time."""

import itertools
import math
from collections import deque
from collections.abc import Callable, Generator
from time import monotonic
from typing import Any

import numpy as np

from yatzy_sim.errors import BotError
from yatzy_sim.game.decision import Spread, Standing
from yatzy_sim.game.every_roll import Edges, EveryRoll
from yatzy_sim.game.games import Games
from yatzy_sim.game.luck import Luck
from yatzy_sim.policy.asking import unevaluable
from yatzy_sim.policy.base import Bot, Player
from yatzy_sim.policy.contestant import Contestant
from yatzy_sim.policy.move_table import allowed_bytes
from yatzy_sim.policy.planner import TurnPlanner
from yatzy_sim.policy.policy import Outlook
from yatzy_sim.rules import Card
from yatzy_sim.solver.forward import Step, cards_to_follow, follow_cards, require_room
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.progress import Progress
from yatzy_sim.support.threads import worker_count

_TRIAL_GAMES = 256
_PACE_SECONDS, _SLOW_SECONDS = 5, 120

# inspect(the cards' chances, the turn's decisions with their moves) runs on a worker thread.
Inspect = Callable[[Array, list[tuple[Spread, Array]]], Any]


def enter(bot: Bot, start: Card, bytes_per_card: Array | float = 0) -> Contestant:
    """Refuse quickly whatever the walk could not finish, then prepare the bot."""
    rules = start.rules
    if isinstance(bot, Player):
        raise BotError(
            f"{bot.label} is a Player, which may remember and use random, so it has no exact "
            "answer. Use simulate, or regret with games=. If its moves follow from the card and "
            "the dice alone, it can subclass ScalarBot instead"
        )
    if isinstance(bot, TurnPlanner) and bot._reads_totals_(Standing(rules, 0, np.empty(0))):
        raise unevaluable(bot.label, random=False)
    require_room(start, bytes_per_card)

    contestant = Contestant(bot, rules, starts=[start])

    # Whole games expose at once a bot that reads totals late, or remembers earlier turns.
    trial = Games(start, np.arange(_TRIAL_GAMES), Luck(0))
    with contestant.policy() as policy:
        while trial.turns_left:
            trial.play_turn(policy.moves)
        policy.asker.refuse_if_unevaluable()
    contestant.expect(Outlook(math.inf, allowed_bytes()))
    return contestant


class _Forecast:
    """Says once that a walk will take minutes.

    A bot is slowest in the first turns, where its move table is empty. So only the latest pace
    counts, and only once it has stopped rising fast.
    """

    def __init__(self, bar: Progress, work: int, advice: str) -> None:
        self._bar, self._left, self._advice = bar, work, advice
        self._marks = deque([(monotonic(), work)], maxlen=3)
        self._said = False

    def advance(self, work: int) -> None:
        self._bar.advance(work)
        self._left -= work
        if self._said or (now := monotonic()) - self._marks[-1][0] < _PACE_SECONDS:
            return
        self._marks.append((now, self._left))
        paces = [(a[1] - b[1]) / (b[0] - a[0]) for a, b in itertools.pairwise(self._marks)]
        if len(paces) < 2 or not paces[0]:
            return
        # Allow for the pace to rise twice more as it just did.
        pace = max(paces) * max(paces[1] / paces[0], 1) ** 2
        if self._left > pace * _SLOW_SECONDS:
            self._said = True
            self._bar.say(f"following every game exactly will take minutes. {self._advice}")


def walk(
    contestant: Contestant,
    start: Card,
    workers: int | None,
    progress: bool | None,
    quicker_way: str,
    inspect: Inspect = lambda *_: None,
    collect: Callable[[int, Any], None] = lambda *_: None,
) -> Generator[Step, None, None]:
    """`collect(boxes filled, finding)` gets what `inspect` returns, in a fixed order."""
    threads = worker_count(workers)
    if contestant.is_plain_python:  # threads would only wait for the GIL
        threads = 1

    def play(standing: Standing, reach: Array) -> tuple[Edges, Any]:
        batch, turn = EveryRoll(standing), []
        with contestant.policy() as policy:
            while batch.turns_left:
                made = [(spread, policy.spread_moves(spread)) for spread in batch.decision]
                batch.step([moves for _, moves in made])
                turn += made
        return batch.edges, inspect(reach, turn)

    with Progress(contestant.label, cards_to_follow(start), "cards", progress) as bar:
        forecast = _Forecast(bar, cards_to_follow(start), quicker_way)
        for step in follow_cards(start, play, threads, forecast.advance, collect):
            contestant.leave_turn()
            yield step
