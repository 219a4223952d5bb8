"""The buttons for the boxes of a card with columns, laid out as on that card."""

import itertools
from collections.abc import Mapping
from typing import Any

import ipywidgets as widgets

from yatzy_sim.real_games.adviser import markup
from yatzy_sim.rules import Rules
from yatzy_sim.rules.card import row_names


class BoxGrid(widgets.GridBox):
    def __init__(self, rules: Rules) -> None:
        rows, columns = row_names(rules), markup.column_names(rules)
        widths = f"auto repeat({len(columns)}, minmax(44px, 110px))"
        layout = {"grid_template_columns": widths, "align_items": "center", "overflow": "auto"}
        super().__init__(
            layout=layout | {"justify_content": "flex-start"}, _dom_classes=["ys-grid"]
        )
        # CSS counts from 1, and the first row and column hold the names.
        self._headings = [_name(x, 1, place, "ys-heading") for place, x in enumerate(columns, 2)]
        self._names = {place: _name(x, place, 1) for place, x in enumerate(rows, 2)}
        cells = itertools.product(range(2, len(columns) + 2), self._names)
        self._row_of, self.layouts = {}, {}
        for box, (column, row) in zip(rules.box_names, cells, strict=True):
            self._row_of[box], self.layouts[box] = row, _cell(row, column)

    def place(self, buttons: Mapping[str, Any]) -> None:
        """Each box's button has its layout from `layouts`. Rows without one are left out."""
        names = [self._names[row] for row in sorted({self._row_of[box] for box in buttons})]
        self.children = [*self._headings, *names, *buttons.values()] if buttons else []


def _cell(row: int, column: int) -> Any:
    return widgets.Layout(grid_area=f"{row} / {column}", width="auto")


def _name(text: str, row: int, column: int, kind: str = "") -> Any:
    return widgets.HTML(markup.paragraph(text, kind), layout=_cell(row, column))
