"""Plots of what `summarize` returns, and legends that cover nothing."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from samples import SMALL, cases

import yatzy_sim as ys

# The first turn lacks the first box.
TURNS = pd.DataFrame(
    {
        "turn": [1, 1, 2, 2, 2, 2],
        "box": pd.Categorical(list("aazzaa"), ["z", "a", "unused"]),
        "final_bonus": [True, False, True, True, False, False],
        "hit_rate": [1, 2, 3, 4, 5, 7],
    }
)
SHARES = ys.summarize(TURNS, "final_bonus", ["turn", "box"])


def texts(artists):
    return [artist.get_text() for artist in artists]


def test_a_share_is_in_percent_whatever_its_name():
    lines, bars = ys.plots.sweep_lines(SHARES), ys.plots.bars(SHARES.query("turn == 2"))
    assert lines.yaxis.get_major_formatter()(0.5) == "50%"
    assert lines.get_ylabel() == bars.get_xlabel() == "final bonus (share)"
    assert lines.get_title() == "Final bonus (share) by turn and box"
    assert bars.get_title() == "Final bonus (share) by box\nturn 2"
    assert texts(bars.texts) == ["100.0%", "0.0%"]
    assert texts(ys.plots.sweep_heat_map(SHARES).texts) == ["100.0%", "50.0%", "0.0%"]


def test_a_mean_is_not_in_percent_whatever_its_name():
    ax = ys.plots.bars(ys.summarize(TURNS, "hit_rate", "final_bonus"))
    assert (ax.get_xlabel(), texts(ax.texts)) == ("mean hit rate", ["4.67", "2.67"])
    assert texts(ax.get_yticklabels()) == ["False", "True"]


def test_categories_keep_their_order_though_the_first_group_lacks_one():
    lines = ys.plots.sweep_lines(SHARES, x="box", by="turn")
    assert texts(lines.get_xticklabels()) == ["z", "a"]
    assert [line.get_xydata().tolist() for line in lines.lines] == [[[1, 0.5]], [[0, 1], [1, 0]]]
    assert texts(ys.plots.bars(SHARES, x="box", by="turn").get_yticklabels()) == ["z", "a"]
    assert texts(ys.plots.sweep_heat_map(SHARES, x="box").get_xticklabels()) == ["z", "a"]


def test_rows_that_the_caller_has_sorted_stay_so():
    ranked = SHARES.query("turn == 2").sort_values("final_bonus")
    assert texts(ys.plots.bars(ranked).get_yticklabels()) == ["a", "z"]


def test_a_point_without_an_interval_does_not_look_exact():
    ax = ys.plots.sweep_lines(ys.summarize(TURNS[1:], "hit_rate", "turn"))
    _, stroke, hollow = ax.collections
    assert stroke.get_segments()[0][:, 0].tolist() == [2, 2]
    assert hollow.get_offsets().tolist() == [[1, 2]] and "hollow" in ax.get_title()


def test_the_title_names_the_game_that_was_picked_from_a_sweep():
    frame = ys.sweep({"a": SMALL, "b": SMALL}, ["greedy", "random"], games=20, seed=1)
    assert ys.plots.bars(frame.query("rules == 'b'")).get_title().startswith("each bot playing b\n")


def filled(groups):
    """Lines and bands that leave no corner free. Each panel lies lower than the one before."""
    index = pd.MultiIndex.from_product([range(3), range(groups), range(4)])
    frame = index.to_frame(index=False, name=["rolls", "kind_of_player", "turn"])
    mean = frame["kind_of_player"] / groups - frame["rolls"]
    return frame.assign(mean=mean, mean_low=mean - 0.3, mean_high=mean + 0.3)


def panels(frame, **options):
    return ys.plots.sweep_lines(frame, x="turn", panel="rolls", **options)


def twice(frame):
    ax = ys.plots.sweep_lines(frame.query("rolls == 0"), x="turn")
    return ys.plots.sweep_lines(frame.query("rolls == 2"), x="turn", ax=ax)


DRAWINGS = {
    "lines": lambda frame: ys.plots.sweep_lines(frame.query("rolls == 0"), x="turn"),
    "bars": lambda frame: ys.plots.bars(frame.query("rolls == 0"), x="turn"),
    "small bars": lambda frame: ys.plots.bars(
        frame.query("rolls == 0"), x="turn", ax=plt.subplots(figsize=(5, 3))[1]
    ),
    "twice": twice,
    "panels": panels,
    "own panels": lambda frame: panels(frame, ax=plt.subplots(3, figsize=(8, 9), sharey=True)[1]),
}


@pytest.mark.parametrize("groups", cases([3, 15], quick=[3]))
@pytest.mark.parametrize("draw", cases(DRAWINGS, quick=["lines", "bars", "panels", "own panels"]))
def test_a_legend_covers_no_data(draw, groups):
    figure = np.ravel(draw(filled(groups)))[0].figure
    figure.canvas.draw()
    legends = [ax.get_legend() for ax in figure.axes if ax.get_legend()]
    assert legends
    for legend in legends:
        box = legend.get_window_extent()
        assert len(legend.get_texts()) >= groups
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max)
        for ax in figure.axes:
            drawn = [x.get_window_extent() for x in (*ax.lines, *ax.patches, *ax.texts)]
            drawn += [x.get_datalim(ax.transData).transformed(ax.transData) for x in ax.collections]
            assert not box.count_overlaps(drawn)


def test_many_lines_all_differ_in_colour():
    assert len({line.get_color() for line in DRAWINGS["lines"](filled(15)).lines}) == 15
