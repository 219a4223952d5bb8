"""Figures as text, and the Markdown section that each study writes."""

import math
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import yatzy_sim as ys
from helpers.common import FULL_GAMES, SEED, Run, argument_parser, run_script, write_text

# A study saves its figures and returns Markdown paragraphs, the first of them its heading.
Study = Callable[[Run], list[str]]


def points(figure: float, digits: int = 1) -> str:
    """A mean, followed by the reach of its 95% interval if it is sampled."""
    if not _is_sampled(figure):
        return f"{figure:.{digits}f}"
    reach = (figure.high - figure.low) / 2
    digits = _digits_that_show(reach, digits)
    return f"{figure:z.{digits}f} ± {reach:.{digits}f}"


def percent(rate: float, digits: int = 1) -> str:
    """A rate, followed by its 95% interval if it is sampled."""
    if not _is_sampled(rate):
        return f"{rate:.{_digits_that_show(100 * rate, digits)}%}"
    digits = _digits_that_show(50 * (rate.high - rate.low), digits)
    return f"{rate:.{digits}%} ({100 * rate.low:.{digits}f}–{100 * rate.high:.{digits}f})"


def points_or_exact(figure: float) -> str:
    """For a figure that stands among sampled ones, and says so if it is exact."""
    return points(figure) if _is_sampled(figure) else f"{points(figure)} (exact)"


def _is_sampled(figure: float) -> bool:
    return isinstance(figure, ys.Estimate) and figure.low < figure.high


def _digits_that_show(amount: float, fewest: int) -> int:
    return max(fewest, -math.floor(math.log10(amount))) if 0 < amount < math.inf else fewest


def basis(games: int | None) -> str:
    return "exact" if games is None else f"{games:,} games"


def listed(items: Iterable[object]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def claim(holds: bool, words: str, otherwise: str = "") -> str:
    """Words that are printed only while the numbers bear them out."""
    if not holds:
        print(f"Left out, as this run's numbers do not show it: {words}", file=sys.stderr)
    return words if holds else otherwise


def command(script: str, run: Run) -> str:
    games = "" if run.games == FULL_GAMES else f" --games {run.games}"
    seed = "" if run.seed == SEED else f" --seed {run.seed}"
    return f"python experiments/{script}.py{games}{seed}"


def script_name(study: Study) -> str:
    return Path(study.__code__.co_filename).stem


def section(study: Study, run: Run) -> str:
    heading, *paragraphs = study(run)
    remake = f"Command: `{command(script_name(study), run)}`"
    return "\n\n".join([f"## {heading}", remake, *filter(None, map(str.strip, paragraphs))])


def run_study(study: Study, description: str | None) -> None:
    """The command line of one study, which writes its section beside its figures."""

    def write(run: Run, _: object) -> None:
        write_text(run.out / f"{script_name(study)}.md", section(study, run))

    run_script(argument_parser(description), write)
