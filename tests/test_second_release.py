"""A program written against the second release, ab92488, keeps its results and its files."""

import json
import subprocess
import sys

import pytest
import test_first_release as first
from first_release.program import command
from samples import assert_same
from second_release.program import CHECKPOINTED, FOLDER, SIMULATE, copy_files

import yatzy_sim as ys

WIDENED = [
    *(f"studies: {call}" for call in ("duel", "compare", "sweep")),
    *(f"commands: {call}" for call in ("duel", "compare", "regret")),
    "regrets: sampled",
    "at_the_table: distributions",
    "saved_files: comparison",
]


@pytest.mark.more
def test_the_program_gives_the_recorded_results():
    output = subprocess.check_output(
        [sys.executable, "-m", "second_release.program"], cwd=FOLDER.parent
    )
    recorded = json.loads((FOLDER / "results.json").read_text("utf-8"))
    now = json.loads(output)
    for name in ("regrets: exact habits", "regrets: sampled habits"):
        # The costliest habit was "another upper box", which is now a lower face and a higher one.
        (columns, then), (columns_now, habits) = recorded.pop(name), now[name]
        assert columns == columns_now
        for figure in ("cost", "share", "frequency"):
            assert sum(habits[figure]) == pytest.approx(then[figure][0])
    now = first.with_old_intervals(recorded, now, *WIDENED)
    assert list(first.changes(recorded, now)) == []


def test_the_program_uses_every_new_public_name(monkeypatch):
    monkeypatch.setattr(first, "FOLDER", FOLDER)
    first.test_the_program_uses_every_public_name()


@pytest.mark.parametrize("name", [*CHECKPOINTED, "command"])
def test_its_checkpoints_resume(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    copy_files(tmp_path)
    path = f"{name}.parquet"
    assert ys.load(path).games == 200
    if name == "command":
        monkeypatch.setattr(sys, "argv", [])  # `command` sets it, and this puts it back
        command(f"{SIMULATE} --games 500 --checkpoint {path}")
        command(f"{SIMULATE} --games 500 --seed 5 --save unbroken.parquet")
    else:
        ys.simulate(*CHECKPOINTED[name], games=500, checkpoint=path)
        ys.simulate(*CHECKPOINTED[name], games=500, seed=5).save("unbroken.parquet")
    resumed, unbroken = ys.load(path), ys.load("unbroken.parquet")
    assert_same(resumed, unbroken)
    assert resumed.to_frame().equals(unbroken.to_frame())
