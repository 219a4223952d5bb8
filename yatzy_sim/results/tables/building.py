"""Play a table's games on all cores, and join its pieces in a frame or write them to a file."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from yatzy_sim.bots.catalog import BotLike
from yatzy_sim.bots.judging import judge_for, require_judge
from yatzy_sim.errors import InputError
from yatzy_sim.policy.play import recording
from yatzy_sim.results.kept_games import KeptGames
from yatzy_sim.results.replays import GameNumbers, Replayer
from yatzy_sim.results.tables.table import Arrays, Table
from yatzy_sim.running.jobs import Job, Runner
from yatzy_sim.solver.judge import Judge
from yatzy_sim.storage import writing_table
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.files import PathLike, as_path
from yatzy_sim.support.memory import require_memory

if TYPE_CHECKING:
    import pandas as pd

_BYTES_A_PIECE = 1 << 24  # a few pieces for each core are all that writing a file holds
_FIRST_PRICED_BATCH = 1 << 7  # a planner may be slow to judge


class Piece(NamedTuple):
    """Some games' numbers, rows and final cards."""

    games: Array
    arrays: Arrays
    cards: KeptGames


@dataclasses.dataclass(frozen=True)
class _TableJob(Job[list[Piece]]):
    """The runner counts its games from 0, so to this job they are places in `games`."""

    table: Table
    games: GameNumbers
    judge: Judge | None

    @property
    def first_batch(self) -> int:
        if self.judge is None:
            return super().first_batch
        return min(super().first_batch, _FIRST_PRICED_BATCH)

    @property
    def largest_task(self) -> int:
        return _BYTES_A_PIECE // self.table.most_bytes_a_game

    @property
    def largest_batch(self) -> int:
        return min(super().largest_batch, self.largest_task)


def _play(job: Any, places: Array) -> list[Piece]:
    chosen = job.games[places[0] : places[-1] + 1]
    games = np.arange(chosen.start, chosen.stop, chosen.step) if type(chosen) is range else chosen
    with recording(job.prepared_bots[0], job.start, games, job.seed) as record:
        rounds = list(record)
    played = record.played()
    cards = KeptGames(played.points, played.totals)
    return [Piece(games, job.table.arrays(games, rounds, job.judge), cards)]


def build_table(
    table: Table,
    replayer: Replayer,
    games: GameNumbers,
    judge: BotLike | None,
    path: PathLike | None,
    runner: Runner,
) -> pd.DataFrame | Path:
    """The frame, or else the path of its file. What can be refused is refused before any play."""
    run, rules, is_priced = replayer.run, table.start.rules, "loss" in table.columns
    if is_priced:
        require_judge([rules], judge, f"{table.name} with priced=True")
    elif judge is not None:
        raise InputError("judge= has no effect without priced=True")

    def play(take: Callable[[Arrays], object]) -> None:
        prepared, judged_by = replayer.same_bot(), judge_for(rules, judge) if is_priced else None

        def consume(_: int, pieces: list[Piece]) -> None:
            for piece in pieces:
                replayer.check(piece.games, piece.cards)
                take(piece.arrays)

        if run.start.open:
            job = _TableJob(_play, [prepared], run.start, replayer.seed, table, games, judged_by)
            runner.run(f"{table.name} of {run.label}", [job], range(len(games)), consume)

    if path is None:
        return _in_memory(table, len(games), play)
    where, content = as_path(path), {"table": table.name, **run.to_data()}
    with writing_table(where, content, table.frame(table.room_for(0))) as write:
        play(lambda arrays: write(table.frame(arrays)))
    return where


def _in_memory(
    table: Table, games: int, play: Callable[[Callable[[Arrays], object]], None]
) -> pd.DataFrame:
    require_memory(
        games * table.most_bytes_a_game,
        f"a table of the {table.name} of {games:,} games",
        f'Ask for fewer games, or write it piece by piece with path="{table.name}.parquet".',
    )
    whole, done = table.room_for(games * table.most_rows_a_game), 0

    def take(arrays: Arrays) -> None:
        nonlocal done
        rows = slice(done, done + len(arrays["game"]))
        for name, values in arrays.items():
            whole[name][rows] = values
        done = rows.stop

    play(take)
    return table.frame({name: values[:done] for name, values in whole.items()})
