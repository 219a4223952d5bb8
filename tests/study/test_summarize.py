"""`summarize` against pandas and textbook formulas."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import yatzy_sim as ys
from yatzy_sim.study import summary


def random_turns(games, seed=1):
    """Games of 1 to 9 rows, in which `x` has much in common."""
    random = np.random.default_rng(seed)
    game = np.arange(games).repeat(random.integers(1, 10, games))
    x = random.normal(size=games)[game] + random.normal(size=len(game))
    box = pd.Categorical.from_codes(random.integers(0, 3, len(game)), ["z", "a", "m", "unused"])
    return pd.DataFrame({"game": game, "box": box, "odd": game % 2 == 1, "x": x, "hit": x > 1})


TURNS = random_turns(300)


def ends(table):
    return table.iloc[0, -3:-1].tolist()


@pytest.mark.parametrize("value", ["x", "hit"])
def test_means_and_counts_are_pandas_own_in_the_order_of_the_categories(value):
    table = ys.summarize(TURNS, value, by=["box", "odd"])
    expected = TURNS.groupby(["box", "odd"], observed=True)[value].agg(["mean", "count"])
    assert list(table) == ["box", "odd", value, f"{value}_low", f"{value}_high", "count"]
    assert table["box"].tolist() == list("zzaamm") and table["box"].dtype == TURNS["box"].dtype
    assert np.allclose(table[[value, "count"]], expected)


def test_independent_rows_without_skew_get_students_interval():
    x = [1, 2, 4, 6, 7]
    expected = stats.ttest_1samp(x, 0).confidence_interval()
    assert ends(ys.summarize(pd.DataFrame({"x": x}), "x")) == pytest.approx(expected)


def test_a_share_of_games_has_the_interval_of_a_results_rate():
    result = ys.simulate("yatzy", "most_common", games=1000, seed=1)
    table = ys.summarize(result.to_frame().eval("won = upper_bonus > 0"), "won")
    assert ends(table) == pytest.approx([result.bonus_rate.low, result.bonus_rate.high])


@pytest.mark.parametrize("x", [[1, 2, 9, 4], [True, False, False, True], [False] * 4, [True] * 4])
def test_repeating_a_games_row_adds_nothing(x):
    games = pd.DataFrame({"x": x}).rename_axis("game")
    assert ends(ys.summarize(games.loc[[0, 1, 2, 3] * 15], "x")) == pytest.approx(
        ends(ys.summarize(games, "x"))
    )


@pytest.mark.parametrize("value", ["x", "hit"])
@pytest.mark.parametrize(
    "change",
    [
        lambda frame: frame,
        lambda frame: frame.sample(frac=1, random_state=1),
        lambda frame: frame.set_index("game"),
        lambda frame: frame.set_index(["box", "game"]),
        lambda frame: frame.set_index("game", drop=False),
        lambda frame: frame.assign(game=frame["game"].map("no. {}".format)),
        lambda frame: frame.convert_dtypes(),
    ],
)
def test_the_form_of_the_frame_and_the_size_of_the_pieces_do_not_matter(value, change, monkeypatch):
    expected = ys.summarize(TURNS, value, "box")
    monkeypatch.setattr(summary, "_ROWS_IN_A_PIECE", 401)
    pd.testing.assert_frame_equal(ys.summarize(change(TURNS), value, "box"), expected)


@pytest.mark.parametrize("value", ["x", "hit"])
def test_rows_with_a_missing_value_or_group_are_left_out(value):
    has_value, has_box = TURNS["box"] != "a", TURNS["game"] > 20
    holes = TURNS.assign(**{value: TURNS[value].where(has_value), "box": TURNS.box.where(has_box)})
    expected = ys.summarize(TURNS[has_value & has_box], value, "box")
    pd.testing.assert_frame_equal(ys.summarize(holes, value, "box"), expected)
    assert list(ys.summarize(TURNS[:0], value, "box")) == list(expected)


def test_small_integers_do_not_overflow():
    frame = pd.DataFrame({"game": np.int8([127] * 3 + [-128]), "x": np.int8([127] * 3 + [-128])})
    pd.testing.assert_frame_equal(ys.summarize(frame, "x"), ys.summarize(frame.astype(int), "x"))


def test_games_that_are_all_alike_do_not_pass_for_exact():
    frame = pd.DataFrame({"kind": [0] * 96 + [1], "x": [0.1] * 96 + [50.1]})
    table = ys.summarize(frame, "x", "kind")
    assert ends(table) == pytest.approx([0.1, 0.1 + 50 * 3.84 / 99.84], abs=0.01)
    assert ends(table[1:]) == ends(ys.summarize(frame[:96] * 0, "x")) == [-np.inf, np.inf]


@pytest.mark.parametrize("kind", [bool, int, float])
@pytest.mark.parametrize("games", [1, 2, 5, 300])
def test_a_shares_interval_has_some_width_between_0_and_1(games, kind):
    frame = TURNS.assign(group=TURNS["game"] // games, hit=TURNS["hit"].astype(kind))
    table = ys.summarize(frame, "hit", ["group", "box"])
    assert table.eval("0 <= hit_low <= hit <= hit_high <= 1 and hit_low < hit_high").all()


@pytest.mark.more
def test_a_long_table_needs_little_memory():
    turns = random_turns(600_000)
    ys.summarize(turns[:9], "hit", "box")  # imports
    tracemalloc.start()
    ys.summarize(turns, "hit", ["box", "odd"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12 * len(turns)


@pytest.mark.parametrize(
    ("frame", "arguments", "cause"),
    [
        (TURNS["x"], ["x"], "expected a frame"),
        (TURNS, ["hti"], "Did you mean 'hit'"),
        (TURNS, ["x", "boxes"], "unknown column 'boxes'"),
        (TURNS, ["box"], "numbers or bools"),
        (TURNS, ["x", TURNS["odd"]], "names of columns"),
        (TURNS, ["x", "x"], "two columns named x"),
        (TURNS.assign(count=1), ["x", "count"], "two columns named count"),
        (TURNS.assign(x=np.inf), ["x"], "infinite"),
        (TURNS.assign(game=np.nan), ["x"], "no game"),
        (TURNS.assign(box=[[1]] * len(TURNS)), ["x", "box"], "cannot be grouped"),
    ],
)
def test_what_has_no_summary_is_refused(frame, arguments, cause):
    with pytest.raises(ys.YatzyError, match=cause):
        ys.summarize(frame, *arguments)
