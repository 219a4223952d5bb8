"""`duel`: two bots play each deal twice, with the seats swapped."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from yatzy_sim.bots.catalog import BotLike
from yatzy_sim.estimate import (
    Estimate,
    columns,
    exactly,
    mean_of_sums,
    percent_text,
    sample_rate,
)
from yatzy_sim.game.dice_source import checked_seed
from yatzy_sim.plots.chart import Chart, Title
from yatzy_sim.plots.labels import facts_of
from yatzy_sim.plots.shapes import interval_dots
from yatzy_sim.plots.style import bot_color
from yatzy_sim.rules import Card, Rules, RulesLike, variant
from yatzy_sim.running.jobs import DEFAULT_GAMES, Job, Runner, checked_games
from yatzy_sim.solver.values import passes_options_to_solver
from yatzy_sim.study.contests.lineup import Entry, duplicate_label_notes, line_up, same_bot
from yatzy_sim.study.contests.match import SEAT_SUMS, play_seating
from yatzy_sim.study.slips import large_slip
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.display import Shown, View

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_WINS, _TIES, _TOTALS, _MARGINS = map(SEAT_SUMS.index, ("wins", "ties", "totals", "margins"))


class _Sums(NamedTuple):
    """Sums over the first bot's games, as Python's unbounded ints."""

    seats: Array  # its seat × SEAT_SUMS
    deals: Array  # how many gave it 0 to 4 half wins
    margins: Array  # the sum, and the sum of squares, of each deal's two margins together

    def __add__(self, later: Any) -> _Sums:
        return _Sums(*(a + b for a, b in zip(self, later, strict=True)))


def _share(counts: list[int]) -> Estimate:
    """Estimate a mean share from the counts of evenly spaced shares, from 0 to 1."""
    total, squares = (sum(n * share**power for share, n in enumerate(counts)) for power in (1, 2))
    return mean_of_sums(total, squares, sum(counts), (0, 1), unit=len(counts) - 1)


class Duel(Shown):
    """`games` deals between the bots a and b. Each seat gets the same dice in both seatings."""

    def __init__(
        self, rules: Rules, entries: list[Entry], games: int, seed: int, sums: _Sums
    ) -> None:
        self.rules, self.games, self.seed = rules, games, seed
        self._entries, self._sums = entries, sums
        self._a, self._b = (entry.label for entry in entries)
        # Other bots may have come out level by luck.
        self._is_mirrored = sums.deals[2] == games and not sums.margins[1] and same_bot(*entries)

    @property
    def share(self) -> Estimate:
        """a's wins plus half the ties, as a share of all matches."""
        return exactly(0.5) if self._is_mirrored else _share(self._sums.deals.tolist())

    @property
    def margin(self) -> Estimate:
        """a's mean total less b's."""
        if self._is_mirrored:
            return exactly(0)
        total, squares = self._sums.margins
        better = (self._sums.seats[:, _TOTALS].sum() - min(total, 0)) / (2 * self.games)
        slip = large_slip(Card(self.rules), better) / 2  # in one of a deal's two matches
        return mean_of_sums(total, squares, self.games, slip=slip, unit=2)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each seat, with a's figures from the matches in which it sat there."""
        import pandas as pd

        rows = []
        for row, share in zip(self._sums.seats, self._seat_shares, strict=True):
            wins, ties, totals, total_squares, margins, margin_squares = row
            rows.append(
                {
                    "bot": self._a,
                    **columns("share", share),
                    **columns("win_rate", sample_rate(wins / self.games, self.games)),
                    **columns("tie_rate", sample_rate(ties / self.games, self.games)),
                    **columns("mean", mean_of_sums(totals, total_squares, self.games)),
                    **columns("margin", mean_of_sums(margins, margin_squares, self.games)),
                }
            )
        return pd.DataFrame(rows, index=pd.RangeIndex(1, 3, name="seat"))

    def plot(self, *, ax: Axes | None = None, title: Title = None) -> Axes:
        """a's share in each seat and in both, beside one half."""
        shares = [*self._seat_shares, self.share]
        facts = facts_of(self.rules, f"{self.games:,} deals", f"{self._a} against {self._b}")
        chart = Chart(ax, title, facts)
        interval_dots(chart, ["first", "second", "both"], shares, bot_color(self._a), 0.5)
        details = facts["bot"], facts["game"], facts["source"]
        return chart.finish("share of matches (a tie is half)", "seat", *details)

    @property
    def _seat_shares(self) -> list[Estimate]:
        results = self._sums.seats[:, [_WINS, _TIES]]
        return [_share([self.games - wins - ties, ties, wins]) for wins, ties in results]

    @property
    def _subject(self) -> str:
        return f"{self.rules.title}, {self.games:,} deals, each played twice"

    def _view_(self) -> View:
        facts: dict[str, object] = {
            "bots": f"{self._a} against {self._b}",
            "share": percent_text(self.share),
            "margin": self.margin,
        }
        shown = ["bot", "share", "share_low", "share_high", "tie_rate", "mean", "margin"]
        title = f"{self._subject}, seed {self.seed}"
        return View(title, facts | duplicate_label_notes(self._entries), self.table[shown])


def _play(job: Job[_Sums], games: Array) -> _Sums:
    seatings, starts = (job.prepared_bots, job.prepared_bots[::-1]), [job.start] * 2
    seats = np.array(
        [play_seating(bots, starts, games, job.seed)[seat] for seat, bots in enumerate(seatings)]
    )
    both = seats.sum(axis=0)
    deals = np.bincount(2 * both[_WINS] + both[_TIES], minlength=5)
    margins = np.array([both[_MARGINS].sum(), (both[_MARGINS] ** 2).sum()])
    return _Sums(*(sums.astype(object) for sums in (seats.sum(axis=2), deals, margins)))


@passes_options_to_solver
def duel(
    rules: RulesLike,
    a: BotLike,
    b: BotLike,
    *,
    games: float = DEFAULT_GAMES,
    seed: int | None = None,
    workers: int | None = None,
    executor: Any = None,
    progress: bool | None = None,
) -> Duel:
    """Let a and b play each of `games` deals twice, once from each seat.

    The dice belong to the seat, so most of the luck cancels out of a's `share`.
    """
    rules, count, seed = variant(rules), checked_games(games), checked_seed(seed)
    start, runner = Card(rules), Runner(workers, executor, progress)
    prepared_bots, entries = line_up(rules, [start] * 2, [a, b], "a duel", 2, 2)
    (sums,) = runner.merged("duel", [Job(_play, prepared_bots, start, seed)], count)
    return Duel(rules, entries, count, seed, sums)
