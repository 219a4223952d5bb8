import numpy as np
import pandas as pd
import pytest
from samples import SMALL, KeepHigh, MostCommon, assert_near, only

import yatzy_sim as ys
from yatzy_sim.bots.optimal import Optimal

DRY = only("yams", "sixes", "minus", "straight", bonus_threshold=12).replace(
    columns=[{"name": "down", "order": "down", "times": 2}, {"name": "dry", "dry": True}]
)
SAVED = only("yacht", "sixes", "full_house", "chance", saved_rolls=2)


class Poor(ys.Planner):
    """Values that have nothing to do with the game."""

    def worth(self, cards):
        return 25 * np.sin(cards.open @ np.arange(1, cards.open.shape[1] + 1) ** 2)


class Exact(Optimal):
    """The solver's values, from a bot that is not known to have them."""

    def worth(self, cards):
        return super().worth(cards)


def luck_free_mean(rules, bot, **options):
    row = ys.compare(rules, [bot], luck_free=True, **options).table.iloc[0]
    return row["mean"], row["mean_low"], row["mean_high"]


@pytest.mark.parametrize("rules", [SMALL, DRY, SAVED], ids=["plain", "dry", "saved"])
def test_a_planner_with_exact_values_judges_as_the_solver_does(rules):
    by_solver, by_planner = (
        ys.regret(rules, "random", games=300, seed=1, judge=judge) for judge in (None, Exact())
    )
    assert (by_solver.judge, by_planner.judge) == (None, "Exact")
    assert by_planner.total == pytest.approx(by_solver.total, abs=1e-6)
    assert by_planner.mean == pytest.approx(by_solver.mean, abs=1e-5)
    pd.testing.assert_frame_equal(by_planner.worst(), by_solver.worst())


@pytest.mark.parametrize("rules", [SMALL, DRY, SAVED], ids=["plain", "dry", "saved"])
def test_a_poor_judge_leaves_the_mean_unbiased(rules):
    lost = ys.regret(rules, "optimal", games=4000, seed=1, judge=Poor())
    assert_near(lost.mean, ys.solve(rules).expected_score)
    assert lost.total > 1


@pytest.mark.more
@pytest.mark.parametrize(("rules", "bot"), [(SMALL, "most_common"), (DRY, "optimal")])
def test_intervals_under_a_poor_judge_cover_the_exact_mean(rules, bot):
    exact = ys.solve(rules).expected_score if bot == "optimal" else ys.evaluate(rules, bot).mean
    means = [ys.regret(rules, bot, games=100, seed=seed, judge=Poor()).mean for seed in range(400)]
    assert np.mean([mean.low <= exact <= mean.high for mean in means]) >= 0.95
    # Without the allowance for a slip, which these bots do not have.
    covered = np.mean([abs(mean - exact) <= 1.98 * mean.stderr for mean in means])
    assert covered == pytest.approx(0.95, abs=0.033)  # three standard errors


def test_an_exact_regret_takes_a_judge():
    exact = ys.regret(SMALL, MostCommon(), judge="par")
    assert exact.mean == pytest.approx(ys.evaluate(SMALL, MostCommon()).mean)
    assert_near(ys.regret(SMALL, MostCommon(), games=3000, seed=1, judge="par").total, exact.total)
    assert ys.regret(SMALL, "par", judge="par").total == 0


def test_results_name_the_judge_and_call_no_move_best():
    lost = ys.regret("yams", MostCommon(), games=20, seed=1, judge="par")
    replay = ys.simulate("yams", MostCommon(), games=1, seed=1).replay(0)
    reviewed = ys.review("yams", replay, judge="par")
    options = {"games": 20, "seed": 1, "luck_free": True, "judge": "par"}
    compared = ys.compare("yams", ["greedy", "par"], **options)
    for shown in (lost, reviewed, compared):
        assert "judged by par" in repr(shown)
        plot = shown.plot()
        assert "judged by par" in (plot.get_title() + plot.get_title("left")).replace("\n", " ")
    assert not any(word in f"{lost}{reviewed}".lower() for word in ("best", "optim", "perfect"))
    assert " column" in "".join(lost.habits()["habit"])


def test_a_review_adds_up_under_a_judge():
    result = ys.simulate(DRY, "random", games=5, seed=1)
    for game in range(5):
        reviewed = ys.review(DRY, result.replay(game), judge=Poor())
        start = float(reviewed._expected)
        change = reviewed.luck - reviewed.loss + reviewed.table["revision"].sum()
        assert start + change == pytest.approx(result.replay(game).total)


def test_a_judged_comparison_is_saved_whole(tmp_path):
    options = {"games": 200, "seed": 1, "luck_free": True, "judge": "par"}
    compared = ys.compare(DRY, ["greedy", "random"], **options)
    compared.save(tmp_path / "compared.parquet")
    loaded = ys.load(tmp_path / "compared.parquet")
    assert loaded.judge == "par"
    pd.testing.assert_frame_equal(loaded.table, compared.table)
    means = compared.table["mean"]
    assert compared.difference("greedy", "random") == pytest.approx(means.iloc[0] - means.iloc[1])


def test_optimal_has_its_exact_mean_in_a_luck_free_table():
    table = ys.compare(SMALL, ["optimal", "par"], games=200, seed=1, luck_free=True).table
    optimum = ys.solve(SMALL).expected_score
    assert set(table.loc["optimal", ["mean", "mean_low", "mean_high"]]) == {optimum}
    swept = ys.sweep(SMALL, "optimal", {"rolls": [3]}, games=200, seed=1, luck_free=True)
    assert set(swept.loc[0, ["mean", "mean_low", "mean_high"]]) == {optimum}


def test_sweep_and_tune_take_a_judge():
    options = {"games": 100, "seed": 1, "luck_free": True, "judge": Poor()}
    swept = ys.sweep(DRY, "greedy", {"rolls": [3]}, **options)
    assert swept["mean"][0] == luck_free_mean(DRY, "greedy", games=100, seed=1, judge=Poor())[0]
    assert "judged by Poor" in repr(
        ys.tune(DRY, KeepHigh(), {"lowest": (2, 6)}, budget=3, **options)
    )


def test_what_cannot_judge_is_refused():
    class Restricted(Poor):
        def allowed(self, turn):
            return turn.points > 0

    class Huge(Poor):
        def worth(self, cards):
            return 1e12 * super().worth(cards)

    for judge in ("most_common", Restricted(), Huge()):
        with pytest.raises(ys.YatzyError, match="cannot be the judge"):
            ys.regret(SMALL, "random", games=10, judge=judge)
    with pytest.raises(ys.YatzyError, match="luck_free=True"):
        ys.compare(SMALL, ["par"], games=10, judge="par")
    with pytest.raises(ys.YatzyError, match="judge="):
        ys.regret(ys.variant("yams").replace(rolls=4), "par", games=10)
