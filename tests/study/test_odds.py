"""One turn for one box, against published figures and brute force."""

import functools

import pytest
import referee
from samples import only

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
    assert (frame.index.name, list(frame)) == ("box", ["chance", "mean"])
    assert tuple(frame.index) == ys.variant("yahtzee").box_names
    boxes = ["yatzy", "small_straight", "large_straight", "full_house"]
    published = [0.04602864, 0.61544231, 0.26109502, 0.36288288]
    assert frame.loc[boxes, "chance"].tolist() == pytest.approx(published, abs=5e-9)
    assert frame.loc["chance"].tolist() == pytest.approx([1, 70 / 3])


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
        assert row.tolist() == pytest.approx(expected, abs=1e-10), box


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
        ({"rolls": 4}, "at most 3"),
        ({"kept": "66", "rolls": 3}, "kept dice came from"),
        ({"rules": only("yatzy", "ones", rolls=1), "kept": "1"}, "one roll"),
    ],
)
def test_impossible_turns_are_refused(arguments, cause):
    with pytest.raises(ys.YatzyError, match=cause):
        ys.odds(**{"rules": "yatzy", **arguments})
