"""A user's program that does only what the manual of release 41bbe62 shows.

Each part yields named figures, and results.json holds those that the release gave. Left out is what
may improve or was wrong: the built-in heuristics' play, sentences, and the width of most intervals.
"""

import contextlib
import io
import json
import random
import runpy
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import numpy as np

import yatzy_sim as ys


def only(variant, *boxes, **settings):
    rules = ys.variant(variant)
    names = {name.rpartition(".")[2] for name in rules.box_names}
    return rules.without(*sorted(names - set(boxes))).replace(**settings)


BOXES = "fours", "sixes", "full_house", "large_straight", "yatzy", "chance"
SMALL = only("yahtzee", *BOXES, bonus_threshold=30, name="small")
TINY = only("yatzy", "sixes", "chance", "yatzy", bonus_threshold=18)
RULES = {
    "forced joker": SMALL.replace(rolls=6),
    "free joker": SMALL.replace(rolls=6, joker="free"),
    "order": SMALL.replace(order="upper_first"),
    "served and waiting": only("generala_double", "sixes", "straight", "yatzy", "double_generala"),
    "own box": TINY.with_box("odd", lambda dice: sum(die % 2 for die in dice), served=3),
    "loaded dice": TINY.replace(weights=[1, 0, 1, 1, 1, 2.5]),
    "other dice": only("yacht", "sixes", "chance", dice=3, faces=8),
    "saved rolls": TINY.replace(saved_rolls=3),
    "columns": TINY.replace(columns=[{"name": "a"}, {"name": "b", "times": 2, "order": "down"}]),
    "dry column": only("yams", "sixes", "minus", bonus_threshold=18),
}
START = ys.Card(SMALL, {"yatzy": 50, "fours": 20}, extra_bonuses=1)
RUN = {"games": 200, "seed": 7, "progress": False}
CARD = """
1. Stop if the dice make an open large straight.
2. If yatzy is open, keep three or more alike.
3. If only one reroll is left and chance is open, keep any 5s and 6s, and reroll the rest.
4. If you don't have the bonus yet, keep every die of the most common face whose upper box is open.
5. Keep the most dice that can be part of a scoring roll for an open large straight.

1. Take yatzy or large straight if it scores.
2. Take the highest upper box with three or more of its face.
3. If at most 3 boxes are open, take chance for 20 or more.
"""
GAME = """
start: fours=20, yatzy=50, extra bonuses=1
13356 keep 33, 33346 keep 333, 22333 full house 25
23456 stop, large straight
16666 keep 6666, 66666 sixes
12356 keep 56, 34456 keep 56, 15566 chance
"""


class Stubborn(ys.Player):
    """Remembers, draws random numbers, and depends on how the dice lie."""

    def keep(self, turn):
        if max(turn.points.values()) >= 22:
            return turn.dice
        if not hasattr(self, "face") or random.random() < 0.5:
            self.face = max(turn.dice, key=turn.dice.count)
        return [die for die in turn.dice if die == self.face]

    def choose(self, turn):
        return max(turn.points, key=turn.points.get)


class Rollout(Stubborn):
    def keep(self, turn):
        game = turn.fork()
        game.keep(turn.dice[:2])
        return turn.dice[:2] if sum(game.turn.dice) > sum(turn.dice) else turn.dice


class Scalar(ys.ScalarBot):
    enough = 22

    def keep(self, turn):
        if max(turn.points.values()) >= self.enough + turn.rolls_left + turn.served:
            return turn.dice
        face = max(turn.dice, key=lambda die: (turn.dice.count(die), die))
        return [die for die in turn.dice if die == face]

    def choose(self, turn):
        if turn.number % 3 == 1 and np.sum(turn.bonus_needed) > 12:
            return next(iter(turn.points))
        return max(turn.points, key=turn.points.get)


class Batch(ys.Bot):
    """Also reads its total, its rivals and random numbers."""

    def keep(self, turn):
        face = turn.rules.faces - turn.counts[:, ::-1].argmax(axis=1)
        stop = turn.points.max(axis=1) >= 20 + turn.rolls_left + turn.seat
        return (turn.dice == face[:, None]) | stop[:, None]

    def choose(self, turn):
        lead = turn.total - turn.opponent_totals.sum(axis=1)
        lead = lead + sum(rival.open.sum(axis=1) for rival in turn.opponents)
        mood = lead % 3 + turn.random(1).reshape(len(turn))
        values = turn.points - mood[:, None] * np.arange(turn.points.shape[1])
        return np.where(turn.legal, values, -np.inf).argmax(axis=1)


class Thrifty(ys.Planner):
    def worth(self, cards):
        needed = cards.bonus_needed.reshape(len(cards.open), -1).sum(axis=1)
        boxes = cards.open @ np.sqrt(np.arange(cards.open.shape[1]) + 2.0)
        return 3.1 * boxes - 0.53 * needed + 2.3 * cards.saved_rolls


class LateChance(ys.bots.Optimal):
    def allowed(self, turn):
        allowed = turn.legal.copy()
        allowed[:, turn.box("chance")] &= turn.open.sum(axis=1) <= 2
        return allowed


def games(result):
    """Each box's sum, with the games weighted by number so that their order counts too."""
    frame = result.to_frame()
    return frame.mul(np.arange(1, len(frame) + 1), axis=0).sum()


def shape(distribution):
    return [distribution.mean, distribution.std, distribution.quantile(0.9), distribution.pmf.max()]


def without_intervals(figures):
    """Of a frame or a summary."""
    endings = "low", "high", "stderr", "within_noise"
    return {name: x for name, x in figures.items() if not name.endswith(endings)}


def games_of_each_bot():
    bots = ["random", "most_common", "bonus_chaser", "greedy", "optimal", Rollout(), LateChance()]
    for bot in [*bots, ys.bot("target", score=150), ys.bots.RuleCard(text=CARD)]:
        result = ys.simulate(SMALL, bot, **RUN)
        yield result.label, games(result)
    published = {"glenn": "yahtzee", "cheat_sheet": "yahtzee", "pattern_matcher": "yatzy"}
    for bot, rules in published.items():
        yield bot, games(ys.simulate(rules, bot, **RUN))


def games_under_each_kind_of_rules():
    for name, rules in RULES.items():
        for bot in Stubborn(), Scalar(), Batch(), Thrifty(), ys.bot("optimal"):
            yield f"{name}, {bot.label}", games(ys.simulate(rules, bot, **RUN))
    for name in sorted(set(ys.list_variants()) - {"triple_yahtzee"}):
        yield name, games(ys.simulate(name, "most_common", **RUN))["total"]


def games_from_a_card():
    for bot in Stubborn(), Scalar(), Batch(), Thrifty():
        yield bot.label, games(ys.simulate(SMALL, bot, start=START, **RUN))
    saving = RULES["saved rolls"]
    carrying = ys.Card(saving, {"sixes": 12}, saved_rolls=2)
    yield "saved rolls", games(ys.simulate(saving, Scalar(), start=carrying, **RUN))
    yield "columns", games(ys.simulate(RULES["columns"], Scalar(), start={"a.sixes": 18}, **RUN))
    game = ys.Game(SMALL, seed=1, number=3, start=START)
    game.keep(game.turn.dice[1:3])
    yield "by hand", [game.turn.dice, game.turn.points, START.options("66666")]


def results_and_replays():
    for name in "forced joker", "saved rolls", "columns":
        with ThreadPoolExecutor(2) as pool:
            result = ys.simulate(RULES[name], Scalar(), executor=pool, **RUN)
        yield name, [without_intervals(result.summary()), result.mean.low, result.boxes]
        yield f"{name}, upper section", shape(result.upper_distribution)
        yield f"{name}, replay", [result.replay(3).table, result.decisions([5])]


def matches():
    seats = [Stubborn(), Scalar(), Batch()]
    for name in "forced joker", "served and waiting", "saved rolls", "columns":
        match = ys.match(RULES[name], seats, **RUN)
        yield name, [without_intervals(match.table), match.tie_rate]
    match = ys.match(SMALL, seats, start=[START, {"fours": 12}, {"chance": 22}], **RUN)
    yield "from cards", without_intervals(match.table)
    for rules, a, b in (SMALL, Batch(), Scalar()), (TINY, "to_win", "optimal"):
        duel = ys.duel(rules, a, b, **RUN)
        yield f"duel in {rules.name}", [duel.share, duel.margin]
    yield "round robin", ys.round_robin(TINY, seats, **RUN).table


def comparisons():
    for luck_free in False, True:
        both = ys.compare(SMALL, [Scalar(), Batch()], luck_free=luck_free, **RUN)
        yield f"{luck_free=}", [both.table["mean"], both.difference(Scalar(), Batch())]
    grid = {"enough": [15, 25], "bonus_threshold": [12, 18]}
    yield "sweep", without_intervals(ys.sweep(TINY, Scalar(), grid, **RUN))
    yield "exact sweep", ys.sweep(TINY, Scalar(), grid, exact=True)["mean"]


def solutions():
    for name, rules in RULES.items():
        solution, empty = ys.solve(rules), ys.Card(rules)
        advice = solution.advise(empty, [1, 3, 6, 6, 6][: rules.dice], 1)
        yield name, [solution.expected_score, advice["expected"].head(5)]
        if not rules.columns:
            yield f"{name}, spread", [shape(solution.distribution(empty))]
            yield f"{name}, bonus", solution.bonus_chance(empty)
    solution = ys.solve(SMALL)
    yield "from a card", [solution.value(START), solution.bonus_chance(START)]
    yield "every card", solution.to_frame().sum()
    rival = ys.Card(SMALL, {"yatzy": 50, "sixes": 30, "fours": 20}, extra_bonuses=1)
    yield "to win", solution.advise(START, "14446", 1, opponents=[rival]).head(2)
    yield "to a target", solution.advise(START, "14446", 1, target=260).head(2)
    yield "target", ys.bot("target", score=260).chance(SMALL, start=START)
    yield "odds", [ys.odds(SMALL, kept="2345", rolls=1), ys.odds(RULES["loaded dice"])]


def exact_results():
    for name, rules in RULES.items():
        if not rules.columns:
            exact = ys.evaluate(rules, Scalar())
            yield name, [exact.summary(), exact.boxes["mean"]]
    for bot in Thrifty(), LateChance(), ys.bots.RuleCard(text=CARD):
        yield bot.label, ys.evaluate(SMALL, bot, start=START).summary()


def losses():
    card = ys.bots.RuleCard(text=CARD)
    for name, lost in {
        "exact": ys.regret(SMALL, card, start=START),
        "exact, saved rolls": ys.regret(RULES["saved rolls"], Scalar()),
        "sampled": ys.regret(SMALL, Stubborn(), **RUN),
        "sampled, columns": ys.regret(RULES["columns"], Scalar(), **RUN),
        "judged": ys.regret(RULES["dry column"], Batch(), judge=Thrifty(), **RUN),
    }.items():
        yield name, [lost.total, lost.mean, lost.by_turn, lost.by_decision, lost.habits(3)["cost"]]
    yield "by rule", ys.regret(SMALL, card, **RUN).by_rule[["frequency", "cost"]]
    game = ys.review(SMALL, GAME)
    yield "review", [game.total, game.luck, game.loss, game.table[["loss", "luck"]]]
    for name in "saved rolls", "columns":
        game = ys.review(RULES[name], ys.simulate(RULES[name], Scalar(), **RUN).replay(3))
        yield f"review, {name}", [game.total, game.luck, game.loss]


def command(line):
    """What `python -m yatzy_sim` prints."""
    with (
        mock.patch.object(sys, "argv", ["yatzy-sim", *line.split()]),
        contextlib.redirect_stdout(io.StringIO()) as output,
        contextlib.suppress(SystemExit),
    ):
        runpy.run_module("yatzy_sim", run_name="__main__")
    return output.getvalue()


def commands():
    run = "--games 2e2 --seed 3 --workers 1"
    for line in (
        f"simulate crag --bot bonus_chaser(enough=2) --card sixes=12 {run}",
        f"match crag --bot most_common --bot random {run}",
        "solve crag",
        "odds crag --kept 66 --rolls 1",
    ):
        yield line, json.loads(command(f"{line} --json"))


PARTS = [
    games_of_each_bot,
    games_under_each_kind_of_rules,
    games_from_a_card,
    results_and_replays,
    matches,
    comparisons,
    solutions,
    exact_results,
    losses,
    commands,
]
