"""One turn for one box, against published figures and brute force."""

import functools
import math

import pytest
import referee
from samples import cases, only

import yatzy_sim as ys


def brute_force(worth, dice, kept, rolls, served):
    """The best mean of `worth(roll, served)`."""

    @functools.cache
    def throwing(held, left, served):
        outcomes = referee.throws(held, dice).items()
        return sum(chance * seeing(roll, left - 1, served) for roll, chance in outcomes)

    @functools.cache
    def seeing(roll, left, served):
        holds = referee.holds_within(roll) if left else ()
        return max([worth(roll, served), *(throwing(hold, left, False) for hold in holds)])

    return throwing(kept, rolls, served)


def test_the_published_figures():
    frame = ys.odds("yahtzee")
    assert (frame.index.name, list(frame)) == ("box", ["chance", "mean", "mean_rolls"])
    assert tuple(frame.index) == ys.variant("yahtzee").box_names
    boxes = ["yatzy", "small_straight", "large_straight", "full_house"]
    published = [0.04602864, 0.61544231, 0.26109502, 0.36288288]
    assert frame.loc[boxes, "chance"].tolist() == pytest.approx(published, abs=5e-9)
    assert frame.loc["chance"].tolist() == pytest.approx([1, 70 / 3, 1])


@pytest.mark.parametrize("rolls", [2, None])
def test_an_open_straight(rolls):
    assert ys.odds("yahtzee", "5432", rolls).at["large_straight", "chance"] == pytest.approx(5 / 9)


@pytest.mark.parametrize(
    ("name", "kept", "rolls", "served"),
    [
        ("yatzy", (), 3, True),
        ("yatzy", (3, 3, 6), 2, False),
        ("yahtzee_literal", (4, 4, 4, 4), 1, False),
        ("generala", (), 3, True),
        ("generala", (), 5, True),
        ("generala", (), 2, False),
        ("generala", (), 1, False),
        ("generala", (2, 2), 2, False),
        ("generala", (2, 2, 5, 5, 5), 2, True),
        ("generala", (2, 2, 5, 5, 5), 1, False),
        ("maxi_yatzy", (1, 5, 5), 2, False),
    ],
)
def test_against_brute_force(name, kept, rolls, served):
    game = referee.GAMES[name]
    for box, row in ys.odds(name, kept, rolls).iterrows():
        points = functools.partial(game.score, box)
        aims = (lambda *seen, points=points: points(*seen) > 0), points
        expected = [brute_force(aim, game.dice, kept, rolls, served) for aim in aims]
        assert row.tolist()[:2] == pytest.approx(expected, abs=1e-10), box


def test_the_wait_for_five_alike():
    assert ys.odds("yahtzee").at["yatzy", "mean_rolls"] == pytest.approx(191283 / 17248, abs=1e-11)
    assert ys.odds("yahtzee", rolls=25).at["yatzy", "chance"] == pytest.approx(0.965977, abs=5e-7)


def test_a_thousand_rolls_are_sure_to_give_each_box_its_most():
    frame = ys.odds("yatzy", rolls=1000)
    assert frame["chance"].between(1 - 1e-12, 1).all()
    assert frame.loc[["sixes", "full_house"], "mean"].tolist() == pytest.approx([30, 28])
    assert frame["mean_rolls"].equals(ys.odds("yatzy", rolls=1)["mean_rolls"])


@pytest.mark.parametrize("kept", [(), (2, 2, 6), (1, 2, 3, 4, 6)])
@pytest.mark.parametrize(
    "box", cases(["full_house", "large_straight", "two_pairs"], quick=["full_house"])
)
def test_mean_rolls_against_value_iteration(box, kept):
    game, rolls = referee.GAMES["yatzy"], list(referee.throws((), 5))
    misses = {
        roll: list(referee.holds_within(roll)) for roll in rolls if not game.score(box, roll, False)
    }
    throws = {hold: referee.throws(hold, 5) for holds in misses.values() for hold in holds}
    left = dict.fromkeys(rolls, 0)
    for _ in range(120):
        by_hold = {h: 1 + sum(p * left[roll] for roll, p in x.items()) for h, x in throws.items()}
        left |= {roll: min(map(by_hold.get, holds)) for roll, holds in misses.items()}
    expected = left[kept] if len(kept) == 5 else by_hold[kept]
    assert ys.odds("yatzy", kept).at[box, "mean_rolls"] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("settings", "kept", "box", "expected"),
    [
        ({}, "66666", "yatzy", 0),
        ({"rolls": 1}, "6666", "yatzy", 6),
        ({"weights": [1, 1, 1, 1, 1, 5]}, "6666", "yatzy", 2),
        ({"weights": [1, 1, 1, 1, 1, 0]}, "", "sixes", math.inf),
        ({"weights": [1, 1, 1, 1, 1, 0]}, "3456", "large_straight", 5),
    ],
)
def test_mean_rolls_by_hand(settings, kept, box, expected):
    frame = ys.odds(ys.variant("yatzy").replace(**settings), kept, rolls=1)
    assert frame.at[box, "mean_rolls"] == pytest.approx(expected)


@pytest.mark.parametrize(("kept", "expected"), [("", 6**4), ("6666", 1 + 6**4)])
def test_a_dry_box_waits_for_one_throw_of_all_the_dice(kept, expected):
    assert ys.odds("yams", kept).at["dry.yatzy", "mean_rolls"] == pytest.approx(expected)


def test_a_house_box_s_mean_is_the_optimum_of_a_game_with_no_other():
    rules = only("yacht", "ones", rolls=4).with_box("odd", lambda dice: sum(dice) * (sum(dice) % 2))
    alone = ys.solve(rules.without("ones")).expected_score
    assert ys.odds(rules).at["odd", "mean"] == pytest.approx(alone)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"kept": "17"}, "1 to 6"),
        ({"kept": 2345}, "sequence"),
        ({"kept": "123456"}, "5 dice"),
        ({"rolls": 0}, "at least 1"),
        ({"rolls": 1.5}, "whole"),
        ({"rolls": 1001}, "at most 1,000"),
        ({"rules": only("yatzy", "ones", rolls=1), "kept": "1"}, "one roll"),
    ],
)
def test_impossible_turns_are_refused(arguments, cause):
    with pytest.raises(ys.YatzyError, match=cause):
        ys.odds(**{"rules": "yatzy", **arguments})
