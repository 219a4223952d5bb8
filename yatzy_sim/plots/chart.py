"""One call's drawing on some axes: its title, and a legend that it shares with earlier calls."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from yatzy_sim.errors import InputTypeError
from yatzy_sim.plots.labels import numbered
from yatzy_sim.plots.legend import add_legend, legend_above, make_room
from yatzy_sim.plots.style import free_color, plain
from yatzy_sim.support.arguments import brief

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

Title = str | bool | None
# What is drawn, in words: under "bot", "game" and "source", then whatever else may tell it apart.
Facts = Mapping[str, str]

_MAIN_FACTS = ("bot", "game", "value")
_LETTERS_AN_INCH = 13
# Marks on artists, so that they go when the axes are cleared.
_SERIES, _OUR_TEXT = "_yatzy_series", "_yatzy_text"


class Series(NamedTuple):
    artist: Artist
    color: str
    facts: Facts
    named: str  # the fact that the legend always gives, if any
    note: str
    data: Any  # for a later call that must draw it again


def checked_title(title: object) -> Title:
    if not isinstance(title, Title):
        raise InputTypeError(f"title must be text, or False for none, not {brief(title)}")
    return title


class Chart:
    def __init__(self, ax: Axes | None, title: Title, facts: Facts) -> None:
        self._ax, self._title, self.facts = ax, checked_title(title), facts
        self.earlier = self.series()
        self.has_legend = True
        self.top: float | None = None  # the data's highest y, if the legend is to stand above it

    def axes(self, height: float = 4.2) -> Axes:
        """The given axes, or else new ones of this height."""
        if self._ax is None:
            import matplotlib.pyplot as plt

            self._ax = plt.subplots(figsize=(7.5, height), layout="constrained")[1]
        self._ax.spines[["top", "right"]].set_visible(False)
        self._ax.set_axisbelow(True)
        return self._ax

    @property
    def letters(self) -> int:
        """About how many fit across the axes."""
        ax = self.axes()
        inches = ax.get_position().width * ax.figure.bbox.width / ax.figure.dpi
        return max(int(inches * _LETTERS_AN_INCH), 24)

    def color(self, wanted: str) -> str:
        """That colour, or another if it is in use on these axes."""
        return free_color(wanted, [series.color for series in self.series()])

    def add(
        self,
        artist: Artist,
        color: str,
        note: str = "",
        *,
        facts: Facts | None = None,
        named: str = "",
        data: Any = None,
    ) -> None:
        """Enter an artist in the legend. With no `note` or `named`, only beside other calls'."""
        series = Series(artist, color, {**self.facts, **(facts or {})}, named, note, data)
        setattr(artist, _SERIES, series)

    def finish(self, x: str, y: str, heading: str, *details: str) -> Axes:
        """Label the axes. The title is the heading, above as many details as fit on a line."""
        ax, series = self.axes(), self.series()
        ax.set(xlabel=plain(x), ylabel=plain(y))
        if self.earlier:  # one call's finding would not hold for the others
            shared = [{s.facts.get(key, "") for s in series} for key in ("bot", "game", "source")]
            bot, game, source = (texts.pop() if len(texts) == 1 else "" for texts in shared)
            heading, details = " playing ".join(filter(None, (bot, game))), (source,)
        self._set_title(heading, details)
        names = _names(series, bool(self.earlier))
        shown = [(s.artist, name) for s, name in zip(series, names, strict=True) if name]
        if shown and self.has_legend:
            size = 9 if self.letters > 50 else 7
            labels = [plain(name, min(self.letters * 9 // size, 48)) for _, name in shown]
            artists = [artist for artist, _ in shown]
            if self.top is None:
                add_legend(ax, artists, labels, fontsize=size)
            else:
                legend_above(ax, artists, labels, size, self.top)
        make_room(ax)
        return ax

    def _set_title(self, heading: str, details: Sequence[str]) -> None:
        ax = self.axes()
        if self._title is False or isinstance(self._title, str):
            ax.set_title(plain(self._title or ""), fontsize=10)
        elif ax.get_title() == getattr(ax.title, _OUR_TEXT, ""):  # else it is the user's choice
            text = plain(_two_lines(heading, details, self.letters))
            setattr(ax.set_title(text, fontsize=10), _OUR_TEXT, text)

    def series(self) -> list[Series]:
        """All that is on the axes, from this call and earlier ones."""
        artists = [] if self._ax is None else self._ax.get_children()
        return [getattr(artist, _SERIES) for artist in artists if hasattr(artist, _SERIES)]


def _two_lines(heading: str, details: Sequence[str], width: int) -> str:
    lines, fitting = textwrap.wrap(heading, width, max_lines=2, placeholder="…"), list[str]()
    for detail in filter(None, details):
        if len("; ".join([*fitting, detail])) <= width:
            fitting.append(detail)
    return "\n".join([*lines, "; ".join(fitting)][:2]).strip()


def _names(series: list[Series], several_calls: bool) -> list[str]:
    """Legend entries. Those of several calls begin with the facts that tell them apart."""
    names = [[s.facts[s.named]] if s.named else [] for s in series]
    keys = dict.fromkeys(key for s in series for key in s.facts) if several_calls else {}
    for key in keys:
        texts = [s.facts.get(key, "") for s in series]
        longer = [
            [*name, text] if text and text not in ", ".join(name).split(", ") else name
            for name, text in zip(names, texts, strict=True)
        ]
        helps = len(set(map(tuple, longer))) > len(set(map(tuple, names)))
        if len(set(texts)) > 1 and (helps or key in _MAIN_FACTS):
            names = longer
    entries = []
    for name, s in zip(names, series, strict=True):
        entry = ": ".join(filter(None, (", ".join(name), s.note)))
        if several_calls and not entry:
            entry = s.facts.get("bot") or s.facts.get("game", "series")
        entries.append(entry)
    return numbered(entries)
