"""The cells of a CSV file."""

import csv
import io

from yatzy_sim.errors import InputError
from yatzy_sim.real_games.sheets.cell_values import points_in
from yatzy_sim.real_games.sheets.grid import Cells, Worksheet, tidy
from yatzy_sim.real_games.sheets.limits import MAX_CELLS, check_size
from yatzy_sim.support.text_files import decoded

_SEPARATORS = ";\t|,"  # the comma loses a tie, since it may be a decimal comma
_NOT_A_SHEET = "this is neither a CSV file nor a workbook. Save it as CSV or xlsx"
_SAMPLE = 300  # lines, and characters of each


def read_csv(data: bytes, encoding: str | None) -> Worksheet:
    text = decoded(data, encoding, if_not_text=_NOT_A_SHEET)
    sample = [line[:_SAMPLE] for line in text.lstrip().split("\n", _SAMPLE)]
    separator = max(_SEPARATORS, key=lambda mark: _points_between(mark, sample))
    check_size(text.count(separator) + text.count("\n"), MAX_CELLS, "cells")
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    cells: Cells = {}
    row = 1
    try:
        for fields in rows:
            if any(text.startswith(separator) and "\n" in text for text in fields):
                raise csv.Error('a lone " joins it to the next row')
            cells.update({(row, n): cell for n, x in enumerate(fields, 1) if (cell := tidy(x))})
            row += 1
    except csv.Error as error:
        raise InputError(f"row {row} is not CSV ({error}). Is a quotation mark astray?") from None
    return Worksheet(None, cells, {})


def _points_between(separator: str, lines: list[str]) -> int:
    """`csv.Sniffer` wants rows that are alike, and a sheet has titles and blank rows."""
    fields = (field for line in lines for field in line.split(separator))
    return sum(points_in(field.strip(' "')) is not None for field in fields)
