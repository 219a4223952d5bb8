"""Our figures beside the published ones."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd
from helpers.common import Run, markdown_table
from helpers.measurements import FREE_JOKER, optimal_play, optimum
from helpers.writing import percent, points, run_study

import yatzy_sim as ys

SOURCES = {
    "Verhoeff": 'Tom Verhoeff, "How to Maximize Your Score in Solitaire Yahtzee" (1999).',
    "arclabs561": "[arclabs561/games](https://github.com/arclabs561/games), `yahtzee/README.md` "
    "and `yahtzee/results/variants.md`.",
    "dlangk": "[dlangk/yatzy](https://github.com/dlangk/yatzy), whose figures are simulated.",
    "yatzy-solver": "the Python package yatzy-solver 1.0.0, its page on rules.",
    "Larsson and Sjöberg": "A KTH thesis of 2012, as quoted by yatzy-solver, which traces the "
    "difference to their program: it let a single pair score in `two_pairs`.",
    "Glenn": 'James Glenn, "An Optimal Strategy for Yahtzee" (2006), section 7. It does not print '
    "all the numbers of its heuristic, so `glenn` is a reconstruction. We have not found the "
    "cause of the difference.",
}
HEURISTICS = (
    ("cheat_sheet", FREE_JOKER, "243.18", "arclabs561"),
    ("glenn", FREE_JOKER, "240.67", "Glenn"),
    ("pattern_matcher", ys.variant("yatzy"), "166", "dlangk"),
)


class Pair(NamedTuple):
    name: str
    published: str  # with the source's own digits
    source: str
    ours: float

    @property
    def is_rate(self) -> bool:
        return self.published.endswith("%")

    @property
    def digits(self) -> int:
        return len(self.published.rstrip("%").partition(".")[2])

    @property
    def agrees(self) -> bool:
        """Whether our figure, or some point of its interval, rounds to the published one."""
        low, high = (getattr(self.ours, end, self.ours) for end in ("low", "high"))
        scale, rounding = 100 if self.is_rate else 1, 0.5 / 10**self.digits
        published = float(self.published.rstrip("%"))
        return scale * low - rounding <= published <= scale * high + rounding

    @property
    def ours_text(self) -> str:
        if isinstance(self.ours, int):
            return str(self.ours)
        sampled = getattr(self.ours, "stderr", 0) > 0
        return (percent if self.is_rate else points)(self.ours, self.digits + (not sampled))


def best_means(run: Run) -> Iterator[Pair]:
    yield Pair("yatzy: best mean", "248.4399894", "yatzy-solver", optimum("yatzy"))
    yield Pair(
        "yatzy: best mean, as often quoted", "248.63", "Larsson and Sjöberg", optimum("yatzy")
    )
    yield Pair("yahtzee: best mean", "254.5877", "arclabs561", optimum("yahtzee"))
    yield Pair("yahtzee_basic: best mean", "229.6385", "arclabs561", optimum("yahtzee_basic"))
    if not run.trial:
        yield Pair("kniffel: best mean", "245.8708", "arclabs561", optimum("kniffel"))
        no_joker = optimum(FREE_JOKER.replace(joker="none"))
        yield Pair("yahtzee, no joker: best mean", "253.9702", "arclabs561", no_joker)
    yield Pair("free joker: best mean", "254.5896", "Verhoeff", optimum(FREE_JOKER))


def optimal_yahtzee(run: Run) -> Iterator[Pair]:
    result = optimal_play(FREE_JOKER, run)
    totals = result.distribution
    figures = [
        ("standard deviation", "59.6117", totals.std),
        ("upper bonus", "68.12%", result.bonus_rate),
        ("250 or more", "48.37%", totals.at_least(250)),
    ]
    if not run.trial:
        tie = float((totals.pmf**2).sum())
        figures += [
            ("300 or more", "14.33%", totals.at_least(300)),
            ("median", "248", totals.quantile(0.5)),
            ("yatzy box scored", "33.74%", 1 - result.boxes.at["yatzy", "zero_rate"]),
            ("wins against itself", "49.66%", (1 - tie) / 2),
        ]
    for name, published, ours in figures:
        yield Pair(f"free joker: {name}", published, "arclabs561", ours)


def optimal_yatzy(run: Run) -> Iterator[Pair]:
    result = optimal_play(ys.variant("yatzy"), run)
    yield Pair("yatzy: standard deviation", "38.5", "dlangk", result.distribution.std)
    yield Pair("yatzy: upper bonus", "90%", "dlangk", result.bonus_rate)


def heuristics(run: Run) -> Iterator[Pair]:
    for bot, rules, published, source in HEURISTICS:
        mean = ys.simulate(rules, bot, games=run.games, seed=run.seed, keep_games=False).mean
        yield Pair(
            f"{rules.name.removeprefix('yahtzee, ')}: mean of {bot}", published, source, mean
        )


def study(run: Run) -> list[str]:
    groups = (best_means, optimal_yahtzee, optimal_yatzy, heuristics)
    pairs = [pair for group in groups for pair in group(run)]
    table = pd.DataFrame(
        {
            "Figure": pair.name,
            "Ours": pair.ours_text,
            "Published": pair.published,
            "Agrees": "yes" if pair.agrees else "no",
            "Source": pair.source,
        }
        for pair in pairs
    )
    run.save_csv("published", table.rename(columns=str.lower))
    return [
        "Do our figures agree with the published ones?",
        f"{sum(pair.agrees for pair in pairs)} of these {len(pairs)} do: ours, or a point in its "
        "interval, rounds to the published figure. Ours are exact where they have no interval. "
        "Where two moves are equally good, programs may choose differently, which can shift the "
        'last digits of anything but a best mean. "Free joker" is Yahtzee where a joker may go in '
        "any open box, as Verhoeff and Glenn have it.",
        markdown_table(table),
        "\n".join(f"- {name}: {details}" for name, details in SOURCES.items()),
    ]


if __name__ == "__main__":
    run_study(study, __doc__)
