"""On random rule files, the engine, the referee, the solver and `evaluate` must all agree."""

import json
import tempfile
from pathlib import Path

import pytest
import referee
from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st
from samples import LOWEST_P, Satisfied, assert_fits

import yatzy_sim as ys
from yatzy_sim.rules.box_entries import BOX_KEYS

faces = st.integers(1, 6)


def one_or_several(lists):
    return st.one_of(lists, st.lists(lists, min_size=2, max_size=3))


group_sizes = st.sampled_from([[2], [3], [4], [2, 2], [3, 2], [5]])
conditions = st.one_of(
    st.fixed_dictionaries({"groups": one_or_several(group_sizes)}),
    st.fixed_dictionaries({"contains": one_or_several(st.lists(faces, min_size=1, max_size=3))}),
    st.fixed_dictionaries({"only": one_or_several(st.lists(faces, min_size=1, max_size=4))}),
    st.fixed_dictionaries({"run": st.integers(2, 5)}),
    st.fixed_dictionaries(
        {},
        optional={
            "sum_at_least": st.integers(10, 20),
            "sum_at_most": st.integers(20, 25),
            "groups": group_sizes,
        },
    ),
)
payments = st.fixed_dictionaries(
    {"points": st.sampled_from(["matched", "sum", 25, 7, 0])},
    optional={
        "served": st.integers(1, 30),
        "joker_points": st.integers(0, 60),
        "times": st.integers(1, 3),
    },
)


@st.composite
def rule_files(draw):
    top = {
        "dice": draw(st.sampled_from([5, 5, 5, 6])),
        "rolls": draw(st.sampled_from([3, 2, 1, 4])),
        "order": draw(st.sampled_from(["free", "upper_first", "forced", "free"])),
    }
    boxes = [
        {"name": f"upper{n}", "face": draw(faces), "points": "matched"}
        for n in range(draw(st.sampled_from([2, 1, 0])))
    ]
    if boxes:
        top |= {"bonus_threshold": draw(st.integers(0, 24)), "bonus_points": 30}
        boxes[0] |= draw(st.one_of(st.just({}), payments))
    lower = {"name": "lower", **draw(conditions), **draw(payments)}
    assume(any(matched(lower, list(roll)) for roll in referee.throws((), top["dice"])))
    if not draw(st.sampled_from([True, True, True, False])):
        return top, [*boxes, lower]
    yatzy = {"name": "yatzy", "groups": [draw(st.sampled_from([3, 5]))], "points": 50}
    top |= {
        "joker": draw(st.sampled_from(["forced", "free", "none"])),
        "extra_bonus": draw(st.sampled_from([100, 0])),
        "forced_yatzy": top["order"] == "free" and draw(st.booleans()),
    }
    place = draw(st.sampled_from(["waiting", "before", "behind"]))
    if place == "waiting":
        lower["after"] = "yatzy"
    return top, [*boxes, *([lower, yatzy] if place == "before" else [yatzy, lower])]


def matched(box, dice):
    if not box.get("sum_at_least", 0) <= sum(dice) <= box.get("sum_at_most", 36):
        return 0
    for key in {"groups", "contains", "only"} & set(box):
        if isinstance(box[key][0], list):
            return max(matched({key: alternative}, dice) for alternative in box[key])
    if "face" in box:
        return box["face"] * dice.count(box["face"])
    if "groups" in box:
        return referee.group_sum(dice, box["groups"])
    if "run" in box:
        runs = [range(low, low + box["run"]) for low in range(1, 7)]
        return max([sum(run) for run in runs if all(face in dice for face in run)], default=0)
    if "contains" in box:
        wanted = box["contains"]
        return sum(wanted) * all(dice.count(face) >= wanted.count(face) for face in wanted)
    return sum(dice) * all(die in box.get("only", dice) for die in dice)


def as_game(top, boxes):
    def pays(box):
        def once(dice):
            named = {"matched": matched(box, dice), "sum": sum(dice)}
            return named.get(box["points"], box["points"]) if named["matched"] else 0

        table = {roll: once(list(roll)) for roll in referee.throws((), top["dice"])}
        return lambda dice: table[tuple(dice)] * box.get("times", 1)

    def by_name(key):
        return {box["name"]: box[key] for box in boxes if key in box}

    extras = {key: by_name(key) for key in ("served", "joker_points", "after")}
    return referee.Game({b["name"]: pays(b) for b in boxes}, by_name("face"), **top, **extras)


def as_rules(top, boxes):
    tables = ["".join(f"{k} = {json.dumps(v)}\n" for k, v in t.items()) for t in (top, *boxes)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "random.toml")
        path.write_text("[[box]]\n".join(tables))
        return ys.variant(path)


def for_random_files(check, count):
    """Returns the files that were drawn."""
    drawn = []

    @given(rule_files())
    @settings(max_examples=count, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    def run(file):
        drawn.append(file)
        check(file)

    run()
    return drawn


@pytest.mark.parametrize("count", [30, pytest.param(150, marks=pytest.mark.slow)])
def test_everything_agrees(count):
    # Each file has four tests of fit. Together they raise a false alarm once in 80, at any count.
    drawn = for_random_files(lambda file: check_agreement(file, LOWEST_P * 30 / count), count)
    assert {top["order"] for top, _ in drawn} == {"free", "upper_first", "forced"}
    entries = [entry for _, boxes in drawn for box in boxes for entry in box.items()]
    assert {key for key, _ in entries} == set(BOX_KEYS)
    assert any(isinstance(value, list) and isinstance(value[0], list) for _, value in entries)


def check_agreement(file, lowest_p):
    rules, game = as_rules(*file), as_game(*file)
    optimum = referee.best_play(game)
    assert ys.solve(rules).expected_score == pytest.approx(optimum, abs=1e-8)
    assert rules.max_score == referee.best_play(game, combine=max)
    for bot in ("optimal", Satisfied(enough=15)):
        exact, sampled = ys.evaluate(rules, bot), ys.simulate(rules, bot, games=20_000, seed=1)
        referee.check_games(game, sampled, 40)
        assert_fits(sampled.distribution, exact.distribution, lowest_p)
        assert_fits(sampled.upper_distribution, exact.upper_distribution, lowest_p)
        lost = ys.regret(rules, bot).by_turn.sum()
        assert lost == pytest.approx(optimum - exact.mean, abs=1e-7)
        assert bot != "optimal" or lost == 0


@pytest.mark.parametrize("count", [8, pytest.param(150, marks=pytest.mark.slow)])
def test_every_bot_that_is_offered_plays_legally(count):
    for_random_files(check_bots, count)


def check_bots(file):
    rules = as_rules(*file)
    for name in ys.list_bots(rules):
        referee.check_games(as_game(*file), ys.simulate(rules, name, games=30, seed=1), 30)
