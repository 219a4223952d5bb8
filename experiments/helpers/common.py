"""What every experiment shares: its arguments, and writing figures, CSV and Markdown."""

import argparse
import dataclasses
import re
import sys
import textwrap
from collections.abc import Callable
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

import yatzy_sim as ys

REPORTS = Path(__file__).resolve().parents[2] / "reports"
FULL_GAMES = 1_000_000
SEED = 1
TRIAL_BELOW = 10_000
TRIAL_NOTE = (
    f"With fewer than {TRIAL_BELOW:,} games the run is a trial: it also shrinks its exact work, "
    "and takes about ten seconds once the kernels are compiled."
)
_FEWEST_GAMES = 100
_STYLE = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "figure.constrained_layout.use": True,
    "figure.figsize": (9, 4.4),
    "legend.fontsize": 9,
    "legend.frameon": False,
    "legend.title_fontsize": 9,
}


@dataclasses.dataclass(frozen=True)
class Run:
    """The size, seed and output folder of one experiment."""

    games: int
    seed: int
    out: Path
    link_prefix: str = ""  # the way from the Markdown page to `out`

    @property
    def trial(self) -> bool:
        return self.games < TRIAL_BELOW

    def fewer_games(self, divisor: int) -> int:
        """The size of a measurement that is repeated many times."""
        return max(self.games // divisor, min(self.games, 1000))

    def save_csv(self, name: str, frame: pd.DataFrame) -> str:
        """Write `name`.csv, and return its address from the Markdown page."""
        write_csv(self.out / f"{name}.csv", frame)
        return f"{self.link_prefix}{name}.csv"

    def save_text(self, name: str, text: str) -> str:
        """Write `name`.txt, and return its address from the Markdown page."""
        write_text(self.out / f"{name}.txt", text)
        return f"{self.link_prefix}{name}.txt"

    def save_figure(self, name: str, figure: Figure, numbers: pd.DataFrame, *title: str) -> str:
        """Write `name`.png and the plotted numbers, and return Markdown that shows them."""
        lines = "\n".join(textwrap.fill(line, 100) for line in title)
        figure.suptitle(lines, x=0.01, ha="left", fontsize=11, parse_math=False)
        figure.savefig(self.out / f"{name}.png", dpi=130)
        plt.close(figure)
        picture = f"![{name.replace('_', ' ')}]({self.link_prefix}{name}.png)"
        return f"{picture}\n\n[The plotted numbers]({self.save_csv(name, numbers)})"


def argument_parser(
    description: str | None, *, games: int = FULL_GAMES, out: Path | None = None
) -> argparse.ArgumentParser:
    """A parser with --games, --seed and --out, to which a script may add."""
    out = out or REPORTS / "run" / Path(sys.argv[0]).stem
    parser = argparse.ArgumentParser(description=description, epilog=TRIAL_NOTE)
    add = parser.add_argument
    add("--games", type=_game_count, default=games, help=f"games to simulate (default: {games:,})")
    add("--seed", type=_seed, default=SEED, help=f"decides the dice (default: {SEED})")
    where = out.relative_to(REPORTS.parent).as_posix()
    add("--out", type=Path, default=out, help=f"output folder (default: the checkout's {where}/)")
    return parser


def run_script(
    parser: argparse.ArgumentParser, work: Callable[[Run, argparse.Namespace], object]
) -> None:
    """Parse the command line and call `work`. A user's mistake is one line and exit status 2."""
    arguments = parser.parse_args()
    try:
        arguments.out.mkdir(parents=True, exist_ok=True)
        with plt.style.context(["petroff10", _STYLE]):  # colours for colour-blind readers too
            work(Run(arguments.games, arguments.seed, arguments.out), arguments)
    except (ys.YatzyError, OSError) as error:
        parser.exit(2, f"{parser.prog}: error: {error}\n")
    except KeyboardInterrupt:
        parser.exit(130, f"{parser.prog}: interrupted\n")
    print(f"The output is in {arguments.out.resolve()}")


def _game_count(text: str) -> int:
    """Accepts 1e6 and 1_000_000 too."""
    try:
        games = float(text)
    except ValueError:
        games = 0.0
    if not games.is_integer() or games < _FEWEST_GAMES:
        raise argparse.ArgumentTypeError(
            f"must be a whole number, at least {_FEWEST_GAMES}, not {text!r}"
        )
    return int(games)


def _seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"must be a whole number, 0 or more, not {text!r}")
    return int(text)


def write_csv(path: Path, frame: pd.DataFrame) -> None:
    """Write the columns, not the index. Text that a spreadsheet would run gets a leading '."""
    guarded = frame.map(_kept_as_text).rename(columns=_kept_as_text)
    guarded.to_csv(path, index=False, float_format="%.10g", lineterminator="\n")


def _kept_as_text(cell: object) -> object:
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{cell}"
    return cell


def write_text(path: Path, text: str) -> None:
    path.write_text(text.rstrip() + "\n", encoding="utf-8", newline="\n")


def markdown_table(frame: pd.DataFrame) -> str:
    """The columns, not the index. Columns of figures are aligned right."""
    cells = frame.map(_markdown_cell)
    figures = [column.str.match(r"[-+−]?\d|$").all() for _, column in cells.items()]
    rows = [
        [_markdown_cell(name) for name in frame.columns],
        ["---:" if right else "---" for right in figures],
        *cells.to_numpy().tolist(),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _markdown_cell(cell: object) -> str:
    text = "" if pd.isna(cell) else " ".join(str(cell).split())
    return re.sub(r"[\\|*$<\[`]|(?<!\w)_", r"\\\g<0>", text)


def interval_columns(name: str, estimate: ys.Estimate | None) -> dict[str, float | None]:
    """An estimate as three columns, named as in the toolkit's own frames."""
    values = (None,) * 3 if estimate is None else (estimate.value, estimate.low, estimate.high)
    return dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))
