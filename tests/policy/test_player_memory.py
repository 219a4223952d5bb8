"""Each game of a `Player` begins afresh, and the run's seed decides its random numbers."""

import functools
import pickle
import random
from typing import ClassVar

import numpy as np
import pytest
from samples import SMALL, ScalarMostCommon, assert_same

import yatzy_sim as ys
from yatzy_sim.policy.players.generators import seed_of
from yatzy_sim.running.pickling import pack


def scores(bot, games=40, **options):
    return ys.simulate(SMALL, bot, games=games, seed=1, **options).scores.tolist()


class Noting:
    """Collects sixes until its notes say that it has filled them."""

    def keep(self, turn):
        face = 1 if "sixes" in self.notes() else 6
        return [die for die in turn.dice if die == face]

    def choose(self, turn):
        box, notes = max(turn.points, key=turn.points.get), self.notes()
        assert box not in notes or not self.is_strict
        if isinstance(notes, dict):
            notes[box] = True
        else:
            (notes.add if isinstance(notes, set) else notes.append)(box)
        return box

    is_strict = False

    def notes(self):
        return self.used


class Right(Noting, ys.Player):
    def __init__(self):
        self.used = []


def on_class(name, empty, *, plain_base=False, through_class=False, strict=False):
    def notes(self):
        return getattr(type(self) if through_class else self, name)

    members = {name: empty, "notes": notes, "is_strict": strict}
    if plain_base:
        return type("Mine", (type("Strategy", (Noting,), members), ys.Player), {})
    return type("Mine", (Noting, ys.Player), members)


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("empty", [list, set, dict])
@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("used", {}),
        ("_used", {}),
        ("USED", {}),
        ("used", {"plain_base": True}),
        ("_used", {"through_class": True}),
    ],
)
def test_memory_on_the_class_is_each_games_own(name, how, empty, strict):
    bot = on_class(name, empty(), **how, strict=strict)
    assert scores(bot) == scores(bot) == scores(Right)
    assert not getattr(bot, name)


@pytest.mark.parametrize("empty", [list, dict])
def test_memory_on_the_class_is_each_seats_own(empty):
    bot = on_class("_used", empty())
    tables = [ys.match(SMALL, {"a": x, "b": x}, games=20, seed=1).table for x in (bot, Right)]
    assert tables[0].equals(tables[1])


def test_a_count_on_the_class_is_each_games_own():
    class Counting(ScalarMostCommon, ys.Player):
        calls: ClassVar[int] = 0

        def keep(self, turn):
            Counting.calls += 1
            return super().keep(turn) if Counting.calls <= 12 else ()

    assert scores(Counting) == scores(ScalarMostCommon)


def test_memory_that_prepare_built_is_named():
    class Prepared(Noting, ys.Player):
        def prepare(self, rules):
            self.used, self.calls = [], []

        def notes(self):
            self.calls.append(1)
            return self.used

    with pytest.raises(ys.YatzyError, match="most likely in `self.used`\\."):
        scores(Prepared)


MODULE_BOT = """
import yatzy_sim as ys

used = set()

class Notes(ys.Player):
    def keep(self, turn):
        if {clears} and turn.number == 0:
            used.clear()
        return [die for die in turn.dice if die >= 5]

    def choose(self, turn):
        box = max(turn.points, key=lambda box: (box not in used, turn.points[box]))
        used.add(box)
        return {answer}
"""


def module_bot(tmp_path, clears, answer="box"):
    (tmp_path / "notes.py").write_text(MODULE_BOT.format(clears=clears, answer=answer))
    return ys.bot(str(tmp_path / "notes.py"))


@pytest.mark.parametrize("games", [1, 40])
def test_memory_in_a_module_is_named_each_time(tmp_path, games):
    bot = module_bot(tmp_path, False, "box if len(used) == turn.number + 1 else min(turn.legal)")
    for _ in range(2):
        with pytest.raises(ys.YatzyError, match="most likely in `used`"):
            scores(bot, games)


@pytest.mark.parametrize("answer", ["box", "box if len(used) <= turn.number + 1 else 'no box'"])
def test_a_variable_that_two_seats_share_is_named(tmp_path, answer):
    bot = module_bot(tmp_path, True, answer)
    assert len(scores(bot)) == 40  # alone, clearing it is enough
    with pytest.raises(ys.YatzyError, match="from seat to seat, most likely in `used`"):
        ys.duel(SMALL, bot, bot, games=20, seed=1)


def test_memory_in_a_default_argument_is_named():
    class Defaulting(Noting, ys.Player):
        def notes(self, used=[]):  # noqa: B006
            return used

    with pytest.raises(ys.YatzyError, match="a default argument of notes"):
        scores(Defaulting)


def test_memory_that_the_class_gains_during_play_is_each_games_own():
    class Late(Noting, ys.Player):
        def notes(self):
            if not hasattr(Late, "used"):
                Late.used = []
            return Late.used

    assert scores(Late) == scores(Right)


def test_memory_in_a_cached_function_is_named_each_time():
    @functools.cache
    def notebook():
        return []

    class Cached(Noting, ys.Player):
        def notes(self):
            return notebook()

    for _ in range(2):
        with pytest.raises(ys.YatzyError, match="a value that `notebook` has cached"):
            scores(Cached, 5)


def test_a_generator_made_during_play_is_refused():
    class Unseeded(ScalarMostCommon, ys.Player):
        def keep(self, turn):
            return [random.Random().random() < 0.5 for _ in turn.dice]

    with pytest.raises(ys.YatzyError, match="generator with no seed"):
        scores(Unseeded, 5)


def test_tables_and_caches_stay_shared_beside_memory_and_logs_count_each_game_once(capsys):
    worked_out, tables = [], set()

    class Caching(Noting, ys.Player):
        _cache, _used, TABLE = {}, {}, list(range(10_000))

        def notes(self):
            return self._used

        def keep(self, turn):
            tables.add(id(self.TABLE))
            if (key := tuple(sorted(turn.dice))) not in self._cache:
                worked_out.append(key)
                self._cache[key] = sum(key)
            return super().keep(turn)

    assert scores(Caching, 200) == scores(Right, 200)
    assert sorted(worked_out) == sorted(Caching._cache) and tables == {id(Caching.TABLE)}

    class Printing(ScalarMostCommon, ys.Player):
        def choose(self, turn):
            print(turn.number)
            worked_out.append(turn.number)
            return super().choose(turn)

    worked_out.clear()
    scores(Printing, 200)
    assert len(worked_out) == len(capsys.readouterr().out.split()) == 200 * 6


GENERATORS = [random.Random, np.random.default_rng, np.random.RandomState]


def drawing_bot(make, place):
    outside = make()

    class Drawing(ScalarMostCommon, ys.Player):
        _rng = make() if place == "class" else None

        def __init__(self):
            if place == "init":
                self._rng = make()

        def prepare(self, rules):
            if place == "prepare":
                self._rng = make()

        def keep(self, turn):
            return [(self._rng or outside).random() < 0.5 for _ in turn.dice]

    return Drawing()


@pytest.mark.parametrize("place", ["init", "prepare", "class", "outside"])
@pytest.mark.parametrize("make", GENERATORS)
def test_a_generator_with_no_seed_repeats_and_resumes(make, place, tmp_path):
    for games in (20, 50):
        bot = drawing_bot(make, place)
        resumed = ys.simulate(SMALL, bot, games=games, seed=1, checkpoint=tmp_path / "run")
    assert_same(resumed, ys.simulate(SMALL, drawing_bot(make, place), games=50, seed=1))


@pytest.mark.parametrize("make", GENERATORS)
def test_a_given_seed_is_told_from_the_systems(make):
    seeds = [0, 1, 42, 20240101, 2**32 - 1]
    assert [seed_of(make(seed)) for seed in seeds] == seeds
    assert seed_of(make()) is None


@pytest.mark.parametrize("draw", [random.random, random.choice, np.random.random])
def test_a_function_of_the_random_module_reaches_a_workers_own_generator(draw):
    assert pickle.loads(pack(draw)) == draw


def test_a_function_of_the_random_module_on_the_bot_is_seeded():
    class Picking(ScalarMostCommon, ys.Player):
        def __init__(self, pick):
            self.pick = pick

        def choose(self, turn):
            return self.pick(list(turn.legal))

    assert scores(Picking(random.choice)) == scores(Picking(lambda boxes: random.choice(boxes)))
