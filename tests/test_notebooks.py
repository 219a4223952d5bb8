"""The notebooks run, and their saved output is fit to read."""

import re
import runpy
from pathlib import Path

import nbformat
import pytest
from samples import ROOT, anchors, cases

import yatzy_sim as ys

FOLDER = ROOT / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("[0-9][0-9]_*.ipynb"))
RUN_ALL = runpy.run_path(str(FOLDER / "run_all.py"))
SHRINKING = Path(__file__).with_name("shrinking.py")
MACHINE_PATH = re.compile(r"/(home|root|tmp|work|Users|usr|var)/|site-packages|\b[A-Z]:\\\\")

PLAYER = """
import random

import yatzy_sim as ys


class Moody(ys.Player):
    def keep(self, turn):
        return [die for die in turn.dice if die >= random.choice([4, 5])]

    def choose(self, turn):
        return max(turn.points, key=turn.points.get)
"""
UPPER_BOXES = ys.variant("yatzy").upper_boxes
LONG_CARD = "\n".join(
    [f"Keep any {faces}, and reroll the rest." for faces in ("6s", "5s and 6s", "4s, 5s and 6s")]
    + [f"Take {box} for {2 * face} or more." for face, box in enumerate(UPPER_BOXES, start=1)]
    + [f"Take {box} if it scores." for box in UPPER_BOXES]
)
# Each reader's files: a game and a bot. Crag has three dice, no bonus, and no yatzy box.
READERS = {
    "player": {"our_crag.toml": 'base = "crag"', "moody.py": PLAYER},
    "card": {"our_kniffel.toml": 'base = "kniffel"\nrolls = 2', "long_card.txt": LONG_CARD},
}

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


@pytest.fixture(autouse=True)
def kernel_draws_figures(monkeypatch):
    monkeypatch.delenv("MPLBACKEND")


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def outputs(notebook):
    return [output for cell in code_cells(notebook) for output in cell.outputs]


def complaints(notebook):
    found = [o for o in outputs(notebook) if o.output_type == "error" or o.get("name") == "stderr"]
    # Matplotlib announces its font cache on a new machine, and a slow legend on a busy one.
    return [o for o in found if not re.search("font cache|can be slow", o.get("text", ""))]


def shown_text(notebook):
    kinds = [{"text/plain": o.get("text", ""), **o.get("data", {})} for o in outputs(notebook)]
    return "\n".join(x.get("text/markdown", x["text/plain"]) for x in kinds)


def assign(notebook, name, value):
    """Change the first line that sets this name, as a reader would. False if there is none."""
    for cell in code_cells(notebook):
        pattern = rf'(?ms)^{name} = (""".*?"""|.*?$)'
        cell.source, changed = re.subn(pattern, lambda _: f"{name} = {value}", cell.source, count=1)
        if changed:
            return True
    return False


def run_small(notebook):
    """Run it after a cell that shrinks every call."""
    assign(notebook, "TRAINING_GAMES", 600)  # the notebook's own loop, which is no call of ours
    code = "\n".join(cell.source for cell in code_cells(notebook))
    first = f"import runpy; runpy.run_path({str(SHRINKING)!r})['shrink']({code!r})"
    notebook.cells.insert(0, nbformat.v4.new_code_cell(first))
    return RUN_ALL["execute"](notebook)


def test_the_notebooks_are_numbered_without_gaps():
    assert [int(path.name[:2]) for path in NOTEBOOKS] == list(range(1, len(NOTEBOOKS) + 1))


@pytest.mark.parametrize("path", cases({x.stem: x for x in NOTEBOOKS}, quick=["07_adviser"]))
def test_runs_at_a_small_size(path):
    notebook = run_small(nbformat.read(path, as_version=4))
    assert not complaints(notebook)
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


@each_notebook
def test_no_fixed_sentence_gives_a_measured_figure(path):
    """Such a figure has decimals or is a share. Formulas, code and confidence levels are none."""
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "markdown":
            prose = re.sub(r"\$.*?\$|`.*?`|95%|80% chance", "", cell.source)
            assert not re.findall(r"\d+\.\d+|\d+%", prose)


def edit(notebook, old, new):
    (cell,) = [cell for cell in code_cells(notebook) if old in cell.source]
    cell.source = cell.source.replace(old, new)


def give_own_files(notebook, reader, folder):
    """Gives the paths of the game, and of the bot if the notebook takes one."""
    game, bot = (folder / file for file in READERS[reader])
    for file in (game, bot):
        file.write_text(READERS[reader][file.name])
    assert assign(notebook, "RULES", f"ys.variant({str(game)!r})")
    return [game, bot] if assign(notebook, "BOT", repr(str(bot))) else [game]


def shown_for(notebook, files):
    """What it shows when it has run cleanly on these files."""
    shown = shown_text(notebook := run_small(notebook))
    assert not complaints(notebook)
    assert all(file.stem in shown for file in files)
    assert not re.findall(r"\b(?:nan|None)\b", shown)
    return shown


def read(name):
    return nbformat.read(FOLDER / f"{name}.ipynb", as_version=4)


@pytest.mark.more
@pytest.mark.parametrize(
    "name", [x.stem for x in NOTEBOOKS if x.name[:2] not in ("01", "07", "08")]
)
def test_follows_the_readers_own_files(name, tmp_path):
    notebook, reader = read(name), "card" if name == "04_where_points_are_lost" else "player"
    shown_for(notebook, give_own_files(notebook, reader, tmp_path))


@pytest.mark.more
def test_the_first_notebook_reports_what_a_changed_bot_does(tmp_path):
    notebook, hold = read("01_write_a_bot"), "turn.dice == face[:, None]"
    edit(notebook, hold, f"({hold}) & (turn.random(1) < 0.9)")
    game, bot = give_own_files(notebook, "player", tmp_path)
    most_common = "== max(sorted(turn.dice)[::-1], key=turn.dice.count)"  # as the notebook's bots
    bot.write_text(PLAYER.replace(">= random.choice([4, 5])", most_common))
    shown = shown_for(notebook, [game, bot])
    unchanged, changed = re.findall(r"Of the first (\d+), (\d+) end with the same", shown)
    assert unchanged[0] == unchanged[1] and int(changed[1]) < int(changed[0])
    assert "no exact mean" in shown


@pytest.mark.more
def test_the_advisers_notebook_takes_another_game_and_a_workbook(tmp_path):
    notebook = read("07_adviser")
    files = give_own_files(notebook, "card", tmp_path)
    cards = ys.simulate(files[0], "greedy", games=3, seed=1).to_frame()
    cards.insert(0, "player", ["Ann", "Ann", "Bo"])
    cards.to_excel(sheet := tmp_path / "season.xlsx", index=False)
    assert assign(notebook, "SHEET", repr(str(sheet)))
    shown = shown_for(notebook, files)
    assert "GAME is not a game of our_kniffel" in shown and "A game of our_kniffel" in shown
    assert "Bo averages" in shown and "A averages" not in shown


@pytest.mark.more
def test_the_rule_cards_notebook_takes_the_readers_card(tmp_path):
    notebook = read("08_write_a_rule_card")
    assert assign(notebook, "CARD", repr(LONG_CARD))
    shown = shown_for(notebook, give_own_files(notebook, "card", tmp_path))
    assert "stands in" not in shown
    holds, boxes = re.search(r"(\d+) for holds and (\d+) for boxes", shown).groups()
    assert int(holds) + int(boxes) >= len(LONG_CARD.splitlines())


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
def test_uses_public_names(path):
    for cell in code_cells(nbformat.read(path, as_version=4)):
        assert not re.search(r"\._[a-z]|from yatzy_sim(?!\.envs )|import yatzy_sim\.", cell.source)


@each_notebook
def test_links_lead_to_what_make_lab_serves(path):
    """JupyterLab opens nothing outside its root folder."""
    (root,) = re.findall(r"jupyter lab --notebook-dir=(\S+)", (ROOT / "Makefile").read_text())
    cells = nbformat.read(path, as_version=4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    for link, anchor in re.findall(r"\]\((?!https?:)([^)#]+)#?([^)]*)\)", prose):
        target = (FOLDER / link).resolve()
        assert target.is_file() and target.is_relative_to((ROOT / root).resolve()), link
        assert not anchor or anchor in anchors(target), link
