"""A point of an exact sweep of `optimal`, beside a solve. Both are CPU time, on one thread."""

import statistics
import time

from cases import scaled_rules
from measuring import Goal, in_fresh_process, print_row

import yatzy_sim as ys


def time_points(name: str, scale: float) -> list[tuple[float, float]]:
    """The seconds of a solve and of a point, for thresholds that no cache has seen."""
    rules, options, seconds = scaled_rules(name, scale), {"workers": 1, "progress": False}, []
    ys.sweep(scaled_rules(name, 0), "optimal", {"rolls": [2]}, exact=True, **options)
    for threshold in range(61, 66):
        began = time.process_time()
        ys.solve(rules.replace(bonus_threshold=threshold), cache=False, **options)
        solved = time.process_time()
        ys.sweep(rules, "optimal", {"bonus_threshold": [threshold]}, exact=True, **options)
        seconds.append((solved - began, time.process_time() - solved))
    return seconds


def run(scale: float) -> None:
    for name in ("yatzy", "yahtzee"):
        seconds = in_fresh_process(time_points, name, scale)
        # Each point is set against the solve just before it, since the machine's speed drifts.
        ratio = statistics.median(point / solve for solve, point in seconds)
        figure = f"{statistics.median(point for _, point in seconds):.1f} s, {ratio:.1f}× a solve"
        print_row(f"exact sweep, {name}, a point", figure, goal=Goal(ratio, most=5))
