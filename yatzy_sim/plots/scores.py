"""Pictures of how a bot scores."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from yatzy_sim.distribution import Distribution
from yatzy_sim.errors import InputError
from yatzy_sim.estimate import Estimate, percent_text
from yatzy_sim.plots.labels import Results, checked, labelled
from yatzy_sim.plots.shapes import banded_line, interval_bars
from yatzy_sim.plots.style import (
    BONUS_COLORS,
    as_percent,
    axes,
    bot_color,
    distinct_colors,
    label_axes,
    legend,
)
from yatzy_sim.results.result import Result, box_estimates, games_text, record_of, source_of
from yatzy_sim.rules.compiled import title_of
from yatzy_sim.support.compiled import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TAIL = 0.0005  # of the games may lie beyond each end of the axis
_MOST_BINS = 1000
_FEW_GAMES = 100
_RAREST = 1e-5  # where the axis of an exact tail ends
_WON, _, _MISSED = BONUS_COLORS


def _subject(result: Result) -> str:
    return f"{result.label} playing {title_of(result.rules)}, {source_of(result)}"


def _bins(shown: list[Distribution], tail: float = _TAIL) -> Array:
    """Edges between whole scores, wide enough apart that a small sample is not all noise."""
    ends = [d.quantile(q) for d in shown for q in (tail, 1 - tail)]
    if min(ends) == max(ends):  # or one bar would fill the whole figure
        ends = [ends[0] - 5, ends[0] + 5]
    games = min(d.games or 10**12 for d in shown)
    count = min(max(2.5 * games**0.42, 10), _MOST_BINS)
    width = max(1, round((max(ends) - min(ends)) / count))
    return np.arange(min(ends), max(ends) + width + 1, width) - 0.5


def _heights(distribution: Distribution, edges: Array) -> Array:
    """The share of games for each score, averaged within a bin."""
    pmf = distribution.pmf
    return np.histogram(pmf.index, edges, weights=pmf.to_numpy())[0] / np.diff(edges)


def _finish(ax: Axes, title: str, x: str, games: int | None = None) -> Axes:
    as_percent(ax.yaxis)
    # A few games give bars of full height anywhere, so the legend needs room above them all.
    ax.margins(y=0.45 if games is not None and games < _FEW_GAMES else 0.25)
    ax.set_ylim(bottom=0)
    return label_axes(ax, title, x, "share of games, per point")


def score_distribution(result: Result, *, ax: Axes | None = None) -> Axes:
    """The distribution of the total, split by upper bonus won or missed."""
    rate, color, mean = checked(result).bonus_rate, bot_color(result.label), result.mean
    ax, edges = axes(ax), _bins([result.distribution])
    everything = _heights(result.distribution, edges)
    parts = {}
    if rate is None:
        ax.stairs(everything, edges, fill=True, color=color)
    else:
        missed = np.zeros_like(everything)
        if record_of(result).tally.without_bonus.any():
            missed = (1 - rate) * _heights(result.distribution_given(bonus=False), edges)
        won = ax.stairs(everything, edges, baseline=missed, fill=True, color=_WON)
        parts[f"bonus won: {rate:.1%}"] = won
        parts[f"bonus missed: {1 - rate:.1%}"] = ax.stairs(missed, edges, fill=True, color=_MISSED)
    line = ax.axvline(mean, color="#D55E00", linestyle="--", linewidth=1.2)
    _finish(ax, f"The mean is {mean}\n{_subject(result)}", "total score", result.games)
    legend(ax, [*parts.values(), line], [*parts, "mean"])
    return ax


def upper_total(result: Result, *, ax: Axes | None = None) -> Axes:
    """The distribution of the upper section's sum, against the bonus's threshold."""
    rules, rate, upper = checked(result).rules, result.bonus_rate, result.upper_distribution
    if not rules.upper_boxes:
        raise InputError(f"{title_of(rules)} has no upper section")
    threshold = 0 if rate is None else rules.bonus_threshold
    ends = [
        upper.quantile(_TAIL),
        upper.quantile(1 - _TAIL),
        *([] if rate is None else [threshold]),
    ]
    ax, edges = axes(ax), np.arange(min(ends), max(ends) + 2) - 0.5
    heights, color = _heights(upper, edges), bot_color(result.label) if rate is None else _WON
    reached = edges[1:] > threshold
    won = ax.stairs(heights * reached, edges, fill=True, color=color)
    finding = f"The upper section averages {upper.mean}"
    if rate is not None:
        missed = ax.stairs(heights * ~reached, edges, fill=True, color=_MISSED)
        line = ax.axvline(threshold - 0.5, color="#D55E00", linestyle="--", linewidth=1.2)
        legend(ax, [won, missed, line], ["bonus won", "bonus missed", f"threshold: {threshold}"])
        finding = f"The bonus is won in {percent_text(rate)} of games"
    return _finish(ax, f"{finding}\n{_subject(result)}", "sum of the upper section", result.games)


def box_means(result: Result, *, ax: Axes | None = None) -> Axes:
    """Each box's mean points, with its interval."""
    means = {box: mean for box, (mean, _) in box_estimates(checked(result)).items()}
    ax = interval_bars(ax, list(means), list(means.values()), bot_color(result.label))
    finding = f"The best-paying box is {max(means, key=means.__getitem__)}"
    return label_axes(ax, f"{finding}\n{_subject(result)}", "mean points", "box")


def zero_rates(result: Result, *, ax: Axes | None = None) -> Axes:
    """How often each box ends with 0, with its interval."""
    rates = {box: rate for box, (_, rate) in box_estimates(checked(result)).items()}
    ax = interval_bars(ax, list(rates), list(rates.values()), bot_color(result.label), True)
    worst = max(rates, key=rates.__getitem__)
    finding = f"The box most often 0 is {worst}" if rates[worst] else "No box ends with 0"
    return label_axes(ax, f"{finding}\n{_subject(result)}", "share of games with 0", "box")


def _short(mean: Estimate) -> str:
    reach = mean.high - mean
    if reach == 0:
        return f"{mean:.1f} (exact)"
    if np.isinf(reach):
        return f"{mean:.1f} ± ?"
    digits = max(1, -int(np.floor(np.log10(reach))))
    return f"{mean:.{digits}f} ± {reach:.{digits}f}"


def _curves(results: Results) -> tuple[list[str], list[str], list[Distribution]]:
    """Labels, colours and distributions."""
    labels, bots, items = zip(*labelled(results), strict=True)
    shown = [x if isinstance(x, Distribution) else checked(x).distribution for x in items]
    return list(labels), distinct_colors(bots), shown


def distributions(results: Results, *, ax: Axes | None = None) -> Axes:
    """Several distributions as outlines: a list of results, or {label: result or distribution}."""
    labels, colors, shown = _curves(results)
    ax, edges = axes(ax), _bins(shown, tail=4 * _TAIL)
    lines = [
        ax.stairs(_heights(distribution, edges), edges, color=color, linewidth=1.3)
        for distribution, color in zip(shown, colors, strict=True)
    ]
    means = [distribution.mean for distribution in shown]
    _finish(ax, f"The highest mean is that of {labels[int(np.argmax(means))]}", "score")
    legend(ax, lines, [f"{x}: mean {_short(m)}" for x, m in zip(labels, means, strict=True)])
    return ax


def tails(results: Results, *, ax: Axes | None = None) -> Axes:
    """The chance of at least each score, on a log scale. `results` is as for `distributions`."""
    labels, colors, shown = _curves(results)
    ax, lines = axes(ax), []
    lowest = min(distribution.quantile(0) for distribution in shown)
    for label, color, distribution in zip(labels, colors, shown, strict=True):
        # The chance is level between the scores that occur, so those give the whole curve.
        scores = np.union1d([lowest], distribution.pmf.index)
        chances = [distribution.at_least(score) for score in scores.tolist()]
        lines.append(banded_line(ax, scores, chances, label, color, step=True))
    left, right = min(d.quantile(0.01) for d in shown), max(d.quantile(1 - _RAREST) for d in shown)
    rarest = max(min(d.at_least(d.quantile(1)) for d in shown) / 2, _RAREST)
    ax.set(yscale="log", xlim=(left - 1, right + 1), ylim=(rarest, 1.5))
    if rarest > 0.02:  # too short an axis for powers of ten to label it
        ax.set_yticks([share for share in (0.05, 0.1, 0.25, 0.5, 1) if share >= rarest])
    ax.tick_params(axis="y", which="minor", labelleft=False)
    as_percent(ax.yaxis)
    sources = [games_text(distribution.games) for distribution in shown]
    legend(ax, lines, [f"{x} ({source})" for x, source in zip(labels, sources, strict=True)])
    tops = [distribution.quantile(0.99) for distribution in shown]
    best = int(np.argmax(tops))
    finding = f"One game in a hundred reaches {max(tops)} for {labels[best]}"
    if (shown[best].games or _FEW_GAMES) < _FEW_GAMES:
        finding = f"The best game of {labels[best]} reached {max(tops)}"
    return label_axes(ax, finding, "score", "chance of at least this score")
