"""Rules with an order, and boxes that wait for the yatzy box, through every kind of question."""

import dataclasses

import pytest
import referee
from samples import MostCommon, assert_near, cases, only

import yatzy_sim as ys

FORCED, DOUBLE = ys.variant("yatzy_forced"), ys.variant("generala_double")
UPPER_FIRST = ys.variant("yahtzee").replace(order="upper_first")
UPPER = dict(zip(FORCED.upper_boxes, range(3, 19, 3), strict=True))
FEW = {
    "forced": only("yahtzee", "fives", "sixes", "yatzy", "chance", order="forced"),
    "upper first": only("yahtzee", "fives", "sixes", "full_house", "yatzy", order="upper_first"),
    "waiting": only("generala_double", "sixes", "yatzy", "double_generala", served_wins=False),
}
FEW = {name: rules.replace(bonus_points=20, bonus_threshold=24) for name, rules in FEW.items()}


def test_only_boxes_in_turn_are_legal():
    assert ys.Card(FORCED, {"ones": 2}).options("66666") == {"twos": 0}
    assert tuple(ys.Card(UPPER_FIRST, {"twos": 2}).options("66666")) == ("ones", *list(UPPER)[2:])
    late = ys.Card(UPPER_FIRST, {**UPPER, "yatzy": 50})
    assert late.options("44444")["large_straight"] == 140


def test_a_waiting_box_pays_only_after_points():
    for points, pays in [({}, 0), ({"yatzy": 0}, 0), ({"yatzy": 50}, 100)]:
        card = ys.Card(DOUBLE, points)
        assert card.options("33333")["double_generala"] == pays
        assert card.fill("double_generala", "33333").total == card.total + pays
    with_joker = ys.Card(DOUBLE.replace(joker="free"), {"yatzy": 50}).fill("ones", "11111")
    assert (with_joker.total, with_joker.extra_bonuses) == (55, 0)
    richer = DOUBLE.with_box("double_generala", lambda dice: 120)
    assert ys.Card(richer).options("12345")["double_generala"] == 0


class Disorderly(MostCommon):
    def choose(self, turn):
        return 14 - turn.open[:, ::-1].argmax(axis=1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ys.Card(FORCED, {"twos": 4}), "'twos' cannot be filled while 'ones' is open"),
        (lambda: ys.Card(UPPER_FIRST, {"sixes": 6, "chance": 9}), "upper section is filled first"),
        (lambda: ys.Card(FORCED).fill("twos", "22345"), "out of order.*legal boxes are: ones"),
        (lambda: ys.simulate(FORCED, Disorderly, games=1), "yatzy \\(14\\), which is out of order"),
        (lambda: ys.Card(UPPER_FIRST, {**UPPER, "ones": 5, "yatzy": 50}, 1), "impossible"),
        (lambda: ys.Card(DOUBLE, {"double_generala": 100}), "only once the 'generala' box holds"),
        (lambda: ys.Card(DOUBLE, {"yatzy": 0, "double_generala": 100}), "only once"),
        (lambda: DOUBLE.without("yatzy"), "drop both"),
        (lambda: FORCED.replace(forced_yatzy=True), "cannot be combined with order='forced'"),
        (lambda: UPPER_FIRST.replace(forced_yatzy=True), "cannot be combined"),
        (lambda: ys.simulate(UPPER_FIRST, "cheat_sheet", games=1), "in any order"),
    ],
)
def test_what_cannot_happen_is_refused(call, message):
    with pytest.raises(ys.YatzyError, match=message):
        call()


@pytest.mark.parametrize("rules", [FORCED, FEW["upper first"].replace(bonus_points=0)])
def test_only_cards_that_can_occur_are_solved(rules):
    frame = ys.solve(rules).to_frame()
    filled = {tuple(row) for row in (~frame[list(rules.box_names)]).itertuples(index=False)}
    assert len(filled) == (16 if rules is FORCED else 4 + 3)
    assert len(frame) == len(ys.solve(rules)._table.values) < 200


def test_32_boxes_in_forced_order_are_solved_at_once():
    rules = FORCED
    for number in range(17):
        rules = rules.with_box(f"sum{number}", sum)
    assert ys.solve(rules).expected_score == pytest.approx(150.2167965 + 17 * 70 / 3, abs=1e-6)
    assert ys.evaluate(rules, "optimal").mean == pytest.approx(ys.solve(rules).expected_score)


def as_game(rules):
    game = referee.GAMES["generala_double" if "double_generala" in rules.box_names else "yahtzee"]
    settings = {name: getattr(rules, name) for name in ("order", "bonus_points", "bonus_threshold")}
    return dataclasses.replace(game, boxes={b: game.boxes[b] for b in rules.box_names}, **settings)


@pytest.mark.parametrize("rules", cases(FEW, quick=["forced", "waiting"]))
def test_targets_distributions_and_matches(rules):
    solution, exact = ys.solve(rules), ys.evaluate(rules, "optimal")
    pmf = solution.distribution(ys.Card(rules)).pmf
    assert pmf.to_dict() == pytest.approx(exact.distribution.pmf.to_dict(), abs=1e-12)
    assert solution.bonus_chance(ys.Card(rules)) == pytest.approx(exact.bonus_rate)
    best = referee.best_play(as_game(rules), target=20)
    assert ys.bots.Target(20).chance(rules) == pytest.approx(best, abs=1e-9)
    duel = ys.duel(rules, "to_win", "optimal", games=4000, seed=1)
    assert duel.share.high > 0.5
    sampled = ys.regret(rules, "most_common", games=2000, seed=1)
    assert_near(sampled.mean, ys.evaluate(rules, "most_common").mean.value)


@pytest.mark.more
@pytest.mark.parametrize(
    "rules",
    [
        FORCED,
        DOUBLE,
        UPPER_FIRST,
        UPPER_FIRST.replace(order="forced"),
        FORCED.replace(order="upper_first"),
        DOUBLE.replace(order="forced"),
    ],
    ids=lambda rules: f"{rules.name}, {rules.order}",
)
def test_built_in_bots_play_sensibly(rules):
    """Each lead is over ten standard errors."""
    names = ys.list_bots(rules)
    mean = {bot: ys.simulate(rules, bot, games=3000, seed=1).mean.value for bot in names}
    assert min(mean["rule_card"], mean["par"], mean["greedy"]) > mean["most_common"] + 15
    assert mean["bonus_chaser"] >= mean["most_common"]
    assert mean["par"] > 0.97 * mean["optimal"]
    assert mean["rule_card"] > 0.9 * mean["optimal"]
