"""How often `summarize` and `quantile_interval` hold exact values. `-s` prints the shares."""

import functools
import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import yatzy_sim as ys

RUNS = 2000
FIVE_ALIKE = [face * 5 for face in "123456"]


@functools.cache
def exact():
    return ys.evaluate("yatzy", "most_common")


@pytest.fixture(scope="module")
def turns():
    return ys.simulate("yatzy", "most_common", games=200 * RUNS, seed=1).turns()


@pytest.fixture(scope="module")
def questions(turns):
    """By name: the rows, their values, and the exact mean of those."""
    rows, truth = turns, exact()
    last, boxes = rows["turn"] == 15, truth.boxes
    every = rows["turn"] > 0
    with_bonus = truth.distribution_given(bonus=True).mean
    return {
        "total": (last, rows["total"], truth.mean),
        "points in sixes": (rows["box"] == "sixes", rows["points"], boxes.at["sixes", "mean"]),
        "points in yatzy": (rows["box"] == "yatzy", rows["points"], boxes.at["yatzy", "mean"]),
        "final total, by turn": (every, rows["final_total"], truth.mean),
        "points, by turn": (every, rows["points"], boxes["mean"].mean()),
        "bonus": (last, rows["final_bonus"], truth.bonus_rate),
        "final bonus, by turn": (every, rows["final_bonus"], truth.bonus_rate),
        "zero, by turn": (every, rows["points"] == 0, boxes["zero_rate"].mean()),
        "bonus paid, by turn": (every, rows["upper_bonus"] > 0, truth.bonus_rate / 15),
        "rare: 280 or more": (every, rows["final_total"] >= 280, truth.distribution.at_least(280)),
        "rare: served five alike": (every, rows["first_roll"].isin(FIVE_ALIKE), 6**-4),
        # The dice of a turn tell nothing of the earlier ones, so these rows can be picked freely.
        "a six, in some turns": (
            rows["total"].shift(fill_value=0).where(rows["turn"] > 1, 0) < 60,
            rows["first_roll"].str.contains("6"),
            1 - (5 / 6) ** 5,
        ),
        "total, given the bonus": (rows["final_bonus"], rows["final_total"], with_bonus),
    }


def coverage(table, truth):
    return ((table["x_low"] <= truth) & (truth <= table["x_high"])).mean()


@pytest.mark.more
@pytest.mark.parametrize("games", [2, 5, 20, 200])
def test_questions_about_real_games(games, turns, questions):
    game = turns["game"]
    for name, (rows, values, truth) in questions.items():
        frame = pd.DataFrame({"game": game, "x": values})[rows & (game < games * RUNS)]
        share = coverage(ys.summarize(frame.assign(run=frame.game // games), "x", "run"), truth)
        print(f"{games} games, {name}: {share:.1%}")
        assert share >= 0.93, name
        assert share <= 0.97 or games < 200 or name.startswith("rare"), name


@pytest.mark.parametrize("count", [1, 2, 3, 5, 10, 30, 100, 1000])
def test_a_share_of_independent_rows_at_every_true_chance(count):
    hits = np.arange(count + 1)
    frame = pd.DataFrame({"hits": hits.repeat(count), "x": (hits[:-1] < hits[:, None]).ravel()})
    table = ys.summarize(frame, "x", "hits")
    chances = np.concatenate([np.geomspace(1e-5, 0.5, 300), 1 - np.geomspace(1e-5, 0.5, 300)])
    holds = (table["x_low"].values <= chances[:, None]) & (
        chances[:, None] <= table["x_high"].values
    )
    shares = (stats.binom.pmf(hits, count, chances[:, None]) * holds).sum(axis=1)
    print(f"{count} rows: at least {shares.min():.1%}")
    assert shares.min() >= 0.92  # Wilson's interval dips below 95% at some chances


@pytest.mark.parametrize("share", [False, True])
def test_games_of_unequal_length_whose_rows_have_much_in_common(share):
    random, games = np.random.default_rng(1), 50
    game = np.arange(games * RUNS).repeat(random.integers(1, 16, games * RUNS))
    x = random.normal(size=games * RUNS)[game] + random.normal(size=len(game))
    frame = pd.DataFrame({"game": game, "run": game // games, "x": x > 1 if share else x})
    truth = stats.norm.sf(1 / math.sqrt(2)) if share else 0
    covered = coverage(ys.summarize(frame, "x", "run"), truth)
    print(f"covered in {covered:.1%}")
    assert 0.935 <= covered <= 0.97
    assert coverage(ys.summarize(frame.drop(columns="game"), "x", "run"), truth) < 0.8


@pytest.mark.more
@pytest.mark.parametrize("games", [5, 30, 200, 5000])
def test_quantiles(games):
    truth, random = exact().distribution, np.random.default_rng(1)
    draws = random.multinomial(games, truth.pmf, RUNS)
    samples = [ys.Distribution(dict(zip(truth.pmf.index, x, strict=True))) for x in draws]
    for q in (0.01, 0.25, 0.5, 0.9):
        ends = [sample.quantile_interval(q) for sample in samples]
        share = np.mean([low <= truth.quantile(q) <= high for low, high in ends])
        print(f"{games} games, quantile {q}: {share:.1%}")
        assert share >= 0.94


def test_a_quantiles_interval_has_the_textbooks_ranks():
    hundred = ys.Distribution.of(range(1, 101))
    assert hundred.quantile_interval(0.5) == (40, 61)
    assert hundred.quantile_interval(0) == (-math.inf, 1)
    assert hundred.quantile_interval(0.99) == (97, math.inf)
    assert ys.Distribution({1: 0.25, 7: 0.75}).quantile_interval(0.5) == (7, 7)
    with pytest.raises(ys.YatzyError, match="from 0 to 1"):
        hundred.quantile_interval(50)
