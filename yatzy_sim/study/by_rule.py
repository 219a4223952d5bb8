"""How often each sentence of a rule card decides, and what it loses."""

from __future__ import annotations

import contextlib
import functools
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from yatzy_sim.bots.rule_card.bot import RuleCard, sheet_and_lists
from yatzy_sim.bots.rule_card.glance import Glance
from yatzy_sim.bots.rule_card.rules import NO_BOX, NO_HOLD, first_that_applies
from yatzy_sim.game.decision import Decision, Spread, Standing
from yatzy_sim.game.reads import Reads
from yatzy_sim.game.turn import Turn
from yatzy_sim.policy.base import Bot
from yatzy_sim.policy.contestant import Contestant
from yatzy_sim.rules import Card
from yatzy_sim.running.jobs import Job, Runner
from yatzy_sim.solver.labelled_losses import Labelled, add_losses
from yatzy_sim.solver.pricing import NO_MOVE, PlayedTurns, Prices, appraiser_for
from yatzy_sim.solver.solution import Solution, solve
from yatzy_sim.study.findings import SAMPLE_INSTEAD
from yatzy_sim.study.luck_free import UNIT, PricedJob, play_priced
from yatzy_sim.study.walk import enter, walk
from yatzy_sim.support.compiled import Array

if TYPE_CHECKING:
    import pandas as pd


def follows_a_card(bot: Bot) -> bool:
    """A subclass with moves of its own is not explained by its sentences."""
    kind = type(bot)
    return isinstance(bot, RuleCard) and (kind.keep, kind.choose) == (
        RuleCard.keep,
        RuleCard.choose,
    )


class CardRun(NamedTuple):
    """The games of a regret, to go through again. That spares the work where nobody asks."""

    bot: Bot
    start: Card
    games: int | None
    seed: int | None
    workers: int | None
    progress: bool | None

    def by_rule(self) -> pd.DataFrame:
        import pandas as pd

        solution = solve(self.start.rules)
        if self.games is None:
            contestant = enter(self.bot, self.start)
            frequency, cost = self._in_every_game(contestant, solution)
        else:
            assert self.seed is not None
            contestant = Contestant(self.bot, self.start.rules, starts=[self.start])
            play = functools.partial(_play, solution=solution)
            job = PricedJob(play, [contestant], self.start, self.seed)
            runner = Runner(self.workers, None, self.progress)
            ((count, units),) = runner.merged(contestant.label, [job], self.games)
            frequency, cost = count / self.games, units / (UNIT * self.games)
        frame = pd.DataFrame({"rule": _sentences(contestant), "frequency": frequency, "cost": cost})
        unused = frame["rule"].isin([NO_HOLD, NO_BOX]) & (frame["frequency"] == 0)
        return frame[~unused].astype({"frequency": float, "cost": float}).reset_index(drop=True)

    def _in_every_game(self, contestant: Contestant, solution: Solution) -> Array:
        totals = np.zeros((2, len(_sentences(contestant))))

        def inspect(reach: Array, turn: list[tuple[Spread, Array]]) -> Array:
            decisions, sums = [], np.zeros_like(totals)
            for spread, moves in turn:
                labels = np.zeros(moves.shape, np.int16)
                if len(met := np.flatnonzero(spread.chances)):
                    labels.ravel()[met] = _deciders(contestant, spread.at(met))
                moment = spread.rolls_left, spread.served
                decisions.append(Labelled(spread.chances, moves, labels, *moment))
            keys = turn[0][0].standing.keys
            add_losses(appraiser_for(solution), keys, reach, tuple(decisions), sums)
            return sums

        def collect(_: int, sums: Array) -> None:
            np.add(totals, sums, out=totals)

        pace = self.workers, self.progress, SAMPLE_INSTEAD
        with contextlib.closing(walk(contestant, self.start, *pace, inspect, collect)) as steps:
            for _ in steps:
                pass
        return totals


def _play(job: Job[Array], games: Array, solution: Solution) -> Array:
    """Each sentence's decisions and its loss in units, as Python's unbounded ints."""
    contestant, rules = job.contestants[0], job.start.rules
    sums = np.zeros((2, len(_sentences(contestant))), np.int64)

    def inspect(filled: int, turns: PlayedTurns, _: Prices, costs: Array) -> None:
        standing = Standing(rules, filled, turns.keys)
        for left in range(rules.rolls):
            if len(rows := np.flatnonzero(turns.moves[left] != NO_MOVE)):
                served = np.full(len(rows), left == rules.rolls - 1) if left else turns.served[rows]
                decision = Decision(standing, rows, turns.rolls[left, rows], served, left)
                labels = _deciders(contestant, decision)
                sums[0] += np.bincount(labels, minlength=sums.shape[1])
                np.add.at(sums[1], labels, costs[left, rows])

    play_priced(job, contestant, games, solution, inspect)
    return sums.astype(object)


def _text_of(contestant: Contestant) -> str | None:
    assert isinstance(contestant.bot, RuleCard)
    return contestant.bot.text


def _sentences(contestant: Contestant) -> list[str]:
    sheet, lists = sheet_and_lists(contestant.rules, _text_of(contestant))
    holds, boxes = ([rule.sentence(sheet) for rule in rules] for rules in lists)
    return [*holds, NO_HOLD, *boxes, NO_BOX]


def _deciders(contestant: Contestant, decision: Decision) -> Array:
    """For each row, the place among `_sentences` of the one that decides."""
    sheet, lists = sheet_and_lists(contestant.rules, _text_of(contestant))
    rules, first = (lists.holds, 0) if decision.rolls_left else (lists.boxes, len(lists.holds) + 1)
    places = np.full(decision.size, first, np.int16)
    first_that_applies(rules, Glance(sheet, Turn(decision, Reads())), places)
    return places
