"""A checkpoint notices an edit to the bot, also one that its first games never reach."""

import sys

import pytest
from samples import SMALL, assert_same, run_python

import yatzy_sim as ys

# No edit below changes a move, so playing the first games again shows none of them.
BOT = '''\
import dataclasses, functools
import numba, numpy as np
import yatzy_sim as ys

LIMIT, WEIGHTS, NAMES = 1001, np.array([1.5, 2.5]), {"ones", "twos", "sixes", "chance"}
BY_NAME = {name: 1 for name in NAMES}
SEEN, TABLE, CALLS = {"seen": 0}, None, [0]

@dataclasses.dataclass
class Config:
    level: int
    uses = 0

    def use(self):
        self.uses += 1

CONFIG = Config(1002)

def remembered(function):
    answers = {None: None}
    def wrapper(key):
        answers[key] = function(key)
        return answers[key]
    return wrapper

@remembered
def decorated(key):
    return 1003

@functools.cache
def cached(key):
    return 1004

def helper(key, step=1005, memo={None: 0}, *, more=1006):
    global TABLE
    TABLE = TABLE or [key]
    memo[key] = SEEN[key] = 1007
    CALLS.append(key)
    return [face + 1008 for face in (1, 2)], LIMIT, WEIGHTS, NAMES, BY_NAME, compiled

@numba.njit
def compiled():
    return 1019

def store(cache, key):
    cache[key] = key

class Mixin:
    ORDER = {"first": 1009, "second": 0}

    @staticmethod
    def static():
        return 1010

    @property
    def prop(self):
        return 1011

class Base:
    def other(self):
        return 1012

class Mine(Mixin, Base, ys.bots.MostCommon):
    """A docstring."""

    CONSTANT = 1013
    PLANS = (lambda: 1014,)
    _cache = {None: 0}
    _passed = {}
    _countdown = 1017
    fixed: int = dataclasses.field(init=False, default=1018)
    judge: object = None

    def keep(self, turn):
        """Another docstring."""
        from helpers_of_mine import imported
        cache = Mine._cache
        cache[len(cache)] = helper(len(cache)), decorated(len(cache)), cached(1), imported()
        store(Mine._passed, len(cache))
        CONFIG.use()
        self._countdown -= 1
        if turn.number > 1015:
            try:
                pass
            finally:
                return turn.dice == 6
        return super().keep(turn)

bot = Mine(judge=lambda: 1016)
'''
EDITS = {str(number): (str(number), "2000") for number in range(1001, 1020)}
EDITS |= {
    "an array": ("2.5", "3.5"),
    "a set": ('"twos"', '"threes"'),
    "an operator": ("number > 1015", "number >= 1015"),
    "a dict's order": ('"first": 1009, "second": 0', '"second": 0, "first": 1009'),
    "the bases' order": ("Mixin, Base", "Base, Mixin"),
    "a new method": ("    judge: object", "    def other(self): pass\n    judge: object"),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "helpers_of_mine.py").write_text("def imported():\n    return 1\n")
    yield
    sys.modules.pop("helpers_of_mine", None)


def made(source=BOT):
    exec(compile(source, "cell", "exec"), names := {"__name__": "__main__"})
    return names["bot"]


def play(bot, games, checkpoint="run"):
    return ys.simulate(SMALL, bot, games=games, seed=1, checkpoint=checkpoint)


@pytest.mark.parametrize(("old", "new"), EDITS.values(), ids=EDITS)
def test_an_edit_is_refused(old, new):
    assert BOT.count(old) == 1
    play(made(), 10)
    with pytest.raises(ys.YatzyError, match="the bot's code has changed"):
        play(made(BOT.replace(old, new)), 20)
    assert ys.load("run").games == 10


def test_an_edit_is_named_also_in_a_saved_result_and_an_imported_function(monkeypatch):
    play(made(), 10, checkpoint=None).save("run")
    ys.load("run").save("run")
    monkeypatch.setattr("helpers_of_mine.imported.__code__", (lambda: 2).__code__)
    with pytest.raises(ys.YatzyError, match="has changed, in .*imported"):
        play(made(), 20)


def test_comments_layout_and_filled_caches_are_no_edit():
    play(bot := made(), 10, checkpoint=None)
    bot._passed.clear()
    for games in (10, 20, 30):
        play(bot, games)
    source = BOT.replace("docstring", "text").replace(
        "pass\n", "pass  # so\n\n" + " " * 16 + "pass\n"
    )
    source = source.replace("turn.number > 1015", "(\nturn.number\n> 1015)")
    assert_same(play(made(f"# A comment\n\n{source}"), 40), play(made(), 40, checkpoint=None))


@pytest.mark.more
def test_another_process_is_no_edit(tmp_path, monkeypatch):
    for games in (10, 20):
        monkeypatch.setenv("PYTHONHASHSEED", str(games))
        start = f"import sys; sys.path.append({str(tmp_path)!r})\n{BOT}"
        call = f"ys.simulate('yacht', bot, games={games}, checkpoint={str(tmp_path / 'run')!r})"
        assert run_python(f"{start}\nprint({call}.games)") == str(games)


def test_another_python_is_no_edit_and_its_own_edits_are_noticed(monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(sys.implementation, "cache_tag", "cpython-310")
        earlier.setattr("yatzy_sim.policy.fingerprint.steps_of", lambda code: ["other bytecode"])
        play(made(), 10)
    assert play(made(), 20).games == 20
    with pytest.raises(ys.YatzyError, match="has changed, in Mine.CONSTANT"):
        play(made(BOT.replace("1013", "2000")), 30)
