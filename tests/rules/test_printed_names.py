"""The yatzy box compares equal to the name that its game prints, and messages use that name."""

import copy
import json
import pickle

import pytest
from samples import assert_same, only

import yatzy_sim as ys

PRINTED = {
    "yatzy": "yatzy",
    "yahtzee": "yahtzee",
    "yacht_dice": "yacht",
    "kniffel": "kniffel",
    "generala_double": "generala",
    "triple_yahtzee": "double.yahtzee",
    "yams": "free.yams",
}


def standard(name):
    return name[: name.rfind(".") + 1] + "yatzy"


@pytest.mark.parametrize(("game", "name"), PRINTED.items())
def test_boxes_equal_the_printed_name_wherever_they_come_from(game, name):
    played = ys.Game(game, seed=1)
    turn, card = played.turn, played.card
    assert f" {name} " in str(card)
    played.fill(name)
    sources = turn.points, turn.open, turn.legal, [turn.box(name)], turn.rules.box_names
    for boxes in (*sources, card.open, card.options("66666", True), played.card.points):
        for wanted in (name, standard(name)):
            assert [str(box) for box in boxes if box == wanted] == [standard(name)]
            assert sum(wanted != box for box in boxes) == len(boxes) - 1
            assert sum(box in (wanted, "other") and box in [wanted] for box in boxes) == 1
            assert wanted in boxes
            assert wanted in list(boxes)
        assert sum(box in {standard(name)} for box in boxes) == 1


def is_matched(box):
    match box:
        case "yahtzee":
            return True
    return False


WAYS = {
    "==": ("yahtzee", lambda box: box == "yahtzee"),
    "in a tuple": ("yahtzee", lambda box: box in ("yahtzee", "other")),
    "match": ("yahtzee", is_matched),
    "a standard name in a set": ("yahtzee", lambda box: box in {"yatzy", "other"}),
    "endswith": ("triple_yahtzee", lambda box: box.endswith((".yahtzee", "other"))),
    "part of it": ("triple_yahtzee", lambda box: "yahtzee" in box),
    "split": ("triple_yahtzee", lambda box: box.split(".")[1] == "yahtzee"),
    "rpartition": ("triple_yahtzee", lambda box: box.rpartition(".")[2] == "yahtzee"),
}


def dumping(kind, is_wanted):
    class Dumps(kind):
        def keep(self, turn):
            return turn.dice

        def choose(self, turn):
            return max(turn.points, key=is_wanted)

    return Dumps()


@pytest.mark.parametrize("kind", [ys.Player, ys.ScalarBot])
@pytest.mark.parametrize(("game", "is_wanted"), WAYS.values(), ids=WAYS)
def test_a_bot_finds_the_box_by_its_printed_name(kind, game, is_wanted):
    rules = only(game, "sixes", "full_house", "yatzy", "chance")
    bots = dumping(kind, is_wanted), dumping(kind, lambda box: str(box).endswith("yatzy"))
    printed, by_text = (ys.simulate(rules, bot, games=20, seed=1) for bot in bots)
    assert printed.to_frame().equals(by_text.to_frame())
    assert_same(printed, by_text)


def test_the_box_is_otherwise_the_text_of_its_standard_name():
    box = ys.variant("yams").box_names[11]
    assert (repr(box), f"{box}", json.dumps(box)) == ("'down.yatzy'", "down.yatzy", '"down.yatzy"')
    assert not any([box.endswith("s"), "ams" in box, box == "yams", box == "up.yams", box == 1])
    assert box.startswith("down.yams")
    assert box.removeprefix("down.") == box.rsplit(".")[1] == box.partition(".")[2] == "yams"
    assert copy.deepcopy(box) == pickle.loads(pickle.dumps(box)) == "down.yams"


def test_a_bot_s_parameter_is_the_same_whichever_card_named_the_box():
    class Favours(ys.Player):
        box: str = "yatzy"
        keep, choose = Insists.keep, Insists.choose

    assert Favours(ys.variant("yahtzee").box_names[11]) == Favours()


def test_frames_hold_plain_text():
    rules = only("yahtzee", "yatzy", "chance")
    result = ys.simulate(rules, "greedy", games=10, seed=1)
    frames = result.to_frame(), result.boxes.T, ys.odds(rules).T, ys.solve(rules).to_frame()
    assert {type(name) for frame in frames for name in frame.columns} == {str}


@pytest.mark.filterwarnings("ignore:.*another name for")
def test_another_box_keeps_its_own_name():
    boxes = ys.variant("yatzy").with_box("yams", sum).box_names
    assert [place for place, box in enumerate(boxes) if box == "yams"] == [15]


class Insists(ys.ScalarBot):
    def keep(self, turn):
        return turn.dice

    def choose(self, turn):
        return "yatzy"


def filled(game):
    return ys.Game(game, seed=1, start={"yatzy": 0})


MISTAKES = {
    "a filled box": lambda game: filled(game).fill("yatzy"),
    "the legal boxes": lambda game: ys.Card(game, {"ones": 0}).fill("ones", "12345"),
    "a misspelt box": lambda game: filled(game).fill("nothing"),
    "its points": lambda game: ys.Card(game, {"yatzy": 7}),
    "given twice": lambda game: ys.Card(game, {"yatzy": 0, "Jatsi": 0}),
    "a bot's move": lambda game: ys.simulate(game, Insists(), games=1, seed=1),
    "a written game": lambda game: ys.review(only(game, "ones", "yatzy"), "66666 yatzy 30"),
    "without": lambda game: ys.variant(game).without("nothing"),
}


@pytest.mark.parametrize("mistake", MISTAKES.values(), ids=MISTAKES)
def test_messages_use_the_printed_name(mistake):
    for game in ("yahtzee", "kniffel"):  # which have the same boxes
        with pytest.raises(ys.YatzyError, match=game) as error:
            mistake(game)
        assert "yatzy" not in str(error.value).replace("66666 yatzy 30", "")


def test_a_warning_suggests_the_printed_name():
    for game in ("yahtzee", "kniffel"):
        with pytest.warns(UserWarning, match=f"Did you mean '{game}'"):
            assert game[:-1] not in filled(game).turn.open
