"""The notebooks run, and their saved output is fit to read."""

import re
import runpy
from pathlib import Path

import nbformat
import pytest
from samples import cases

import yatzy_sim as ys

FOLDER = Path(__file__).parent.parent / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("[0-9][0-9]_*.ipynb"))
RUN_ALL = runpy.run_path(str(FOLDER / "run_all.py"))
SHRINKING = Path(__file__).with_name("shrinking.py")
MACHINE_PATH = re.compile(r"/(home|root|tmp|work|Users|usr|var)/|site-packages|\b[A-Z]:\\\\")

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def outputs(notebook):
    return [output for cell in code_cells(notebook) for output in cell.outputs]


def complaints(notebook):
    return [o for o in outputs(notebook) if o.output_type == "error" or o.get("name") == "stderr"]


def run_small(notebook):
    """Run it after a cell that shrinks every call."""
    code = "\n".join(cell.source for cell in code_cells(notebook))
    first = f"import runpy; runpy.run_path({str(SHRINKING)!r})['shrink']({code!r})"
    notebook.cells.insert(0, nbformat.v4.new_code_cell(first))
    return RUN_ALL["execute"](notebook)


def test_the_notebooks_are_numbered_without_gaps():
    assert [int(path.name[:2]) for path in NOTEBOOKS] == list(range(1, 9))


@pytest.mark.parametrize("path", cases({x.stem: x for x in NOTEBOOKS}, quick=["07_adviser"]))
def test_runs_at_a_small_size(path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND")  # so that the kernel draws the figures
    notebook = run_small(nbformat.read(path, as_version=4))
    # Matplotlib announces its font cache on a new machine.
    assert not [o for o in complaints(notebook) if "font cache" not in o.get("text", "")]
    assert any("image/png" in output.get("data", {}) for output in outputs(notebook))


@each_notebook
def test_opens_with_its_question_and_has_no_switch(path):
    notebook = nbformat.read(path, as_version=4)
    assert re.match(r"# .*\?\n", notebook.cells[0].source)
    assert not any(re.search("environ|getenv", cell.source) for cell in code_cells(notebook))


@each_notebook
def test_asserts_nothing_that_a_reader_may_change(path):
    for cell in code_cells(nbformat.read(path, as_version=4)):
        assert not re.search(r"^\s*assert\b", cell.source, re.MULTILINE)


@pytest.mark.more
def test_the_first_two_bots_may_be_changed():
    text = NOTEBOOKS[0].read_text("utf-8")
    for old, new in {
        "if die == face]": "if die >= face]",
        "turn.dice == face[:, None]": "(turn.dice == face[:, None]) & (turn.random(1) < 0.9)",
    }.items():
        assert text.count(old) == 1
        text = text.replace(old, new)
    printed = "".join(out.get("text", "") for out in outputs(run_small(nbformat.reads(text, 4))))
    same, games = re.search(r"(?s)(\d+) of the first (\d+) games.*no exact mean", printed).groups()
    assert int(same) < int(games)


@pytest.mark.more
@pytest.mark.parametrize(("game", "has_sheet"), [("yacht", True), ("crag", False)])
def test_the_advisers_notebook_takes_another_game_and_a_workbook(game, has_sheet, tmp_path):
    notebook = nbformat.read(FOLDER / "07_adviser.ipynb", as_version=4)
    changes = {'ys.variant("yahtzee")': f"ys.variant({game!r})"}
    if has_sheet:
        cards = ys.simulate(game, "greedy", games=3, seed=1).to_frame()
        cards.insert(0, "player", ["Ann", "Ann", "Bo"])
        cards.to_excel(sheet := tmp_path / "season.xlsx", index=False)
        changes["SHEET = None"] = f"SHEET = {str(sheet)!r}"
    for old, new in changes.items():
        (cell,) = [cell for cell in code_cells(notebook) if old in cell.source]
        cell.source = cell.source.replace(old, new)
    shown = str(outputs(run_small(notebook)))
    assert f"GAME is not a game of {game}" in shown and f"A game of {game}" in shown
    assert ("Bo averages" in shown) == has_sheet != ("A averages" in shown)


@each_notebook
def test_saved_output_is_from_one_clean_run(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    counts = [cell.execution_count for cell in code_cells(notebook)]
    assert counts == list(range(1, len(counts) + 1))
    assert not complaints(notebook)
    assert any("image/png" in output.get("data", {}) for output in outputs(notebook))


@each_notebook
def test_saved_output_reads_well_elsewhere(path):
    assert path.stat().st_size < 1_000_000
    notebook = nbformat.read(path, as_version=4)
    assert "widgets" not in notebook.metadata
    for output in outputs(notebook):
        assert RUN_ALL["WIDGET"] not in output.get("data", {})
        output.get("data", {}).pop("image/png", None)
    assert not MACHINE_PATH.search(nbformat.writes(notebook))


@each_notebook
def test_uses_public_names_and_its_links_lead_somewhere(path):
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "code":
            assert not re.search(r"\._[a-z]|from yatzy_sim|import yatzy_sim\.", cell.source)
        else:
            for link in re.findall(r"\]\((?!https?:)([^)#]+)", cell.source):
                assert (FOLDER / link).exists()
