"""The pool of extra processes, with other work in place of games."""

import os
import time

import pytest

from yatzy_sim.running import local_pool
from yatzy_sim.running.tasks import Pace, TaskResult

TASK = 0, range(1)


@pytest.fixture
def pool():
    pool = local_pool.LocalPool(2)
    with pool.playing([lambda games: "played here"], Pace(local=False)):
        yield pool
    pool.shutdown()


@pytest.mark.more
def test_a_process_that_loads_a_large_table_is_kept(pool):
    def load(token, task, size):
        os.__dict__.setdefault("tables", []).append(b"x" * size)
        time.sleep(1.1 if size else 0)  # loky looks at the memory once a second
        return TaskResult(task, os.getpid())

    sizes = 0, 0, 350_000_000, 0, 0, 0, 0  # the two processes take turns
    places = [pool.submit(load, "", TASK, size).result().summary for size in sizes]
    assert len(set(places[::2])) == 1 and places[0] != "played here"


@pytest.mark.more
def test_the_pool_closes_cleanly_after_tasks_were_given_up(monkeypatch, caplog):
    pool = local_pool.LocalPool(2)
    monkeypatch.setattr(local_pool, "_STARTING_SECONDS", 0)
    with pool.playing([lambda games: "played here"], Pace(local=False)):
        for _ in range(12):  # more than loky hands to one process
            done = pool.submit(lambda *_: time.sleep(20), "", TASK, None).result()
            assert done.summary == "played here"
    pool.shutdown()
    assert not caplog.text  # where loky reports a crash of its thread
