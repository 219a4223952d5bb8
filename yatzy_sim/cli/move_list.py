"""What the `advise` command prints."""

from __future__ import annotations

from typing import TYPE_CHECKING

from yatzy_sim.cli.outputs import show
from yatzy_sim.dice import DiceSet
from yatzy_sim.support.display import table_text

if TYPE_CHECKING:
    import pandas as pd

_ROUNDED_AWAY = 5e-6


def _chance_text(chance: float) -> str:
    """Format a chance, so that a slim one never reads as 0% or a near certain one as 100%."""
    if 0 < chance < _ROUNDED_AWAY:
        return "<0.001%"
    return ">99.999%" if 1e-12 < 1 - chance < _ROUNDED_AWAY else f"{chance:.3%}"


def show_moves(moves: pd.DataFrame, dice: DiceSet, json: bool) -> None:
    records = moves.to_dict("records")
    table = moves.drop(columns=["action", "keep", "box"])
    table.insert(0, "move", [f"{x['action']} {x['box'] or dice.text(x['keep'])}" for x in records])
    if "chance" in table:
        table["chance"] = table["chance"].map(_chance_text)
    show(json, table_text(table), {"moves": records})
