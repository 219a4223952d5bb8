import collections
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import SMALL, KeepHigh, MostCommon, Satisfied, only
from scipy import stats

import yatzy_sim as ys
from yatzy_sim.estimate import sample_rate
from yatzy_sim.results.result import box_estimates

scores = st.lists(st.integers(0, 60), min_size=2, max_size=200)


@given(scores, st.sampled_from([0, 0.05, 0.25, 0.5, 0.75, 1]), st.integers(-1, 61))
def test_a_distribution_agrees_with_its_sample(sample, q, bar):
    distribution = ys.Distribution(weights=np.bincount(sample))
    assert distribution.mean == pytest.approx(np.mean(sample))
    assert distribution.std == pytest.approx(np.std(sample))
    assert distribution.quantile(q) == np.quantile(sample, q, method="inverted_cdf")
    assert distribution.at_least(bar) == pytest.approx(np.mean(np.array(sample) >= bar))
    assert distribution.pmf.sum() == pytest.approx(1)


def test_intervals_are_students_and_wilsons():
    sample = [3, 5, 5, 9, 14]
    mean = ys.Distribution(weights=np.bincount(sample)).mean
    assert (mean.low, mean.high) == pytest.approx(
        stats.ttest_1samp(sample, 0).confidence_interval()
    )
    for hits in (0, 3, 40):
        rate, wilson = sample_rate(hits / 40, 40), stats.binomtest(hits, 40)
        assert (rate.low, rate.high) == pytest.approx(wilson.proportion_ci(method="wilson"))


def test_an_estimate_is_a_float_with_an_interval():
    estimate = pickle.loads(pickle.dumps(ys.Estimate(168.601, 0.04, 168.52, 168.68)))
    assert (float(estimate), estimate.stderr, f"{estimate:.1f}") == (168.601, 0.04, "168.6")
    assert repr(estimate) == "168.601 (95%: 168.520 to 168.680)"


def test_one_game_claims_no_precision():
    mean = ys.simulate(SMALL, "most_common", games=1, seed=1).mean
    assert (mean.low, mean.high) == (-np.inf, np.inf)


@pytest.mark.more
def test_intervals_cover_the_truth_95_times_in_100():
    """Of 400 seeds, 380 should cover; 365 to 393 is that within about three standard errors."""
    bots = {"a": MostCommon(), "b": Satisfied()}
    a, b = (ys.evaluate(SMALL, bot) for bot in bots.values())
    truths, covered = (a.mean, a.bonus_rate, a.mean - b.mean), np.zeros(3)
    for seed in range(400):
        run = ys.compare(SMALL, bots, games=1500, seed=seed, workers=1)
        found = run.results["a"].mean, run.results["a"].bonus_rate, run.difference("a", "b")
        covered += [x.low <= truth <= x.high for x, truth in zip(found, truths, strict=True)]
    print("covered, of 400:", covered)
    assert ((covered >= 365) & (covered <= 393)).all(), covered


def test_pairing_narrows_the_interval():
    run = ys.compare("yacht", [KeepHigh(lowest=4), KeepHigh(lowest=5)], games=20_000, seed=1)
    unpaired = np.hypot(*(result.mean.stderr for result in run.results.values()))
    assert run.difference(*run.results).stderr < 0.9 * unpaired


@pytest.mark.parametrize("weights", [[], [0, 0], [1, -1, 3], [[1, 2]], [np.nan, 1], ["a"]])
def test_weights_that_are_no_distribution(weights):
    with pytest.raises(ys.YatzyError, match="np.bincount.*Distribution.of"):
        ys.Distribution(weights=weights)


TOTALS = pd.DataFrame({"total": [150, 210, 180], "ann": [150.0, 210, 180]})


@pytest.mark.parametrize(
    "totals",
    [
        [150, 180, 210],
        np.array([150.0, 180, 210]),
        pd.Series([150, 180, 210]),
        pd.Series([150, 210, 180]).sort_values(),
        TOTALS["total"],
        TOTALS["ann"][TOTALS["ann"] > 150],
        TOTALS["ann"].rename_axis("round"),
        pd.Series([150, 180, 210])[1:],
        TOTALS["total"].rename("count"),
    ],
)
def test_totals_are_not_taken_for_weights(totals):
    with pytest.raises(ys.YatzyError, match=r"weights=.*Distribution\.of"):
        ys.Distribution(totals)


def test_weights_from_score_0_go_by_keyword():
    for weights in ([1, 0, 3], pd.Series([1, 0, 3])):
        assert ys.Distribution(weights=weights) == ys.Distribution.of([0, 2, 2, 2])
    assert ys.Distribution(weights=[0.25, 0, 0.75]).games is None
    with pytest.raises(ys.YatzyError, match="once"):
        ys.Distribution({1: 2}, weights=[1, 2])
    with pytest.raises(ys.YatzyError, match="Distribution.of"):
        ys.Distribution()


def test_a_sample_in_floats_does_not_pass_for_exact():
    totals = pd.Series([150, 180, 180, 210])
    sample = ys.Distribution.of(totals)
    assert ys.Distribution(totals.value_counts().reindex(range(100, 300)).fillna(0)).games == 4
    assert ys.Distribution(sample.pmf.loc[180:]).games == 3
    with pytest.raises(ys.YatzyError, match="without normalize"):
        ys.Distribution(totals.value_counts(normalize=True))


@given(st.lists(st.integers(-20, 60), min_size=2, max_size=50))
def test_every_form_of_a_sample_gives_one_distribution(sample):
    series, expected = pd.Series(sample), ys.Distribution.of(sample)
    assert (expected.games, expected.mean) == (len(sample), pytest.approx(np.mean(sample)))
    for values in (series, series.astype(float), series.astype("Int64"), iter(sample)):
        assert ys.Distribution.of(values) == expected
    counts = series.value_counts(), collections.Counter(sample), series.value_counts().sort_index()
    for weights in (*counts, series.astype("Int64").value_counts(), expected.pmf):
        found = ys.Distribution(weights)
        assert (found, found.games, hash(found)) == (expected, len(sample), hash(expected))
    assert ys.Distribution(weights=pd.Series(1, index=sample)) == expected
    shares = ys.Distribution(expected.pmf.to_dict())
    assert (shares.games, shares.mean) == (None, pytest.approx(expected.mean))
    assert shares.quantile(0.5) == expected.quantile(0.5)


def test_a_results_pmf_gives_its_distribution_back():
    sampled = ys.simulate("yacht", "most_common", games=1000, seed=1)
    for result in (sampled, ys.evaluate(SMALL, "most_common")):
        mean = ys.Distribution(result.distribution.pmf).mean
        assert (mean, mean.low) == pytest.approx((result.mean, result.mean.low))
    high = ys.Distribution(sampled.distribution.pmf.loc[120:])
    assert high.mean == pytest.approx(sampled.scores[sampled.scores >= 120].mean())
    with pytest.raises(ys.YatzyError, match="Distribution.of"):
        ys.Distribution(sampled.to_frame()["total"])


@pytest.mark.parametrize("scores", [[1.5, 2], [1, np.nan], [1, np.inf], ["a", "b"], [1, None]])
def test_scores_must_be_whole_numbers(scores):
    for make in (ys.Distribution.of, lambda x: ys.Distribution(pd.Series([1, 2], x))):
        with pytest.raises(ys.YatzyError, match="whole numbers"):
            make(scores)


@pytest.mark.parametrize("values", [[], 5, {1: 2}, [[1, 2]], [[1], [1, 2]], "12"])
def test_values_that_are_no_sample(values):
    with pytest.raises(ys.YatzyError, match="a list of whole numbers"):
        ys.Distribution.of(values)


@pytest.mark.parametrize("sample", [[7], [7, 7], [7] * 10, [7, 9], [7, 9] * 5, [0] * 1000])
def test_no_sampled_figure_looks_exact(sample):
    found = ys.Distribution(weights=np.bincount(sample))
    for figure in (found.mean, found.std, found.at_least(0), found.at_least(8)):
        assert figure.low <= figure <= figure.high and figure.low < figure.high
        assert "(" in repr(figure)
    assert found.mean.stderr > 0 and found.std.stderr > 0
    assert repr(found.mean) in repr(found) and repr(found.std) in repr(found)


def test_equal_games_do_not_pass_for_certainty():
    rules, run = only("yacht", "yatzy", rolls=1), {"games": 10, "seed": 1}
    result = ys.simulate(rules, "random", **run)
    assert not result.scores.any()
    assert repr(result).count("too few different games") == 2
    mean, _ = box_estimates(result)["yatzy"]
    assert (mean.low, mean.high) == (0, 50 * sample_rate(0, 10).high)
    table = ys.match(rules, ["random", "greedy"], **run).table
    for name in ("win_rate", "tie_rate", "mean", "margin"):
        assert (table[f"{name}_low"] < table[f"{name}_high"]).all()
    plot = ys.compare(rules, ["random"], **run).plot()
    assert [text.get_text() for text in plot.texts] == ["0 ± ?"]


def test_a_box_filled_at_the_start_is_exact():
    result = ys.simulate(SMALL, "random", games=10, seed=1, start={"ones": 3})
    assert [(x.low, x.high) for x in box_estimates(result)["ones"]] == [(3, 3), (0, 0)]


def test_only_the_same_bot_differs_by_exactly_nothing(tmp_path):
    """`b` stops at a large straight and `a` does not, but none turns up in these games."""
    bots = {"a": Satisfied(enough=50), "b": Satisfied(enough=40), "c": Satisfied(enough=50)}
    comparison = ys.compare(only("kniffel", "large_straight", "chance"), bots, games=10, seed=2)
    comparison.save(tmp_path / "a.parquet")
    for found in (comparison, ys.load(tmp_path / "a.parquet")):
        other, same = found.difference("a", "b"), found.difference("a", "c")
        assert -70 < other.low < other == 0 < other.high < 70
        assert same.low == same.high == 0
        assert (found.table["behind_best_high"] > 0).tolist() == [False, True, False]
        assert found.table["within_noise"].all()


@pytest.mark.more
@pytest.mark.parametrize(
    ("rules", "bot"),
    [
        ("yacht", "most_common"),
        ("yatzy", "most_common"),
        ("yatzy", "random"),
        ("yahtzee", "cheat_sheet"),
        ("yahtzee", "most_common"),  # the longest tail: a few games win extra bonuses
    ],
)
def test_the_deviations_interval_covers_the_truth(rules, bot):
    """1,000 samples of each size, so a share is good to about 0.015. `-s` prints them."""
    scores, rng = ys.simulate(rules, bot, games=30_000, seed=1).scores, np.random.default_rng(1)
    truth, covered = scores.std(), {}
    for games in (10, 20, 30, 100, 1000):
        found = [ys.Distribution.of(x).std for x in rng.choice(scores, (1000, games))]
        covered[games] = float(np.mean([x.low <= truth <= x.high for x in found]))
    print(rules, bot, covered)
    assert min(covered.values()) >= 0.93 and max(covered.values()) <= 0.99
    assert 0.93 <= covered[1000] <= 0.98


def test_outlines_are_labelled_by_what_differs():
    def labels(*changes):
        usual = {"rules": "yacht", "bot": "random", "games": 20, "seed": 1}
        ax = ys.plots.distributions(ys.simulate(**usual | change) for change in changes)
        texts = [" ".join(text.get_text().split()) for text in ax.get_legend().get_texts()]
        assert all("±" in text for text in texts)
        return [text.partition(": mean")[0].removeprefix("random, ") for text in texts]

    yacht, names = ys.variant("yacht"), ["yatzy", "yahtzee", "yacht"]
    assert labels(*({"rules": name} for name in names)) == names
    assert labels({}, {"bot": "most_common", "seed": 2}) == ["random", "most_common"]
    assert labels({}, {"rules": yacht.replace(rolls=2)}) == ["rolls 3", "rolls 2"]
    assert labels({}, {"rules": yacht.without("ones")}) == ["12 boxes", "11 boxes"]
    assert labels({}, {"rules": yacht.with_box("ones", sum)}) == ["random", "changed"]
    assert labels({}, {"start": {"ones": 3}}) == ["from an empty card", "from ones 3"]
    assert labels({}, {"games": 30}) == ["20 games", "30 games"]
    assert labels({}, {"seed": 2}) == ["seed 1", "seed 2"]
    assert labels({}, {}) == ["random", "random #2"]
