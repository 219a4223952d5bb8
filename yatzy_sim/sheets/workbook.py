"""The cells of an xlsx workbook.

This drives openpyxl's own parser. `load_workbook` takes time that grows with the square of the
number of worksheets, and when it streams it hides merged cells and formulas that have no value.
"""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from yatzy_sim.errors import InputError
from yatzy_sim.sheets.grid import Cells, Worksheet, tidy
from yatzy_sim.sheets.limits import MAX_CELLS, MAX_UNPACKED_BYTES, MAX_WORKSHEETS, check_size

_CELL_TAG = re.compile(rb"<(?:\w+:)?c[ />]")


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> Any:
        """A formula that was saved without its value gives its own text, as in a CSV file."""
        cell = super().parse_cell(element)
        if cell["value"] is None and element.get("t") != "str":
            formula = element.find(FORMULA_TAG)
            cell["value"] = None if formula is None else f"={formula.text or '…'}"
        return cell


def read_xlsx(data: bytes) -> Iterator[Worksheet]:
    try:
        yield from _worksheets(data)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # a damaged file can fail anywhere in the library
        raise InputError(
            f"this is not an xlsx workbook, or it is damaged ({type(error).__name__}: {error}). "
            "Save it again as xlsx or CSV"
        ) from None


def _worksheets(data: bytes) -> Iterator[Worksheet]:
    reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    cell_count = _checked_cell_count(reader.archive)
    with warnings.catch_warnings(action="ignore"):  # of styles and the like, which we do not read
        reader.read_manifest()
        reader.read_strings()
        reader.read_workbook()
        apply_stylesheet(reader.archive, reader.wb)  # which tells dates from numbers
        sheets = list(reader.parser.find_sheets())
    check_size(len(sheets), MAX_WORKSHEETS, "worksheets")
    book = reader.wb
    for sheet, part in sheets:
        with reader.archive.open(part.target) as source, warnings.catch_warnings(action="ignore"):
            parser = _Parser(source, reader.shared_strings, True, book.epoch, book._date_formats)
            found = (cell for _, row in parser.parse() for cell in row)
            cells = {(c["row"], c["column"]): text for c in found if (text := _text(c["value"]))}
        merged = {}
        for covered, shown in _merged(parser, cells):
            merged[covered] = shown
            check_size(cell_count := cell_count + 1, MAX_CELLS, "cells")
        yield Worksheet(sheet.name, dict(sorted(cells.items())), merged)


def _checked_cell_count(archive: zipfile.ZipFile) -> int:
    """Before any parsing. The archive never gives more of a part than the size that it states."""
    parts = archive.infolist()
    check_size(sum(part.file_size for part in parts), MAX_UNPACKED_BYTES, "bytes when unpacked")
    count = 0
    for part in parts:
        if "worksheets/" in part.filename:
            for _ in _CELL_TAG.finditer(archive.read(part)):
                check_size(count := count + 1, MAX_CELLS, "cells")
    return count


def _merged(parser: _Parser, cells: Cells) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    if not parser.merged_cells or not cells:
        return
    last_row, last_column = (max(numbers) for numbers in zip(*cells, strict=True))
    for area in parser.merged_cells.mergeCell:
        if (area.min_row, area.min_col) in cells:
            for row in range(area.min_row, min(area.max_row, last_row) + 1):
                for column in range(area.min_col, min(area.max_col, last_column) + 1):
                    yield (row, column), (area.min_row, area.min_col)


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # the digits that a spreadsheet shows
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else tidy(str(value))
