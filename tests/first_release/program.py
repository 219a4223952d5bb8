"""A user's program, written against release 53870da, that calls every public name of it.

It runs against whichever yatzy_sim is on the path, and prints its results as JSON. Later releases
must run it as it stands, so edit it only to use more of that release, and then record it again.
The scores of `rule_card` and `par` are left out, since they may improve, and so is the interval of
a standard deviation, which that release had too narrow.
"""

import contextlib
import io
import json
import os
import runpy
import sys
import tempfile
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import yatzy_sim as ys

RULE_FILE = """
name = "house"
base = "yahtzee"
dice = 5
rolls = 2
bonus_threshold = 20
bonus_points = 10
joker = "free"
extra_bonus = 40
forced_yatzy = true
served_wins = true
without = ["ones", "twos", "threes", "fours", "fives", "three_of_a_kind", "four_of_a_kind"]
box = [
    { name = "threes", face = 3 },
    { name = "full_house", groups = [3, 2], points = "matched", served = 5 },
    { name = "small_straight", run = 4, points = 15, joker_points = 20 },
    { name = "large_straight", contains = [2, 3, 4, 5, 6], points = 20 },
    { name = "chance", only = [1, 3, 5], points = "sum" },
]
"""
BOT_FILE = """
import yatzy_sim as ys
class Mine(ys.bots.MostCommon):
    lowest = 4
    def keep(self, turn):
        return turn.dice >= self.lowest
"""
DROPPED = "twos", "threes", "fives", "three_of_a_kind", "four_of_a_kind", "small_straight"
SMALL = ys.variant("yahtzee").without(*DROPPED).replace(bonus_threshold=30, name="small")
START = ys.Card(rules=SMALL, points={"yatzy": 50, "sixes": 30}, extra_bonuses=1)
RUN = {"games": 300, "seed": 7, "workers": 2, "progress": False}


class Batch(ys.Bot):
    """Its moves depend on every field of a `Turn`."""

    enough: int = 25
    thrift: float = 1.5

    def prepare(self, rules: ys.Rules):
        self.places = np.arange(len(rules.box_names))

    def keep(self, turn: ys.Turn):
        face = 6 - turn.counts[:, ::-1].argmax(axis=1)
        run = turn.hold(counts=[0, 1, 1, 1, 1, 1])
        chase = turn.open[:, turn.box(name="large_straight")] & (run.sum(axis=1) >= 4)
        stop = turn.points.max(axis=1) >= self.enough + turn.rolls_left + turn.served
        kept = np.where((chase & ~turn.extra_armed)[:, None], run, turn.dice == face[:, None])
        return kept | stop[:, None]

    def choose(self, turn):
        lead = turn.total - turn.opponent_totals.sum(axis=1)
        upper = self.places < len(turn.rules.upper_boxes)
        mood = (turn.bonus_needed + lead + turn.number) % 5
        values = turn.points - self.thrift * self.places + upper * mood[:, None]
        values = values + turn.random(k=1).reshape(len(turn), 1) * upper
        return np.where(turn.legal, values, -np.inf).argmax(axis=1)


class Scalar(ys.ScalarBot):
    """Chases five alike for the jokers, and depends on every field of a `ScalarTurn`."""

    def keep(self, turn: ys.ScalarTurn):
        if "large_straight" in turn.legal and turn.served and len(set(turn.dice)) == 5:
            return turn.hold([0, 1, 1, 1, 1, 1])
        face = max(turn.dice, key=lambda face: (turn.counts[face - 1], face * turn.rolls_left))
        return [die for die in turn.dice if die == face]

    def choose(self, turn):
        spare = [box for box in turn.points if box != turn.box("yahtzee") or turn.points[box]]
        if turn.extra_armed and turn.bonus_needed and turn.number < len(turn.open):
            mood = turn.total + sum(turn.opponent_totals) + int(turn.rules.dice * turn.random(1)[0])
            return list(turn.points)[mood % len(turn.points)]
        return max(spare or turn.points, key=turn.points.get)


class Thrifty(ys.Planner):
    def worth(self, cards: ys.Cards):
        chance = cards.open[:, cards.box("chance")]
        return 4.1 * cards.rules.dice * chance - 0.53 * cards.bonus_needed + 7 * cards.extra_armed


class Shy(Thrifty):
    """Its override prefers no box: the first release's holds wrongly ignored one that did."""

    def box_values(self, turn):
        return super().box_values(turn) - 20.25


class Weighted(ys.bots.MostCommon):
    """Its label is too long to show whole."""

    weights: tuple = tuple(1 + n / 8 for n in range(12))

    def choose(self, turn):
        return np.where(turn.legal, turn.points * np.array(self.weights), -1).argmax(axis=1)


CHECKPOINTED = {
    "bonus_chaser": ("yatzy", ys.bot("bonus_chaser", enough=2.5, eagerness=4)),
    "weighted": ("yacht", Weighted()),
    "rule_card": ("yahtzee", "rule_card"),
    "par": ("yatzy", "par"),
}


def plain(x):
    """As JSON's types. Whatever may gain entries becomes a dict."""
    if isinstance(x, pd.DataFrame):
        return {"index": plain(list(x.index)), **{str(c): plain(list(x[c])) for c in x}}
    if isinstance(x, Mapping | pd.Series):
        return {str(key): plain(value) for key, value in x.items()}
    if isinstance(x, list | tuple | np.ndarray):
        return [plain(value) for value in x]
    if pd.isna(x):
        return None
    if isinstance(x, float):
        return float(f"{x:.12g}")
    return x.item() if isinstance(x, np.generic) else x


def figures(estimate: ys.Estimate):
    return [float(estimate), estimate.value, estimate.stderr, estimate.low, estimate.high]


def shape(of: ys.Distribution):
    ends = of.quantile(q=0.5), figures(of.at_least(score=100)), of.pmf.index.max(), of.pmf.max()
    return [of.games, figures(of.mean), of.std, *ends]


def outline(result: ys.Result):
    return [result.games, result.seed, result.label, result.summary()]


def heading(outcome):
    return [outcome.rules.name, outcome.games, outcome.seed]


def draws(plot, *arguments, **options):
    ax = Figure().subplots()
    return plot(*arguments, ax=ax, **options) is ax and ax.has_data()


def rules_and_cards():
    yield "variants", {name: ys.variant(name).max_score for name in ys.list_variants()}
    changed = ys.variant(rules="kniffel").replace(
        name="mine", rolls=4, bonus_threshold=70, bonus_points=60, joker="free", extra_bonus=50
    )
    changed = changed.replace(forced_yatzy=True, served_wins=True).without("chance", "Aces")
    for r in changed.with_box(name="odd", fn=lambda dice: dice[0] % 2), ys.variant("house.toml"):
        card = [r.dice, r.box_names, r.upper_boxes, r.max_score, r.rolls, r.joker, r.extra_bonus]
        settings = [r.bonus_threshold, r.bonus_points, r.forced_yatzy, r.served_wins]
        scores = [r.score(box=box, dice="33355", served=True) for box in r.box_names]
        yield r.name, [card, settings, scores]
    card = START.fill(box="fours", dice=[4, 4, 4, 4, 4], served=False)
    yield "card", [card.rules == SMALL, card.points, card.extra_bonuses, card.open]
    yield "totals", [card.upper_total, card.total, card.options(dice="66666", served=True)]
    try:
        ys.Card("yatzy", {"ones": 6})
    except ys.YatzyError as error:
        yield "error", isinstance(error, ValueError)


def bots():
    b = ys.bots
    yield "listed", [dict.fromkeys(ys.list_bots(rules=rules)) for rules in (None, "yacht")]
    lineup = [b.Random(), b.MostCommon(), b.BonusChaser(enough=2, eagerness=3.5), b.Greedy()]
    lineup += [b.Optimal(), b.Target(score=120), Batch(), Scalar(), Thrifty(), Shy]
    published = [("yahtzee", b.Glenn()), ("yahtzee", b.CheatSheet()), ("yatzy", b.PatternMatcher())]
    for rules, bot in [*((SMALL, bot) for bot in lineup), *published]:
        result = ys.simulate(rules, bot, **RUN)
        yield result.label, [result.parameters, result.scores[:10], result.scores.sum()]
    for joker in ("forced", "free", "none"):
        games = ys.simulate(SMALL.replace(joker=joker, rolls=8), Scalar(), **RUN).to_frame()
        yield f"{joker} joker", games.sum()
    yield "labels", {name: ys.bot(name).label for name in ys.list_bots()}
    yield "chance", ys.bot("target", score=120).chance(rules=SMALL)
    yield "described", "yatzy" in b.RuleCard().describe(rules="yatzy")
    numbers = b.Par().numbers(rules="yahtzee")
    yield "numbers", dict.fromkeys(numbers)
    pars = b.Par(
        fade_turns=2.0, bonus_pace=3.0, bonus_final_pace=2.0, bonus_spread=0.5, armed_worth=1.0
    )
    yield "par", [pars.label, ys.simulate("yahtzee", pars, **RUN).parameters]
    yield "given numbers", ys.simulate("yahtzee", ys.bot("par", **numbers), **RUN).games
    yield "checked", ys.testing.check_bot(bot=Batch(), rules=SMALL, games=50, seed=1)


def results():
    r = ys.simulate(rules=SMALL, bot=Batch(), start={"ones": 3}, keep_games=True, **RUN)
    yield "run", [outline(r), r.rules.name, r.start.points, r.parameters, r.boxes]
    yield "estimates", [figures(r.mean), figures(r.bonus_rate)]
    shapes = r.distribution, r.upper_distribution, r.distribution_given(bonus=True)
    yield "distributions", [shape(x) for x in shapes]
    own = ys.Distribution(weights=np.bincount(r.scores)), ys.Distribution(weights=[0.25, 0, 0.75])
    yield "own", [*map(shape, own), figures(ys.Estimate(value=2, stderr=0.5, low=1, high=3))]
    yield "games", [r.to_frame().head(3), r.decisions(games=[5]), len(r.decisions(2))]
    r.save(path="result.parquet")
    loaded = ys.load(path="result.parquet")
    replay = loaded.replay(i=4, bot=Batch())
    yield "loaded", [outline(loaded), replay.table, replay.total]
    yield "replayed", len(loaded.decisions([4], bot=Batch()))
    yield "read by pandas", pd.read_parquet("result.parquet").sum()
    ys.simulate(SMALL, "greedy", checkpoint="run.parquet", keep_games=False, **RUN)
    with ThreadPoolExecutor(2) as pool:
        longer = ys.simulate(SMALL, "greedy", games=5e2, checkpoint="run.parquet", executor=pool)
    yield "longer", outline(longer)
    p = ys.plots
    plots = p.score_distribution, p.upper_total, p.box_means, p.zero_rates
    yield "plots", [draws(r.plot), *(draws(plot, result=r) for plot in plots)]
    yield "outlines", [draws(p.distributions, results=x) for x in ([r], {"a": r, "b": own[0]})]
    yield "colours", {name: p.bot_color(label=name) for name in [*ys.list_bots(), "Mine"]}


def exact_answers():
    options = {"workers": 1, "progress": False}
    solution = ys.solve(rules=SMALL, cache=False, **options)
    yield "solution", [solution.rules.name, solution.expected_score, solution.value(card=START)]
    yield "advice", solution.advise(card=START, dice="14446", rolls_left=1).head(3)
    exact = ys.evaluate(rules=SMALL, bot="most_common", start=START, **options)
    yield "evaluated", [outline(exact), shape(exact.distribution), exact.boxes]
    lost = ys.regret(rules=SMALL, bot="most_common", start=START, **options)
    yield "regret", [lost.rules.name, lost.total, lost.by_turn, lost.by_decision, draws(lost.plot)]
    yield "habits", lost.worst(n=2)


def studies():
    c = ys.compare(rules=SMALL, bots=["greedy", Batch(), "greedy"], start=START, **RUN)
    gap = c.difference(a="greedy", b=Batch())
    yield "compare", [heading(c), c.table, figures(gap), list(c.results), draws(c.plot)]
    m = ys.match(rules=SMALL, bots={"a": Batch(), "b": Scalar(), "c": "random"}, **RUN)
    rates = [figures(rate) for rate in (*m.win_rates, m.tie_rate)]
    yield "match", [heading(m), m.table, rates, draws(m.plot)]
    for outcome in (c, m):
        outcome.save(path="study.parquet")
        yield f"{outcome is c} loaded", ys.load("study.parquet").table["mean"]
    t = ys.round_robin(rules="house.toml", bots=["random", "greedy", Batch()], **RUN)
    rate = figures(t.win_rate(a="greedy", b="random"))
    yield "round robin", [heading(t), t.table, rate, draws(t.plot)]
    grid = {"enough": [20, 30], "rolls": [2, 3]}
    frame = ys.sweep(rules=SMALL, bot=Batch(), grid=grid, **RUN)
    yield "sweep", [frame, frame.attrs["games"], frame.attrs["seed"]]
    yield "lines", draws(ys.plots.sweep_lines, frame=frame, x="rolls", by="enough", value="mean")
    yield "map", draws(ys.plots.sweep_heat_map, frame=frame, x="rolls", y="enough", value="std")
    bounds = {"enough": (10, 40), "thrift": (0, 3)}
    tuned = ys.tune(rules=SMALL, bot=Batch(), bounds=bounds, budget=12, **RUN)
    yield "tune", [tuned.bot.label, figures(tuned.score), tuned.interrupted, tuned.seed]
    yield "history", tuned.history


def command(line):
    sys.argv = ["yatzy-sim", *line.split()]
    with contextlib.redirect_stdout(io.StringIO()) as output:
        try:
            runpy.run_module("yatzy_sim", run_name="__main__")
        except SystemExit as end:
            if end.code:
                return end.code
    return json.loads(output.getvalue()) if "--json" in line else bool(output.getvalue())


def commands():
    from distributed import LocalCluster

    run = "--games 2e2 --seed 3 --workers 1 --json"
    card = "--card sixes=30,yatzy=50 --extra-bonuses 1"
    for line in (
        "--version",
        "simulate --help",
        "simulate no_such_game",
        "variants house.toml --json",
        f"simulate house.toml --bot mine.py:Mine(lowest=5) {card} {run} --checkpoint c.parquet",
        f"simulate yacht --bot most_common {run} --plot a.png --save a.parquet",
        f"compare house.toml --bot greedy --bot bonus_chaser(enough=2) {run} --save b.parquet",
        f"match house.toml --bot optimal --bot random {run} --plot b.svg",
        "solve house.toml --no-cache --workers 1 --json",
        "solve house.toml --cache",
    ):
        yield line, command(line)
    yield "written", [Path(x).exists() for x in ("a.png", "b.svg")]
    yield "saved", [ys.load(f"{name}.parquet").games for name in "abc"]
    yield "listed", [dict.fromkeys(command(f"{x} --json")[x]) for x in ("variants", "bots")]
    advice = command(f"advise house.toml {card} --dice 33356 --rolls-left 1 --json")
    yield "advise", advice["moves"][:2]
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "scheduler_port": 0}
    with LocalCluster(n_workers=1, processes=False, **local) as cluster:
        where = f"--scheduler {cluster.scheduler_address}"
        yield "on a cluster", command(f"simulate yacht --bot random {run} {where}")


def main():
    parts = rules_and_cards, bots, results, exact_answers, studies, commands
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ.update(YATZY_SIM_CACHE=str(Path(folder, "cache")), MPLBACKEND="Agg")
        Path("house.toml").write_text(RULE_FILE)
        Path("mine.py").write_text(BOT_FILE)
        found = {f"{part.__name__}: {name}": plain(x) for part in parts for name, x in part()}
    print(json.dumps(found | {"has a version": bool(ys.__version__)}))


if __name__ == "__main__":
    main()
