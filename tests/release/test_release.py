"""Programs written for release 41bbe62 keep their results, and every release's files open whole.

Never edit the JSON files to make a test pass. record.py makes them with the release itself.
"""

import json
import shutil
from pathlib import Path

import pytest
from release import names, program, stored
from release.figures import changes, plain
from samples import assert_same, cases

import yatzy_sim as ys


def recorded(name):
    return json.loads(Path(__file__).with_name(name).read_text("utf-8"))


@pytest.mark.more
@pytest.mark.parametrize("part", program.PARTS)
def test_the_program_gives_the_recorded_results(part):
    prefix = f"{part.__name__}: "
    then = {name: x for name, x in recorded("results.json").items() if name.startswith(prefix)}
    now = {prefix + name: plain(x) for name, x in part()}
    assert then
    assert list(changes(then, now)) == []


@pytest.mark.more
def test_the_documented_names_exist():
    now = names.public_names()
    lost = {owner: set(x) - set(now.get(owner, ())) for owner, x in recorded("names.json").items()}
    assert {owner: missing for owner, missing in lost.items() if missing} == {}


FILES = list(recorded("stored.json"))
QUICK_FILES = [x for x in FILES if not x.startswith("format1/card") or "card_yatzy." in x]


@pytest.mark.parametrize("file", cases(FILES, quick=QUICK_FILES))
def test_a_stored_file_opens_whole(file):
    assert list(changes(recorded("stored.json")[file], plain(stored.contents(file)))) == []


@pytest.mark.parametrize("file", stored.CHECKPOINTS)
def test_a_stored_checkpoint_resumes(file, tmp_path):
    rules, bot = stored.CHECKPOINTS[file]
    path = shutil.copy(stored.DATA / file, tmp_path)
    resumed = ys.simulate(rules, bot, games=300, checkpoint=path)
    unbroken = ys.simulate(rules, bot, games=300, seed=5)
    for result in (resumed, ys.load(path)):
        assert_same(result, unbroken)
        assert result.to_frame().equals(unbroken.to_frame())


def test_a_stored_checkpoint_refuses_another_bot(tmp_path):
    path = shutil.copy(stored.DATA / "format1/bonus_chaser.parquet", tmp_path)
    with pytest.raises(ys.YatzyError, match="another bot"):
        ys.simulate("yatzy", "rule_card", games=300, checkpoint=path)
