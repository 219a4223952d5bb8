"""What bots for one game look up in `turn`, and what they are told when they fail."""

import random
import re
import warnings

import pytest
from samples import SMALL, ScalarMostCommon

import yatzy_sim as ys

both_kinds = pytest.mark.parametrize("base", [ys.ScalarBot, ys.Player])


def bot_with(base, **methods):
    own = {"keep": ScalarMostCommon.keep, "choose": ScalarMostCommon.choose}
    return type("Mine", (base,), own | methods)


def scores(bot, rules=SMALL):
    return ys.simulate(rules, bot, games=150, seed=1).scores.tolist()


def failure(bot, rules=SMALL, **options):
    with pytest.raises(ys.YatzyError) as caught:
        ys.simulate(rules, bot, games=2000, seed=1, **options)
    assert not re.search(r"\brows?\b|np\.where|batch|[a-z] \(\d+\)", str(caught.value))
    return str(caught.value)


@both_kinds
@pytest.mark.parametrize(
    "lookup",
    [
        *("B in turn.open", "B in turn.legal", "B in turn.points", "B in turn.points.keys()"),
        *("turn.points.get(B, 1) == 0", "B in turn.legal and turn.points[B] == 0"),
        *("turn.open & {B}", "turn.open >= {B}", "turn.legal.isdisjoint([B])"),
        *(
            "len(turn.open - {B}) % 2",
            "turn.points.copy().pop(B, 1)",
            "turn.open - {'ones', 'fours', 'sixes'} == {B, 'full_house', 'large_straight'}",
        ),
    ],
)
def test_a_box_is_found_by_any_of_its_names(base, lookup):
    def bot(name):
        def keep(self, turn):
            return () if eval(lookup, {"B": name, "turn": turn}) else turn.dice

        return bot_with(base, keep=keep)

    assert scores(bot("Yahtzee")) == scores(bot("yatzy")) != scores(bot("castle"))


def test_so_it_is_on_a_card_and_on_an_opponents():
    card = ys.Card("yahtzee", {"ones": 3})
    assert "yahtzee" in card.open and "aces" not in card.open and card.points["aces"] == 3

    def keep(self, turn):
        assert ("kniffel" in turn.opponents[0].open) == ("yatzy" in turn.opponents[0].open)
        return ()

    assert ys.match(SMALL, [bot_with(ys.Player, keep=keep), "random"], games=3).games == 3


@both_kinds
def test_a_name_that_is_no_box_in_any_game_warns_once(base):
    def keep(self, turn):
        assert not {"castle" in turn.open, "pair" in turn.legal, None in turn.open} - {False}
        assert "yahtze" not in turn.open and turn.points.get("yahtze") is None
        return ()

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        scores(bot_with(base, keep=keep))
    (warning,) = caught
    assert re.search("'yahtze' is no box.*Did you mean 'yahtzee'", str(warning.message))
    assert warning.filename == __file__


@both_kinds
def test_an_edit_of_points_holds_for_that_call_alone(base):
    def editing(self, turn):
        if "aces" in turn.points:
            turn.points["aces"] += 15
        return max(turn.points, key=turn.points.get)

    def adding(self, turn):
        return max(turn.points, key=lambda box: turn.points[box] + 15 * (box == "ones"))

    edited = scores(bot_with(base, choose=editing))
    assert edited == scores(bot_with(base, choose=adding)) != scores(bot_with(base))


@both_kinds
@pytest.mark.parametrize(
    ("methods", "message"),
    [
        (
            {"keep": lambda _, t: [] * t.points["sixes"]},
            "KeyError.*'sixes', which is already filled",
        ),
        ({"keep": lambda _, t: t.roll_left}, "no field 'roll_left'. Did you mean 'rolls_left'"),
        ({"keep": lambda _, t: t.rolls_remaining}, "It has: .*rolls_left"),
        ({"keep": lambda _, t: [6] * 5}, "keep made an illegal move: it kept 66666"),
        ({"choose": lambda _, t: "ones"}, "choose made an illegal move.*already filled"),
        ({"choose": lambda _, t: None}, "must be text, not None"),
    ],
)
def test_errors_speak_of_one_game(base, methods, message):
    assert re.search(message, failure(bot_with(base, **methods)))


@both_kinds
def test_a_move_against_the_forced_joker_names_rules_without_one(base):
    bot = bot_with(base, choose=lambda _, turn: list(turn.open)[-1])
    assert re.search('joker.*"kniffel"', failure(bot, "yahtzee", start={"yatzy": 0}))


def test_a_scalar_bot_that_remembers_is_sent_to_player():
    used = []

    def from_own_card(self, turn):
        used.append(box := next(box for box in SMALL.box_names if box not in used))
        return box

    def with_target(self, turn):
        if turn.rolls_left == 2:
            self.kept = turn.dice[:2]
        return self.kept

    for methods in (
        {"choose": from_own_card},
        {"keep": with_target},
        {"keep": lambda _, turn: turn.dice[: random.randrange(4)]},
        {"keep": lambda _, turn: turn.card},
    ):
        assert "subclass ys.Player" in failure(bot_with(ys.ScalarBot, **methods))
