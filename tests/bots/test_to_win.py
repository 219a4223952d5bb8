import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from best_response import Table
from referee import YACHT, Game, best_play
from samples import SIGMAS, SMALL, assert_near, only

import yatzy_sim as ys

SERVED = only("generala", "sixes", "straight", "four_of_a_kind", "yatzy")
JOKERS = only("yahtzee", "twos", "sixes", "large_straight", "yatzy", bonus_threshold=24)
NEAR_THE_BEST = 0.0015


@pytest.mark.slow
def test_on_yachts_lower_boxes_it_is_near_the_best_response():
    yacht = ys.variant("yacht")
    table = Table(yacht.without(*yacht.upper_boxes), YACHT)
    best, own = table.shares(table.best_turn), table.shares(table.turn_of("to_win"))
    assert [*best, np.mean(best)] == pytest.approx([0.5176, 0.5257, 0.5216], abs=5e-5)
    assert 0 <= np.mean(best) - np.mean(own) <= NEAR_THE_BEST


def test_a_duel_agrees_with_the_exact_shares():
    rules = only("yacht", "full_house", "large_straight", "chance")
    table, duel = Table(rules, YACHT), ys.duel(rules, "to_win", "optimal", games=40_000, seed=1)
    best, own = table.shares(table.best_turn), table.shares(table.turn_of("to_win"))
    assert table.shares(table.turn_of("optimal")) == pytest.approx([0.5, 0.5])
    assert_near(duel.share, np.mean(own))
    assert duel.table["share"].tolist() == pytest.approx(own, abs=SIGMAS * 0.5 / 40_000**0.5)
    assert 0 <= np.mean(best) - np.mean(own) <= NEAR_THE_BEST


@pytest.mark.parametrize(
    ("players", "rules"),
    [
        pytest.param(players, rules, marks=() if players in (2, 5) else pytest.mark.more)
        for rules, sizes in [(JOKERS, range(2, 11)), (SERVED, (2, 5, 10))]
        for players in sizes
    ],
)
def test_it_wins_more_than_optimal_would_on_the_same_dice(rules, players):
    seat = players // 2

    def play(bot):
        bots = [bot if place == seat else "optimal" for place in range(players)]
        return ys.match(rules, bots, games=6000, seed=1).table.iloc[seat]

    own, usual = play("to_win"), play("optimal")
    assert own["win_rate"] + own["tie_rate"] / 2 > usual["win_rate"] + usual["tie_rate"] / 2
    assert own["mean"] < usual["mean"]


@pytest.mark.parametrize("players", [2, 10])
def test_in_the_last_turn_it_takes_the_best_chance(players):
    """The others have all finished on 27, so a tie gets a share that shrinks with the table."""
    rules = only("yacht", "yatzy", "chance")
    mine, theirs = ys.Card(rules, {"yatzy": 0}), {"yatzy": 0, "chance": 27}
    start, bots = [*[theirs] * (players - 1), mine], ["optimal"] * (players - 1) + ["to_win"]
    row = ys.match(rules, bots, start=start, games=100_000, seed=1).table.iloc[-1]
    best = best_play(Game({"share": lambda dice: (sum(dice) > 27) + (sum(dice) == 27) / players}))
    share = row["win_rate"] + row["tie_rate"] / players
    assert share == pytest.approx(best, abs=SIGMAS * (best * (1 - best) / 100_000) ** 0.5)


@pytest.mark.parametrize("rules", [SMALL, SERVED])
def test_alone_it_is_optimal(rules):
    own, usual = (ys.simulate(rules, bot, games=5000, seed=1) for bot in ("to_win", "optimal"))
    assert own.to_frame().equals(usual.to_frame())
    assert ys.evaluate(rules, "to_win").distribution == ys.evaluate(rules, "optimal").distribution


def test_it_is_not_listed_but_has_a_name():
    assert "to_win" not in ys.list_bots() + ys.list_bots("yatzy")
    assert ys.bot("to_win") == ys.bots.ToWin()


@pytest.mark.parametrize("rules", [JOKERS, SERVED])
def test_it_keeps_the_contract(rules):
    assert ys.testing.check_bot("to_win", rules, games=200) is None


@pytest.mark.more
def test_it_plays_the_same_in_another_process():
    def play(**options):
        return ys.match(JOKERS, ["to_win", "greedy", "to_win"], games=2000, seed=1, **options).table

    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        assert play(executor=executor).equals(play())
