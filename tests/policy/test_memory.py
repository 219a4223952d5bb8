"""Move tables grow as needed, end with their call, and do without memory."""

import gc
import sys

import numpy as np
import pytest
from samples import SMALL, MostCommon, ScalarMostCommon, cases, run_python

import yatzy_sim as ys
from yatzy_sim.policy.move_table import MoveTable


@pytest.mark.parametrize("bot", cases([ScalarMostCommon, MostCommon, "greedy"], quick=["greedy"]))
def test_no_table_waits_for_the_garbage_collector(bot):
    def tables():
        return sum(issubclass(type(x), MoveTable) for x in gc.get_objects())

    gc.collect()
    gc.disable()
    try:
        before = tables()
        kept = [ys.simulate(SMALL, bot, games=100, seed=1), ys.regret(SMALL, bot)]
        kept += kept[0].replay(0), ys.match(SMALL, [bot, bot], games=100)
        ys.testing.check_bot(bot, SMALL, games=10)
        assert tables() == before
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("bot", "allowed"),
    [(ScalarMostCommon, 2), (ScalarMostCommon, 3), (MostCommon, 1), ("greedy", 2), ("greedy", 3)],
)
def test_with_no_memory_a_table_learns_no_more(bot, allowed, monkeypatch):
    class Scarce:
        """NumPy, where only the first few tables of zeros can be had."""

        calls = 0

        def __getattr__(self, name):
            return getattr(np, name)

        def zeros(self, *arguments):
            self.calls += 1
            if self.calls > allowed:
                raise MemoryError
            return np.zeros(*arguments)

    games = 300 if bot is ScalarMostCommon else 20_000
    expected, scarce = ys.simulate(SMALL, bot, games=games, seed=1).scores, Scarce()
    monkeypatch.setattr("yatzy_sim.policy.move_table.np", scarce)
    if bot is ScalarMostCommon:
        monkeypatch.setattr("yatzy_sim.support.shared_index.np", scarce)
    assert (ys.simulate(SMALL, bot, games=games, seed=1, workers=1).scores == expected).all()
    assert scarce.calls > allowed, "memory must have run out"


@pytest.mark.more
@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")
def test_many_short_runs_fit_in_a_limited_address_space():
    code = """
        import gc, resource
        resource.setrlimit(resource.RLIMIT_AS, (6_000_000 * 1024,) * 2)
        import yatzy_sim as ys
        from samples import ScalarMostCommon
        gc.disable()
        print({ys.simulate("yacht", ScalarMostCommon, games=5).games for _ in range(20)})
    """
    assert run_python(code) == "{5}"
