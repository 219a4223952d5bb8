"""A program written against the first release, 53870da, keeps its results and its checkpoints."""

import ast
import json
import re
import shutil
import subprocess
import sys

import pytest
from first_release.program import CHECKPOINTED
from samples import ROOT, assert_same

import yatzy_sim as ys

FOLDER = ROOT / "tests/first_release"
RECORDED = json.loads((FOLDER / "results.json").read_text("utf-8"))
TOLERANCE = 1e-9  # for floats, relative and absolute; all else must be equal


def changes(then, now, place=""):
    """Where `now` departs from `then`. A dict, and so a frame, may have gained keys."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            yield from changes(value, now.get(key, "<missing>"), f"{place}/{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for number, pair in enumerate(zip(then, now, strict=True)):
            yield from changes(*pair, f"{place}/{number}")
    elif isinstance(then, float):
        if now != pytest.approx(then, rel=TOLERANCE, abs=TOLERANCE):
            yield f"{place}: {then} became {now}"
    elif (type(then), then) != (type(now), now):
        yield f"{place}: {then!r} became {now!r}"


def test_the_program_gives_the_recorded_results():
    output = subprocess.check_output([sys.executable, FOLDER / "program.py"])
    assert list(changes(RECORDED, json.loads(output))) == []


def test_only_additions_and_rounding_pass_for_no_change():
    then = {"a": [1, 0.5], "b": None}
    assert not list(changes(then, {"a": [1, 0.5 + 1e-12], "b": None, "c": 3}))
    for a in ([2, 0.5], [1.0, 0.5], [1, 0.500001], [1], [1, "nan"]):
        assert list(changes(then, {"a": a, "b": None}))
    assert list(changes(then, {"a": [1, 0.5]}))


def test_the_program_uses_every_public_name():
    used = set()
    for node in ast.walk(ast.parse((FOLDER / "program.py").read_text("utf-8"))):
        match node:
            case ast.Attribute(attr=name) | ast.keyword(arg=name) | ast.FunctionDef(name=name):
                used.add(name)
            case ast.Constant(value=str(text)):  # commands, flags and the keys of options
                used.update(text.split()[:1], re.findall(r"--[\w-]+", text))
            case ast.arg(arg=name):  # of the methods that a bot overrides
                used.add(name)
    assert set((FOLDER / "names.txt").read_text("utf-8").split()) - used == set()


@pytest.mark.parametrize("name", CHECKPOINTED)
def test_its_checkpoints_resume(name, tmp_path):
    rules, bot = CHECKPOINTED[name]
    path = shutil.copy(FOLDER / f"{name}.parquet", tmp_path)
    assert ys.load(path).games == 200
    resumed = ys.simulate(rules, bot, games=500, checkpoint=path)
    unbroken = ys.simulate(rules, bot, games=500, seed=5)
    for result in (resumed, ys.load(path)):
        assert_same(result, unbroken)
        assert result.to_frame().equals(unbroken.to_frame())
