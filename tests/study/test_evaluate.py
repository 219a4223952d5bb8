import numpy as np
import pytest
from samples import (
    MOST_COMMON_BONUS,
    MOST_COMMON_MEAN,
    MOST_COMMON_STD,
    SMALL,
    MostCommon,
    Satisfied,
    assert_fits,
    assert_same,
    cases,
    only,
)

import yatzy_sim as ys
from yatzy_sim.dice import DiceSet
from yatzy_sim.support.compiled import table


class RarelyCurious(MostCommon):
    """Reads a new field only in batches that need it, as the contract allows."""

    def keep(self, turn):
        four_twos = turn.counts[:, 1] == 4
        if turn.number < 3 or not four_twos.any():
            return super().keep(turn)
        return super().keep(turn) & ~(four_twos & (turn.bonus_needed % 3 == 0))[:, None]


@pytest.mark.more
def test_most_commons_exact_values():
    exact = ys.evaluate("yatzy", MostCommon())
    figures = exact.mean, exact.distribution.std, exact.bonus_rate
    assert figures == pytest.approx(
        (MOST_COMMON_MEAN, MOST_COMMON_STD, MOST_COMMON_BONUS), abs=1e-6
    )
    assert (exact.games, exact.seed, exact.mean.low) == (None, None, exact.mean.high)
    assert_fits(
        ys.simulate("yatzy", MostCommon(), games=3e5, seed=1).distribution, exact.distribution
    )


@pytest.mark.more
def test_verhoeffs_figures_for_optimal_yahtzee(monkeypatch):
    """His figures come out when ties go to the largest hold; ours go to the smallest."""
    dice = DiceSet(5).tables
    reversed_ties = dice._replace(tuple_rank=table(461 - dice.tuple_rank, np.int64))
    rules = ys.variant("yahtzee").replace(joker="free")
    monkeypatch.setattr(DiceSet, "tables", property(lambda _: reversed_ties))
    exact = ys.evaluate(rules, "optimal")
    totals = exact.distribution
    assert totals.mean == pytest.approx(254.5896095, abs=1e-6)
    assert totals.std == pytest.approx(59.6117, abs=5e-5)
    assert totals.quantile(0.5) == 248
    assert exact.bonus_rate == pytest.approx(0.6812, abs=5e-5)
    assert 1 - exact.boxes.loc["yatzy", "zero_rate"] == pytest.approx(0.3374, abs=5e-5)
    tails = [totals.at_least(score) for score in (200, 250, 300)]
    assert tails[:2] == pytest.approx([0.863584, 0.483683], abs=5e-7)
    assert 0.143265 <= tails[2] < 0.143266  # 0.1432658, which the source gives cut off


@pytest.mark.more
def test_published_figures_for_optimal_yatzy():
    exact = ys.evaluate("yatzy", "optimal")
    assert (round(exact.distribution.std, 1), exact.distribution.quantile(0.5)) == (38.5, 249)
    assert round(exact.bonus_rate, 2) == 0.90


class AsksOptimal(MostCommon):
    """Sees its card only through another bot's estimate."""

    def keep(self, turn):
        return turn.dice > (ys.bot("optimal").worth(turn) % 6)[:, None]


@pytest.mark.parametrize(
    "bot", ["greedy", "bonus_chaser", Satisfied(), RarelyCurious(), AsksOptimal()], ids=str
)
@pytest.mark.parametrize("points", [{}, {"fours": 12, "yatzy": 50}], ids=["empty", "begun"])
def test_simulations_agree_over_whole_distributions(bot, points):
    start = ys.Card(SMALL, points)
    exact = ys.evaluate(SMALL, bot, start=start)
    sampled = ys.simulate(SMALL, bot, games=200_000, seed=1, start=start)
    assert_fits(sampled.distribution, exact.distribution)
    assert_fits(sampled.upper_distribution, exact.upper_distribution)
    assert_fits(sampled.distribution_given(bonus=True), exact.distribution_given(bonus=True))
    # Over four standard errors for the widest box.
    assert np.allclose(sampled.boxes, exact.boxes, atol=[0.2, 0.005, 0.02], equal_nan=True)


@pytest.mark.parametrize("rules", cases(["generala", "yacht_dice"], quick=["generala"]))
def test_any_number_of_workers_gives_the_same_digits(rules):
    assert_same(*(ys.evaluate(rules, "greedy", workers=n) for n in (1, 3)))


@pytest.mark.parametrize("call", [ys.evaluate, ys.regret])
def test_totals_and_random_numbers_are_refused(call):
    class Late(MostCommon):
        def keep(self, turn):
            return turn.dice > (turn.total[:, None] % 5 if turn.number == 5 else 3)

    for bot, cause in (("random", "random"), (Late, "totals"), (ys.bots.Target(99), "totals")):
        with pytest.raises(ys.YatzyError, match=f"reads {cause}.*Use simulate"):
            call(SMALL, bot)


def test_an_exact_result_has_no_games():
    with pytest.raises(ys.YatzyError, match="Use simulate"):
        ys.evaluate(SMALL, "greedy").replay(0)


@pytest.mark.parametrize("bot", [MostCommon(), Satisfied(), "greedy", "optimal"], ids=str)
@pytest.mark.parametrize("rules", [SMALL, "generala"], ids=["small", "generala"])
def test_regret_adds_up_to_the_distance_from_the_optimum(rules, bot):
    lost, gap = ys.regret(rules, bot), ys.solve(rules).expected_score - ys.evaluate(rules, bot).mean
    sums = lost.total, lost.by_turn.sum(), lost.by_decision.sum(), lost.worst(10**6)["cost"].sum()
    assert sums == pytest.approx([gap] * 4, abs=1e-7)


def test_a_habit_is_priced_as_the_adviser_prices_it():
    class Hasty(MostCommon):
        def keep(self, turn):
            return turn.dice > 0

    rules = only("yacht", "chance")
    worst = ys.regret(rules, Hasty).worst(5)
    assert worst["cost"].is_monotonic_decreasing
    assert np.allclose(worst["cost"], worst["frequency"] * worst["loss"])
    for habit in worst.itertuples():
        advice = ys.solve(rules).advise(ys.Card(rules), habit.dice, habit.rolls_left)
        assert (habit.move, habit.open) == ("stop", ("chance",))
        assert habit.best_move == "keep " + ("".join(map(str, advice["keep"][0])) or "nothing")
        assert habit.loss == pytest.approx(advice.set_index("box")["loss"]["chance"])
