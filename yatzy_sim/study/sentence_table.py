"""The frame of `habits` and `by_rule`, which shows sentences whole where pandas would cut them."""

from __future__ import annotations

import textwrap
from typing import Any

import pandas as pd

from yatzy_sim.support.display import printable, without_formulas

_WHOLE = ("display.max_colwidth", None, "display.max_columns", None)
# The columns `habit` and `example` say all this in words.
_REPEATED = ["move", "best_move", "dice", "rolls_left", "open", "bonus_needed", "extra_armed"]
_NOTE = "Also in this table: "


class _Column(pd.Series):
    @property
    def _constructor(self) -> type[_Column]:
        return _Column

    def __repr__(self) -> str:
        with pd.option_context(*_WHOLE):
            return printable(super().__repr__())


class SentenceTable(pd.DataFrame):
    _constructor_sliced = _Column

    @property
    def _constructor(self) -> type[SentenceTable]:
        return SentenceTable

    def __repr__(self) -> str:
        if self._is_complete():
            others = self.columns.drop(["habit", "cost", "share", "example"])
            note = textwrap.fill(_NOTE + ", ".join(map(str, others)), 100)
            return printable(f"{habit_lines(self)}\n{note}")
        with pd.option_context(*_WHOLE):
            return printable(super().__repr__())

    def _repr_html_(self) -> str | None:
        hidden = list(_REPEATED) if self._is_complete() else []
        if hidden and self["cost_low"].equals(self["cost_high"]):
            hidden += ["cost_low", "cost_high"]
        shown: Any = pd.DataFrame(self).drop(columns=hidden)
        with pd.option_context(*_WHOLE, "display.precision", 3):
            table = shown._repr_html_()
        note = f"<p>{_NOTE}{', '.join(hidden)}</p>" if hidden else ""
        return table and without_formulas(table + note)

    def _is_complete(self) -> bool:
        """Whether it has habits, with all their columns. If someone picks some, all are shown."""
        needed = {"habit", "cost", "cost_low", "cost_high", "share", "example", *_REPEATED}
        return len(self) > 0 and self.columns.is_unique and needed <= set(self.columns)


def habit_lines(habits: pd.DataFrame) -> str:
    """Each habit on a line, above its example: side by side they would not fit a terminal."""
    lines, indent = ["  cost  share  habit"], " " * 17
    for cost, share, habit, example in habits[["cost", "share", "habit", "example"]].to_numpy():
        lines.append(f"{cost:6.{2 if cost >= 0.1 else 4}f}  {share:5.0%}  {habit}")
        lines += textwrap.wrap(
            f"as in {example}", 100, initial_indent=indent, subsequent_indent=indent
        )
    return "\n".join(lines)
