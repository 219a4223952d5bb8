from dataclasses import replace

import numpy as np
import pytest
import referee
from samples import SMALL, assert_near, cases, only

import yatzy_sim as ys


class Thrifty(ys.Planner):
    def worth(self, cards):
        assert cards.open.any(axis=1).all(), "a full card is worth 0 and never asked about"
        return 9.0 * cards.open[:, cards.box("sixes")] - cards.bonus_needed / 3 + cards.extra_armed


@pytest.mark.parametrize("planner", [Thrifty(), ys.bot("greedy"), ys.bot("optimal")], ids=str)
@pytest.mark.parametrize(
    "rules", cases({"small": SMALL, "1": SMALL.replace(rolls=1), "g": "generala"}, quick=["small"])
)
def test_the_compiled_player_makes_the_moves_of_keep_and_choose(rules, planner):
    class Delegate(ys.Bot):
        def keep(self, turn):
            return planner.keep(turn)

        def choose(self, turn):
            return planner.choose(turn)

    fast, slow = (ys.simulate(rules, bot, games=3000, seed=1) for bot in (planner, Delegate))
    assert fast.to_frame().equals(slow.to_frame())
    assert ys.evaluate(rules, planner).mean == pytest.approx(ys.evaluate(rules, Delegate).mean)


def test_an_overridden_method_is_really_played():
    class NeverRerolls(ys.bots.Optimal):
        def keep(self, turn):
            return turn.dice > 0

    assert ys.evaluate(only("yacht", "chance"), NeverRerolls).mean == pytest.approx(17.5)
    assert_near(ys.simulate(only("yacht", "chance"), NeverRerolls, games=999, seed=1).mean, 17.5)


def test_box_values_are_gain_plus_worth():
    start, seen = ys.Card(SMALL, {"sixes": 24, "yatzy": 50}), []

    class Spy(ys.bots.Optimal):
        def choose(self, turn):
            if turn.number == 2:
                seen.extend(zip(turn.dice, self.box_values(turn), strict=True))
            return super().choose(turn)

    ys.simulate(SMALL, Spy, games=100, seed=1, start=start)
    assert len(seen) >= 100
    for dice, values in seen:
        after = {box: ys.solve(SMALL).value(start.fill(box, dice)) for box in start.options(dice)}
        expected = [after.get(box, -np.inf) - start.total for box in SMALL.box_names]
        assert values == pytest.approx(expected)


def test_ties_go_to_stopping_then_the_earliest_box():
    class Hair(ys.Planner):
        def worth(self, cards):
            return 1e-10 * cards.open[:, 0]

    rules = only("yacht", "chance").with_box("chance", lambda _: 1).with_box("b", lambda _: 1)
    steps = ys.simulate(rules, Hair, games=20, seed=1).decisions(20)
    assert steps["box"].tolist() == [None, "chance", None, "b"] * 20
    assert (steps["keep"] == steps["dice"])[::2].all()


def test_ties_between_holds_go_to_the_smallest_tuple():
    rules = only("yahtzee_basic", "yatzy")
    steps = ys.simulate(rules, "greedy", games=300, seed=1).decisions(300).dropna(subset="keep")
    for dice, keep in zip(steps["dice"], steps["keep"], strict=True):
        most = max(map(dice.count, dice))
        face = min(face for face in dice if dice.count(face) == most)
        assert keep == (() if most == 1 else (face,) * most)


@pytest.mark.parametrize(
    ("worth", "message"),
    [
        (lambda cards: 0.0, "one number for each card"),
        (lambda cards: cards.open * 1.0, "one number for each card"),
        (lambda cards: cards.bonus_needed * np.nan, "must be finite"),
        (lambda cards: cards.total, "raised AttributeError"),
    ],
)
def test_a_bad_estimate(worth, message):
    bot = type("Faulty", (ys.Planner,), {"worth": lambda self, cards: worth(cards)})
    with pytest.raises(ys.YatzyError, match=f"(?s)Faulty.worth.*{message}.*open boxes"):
        ys.simulate(SMALL, bot, games=10)


@pytest.mark.parametrize("score", cases([0, 30, 77, 160, 1000], quick=[77, 1000]))
def test_target_agrees_with_brute_force(score):
    settings = {"bonus_threshold": 12, "rolls": 2}
    rules, bot = only("yahtzee", "fours", "full_house", "yatzy", **settings), ys.bots.Target(score)
    boxes = {box: referee.YAHTZEE.boxes[box] for box in rules.box_names}
    chance = referee.best_play(replace(referee.YAHTZEE, boxes=boxes, **settings), target=score)
    assert bot.chance(rules) == pytest.approx(chance, abs=1e-12)
    result = ys.simulate(rules, bot, games=200_000, seed=1)
    assert_near(result.distribution.at_least(score), round(chance, 12))
    if score in (0, 1000):  # nothing is at stake, so it plays for the mean
        assert_near(result.mean, ys.solve(rules).expected_score)


def test_target_keeps_the_contract():
    assert ys.testing.check_bot(ys.bot("target", score=100), SMALL, games=300) is None


@pytest.mark.slow
@pytest.mark.parametrize(("score", "chance"), [(200, 0.9108), (250, 0.5419), (300, 0.1760)])
def test_published_targets(score, chance):
    rules, bot = ys.variant("yahtzee").replace(joker="free"), ys.bot("target", score=score)
    assert bot.chance(rules) == pytest.approx(chance, abs=5e-5)
    assert_near(ys.simulate(rules, bot, seed=1).distribution.at_least(score), bot.chance(rules))


@pytest.mark.parametrize("name", ["Optimal", "Expert", "Par", "ToWin", "RuleCard"])
def test_other_rules_passed_to_prepare_are_refused(name):
    class Mistaken(getattr(ys.bots, name)):
        def prepare(self, rules):
            super().prepare(rules.replace(rolls=2))

    with pytest.raises(ys.YatzyError, match="prepared for .*rolls=2, but must play .*rolls=3"):
        ys.simulate("yacht", Mistaken(), games=5)
