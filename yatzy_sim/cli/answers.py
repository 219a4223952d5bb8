"""What the commands `advise`, `odds`, `regret` and `search-card` print and save."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from yatzy_sim.cli.outputs import show
from yatzy_sim.rules import Card, Rules, variant
from yatzy_sim.rules.limits import MAX_FILE_BYTES
from yatzy_sim.rules.shown_names import shown_name
from yatzy_sim.study.mistakes.regret import Regret
from yatzy_sim.study.odds import checked_throws, odds
from yatzy_sim.study.search.result import SearchResult
from yatzy_sim.support.display import printable, table_text
from yatzy_sim.support.files import saving

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


_ROUNDED_AWAY = 5e-6


def _chance_text(chance: float) -> str:
    """Format a chance, so that a slim one never reads as 0% or a near certain one as 100%."""
    if 0 < chance < _ROUNDED_AWAY:
        return "<0.001%"
    return ">99.999%" if 1e-12 < 1 - chance < _ROUNDED_AWAY else f"{chance:.3%}"


def show_moves(
    moves: pd.DataFrame, rules: Rules, fill: Callable[[str], Card], judge: str | None, json: bool
) -> None:
    """`fill` gives the card after writing the dice in a box."""

    def words(box: str | None, keep: tuple[int, ...]) -> str:
        if box is None:
            return f"keep {rules.compiled.dice.text(keep)}"
        verb = "score" if fill(box).points[box] else "cross out"
        return f"{verb} {shown_name(rules.name, box)}"

    records = moves.to_dict("records")
    table = moves.drop(columns=["action", "keep", "box"])
    table.insert(0, "move", [words(x["box"], x["keep"]) for x in records])
    if "chance" in table:
        table["chance"] = table["chance"].map(_chance_text)
    source = "" if judge is None else f"Judged by {judge}, whose estimates these are.\n"
    show(json, source + table_text(table), {"judge": judge, "moves": records})


def show_odds(rules: str, kept: str, rolls: int | None, json: bool) -> None:
    chosen = variant(rules)
    faces, rolls = checked_throws(chosen, kept, rolls)
    frame = odds(chosen, faces, rolls)
    heading = f"{chosen.title}: {chosen.compiled.dice.text(faces)} kept, rolls to come: {rolls}"
    table = frame.rename(index=lambda box: shown_name(chosen.name, box))
    table = table.assign(
        chance=table["chance"].map("{:.3%}".format),
        mean=table["mean"].map("{:.2f}".format),
        mean_rolls=table["mean_rolls"].map("{:.2f}".format).replace("inf", "never"),
    )
    rows = frame.reset_index().to_dict("records")
    data = {"rules": chosen.name, "kept": faces, "rolls": rolls, "table": rows}
    show(json, f"{heading}\n{table_text(table.reset_index())}", data)


class HabitReport:
    """A regret as `Report.deliver` takes it, with the habits as its plot."""

    def __init__(self, regret: Regret) -> None:
        self._regret = regret
        self._rules = regret.by_rule.to_dict("records") if regret.card_run is not None else None

    def __str__(self) -> str:
        if self._rules is None:
            return str(self._regret)
        rows = [f"{r['cost']:6.2f}  {r['frequency']:9.2f}  {r['rule']}" for r in self._rules]
        return printable("\n".join([str(self._regret), "", "  cost  frequency  rule", *rows]))

    def plot(self, *, ax: Axes) -> Axes:
        return self._regret.plot_habits(ax=ax)

    def figures(self) -> dict[str, Any]:
        lost = self._regret
        return {
            "bot": lost.label,
            "judge": lost.judge,
            "total": lost.total,
            "mean": lost.mean,
            "by_turn": lost.by_turn.to_dict(),
            "by_decision": lost.by_decision.to_dict(),
            "habits": lost.habits().to_dict("records"),
            "by_rule": self._rules,
        }


def _signed(card: bytes) -> bytes:
    """The card with a last remark, by which an edit shows."""
    return card + b"# Found by yatzy-sim search-card (%08x)\n" % zlib.crc32(card)


def unless_found_card(path: Path) -> str | None:
    """The objection to saving a card over a file, such as a card that was written by hand."""
    with path.open("rb") as file:
        lines = file.read(MAX_FILE_BYTES).replace(b"\r\n", b"\n").splitlines(keepends=True)
    if _signed(b"".join(lines[:-1])) == b"".join(lines):
        return None
    return "something other than a card as search-card saved it"


class CardReport:
    """A search as `Report.deliver` takes it, with the card as its file."""

    def __init__(self, rules: Rules, found: SearchResult) -> None:
        self._rules, self._found, self._text = rules, found, found.bot.describe(rules)

    def __str__(self) -> str:
        return f"{self._text}\n\n{self._found}"

    def save(self, path: Path) -> None:
        with saving(path, unless_found_card) as file:
            file.write(_signed(f"{self._text}\n".encode()))

    def figures(self) -> dict[str, Any]:
        found = self._found
        return {
            "rules": self._rules.name,
            "seed": found.seed,
            "text": self._text,
            "score": found.score,
            "interrupted": found.interrupted,
            "history": found.history.to_dict("records"),
        }
