"""The time to import the package, beside that of pandas."""

import os
import statistics
import subprocess
import sys

from measuring import ROOT, Goal, print_row, timed


def import_seconds(module: str) -> float:
    command = [sys.executable, "-c", f"import {module}"]
    # An installed package has its bytecode, as pandas does here.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    return timed(lambda: subprocess.run(command, cwd=ROOT, env=environment, check=True)).seconds


def run(scale: float) -> None:
    rounds = range(max(round(15 * scale), 1) + 1)
    ratios = [import_seconds("yatzy_sim") / import_seconds("pandas") for _ in rounds]
    ratio = statistics.median(ratios[1:])  # the first round writes the bytecode
    print_row("import yatzy_sim", f"{ratio:.2f}× as long as pandas", goal=Goal(ratio, most=1.5))
