import itertools

import pytest
from referee import FACES, GAMES
from samples import FIVE_DICE_VARIANTS

import yatzy_sim as ys

CASES = {
    "yahtzee": """11134 ones 3, 22256 twos 6, 33334 threes 12, 44555 fours 8, 11225 fives 5,
        33666 sixes 18, 11345 chance 14, 23444 three_of_a_kind 17, 45555 four_of_a_kind 24,
        22555 full_house 25, 13456 small_straight 30, 12345 large_straight 40, 33333 yatzy 50,
        55556 three_of_a_kind 26, 55556 four_of_a_kind 26, 12334 small_straight 30,
        12346 small_straight 30, 34466 small_straight 0, 11115 large_straight 0,
        33333 full_house 0""",
    "yatzy": """55556 three_of_a_kind 15, 55556 four_of_a_kind 20, 12245 two_pairs 0,
        44441 two_pairs 0, 33345 three_of_a_kind 9, 23453 small_straight 0""",
    "yacht": """65431 large_straight 0, 14444 full_house 0, 33333 four_of_a_kind 12,
        33333 full_house 0""",
    "poker_dice": "12346 hand 1, 11234 hand 5, 12345 hand 185, 11122 hand 187, 66666 hand 252",
}
HIGHEST = {
    "yatzy": 374,
    "yahtzee": 1575,
    "yahtzee_basic": 340,
    "yacht": 297,
    "kniffel": 375,
    "yatzy_pair_fallback": 374,
    "yacht_302": 302,
    "yacht_dice": 325,
    "generala": 260,
    "cheerio": 258,
    "poker_dice": 252,
    "maxi_yatzy": 649,
    "yatzy_forced": 374,
    "generala_double": 360,
}


@pytest.mark.parametrize(
    ("name", "case"), [(name, c.strip()) for name, cases in CASES.items() for c in cases.split(",")]
)
def test_reference_cases(name, case):
    dice, box, points = case.split()
    assert ys.variant(name).score(box, dice) == int(points)


@pytest.mark.parametrize(
    ("name", "in_any_order"),
    [
        *((name, name == "yahtzee") for name in ys.list_variants()),
        *(pytest.param(name, True, marks=pytest.mark.slow) for name in FIVE_DICE_VARIANTS),
    ],
)
def test_every_box_on_every_roll(name, in_any_order):
    rules, game = ys.variant(name), GAMES[name]
    assert rules.box_names == tuple(game.names)
    rolls = itertools.combinations_with_replacement(FACES, game.dice)
    for dice in itertools.product(FACES, repeat=game.dice) if in_any_order else rolls:
        for served in {False, bool(game.served)}:
            assert [rules.score(box, dice, served) for box in game.names] == [
                game.score(box, dice, served) for box in game.names
            ], dice


@pytest.mark.parametrize(("name", "highest"), HIGHEST.items())
def test_highest_totals(name, highest):
    assert ys.variant(name).max_score == highest


@pytest.mark.parametrize(
    ("card", "forced", "free"),
    [
        ({}, 0, 0),
        ({"fours": 8, "yatzy": 0}, 40, 40),
        ({"fours": 8, "yatzy": 50}, 140, 140),
        ({"yatzy": 50}, None, 100),
    ],
)
def test_jokers(card, forced, free):
    for joker, rise in (("forced", forced), ("free", free)):
        rules = ys.variant("yahtzee").replace(joker=joker)
        assert ys.Card(rules, card).options("44444").get("large_straight") == rise


def test_the_bonus_counts_in_the_box_that_wins_it():
    card = ys.Card("yahtzee", {"fours": 20, "fives": 25})
    assert card.options("66612")["sixes"] == 53
    assert card.fill("sixes", "66612").total == 45 + 53
