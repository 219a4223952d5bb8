"""Measure speed, as ratios to baselines that are timed in the same run.

A section is a file in sections/ with a one-line docstring and a function `run(scale)`.
"""

import argparse
import importlib
import os
import tempfile
from pathlib import Path

from measuring import print_machine

SECTIONS = sorted(path.stem for path in Path(__file__).with_name("sections").glob("[a-z]*.py"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument(
        "--scale", type=float, default=1, help="below 1, a trial: fewer games and shorter cards"
    )
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {min(unknown)!r}: choose from {', '.join(SECTIONS)}")
    if not 0 < options.scale <= 1:
        parser.error("--scale must be above 0 and at most 1")
    print_machine()
    if options.scale < 1:
        print(f"A trial at scale {options.scale:g}. The goals are meant for full size.")
    for name in options.sections or SECTIONS:
        section = importlib.import_module(f"sections.{name}")
        print(f"\n{name}: {section.__doc__}", flush=True)
        with tempfile.TemporaryDirectory() as empty_cache:
            os.environ["YATZY_SIM_CACHE"] = empty_cache
            section.run(options.scale)


if __name__ == "__main__":
    main()
