"""The intervals of `precision=` and the paired bonus rate hold the truth. `-s` prints how often."""

import numpy as np
import pytest
from samples import SMALL, KeepHigh, MostCommon, only
from scipy import stats

import yatzy_sim as ys

pytestmark = pytest.mark.more

RUNS = 400
# About one game in 650 wins it, so a fifth of all runs lack it in their first 1,000 games.
JACKPOT = only("yacht", "ones", rolls=1).with_box("jackpot", lambda x: 1000 * (len(set(x)) == 1))
UPPER = only("yatzy", "fours", "sixes", bonus_threshold=26)


class Hasty(MostCommon):
    """It throws away four sixes in a game's first roll, which is one game in 311."""

    def keep(self, turn):
        slips = (turn.counts[:, 5] == 4) & (turn.number == 0) & (turn.rolls_left == 2)
        return super().keep(turn) & ~slips[:, None]


def assert_covers(truth, estimates):
    covered = sum(x.low <= truth <= x.high for x in estimates)
    print(f"truth {truth:.4f}, covered in {covered / len(estimates):.1%} of {len(estimates)}")
    assert covered >= stats.binom.ppf(0.001, len(estimates), 0.95)


def assert_covers_within(precision, truth, estimates):
    assert all(x - precision <= x.low and x.high <= x + precision for x in estimates)
    assert_covers(truth, estimates)


@pytest.mark.parametrize(
    ("rules", "precision"),
    [(SMALL, 1.2), (JACKPOT, 0.3), (JACKPOT, 3)],
    ids=["ordinary", "jackpot-0.3", "jackpot-3"],
)
def test_the_mean(rules, precision):
    options = {"precision": precision, "workers": 1, "keep_games": False}
    runs = [ys.simulate(rules, MostCommon, seed=seed, **options) for seed in range(RUNS)]
    exact = ys.evaluate(rules, MostCommon)
    needed = (1.96 * exact.distribution.std / precision) ** 2
    print(f"played {np.mean([run.games for run in runs]):,.0f}, needed {needed:,.0f}")
    assert_covers_within(precision, exact.mean, [run.mean for run in runs])


@pytest.mark.parametrize(
    ("other", "precision", "luck_free"),
    [(KeepHigh(4), 1, False), (KeepHigh(4), 0.5, True), (Hasty(), 0.15, False)],
    ids=["ordinary", "luck_free", "seldom_differ"],
)
def test_a_difference(other, precision, luck_free):
    bots = {"a": MostCommon(), "b": other}
    a, b = (ys.evaluate(UPPER, bot).mean for bot in bots.values())
    options = {"precision": precision, "luck_free": luck_free, "workers": 1}
    runs = (ys.compare(UPPER, bots, seed=seed, **options) for seed in range(RUNS))
    assert_covers_within(precision, a - b, [run.difference(*bots) for run in runs])


def bonus_differences(rules, other, games):
    bots = {"a": MostCommon(), "b": other}
    runs = (ys.compare(rules, bots, games=games, seed=seed, workers=1) for seed in range(RUNS))
    return [run.difference(*bots, value="bonus_rate") for run in runs]


@pytest.mark.parametrize(
    ("other", "games"),
    [(KeepHigh(4), 1000), (Hasty(), 300), (Hasty(), 3000)],
    ids=["ordinary", "seldom_differ-300", "seldom_differ-3000"],
)
def test_the_paired_bonus_rate(other, games):
    a, b = (ys.evaluate(UPPER, bot).bonus_rate for bot in (MostCommon(), other))
    assert_covers(a - b, bonus_differences(UPPER, other, games))


def test_the_paired_bonus_rate_of_columns():
    """Columns have no exact rate, so a far longer run stands for the truth."""
    rules = UPPER.replace(columns=[{"name": "left"}, {"name": "right"}])
    bots = MostCommon(), KeepHigh(4)
    a, b = (ys.simulate(rules, bot, games=500_000, seed=RUNS).bonus_rate for bot in bots)
    assert_covers(a - b, bonus_differences(rules, KeepHigh(4), 300))
