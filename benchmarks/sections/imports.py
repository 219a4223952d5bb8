"""The time to import the package, beside that of pandas."""

import functools
import os
import subprocess
import sys

from measuring import ROOT, Goal, print_row, timed


def import_seconds(module: str, repeats: int) -> float:
    command = [sys.executable, "-c", f"import {module}"]
    # An installed package has its bytecode, as pandas does here.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    run = functools.partial(subprocess.run, command, cwd=ROOT, env=environment, check=True)
    run()
    return timed(run, repeats).seconds


def run(scale: float) -> None:
    repeats = max(round(7 * scale), 1)
    ratio = import_seconds("yatzy_sim", repeats) / import_seconds("pandas", repeats)
    print_row("import yatzy_sim", f"{ratio:.2f}× as long as pandas", goal=Goal(ratio, most=1.5))
