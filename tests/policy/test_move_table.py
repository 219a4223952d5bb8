"""A bot plays the same from the move table as when it is asked about every decision."""

import collections
import copy
import functools
import json
import operator
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from samples import SMALL, MostCommon, ScalarMostCommon, cases, only

import yatzy_sim as ys
from yatzy_sim.policy import move_table
from yatzy_sim.policy.play import play_alone
from yatzy_sim.policy.policy import RunSize
from yatzy_sim.policy.prepared_bot import PreparedBot

BOXES = ("ones", "sixes", "full_house", "yatzy")
JOKERS = only("yahtzee", *BOXES, bonus_threshold=20)
RULES = {
    "forced joker": JOKERS,
    "free joker": JOKERS.replace(joker="free", forced_yatzy=True, rolls=2),
    "served": only("generala", *BOXES, bonus_points=10, bonus_threshold=20),
    "upper first": JOKERS.replace(order="upper_first"),
    "forced order": JOKERS.replace(order="forced"),
}
WAITING = only("generala_double", "ones", "sixes", "yatzy", "double_generala", rolls=6)


def removed_in_place(names, boxes):
    alias = mine = set(names)
    mine -= boxes
    return len(alias)


def matches_sixes(points):
    match points:
        case {"sixes": value}:
            return 1 + value
    return 0


def json_or_nothing(value):
    try:
        return json.dumps(value, default=str)
    except TypeError:
        return ""


def changed(points, box):
    points[box] = 99
    points |= {"castle": 1}
    del points["castle"]
    return sum(points.values())


class Reader(ys.Bot):
    def choose(self, turn):
        return (turn.legal * (1 + (turn.bonus_needed[:, None] + np.arange(4)) % 4)).argmax(axis=1)


class Clock(ys.Bot):
    def keep(self, turn):
        return turn.dice > turn.number + turn.rolls_left


class Threshold:
    def __ge__(self, number):
        return 7 - number >= 0


HELPERS = {**globals(), "Counter": collections.Counter, "operator": operator, "pd": pd}
HELPERS |= {"READER": Reader(), "CLOCK": Clock()}

# Each gives a number. B stands for a box's name.
SCALAR_ROUTES = [
    *("B in turn.open", "B not in turn.legal", "B in turn.points", "turn.points.get(B, 1)"),
    *("turn.points[B] if B in turn.legal else 1", "'castle' in turn.open or {B} in turn.open"),
    *("len(next(iter(turn.open)))", "len(list(reversed(turn.points))[0])", "len(turn.legal)"),
    *("bool(turn.open & {B})", "bool({B} & turn.open)", "len(turn.open | {B})"),
    *("len({B, 'ones'} - turn.legal)", "len(turn.open ^ turn.legal)", "{B} <= turn.open"),
    *("turn.open >= {B}", "{B}.issubset(turn.open)", "turn.open.isdisjoint([B])"),
    *("turn.open == {B, 'yatzy'}", "{B: 0, 'yatzy': 0}.keys() == turn.open"),
    *("B in set(turn.open)", "len(set(turn.legal).pop())", "B in frozenset.copy(turn.open)"),
    *("removed_in_place([B], turn.open)", "turn.open in {frozenset([B, 'yatzy'])}"),
    *("len({**turn.points})", "dict(turn.points).get(B, 1)", "turn.points.pop(B, 1)"),
    *("dict.get(turn.points, B, 1)", "len(turn.points.copy())", "changed(turn.points, B)"),
    *("B in json.dumps(turn.points)", "len(json_or_nothing(turn.points))"),
    *("matches_sixes(turn.points)", "Counter(turn.points)[B]", "np.isin(B, list(turn.open))"),
    *("pd.Series(turn.points).size", "(lambda **named: len(named))(**turn.points)"),
    *("isinstance(turn.open, frozenset) and isinstance(turn.points, dict) and B in turn.open",),
    *("B in copy.copy(turn).open", "B in copy.deepcopy(turn).open", "B in copy.copy(turn.open)"),
    *("copy.deepcopy(turn).bonus_needed > 9", "B in pickle.loads(pickle.dumps(turn.points))"),
    *("B in pickle.loads(pickle.dumps(turn)).open", "B in repr(turn)", "B in f'{turn.open}'"),
    *("turn.bonus_needed", "turn.bonus_needed > 0", "not turn.bonus_needed"),
    *(
        "min(turn.bonus_needed, 9) % 2",
        "(7 - turn.bonus_needed) // 3 == 1",
        "json.dumps(turn.bonus_needed) > '2'",
    ),
    *(
        "isinstance(turn.bonus_needed, int) and (0, 1)[turn.bonus_needed % 2]",
        "np.sqrt(turn.bonus_needed) > 3",
    ),
    *("turn.bonus_needed == 2", "turn.bonus_needed != 20", "3 < turn.bonus_needed <= 14"),
    *("sum(turn.dice) >= turn.bonus_needed", "turn.bonus_needed < turn.points.get(B, 0)"),
    *("turn.bonus_needed > 7.5", "np.int64(7) < turn.bonus_needed", "turn.bonus_needed > -1"),
    *("Threshold() >= turn.bonus_needed", "turn.bonus_needed > 9 * turn.number"),
    *("turn.bonus_needed < turn.number", "operator.attrgetter('bonus_needed')(turn) > 3"),
    *("turn.number", "turn.number >= 2", "turn.rolls_left == 1", "turn.rolls_left"),
    *("turn.extra_armed", "turn.served", "len(turn.hold([0, 0, 0, 1, 1, 1]))"),
    *("len(READER.choose(turn))", "len(CLOCK.keep(turn))"),
]
# Each gives a number a row. B stands for a box's column.
BATCH_ROUTES = [
    *("turn.open[:, B]", "turn.legal[:, B]", "turn.points[:, B]", "turn.bonus_needed"),
    *("turn.extra_armed", "turn.served", "turn.number + turn.rolls_left"),
    *("copy.copy(turn).open[:, B]", "copy.deepcopy(turn).bonus_needed"),
    *("pickle.loads(pickle.dumps(turn)).open[:, B]", "READER.choose(turn)"),
    *("ys.bot('greedy').choose(turn)",),
]

SCALAR_BOT = """
class Bot(ys.ScalarBot):
    def keep(self, turn):
        face = max(turn.dice, key=lambda face: (turn.dice.count(face), face))
        return (die for die in turn.dice if (die == face) != (die == self.whim(turn) % 7))

    def choose(self, turn):
        legal = (box for box in 2 * BOXES[::-1] if box in turn.legal)
        boxes = [next(legal) for _ in range(1 + self.whim(turn) % 2)]
        return boxes[-1]

    def whim(self, turn):
        whim = 0
{branches}
        return whim
"""
BATCH_BOT = """
class Bot(MostCommon):
    def keep(self, turn):
        return super().keep(turn) != (turn.dice == self.whim(turn)[:, None] % 7)

    def choose(self, turn):
        return (turn.legal * (1 + (self.whim(turn)[:, None] + np.arange(4)) % 4)).argmax(axis=1)

    def whim(self, turn):
        whim = np.zeros(len(turn), int)
{branches}
        return whim
"""


def bot_of(scalar, branches):
    """`branches` are (face, count, route, box): the route is taken with that many of that face."""
    lines = []
    for face, count, route, box in branches:
        if scalar:
            lines += [f"if turn.counts[{face}] >= {count}:"]
            lines += [f"    whim += int({route.replace('B', repr(BOXES[box]))})"]
        else:
            lines += [f"if (rare := turn.counts[:, {face}] >= {count}).any():"]
            lines += [f"    whim += rare * ({route.replace('B', str(box))})"]
    names = dict(HELPERS)
    text = "\n".join(8 * " " + line for line in lines)
    exec((SCALAR_BOT if scalar else BATCH_BOT).format(branches=text), names)
    return names["Bot"]


def asked_every_time(bot):
    """The same moves, with real sets and dicts, from a bot of which nothing can be remembered."""

    class Forgetful(bot):
        def keep(self, turn):
            pickle.dumps(turn._reads)
            return super().keep(turn)

        def choose(self, turn):
            pickle.dumps(turn._reads)
            return super().choose(turn)

    return Forgetful


def cards(rules, bot, games, most_bytes=10**8):
    """As in a long run, in two batches, and from a card with the joker in play."""
    prepared, start = PreparedBot(bot(), rules), ys.Card(rules)
    prepared.expect(RunSize(10**9, most_bytes))
    halves = np.arange(games).reshape(2, -1)
    starts = start, start.fill("yatzy" if rules.order == "free" else "ones", "66666")
    played = [play_alone(prepared, card, half, 1) for card in starts for half in halves]
    return np.concatenate([np.c_[part.points, part.totals] for part in played])


def branches_of(routes):
    branch = st.tuples(
        st.integers(0, 5), st.integers(1, 4), st.sampled_from(routes), st.integers(0, 3)
    )
    return st.lists(branch, min_size=1, max_size=4)


def assert_plays_the_same(rules, bot, games, exactly):
    reference = asked_every_time(bot)
    assert (cards(rules, bot, games) == cards(rules, reference, games)).all()
    if exactly:
        start = ys.Card(rules, {"yatzy": 50} if rules.order == "free" else {"ones": 3})
        found, true = (ys.evaluate(rules, x, start=start) for x in (bot, reference))
        assert found.distribution == true.distribution


@pytest.mark.parametrize("route", cases(SCALAR_ROUTES, quick=SCALAR_ROUTES[::4]))
def test_each_route_to_a_field(route):
    bot = bot_of(True, [(5, 3, route, 1), (0, 3, route, 2)])
    assert_plays_the_same(JOKERS, bot, games=200, exactly=False)


@pytest.mark.parametrize("scalar", [True, False])
def test_a_rare_read_counts_in_exact_answers_too(scalar):
    route = "turn.points.get(B, 1)" if scalar else "turn.points[:, B]"
    assert_plays_the_same(JOKERS, bot_of(scalar, [(5, 4, route, 2)]), games=200, exactly=True)


@pytest.mark.more
@settings(max_examples=5)
@given(st.sampled_from(list(RULES)), branches_of(SCALAR_ROUTES))
@example("forced joker", [(5, 4, "turn.points.get(B, 1)", 2), (5, 4, "B in turn.points", 2)])
@example("upper first", [(5, 1, "B in turn.legal", 2), (0, 2, "turn.points.get(B, 1)", 3)])
@example("forced order", [(5, 1, "B in turn.points", 1)])
@example("served", [(1, 2, "turn.points.get(B, 1)", 2)])
def test_random_scalar_bots(rules, branches):
    assert_plays_the_same(RULES[rules], bot_of(True, branches), games=600, exactly=True)


@pytest.mark.slow
@settings(max_examples=20)
@given(st.sampled_from(list(RULES)), branches_of(SCALAR_ROUTES))
def test_more_random_scalar_bots(rules, branches):
    assert_plays_the_same(RULES[rules], bot_of(True, branches), games=600, exactly=True)


@pytest.mark.more
@settings(max_examples=30)
@given(st.sampled_from(list(RULES)), branches_of(BATCH_ROUTES))
def test_random_batch_bots(rules, branches):
    assert_plays_the_same(RULES[rules], bot_of(False, branches), games=4000, exactly=True)


@pytest.mark.parametrize("bot", [MostCommon, ScalarMostCommon])
def test_the_points_of_a_waiting_box_depend_on_the_yatzy_box(bot):
    assert_plays_the_same(WAITING, bot, games=1000, exactly=False)


@pytest.mark.parametrize(
    "copied", [copy.copy, copy.deepcopy, lambda turn: pickle.loads(pickle.dumps(turn))]
)
def test_a_copied_turn_is_evaluated_as_it_plays(copied):
    class Direct(MostCommon):
        look = staticmethod(lambda turn: turn)

        def keep(self, turn):
            return turn.dice == np.where(self.look(turn).open[:, 2], 6, 4)[:, None]

    class Copying(Direct):
        look = staticmethod(copied)

    assert ys.evaluate(SMALL, Copying).distribution == ys.evaluate(SMALL, Direct).distribution


class Thrifty(ys.Planner):
    def worth(self, cards):
        return 9.0 * cards.open[:, 1] - cards.bonus_needed / 3


@pytest.mark.parametrize("bot", [bot_of(True, [(5, 1, "len(turn.open)", 0)]), MostCommon, Thrifty])
@pytest.mark.parametrize("most_bytes", [0, 9_000, 30_000])
def test_a_full_table_changes_no_move(bot, most_bytes):
    assert (cards(JOKERS, bot, 1000, most_bytes) == cards(JOKERS, bot, 1000)).all()


@pytest.mark.parametrize("bot", [ScalarMostCommon, MostCommon, ys.bots.Greedy])
def test_a_table_stays_within_its_cap(bot):
    prepared, cap = PreparedBot(bot(), ys.variant("yatzy")), 300_000
    prepared.expect(RunSize(10**9, cap))
    for numbers in np.arange(600).reshape(-1, 50):
        play_alone(prepared, ys.Card("yatzy"), numbers, 1)
    table = prepared._local.table
    indexes = table.block_indexes.values() or [table._index]
    used = (table.end - move_table.BLANK) * table.entries.itemsize
    used += sum(index.slots.nbytes - 4096 for index in indexes)  # each begins with 4 kB
    assert cap / 2 < used <= cap


def counting(base, method):
    asked = []

    def counted(self, turn):
        asked.append(1 if base is ScalarMostCommon else len(turn))
        return getattr(base, method)(self, turn)

    return type("Counted", (base,), {method: counted}), asked


@pytest.mark.parametrize(
    ("base", "method"), [(ScalarMostCommon, "keep"), (MostCommon, "keep"), (Thrifty, "worth")]
)
def test_threads_share_what_has_been_learnt(base, method):
    bot, asked = counting(base, method)
    prepared = PreparedBot(bot(), SMALL)
    prepared.expect(RunSize(10**9, 10**8))
    play = functools.partial(play_alone, prepared, ys.Card(SMALL), np.arange(20_000), 1)
    first = play()
    table = prepared._local.table
    learnt, asked[:] = table.end, []
    with ThreadPoolExecutor(1) as other_thread:
        again = other_thread.submit(play).result()
    assert (again.points == first.points).all()
    assert table.end == learnt
    assert sum(asked) < 20_000 * 12 / 10  # the audit's sample alone


def test_a_scalar_bot_is_followed_box_by_box():
    asked = []

    class Careful(ScalarMostCommon):
        def keep(self, turn):
            asked.append(turn.dice)
            if "sixes" in turn.open and "ones" in turn.open:
                return [die for die in turn.dice if die == 6]
            return super().keep(turn)

    prepared = PreparedBot(Careful(), SMALL)
    play_alone(prepared, ys.Card(SMALL), np.arange(20_000), 1)
    assert len(asked) < 252 * 8  # not each of the 63 sets of open boxes


def test_a_bot_that_reads_all_boxes_still_shares_its_comparisons():
    asked = []

    class Chasing(ScalarMostCommon):
        def choose(self, turn):
            box, is_chasing = super().choose(turn), turn.bonus_needed > 0
            asked.append((turn.dice, tuple(turn.points), is_chasing))
            return box

    play_alone(PreparedBot(Chasing(), SMALL), ys.Card(SMALL), np.arange(20_000), 1)
    assert len(asked) < 1.3 * len(set(asked))  # not once for each value of bonus_needed


class StaleCache(ScalarMostCommon):
    def keep(self, turn):
        cache = vars(self).setdefault("cache", {})
        if (key := (turn.dice, turn.number)) not in cache:
            cache[key] = [6] * turn.dice.count(6) if "sixes" in turn.open else ()
        return cache[key]


class StaleMethodCache(ScalarMostCommon):
    @functools.cache  # noqa: B019
    def memory(self, dice):
        return []

    def keep(self, turn):
        self.memory(turn.dice).append([6] * turn.dice.count(6) if "sixes" in turn.open else ())
        return self.memory(turn.dice)[0]


class StaleWorth(ys.Planner):
    def worth(self, cards):
        cache = vars(self).setdefault("cache", {})
        rows = zip(map(bytes, cards.open), -cards.bonus_needed, strict=True)
        return np.array([cache.setdefault(*row) for row in rows])


class RightCache(ScalarMostCommon):
    def keep(self, turn):
        cache = vars(self).setdefault("cache", {})
        if (key := (turn.dice, turn.open)) not in cache:
            cache[key] = [6] * turn.dice.count(6) if "sixes" in turn.open else ()
        return cache[key]


@pytest.mark.parametrize("bot", [StaleCache, StaleMethodCache, StaleWorth])
@pytest.mark.parametrize("workers", [1, 2])
def test_a_cache_by_less_than_is_read_is_refused(bot, workers):
    with pytest.raises(ys.YatzyError, match="answered differently"):
        ys.simulate(SMALL, bot, games=3000, seed=1, workers=workers)
    with pytest.raises(ys.YatzyError, match="answered differently"):
        ys.testing.check_bot(bot, SMALL, games=200)


def test_a_cache_by_all_that_is_read_is_allowed():
    found, true = (cards(SMALL, bot, 1000) for bot in (RightCache, asked_every_time(RightCache)))
    assert (found == true).all()
