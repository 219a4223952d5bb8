"""Advice against other cards or for a target, and tables for a late card."""

import itertools

import numpy as np
import pytest
from samples import SMALL, assert_near, only

import yatzy_sim as ys
from yatzy_sim.solver.advice import advice

UPPER = {"ones": 3, "twos": 6, "threes": 9, "fours": 12, "fives": 15, "sixes": 18}
BOTH = {**UPPER, "small_straight": 30, "large_straight": 40}
MINE = ys.Card("yahtzee", {**BOTH, "three_of_a_kind": 15, "four_of_a_kind": 0, "full_house": 0})
RIVAL = ys.Card("yahtzee", {**BOTH, "three_of_a_kind": 20, "chance": 22, "full_house": 25})


def late_card(rules, *open_boxes, **points):
    names = ys.variant(rules).box_names
    return ys.Card(rules, {box: 0 for box in names if box not in open_boxes} | points)


def test_the_move_that_is_best_for_the_mean_can_never_win():
    assert (MINE.total, RIVAL.total) == (183, 235)
    moves = ys.solve("yahtzee").advise(MINE, "11234", 0, opponents=[RIVAL])
    assert moves["box"].tolist() == ["chance", "yatzy"]
    assert moves["chance"].tolist() == pytest.approx([0.0251015, 0], abs=5e-8)
    assert moves["loss"][1] == 0 < moves["loss"][0]


def test_the_best_chance_of_62_more_points():
    card = late_card("yatzy", "threes", "yatzy", chance=20)
    assert ys.bots.Target(82).chance("yatzy", start=card) == pytest.approx(0.00775978, abs=5e-9)
    assert ys.bots.Target(20).chance("yatzy", start=card) == 1
    assert ys.bots.Target(86).chance("yatzy", start=card) == 0


def share_by_enumeration(mine, rivals):
    share = 0
    for outcome in itertools.product(*(x.pmf.items() for x in (mine, *rivals))):
        totals, chances = zip(*outcome, strict=True)
        share += np.prod(chances) * (totals[0] == max(totals)) / totals.count(max(totals))
    return share


@pytest.mark.parametrize("rival_count", [1, 2, 3])
def test_chances_agree_with_every_combination_of_totals(rival_count):
    rules = only("yahtzee", "ones", "twos", "yatzy", bonus_threshold=7, bonus_points=4)
    solution, mine = ys.solve(rules), ys.Card(rules, {"yatzy": 0})
    cards = [{"yatzy": 0, "ones": 3}, {"yatzy": 0, "twos": 4}, {"ones": 1}][:rival_count]
    rivals = [ys.Card(rules, points) for points in cards]
    theirs = [solution.distribution(rival) for rival in rivals]
    for move in solution.advise(mine, "11226", 0, opponents=rivals).itertuples():
        after = solution.distribution(mine.fill(move.box, "11226"))
        assert move.chance == pytest.approx(share_by_enumeration(after, theirs), abs=1e-12)


@pytest.mark.parametrize("aim", [{"opponents": [RIVAL]}, {"target": 230}])
def test_a_hold_is_worth_the_mean_of_the_best_moves_after_it(aim):
    moves = advice(MINE, "44446", 1, **aim)
    after = [advice(MINE, (4, 4, 4, 4, face), 0, **aim)["chance"][0] for face in range(1, 7)]
    assert moves["keep"][0] == (4, 4, 4, 4)
    assert moves["chance"][0] == pytest.approx(np.mean(after))
    assert moves["chance"].is_monotonic_decreasing
    plain = ys.solve("yahtzee").advise(MINE, "44446", 1)
    assert sorted(moves["expected"]) == sorted(plain["expected"])


def test_advice_for_a_target_averages_to_its_chance():
    rules = only("yacht", "sixes", "chance", rolls=1)
    rolls = itertools.combinations_with_replacement(range(1, 7), 5)
    total = 0
    for roll in rolls:
        ways = len(set(itertools.permutations(roll)))
        total += ways * ys.solve(rules).advise({}, roll, 0, target=33)["chance"][0]
    assert total / 6**5 == pytest.approx(ys.bots.Target(33).chance(rules))


def test_a_served_five_alike_wins_generala_for_whoever_throws_it():
    rules, served = only("generala", "ones", "yatzy"), 1 / 6**4
    solution, mine = ys.solve(rules), ys.Card(rules, {"yatzy": 0})
    assert (solution.advise(mine, "22222", 2, opponents=[{"yatzy": 50}])["chance"] == 1).all()
    # Far ahead, only the rival's own served five alike can take the win.
    ahead = solution.advise({"yatzy": 50}, "12345", 0, opponents=[mine])
    assert ahead["chance"][0] == pytest.approx(1 - served, abs=1e-12)
    # The rival needs five alike, and one that is served has already been counted.
    level = solution.advise({"ones": 5}, "12345", 0, opponents=[{"ones": 0}])
    assert level["chance"][0] == pytest.approx(1 - 0.04602864, abs=1e-8)


@pytest.mark.parametrize(
    ("aim", "message"),
    [
        ({"opponents": [RIVAL], "target": 200}, "not both"),
        ({"opponents": [ys.Card("yatzy")]}, "other rules"),
        ({"opponents": [ys.Card("yahtzee")]}, "13 open boxes and you have 2"),
        ({"opponents": [RIVAL, late_card("yahtzee", chance=5)]}, "opponent 2 has 0 open boxes"),
        ({"opponents": []}, "1 to 9 opponents"),
        ({"opponents": [RIVAL] * 10}, "1 to 9 opponents"),
        ({"opponents": 235}, "a list of cards"),
        ({"target": 2.5}, "whole number"),
    ],
)
def test_positions_that_cannot_be(aim, message):
    with pytest.raises(ys.YatzyError, match=message):
        ys.solve("yahtzee").advise(MINE, "11234", 0, **aim)


@pytest.mark.parametrize("rules", ["yatzy", "maxi_yatzy"])
def test_a_late_card_solves_only_the_cards_that_can_follow(rules, monkeypatch, tmp_path):
    monkeypatch.setenv("YATZY_SIM_CACHE", str(tmp_path))
    card, bot = late_card(rules, "sixes", "chance", "yatzy"), ys.bots.Target(45)
    result = ys.simulate(rules, bot, start=card, games=20_000, seed=1)
    assert_near(result.distribution.at_least(45), bot.chance(rules, start=card))
    assert result.replay(0).total == result.scores[0]
    assert len(advice(card, [6] * card.rules.dice, 1, opponents=[card, card])) > 3
    assert not any(tmp_path.iterdir())  # a table for the whole game would be kept there


def test_a_late_table_holds_what_the_whole_one_does():
    for box in itertools.combinations(SMALL.box_names, 3):
        card = late_card(SMALL, *box, **({} if "yatzy" in box else {"yatzy": 50}))
        assert advice(card, "44446", 2).equals(ys.solve(SMALL).advise(card, "44446", 2))
