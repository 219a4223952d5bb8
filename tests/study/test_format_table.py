"""Figures as text for a paper."""

import math
import pickle

import pandas as pd
import pytest
from samples import SMALL

import yatzy_sim as ys


def rows_of(latex):
    return [line.removesuffix(r" \\").split(" & ") for line in latex.splitlines() if "&" in line]


@pytest.mark.parametrize(
    ("name", "figures", "cell"),
    [
        ("mean", (168.5012, 168.26, 168.7533), "168.50 [168.26, 168.75]"),
        ("mean", (1180.2, 1141, 1219), "1,180 [1,141, 1,219]"),
        ("mean", (248.4399, 248.4399, 248.4399), "248.4"),
        ("mean", (180, -math.inf, math.inf), "180 ± ?"),
        ("margin", (-0.001, -1.2, 1.2), "0.0 [-1.2, 1.2]"),
        ("bonus_rate", (0.1543, 0.152, 0.1565), "15.43% [15.20, 15.65]"),
        ("bonus_rate", (0, 0, 3.84e-6), "0.00000% [0.00000, 0.00038]"),
        ("bonus_rate", (math.nan,) * 3, ""),
    ],
)
def test_a_figure_and_its_interval_share_a_cell(name, figures, cell):
    frame = pd.DataFrame([figures], columns=[name, f"{name}_low", f"{name}_high"])
    assert ys.format_table(frame).to_numpy().tolist() == [[cell]]


def test_a_column_has_one_number_of_decimals_but_hides_no_small_figure():
    table = ys.format_table(pd.DataFrame({"cost": [12.345, 20, 31.07, 0.002, 1e-13, math.inf]}))
    assert table["cost"].tolist() == ["12.3", "20.0", "31.1", "0.002", "0.0", "∞"]


def test_a_sweeps_settings_are_shown_as_given():
    class Learner(ys.bots.Greedy):
        learning_rate: float = 0.1

    frame = ys.sweep(SMALL, Learner(), {"learning_rate": [0.12345, 2]}, games=50, seed=1)
    table = ys.format_table(frame)
    assert table["learning rate"].tolist() == ["0.12345", "2"]
    assert list(table)[1:] == [
        "mean score",
        "standard deviation",
        "median score",
        "upper bonus rate",
    ]


def test_a_summary_of_bools_is_in_percent():
    frame = pd.DataFrame({"is_late": True, "won": [True, False] * 5000})
    assert rows_of(ys.format_table(ys.summarize(frame, "won", "is_late")).to_latex()) == [
        ["is late", "won (share)", "count"],
        ["yes", r"50.00\% [49.02, 50.98]", "10,000"],
    ]


@pytest.mark.parametrize("contest", [ys.compare, ys.match, ys.round_robin])
def test_a_contests_table_has_one_row_of_headings_and_any_label(contest):
    table = contest(SMALL, {"a_1 50% &co": "greedy", "[b]": "random"}, games=99, seed=1).table
    text = ys.format_table(table)
    assert text.index.equals(table.index)
    headings, first, second = rows_of(text.to_latex())
    assert len(headings) == len(first) == len(second) == 1 + text.shape[1]
    assert r"a\_1 50\% \&co" in first and "{}[b]" in second
    if contest is ys.match:
        assert first[headings.index("win rate")] == r"99.0\% [94.5, 99.8]"


def test_latex_prints_text_letter_for_letter_and_sets_figures_right():
    table = ys.format_table(pd.DataFrame({"who & why": ["$#{~^\\}<x-1"], "gain": [-2.5]}))
    assert table.iloc[0].tolist() == ["$#{~^\\}<x-1", "-2.50"]
    assert table.to_latex().startswith(r"\begin{tabular}{lr}")
    assert rows_of(table.to_latex()) == [
        [r"who \& why", "gain"],
        [r"\$\#\{\textasciitilde{}\textasciicircum{}\textbackslash{}\}$<$x-1", "$-$2.50"],
    ]
    assert table.to_latex(escape=True) == table.to_latex() != table.to_latex(escape=False)


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table[["bot", "win rate"]],
        lambda table: table["win rate"],
        lambda table: table.set_index(["bot", "rolls"]),
        lambda table: table.pivot(index="bot", columns="rolls", values="win rate"),
        lambda table: table.pivot(index="bot", columns="rolls"),
        lambda table: table.T,
        lambda table: pd.concat([table, table]),
        lambda table: pickle.loads(pickle.dumps(table)),
    ],
)
def test_a_table_is_still_escaped_after_it_is_reshaped(change):
    frame = pd.DataFrame({"bot": ["a_b", "c"], "rolls": [2, 3], "win_rate": [0.125, 0.5]})
    latex = change(ys.format_table(frame)).to_latex()
    assert r"12.5\%" in latex and "a_b" not in latex and "nan" not in latex.lower()


def test_pandas_options_take_effect(tmp_path):
    table = ys.format_table(ys.odds(SMALL))
    table.to_latex(tmp_path / "a.tex", columns=["chance"], index=False, caption="Odds")
    latex = (tmp_path / "a.tex").read_text()
    assert r"\caption{Odds}" in latex and "chance \\\\" in latex and "&" not in latex


@pytest.mark.parametrize("frame", [{"mean": [1]}, pd.DataFrame([[1, 2]], columns=["a", "a"])])
def test_what_is_no_plain_frame_is_refused(frame):
    with pytest.raises(ys.YatzyError, match="expected a frame|one name"):
        ys.format_table(frame)
