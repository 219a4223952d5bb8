"""Bots from files, and a folder of them."""

import csv
import json
import sys

import pytest
from samples import SMALL

import yatzy_sim as ys

BOT = """\
import random, sys
import yatzy_sim as ys

class MyBot(ys.Player):
    lowest = 4

    def keep(self, turn):
        {}
        return [die >= self.lowest for die in turn.dice]

    def choose(self, turn):
        return max(turn.points, key=turn.points.get)
"""
ODD_NAME = "=1+$x$ <b>"
# By file: its text, its status, and a part of its message.
FILES = {
    "ann.py": (BOT.format("print(random.random())"), "ok", ""),
    f"{ODD_NAME}.py": (BOT.format("'yahtze' in turn.open"), "ok", "Did you mean 'yahtzee'"),
    "crash.py": (BOT.format("1 / 0"), "error", "crash.py, line 8: crash.keep raised ZeroDiv"),
    "cheat.py": (BOT.format("return [6] * 5"), "illegal move", "it kept 66666"),
    "löop.py": (BOT.format("while True: pass"), "timeout", "löop.py, line 8"),
    "exit.py": (BOT.format("sys.exit(0)"), "error", "exit.py, line 8: it called sys.exit"),
    "input.py": (BOT.format("pass") + "input()", "error", "line 13: it called input()"),
    "syntax.py": (BOT.format("if turn"), "error", "syntax.py, line 8: SyntaxError"),
    "notes.py": ("x = 1", "no bot", "ys.Player"),
    "card.txt": ("Keep any 6s.", "ok", ""),
}


@pytest.fixture(autouse=True)
def own_path(monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    for name, (text, *_) in FILES.items():
        (folder / name).write_text(text, "utf-8")
    (folder / "._ann.py").write_bytes(b"\0\5\26\7")  # as macOS leaves in an archive
    return folder


@pytest.fixture(scope="module")
def grades(folder):
    return ys.grade(SMALL, folder, games=50, seconds=8, seed=1)


@pytest.mark.more
@pytest.mark.parametrize("file", FILES)
def test_each_file_has_its_row(grades, folder, file):
    _, status, message = FILES[file]
    row = grades.table.loc[file.rpartition(".")[0]]
    assert (len(grades.table), row["status"]) == (10, status)
    assert message in row["message"] and bool(message) == bool(row["message"])
    if status == "ok" and not message:
        here = ys.simulate(SMALL, folder / file, games=50, seed=1)
        assert (row["mean"], row["mean_low"]) == (here.mean, here.mean.low)
        assert (row["bonus_rate"], row.name) == (here.bonus_rate, here.label)


@pytest.mark.more
def test_file_names_stay_text(grades, tmp_path):
    assert "<b>" not in grades._repr_html_().replace("<b>", "", 1)
    grades.save(tmp_path / "grades.csv")
    with open(tmp_path / "grades.csv", encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["file"] == f"'{ODD_NAME}"
    ax = grades.plot()
    ax.figure.canvas.draw()
    assert r"=1+\$x\$ <b>" in [label.get_text() for label in ax.get_yticklabels()]


@pytest.mark.more
@pytest.mark.parametrize("on_path", [False, True], ids=["from elsewhere", "from within"])
def test_a_file_named_as_a_library_breaks_no_import(tmp_path, on_path):
    text = "import statistics, shared\n" + BOT.format("statistics.mean([shared.ONE])")
    for name in ("ann", "statistics", "random"):
        (tmp_path / f"{name}.py").write_text(text)
    (tmp_path / "shared.py").write_text("ONE = 1")
    sys.path[:0] = [str(tmp_path)] * on_path
    table = ys.grade(SMALL, tmp_path, games=5, seed=1).table
    assert table["status"].tolist() == ["ok", "ok", "no bot", "ok"]
    assert table["mean"].nunique() == 1


@pytest.mark.more
def test_what_one_file_writes_reaches_no_other(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/lowest").write_text("4")
    text = BOT.format("pass").replace("= 4", "= int(open('data/lowest').read())")
    for name in ("ann", "bo"):
        (tmp_path / f"{name}.py").write_text(text + "open('data/lowest', 'w').write('1')")
    table = ys.grade(SMALL, tmp_path, games=50, seed=1, workers=1).table
    assert table.loc["ann", "mean"] == table.loc["bo", "mean"]
    assert (tmp_path / "data/lowest").read_text() == "4"


@pytest.mark.more
def test_all_that_was_handed_in_has_a_row(tmp_path):
    for name in ("ann.md", "ann.pdf", "bo.ipynb", ".cy.txt", ".DS_Store", "._ann.md"):
        (tmp_path / name).write_text("Keep any 6s.")
    for name in ("di", "__pycache__", ".git"):
        (tmp_path / name).mkdir()
    (tmp_path / "di.py").symlink_to("gone.py")
    assert ys.grade(SMALL, tmp_path, games=5).table["status"].to_dict() == {
        **dict.fromkeys(["ann", ".cy"], "ok"),
        **dict.fromkeys(["ann.pdf", "bo.ipynb", "di"], "skipped"),
        "di.py": "error",
    }


def test_the_command_line_and_a_process_that_dies(tmp_path, cli):
    (tmp_path / "a.py").write_text(BOT.format("import os; os.abort()"))
    (tmp_path / "a.txt").write_text("Keep any 6s.")
    dead, card = json.loads(cli("grade yacht --games 5 --json", tmp_path)[1])["table"]
    assert (dead["file"], dead["status"], card["status"]) == ("a.py", "error", "ok")
    assert dead["message"].startswith("a.py, line 8: its process ended")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [("gone", {}, "No such file"), (".", {}, "has 0"), (".", {"seconds": 0}, "above 0")],
)
def test_bad_arguments(tmp_path, name, options, message):
    with pytest.raises(ys.YatzyError, match=message):
        ys.grade(SMALL, tmp_path / name, **options)


def test_files_are_bots_with_labels_and_helpers_of_their_own(tmp_path):
    for name, lowest in (("ann", 5), ("bo", 2)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "own_helper.py").write_text(f"LOWEST = {lowest}")
        text = "from own_helper import LOWEST\n" + BOT.format("pass").replace("= 4", "= LOWEST")
        (tmp_path / name / f"{name}.py").write_text(text)
    bots = [f"{tmp_path}/ann/ann.py", f"{tmp_path}/bo/bo.py:MyBot"]
    results = ys.compare(SMALL, bots, games=20, seed=1).results
    assert {label: x.parameters["lowest"] for label, x in results.items()} == {"ann": 5, "bo": 2}
    assert ys.bot(bots[0], lowest=3).label == "ann(lowest=3)"


def test_an_import_within_a_method_never_gives_another_bots_helper(tmp_path, monkeypatch):
    late = BOT.format("from late_helper import LOWEST; return [x >= LOWEST for x in turn.dice]")
    early = "from late_helper import LOWEST\n" + BOT.format("pass").replace("= 4", "= LOWEST")
    for name, lowest, text in (("ann", 5, late), ("bo", 2, early), ("cy", 3, late)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "late_helper.py").write_text(f"LOWEST = {lowest}")
        (tmp_path / name / "bot.py").write_text(text)
    ann = ys.simulate(SMALL, tmp_path / "ann/bot.py", games=20, seed=1)
    monkeypatch.setitem(sys.modules, "late_helper", sys.modules.pop("late_helper"))  # to undo it
    assert ys.bot(tmp_path / "bo/bot.py").lowest == 2
    assert ys.simulate(SMALL, tmp_path / "ann/bot.py", games=20, seed=1).mean == ann.mean
    with pytest.raises(ys.YatzyError, match="would get .*ann.late_helper.py.* top of the file"):
        ys.bot(tmp_path / "cy/bot.py")


def test_a_file_with_several_bots(tmp_path):
    path, text = tmp_path / "two.py", BOT.format("pass") + "class Better(MyBot): lowest = 5\n"
    path.write_text(text + "bot = Better()")
    with pytest.warns(UserWarning, match="taken to be Better, which extends MyBot"):
        assert ys.bot(path).lowest == 5
    path.write_text(text + "tuned = Better(lowest=6)")
    with pytest.raises(ys.YatzyError, match="say which bot.*Better, tuned"):
        ys.bot(path)
    assert ys.bot(f"{path}:MyBot").label == "two:MyBot"
