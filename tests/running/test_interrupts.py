import signal
import sys
import time

import pytest
from samples import cases, start_python

import yatzy_sim as ys

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

CALLS = {
    "simulate": "ys.simulate('yatzy', 'most_common', games=1e10, checkpoint=path)",
    "planner": "ys.simulate('yatzy', 'greedy', games=1e10)",
    "scalar": "ys.simulate('yatzy', ScalarMostCommon, games=1e10, workers=2)",
    "solve": "ys.solve('maxi_yatzy', cache=False)",
    "evaluate": "ys.evaluate('yatzy', 'bonus_chaser')",
    "regret": "ys.regret('yatzy', 'bonus_chaser')",
    "target": "ys.bot('target', score=150).chance('yatzy')",
}


@pytest.mark.parametrize("name", cases([*CALLS], quick=["simulate"]))
def test_ctrl_c_stops_the_call_and_its_threads(name, tmp_path):
    path = tmp_path / "run.parquet"
    code = f"""
        import signal, threading, time
        import yatzy_sim as ys
        from samples import SMALL, ScalarMostCommon

        signal.signal(signal.SIGINT, signal.default_int_handler)
        path = {str(path)!r}
        ys.simulate(SMALL, "optimal", games=9).save(path + ".warm")
        print("ready")
        try:
            {CALLS[name]}
        except KeyboardInterrupt:
            for thread in threading.enumerate():
                if thread.name == "QueueFeederThread":  # loky tells it to end, and does not wait
                    thread.join(10)
            print("stopped with", threading.active_count(), "thread")
    """
    with start_python(code) as process:
        assert process.stdout.readline() == "ready\n"
        time.sleep(1.5)
        while name == "simulate" and not path.exists():
            time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        try:
            # Only a guard against hanging; benchmarks/sections/interrupts.py measures the delay.
            assert process.communicate(timeout=30)[0] == "stopped with 1 thread\n"
        finally:
            process.kill()
    assert name != "simulate" or ys.load(path).games > 0
