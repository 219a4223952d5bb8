"""Plots and displays of a card with columns and a penalty."""

import json

import matplotlib.pyplot as plt
import numpy as np
import pytest
from samples import only

import yatzy_sim as ys

COLUMNS = [{"name": "$down$", "order": "down"}, {"name": "double", "times": 2}]
RULES = only("yams", "ones", "twos", "minus", columns=[]).replace(
    columns=COLUMNS, bonus_threshold=7, bonus_points=10
)
OPTIONS = {"games": 400, "seed": 1}


@pytest.fixture(scope="module")
def result():
    return ys.simulate(RULES, "greedy", **OPTIONS)


def legend_of(ax):
    ax.figure.canvas.draw()
    return " | ".join(text.get_text() for text in ax.get_legend().get_texts())


def test_the_bonus_plots_give_each_columns_rate(result):
    rates = list(result.bonus_rates.values())
    assert rates[0] != rates[1]
    assert [bar.get_width() for bar in ys.plots.bonus_rates([result]).patches] == rates
    won = [line for line in ys.plots.bonus_by_turn(result).lines if line.get_label() == "won"]
    assert [line.get_ydata()[-1] for line in won] == pytest.approx(rates)
    assert f"double: bonus won, {rates[1]:.1%}" in legend_of(ys.plots.upper_total(result))


def test_the_split_distribution_has_the_games_that_won_every_bonus(result):
    frame = result.to_frame()
    share = (frame["upper_bonus"] == 3 * RULES.bonus_points).mean()
    won = result.plot().patches[0].get_data()
    assert 0 < share < result.bonus_rate and won.edges[0] < 0
    assert (won.values - won.baseline) @ np.diff(won.edges) == pytest.approx(share, abs=0.005)


def test_a_box_has_one_row_and_a_bar_for_each_column(result):
    ax = ys.plots.box_means(result)
    assert len(ax.get_yticks()) == len(RULES.box_names) // 2
    assert [bar.get_width() for bar in ax.patches] == pytest.approx(list(result.boxes["mean"]))
    assert legend_of(ax) == r"\$down\$ | double"
    assert ax.get_xlim()[0] < result.boxes["mean"].min() < 0


def test_a_comparison_shows_the_columns_and_means_below_zero():
    comparison = ys.compare(RULES, ["greedy", "random"], **OPTIONS)
    assert "bonus in double" in repr(comparison)
    assert comparison.plot().get_xlim()[0] < comparison.table["mean"].min() < 0


def test_a_sweep_of_columns_names_them_in_words():
    frame = ys.sweep(RULES, "greedy", {"columns": [COLUMNS[1:], COLUMNS]}, **OPTIONS)
    ax = ys.plots.sweep_lines(frame, ax=plt.subplots()[1])
    ax.figure.canvas.draw()
    assert ax.get_xticklabels()[0].get_text() == "double ×2"


def test_the_command_line_gives_the_rate_by_column(cli):
    _, out, _ = cli("simulate triple_yahtzee --bot random --games 9 --json")
    assert list(json.loads(out)["bonus_rates"])[1] == "double"
