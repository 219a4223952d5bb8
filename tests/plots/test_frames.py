"""Bars and lines from a frame."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import yatzy_sim as ys

FRAME = pd.DataFrame(
    {
        "rolls": [2, 2, 3, 3, 3],
        "bot": ["par", "par", "greedy", "par", "par"],
        "turn": [2, 1, 1, 1, 2],
        "win_rate": [0.2, 0.1, 0.5, 0.3, 0.4],
        "win_rate_low": [0.15, 0.05, np.nan, 0.29, 0.3],
        "win_rate_high": [0.3, 0.2, np.nan, 0.31, 0.5],
    }
)
THREE = FRAME.query("rolls == 3")


def texts(artists):
    return [artist.get_text() for artist in artists]


def test_a_bar_has_its_rows_label_length_and_interval():
    ax = ys.plots.bars(FRAME.query("rolls == 2"), x="turn", value="win_rate")
    assert texts(ax.get_yticklabels()) == ["2", "1"]
    assert [bar.get_width() for bar in ax.patches] == [0.2, 0.1]
    assert np.allclose(
        ax.collections[0].get_segments(), [[(0.15, 0), (0.3, 0)], [(0.05, 1), (0.2, 1)]]
    )
    assert texts(ax.texts) == ["20.0%", "10.0%"]


def test_grouped_bars_stand_at_their_label_in_their_bots_colour():
    ax = ys.plots.bars(THREE, x="turn", value="win_rate", by="bot")
    turns = texts(ax.get_yticklabels())
    drawn = {
        bar.get_width(): (turns[round(bar.get_center()[1])], bar.get_fc()) for bar in ax.patches
    }
    for row in THREE.itertuples():
        color = plt.matplotlib.colors.to_rgba(ys.plots.bot_color(row.bot))
        assert drawn[row.win_rate] == (str(row.turn), color)
    assert texts(ax.get_legend().get_texts()) == ["greedy", "par"]


@pytest.mark.parametrize(
    ("figures", "shown"),
    [
        ([248.44, -2.654, 0.00031, np.nan], ["248.4", "-2.65", "0.0003"]),
        ([3100, 2], ["3,100", "2"]),
    ],
)
def test_a_bars_figure_has_enough_digits_and_a_missing_one_has_no_bar(figures, shown):
    frame = pd.DataFrame({"rule": range(len(figures)), "cost": figures})
    assert texts(ys.plots.bars(frame, value="cost").texts) == shown


def test_a_named_index_serves_where_no_column_does():
    table = pd.DataFrame({"bot": ["a", "b"], "mean": [1, 2]}, pd.Index([1, 2], name="seat"))
    assert ys.plots.bars(table).get_ylabel() == "bot"
    assert ys.plots.bars(table, x="seat").get_ylabel() == "seat"
    assert ys.plots.bars(table[["mean"]]).get_ylabel() == "seat"


def test_a_second_call_leaves_the_earlier_bars_in_their_order():
    ax = ys.plots.bars(pd.DataFrame({"bot": ["a", "b"], "mean": 1}))
    ys.plots.bars(pd.DataFrame({"bot": ["c", "a"], "mean": 2}), ax=ax)
    assert texts(ax.get_yticklabels()) == ["a", "b", "c"]


def test_each_panel_has_its_own_rows_and_a_line_keeps_its_colour():
    frame = FRAME.rename(columns={"bot": "player"})
    two, three = ys.plots.sweep_lines(frame, x="turn", value="win_rate", panel="rolls", title="$$")
    assert [two.get_title(), three.get_title()] == ["rolls 2", "rolls 3"]
    assert two.figure.get_suptitle() == r"\$\$"
    assert [list(line.get_ydata()) for line in two.lines] == [[0.1, 0.2]]
    assert [list(line.get_ydata()) for line in three.lines] == [[0.5], [0.3, 0.4]]
    assert two.lines[0].get_color() == three.lines[1].get_color() != three.lines[0].get_color()
    assert two.get_ylim() == three.get_ylim()


def test_panels_fill_a_grid_or_the_given_axes():
    frame = pd.DataFrame({"rolls": range(5), "turn": 1, "mean": 2.0})
    axes = ys.plots.sweep_lines(frame, panel="rolls")
    assert list(axes) == axes[0].figure.axes and axes.shape == (5,)
    figure, own = plt.subplots(2, 2)
    assert list(ys.plots.sweep_lines(frame[:4], panel="rolls", ax=own)) == figure.axes
    with pytest.raises(ys.YatzyError, match="needs 5 axes, one for each rolls, but has 4"):
        ys.plots.sweep_lines(frame, panel="rolls", ax=own)


@pytest.mark.parametrize("plot", [ys.plots.bars, ys.plots.sweep_lines])
@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (FRAME, {"x": "turn", "by": "bot"}, "several rows have the same turn and bot"),
        (THREE, {"x": "trun"}, "Did you mean 'turn'"),
        (THREE, {"x": "turn", "by": "turn"}, "named twice"),
        (THREE, {"value": "bot"}, "column of numbers"),
        (THREE[:0], {}, "no win_rate to plot"),
        ({"turn": [1]}, {}, "expected a frame"),
    ],
)
def test_a_frame_that_cannot_be_drawn_is_refused(plot, frame, options, message):
    with pytest.raises(ys.YatzyError, match=message):
        plot(frame, **{"value": "win_rate", **options})
