"""`Player`: a bot with no contract."""

import random
import runpy
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from samples import ROOT, SMALL, MostCommon, ScalarMostCommon, assert_near, assert_same

import yatzy_sim as ys

STUDENT = runpy.run_path(str(ROOT / "benchmarks/student_bot.py"))
STUDENTS_OWN_MEAN = 205.66  # in its own loop, from 200,000 games


class Student(STUDENT["Strategy"], ys.Player):
    pass


class Plain(ScalarMostCommon, ys.Player):
    pass


class Whimsical(ys.Player):
    lowest = 4

    def __init__(self, lowest=4):
        self.lowest, self.seen = lowest, []

    def keep(self, turn):
        self.seen.append(turn.dice)
        return [die >= self.lowest or np.random.random() < 1 / len(self.seen) for die in turn.dice]

    def choose(self, turn):
        return random.choice(list(turn.legal))


def scores(bot, games=300, **options):
    return ys.simulate(SMALL, bot, games=games, seed=1, **options).scores


@pytest.mark.more
def test_a_students_bot_scores_the_mean_of_its_own_loop():
    assert_near(ys.simulate("yahtzee", Student, games=3000, seed=1).mean, STUDENTS_OWN_MEAN)


@pytest.mark.slow
def test_a_students_bot_gets_unsorted_dice_on_any_number_of_cores():
    one, two = (ys.simulate("yahtzee", Student, games=1e5, seed=1, workers=n) for n in (1, 2))
    assert (one.scores == two.scores).all()
    assert abs(one.mean - STUDENTS_OWN_MEAN) < 0.6  # sorted dice give 204.4


@pytest.mark.parametrize(
    "study",
    [
        lambda bot, **o: ys.simulate(SMALL, bot, **o).to_frame(),
        lambda bot, **o: ys.simulate(SMALL, bot, start={"ones": 2}, **o).decisions(5),
        lambda bot, **o: ys.compare(SMALL, {"a": bot, "b": "greedy"}, luck_free=True, **o).table,
        lambda bot, **o: ys.match(SMALL, {"a": "greedy", "b": bot, "c": bot}, **o).table,
        lambda bot, **o: ys.duel(SMALL, bot, "random", **o).table.drop(columns="bot"),
        lambda bot, **o: ys.round_robin(SMALL, {"a": bot, "b": "greedy"}, **o).table,
        lambda bot, **o: ys.sweep(SMALL, bot, {"rolls": [1, 4]}, **o),
        lambda bot, **o: ys.regret(SMALL, bot, **o).habits(),
    ],
)
def test_with_the_same_moves_every_study_is_that_of_any_other_bot(study):
    assert study(Plain, games=200, seed=1).equals(study(MostCommon, games=200, seed=1))


def test_it_can_be_tuned_and_checkpointed(tmp_path):
    tuned = ys.tune(SMALL, Whimsical, {"lowest": (1, 6)}, budget=9, games=30, seed=1)
    assert 1 <= tuned.bot.lowest <= 6 and len(tuned.history) == 9
    for games in (50, 120):
        resumed = ys.simulate(SMALL, Whimsical, games=games, seed=1, checkpoint=tmp_path / "run")
    assert_same(resumed, ys.simulate(SMALL, Whimsical, games=120, seed=1))
    assert resumed.replay(99).total == resumed.scores[99]


def test_the_seed_decides_its_random_numbers_and_the_callers_are_put_back():
    def draws_around(run):
        random.seed(5)
        np.random.seed(5)
        return run(), random.random(), np.random.random()

    found, *after = draws_around(lambda: scores(Whimsical))
    assert after == list(draws_around(list)[1:])
    assert (scores(Whimsical, 100) == found[:100]).all()
    with ThreadPoolExecutor(3) as pool:
        assert (scores(Whimsical, executor=pool) == found).all()


def test_each_game_has_a_fresh_copy_that_shares_what_prepare_built():
    seen = []

    class Noting(Plain):
        def __init__(self):
            self.notes, self.table, self.helper = [], {}, Whimsical()

        def prepare(self, rules):
            self.table["filled"] = random.random()
            self.built = [1]

        def keep(self, turn):
            if (turn.number, turn.rolls_left) == (0, 2):
                assert self.notes == self.helper.seen == []
                seen.append((id(self.table), id(self.built), self.table["filled"]))
            self.notes.append(self.helper.keep(turn))
            return ()

    scores(bot := Noting(), 40)
    assert len(seen) >= 40 and len(set(seen)) == 1
    assert bot.notes == [] and bot.table == {}
    scores(bot, 1)
    assert seen[-1][2] == seen[0][2]


@pytest.mark.parametrize("make", [random.Random, np.random.default_rng, np.random.RandomState])
def test_its_own_generator_draws_other_numbers_in_each_game(make):
    drawn = []

    class Drawing(Plain):
        def __init__(self, seed):
            self.generators = [make(seed)]

        def choose(self, turn):
            drawn.append(self.generators[0].random())
            return super().choose(turn)

    for seed in (1, 2, 1):
        scores(Drawing(seed), 10)
    assert len(set(drawn[:120])) == 120 and drawn[:60] == drawn[120:]


class Envious:
    def keep(self, turn):
        rivals = sum(turn.opponent_totals) + sum(len(rival.open) for rival in turn.opponents)
        return () if (rivals + turn.seat + turn.total) % 3 == 0 else ScalarMostCommon().keep(turn)

    choose = ScalarMostCommon.choose


@pytest.mark.parametrize("rival", ["random", "to_win", type("Rival", (Envious, ys.ScalarBot), {})])
def test_at_a_table_everyone_sees_the_others_as_they_stand(rival):
    start = [{"ones": 3}, {}, {}]
    tables = [
        ys.match(SMALL, dict(a=bot, b=rival, c=bot), games=40, seed=1, start=start).table  # noqa: C408
        for bot in (type("Bot", (Envious, base), {}) for base in (ys.Player, ys.ScalarBot))
    ]
    assert tables[0].equals(tables[1])


def test_in_a_match_it_plays_one_whole_game_after_another():
    decisions = []

    class Logging(Plain):
        def keep(self, turn):
            decisions.append((turn.number, turn.rolls_left))
            return ()

    ys.match(SMALL, ["greedy", Logging], games=20, seed=1)
    assert decisions == [(number, left) for number in range(6) for left in (2, 1)] * 20


def test_it_can_hand_its_turn_to_a_bot_that_expects_sorted_dice():
    class LastTwo(ScalarMostCommon):
        def keep(self, turn):
            return turn.dice[-2:]

    for other in (LastTwo(), ys.bot("greedy"), ys.bot("random")):
        methods = {name: staticmethod(getattr(other, name)) for name in ("keep", "choose")}
        assert (scores(type("Deputy", (ys.Player,), methods), 15) == scores(other, 15)).all()


@pytest.mark.parametrize("call", [ys.evaluate, ys.regret])
def test_exact_calls_name_the_sampled_form(call):
    with pytest.raises(ys.YatzyError, match="is a Player.*simulate, or regret with games="):
        call("maxi_yatzy", Plain)


def test_check_bot_tells_if_a_game_played_twice_differs():
    class Learning(Plain):
        def prepare(self, rules):
            self.games = []

        def keep(self, turn):
            self.games.append(1)
            return super().keep(turn) if len(self.games) < 100 else ()

    assert ys.testing.check_bot(Whimsical, SMALL, games=50) is None
    with pytest.raises(ys.YatzyError, match="played game 49 differently.*`self.games`"):
        ys.testing.check_bot(Learning, SMALL, games=50)
