"""Other numbers of dice and faces, and loaded dice."""

import itertools
import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
import referee
from samples import LOWEST_P, MostCommon, ScalarMostCommon, assert_near, assert_same, only
from scipy import stats

import yatzy_sim as ys
from yatzy_sim.dice import throw
from yatzy_sim.game.dice_source import DiceSource
from yatzy_sim.game.grouped import seeded_batch

YATZY, KNIFFEL = ys.variant("yatzy"), ys.variant("kniffel")
TWELVE = only("yatzy", "sixes", "chance", faces=12, bonus_threshold=12).replace(dice=2)


@pytest.mark.parametrize(
    ("name", "change", "optimum"),
    [
        ("crag", {}, 149.8475932),
        pytest.param("yatzy", {"weights": [1, 1, 1, 1, 1, 2]}, 285.6854448, marks=pytest.mark.more),
        pytest.param("kniffel", {"dice": 7}, 364.9916680, marks=pytest.mark.more),
        pytest.param(
            "kniffel", {"faces": 8, "bonus_threshold": 108}, 261.5697447, marks=pytest.mark.slow
        ),
    ],
)
def test_optima_from_a_separate_solver(name, change, optimum):
    rules = ys.variant(name).replace(**change)
    assert ys.solve(rules).expected_score == pytest.approx(optimum, abs=1e-6)
    assert_near(ys.simulate(rules, "optimal", games=3000, seed=1).mean, optimum)


@pytest.mark.parametrize(("dice", "faces"), [(1, 2), (7, 6), (8, 4), (4, 12)])
def test_a_throw_reaches_every_order_of_the_dice(dice, faces):
    rules = only("yacht", "chance").replace(dice=dice, faces=faces)
    ways, tables = faces**dice, rules.compiled.dice.tables
    middles = np.array([(2 * way + 1) * 2**63 // ways for way in range(ways)], np.uint64)
    rolls = [rules.compiled.dice.rolls[roll] for roll in throw(tables, 0, middles).tolist()]
    assert rolls == [tuple(sorted(x)) for x in itertools.product(range(1, faces + 1), repeat=dice)]


@pytest.mark.parametrize(
    ("dice", "weights"),
    [(5, (1, 1, 1, 1, 1, 2)), (8, (3, 0, 1, 0.5)), (7, (1, 2, 1, 0, 1, 5)), (1, (1,) * 11 + (4,))],
)
def test_throws_follow_the_weights(dice, weights):
    rules = only("yacht", "chance").replace(dice=dice, faces=len(weights), weights=weights)
    chances, games = referee.throws((), dice, weights), 200_000
    expected = np.array([chances.get(roll, 0) for roll in rules.compiled.dice.rolls])
    assert rules.compiled.dice.tables.chance == pytest.approx(expected, abs=1e-15)
    rolls = seeded_batch(ys.Card(rules), np.arange(games), DiceSource(1)).rolls
    seen = np.bincount(rolls, minlength=len(expected))
    assert not seen[expected == 0].any()
    pools = np.where(expected * games >= 10, np.arange(len(seen)), expected.argmax())
    seen, expected = (np.bincount(pools, x)[np.unique(pools)] for x in (seen, expected * games))
    assert stats.chisquare(seen, expected).pvalue > LOWEST_P


def test_the_alias_table_gives_each_way_its_exact_share():
    cells = YATZY.replace(weights=[1, 0, 1, 1, 1, 3]).compiled.dice.tables.load.alias.tolist()
    draws = Counter()
    for index, cell in enumerate(cells):
        kept, alias = divmod(cell, 2**13)
        draws[index] += kept
        draws[alias] += 2**51 - kept
    for way, weights in enumerate(itertools.product([1, 0, 1, 1, 1, 3], repeat=5)):
        chance = Fraction(math.prod(weights), 7**5)
        assert abs(Fraction(draws[way], 2**64) - chance) <= chance * Fraction(1, 10**13)


def test_equal_weights_are_fair_dice_with_their_seeds():
    same = YATZY.replace(weights=np.full(6, 0.5))
    assert same == YATZY != YATZY.replace(weights=[1, 1, 1, 1, 1, 2])
    assert YATZY.replace(weights=[2, 2, 2, 2, 2, 4]) == YATZY.replace(weights=[1, 1, 1, 1, 1, 2])
    scores = (ys.simulate(x, "random", games=9, seed=1).scores.tolist() for x in (same, YATZY))
    assert next(scores) == next(scores)


def test_published_seeds_keep_their_loaded_dice():
    """Never change these values."""
    loaded = ys.Game(YATZY.replace(weights=[1, 1, 1, 1, 1, 2]), seed=1)
    two_draws = ys.Game(KNIFFEL.replace(dice=7, weights=[1, 2, 3, 4, 5, 6]), seed=1)
    assert (loaded.turn.dice, two_draws.turn.dice) == ((1, 3, 5, 1, 1), (3, 5, 1, 1, 6, 4, 6))


@pytest.mark.parametrize(
    "rules", [TWELVE, TWELVE.replace(dice=1), KNIFFEL.replace(dice=7, weights=[1, 0, 1, 1, 2, 3])]
)
def test_every_kind_of_bot_plays_the_same_games(rules):
    bots = MostCommon, ScalarMostCommon, type("Plain", (ScalarMostCommon, ys.Player), {})
    first, *others = (ys.simulate(rules, bot, games=40, seed=1).to_frame() for bot in bots)
    assert all(first.equals(other) for other in others)


def test_the_upper_section_follows_the_faces(tmp_path):
    eight = KNIFFEL.replace(faces=8)
    assert eight.upper_boxes[5:] == ("sixes", "sevens", "eights")
    assert eight.bonus_threshold == 63 and eight.score("8s", "88123") == 16
    assert eight.score("large_straight", "45678") == 40 and eight.replace(faces=6) == KNIFFEL
    assert KNIFFEL.replace(faces=5).upper_boxes[-1] == "fives"
    assert not only("kniffel", "chance").replace(faces=8).upper_boxes
    (path := tmp_path / "eight.toml").write_text('base = "kniffel"\nfaces = 8\nwithout = "sevens"')
    assert ys.variant(path) == eight.without("sevens")


def test_the_highest_total_with_many_faces_or_a_face_that_never_comes():
    assert ys.variant("yahtzee").replace(faces=12).max_score == 390 + 35 + 325 + 18 * 100
    assert only("yacht", "sixes", "chance", weights=[1, 1, 1, 1, 1, 0]).max_score == 25


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"weights": [1, 1, 1, 1, 1, -1]}, "at least 0, not -1"),
        ({"weights": [1, 1, 1, 1, 1, math.inf]}, "finite"),
        ({"weights": [1, 1, 1, 1, 1, math.nan]}, "finite"),
        ({"weights": [0] * 6}, "all 0"),
        ({"weights": [1] * 5}, "each of the 6 faces, but has 5"),
        ({"weights": []}, "has 0"),
        ({"weights": itertools.repeat(1)}, "more than 12"),
        ({"weights": dict.fromkeys(range(1, 7), 1)}, "must be a list"),
        ({"weights": "111112"}, "must be a list"),
        ({"weights": [1, 1, 1, 1, 1, "2"]}, "must be a number"),
        ({"dice": 0}, "at least 1"),
        ({"dice": 9}, "at most 8"),
        ({"faces": 1}, "at least 2"),
        ({"faces": 13}, "at most 12"),
        ({"dice": 8, "faces": 8}, "12,870 ways"),
        ({"dice": 4}, "'small_straight', 'large_straight', 'full_house', 'yatzy'"),
        ({"faces": 5}, "can meet 'large_straight'"),
    ],
)
def test_bad_settings_are_refused(change, cause):
    with pytest.raises(ys.YatzyError, match=cause):
        YATZY.replace(**change)


def test_a_rule_file_names_the_box_that_no_roll_can_meet(tmp_path):
    (path := tmp_path / "four.toml").write_text('base = "generala"\ndice = 4')
    with pytest.raises(ys.YatzyError, match="can meet 'straight', 'full_house', 'yatzy'"):
        ys.variant(path)


@pytest.mark.parametrize("written", ["1 12", "12, 1", "1-12", "⚀ 12", [12, 1]])
def test_from_ten_faces_on_dice_are_spaced(written):
    assert ys.Card(TWELVE).options(written)["chance"] == 13
    with pytest.raises(ys.YatzyError, match="spaced numbers from 1 to 12"):
        ys.Card(TWELVE).options("112")


@pytest.mark.parametrize("rules", [TWELVE, TWELVE.replace(dice=1), ys.variant("crag")])
def test_a_printed_game_reads_back(rules):
    result = ys.simulate(rules, "random", games=15, seed=1)
    for replay in map(result.replay, range(15)):
        assert ys.review(rules, str(replay)).total == replay.total
        lines = replay.table["rolls"] + " " + replay.table["box"]
        assert ys.review(rules, "\n".join(lines)).total == replay.total


def test_odds_follow_the_weights():
    odds = ys.odds(YATZY.replace(weights=[1, 1, 1, 1, 1, 5]), "6666", rolls=2)
    assert odds.loc["yatzy", "chance"] == pytest.approx(0.75)


def test_bots_made_for_six_faces_refuse_and_say_why():
    eight = KNIFFEL.replace(faces=8)
    assert {"rule_card", "cheat_sheet"}.isdisjoint(ys.list_bots(eight))
    for bot in ("rule_card", "cheat_sheet"):
        with pytest.raises(ys.YatzyError, match="six faces"):
            ys.simulate(eight, bot, games=10)


def test_sweeps_and_their_plots():
    grid = {"weights": [None, [1, 1, 1, 1, 1, 3]], "saved_rolls": [0, 1, "all"]}
    frame = ys.sweep(only("yacht", "sixes", "chance"), "optimal", grid, games=2000, seed=1)
    assert frame["mean"].is_monotonic_increasing
    assert len(ys.plots.sweep_lines(frame).lines) == 3
    assert ys.plots.sweep_heat_map(frame).get_xlabel()
    faces = ys.sweep(only("yacht", "chance"), "greedy", {"faces": [2, 12]}, games=200, seed=1)
    assert faces["mean"][0] <= 10 < 40 < faces["mean"][1]


@pytest.mark.parametrize(
    "rules", [TWELVE, ys.variant("crag"), YATZY.replace(weights=[1, 1, 1, 1, 0.5, 0])]
)
def test_results_with_other_dice_are_saved(rules, tmp_path):
    result = ys.simulate(rules, "random", games=20, seed=1)
    result.save(path := tmp_path / "run.parquet")
    assert_same(ys.load(path), result)


def test_a_box_that_five_dice_cannot_meet_is_refused_except_in_a_rule_file(tmp_path):
    with pytest.raises(ys.YatzyError, match=r"no roll of 5 dice .* can meet 'three_pairs'"):
        ys.variant("maxi_yatzy").replace(dice=5)
    (path := tmp_path / "house.toml").write_text('base = "maxi_yatzy"\ndice = 5\n')
    assert ys.variant(path).box_names == ys.variant("maxi_yatzy").box_names
