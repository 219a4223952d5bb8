"""`max_score` against a search of every card, on rules made to reward awkward orders of boxes."""

import dataclasses
import functools
import random

import pytest

import yatzy_sim as ys
from yatzy_sim.dice import DiceSet
from yatzy_sim.rules import highest, keys, tables
from yatzy_sim.rules.boxes import Box


def awkward_rules(seed, boxes):
    """Each box pays its own amount for each five alike, and one amount for all other rolls."""
    draw = random.Random(seed)

    def box(name):
        pays = [draw.choice([0, 0, draw.randrange(60)]) for _ in range(7)]
        points = tuple(pays[roll[0] if roll[0] == roll[-1] else 0] for roll in DiceSet(5).rolls)
        face = draw.choice([0, 0, *range(1, draw.choice([3, 7]))])
        joker = draw.choice([None, draw.randrange(70)])
        return Box(name, "", points, face, draw.choice([0, 0, 5]), joker)

    names = ["yatzy", *(f"box{n}" for n in range(boxes - 1))]
    card = sorted(map(box, draw.sample(names, boxes)), key=lambda box: box.face == 0)
    order = draw.choice(["free", "free", "upper_first", "forced"])
    yatzy = [box.name for box in card].index("yatzy")
    for place in range(0 if order == "free" else yatzy, boxes):
        if place != yatzy and any(card[yatzy].points) and draw.random() < 0.2:
            card[place] = dataclasses.replace(card[place], after="yatzy")
    return dataclasses.replace(
        ys.variant("yahtzee"),
        _boxes=tuple(card),
        order=order,
        joker=draw.choice(["forced", "forced", "free", "free", "none"]),
        extra_bonus=draw.choice([0, 10, 30, 100]),
        forced_yatzy=order == "free" and draw.random() < 0.4,
        bonus_threshold=draw.randrange(25 * boxes),
        bonus_points=draw.choice([0, 30, 200]),
    )


def by_trying_everything(rules):
    t = rules.compiled.tables

    @functools.cache
    def best(card):
        listed = tables.outcome_list(t)
        moves = listed[: tables.list_outcomes(t, card, listed), [tables.GAIN, tables.NEXT_KEY]]
        return max(
            (gain + best(after) for gain, after in set(map(tuple, moves.tolist()))), default=0
        )

    return ys.Card(rules).total + best(keys.pack(0, t.threshold))


@pytest.mark.parametrize("seeds", [80, pytest.param(1500, marks=pytest.mark.slow)])
def test_it_is_the_best_of_all_orders_and_rolls(seeds):
    for seed in range(seeds):
        rules = awkward_rules(seed, boxes=2 + seed % 4)
        assert rules.max_score == by_trying_everything(rules), seed


@pytest.fixture
def few_steps(monkeypatch):
    """Counts in place of a clock: a search through the cards runs out of these at once."""
    steps, open_boxes = iter(range(2_000)), highest.open_boxes

    def counted(*arguments):
        assert next(steps, None) is not None, "the search looks at too many cards"
        return open_boxes(*arguments)

    monkeypatch.setattr(highest, "open_boxes", counted)


@pytest.mark.parametrize("more", [0, 19])
def test_a_bonus_that_competes_with_the_extra_bonus(more, few_steps):
    rules = ys.variant("yahtzee").replace(bonus_points=200, bonus_threshold=60)
    for face, name in enumerate(rules.upper_boxes, start=1):
        rules = rules.with_box(name, lambda dice, face=face: face * (dice.count(face) % 5))
    for number in range(more):
        rules = rules.with_box(f"chance{number}", sum)
    # Four each of the 4s, 5s and 6s would make 60 and 200, for three extra bonuses of 100. So all
    # twelve are taken, the upper section stays at 0, and each further box pays 30 and one more.
    assert rules.max_score == 1575 - 105 - 35 + 130 * more


@pytest.mark.parametrize("seed", range(3))
def test_a_card_of_32_boxes(seed, few_steps):
    rules = awkward_rules(seed, boxes=32)
    most = (
        rules.compiled.tables.points.max(axis=(0, 1)).sum()
        + rules.bonus_points
        + 31 * rules.extra_bonus
    )
    assert ys.simulate(rules, "most_common", games=50, seed=1).scores.max() <= rules.max_score
    assert rules.max_score <= most
