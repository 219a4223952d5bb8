"""The adviser, used only through what a player sees and clicks."""

import html
import re
import sys

import ipywidgets as widgets
import pytest
from samples import SMALL, only

import yatzy_sim as ys

SERVED = only("generala", "ones", "straight")


class Player:
    def __init__(self, rules):
        self.root = ys.adviser(rules)

    def shown(self, kind, widget=None):
        widget = widget or self.root
        if widget.layout.display == "none":
            return []
        inner = [x for child in getattr(widget, "children", ()) for x in self.shown(kind, child)]
        return [widget] * isinstance(widget, kind) + inner

    @property
    def markup(self):
        return "".join(widget.value for widget in self.shown(widgets.HTML))

    @property
    def text(self):
        bare = re.sub("(?s)<style>.*?</style>|<.*?>", " ", self.markup)
        return html.unescape(" ".join(bare.split()))

    @property
    def moves(self):
        labels = [button.description for button in self.shown(widgets.Button)]
        return [label for label in labels if label.startswith(("keep", "write", "cross"))]

    def button(self, label):
        (found,) = [b for b in self.shown(widgets.Button) if b.description.split(" · ")[0] == label]
        assert not found.disabled
        return found

    def play(self, *steps):
        """Several digits are typed, and anything else is clicked."""
        for step in steps:
            if len(step) > 1 and step.isdigit():
                self.shown(widgets.Text)[0].value = step
            else:
                self.button(step).click()
        return self


def test_a_whole_game_with_an_undo_and_an_extra_bonus():
    player = Player(SMALL).play("12666", "keep 666", "6", "6")
    assert "Best: write 50 in yahtzee" in player.text
    player.play("write 50 in yahtzee")
    assert "Turn 2 of 6 . Throw 5 dice" in player.text and not player.moves
    player.play("44444")
    assert [move.split(" · ")[0] for move in player.moves if "keep" not in move] == [
        "write 20 in fours (+100 extra bonus)"
    ]
    player.play("write 20 in fours (+100 extra bonus)")
    assert "upper subtotal 20 bonus at 30 10 to go" in player.text
    before = player.play("12366").text
    player.play("cross out large straight")
    assert "large straight 0" in player.text and "which lost" in player.text
    assert player.play("Undo").text == before
    player.play("keep 66", "12566", "keep nothing", "34666", "write 18 in sixes (+35 upper bonus)")
    player.play("23456", "write 40 in large straight", "11234", "write 2 in ones")
    player.play("22334", "keep 2233", "4", "keep 2233", "5", "cross out full house")
    assert "upper subtotal 40 bonus at 30 35" in player.text
    assert "extra bonus 100 total 265 Final score: 265" in player.text
    assert not player.moves and not player.shown(widgets.Text)
    kept = ys.review(SMALL, html.unescape(re.search("(?s)<pre>(.*)</pre>", player.markup)[1]))
    assert kept.total == 265 and kept._repr_html_() in player.markup


def test_it_counts_a_served_hand():
    assert "write 25 in straight" in Player(SERVED).play("12345").moves
    player = Player(SERVED).play("12346", "keep 1234", "5", "write 20 in straight")
    assert "total 20" in player.text


def test_it_offers_what_the_rules_allow_and_pay():
    forced = Player("yatzy_forced").play("66666").moves
    assert [move.split(" · ")[0] for move in forced if "keep" not in move] == ["cross out ones"]
    player = Player(only("generala_double", "yatzy", "double_generala")).play("66666")
    player.button("cross out double generala")
    player.play("write 50 in generala", "22222", "write 100 in double generala")
    assert "Final score: 150" in player.text


def test_hidden_advice_comes_after_the_move():
    player = Player(SERVED)
    player.shown(widgets.Checkbox)[0].value = True
    player.play("12346")
    assert len(player.moves) == 31 + 2 and player.moves[:3] == ["keep nothing", "keep 1", "keep 2"]
    assert "Best" not in player.text and not any("·" in move for move in player.moves)
    assert len({player.button(move).button_style for move in player.moves}) == 1
    best = "".join(map(str, ys.solve(SERVED).advise(ys.Card(SERVED), "12346", 2)["keep"][0]))
    assert f"Best: keep {best}." in player.play("keep 6").text


def test_a_card_is_not_wiped_by_accident():
    player = Player(SERVED).play("12345", "write 25 in straight")
    before = player.text
    assert player.play("New game", "Go on with this game").text == before
    assert player.play("New game", "Clear the card").text == Player(SERVED).text
    assert player.play("Undo").text == before


def test_a_double_click_makes_one_move():
    player = Player(SERVED).play("11345")
    button = player.button("write 2 in ones")
    button.click()
    before = player.play("12345").text
    button.click()
    assert player.text == before


def test_undo_takes_back_a_die_or_a_whole_roll():
    player = Player(SERVED).play("1", "2", "Undo")
    assert "1 ? ? ? ?" in player.text
    assert player.play("3", "4", "5", "6", "Undo").text == Player(SERVED).text


@pytest.mark.parametrize(
    ("dice", "cause"),
    [("11", "the 3 that you threw, or all 5"), ("117", "not 7"), ("23456", "11 was kept")],
)
def test_wrong_dice_change_nothing(dice, cause):
    player = Player(SERVED).play("11345", "keep 11", dice)
    assert cause in player.text and "1 1 ? ? ?" in player.text


def test_a_boxs_name_stays_text():
    player = Player(only("yacht", "ones").with_box("<img>&", sum).replace(name="<img>"))
    for step in ("66666", "cross out ones", "11111", "write 5 in <img>&"):
        assert "<img>" not in player.play(step).markup and "<img>&" in player.text
    assert "Final score: 5" in player.text


def test_without_ipywidgets(monkeypatch):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    with pytest.raises(ys.YatzyError, match="`notebooks` extra"):
        ys.adviser(SERVED)
