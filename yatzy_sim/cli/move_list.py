"""What the `advise` command prints."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from yatzy_sim.cli.outputs import show
from yatzy_sim.rules import Card, Rules
from yatzy_sim.rules.shown_names import shown_name
from yatzy_sim.support.display import table_text

if TYPE_CHECKING:
    import pandas as pd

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
    source = f"Judged by {judge}, whose estimates these are.\n" * (judge is not None)
    show(json, source + table_text(table), {"judge": judge, "moves": records})
