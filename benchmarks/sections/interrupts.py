"""How long each long call takes to stop after Ctrl-C."""

import contextlib
import os
import signal
import tempfile
import threading
import time
from collections.abc import Callable

from cases import warm_up
from measuring import Goal, in_fresh_process, print_row
from plain_bot import Plain
from small_bots import MostCommon, ReadsTotal

import yatzy_sim as ys

_SIGNAL_SECONDS = 3
_AGAIN_SECONDS = 10


def delay(call: Callable[[], object], after: float) -> float | None:
    """Seconds from the first signal to the call's end. None if the call ended first."""
    sent, ended, is_over = [], None, threading.Event()

    def interrupt() -> None:
        # Python drops a Ctrl-C that lands in a finalizer, and then a person presses it again.
        while not is_over.wait(_AGAIN_SECONDS if sent else after):
            sent.append(time.monotonic())
            os.kill(os.getpid(), signal.SIGINT)

    presser = threading.Thread(target=interrupt)
    with contextlib.suppress(KeyboardInterrupt):
        presser.start()
        try:
            call()
        finally:
            ended = time.monotonic()
            is_over.set()
            presser.join()
    return ended - sent[0] if sent and ended is not None and sent[0] <= ended else None


def report(after: float) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # A kernel that is being compiled hears Ctrl-C late.
    for bot in (MostCommon, Plain, "optimal", ys.bot("target", score=20)):
        warm_up("generala", bot)
    for call in (ys.evaluate, ys.regret):
        call("generala", MostCommon)
    for rules in ("yatzy", "yahtzee"):
        ys.solve(rules)
    with tempfile.TemporaryDirectory() as folder:
        # Left alone, each of these takes many times as long as the wait for the signal.
        calls = {
            "simulate, checkpoint": lambda: ys.simulate(
                "yatzy", ReadsTotal, games=1e8, checkpoint=f"{folder}/run.parquet"
            ),
            "simulate, kept games": lambda: ys.simulate(
                "yahtzee", Plain, games=1e7, checkpoint=f"{folder}/kept.parquet"
            ),
            "simulate, MostCommon": lambda: ys.simulate("yatzy", MostCommon, games=1e10),
            "simulate, optimal": lambda: ys.simulate("yatzy", "optimal", games=1e10),
            "solve": lambda: ys.solve("maxi_yatzy"),
            "evaluate": lambda: ys.evaluate("yatzy", "rule_card"),
            "regret": lambda: ys.regret("yahtzee", Plain),
            "target": lambda: ys.bot("target", score=300).chance("yahtzee"),
            "tune": lambda: ys.tune("yatzy", "bonus_chaser", {"enough": (1, 5)}, budget=10**6),
        }
        for name, call in calls.items():
            if (seconds := delay(call, after)) is None:
                print_row(f"Ctrl-C in {name}", "NOT MEASURED: it ended before the signal")
            else:
                print_row(f"Ctrl-C in {name}", f"{seconds:.2f} s", goal=Goal(seconds, most=2))


def run(scale: float) -> None:
    in_fresh_process(report, max(_SIGNAL_SECONDS * scale, 0.3))
