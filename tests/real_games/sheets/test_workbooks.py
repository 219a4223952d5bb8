"""Workbooks as spreadsheet programs save them. LibreOffice saved the ods and xls samples."""

import datetime
import shutil
import sys
import venv
import zipfile
from pathlib import Path

import pytest
from score_sheets import (
    BOXES,
    CARDS,
    FIRST,
    SAMPLES,
    SECOND,
    changed,
    edit_xml,
    game,
    outcome,
    turned,
    write_xlsx,
)

import yatzy_sim as ys
from yatzy_sim import read_sheet
from yatzy_sim.real_games.sheets import limits, workbook

BOTH = {"A": [163, 169], "B": [169, 318]}


@pytest.mark.parametrize("ending", ["ods", "xls"])
def test_other_formats(ending):
    assert outcome(SAMPLES / f"sheet_won_lost.{ending}") == outcome(SAMPLES / "sheet_won_lost.csv")


def test_strict_xlsx_with_an_empty_fill(tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", {"S": FIRST})
    edit_xml(path, "<fill>.*?</fill>", "<fill/>", "xl/styles.xml")
    usual = r"schemas\.openxmlformats\.org/(spreadsheetml|officeDocument)/2006"
    for part in ("workbook.xml", "_rels/workbook.xml.rels", "styles.xml", "worksheets/sheet1.xml"):
        edit_xml(path, usual, r"purl.oclc.org/ooxml/\1", f"xl/{part}")
    assert outcome(path) == ({"A": [163], "B": [169]}, [])


def test_an_error_in_a_cell_is_not_an_empty_cell(tmp_path):
    rows = [*game(("Ann", 163), ("Eva", 318)), ["Yahtzee bonus", "", "#DIV/0!"]]
    for path in (write_xlsx(tmp_path / "a.xlsx", {"S": rows}), SAMPLES / "formula_error.ods"):
        totals, (problem,) = outcome(path)
        assert totals == {"Ann": [163]} and "C15 holds '#DIV/0!'" in problem


def test_an_error_in_an_xls_file_is_not_an_empty_cell(tmp_path):
    data = (SAMPLES / "sheet_won_lost.xls").read_bytes()
    # The record of the first text cell (LABELSST) becomes that of an error (BOOLERR).
    start = data.index(b"\xfd\x00\x0a\x00")
    place = data[start + 4 : start + 10]
    error = b"\x05\x02\x0a\x00" + place + b"\x07\x01\x00\x00"
    (sheet,) = workbook.read_workbook(data[:start] + error + data[start + len(error) :])
    assert "#DIV/0!" in sheet.cells.values()


def test_the_reader_finds_its_library_where_we_do(tmp_path, monkeypatch):
    """As in a notebook that has added the folder of its packages to `sys.path`."""
    bare = venv.EnvBuilder()
    bare.create(tmp_path)
    monkeypatch.setattr(sys, "executable", bare.ensure_directories(tmp_path).env_exe)
    assert outcome(SAMPLES / "sheet_won_lost.xls") == outcome(SAMPLES / "sheet_won_lost.csv")


def test_a_deprecation_in_the_reader_fails_the_tests(tmp_path, monkeypatch, pytestconfig):
    if "filterwarnings=" in (pytestconfig.getoption("override_ini") or ()):
        pytest.skip("this run allows deprecations")
    script = tmp_path / "reader.py"
    script.write_text("import warnings; warnings.warn('an old way', DeprecationWarning)")
    monkeypatch.setattr(workbook, "_SCRIPT", str(script))
    with pytest.raises(ys.YatzyError, match="DeprecationWarning: an old way"):
        outcome(SAMPLES / "sheet_won_lost.xls")


def test_a_workbook_takes_no_encoding():
    with pytest.raises(ys.YatzyError, match="encoding= is for CSV files"):
        read_sheet("yahtzee", SAMPLES / "sheet_won_lost.ods", encoding="utf-8")


def test_a_worksheet_a_game(tmp_path):
    sheets = {
        "1": [["", datetime.date(2026, 1, 2), datetime.datetime(2026, 1, 2, 20)], *FIRST],
        "Notes": [["Good games"]],
        "Blank": [row[:1] for row in FIRST],
        "2": turned(SECOND),
        "Table": [[n, n] for n in range(9)],
    }
    path = write_xlsx(tmp_path / "a.xlsx", sheets)
    assert outcome(path) == (BOTH, ["worksheet 'Table' is left out: it lists no boxes"])


def test_merged_cells(tmp_path):
    rows = [["Player", *BOXES], ["A", *CARDS[163]], ["", *CARDS[169]], ["", *CARDS[318]]]
    totals, (problem,) = outcome(write_xlsx(tmp_path / "a.xlsx", {"S": rows}, ["A2:A3"]))
    assert totals == {"A": [163, 169]}
    assert problem == "worksheet 'S', cells B4:N4: left out, since it has no player's name"
    path = write_xlsx(tmp_path / "a.xlsx", {"S": [["", "Friday"], *FIRST]}, ["B1:C1"])
    assert outcome(path) == ({"A": [163], "B": [169]}, [])


def test_merged_cells_in_an_ods_file(tmp_path):
    path = shutil.copy(SAMPLES / "formula_error.ods", tmp_path)
    text = '<table:table-cell office:value-type="string"{}><text:p>{}</text:p></table:table-cell>'
    rows = (
        '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
        '<table:table-row><table:table-cell table:number-columns-repeated="2"/>'
        + text.format(' table:number-columns-spanned="2"', "Ann")
        + "<table:covered-table-cell/>"
        + text.format(' table:number-rows-spanned="2"', "Eva")
        + f"</table:table-row><table:table-row>{text.format('', 'x')}</table:table-row>"
    )
    edit_xml(path, "<table:table-row.*</table:table-row>", rows, "content.xml")
    (sheet,) = workbook.read_workbook(Path(path).read_bytes())
    assert sheet.cells == {(3, 3): "Ann", (3, 5): "Eva", (4, 1): "x"}
    assert sheet.merged == {(3, 3): (3, 3), (3, 4): (3, 3), (3, 5): (3, 5), (4, 5): (3, 5)}


def test_formulas(tmp_path):
    rows = [
        *changed(FIRST, "Sixes", "Sixes", "=3*6", 18),
        ["Total", "=SUM(B2:B14)", "=SUM(C2:C14)"],
    ]
    path = write_xlsx(tmp_path / "a.xlsx", {"S": rows})
    totals, (problem,) = outcome(path)
    assert totals == {"B": [169]} and "B7 holds a formula without its value" in problem
    edit_xml(path, r"(3\*6</f>)<v ?(/>|></v>)", r"\1<v>18</v>")
    assert outcome(path) == ({"A": [163], "B": [169]}, [])


def test_a_workbook_is_as_large_as_its_cells_whatever_it_declares(tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", {"S": FIRST})
    for size in ("A1:A1", "A1:XFD1048576"):
        edit_xml(path, r'<dimension ref="[^"]*"', f'<dimension ref="{size}"')
        assert outcome(path) == ({"A": [163], "B": [169]}, [])
    far = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    with pytest.raises(ys.YatzyError, match="stray cell in a far corner"):
        outcome(edit_xml(path, "</sheetData>", far))


def test_the_reader_is_stopped_when_it_takes_too_much_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEMORY_BYTES", 100_000_000)
    path = write_xlsx(tmp_path / "a.xlsx", {"S": FIRST})
    far = '<row r="1000000"><c r="Z1000000"><v>1</v></c></row></sheetData>'
    with pytest.raises(ys.YatzyError, match="at most 100 MB of memory"):
        outcome(edit_xml(path, "</sheetData>", far))


@pytest.mark.parametrize(("limit", "most"), [("MAX_CELLS", 50), ("MAX_WORKSHEETS", 0)])
def test_the_limits_hold_for_an_xls_file(limit, most, monkeypatch):
    monkeypatch.setattr(limits, limit, most)
    with pytest.raises(ys.YatzyError, match=f"at most {most} "):
        outcome(SAMPLES / "sheet_won_lost.xls")


def test_a_small_workbook_that_unpacks_to_a_huge_one(tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", {"S": FIRST})
    edit_xml(path, "</sheetData>", f"<row>{'<c/>' * limits.MAX_CELLS}</row></sheetData>")
    with pytest.raises(ys.YatzyError, match="at most 1,000,000 cells"):
        read_sheet("yahtzee", path)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/large.xml", b" ")
        archive.getinfo("xl/large.xml").file_size = limits.MAX_UNPACKED_BYTES
    with pytest.raises(ys.YatzyError, match="at most 100,000,000 bytes when unpacked"):
        read_sheet("yahtzee", path)
