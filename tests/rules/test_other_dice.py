"""`replace(dice=)` scores every box anew, as a rule file does, or says why it cannot."""

import pickle

import numpy as np
import pytest
from samples import ROOT, cases

import yatzy_sim as ys

YATZY = ys.variant("yatzy")
SIX_DICE = ["maxi_yatzy", "maxi_yatzy_saved"]
WITH_OTHER_DICE = sorted(set(ys.list_variants()) - {"poker_dice", "crag", *SIX_DICE})


@pytest.mark.parametrize("name", cases(WITH_OTHER_DICE, quick=["yatzy", "generala"]))
def test_it_is_what_a_rule_file_gives(name, tmp_path):
    rules = pickle.loads(pickle.dumps(ys.variant(name)))
    other = 11 - rules.dice
    (path := tmp_path / "other.toml").write_text(f'base = "{name}"\ndice = {other}')
    assert rules.replace(dice=other) == ys.variant(path)
    assert rules.replace(dice=other).replace(dice=rules.dice) == rules


@pytest.mark.parametrize("name", SIX_DICE)
def test_boxes_that_need_six_dice_must_go_first(name):
    rules = ys.variant(name)
    with pytest.raises(ys.YatzyError, match="can meet 'three_pairs', 'full_straight'"):
        rules.replace(dice=5)
    fewer = rules.without("three_pairs", "full_straight", "castle", "tower", "yatzy")
    assert fewer.replace(dice=5).replace(dice=6) == fewer


def test_house_boxes_are_scored_anew():
    rules = ys.variant(ROOT / "docs/examples/family.toml").with_box("x", len, served=3)
    six = rules.replace(dice=6)
    assert (six.score("odd", "113355"), six.score("x", "123456", served=True)) == (18, 9)


def test_a_box_that_cannot_be_scored_anew_is_named(tmp_path):
    pays = [1]
    rules = YATZY.with_box("mine", lambda dice: pays[0])
    pays[0] = 2
    ys.simulate(YATZY, "random", games=1).save(tmp_path / "run.parquet")
    for unable, cause in [
        (rules, "'mine' no longer pays what it did"),
        (pickle.loads(pickle.dumps(rules)), "pickled, so box 'mine' has only its points"),
        (ys.load(tmp_path / "run.parquet").rules, "saved or pickled"),
        (ys.variant("poker_dice"), "poker hands have five dice"),
    ]:
        with pytest.raises(ys.YatzyError, match=cause):
            unable.replace(dice=6)
        assert unable.replace(dice=5) == unable


def test_a_sweep_varies_dice_and_order():
    grid = {"dice": [5, 6], "order": ["free", "forced"]}
    assert ys.sweep(YATZY, "most_common", grid, games=50, seed=1)["mean"].nunique() == 4


def test_published_bots_still_refuse_six_dice():
    assert "pattern_matcher" in set(ys.list_bots(YATZY)) - set(ys.list_bots(YATZY.replace(dice=6)))


def test_joker_points_in_with_box():
    rules = ys.variant("yahtzee").with_box("full_house", lambda dice: 0, joker_points=33)
    assert ys.Card(rules, {"yatzy": 0, "twos": 4}).options("22222")["full_house"] == 33


def test_a_card_of_other_rules_is_refused_with_the_settings_that_differ():
    loaded, saving = (ys.variant("yacht").replace(**x) for x in ({"faces": 8}, {"saved_rolls": 3}))
    with pytest.raises(ys.YatzyError, match=r"faces=6, saved_rolls=3.*faces=8, saved_rolls=0"):
        ys.simulate(loaded, "greedy", start=ys.Card(saving))


@pytest.mark.parametrize("weights", [np.array(3), [10**400, 1, 1, 1, 1, 1]])
def test_weights_that_are_no_list_of_floats_are_refused(weights):
    with pytest.raises(ys.YatzyError, match="weights"):
        ys.variant("yacht").replace(weights=weights)
