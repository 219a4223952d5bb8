import copy
import dataclasses
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from referee import GAMES

import yatzy_sim as ys

YATZY, YAHTZEE = ys.variant("yatzy"), ys.variant("yahtzee")


def test_rules_are_equal_by_content():
    plain = YAHTZEE.replace(joker="none", extra_bonus=0)
    assert plain == ys.variant("kniffel") != YAHTZEE
    assert hash(plain) == hash(ys.variant("kniffel"))
    assert YATZY.with_box("chance", sum).replace(name="mine") == YATZY
    assert ys.variant("yacht").replace(bonus_threshold=70) == ys.variant("yacht")
    assert len({ys.variant(name) for name in ys.list_variants()}) == len(ys.list_variants())


def test_rules_are_frozen_and_picklable():
    rules = YATZY.with_box("odd", lambda dice: sum(die % 2 for die in dice))
    assert pickle.loads(pickle.dumps(rules)) == copy.deepcopy(rules) == rules
    with pytest.raises(dataclasses.FrozenInstanceError):
        rules.rolls = 4


def test_changed_rules_keep_their_name_but_say_so():
    changed = YATZY.replace(rolls=4)
    assert (changed.name, changed.rolls, YATZY.rolls) == ("yatzy", 4, 3)
    assert "yatzy (changed)" in repr(changed)
    assert "changed" not in repr(changed.replace(name="long")) + repr(YATZY.replace(rolls=3))


def test_with_box_keeps_place_and_section_and_clears_the_joker():
    rules = (
        YAHTZEE.with_box("Aces", lambda dice: 7).with_box("Full House", max).with_box("new", min)
    )
    assert rules.box_names == (*YAHTZEE.box_names, "new")
    assert rules.upper_boxes == YAHTZEE.upper_boxes
    assert ys.Card(rules, {"yatzy": 0, "twos": 4}).options("22222")["full_house"] == 2


def test_a_removed_upper_box_counts_as_filled():
    card = ys.Card(YAHTZEE.without("fours"), {"yatzy": 0})
    assert card.options("44444")["large_straight"] == 40


@pytest.mark.parametrize("name", ["Large Straight", "large-straight", " BIG straight"])
def test_names_as_people_write_them(name):
    assert ys.variant("Yahtzee Basic").score(name, "2 3 4 5 6") == 40


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ys.variant("yatzi"), "Did you mean 'yatzy'"),
        (lambda: ys.variant(5), "rules must be"),
        (lambda: YATZY.score("sixs", "12345"), "Did you mean 'sixes'"),
        (lambda: YATZY.score("ones", "1234"), "5 dice, but got 4"),
        (lambda: YATZY.score("ones", "123456"), "5 dice, but got 6"),
        (lambda: YATZY.score("ones", "12347"), "1 to 6, not 7"),
        (lambda: YATZY.score("ones", [0, 1, 2, 3, 4]), "1 to 6, not 0"),
        (lambda: YATZY.score("ones", [1.5, 1, 2, 3, 4]), "whole number"),
        (lambda: YATZY.score("ones", 12345), "sequence of ints or a string"),
        (lambda: YATZY.replace(rols=2), "Did you mean 'rolls'"),
        (lambda: YATZY.replace(rolls=0), "at least 1"),
        (lambda: YATZY.replace(rolls=10**30), "at most 20"),
        (lambda: YATZY.replace(bonus_points=float("nan")), "whole number"),
        (lambda: YATZY.replace(joker="wild"), "unknown joker"),
        (lambda: YATZY.replace(forced_yatzy="no"), "True or False"),
        (lambda: YAHTZEE.without("yatzy").replace(joker="free"), "needs a 'yatzy' box"),
        (lambda: YATZY.replace(dice=9), "dice must be at most 8"),
        (lambda: YATZY.with_box("x", sum, served=-1), "served must be at least 0"),
        (lambda: YATZY.with_box("x", sum, joker_points="9"), "joker_points must be a whole"),
        (lambda: YATZY.without(*YATZY.box_names), "no boxes"),
        (lambda: YATZY.with_box("total", sum), "cannot be called 'total'"),
        (lambda: YATZY.with_box("x", lambda d: 1 // (d[-1] - 2)), "11111"),
        (lambda: YATZY.with_box("x", lambda d: 1 // (d[-1] - 2) ** 2), "11112.*ZeroDivisionError"),
        (lambda: YATZY.with_box("x", lambda d: sum(d) / 5), "11112.*whole number, not 1.2"),
        (lambda: YATZY.with_box("x", lambda d: None), "11111.*not None"),
        (lambda: ys.Card(YATZY, {"sixes": 7}), "cannot hold 7"),
        (lambda: ys.Card(YATZY, {"chance": 0}), "cannot hold 0"),
        (lambda: ys.Card(YATZY, {"ones": 1, "aces": 2}), "given twice"),
        (lambda: ys.Card(YATZY, {"yatzy": 50}, 1), "no extra bonus"),
        (lambda: ys.Card(YAHTZEE, {"yatzy": 0, "ones": 5}, 1), "need points in the 'yahtzee' box"),
        (lambda: ys.Card(YAHTZEE, {"yatzy": 50, "ones": 3}, 1), "impossible"),
        (lambda: ys.Card(YATZY, {"ones": 1}).fill("ones", "11111"), "already filled"),
        (lambda: ys.Card(YAHTZEE, {"yatzy": 0}).fill("chance", "11111"), "legal boxes are: ones"),
        (lambda: ys.simulate(YATZY, "random", start=ys.Card(YAHTZEE)), "made for other rules"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ys.YatzyError, match=message) as caught:
        call()
    assert isinstance(caught.value, ValueError)


@given(st.sampled_from(ys.list_variants()), st.randoms(use_true_random=False))
def test_cards_agree_with_the_referee(name, rng):
    game, card, plain, total = GAMES[name], ys.Card(name), {}, 0
    while card.open:
        dice = [rng.randint(1, 6) for _ in range(game.dice)]
        dice, served = dice[:1] * game.dice if rng.random() < 0.5 else dice, rng.random() < 0.3
        options = game.options(plain, dice, served, all_thrown=served)
        gains = {box: game.gain(plain, dice, box, points) for box, points in options.items()}
        assert card.options(dice, served) == gains
        box = rng.choice([box for box in options if box.endswith("yatzy")] or list(options))
        card, plain[box], total = card.fill(box, dice, served), options[box], total + gains[box]
        assert (card.total, card.points) == (total, plain)
    assert pickle.loads(pickle.dumps(card)) == card
