"""The pool of extra processes, with other work in place of games."""

import os
import time

import pytest

from yatzy_sim.running import processes


@pytest.fixture
def pool():
    pool = processes.Pool(1)
    yield pool
    pool.close()


@pytest.mark.more
def test_a_process_that_loads_a_large_table_is_kept(pool, monkeypatch):
    def load(size, seconds):
        os.__dict__.setdefault("tables", []).append(b"x" * size)
        time.sleep(seconds)  # loky looks at the memory once a second
        return os.getpid()

    monkeypatch.setattr(processes, "play_task", load)
    tasks = (0, 0), (350_000_000, 1.1), (0, 0)
    assert len({pool.call(lambda: False, *task) for task in tasks}) == 1


@pytest.mark.more
def test_the_pool_closes_cleanly_after_tasks_were_given_up(pool, monkeypatch, caplog):
    monkeypatch.setattr(processes, "play_task", time.sleep)
    for _ in range(12):  # more than loky hands to one process
        assert pool.call(lambda: True, 20) is None
    pool.close()
    assert not caplog.text  # where loky reports a crash of its thread
