"""Intervals hold the truth also where a run often lacks a rare, large slip. `-s` prints shares."""

import runpy

import numpy as np
import pytest
from samples import ROOT, MostCommon, cases, only
from scipy import stats

import yatzy_sim as ys

SHORT = only("yacht", "ones", "sixes", "yatzy")


def with_slip(base, turns, faces):
    class Slips(base):
        """In some turns, it wastes five alike of some faces on the box that pays least."""

        def choose(self, turn):
            slips = (turn.counts[:, np.array(faces) - 1] == 5).any(axis=1) & (turn.number in turns)
            least = np.where(turn.legal, turn.points, np.inf).argmin(axis=1)
            return np.where(slips, least, super().choose(turn))

    return Slips()


def assert_covers(truth, estimates):
    share = np.mean([x.low <= truth <= x.high for x in estimates])
    print(f"truth {truth:.4f}, covered in {share:.1%}")
    assert share >= 0.92


@pytest.mark.slow
def test_the_luck_free_mean_of_par_with_a_slip():
    bot = with_slip(ys.bots.Par, [0], [5, 6])
    runs = (ys.regret("yacht", bot, games=100, seed=seed, workers=1) for seed in range(100))
    assert_covers(ys.evaluate("yacht", bot).mean, (run.mean for run in runs))


@pytest.mark.parametrize("judge", cases([None, "par"], quick=[None]))
def test_a_run_that_lacks_the_slip_allows_for_it(judge):
    """With a slip in every 50th game, one run in eight has none, and looks just like this one."""
    mean = ys.regret("yacht", "par", games=100, seed=1, judge=judge).mean
    assert mean.low < mean - 1  # the slip costs 50 points


@pytest.mark.parametrize("luck_free", cases([False, True], quick=[False]))
def test_the_difference_of_bots_that_seldom_differ(luck_free):
    class Hasty(MostCommon):
        def keep(self, turn):
            is_rare = (turn.counts[:, 4] == 4) & (turn.number == 0) & (turn.rolls_left == 2)
            return super().keep(turn) & ~is_rare[:, None]

    bots = {"a": MostCommon(), "b": Hasty()}
    a, b = (ys.evaluate(SHORT, bot).mean for bot in bots.values())
    options = {"games": 1000, "luck_free": luck_free, "workers": 1}
    runs = (
        ys.compare(SHORT, bots, seed=seed, **options) for seed in range(100 if luck_free else 30)
    )
    assert_covers(a - b, (run.difference(*bots) for run in runs))


@pytest.mark.more
def test_the_margin_of_a_duel_between_bots_that_seldom_differ():
    bots = MostCommon(), with_slip(MostCommon, [0], [1, 6])
    a, b = (ys.evaluate(SHORT, bot).mean for bot in bots)
    runs = (ys.duel(SHORT, *bots, games=100, seed=seed, workers=1) for seed in range(200))
    assert_covers(a - b, (run.margin for run in runs))


@pytest.mark.more
def test_a_long_run_of_the_plain_bot_has_nearly_students_intervals():
    bots = {"plain": runpy.run_path(str(ROOT / "benchmarks/plain_bot.py"))["Plain"](), "par": "par"}
    run = {"games": 5000, "seed": 1}
    gaps = [
        ys.compare("yahtzee", bots, luck_free=x, **run).difference(*bots) for x in (False, True)
    ]
    for figure in (ys.regret("yahtzee", bots["plain"], **run).mean, *gaps):
        students = 2 * stats.t.ppf(0.975, 4999) * figure.stderr
        assert students < figure.high - figure.low < 1.1 * students
