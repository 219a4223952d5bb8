"""A user's program, written against release ab92488, that calls every public name new in it.

It runs against whichever yatzy_sim is on the path, and prints its results as JSON. Later releases
must run it as it stands, so edit it only to use more of that release, and then record it again.
What may improve is left out: built-in heuristics' scores, sentences, and what a search finds.
"""

import contextlib
import json
import os
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ipywidgets
import numpy as np
from first_release import program as first
from first_release.program import RUN, command, draws, figures, heading, outline, plain, shape

import yatzy_sim as ys

FOLDER = Path(__file__).parent
BOT_FILE = """
import yatzy_sim as ys
class Mine(ys.ScalarBot):
    lowest = 4
    def keep(self, turn):
        return [die for die in turn.dice if die >= self.lowest + (turn.rolls_left > 1)]
    def choose(self, turn):
        return max(turn.points, key=turn.points.get)
"""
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
Friday
start: fours=20, sixes=24, yatzy=50, chance=20, extra bonuses=1
5. 13356 keep 33, 3-3-3-4-6 keep nothing, 22255 encore 32  # a remark
6. 23456 served large straight
"""
SHEET = """\
Player;A;B;A
Fours;12;8;20
Sixes;18;-;24
Bonus;35;0;35
Lg. Straight;25;20;x
Yahtzee;-;50;50
Chance;22;21;25
Encore;0;48;32
Yahtzee bonus;;;100
Total;112;147;286
"""
SMALL = first.SMALL.without("ones")
HOUSE = ys.variant(FOLDER / "house.toml")
START = ys.Card(SMALL, {"yatzy": 50, "fours": 20}, extra_bonuses=1)
SEATS = [START, {"fours": 12}, {"chance": 22}]


class Comparing(ys.ScalarBot):
    """That release told a comparison of these fields from a reading of them."""

    near: int = 20

    def keep(self, turn):
        if 0 < turn.bonus_needed <= self.near and turn.rolls_left > 1:
            return [die for die in turn.dice if die == 6]
        if turn.number >= 4 and turn.rolls_left == 1:
            return [die for die in turn.dice if die >= 4]
        face = max(turn.dice, key=lambda face: (turn.dice.count(face), face))
        return [die for die in turn.dice if die == face]

    def choose(self, turn):
        if turn.bonus_needed != 0 and turn.points.get("sixes", 0) >= turn.bonus_needed:
            return "sixes"
        if turn.number in (0, 2) and turn.points.get("fours", 0) + turn.number >= 12:
            return "fours"
        return max(turn.points, key=turn.points.get)


class Tabled(ys.Bot):
    weights: np.ndarray = (np.arange(366) * 37 % 101 / 7).reshape(61, 6)

    def keep(self, turn):
        face = 6 - turn.counts[:, ::-1].argmax(axis=1)
        return turn.dice == face[:, None]

    def choose(self, turn):
        values = turn.points + self.weights[turn.points, np.arange(6)] * ~turn.extra_armed[:, None]
        return np.where(turn.legal, values, -1).argmax(axis=1)


class Watchful(Tabled):
    """Its holds depend on its seat, and on every field of every opponent."""

    def keep(self, turn):
        mood = np.full(len(turn), turn.seat)
        for place, rival in enumerate(turn.opponents, 1):
            mood += place * (rival.open[:, turn.box("sixes")] + rival.bonus_needed)
            mood += rival.extra_armed
        return np.where((mood % 3 == 0)[:, None], turn.dice >= 5, super().keep(turn))


class ScalarWatchful(Comparing):
    """The same, one game at a time."""

    def keep(self, turn):
        mood = turn.seat
        for place, rival in enumerate(turn.opponents, 1):
            mood += place * (("sixes" in rival.open) + rival.bonus_needed) + rival.extra_armed
        return [die for die in turn.dice if die >= 5] if mood % 3 == 0 else super().keep(turn)


class LateChance(ys.bots.Optimal):
    def allowed(self, turn):
        allowed = turn.legal.copy()
        allowed[:, turn.box("chance")] &= turn.open.sum(axis=1) <= 2
        return allowed


class Thrifty(ys.Planner):
    allowed = LateChance.allowed

    def worth(self, cards):
        return 7.3 * cards.open[:, cards.box("yatzy")] - 0.53 * cards.bonus_needed


CHECKPOINTED = {
    "scalar": (SMALL, Comparing(near=18)),
    "array": (HOUSE, Tabled(weights=Tabled().weights[::-1] / 3)),
    "rule_card": (SMALL, ys.bots.RuleCard(text=CARD)),
}
SEATED = {"a": Watchful(), "b": ScalarWatchful(), "c": Watchful()}
SIMULATE = "simulate house.toml --bot mine.py:Mine"


def habit_figures(habits):
    """The other columns are sentences, or an example, which may be any of several that tie."""
    columns = ["cost", "cost_low", "cost_high", "share", "frequency", "loss", "mean_turn"]
    return [dict.fromkeys(habits), habits[columns]]


def reviewed(game):
    return [game.rules.name, game.total, game.luck, game.loss, game.table]


def searched(history):
    columns = "round", "tries", "mean", "mean_low", "mean_high", "holds", "boxes", "text"
    return [name in history for name in columns]


def rules_and_cards():
    for name in ("yatzy_forced", "generala_double"):
        rules = ys.variant(name)
        yield name, [rules.order, rules.box_names, ys.simulate(rules, Comparing(), **RUN).boxes]
    for order in ("free", "upper_first", "forced"):
        rules = HOUSE.replace(order=order)
        games = ys.simulate(rules, Tabled(), **RUN).to_frame()
        yield order, [games.sum(), ys.solve(rules).expected_score]
    upper = {"fours": 12, "sixes": 18}
    yield "waiting", [ys.Card(HOUSE, upper | {"yatzy": n}).options("33355") for n in (0, 50)]
    odd = SMALL.with_box("odd", lambda dice: dice[0] % 2, served=3, joker_points=9)
    joker = ys.Card(odd, {"yatzy": 0, "fours": 4}).options("44444")
    yield "own box", [odd.score("odd", "⚀⚂⚂⚄⚅", served=True), joker]
    yield "six dice", HOUSE.replace(dice=6).score("encore", "2-2-2-2-5-6")
    written = {"Sexor": "18", "Kåk": 25.0, "yatzy": "-", "chance": ""}
    yield "from text", ys.Card(SMALL, written).points
    yield "odds", [ys.odds(rules=HOUSE), ys.odds(SMALL, kept="2345", rolls=1)]


def bots():
    for name, (rules, bot) in CHECKPOINTED.items():
        result = ys.simulate(rules, bot, **RUN)
        exact = ys.evaluate(rules, bot, start={"fours": 12})
        yield name, [result.scores[:10], result.scores.sum(), exact.summary()]
    card = ys.bots.RuleCard(text=CARD)
    yield "labels", [Comparing(near=18).label, card.label, card.text == CARD]
    for bot in (LateChance(), Thrifty()):
        yield bot.label, [ys.simulate(SMALL, bot, **RUN).scores.sum(), ys.evaluate(SMALL, bot).mean]
    yield "to_win alone", outline(ys.simulate(SMALL, ys.bots.ToWin(), **RUN))
    yield "to_win", heading(ys.duel(SMALL, "to_win", "optimal", **RUN))
    yield "target", ys.bots.Target(score=260).chance(SMALL, start=START)
    try:
        ys.simulate(SMALL, Comparing(near=None), **RUN)
    except ys.YatzyError as error:
        yield "traceback", "program.py" in error.full_traceback


def exact_answers():
    solution = ys.solve(SMALL)
    yield (
        "from a card",
        [shape(solution.distribution(card=START)), solution.bonus_chance(card=START)],
    )
    table = solution.to_frame()
    yield "table", [len(table), table.sum()]
    for name, advice in {
        "opponents": solution.advise(START, "14446", 1, opponents=[{"yatzy": 50, "sixes": 30}]),
        "target": solution.advise(START, "14446", 1, target=260),
        "served": ys.solve(HOUSE).advise(
            ys.Card(HOUSE, {"fours": 12, "sixes": 18}), "12345", 0, served=True
        ),
    }.items():
        yield name, advice.head(2)


def regrets():
    card = ys.bots.RuleCard(text=CARD)
    with ThreadPoolExecutor(2) as pool:
        sampled = ys.regret(SMALL, card, executor=pool, **RUN)
    for name, lost in {"exact": ys.regret(SMALL, card, start=START), "sampled": sampled}.items():
        yield name, [heading(lost), figures(lost.total), figures(lost.mean), lost.by_turn]
        yield f"{name} by rule", lost.by_rule
        yield f"{name} habits", habit_figures(lost.habits(n=2))
    yield "plot", draws(sampled.plot_habits, n=2)


def studies():
    with ThreadPoolExecutor(2) as pool:
        d = ys.duel(rules=SMALL, a=ScalarWatchful(), b=Watchful(), executor=pool, **RUN)
    yield "duel", [heading(d), figures(d.share), figures(d.margin), d.table, draws(d.plot)]
    m = ys.match(SMALL, SEATED, start=SEATS, **RUN)
    yield "match", [m.table, [card.points for card in m.start]]
    c = ys.compare(SMALL, {"a": Comparing(), "b": Tabled()}, luck_free=True, **RUN)
    yield "compare", [c.table, figures(c.difference("a", "b"))]
    yield "sweep", ys.sweep(SMALL, Comparing(), {"near": [6, 24]}, luck_free=True, **RUN)
    few = {"games": 20, "seed": 7}
    tuned = ys.tune(SMALL, "bonus_chaser", {"enough": (2, 4)}, budget=8, luck_free=True, **few)
    yield "tune", [tuned.seed, len(tuned.history), tuned.score.low < tuned.score.high]
    options = {"seed": 7, "workers": 1, "progress": False}
    found = ys.search_card(rules=SMALL, holds=1, boxes=1, start="Keep any 6s.", budget=1, **options)
    kinds = isinstance(found.bot, ys.bots.RuleCard), isinstance(found.score, ys.Estimate)
    yield "search", [found.seed, found.interrupted, kinds, searched(found.history)]


def at_the_table():
    game = ys.review(rules=HOUSE, game=GAME)
    yield "review", [reviewed(game), draws(game.plot)]
    result = ys.simulate(SMALL, Comparing(), start=START, **RUN)
    replay = result.replay(3)
    yield "replay", [ys.review(SMALL, x).loss for x in (replay, replay.table, str(replay))]
    yield "adviser", isinstance(ys.adviser(rules=SMALL), ipywidgets.Widget)
    players = ys.read_sheet(rules=HOUSE, path="sheet.csv")
    yield "sheet", {name: [outline(r), r.to_frame()] for name, r in players.items()}
    own = ys.Distribution.of(values=[150, 180, 180, 210]), ys.Distribution({90: 3, 120: 1})
    yield "distributions", [[*shape(x), figures(x.std)] for x in own]
    p = ys.plots
    yield "plots", [draws(p.tails, results=[result]), draws(p.bonus_rates, results=players)]
    loaded = ys.load("scalar.parquet")
    yield "bonus by turn", draws(p.bonus_by_turn, result=loaded, bot=Comparing(near=18))


def saved_files():
    for name in (*CHECKPOINTED, "command", "exact", "sheet"):
        r = ys.load(f"{name}.parquet")
        yield name, [r.games, r.seed, r.summary(), r.boxes, r.rules in (SMALL, HOUSE)]
    yield "sheet's games", ys.load("sheet.parquet").to_frame()
    yield "exact bonus by turn", draws(ys.plots.bonus_by_turn, ys.load("exact.parquet"))
    c, m = ys.load("comparison.parquet"), ys.load("match.parquet")
    yield "comparison", [heading(c), c.table, figures(c.difference(Comparing(), "optimal"))]
    yield "match", [heading(m), m.table, [card.points for card in m.start]]
    yield "game", reviewed(ys.review(SMALL, "game.txt"))
    for name in ("card.txt", "found.txt"):
        card = ys.bots.RuleCard(text=Path(name).read_text("utf-8"))
        yield name, ys.simulate(SMALL, card, **RUN).to_frame().sum()


def commands():
    from distributed import LocalCluster

    run = "--games 2e2 --seed 3 --workers 1 --json"
    card = "--card fours=20,sixes=6,yatzy=50,chance=20 --extra-bonuses 1"
    rival = "--opponent fours=4,sixes=18,yatzy=50,chance=25 --opponent-extra-bonuses 1"
    pair = "--bot mine.py:Mine(lowest=3) --bot card.txt"
    for line in (
        f"compare house.toml {pair} --luck-free {run}",
        f"match house.toml {pair} {card} --card fours=16,sixes=24,yatzy=50 --extra-bonuses 0 {run}",
        "odds house.toml --kept 66 --rolls 2 --json",
    ):
        yield line, command(line)
    for options in (rival, "--target 250", "--rolls-left 0 --served", "--rolls-left 0 --no-served"):
        advice = command(f"advise house.toml {card} --dice 12345 {options} --json")
        yield options, advice["moves"][0]
    game = command("review house.toml friday.txt --plot review.svg --json")
    yield "review", game | {"assumed": len(game["assumed"])}
    Path("start.txt").write_text("Keep any 6s.")
    search = "--holds 1 --boxes 1 --start start.txt --budget 1 --seed 3 --workers 1"
    found = command(f"search-card house.toml {search} --save new.txt --json")
    yield "search-card", [dict.fromkeys(found), searched(found["history"][0])]
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "scheduler_port": 0}
    with LocalCluster(n_workers=1, processes=False, **local) as cluster:
        run += f" --scheduler {cluster.scheduler_address}"
        yield "duel", command(f"duel house.toml {pair} {run} --plot duel.svg")
        lost = command(f"regret house.toml --bot card.txt {card} {run} --plot habits.svg")
    yield "regret", lost | {"habits": [habit["cost"] for habit in lost["habits"][:3]]}
    yield "written", [Path(x).exists() for x in ("review.svg", "new.txt", "duel.svg", "habits.svg")]


def copy_files(folder):
    for path in (FOLDER / "house.toml", *FOLDER.glob("saved/*")):
        shutil.copy(path, folder)
    Path(folder, "mine.py").write_text(BOT_FILE)
    Path(folder, "friday.txt").write_text(GAME)
    Path(folder, "sheet.csv").write_text(SHEET)


def main():
    parts = rules_and_cards, bots, exact_answers, regrets, studies, at_the_table, saved_files
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ.update(YATZY_SIM_CACHE=str(Path(folder, "cache")), MPLBACKEND="Agg")
        copy_files(folder)
        found = {
            f"{part.__name__}: {name}": plain(x)
            for part in (*parts, commands)
            for name, x in part()
        }
    print(json.dumps(found))


if __name__ == "__main__":
    main()
