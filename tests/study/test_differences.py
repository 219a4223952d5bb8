import copy
import multiprocessing
import random
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
import pytest
from samples import SMALL, KeepHigh, MostCommon, Satisfied, ScalarMostCommon, cases, only

import yatzy_sim as ys
from yatzy_sim.bots.judging import judge_for
from yatzy_sim.solver.advice import advice_in
from yatzy_sim.study.mistakes.habits import shape_of

COLUMNS = [{"name": "down", "order": "down"}, {"name": "dry", "dry": True, "times": 2}]
RULES = {
    "plain": SMALL,
    "saved rolls": only("yatzy", "twos", "sixes", "chance", "full_house", saved_rolls=3),
    "served": only("generala", "sixes", "full_house", "four_of_a_kind"),
    "columns": only("yatzy", "sixes", "chance", "full_house").replace(columns=COLUMNS),
    "other dice": only("yatzy", "ones", "fours", "chance").replace(dice=3, faces=4, rolls=4),
}


class Stubborn(ys.Player):
    """Goes for the first die of each turn, and stops at three of them. It counts its boxes."""

    def __init__(self):
        self.face, self.boxes = None, 0

    def keep(self, turn):
        self.face = self.face or turn.dice[0]
        return [die == self.face or turn.dice.count(self.face) >= 3 for die in turn.dice]

    def choose(self, turn):
        self.face, self.boxes = None, self.boxes + 1
        return list(turn.legal)[self.boxes % len(turn.legal)]


class Lying(ys.Player):
    """Keeps dice by where they lie, and more of them when its total is odd."""

    def keep(self, turn):
        return [place >= 3 - turn.total % 2 and die > 2 for place, die in enumerate(turn.dice)]

    def choose(self, turn):
        return max(turn.points, key=turn.points.get)


class Random(ys.Player):
    def __init__(self):
        self.rng = np.random.default_rng()

    def keep(self, turn):
        return [random.random() < 0.5 for _ in turn.dice]

    def choose(self, turn):
        return list(turn.legal)[self.rng.integers(len(turn.legal))]


class ReadsTotal(ScalarMostCommon):
    def keep(self, turn):
        return super().keep(turn) if turn.total % 2 else ()


def answer(bot, turn):
    """A move as `advise` names it, and as `Game` takes it."""
    if not turn.rolls_left:
        return (box := bot.choose(turn)), box
    kept = list(bot.keep(turn))
    if kept and isinstance(kept[0], bool):
        return tuple(sorted(die for die, x in zip(turn.dice, kept, strict=True) if x)), kept
    return tuple(sorted(kept)), kept


def loss_of(advice, move, rules):
    if isinstance(move, str):
        return advice.loss[advice.box == move].item()
    if len(move) == rules.dice:
        return advice.loss[advice.action == "score"].min()
    return advice.loss[[keep == move for keep in advice.keep]].item()


def first_words(turn, move):
    if isinstance(move, str):
        return "fills" if turn.points[move] else "crosses out"
    return f"{'stops on' if len(move) == len(turn.dice) else 'keeps'} {shape_of(move)}"


def by_hand(rules, a, b, games, judge=None, start=None):
    """Gain and frequency by the first words of a's move, from `Game` and the advice alone."""
    judge, gain, frequency = judge_for(rules, judge), Counter(), Counter()
    a, b = copy.deepcopy(a), copy.deepcopy(b)
    for bot in (a, b):
        bot.prepare(rules)
    for number in range(games):
        game = ys.Game(rules, 1, number, start)
        own, other = (copy.deepcopy(x) if isinstance(x, ys.Player) else x for x in (a, b))
        while not game.over:
            turn = game.turn
            (made, move), (wanted, _) = answer(own, turn), answer(other, turn)
            if made != wanted:
                advice, kind = advice_in(judge, turn), first_words(turn, made)
                gain[kind] += (
                    loss_of(advice, made, rules) - loss_of(advice, wanted, rules)
                ) / games
                frequency[kind] += 1 / games
            (game.keep if turn.rolls_left else game.fill)(move)
    return gain, frequency


def assert_as_by_hand(rules, a, b, games=12, **options):
    frame = ys.differences(rules, a, b, games=games, seed=1, n=None, **options)
    kinds = frame.move_a.replace({" whose .*": "", "^(fills|crosses out) .*": r"\1"}, regex=True)
    gain, frequency = by_hand(rules, a, b, games, **options)
    assert frequency
    assert frame.frequency.groupby(kinds).sum().to_dict() == pytest.approx(frequency)
    assert frame.gain.groupby(kinds).sum().to_dict() == pytest.approx(gain, abs=1e-5)


BOTS = {
    "batch": Satisfied(12),
    "total": ReadsTotal(),
    "planner": ys.bot("par"),
    "memory": Stubborn(),
    "places": Lying(),
}
PAIRS = {f"{a}-{b}": (BOTS[a], BOTS[b]) for a in BOTS for b in BOTS if a != b}
SOME_PAIRS = {x: PAIRS[x] for x in ("total-batch", "places-planner", "planner-memory")}


@pytest.mark.parametrize("pair", cases(PAIRS, quick=["places-memory", "memory-total"]))
def test_any_two_kinds_of_bot_differ_as_by_hand(pair):
    assert_as_by_hand(SMALL, *pair)


@pytest.mark.parametrize("pair", cases(SOME_PAIRS, quick=["total-batch"]))
@pytest.mark.parametrize("rules", cases(RULES, quick=["saved rolls"]))
def test_all_rules_differ_as_by_hand(rules, pair):
    assert_as_by_hand(rules, *pair, games=8)


def test_a_start_and_a_judge_take_effect():
    start = ys.Card(SMALL, {"sixes": 24, "yatzy": 50})
    assert_as_by_hand(SMALL, Lying(), Stubborn(), judge="par", start=start)


@pytest.mark.parametrize("a", [Random(), ys.bot("random"), MostCommon()], ids=str)
@pytest.mark.parametrize("rules", cases(RULES, quick=["plain"]))
def test_against_optimal_play_the_differences_are_the_habits(rules, a):
    frame = ys.differences(rules, a, "optimal", games=300, seed=1, n=None)
    lost = ys.regret(rules, a, games=300, seed=1)
    assert frame.gain.sum() == pytest.approx(lost.total, abs=1e-9)
    habits, frame = lost.habits(10_000), frame[frame.gain != 0]
    costs = habits.set_index(["move", "best_move"]).cost.to_dict()
    assert frame.set_index(["move_a", "move_b"]).gain.to_dict() == pytest.approx(costs)


@pytest.mark.parametrize("bot", [*BOTS.values(), Random(), ys.bot("random")], ids=str)
def test_no_bot_differs_from_itself(bot):
    frame = ys.differences(SMALL, bot, bot, games=100, seed=1)
    assert frame.empty and frame.gain.dtype == float and repr(frame)


def test_a_random_player_differs_as_often_as_chance_has_it():
    rules = only("yacht", "ones", "chance", rolls=1)
    frame = ys.differences(rules, "greedy", Random(), games=2000, seed=1, n=None)
    assert frame.frequency.sum() == pytest.approx(0.5, abs=0.045)


def test_kinds_are_sorted_by_size_and_an_example_has_the_sign_of_its_kind():
    rules, options = only("yatzy", "chance", rolls=2), {"games": 500, "seed": 1}
    frame = ys.differences(rules, KeepHigh(3), KeepHigh(5), n=None, **options)
    assert frame.gain.abs().is_monotonic_decreasing and frame.gain.min() < 0 < frame.gain.max()
    for row in frame[frame.gain != 0].itertuples():
        dice = row.example[:5]  # b throws threes and fours again, for a mean of 3.5 each
        assert np.sign(dice.count("3") - dice.count("4")) == np.sign(row.gain)
    top = ys.differences(rules, KeepHigh(3), KeepHigh(5), n=2, **options)
    pd.testing.assert_frame_equal(top, frame.head(2))
    assert [top.attrs[key] for key in ("games", "seed", "judge")] == [500, 1, None]


@pytest.mark.more
@pytest.mark.parametrize(("b", "games"), [("greedy", 80_000), (Random(), 300)], ids=str)
def test_any_workers_give_the_same_frame(b, games):
    def frame(**options):
        return ys.differences(SMALL, KeepHigh(), b, games=games, seed=1, n=None, **options)

    pd.testing.assert_frame_equal(frame(workers=1), frame(workers=2), check_exact=True)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pd.testing.assert_frame_equal(frame(workers=1), frame(executor=pool), check_exact=True)


@pytest.mark.more
def test_the_intervals_cover_the_exact_figures():
    rules = only("yatzy", "twos", "sixes", "full_house", "chance")
    exact = ys.regret(rules, MostCommon()).habits(30).set_index(["move", "best_move"])
    covered = []
    for seed in range(60):
        frame = ys.differences(rules, MostCommon(), "optimal", games=300, seed=seed, n=None)
        rows = frame.set_index(["move_a", "move_b"]).reindex(exact.index).dropna()
        true = exact.loc[rows.index]
        covered += zip(
            true.cost.between(rows.gain_low, rows.gain_high),
            true.frequency.between(rows.frequency_low, rows.frequency_high),
            strict=True,
        )
    assert np.mean(covered, axis=0).min() > 0.94


def test_a_player_that_trusts_its_own_moves_is_told_why_it_fails():
    class InOrder(ys.Player):
        filled = 0

        def keep(self, turn):
            return turn.dice

        def choose(self, turn):
            self.filled += 1
            return turn.rules.box_names[self.filled - 1]

    with pytest.raises(ys.YatzyError, match=r"(?s)illegal move.*along the games of greedy"):
        ys.differences(only("yacht", "ones", "twos", "chance"), "greedy", InOrder(), games=20)


@pytest.mark.parametrize(
    "option", [{"n": -1}, {"n": 1.5}, {"games": 0}, {"seed": -1}, {"judge": "random"}], ids=str
)
def test_bad_options_are_refused(option):
    with pytest.raises(ys.YatzyError, match=next(iter(option))):
        ys.differences(SMALL, "greedy", "par", **option)
