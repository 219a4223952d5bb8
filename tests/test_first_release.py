"""A program written against the first release, 53870da, keeps its results and its checkpoints."""

import ast
import json
import re
import shutil
import subprocess
import sys
import warnings

import pytest
from first_release.program import CHECKPOINTED
from samples import ROOT, assert_same, cases
from yatzy_sim.bots.rule_card import bot as rule_card
from yatzy_sim.bots.rule_card import lists
from yatzy_sim.bots.rule_card.reading import read_card
from yatzy_sim.bots.rule_card.sheet import sheet_of

import yatzy_sim as ys

FOLDER = ROOT / "tests/first_release"
RECORDED = json.loads((FOLDER / "results.json").read_text("utf-8"))
CARDS = json.loads((FOLDER / "cards.json").read_text("utf-8"))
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


def narrowed(then, now, key=""):
    """`now`, with each end of an interval that has moved outwards put back where it was."""
    if isinstance(then, dict):
        return now | {name: narrowed(value, now[name], name) for name, value in then.items()}
    if isinstance(then, list):
        is_estimate = len(then) == 5 and isinstance(then[0], float) and then[0] == then[1]
        keys = ["", "", "", "low", "high"] if is_estimate else [key] * len(then)
        return [narrowed(*entry) for entry in zip(then, now, keys, strict=True)]
    if isinstance(then, float) and key.endswith(("low", "high")):
        return max(then, now) if key.endswith("low") else min(then, now)
    return now


def with_old_intervals(recorded, now, *beginnings):
    """The intervals of these entries now allow for rare games. No other figure may change."""
    names = [name for name in recorded if name.startswith(beginnings)]
    return now | {name: narrowed(recorded[name], now[name]) for name in names}


@pytest.mark.more
def test_the_program_gives_the_recorded_results():
    output = subprocess.check_output([sys.executable, FOLDER / "program.py"])
    now = with_old_intervals(RECORDED, json.loads(output), "studies: compare", "commands: compare")
    assert list(changes(RECORDED, now)) == []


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


@pytest.mark.parametrize("name", sorted(set(CHECKPOINTED) - {"rule_card"}))
def test_its_checkpoints_resume(name, tmp_path):
    rules, bot = CHECKPOINTED[name]
    path = shutil.copy(FOLDER / f"{name}.parquet", tmp_path)
    assert ys.load(path).games == 200
    resumed = ys.simulate(rules, bot, games=500, checkpoint=path)
    unbroken = ys.simulate(rules, bot, games=500, seed=5)
    for result in (resumed, ys.load(path)):
        assert_same(result, unbroken)
        assert result.to_frame().equals(unbroken.to_frame())


@pytest.mark.parametrize("name", cases([*CARDS], quick=["yatzy", "yahtzee"]))
def test_its_rule_cards_still_read_and_are_the_ones_kept(name):
    sheet = sheet_of(ys.variant(name))
    printed = ys.bots.RuleCard(text=CARDS[name])
    kept = ys.bots.RuleCard(text=lists.lists_for(sheet, lists.FIRST_RELEASE).text(sheet))
    a, b = (ys.simulate(name, bot, games=500, seed=1, workers=1) for bot in (printed, kept))
    assert a.to_frame().equals(b.to_frame())


@pytest.fixture(params=[0, 1], ids=["the same card", "another card"])
def warnings_due(request, monkeypatch):
    text = "Keep any 6s." if request.param else CARDS["yahtzee"]
    monkeypatch.setattr(rule_card, "lists_for", lambda sheet: read_card(text, sheet))
    rule_card.sheet_and_lists.cache_clear()
    yield request.param
    rule_card.sheet_and_lists.cache_clear()


def test_its_run_of_rule_card_goes_on_with_its_card(warnings_due, tmp_path):
    def warned(call, *arguments, **options):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            answer = call(*arguments, **options)
        assert ["first release's rule card" in str(w.message) for w in caught] == [
            True
        ] * warnings_due
        return answer

    path = shutil.copy(FOLDER / "rule_card.parquet", tmp_path)
    unbroken = ys.simulate("yahtzee", ys.bots.RuleCard(text=CARDS["yahtzee"]), games=500, seed=5)
    replay = warned(ys.load(path).replay, 150, bot="rule_card")
    assert replay.table.equals(unbroken.replay(150).table)
    for games in (300, 500):
        resumed = warned(ys.simulate, "yahtzee", "rule_card", games=games, checkpoint=path)
    for result in (resumed, ys.load(path)):
        assert result.label == "rule_card"
        assert result.to_frame().equals(unbroken.to_frame())
    assert resumed.replay(400).table.equals(unbroken.replay(400).table)
    with pytest.raises(ys.YatzyError, match="another bot"):
        ys.simulate("yahtzee", ys.bots.RuleCard(text="Keep any 6s."), games=600, checkpoint=path)


def test_another_bots_checkpoint_is_not_taken_for_its_rule_card(tmp_path):
    rules, _ = CHECKPOINTED["bonus_chaser"]
    path = shutil.copy(FOLDER / "bonus_chaser.parquet", tmp_path)
    with pytest.raises(ys.YatzyError, match="another bot"):
        ys.simulate(rules, "rule_card", games=300, checkpoint=path)
