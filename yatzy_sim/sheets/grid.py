"""A worksheet's filled cells, as text, seen along its rows or along its columns."""

import bisect
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

Cells = dict[tuple[int, int], str]  # by row and column, both from 1


class Worksheet(NamedTuple):
    name: str | None  # a CSV file has none
    cells: Cells
    merged: Mapping[tuple[int, int], tuple[int, int]]  # from a covered cell to the one that shows

    @property
    def prefix(self) -> str:
        """What the name of a place on it begins with."""
        return "" if self.name is None else f"worksheet {self.name!r}, "


def tidy(text: str) -> str:
    """Without what cannot be seen: runs of spaces, and marks that a paste leaves at the ends."""
    return " ".join(unicodedata.normalize("NFC", text).split()).strip(" \ufeff\u200b\u200e\u200f")


class Grid:
    """A *line* is what holds one card: a column if `by_column`, or else a row.

    A *slot* runs across the lines and holds one thing of every card, such as a box. With these two
    words, the same code reads both ways of laying out a sheet.
    """

    def __init__(self, worksheet: Worksheet, by_column: bool) -> None:
        self.worksheet, self.by_column = worksheet, by_column
        self.line_word, self.slot_word = ("column", "row") if by_column else ("row", "column")
        self.lines: dict[int, dict[int, str]] = defaultdict(dict)
        self._lines_of: dict[int, list[int]] = defaultdict(list)
        for cell, text in worksheet.cells.items():  # which are in reading order
            line, slot = self._turned(*cell)
            self.lines[line][slot] = text
            self._lines_of[slot].append(line)
        self.slots = sorted(self._lines_of)

    def _turned(self, first: int, second: int) -> tuple[int, int]:
        return (second, first) if self.by_column else (first, second)

    def text(self, line: int, slot: int) -> str:
        return self.lines[line].get(slot, "") if line in self.lines else ""

    def shown(self, line: int, slot: int, after: int) -> str:
        """The cell's text, or that of a merged cell over it which begins past the line `after`."""
        line, slot = self._turned(*self.worksheet.merged.get(c := self._turned(line, slot), c))
        return self.text(line, slot) if line > after else ""

    def filled_lines(self, slot: int, after: float, before: float) -> list[int]:
        lines = self._lines_of[slot]
        return lines[bisect.bisect_right(lines, after) : bisect.bisect_left(lines, before)]

    def line_name(self, line: int) -> str:
        return f"{self.line_word} {_letters(line) if self.by_column else line}"

    def slot_name(self, slot: int) -> str:
        return f"{self.slot_word} {slot if self.by_column else _letters(slot)}"

    def cell_name(self, line: int, slot: int) -> str:
        row, column = self._turned(line, slot)
        return f"{_letters(column)}{row}"

    def place(self, line: int, first: int, last: int) -> str:
        """Such as "cells B4:B20"."""
        ends = f"{self.cell_name(line, first)}:{self.cell_name(line, last)}"
        return f"{self.worksheet.prefix}cells {ends}"


def _letters(column: int) -> str:
    before, letter = divmod(column - 1, 26)
    return (_letters(before) if before else "") + chr(ord("A") + letter)
