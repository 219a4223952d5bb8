"""The tables of turns and decisions, beside the `simulate` that played their games."""

import tempfile
from pathlib import Path

from cases import scaled_games, time_play, warm_up
from measuring import Goal, Timing, fresh_process, in_fresh_process, print_row, timed
from small_bots import MostCommon

import yatzy_sim as ys

REPEATS = 5
# Each table's options, and how many times as long as `simulate` it may take.
TABLES = {"turns": ({}, 4), "decisions": ({"flat": True}, 12)}


def played(games: int) -> ys.Result:
    """As a user has it, so with each game's card kept."""
    warm_up("yatzy", MostCommon)
    return ys.simulate("yatzy", MostCommon, games=games, seed=1, progress=False)


def time_frame(name: str, games: int) -> tuple[Timing, float]:
    """Also the bytes in a row."""
    table, options = getattr(played(games), name), TABLES[name][0] | {"progress": False}
    frame = table(**options)
    size = frame.memory_usage(deep=True).sum() / len(frame)
    del frame
    return timed(lambda: table(**options), REPEATS), size


def time_file(name: str, games: int, repeats: int) -> tuple[Timing, int]:
    """Also the file's bytes."""
    table = getattr(played(games), name)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.parquet")
        table(1, path=path)
        return timed(lambda: table(path=path, progress=False), repeats), path.stat().st_size


def run(scale: float) -> None:
    games = scaled_games(1e6, scale)
    with fresh_process() as process:
        process.submit(warm_up, "yatzy", MostCommon).result()
        runs = [process.submit(time_play, "yatzy", MostCommon, games) for _ in range(REPEATS)]
        baseline = sorted(run.result() for run in runs)[REPEATS // 2]
    print_row(f"simulate, MostCommon in yatzy, {games:,} games", "", baseline)

    for name, (_, most) in TABLES.items():
        timing, size = in_fresh_process(time_frame, name, games)
        ratio = timing.seconds / baseline.seconds
        print_row(f"{name} as a frame", f"{ratio:.1f}× as long", timing, Goal(ratio, most=most))
        goal = Goal(size, most=40) if name == "turns" else None
        print_row("  a row", f"{size:.0f} bytes", goal=goal)

    for name in TABLES:
        short, size = in_fresh_process(time_file, name, games, 3)
        print_row(f"{name} to a file", f"{size / 1e6:,.0f} MB", short)
        long, size = in_fresh_process(time_file, name, 10 * games, 1)
        ratio = long.seconds / short.seconds
        figure = f"{size / 1e6:,.0f} MB, {ratio:.1f}× as long"
        print_row(f"  {10 * games:,} games", figure, long, Goal(ratio, most=11), most_gb=1)
