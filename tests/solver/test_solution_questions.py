"""A solution's `distribution`, `bonus_chance` and `to_frame`."""

import copy

import numpy as np
import pandas as pd
import pytest
from samples import SMALL, KeepHigh, cases, only

import yatzy_sim as ys
from yatzy_sim.solver import table_cache

GAMES = {
    "forced joker": SMALL,
    "free joker": SMALL.replace(joker="free", rolls=2),
    "served": only(
        "generala", "twos", "fives", "straight", "full_house", bonus_threshold=19, bonus_points=20
    ),
    "no bonus": only("yacht", "ones", "sixes", "chance", "yatzy"),
    "won from the start": SMALL.replace(bonus_threshold=0),
    "never in reach": SMALL.replace(bonus_threshold=63),
    "six dice": only("maxi_yatzy", "threes", "sixes", "tower", bonus_threshold=30),
}


def random_cards(rules, games):
    """Every card of some careless games, with many rolls of equal dice."""
    random = np.random.default_rng(1)
    for _ in range(games):
        yield (card := ys.Card(rules))
        while card.open:
            faces = random.integers(1, 7, random.choice([1, 2, rules.dice]))
            dice, served = random.choice(faces, rules.dice), random.random() < 0.5
            options = card.options(dice, served)
            best, any_box = max(options, key=options.get), random.choice(list(options))
            yield (card := card.fill(random.choice([best, any_box]), dice, served))


@pytest.mark.parametrize("rules", cases(GAMES, quick=["forced joker", "served"]))
def test_they_agree_with_evaluate(rules):
    solution, chances = ys.solve(rules), set()
    for card in dict.fromkeys(random_cards(rules, 8)):
        exact, totals = ys.evaluate(rules, "optimal", start=card), solution.distribution(card)
        pd.testing.assert_series_equal(totals.pmf, exact.distribution.pmf, rtol=1e-12, atol=0)
        assert totals.games is None
        assert totals.mean == pytest.approx(solution.value(card))
        chances.add(chance := solution.bonus_chance(card))
        assert chance == pytest.approx(exact.bonus_rate, abs=1e-12)
    if rules is SMALL:
        assert {0, 1} < chances


def test_a_card_of_other_rules_is_refused():
    for question in (ys.solve(SMALL).distribution, ys.solve(SMALL).bonus_chance):
        with pytest.raises(ys.YatzyError, match="other rules"):
            question(ys.Card("yatzy"))


def test_the_bonus_table_is_made_once_and_kept_as_the_solution_is(monkeypatch, tmp_path, capsys):
    def makes_it(solution):
        chances.add(solution.bonus_chance(ys.Card("yacht_dice")))
        return "bonus chances" in capsys.readouterr().err

    monkeypatch.setenv("YATZY_SIM_CACHE", str(tmp_path))
    chances, unkept = set(), ys.solve("yacht_dice", cache=False, progress=True)
    assert makes_it(unkept)
    assert not makes_it(copy.deepcopy(unkept)) and not any(tmp_path.iterdir())
    assert makes_it(ys.solve("yacht_dice", progress=True))
    table_cache._alive.clear()  # as in a new process
    assert not makes_it(kept := ys.solve("yacht_dice", progress=True))
    assert len(chances) == 1 and kept.expected_score == unkept.expected_score


def test_a_bot_may_ask_as_it_plays():
    class Asking(KeepHigh):
        def prepare(self, rules):
            self.solution = ys.solve(rules, cache=False)

        def keep(self, turn):
            return super().keep(turn) & (self.solution.bonus_chance(ys.Card(turn.rules)) > 0)

    assert ys.evaluate(SMALL, Asking).distribution == ys.evaluate(SMALL, KeepHigh).distribution


@pytest.mark.parametrize("rules", GAMES.values(), ids=GAMES)
def test_the_frame_has_one_row_for_any_card(rules):
    solution, names = ys.solve(rules), list(rules.box_names)
    frame = solution.to_frame()
    assert list(frame) == [*names, "bonus_needed", "extra_armed", "worth"]
    assert (frame.dtypes[[*names, "extra_armed"]] == "bool").all()
    assert frame["worth"][0] + ys.Card(rules).total == solution.expected_score
    worth = frame.set_index(list(frame)[:-1])["worth"].to_dict()
    assert len(worth) == len(frame)
    for card in random_cards(rules, 30):
        needed = max(rules.bonus_threshold - card.upper_total, 0) * (rules.bonus_points > 0)
        alike = [[face] * rules.dice for face in range(1, 7)]
        open_upper = set(card.open) & set(rules.upper_boxes)
        if needed > sum(rules.score(box, dice) for box in open_upper for dice in alike):
            needed = rules.bonus_threshold
        armed = bool(rules.extra_bonus and card.points.get("yatzy"))
        row = (*(box in card.open for box in names), needed, armed)
        assert worth[row] == pytest.approx(solution.value(card) - card.total)


def test_the_frame_can_have_each_cards_bonus_chance():
    solution, names = ys.solve(SMALL), list(SMALL.box_names)
    frame = solution.to_frame(bonus_chance=True)
    assert frame.drop(columns="bonus_chance").equals(solution.to_frame())
    chances = frame.set_index([*names, "bonus_needed", "extra_armed"])["bonus_chance"]
    for points, needed in [({}, 30), ({"sixes": 18}, 12), ({"sixes": 30}, 0), ({"sixes": 0}, 30)]:
        exact = ys.evaluate(SMALL, "optimal", start=points).bonus_rate
        row = (*(box not in points for box in names), needed, False)
        assert chances[row] == pytest.approx(exact)
    with pytest.raises(ys.YatzyError, match="no upper bonus"):
        ys.solve(GAMES["no bonus"]).to_frame(bonus_chance=True)


def test_the_frame_has_no_impossible_card():
    assert ys.solve(SMALL).to_frame().query("extra_armed and yatzy").empty
    assert len(ys.solve(GAMES["no bonus"]).to_frame()) == 2**4


def test_a_box_cannot_hide_a_column():
    with pytest.raises(ys.YatzyError, match="'worth'"):
        ys.solve(SMALL.with_box("worth", sum)).to_frame()


def test_what_would_not_fit_is_refused(monkeypatch):
    solution = ys.solve(SMALL)
    monkeypatch.setattr("yatzy_sim.support.memory.usable_bytes", lambda: 1000)
    for question in (solution.to_frame, lambda: solution.distribution(ys.Card(SMALL))):
        with pytest.raises(ys.YatzyError, match="GB of memory"):
            question()
