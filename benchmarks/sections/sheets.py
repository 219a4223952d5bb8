"""`read_sheet` on workbooks of two players' games, beside `pandas.read_excel` of the same file."""

import tempfile
import tracemalloc
from pathlib import Path

import openpyxl
import pandas as pd
from measuring import Goal, Timing, in_fresh_process, print_row, timed

import yatzy_sim as ys

GAMES = (250, 500, 2000)
LAYOUTS = ("a worksheet a game", "a row a card")


def write_workbook(path: Path, layout: str, games: int) -> None:
    cards = ys.simulate("yahtzee", "most_common", games=2 * games, seed=1, keep_games=True)
    frame = cards.to_frame()
    heading = ["Player", *frame.columns]
    rows = [["AB"[number % 2], *row] for number, row in enumerate(frame.to_numpy().tolist())]
    book = openpyxl.Workbook()
    if layout == "a row a card":
        for row in (heading, *rows):
            book.active.append(row)
    else:
        for game in range(games):
            sheet = book.create_sheet(f"Game {game + 1}")
            for row in zip(heading, *rows[2 * game : 2 * game + 2], strict=True):
                sheet.append(row)
    book.save(path)


def measure(path: Path, ours: bool, warm_up: Path) -> tuple[Timing, float]:
    """The time, and the most bytes that Python held at once. That omits our parser's process."""

    def read(file: Path) -> object:
        return ys.read_sheet("yahtzee", file) if ours else pd.read_excel(file, sheet_name=None)

    read(warm_up)
    timing = timed(lambda: read(path))
    tracemalloc.start()
    read(path)
    return timing, tracemalloc.get_traced_memory()[1]


def run(scale: float) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path, small = Path(folder, "games.xlsx"), Path(folder, "small.xlsx")
        write_workbook(small, LAYOUTS[0], 1)
        for layout in LAYOUTS:
            costs = []
            for games in (max(round(count * scale), 1) for count in GAMES):
                write_workbook(path, layout, games)
                (timing, held), (base, base_held) = (
                    in_fresh_process(measure, path, ours, small) for ours in (True, False)
                )
                ratios = f"{timing.seconds / base.seconds:.2f}× read_excel's time"
                ratios += f", {held / base_held:.2f}× its memory"
                print_row(f"{games:,} games, {layout} ({held / 1e6:.1f} MB)", ratios, timing)
                costs.append((timing.seconds / games, held / games))
            for what, first, last in zip(("time", "memory"), costs[0], costs[-1], strict=True):
                growth = f"{last / first:.2f}× that in the smallest"
                goal = Goal(last / first, most=1.5)
                print_row(f"{what} for each game of the largest", growth, goal=goal)
