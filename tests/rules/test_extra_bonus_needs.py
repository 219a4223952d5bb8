"""When a further five alike pays. `test_random_rules` checks the solver against the referee."""

import itertools
import shutil
from dataclasses import replace

import numpy as np
import pytest
import referee
from samples import ROOT, KeepHigh, assert_same, only

import yatzy_sim as ys
from yatzy_sim.game.turn import Cards

DATA = ROOT / "tests/data"
COLUMNS = {"single": 1, "double": 2, "triple": 3}
SIXES = {f"{column}.sixes": 18 * times for column, times in COLUMNS.items()}
LOADED = only("triple_yahtzee", "sixes", "yatzy", "chance", weights=[1, 1, 1, 1, 1, 9])


def with_any(rules):
    return ys.variant(rules).replace(extra_bonus_needs="any")


def play(rules, games=300, **options):
    start = {"single.yatzy": 0}
    return ys.simulate(rules, KeepHigh(6), games=games, seed=1, start=start, **options)


def yatzy_boxes(*crossed_out):
    return {f"{x}.yatzy": 50 * times * (x not in crossed_out) for x, times in COLUMNS.items()}


@pytest.mark.parametrize(
    ("crossed_out", "gain"), [((), 420), *(((x,), 120) for x in COLUMNS), ((*COLUMNS,), 120)]
)
def test_triple_yahtzee_pays_the_published_example(crossed_out, gain):
    card = ys.Card("triple_yahtzee", SIXES | yatzy_boxes(*crossed_out))
    assert card.options("66666")["triple.large_straight"] == gain
    assert card.fill("triple.large_straight", "66666").total == card.total + gain


def test_a_roll_that_scores_nothing_earns_no_extra_bonus():
    points = SIXES | yatzy_boxes()
    assert ys.Card("triple_yahtzee", points).options("66666")["triple.ones"] == 0
    assert ys.Card(with_any("triple_yahtzee"), points).options("66666")["triple.ones"] == 300
    one_column = ys.variant("yahtzee").replace(joker="free", extra_bonus_needs="all")
    options = ys.Card(one_column, {"yatzy": 50}).options("66666")
    assert (options["ones"], options["sixes"]) == (0, 130)


@pytest.mark.parametrize("scores", [*itertools.product([True, False], repeat=3)], ids=str)
def test_a_zero_disarms_the_card_whenever_it_comes(scores):
    rules = LOADED.replace(weights=[1, 0, 0, 0, 0, 4])
    for seed in itertools.count():
        game = ys.Game(rules, seed=seed)
        for column in COLUMNS:
            game.fill(f"{column}.yatzy")
        if tuple(map(bool, game.card.points.values())) == scores:
            break
    assert game.turn.extra_armed == ys.Game(rules, start=game.card).turn.extra_armed == all(scores)


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        (SIXES | yatzy_boxes("double") | {"single.chance": 30}, "of every column"),
        (yatzy_boxes() | {"single.ones": 0}, "impossible"),
    ],
)
def test_a_card_with_an_extra_bonus_that_it_cannot_have_won_is_refused(points, cause):
    with pytest.raises(ys.YatzyError, match=cause):
        ys.Card("triple_yahtzee", points, extra_bonuses=1)
    assert ys.Card(with_any("triple_yahtzee"), points, extra_bonuses=1).extra_bonuses == 1


@pytest.mark.parametrize("needs", ["all", "any"])
def test_runs_agree_with_the_referee(needs):
    triple, weights = referee.GAMES["triple_yahtzee"], (1, 1, 1, 1, 1, 9)
    one = replace(triple.one, weights=weights, extra_bonus_needs=needs)
    rules = ys.variant("triple_yahtzee").replace(weights=weights, extra_bonus_needs=needs)
    game = referee.ColumnGame(one, *triple.columns.values())
    assert referee.check_games(game, ys.simulate(rules, "random", games=20, seed=1), 20) > 5
    assert referee.check_games(game, ys.simulate(rules, "greedy", games=5, seed=1), 5) > 5


def test_par_counts_on_the_extra_bonus_only_as_far_as_it_may_come():
    def armed_worth(points):
        cards = Cards(rules, np.array([ys.Card(rules, points).key]))
        one, none = (ys.bots.Par(armed_worth=x).worth(cards)[0] for x in (1, 0))
        return one - none

    rules = ys.variant("triple_yahtzee")
    assert armed_worth(yatzy_boxes()) == pytest.approx(12 * 6)
    assert armed_worth(yatzy_boxes("double")) == 0
    assert 0 < armed_worth({"triple.yatzy": 150}) < 12


def test_the_setting_is_checked_and_counts_only_with_an_extra_bonus():
    with pytest.raises(ys.YatzyError, match="any, all"):
        LOADED.replace(extra_bonus_needs="some")
    assert with_any(LOADED) != LOADED
    assert with_any(LOADED).replace(extra_bonus=0) == LOADED.replace(extra_bonus=0)
    assert LOADED.without("yatzy").extra_bonus_needs == "any"


def test_files_of_format_5_open(tmp_path):
    """tests/data/format5 holds `play(LOADED)`, and a bot that learnt those rules."""
    (fresh := play(LOADED)).save(path := tmp_path / "all.parquet")
    for loaded in map(ys.load, (path, DATA / "format5/columns.parquet")):
        assert (loaded.rules, repr(loaded)) == (LOADED, repr(fresh))
        assert_same(loaded, fresh)
    assert ys.load(DATA / "format5/model.parquet").model.rules == LOADED
    play(with_any(LOADED)).save(path := tmp_path / "any.parquet")
    assert ys.load(path).rules == with_any(LOADED)


def test_a_result_of_format_4_keeps_its_rule(tmp_path):
    """Release 0.3.0 saved `play(LOADED)`, when Triple Yahtzee needed points in any box."""
    path = shutil.copy(DATA / "format4/columns.parquet", tmp_path)
    loaded, rules = ys.load(path), with_any(LOADED)
    assert loaded.rules == rules
    assert loaded.to_frame().equals(play(rules).to_frame())
    assert loaded.mean > play(LOADED).mean
    with pytest.raises(ys.YatzyError, match="other rules"):
        play(LOADED, 500, checkpoint=path)
    assert_same(play(rules, 500, checkpoint=path), play(rules, 500))


def test_a_model_of_format_4_keeps_its_rule():
    bot = ys.load(DATA / "format4/model.parquet")
    assert ys.simulate(with_any(LOADED), bot, games=2, seed=1).games == 2
    with pytest.raises(ys.YatzyError, match="extra_bonus_needs='any'"):
        ys.simulate(LOADED, bot, games=2, seed=1)


@pytest.mark.more
def test_the_expert_s_games_of_format_4_are_replayed_and_reviewed():
    """Release 0.3.0 saved three games of `expert`, with the seed 1, and wrote out the last."""
    loaded = ys.load(DATA / "format4/triple_yahtzee.parquet")
    assert "triple_yahtzee (changed)" in repr(loaded)
    assert loaded.replay(2, bot="expert").total == loaded.scores[2]
    assert ys.review(loaded.rules, DATA / "triple_yahtzee_any.txt").total == loaded.scores[2]
    with pytest.raises(ys.YatzyError, match='extra_bonus_needs="any"'):
        ys.review("triple_yahtzee", DATA / "triple_yahtzee_any.txt")
