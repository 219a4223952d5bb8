"""`allowed` and an overridden `box_values` steer a planner's holds."""

import functools
import itertools
from collections import Counter

import numpy as np
import pytest
from samples import SMALL, assert_near, only

import yatzy_sim as ys

Optimal = ys.bots.Optimal
UPPER = np.arange(32) < 6


def restricted(allowed, base=Optimal):
    return type("Restricted", (base,), {"allowed": lambda self, turn: allowed(turn)})


def column(turn, name):
    return np.arange(len(turn.rules.box_names)) == turn.box(name)


def everywhere(turn, boxes):
    return np.broadcast_to(
        boxes[: len(turn.rules.box_names)], (len(turn), len(turn.rules.box_names))
    )


def upper_first(turn):
    return everywhere(turn, UPPER)


def late_chance(turn):
    return everywhere(turn, ~column(turn, "chance") | (turn.number >= 9))


def three_of_a_face(turn):
    allowed = np.ones((len(turn), len(turn.rules.box_names)), bool)
    allowed[:, :6] = turn.counts >= 3
    return allowed


def never_small_straight(turn):
    return everywhere(turn, ~column(turn, "small_straight"))


def best_mean(rules, bot):
    """From the solver's table, not by playing."""
    empty = ys.Cards(ys.variant(rules), np.array([ys.Card(rules).key]))
    return bot().worth(empty)[0]


@pytest.mark.parametrize(
    ("rules", "allowed", "mean"),
    [
        pytest.param("yahtzee", upper_first, 213.6881087, marks=pytest.mark.more),
        pytest.param("yahtzee", late_chance, 250.7684171, marks=pytest.mark.more),
        pytest.param("yatzy", upper_first, 204.8723428, marks=pytest.mark.more),
        pytest.param("yatzy", three_of_a_face, 243.3220626, marks=pytest.mark.more),
        ("yacht", never_small_straight, 155.0935256),
    ],
)
def test_restricted_optima(rules, allowed, mean):
    assert best_mean(rules, restricted(allowed)) == pytest.approx(mean, abs=1e-6)


@pytest.mark.parametrize(
    ("rules", "allowed", "mean"),
    [
        ("yacht", never_small_straight, 155.0935256),
        pytest.param("yahtzee", upper_first, 213.6881087, marks=pytest.mark.more),
    ],
)
def test_the_bot_plays_its_restricted_optimum(rules, allowed, mean):
    assert ys.evaluate(rules, restricted(allowed)).mean == pytest.approx(mean, abs=1e-6)
    assert_near(ys.simulate(rules, restricted(allowed), games=50_000, seed=1).mean, mean)


def brute_force(rules, may):
    """The best mean where `may(card, dice, served, box)` says what is allowed."""
    faces = range(1, 7)

    @functools.cache
    def throws(count):
        return Counter(tuple(sorted(x)) for x in itertools.product(faces, repeat=count))

    @functools.cache
    def worth(card):
        if not card.open:
            return card.total

        @functools.cache
        def best(dice, left):
            served = left == rules.rolls - 1
            legal = card.options(dice, served)
            boxes = [box for box in legal if may(card, dice, served, box)] or legal
            stop = max(worth(card.fill(box, dice, served)) for box in boxes)
            holds = {
                x for size in range(5 * (left > 0)) for x in itertools.combinations(dice, size)
            }
            return max([stop, *(thrown(hold, left - 1) for hold in holds)])

        @functools.cache
        def thrown(hold, left):
            more = throws(5 - len(hold))
            total = sum(n * best(tuple(sorted(hold + x)), left) for x, n in more.items())
            return total / more.total()

        return thrown((), rules.rolls - 1)

    return worth(ys.Card(rules))


TINY = only("yahtzee", "twos", "sixes", "yatzy", bonus_threshold=34, rolls=2)


@pytest.mark.parametrize(
    ("allowed", "may"),
    [
        pytest.param(
            lambda t: t.points > 0,
            lambda card, dice, served, box: TINY.score(box, dice) > 0,
            marks=pytest.mark.more,
        ),
        pytest.param(
            lambda t: column(t, "twos") == t.served[:, None],
            lambda card, dice, served, box: (box == "twos") == served,
            marks=pytest.mark.more,
        ),
        (  # tells apart totals from which the bonus is lost
            lambda t: column(t, "yatzy") == (t.bonus_needed % 12 == 10)[:, None],
            lambda card, _, __, box: (box == "yatzy") == (max(34 - card.upper_total, 0) % 12 == 10),
        ),
    ],
    ids=["dice", "served", "bonus_needed"],
)
def test_against_brute_force(allowed, may):
    bot, true = restricted(allowed), brute_force(TINY, may)
    assert best_mean(TINY, bot) == pytest.approx(true, abs=1e-9)
    assert ys.evaluate(TINY, bot).mean == pytest.approx(true, abs=1e-9)


class Penalised(Optimal):
    def box_values(self, turn):
        values = super().box_values(turn)
        values[:, turn.box("small_straight")] -= 1000
        return values


class Forbidding(ys.bots.Greedy):
    def box_values(self, turn):
        return np.where(column(turn, "small_straight") & (turn.number < 3), -np.inf, turn.points)


class Boastful(ys.bots.Greedy):
    def box_values(self, turn):
        return super().box_values(turn) + column(turn, "ones") * (turn.total[:, None] % 9)


STRAIGHTS = only("yacht", "ones", "small_straight", "chance", "yatzy")


@pytest.mark.parametrize("bot", [Penalised, Forbidding, restricted(never_small_straight)])
def test_holds_follow_what_the_bot_will_fill(bot):
    steps = ys.simulate(STRAIGHTS, bot, games=3000, seed=1).decisions(3000)
    early = steps[(steps["dice"] == (1, 2, 3, 4, 5)) & (steps["rolls_left"] == 2)]
    early = early[early["turn"] < 4]
    assert len(early) > 50
    assert not (early["keep"] == (1, 2, 3, 4, 5)).any()


def test_an_override_that_changes_nothing_plays_the_same():
    class Same(Optimal):
        def box_values(self, turn):
            return super().box_values(turn)

    for rules in (SMALL, only("generala", "ones", "straight", "full_house")):
        assert ys.evaluate(rules, Same).distribution == ys.evaluate(rules, "optimal").distribution


@pytest.mark.parametrize(
    "bot",
    [Penalised, Boastful, restricted(lambda t: t.points > 0), restricted(late_chance, ys.bots.Par)],
)
def test_plans_make_the_moves_of_keep_and_choose(bot):
    class Asked(bot):
        def keep(self, turn):
            return super().keep(turn)

    fast, slow = (ys.simulate(STRAIGHTS, x, games=300, seed=1) for x in (bot, Asked))
    assert fast.to_frame().equals(slow.to_frame())
    assert ys.testing.check_bot(bot, STRAIGHTS, games=40) is None


def test_box_values_that_read_totals_steer_too_but_have_no_exact_answer():
    class ByTotal(Optimal):
        def box_values(self, turn):
            return (
                super().box_values(turn)
                - 1000 * column(turn, "small_straight") * (turn.total >= 0)[:, None]
            )

    one, other = (ys.simulate(STRAIGHTS, bot, games=300, seed=1) for bot in (ByTotal, Penalised))
    assert (one.scores == other.scores).all()
    with pytest.raises(ys.YatzyError, match="reads totals"):
        ys.evaluate(STRAIGHTS, ByTotal)


def test_allowed_may_use_parameters_and_what_prepare_sets_up():
    class Banning(Optimal):
        box: str = "ones"

        def prepare(self, rules):
            super().prepare(rules)
            self.boxes = np.array(rules.box_names) != self.box

        def allowed(self, turn):
            return everywhere(turn, self.boxes)

    frame = ys.sweep(STRAIGHTS, Banning, {"box": ["none", "small_straight"]}, games=500, seed=1)
    same = "optimal", restricted(never_small_straight)
    means = [ys.simulate(STRAIGHTS, bot, games=500, seed=1).mean for bot in same]
    assert frame["mean"].tolist() == means


def test_a_parameter_called_allowed_restricts_nothing():
    class Older(Optimal):
        allowed = ("ones",)

    assert ys.evaluate(STRAIGHTS, Older).mean == pytest.approx(ys.solve(STRAIGHTS).expected_score)


@pytest.mark.parametrize("base", [Optimal, ys.bots.Greedy])
@pytest.mark.parametrize(
    ("allowed", "message"),
    [
        (
            lambda t: column(t, "ones"),
            r"bool array shaped like turn.legal.*returned bool shaped \(4,",
        ),
        (lambda t: t.points, "bool array.*returned int32"),
        (lambda t: t.open & (t.total < 9)[:, None], "reads totals"),
        (lambda t: t.random(4) < 0.5, "reads random numbers"),
        (lambda t: np.random.random(t.legal.shape) < 0.99, "answered differently"),
        (lambda t: t.legal & (t.dice == 6).any(), "answered differently"),
        (lambda t: t.open[:, 9], "raised IndexError"),
    ],
)
def test_a_bad_restriction(base, allowed, message):
    np.random.seed(1)
    with pytest.raises(ys.YatzyError, match=f"(?s)Restricted.allowed .*{message}"):
        ys.simulate(STRAIGHTS, restricted(allowed, base), games=2000, seed=1)
