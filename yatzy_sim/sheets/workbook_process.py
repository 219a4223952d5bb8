"""A script that reads a workbook from standard input, and prints its filled cells as JSON.

`workbook.py` runs it. It imports nothing of ours, so that it starts quickly. The first line that it
prints has the counts of worksheets and cells, or an error. Then comes a line for each worksheet.
"""

import io
import itertools
import json
import sys
from collections.abc import Iterator
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, MergedCellsNotSupported


def worksheet(book: CalamineWorkbook, name: str) -> tuple[CalamineSheet, list[Any]]:
    """The worksheet, and its merged areas."""
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # an ods file
        return book.get_sheet_by_name(name, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges


def filled_cells(sheet: CalamineSheet) -> Iterator[tuple[int, int, str]]:
    """Each one's row and column, both from 1, and its text."""
    top, left = sheet.start or (0, 0)
    rows: list[Any] = sheet.to_python(preserve_errors=True)
    for row, values in enumerate(rows, top + 1):
        for column, value in enumerate(values, left + 1):
            if isinstance(value, float):
                yield row, column, f"{value:.15g}"  # the digits that a spreadsheet shows
            elif isinstance(value, CellError):
                yield row, column, value.value  # such as #REF!, which must not pass for empty
            elif value != "":
                yield row, column, str(value).removesuffix(" 00:00:00")


def json_lines(data: bytes, max_worksheets: int, max_cells: int) -> list[str]:
    """Reading stops just past a limit, which the caller then finds to be broken."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    names, lines, count = book.sheet_names, [], 0
    for name in names if len(names) <= max_worksheets else []:
        sheet, merged = worksheet(book, name)
        cells = list(itertools.islice(filled_cells(sheet), max_cells + 1 - count))
        lines.append(json.dumps([name, cells, merged]))
        count += len(cells)
    return [json.dumps({"worksheets": len(names), "cells": count}), *lines]


if __name__ == "__main__":
    try:
        output = json_lines(sys.stdin.buffer.read(), *map(int, sys.argv[1:]))
    except BaseException as error:  # a panic in Rust is no Exception
        output = [json.dumps({"error": f"{type(error).__name__}: {error}"})]
    print(*output, sep="\n")
