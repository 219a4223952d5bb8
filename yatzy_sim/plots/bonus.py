"""Pictures of the upper bonus: who wins it, and when."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from yatzy_sim.bots.catalog import BotLike
from yatzy_sim.errors import InputError
from yatzy_sim.estimate import percent_text, sample_rate
from yatzy_sim.plots.labels import checked, labelled
from yatzy_sim.plots.shapes import banded_line, interval_bars
from yatzy_sim.plots.style import BONUS_COLORS, as_percent, axes, bot_color, label_axes, legend
from yatzy_sim.results.result import Result, bonus_shares, is_from_sheet, source_of
from yatzy_sim.rules.compiled import title_of
from yatzy_sim.rules.tables import BONUS_STATES

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def bonus_rates(
    results: Iterable[Result] | Mapping[str, Result], *, ax: Axes | None = None
) -> Axes:
    """How often each result wins the upper bonus, with its interval, grouped by variant."""
    entries = [(label, bot, checked(item)) for label, bot, item in labelled(results)]
    variants = list(dict.fromkeys(result.rules.name for *_, result in entries))
    entries.sort(key=lambda entry: variants.index(entry[2].rules.name))
    shown = [(label, bot, x.bonus_rate) for label, bot, x in entries if x.bonus_rate is not None]
    lacking = dict.fromkeys(title_of(x.rules) for *_, x in entries if x.bonus_rate is None)
    if not shown:
        raise InputError(f"there is no upper bonus in {', '.join(lacking)}")
    labels, bots, rates = zip(*shown, strict=True)
    ax = interval_bars(ax, labels, rates, [bot_color(bot) for bot in bots], percent=True)
    ax.set_xticks([tick for tick in ax.get_xticks() if tick <= min(1, ax.get_xlim()[1])])
    sources = dict.fromkeys(source_of(x) for *_, x in entries if x.bonus_rate is not None)
    subject = " or ".join(sources)
    if len(variants) == 1:
        subject = f"{variants[0]}, {subject}"
    if lacking:
        subject += f". Left out, with no upper bonus: {', '.join(lacking)}"
    finding = f"The bonus is won most often by {labels[int(np.argmax(rates))]}"
    who = " or ".join(sorted({"player" if is_from_sheet(x) else "bot" for *_, x in entries}))
    return label_axes(ax, f"{finding}\n{subject}", "share of games with the upper bonus", who)


def bonus_by_turn(result: Result, *, bot: BotLike | None = None, ax: Axes | None = None) -> Axes:
    """The share of games with the bonus won, still open and out of reach after each turn.

    A simulated result plays its first 100,000 games again, so a loaded one needs its `bot`.
    """
    shares, games = bonus_shares(checked(result), bot)
    ax, turns = axes(ax), len(result.start.points) + np.arange(len(shares))
    lines = [
        banded_line(ax, turns, [sample_rate(x, games) for x in column], state, color, marker="o")
        for state, column, color in zip(BONUS_STATES, shares.T, BONUS_COLORS, strict=True)
    ]
    ax.set(xticks=turns, ylim=(-0.03, 1.03))
    as_percent(ax.yaxis)
    legend(ax, lines, BONUS_STATES, "the bonus is")
    finding = f"The bonus is won in {percent_text(sample_rate(shares[-1, 0], games))} of games"
    source = "" if games == result.games else f"the first {games:,} of "
    subject = f"{result.label} playing {title_of(result.rules)}, {source}{source_of(result)}"
    return label_axes(ax, f"{finding}\n{subject}", "turns played", "share of games")
