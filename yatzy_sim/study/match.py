"""`match`: who wins at the table."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from yatzy_sim.estimate import Estimate, columns, mean_of_sums, percent_text, sample_rate
from yatzy_sim.game.luck import checked_seed
from yatzy_sim.plots.shapes import interval_bars
from yatzy_sim.plots.style import distinct_colors, label_axes
from yatzy_sim.policy.play import play_together
from yatzy_sim.results.run import Run
from yatzy_sim.results.storage import Stored, frame_columns, register_kind, write_file
from yatzy_sim.rules import Card, Rules, RulesLike, variant
from yatzy_sim.rules.compiled import title_of
from yatzy_sim.rules.limits import MAX_PLAYERS
from yatzy_sim.running.jobs import DEFAULT_GAMES, Job, Runner, checked_games
from yatzy_sim.solver.values import passes_options_to_solver
from yatzy_sim.study.lineup import Bots, line_up
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.display import Shown, View
from yatzy_sim.support.files import PathLike

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

SEAT_SUMS = ("wins", "ties", "totals", "total_squares", "margins", "margin_squares")


class Match(Shown):
    """Games between players who take turns, each with their own dice."""

    def __init__(self, runs: list[Run], games: int, sums: list[dict[str, int]]) -> None:
        self._runs, self._sums = runs, sums
        self.rules: Rules = runs[0].start.rules
        self.games, self.seed = games, runs[0].seed

    @property
    def win_rates(self) -> list[Estimate]:
        """How often each seat wins alone."""
        return [self._rate(sums["wins"]) for sums in self._sums]

    @property
    def tie_rate(self) -> Estimate:
        """How often first place is shared."""
        return self._rate(self.games - sum(sums["wins"] for sums in self._sums))

    @property
    def table(self) -> pd.DataFrame:
        """A row a seat. A margin is the seat's total less the best of the others'."""
        import pandas as pd

        rows = [
            {
                "bot": run.label,
                **columns("win_rate", self._rate(sums["wins"])),
                **columns("tie_rate", self._rate(sums["ties"])),
                **columns("mean", mean_of_sums(sums["totals"], sums["total_squares"], self.games)),
                **columns(
                    "margin", mean_of_sums(sums["margins"], sums["margin_squares"], self.games)
                ),
            }
            for run, sums in zip(self._runs, self._sums, strict=True)
        ]
        return pd.DataFrame(rows, index=pd.RangeIndex(1, len(rows) + 1, name="seat"))

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Each seat's win rate, with its interval."""
        labels, rates = [run.label for run in self._runs], self.win_rates
        seats = [f"{seat}. {label}" for seat, label in enumerate(labels, start=1)]
        ax = interval_bars(ax, seats, rates, distinct_colors(labels), percent=True)
        best = int(np.argmax(rates))
        finding = f"{labels[best]} wins {percent_text(rates[best])}; {self.tie_rate:.1%} are ties"
        return label_axes(ax, f"{finding}\n{self._subject}", "share of games won alone", "seat")

    def save(self, path: PathLike) -> None:
        """Write one Parquet file, which `load` and pandas both open."""
        seats = [
            {**run.to_data(), "sums": sums}
            for run, sums in zip(self._runs, self._sums, strict=True)
        ]
        rows = frame_columns(self.table.reset_index())
        write_file(path, "match", {"games": self.games, "seats": seats}, rows)

    def _rate(self, count: int) -> Estimate:
        return sample_rate(count / self.games, self.games)

    @property
    def _subject(self) -> str:
        return f"{title_of(self.rules)}, {self.games:,} matches"

    def _view_(self) -> View:
        shown = ["bot", "win_rate", "win_rate_low", "win_rate_high", "tie_rate", "mean", "margin"]
        facts = {"ties": percent_text(self.tie_rate)}
        return View(f"{self._subject}, seed {self.seed}", facts, self.table[shown])


def _read_match(file: Stored) -> Match:
    seats = file.content["seats"]
    runs = [Run.from_data(seat) for seat in seats]
    return Match(runs, file.content["games"], [seat["sums"] for seat in seats])


register_kind("match", _read_match)


def play_matches(job: Job[Array], games: Array) -> Array:
    """Seats × SEAT_SUMS, as Python's unbounded ints."""
    played, outright = play_together(job.contestants, job.start, games, job.seed)
    totals, rows = np.array([seat.totals for seat in played], np.int64), []
    for seat, own in enumerate(totals):
        margins = own - np.delete(totals, seat, axis=0).max(axis=0)
        wins = np.where(outright < 0, margins > 0, outright == seat)
        ties = (outright < 0) & (margins == 0)
        rows.append([x.sum() for x in (wins, ties, own, own**2, margins, margins**2)])
    return np.array(rows).astype(object)


@passes_options_to_solver
def match(
    rules: RulesLike,
    bots: Bots,
    *,
    games: float = DEFAULT_GAMES,
    seed: int | None = None,
    workers: int | None = None,
    executor: Any = None,
    progress: bool | None = None,
) -> Match:
    """Seat 2 to 10 bots in this order. Each sees the others' totals as they stand."""
    rules, count, seed = variant(rules), checked_games(games), checked_seed(seed)
    start, runner = Card(rules), Runner(workers, executor, progress)
    contestants, _ = line_up(rules, [start] * 2, bots, "a match", 2, MAX_PLAYERS)
    (sums,) = runner.merged("match", [Job(play_matches, contestants, start, seed)], count)
    runs = [Run.of(contestant, start, seed) for contestant in contestants]
    return Match(runs, count, [dict(zip(SEAT_SUMS, row, strict=True)) for row in sums])
