import multiprocessing
import runpy
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
import pytest
from samples import ROOT, SMALL, KeepHigh, MostCommon, Satisfied, assert_near, cases, only
from scipy import stats

import yatzy_sim as ys
from yatzy_sim.running.tasks import Pace
from yatzy_sim.study.luck_free import LossSums
from yatzy_sim.study.mistakes.habits import shape_of
from yatzy_sim.support import memory

Plain = runpy.run_path(str(ROOT / "benchmarks/plain_bot.py"))["Plain"]
PLAIN_MEAN = 224.4955156
LATE = ys.Card(
    "yahtzee",
    {"ones": 3, "twos": 6, "threes": 9, "fours": 12, "three_of_a_kind": 20}
    | {"four_of_a_kind": 0, "full_house": 25, "small_straight": 30, "yatzy": 50},
)


def assert_covers(start, bot, exact, seeds, games):
    """Two standard errors must cover as 95% does in all but one case in a thousand.

    The interval holds at least as many, since it also allows for a slip that these bots lack.
    """
    runs = (ys.regret(start.rules, bot, start=start, games=games, seed=s) for s in range(seeds))
    means = [run.mean for run in runs]
    covered = sum(abs(mean - exact) <= 1.96 * mean.stderr for mean in means)
    assert sum(mean.low <= exact <= mean.high for mean in means) >= covered
    print(f"{bot}: {covered} of {seeds}")
    assert stats.binomtest(covered, seeds, 0.95).pvalue > 1e-3


@pytest.mark.parametrize("bot", cases(["par", "most_common", Plain], quick=["par"]))
def test_intervals_cover_the_exact_mean(bot):
    assert_covers(LATE, bot, ys.evaluate("yahtzee", bot, start=LATE).mean, 40, 200)


@pytest.mark.slow
@pytest.mark.parametrize("bot", ["par", "most_common", Plain])
def test_intervals_cover_the_exact_mean_of_whole_games(bot):
    exact = PLAIN_MEAN if bot is Plain else ys.evaluate("yahtzee", bot).mean
    assert_covers(ys.Card("yahtzee"), bot, exact, 200, 250)


@pytest.mark.parametrize(
    "start", [ys.Card(SMALL), LATE, ys.Card("generala")], ids=["small", "begun", "served"]
)
def test_a_sample_agrees_with_the_exact_figures(start):
    exact = ys.regret(start.rules, Satisfied(), start=start)
    sampled = ys.regret(start.rules, Satisfied(), start=start, games=30_000, seed=1)
    assert exact.mean == pytest.approx(ys.evaluate(start.rules, Satisfied(), start=start).mean)
    assert (exact.games, exact.seed, sampled.games, sampled.seed) == (None, None, 30_000, 1)
    assert exact.total.low == exact.total.high and exact.mean.low == exact.mean.high
    assert_near(sampled.mean, exact.mean)
    assert_near(sampled.total, exact.total)
    for split in ("by_turn", "by_decision"):
        a, b = getattr(sampled, split), getattr(exact, split)
        pd.testing.assert_series_equal(a, b, atol=4 * sampled.total.stderr)
    for lost in (exact, sampled):
        habits, worst = lost.habits(10**6), lost.worst(10**6)
        sums = lost.by_turn.sum(), habits["cost"].sum(), worst["cost"].sum()
        assert sums == pytest.approx([lost.total] * 3)
        assert habits["share"].to_numpy() == pytest.approx(habits["cost"] / lost.total)
        assert habits["cost"].to_numpy() == pytest.approx(habits["frequency"] * habits["loss"])
        assert habits["habit"].is_unique
        assert not worst.duplicated(["dice", "rolls_left", "move", "best_move"]).any()
    truth = exact.habits(5).set_index("habit")
    seen = sampled.habits(99).set_index("habit").loc[truth.index]
    assert (abs(seen["cost"] - truth["cost"]) < seen["cost_high"] - seen["cost_low"]).all()
    assert np.allclose(seen["mean_turn"], truth["mean_turn"], atol=0.2)


class Proud(MostCommon):
    def keep(self, turn):
        return super().keep(turn) | (turn.total > 40)[:, None]


@pytest.mark.parametrize("bot", [Proud(), "random", ys.bots.Target(120)], ids=str)
def test_bots_that_have_no_exact_answer(bot):
    luck_free = ys.regret(SMALL, bot, games=20_000, seed=1).mean
    plain = ys.simulate(SMALL, bot, games=100_000, seed=2).mean
    assert abs(luck_free - plain) < 4 * np.hypot(luck_free.stderr, plain.stderr)


def test_the_random_bots_known_mean():
    assert_near(ys.regret("yahtzee_basic", "random", games=5000, seed=1).mean, 45.945216)


@pytest.mark.parametrize("split", cases(["threads", "a process"], quick=["threads"]))
def test_any_split_gives_the_same_digits(split, monkeypatch):
    def figures(**options):
        options |= {"games": 9000, "seed": 1}
        lost = ys.regret(SMALL, "random", **options)
        table = ys.compare(SMALL, ["random", "greedy"], luck_free=True, **options).table
        frames = lost.habits(999), lost.worst(10**6), lost.by_turn, lost.by_decision, table
        return lost.total, lost.total.high, *(frame.to_csv() for frame in frames)

    expected = figures(workers=1)
    if split == "threads":
        monkeypatch.setattr(Pace, "task_size", lambda *_: 777)
        assert figures(workers=3) == expected
    else:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            assert figures(executor=pool) == expected


def test_sums_of_large_losses_are_exact():
    losses = np.random.default_rng(1).integers(2**47, size=(2, 40_000))
    rows = np.array([*losses.tolist(), [1] * 40_000], object)
    assert LossSums.of(list(losses)).products == (rows @ rows.T).tolist()


class Faultless(type(ys.bot("optimal"))):
    """With a method of its own, it is not known to be optimal."""

    def worth(self, cards):
        return super().worth(cards)


def test_a_sample_without_mistakes_does_not_look_exact():
    lost = ys.regret(SMALL, Faultless(), games=1000, seed=1)
    assert lost.total.low == lost.total == 0 < lost.total.high
    assert lost.mean.low < lost.mean == ys.solve(SMALL).expected_score
    assert lost.habits().empty and lost.worst().empty and "exact" not in repr(lost)
    assert "no habit" in lost.plot_habits().get_title()
    assert ys.regret(SMALL, "greedy", games=1, seed=1).total.high == np.inf


def test_rare_mistakes_of_very_different_sizes_are_covered():
    class Slips(ys.bots.Optimal):
        def keep(self, turn):
            odd = (turn.dice == (1, 1, 2, 2, 3)).all(axis=1) | (turn.dice == 6).all(axis=1)
            return super().keep(turn) & ~(odd & (turn.number == 0))[:, None]

    rules = only("yacht", "sixes", "yatzy")
    exact = ys.regret(rules, Slips).total
    totals = [ys.regret(rules, Slips, games=300, seed=seed).total for seed in range(40)]
    assert sum(0 <= total.low <= exact <= total.high for total in totals) >= 38


@pytest.mark.parametrize("option", [{"seed": 0}, {"executor": object()}])
def test_options_of_a_sample_need_games(option):
    with pytest.raises(ys.YatzyError, match=f"no use for {next(iter(option))}=.*games="):
        ys.regret(SMALL, "greedy", **option)


class Unready(KeepHigh):
    def prepare(self, rules):
        raise AssertionError("the refusal must come first")


LUCK_FREE = {
    "compare": lambda rules, bot, **o: ys.compare(rules, [bot], **o),
    "sweep": lambda rules, bot, **o: ys.sweep(rules, bot, {"lowest": [4]}, **o),
    "tune": lambda rules, bot, **o: ys.tune(rules, bot, {"lowest": (3, 5)}, budget=3, **o),
}


def test_rules_too_large_to_solve_are_refused_at_once(monkeypatch):
    monkeypatch.setattr(memory, "usable_bytes", lambda: 10**8)
    with pytest.raises(ys.YatzyError, match="regret prices .* solving maxi_yatzy needs .* GB"):
        ys.regret("maxi_yatzy", Unready(), games=10)
    for call in LUCK_FREE.values():
        with pytest.raises(ys.YatzyError, match="luck_free prices .* solving maxi_yatzy needs"):
            call("maxi_yatzy", Unready(), luck_free=True)
        with pytest.raises(ys.YatzyError, match="luck_free must be True or False"):
            call(SMALL, Unready(), luck_free="no")


def test_a_luck_free_comparison():
    bots, options = ["par", "greedy", "par"], {"games": 4000, "seed": 1, "start": LATE}
    luck_free = ys.compare("yahtzee", bots, luck_free=True, **options)
    plain = ys.compare("yahtzee", bots, **options)
    means = {bot: ys.regret("yahtzee", bot, **options).mean for bot in bots[:2]}
    for bot, mean in means.items():
        row = luck_free.table.loc[bot]
        assert (row["mean"], row["mean_low"], row["mean_high"]) == (mean, mean.low, mean.high)
        assert row["below_optimum"] == ys.solve("yahtzee").value(LATE) - mean
    others = ["std", "median", "bonus_rate"]
    assert luck_free.table[others].equals(plain.table[others])
    gap, (par, greedy) = luck_free.difference(*means), means.values()
    assert gap == pytest.approx(par - greedy)
    assert abs(par.stderr - greedy.stderr) < gap.stderr < par.stderr + greedy.stderr
    exact = [ys.evaluate("yahtzee", bot, start=LATE).mean for bot in means]
    assert_near(gap, exact[0] - exact[1])
    assert luck_free.difference("par", "par #2").high == 0
    assert [bar.get_width() for bar in luck_free.plot().patches] == [par, par, greedy]
    assert "luck taken out" in repr(luck_free) and "luck" not in repr(plain)


def test_a_luck_free_sweep_and_tuning():
    options = {"games": 2000, "seed": 1}
    grid = {"lowest": [3, 5], "rolls": [1, 3]}
    luck_free = ys.sweep(SMALL, KeepHigh(), grid, luck_free=True, **options)
    for row in luck_free.itertuples():
        mean = ys.regret(SMALL.replace(rolls=row.rolls), KeepHigh(row.lowest), **options).mean
        assert (row.mean, row.mean_low) == (mean, mean.low)
    assert luck_free["std"].equals(ys.sweep(SMALL, KeepHigh(), grid, **options)["std"])
    bounds, options = {"enough": (2, 4)}, options | {"budget": 4}
    tuned = ys.tune(SMALL, "bonus_chaser", bounds, luck_free=True, **options)
    assert_near(tuned.score, ys.evaluate(SMALL, tuned.bot).mean)
    assert tuned.score.stderr < ys.tune(SMALL, "bonus_chaser", bounds, **options).score.stderr / 1.5


@pytest.mark.more
def test_the_plain_bots_ten_habits_hold_half_of_its_loss():
    lost = ys.regret("yahtzee", Plain, games=2000, seed=1)
    habits = lost.habits()
    assert_near(lost.mean, PLAIN_MEAN)
    assert len(habits) == 10 and habits["share"].sum() >= 0.5
    assert list(habits["habit"][:2]) == [
        "keeps a pair whose upper box is filled, where one die is best",
        "keeps two pairs, where a pair is best",
    ]
    assert (
        ys.variant("yahtzee").upper_boxes[int(habits["example"][0][12]) - 1] not in habits.open[0]
    )
    assert habits["habit"][0] in repr(lost)


def test_shapes_in_words():
    shapes = {
        "": "nothing",
        "6": "one die",
        "56": "two different dice",
        "234": "three in a row",
        "2335": "a pair and two more",
        "12334": "four in a row and one more",
        "22333": "three alike and a pair",
        "112233": "three pairs",
        "111222": "three alike twice",
        "123456": "six in a row",
    }
    assert {dice: shape_of(tuple(map(int, dice))) for dice in shapes} == shapes


@pytest.mark.parametrize("games", [None, 3000])
def test_habits_with_six_dice_and_a_house_box(games):
    class Wasteful(MostCommon):
        def choose(self, turn):
            return np.where(turn.legal, turn.points, 999).argmin(axis=1)

    rules = only("maxi_yatzy", "twos", "sixes").with_box("odd", lambda dice: sum(dice) % 2 * 30)
    habits = ys.regret(rules, Wasteful, games=games, seed=games).habits(999)
    assert {
        "crosses out odd, where an upper box is best",
        "fills an upper box with fewer than four of its face, where odd is best",
        "crosses out an upper box, where the box of a higher face is best",
    } <= set(habits["habit"])
    for habit in habits[habits["move"] == "crosses out odd"].itertuples():
        assert sum(habit.dice) % 2 == 0
