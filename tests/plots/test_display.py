"""Plots and the forms that a notebook shows."""

import contextlib
import io
import re
import types

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from samples import SMALL, KeepHigh

import yatzy_sim as ys

HOSTILE = r"_<script>$\nope$ 'x'"
RULES = SMALL.with_box(HOSTILE, sum).replace(name=HOSTILE)


class Named(KeepHigh):
    note: str = HOSTILE


@pytest.fixture(scope="module")
def made():
    bots, small = {HOSTILE: Named(), "greedy": "greedy"}, {"games": 500, "seed": 1}
    result = ys.simulate(RULES, Named(), **small)
    return {
        "rules": RULES,
        "card": ys.Card(RULES, {HOSTILE: 5}),
        "bot": Named(),
        "result": result,
        "replay": result.replay(0),
        "solution": ys.solve(RULES),
        "regret": ys.regret(RULES, Named()),
        "comparison": ys.compare(RULES, bots, **small),
        "match": ys.match(RULES, bots, **small),
        "late match": ys.match(RULES, bots, start=[{"ones": 2}, {}], **small),
        "duel": ys.duel(RULES, Named(), "greedy", **small),
        "round robin": ys.round_robin(RULES, bots, **small),
        "tuning": ys.tune(RULES, Named(), {"lowest": (1, 6)}, budget=2, **small),
        "sweep": ys.sweep(RULES, Named(), {"note": [HOSTILE, "b"], "lowest": [3, 5]}, **small),
    }


def test_users_text_stays_text_in_html(made):
    for name in made.keys() - {"sweep"}:
        page = made[name]._repr_html_()
        assert "<script>" not in page
        assert "&lt;script&gt;" in page, name
        assert "<script>" in repr(made[name])


def printed(thing, encoding):
    stream = io.TextIOWrapper(io.BytesIO(), encoding)
    with contextlib.redirect_stdout(stream):
        print(thing, flush=True)
    return stream.buffer.getvalue().decode(encoding)


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "ascii"])
def test_our_own_text_prints_in_any_encoding(made, encoding):
    shortened = ys.simulate(SMALL, Named(note="long" * 50), games=1)
    for thing in (*made.values(), shortened):
        assert not re.search(r"\\(u\w{4}|x\w\w)", printed(thing, encoding))


def test_a_replay_reads_as_one_writes_a_game_down(made):
    turns = re.findall(r"(?m)^\d+ +(\d{5} keep \w+, ){0,2}\d{5} +\S+", str(made["replay"]))
    assert len(turns) == len(RULES.box_names)
    assert not re.search(r"keep \w+ ", str(made["replay"]))


def test_users_text_is_escaped_only_where_it_cannot_be_printed():
    rules = SMALL.replace(name="tärning α")
    assert "tärning α" in printed(rules, "utf-8")
    assert r"tärning \u03b1" in printed(rules, "cp1252")


@pytest.fixture
def bars(monkeypatch):
    """The outputs that a notebook would be saved with."""
    monkeypatch.setattr("IPython.get_ipython", lambda: types.SimpleNamespace(kernel=None))
    shown = []

    def display(data, **_):
        shown.append(output := dict(data))
        return types.SimpleNamespace(update=lambda data, **_: output.update(data))

    monkeypatch.setattr("IPython.display.display", display)
    return shown


@pytest.mark.parametrize(
    "work",
    [
        lambda: ys.solve(RULES, cache=False, progress=True),
        lambda: ys.evaluate(SMALL, "greedy", progress=True),
        lambda: ys.tune(SMALL, KeepHigh, {"lowest": (4, 5)}, budget=9, games=9, progress=True),
        lambda: ys.sweep(SMALL, "optimal", {"rolls": [1, 2]}, exact=True, progress=True),
    ],
    ids=["solve", "evaluate", "tune", "sweep"],
)
def test_a_finished_bar_is_full_and_needs_no_kernel(bars, work):
    work()
    assert {tuple(bar) for bar in bars} == {("text/plain", "text/html")}
    for bar in bars:
        assert re.match(r'<progress value="(\d+)" max="\1"></progress> [^<]*$', bar["text/html"])


def test_a_bar_that_was_not_asked_for_leaves_nothing(bars, monkeypatch):
    monkeypatch.setattr("yatzy_sim.support.progress._QUIET_SECONDS", 0)
    ys.simulate(SMALL, KeepHigh, games=10)
    assert bars == [{"text/plain": "", "text/html": ""}]


PLOTS = {
    **{n: lambda m, n=n, **o: m[n].plot(**o) for n in ("result", "regret", "comparison", "match")},
    "duel": lambda m, **o: m["duel"].plot(**o),
    "review": lambda m, **o: ys.review(RULES, m["replay"]).plot(**o),
    "habits": lambda m, **o: m["regret"].plot_habits(**o),
    "round robin": lambda m, **o: m["round robin"].plot(**o),
    "upper": lambda m, **o: ys.plots.upper_total(m["result"], **o),
    "means": lambda m, **o: ys.plots.box_means(m["result"], **o),
    "zeros": lambda m, **o: ys.plots.zero_rates(m["result"], **o),
    "outlines": lambda m, **o: ys.plots.distributions(m["comparison"].results, **o),
    "tails": lambda m, **o: ys.plots.tails(m["comparison"].results, **o),
    "bonus rates": lambda m, **o: ys.plots.bonus_rates([m["result"]], **o),
    "bonus by turn": lambda m, **o: ys.plots.bonus_by_turn(m["result"], **o),
    "lines": lambda m, **o: ys.plots.sweep_lines(m["sweep"], **o),
    "lines by": lambda m, **o: ys.plots.sweep_lines(m["sweep"], x="lowest", **o),
    "bars": lambda m, **o: ys.plots.bars(m["sweep"], **o),
    "heat": lambda m, **o: ys.plots.sweep_heat_map(m["sweep"], value="bonus_rate", **o),
}


@pytest.mark.parametrize("plot", PLOTS.values(), ids=PLOTS)
def test_plots_draw_any_name_on_the_given_axes_and_leave_the_style(made, plot):
    style, (figure, ax) = dict(mpl.rcParams), plt.subplots()
    assert plot(made, ax=ax) is ax
    figure.canvas.draw()  # a dollar sign taken for a formula would raise here
    assert plt.get_fignums() == [figure.number]
    assert all([ax.get_title(), ax.get_xlabel(), ax.get_ylabel()])
    assert dict(mpl.rcParams) == style


@pytest.mark.parametrize("plot", PLOTS.values(), ids=PLOTS)
def test_a_title_is_short_or_the_callers_own(made, plot):
    ours, own, none = plt.subplots(3, figsize=(3, 9))[1]
    assert plot(made, ax=ours).get_title().count("\n") <= 1
    assert plot(made, ax=own, title="$1 or $2").get_title() == r"\$1 or \$2"
    plot(made, ax=none, title=False)
    ours.set(title="")
    assert not any(ax.get_title(place) for ax in (ours, none) for place in ("left", "center"))
    with pytest.raises(TypeError, match="title"):
        plot(made, title=3)


@pytest.mark.parametrize("name", sorted(PLOTS.keys() - {"heat", "round robin"}))
def test_a_second_call_adds_to_the_legend(made, name):
    ax = PLOTS[name](made)
    before = len(ax.get_legend().get_texts()) if ax.get_legend() else 1
    texts = [text.get_text() for text in PLOTS[name](made, ax=ax).get_legend().get_texts()]
    assert len(set(texts)) == len(texts) > before


def test_two_sweeps_on_one_axes_are_told_apart_in_words():
    ax = plt.subplots()[1]
    for rules, title in ((SMALL.replace(name="a"), "Mine"), (SMALL.replace(name="b"), None)):
        frame = ys.sweep(rules, KeepHigh, {"bonus_threshold": [5, 9]}, games=50)
        ys.plots.sweep_lines(frame, value="bonus_rate", ax=ax, title=title)
    assert [text.get_text()[0] for text in ax.get_legend().get_texts()] == ["a", "b"]
    assert len({line.get_color() for line in ax.lines}) == 2
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("bonus threshold", "upper bonus rate")
    assert ax.get_title() == "Mine"


def test_a_sweep_without_a_bonus_says_why_it_has_no_bonus_rate():
    with pytest.warns(UserWarning, match="bonus_threshold does nothing"):
        frame = ys.sweep(SMALL.replace(bonus_points=0), KeepHigh, {"bonus_threshold": [5]}, games=9)
    with pytest.raises(ys.YatzyError, match="these rules have no upper bonus"):
        ys.plots.sweep_lines(frame, value="bonus_rate")


def test_the_split_distribution_has_the_areas_of_the_bonus_rate():
    result = ys.evaluate(SMALL, "optimal")
    won, missed = (patch.get_data() for patch in result.plot().patches)
    widths = np.diff(won.edges)
    assert (won.values - won.baseline) @ widths == pytest.approx(result.bonus_rate, abs=1e-3)
    assert missed.values @ widths == pytest.approx(1 - result.bonus_rate, abs=1e-3)


@pytest.mark.parametrize(
    "rules", ["poker_dice", "yacht", SMALL.replace(bonus_threshold=0)], ids=type
)
@pytest.mark.parametrize("games", [1, 50])
def test_odd_results_can_be_plotted(rules, games):
    result = ys.simulate(rules, "greedy", games=games, seed=1)
    for plot in (ys.plots.score_distribution, ys.plots.box_means, ys.plots.zero_rates):
        ax = plot(result)
        ax.figure.canvas.draw()
        assert ax.patches


def test_a_sweep_is_not_silently_averaged():
    grid = {"lowest": [3, 5], "rolls": [2, 3], "bonus_points": [0, 9]}
    with pytest.raises(ys.YatzyError, match="Select one value"):
        ys.plots.sweep_lines(ys.sweep(SMALL, KeepHigh, grid, games=10))
