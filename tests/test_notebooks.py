"""The notebooks run, and their saved output is fit to read."""

import re
import runpy
from pathlib import Path

import nbformat
import pytest

FOLDER = Path(__file__).parent.parent / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("[0-9][0-9]_*.ipynb"))
RUN_ALL = runpy.run_path(str(FOLDER / "run_all.py"))
MACHINE_PATH = re.compile(r"/(home|root|tmp|work|Users|usr|var)/|site-packages|\b[A-Z]:\\\\")

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def outputs(notebook):
    return [output for cell in code_cells(notebook) for output in cell.outputs]


def complaints(notebook):
    return [o for o in outputs(notebook) if o.output_type == "error" or o.get("name") == "stderr"]


def test_the_notebooks_are_numbered_without_gaps():
    assert [int(path.name[:2]) for path in NOTEBOOKS] == list(range(1, 8))


@each_notebook
def test_runs_at_a_small_size(path, monkeypatch):
    monkeypatch.setenv("YATZY_SIM_QUICK", "1")
    monkeypatch.delenv("MPLBACKEND", raising=False)  # so that the kernel draws the figures
    notebook = RUN_ALL["execute"](path)
    # Matplotlib announces its font cache on a new machine.
    assert not [o for o in complaints(notebook) if "font cache" not in o.get("text", "")]
    assert any("image/png" in output.get("data", {}) for output in outputs(notebook))


@each_notebook
def test_asserts_nothing_that_a_reader_may_change(path):
    for cell in code_cells(nbformat.read(path, as_version=4)):
        assert not re.search(r"^\s*assert\b", cell.source, re.MULTILINE)


def test_the_first_two_bots_may_be_changed(monkeypatch, tmp_path):
    monkeypatch.setenv("YATZY_SIM_QUICK", "1")
    text = NOTEBOOKS[0].read_text("utf-8")
    for old, new in {
        "if die == face]": "if die >= face]",
        "turn.dice == face[:, None]": "(turn.dice == face[:, None]) & (turn.random(1) < 0.9)",
    }.items():
        assert text.count(old) == 1
        text = text.replace(old, new)
    (tmp_path / "changed.ipynb").write_text(text, "utf-8")
    printed = [
        out.get("text", "") for out in outputs(RUN_ALL["execute"](tmp_path / "changed.ipynb"))
    ]
    assert re.search(r"\b\d\d? of the first 100 games.*no exact mean", "".join(printed), re.DOTALL)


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
