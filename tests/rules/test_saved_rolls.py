"""Rolls that a turn leaves unused are carried over."""

import pickle

import numpy as np
import pytest
from samples import MostCommon, Satisfied, assert_near, assert_same, only

import yatzy_sim as ys
from yatzy_sim.support import memory

ALL = only(
    "yatzy", "sixes", "large_straight", "chance", "yatzy", bonus_threshold=18, saved_rolls="all"
)
SERVED = only("generala", "sixes", "straight", "full_house", "yatzy", saved_rolls=3)
both = pytest.mark.parametrize("rules", [ALL, SERVED], ids=["all", "served and capped"])


@pytest.mark.parametrize(
    ("name", "saved", "optimum"),
    [
        ("yacht", 3, 185.8563837),
        ("yacht", "all", 194.6693751),
        pytest.param("yatzy", "all", 280.4109276, marks=pytest.mark.slow),
    ],
)
def test_optima_from_a_separate_solver(name, saved, optimum):
    rules = ys.variant(name).replace(saved_rolls=saved)
    assert ys.solve(rules).expected_score == pytest.approx(optimum, abs=1e-6)
    assert_near(ys.simulate(rules, "optimal", games=3000, seed=1).mean, optimum)


def test_a_game_by_hand():
    game = ys.Game(SERVED, seed=1)
    game.fill("sixes")
    assert (game.card.saved_rolls, game.turn.rolls_left, game.turn.saved_rolls) == (2, 4, 3)
    game.keep([])
    game.keep([])
    assert (game.card.saved_rolls, game.turn.rolls_left, game.turn.saved_rolls) == (2, 2, 2)
    assert game.turn.fork().turn.rolls_left == 2
    game.keep(game.turn.dice)
    assert (game.turn.rolls_left, game.turn.saved_rolls) == (0, 2)
    game.fill("yatzy")
    assert game.card.saved_rolls == 2


def test_cards():
    card = ys.Card(SERVED).fill("sixes", "12366", rolls_left=1)
    assert card == ys.Card(SERVED, {"sixes": 12}, saved_rolls=1) != ys.Card(SERVED, {"sixes": 12})
    assert pickle.loads(pickle.dumps(card)) == card
    assert card.fill("yatzy", "12345").saved_rolls == 0
    assert card.fill("yatzy", "12345", served=True).saved_rolls == 3
    for bad, cause in [
        (lambda: ys.Card(ALL, {"sixes": 12}, saved_rolls=3), "at most 2 saved rolls"),
        (lambda: ys.Card("yatzy", {"sixes": 12}, saved_rolls=1), "no saved rolls"),
        (lambda: card.fill("yatzy", "12345", rolls_left=4), "at most 3"),
        (lambda: ALL.replace(saved_rolls=-1), "at least 0"),
        (lambda: ALL.replace(saved_rolls=True), 'or "all"'),
        (lambda: ALL.replace(saved_rolls="some"), "Choose from: all"),
        (lambda: ys.variant("maxi_yatzy_saved").replace(rolls=5), "limit is 63"),
    ]:
        with pytest.raises(ys.YatzyError, match=cause):
            bad()


class Thrifty(MostCommon):
    """Keeps a roll in reserve, and chooses its box by the rolls that it saves."""

    def keep(self, turn):
        enough = (turn.saved_rolls == 1) | (turn.points.max(axis=1) >= 25)
        return super().keep(turn) | enough[:, None]

    def choose(self, turn):
        return np.where(turn.saved_rolls > 1, turn.legal.argmax(axis=1), super().choose(turn))


class ScalarThrifty(ys.ScalarBot):
    def keep(self, turn):
        if turn.saved_rolls == 1 or max(turn.points.values()) >= 25:
            return turn.dice
        face = max(turn.dice, key=lambda face: (turn.dice.count(face), face))
        return [face] * turn.dice.count(face)

    def choose(self, turn):
        return (
            next(iter(turn.points))
            if turn.saved_rolls > 1
            else max(turn.points, key=turn.points.get)
        )


@both
def test_every_kind_of_bot_plays_the_same_games(rules):
    player = type("Plain", (ScalarThrifty, ys.Player), {})
    games = ys.simulate(rules, Thrifty, games=30_000, seed=1).to_frame()
    assert games[:3000].equals(ys.simulate(rules, ScalarThrifty, games=3000, seed=1).to_frame())
    assert games[:200].equals(ys.simulate(rules, player, games=200, seed=1).to_frame())
    exact = ys.evaluate(rules, Thrifty).mean
    assert ys.evaluate(rules, ScalarThrifty).mean == pytest.approx(exact, abs=1e-9)
    assert_near(ys.regret(rules, Thrifty, games=3000, seed=1).mean, exact)
    shares = (
        ys.match(rules, [bot, "par"], games=200, seed=1).win_rates for bot in (Thrifty, player)
    )
    assert next(shares) == next(shares)


@both
def test_planners_with_overrides_play_as_those_without(rules):
    class Values(ys.bots.Optimal):
        def box_values(self, turn):
            return super().box_values(turn)

    class Allows(ys.bots.Optimal):
        def allowed(self, turn):
            return turn.legal

    class Keeps(ys.bots.Optimal):
        def keep(self, turn):
            return super().keep(turn)

    plain = ys.simulate(rules, "optimal", games=300, seed=1).to_frame()
    for bot in (Values, Allows, Keeps):
        assert ys.simulate(rules, bot, games=300, seed=1).to_frame().equals(plain)


def test_allowed_may_not_read_saved_rolls():
    class Allows(ys.bots.Greedy):
        def allowed(self, turn):
            return turn.legal & (turn.saved_rolls > 0)[:, None]

    with pytest.raises(ys.YatzyError, match="allowed reads saved_rolls"):
        ys.simulate(ALL, Allows, games=10)


def test_a_planner_that_values_saved_rolls_saves_them():
    class Hoarder(ys.Planner):
        def worth(self, cards):
            return 1000.0 * cards.saved_rolls

    steps = ys.simulate(ALL, Hoarder, games=5, seed=1).decisions(5)
    assert set(steps.groupby(["game", "turn"])["rolls_left"].max()) == {2, 4, 6, 8}


def test_par_gains_by_its_worth_for_a_saved_roll():
    bots = [ys.bot("par"), ys.bot("par", saved_worth=0)]
    rules = ys.variant("yacht").replace(saved_rolls="all")
    own, without = (ys.regret(rules, bot, games=300, seed=1).total for bot in bots)
    assert own.high < 6 < without.low


@both
def test_advice_agrees_with_the_values_of_the_next_cards(rules):
    solution, card = ys.solve(rules), ys.Card(rules, {"sixes": 12}, saved_rolls=2)
    for left in range(5):
        advice = solution.advise(card, "23456", left).query("action == 'score'")
        for box, expected in zip(advice["box"], advice["expected"], strict=True):
            after = card.fill(box, "23456", served=left == 4, rolls_left=left)
            assert expected == pytest.approx(solution.value(after))
    frame = solution.to_frame().query("not sixes and yatzy")
    assert frame.groupby("saved_rolls")["worth"].max()[:3].is_monotonic_increasing
    with pytest.raises(ys.YatzyError, match="2 saved rolls on the card.* at most 4"):
        solution.advise(card, "23456", 5)


def test_other_aims_and_questions():
    bold, solution = ys.bot("target", score=70), ys.solve(ALL)
    reached = ys.simulate(ALL, bold, games=20_000, seed=1).distribution.at_least(70)
    assert_near(reached, bold.chance(ALL))
    exact = ys.evaluate(ALL, "optimal")
    assert solution.bonus_chance(ys.Card(ALL)) == pytest.approx(exact.bonus_rate)
    assert solution.distribution(ys.Card(ALL)).mean == pytest.approx(exact.mean)
    assert ys.duel(ALL, "to_win", "optimal", games=4000, seed=1).share > 0.5
    assert ys.odds(ALL, "6666", rolls=5).loc["yatzy", "chance"] == pytest.approx(1 - (5 / 6) ** 5)


@both
def test_a_review_adds_up_and_reads_a_later_start(rules):
    start = ys.Card(rules, {"sixes": 12}, saved_rolls=1)
    result = ys.simulate(rules, Satisfied, games=10, seed=1, start=start)
    for replay in map(result.replay, range(10)):
        reviewed = ys.review(rules, str(replay))
        assert ys.solve(rules).value(start) + reviewed.luck - reviewed.loss == pytest.approx(
            replay.total
        )
        assert "last roll only" not in repr(reviewed)


def test_a_last_roll_alone_does_not_tell_the_saved_rolls():
    with pytest.raises(ys.YatzyError, match="last roll alone is not enough"):
        ys.review(ALL, "66612 sixes")
    assert ys.review(ALL, "66612 sixes served\n12345").table["rolls_left"].tolist() == [2, 0, 4]


def test_a_first_roll_and_a_box_are_a_stop_and_that_box():
    short, full = (ys.review(ALL, f"66612 {stop} sixes\n12345 keep 1") for stop in ("", "stop"))
    assert short.table.equals(full.table) and "turn 1 counts as served" in str(short)


@pytest.mark.more
def test_rule_cards():
    card = ys.bot("rule_card")
    exact, sampled = ys.regret(ALL, card), ys.regret(ALL, card, games=500, seed=1)
    for lost in (exact, sampled):
        assert lost.by_rule["cost"].sum() == pytest.approx(lost.total, abs=1e-5)
        assert lost.by_decision.index[0] == "keep, 3 or more rolls left"
    assert ys.search_card(ALL, budget=8, seed=1).score > 0
    with pytest.raises(ys.YatzyError, match="only how many rerolls are left"):
        ys.bot("rule_card", text="On the first roll, keep all 6s.").describe(ALL)


def test_a_saved_file_keeps_the_start(tmp_path):
    start = ys.Card(ALL, {"sixes": 12}, saved_rolls=2)
    result = ys.simulate(ALL, "random", games=20, seed=1, start=start)
    result.save(path := tmp_path / "run.parquet")
    assert_same(ys.load(path), result)
    assert ys.load(path).start.saved_rolls == 2


def test_a_small_machine_refuses_maxi_yatzy_and_says_what_to_use(monkeypatch):
    monkeypatch.setattr(memory, "_machine_bytes", lambda: 4 * 10**9)
    with pytest.raises(ys.YatzyError, match="5.7 GB.*'par'"):
        ys.solve("maxi_yatzy_saved")


def test_par_does_not_hoard_rolls_in_a_short_game():
    yacht = ys.variant("yacht")
    short = yacht.without(*yacht.upper_boxes).replace(saved_rolls=3)
    assert ys.regret(short, "par", games=200, seed=1).total < 2
