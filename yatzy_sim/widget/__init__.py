"""`adviser`: a notebook widget that plays along with a game of real dice."""

from __future__ import annotations

import importlib.util
from typing import TYPE_CHECKING

from yatzy_sim.errors import InputError
from yatzy_sim.rules import RulesLike
from yatzy_sim.solver.solution import solve
from yatzy_sim.widget.play_along import PlayAlong

if TYPE_CHECKING:
    from yatzy_sim.widget.controls import Adviser


def adviser(rules: RulesLike) -> Adviser:
    """A widget that keeps your card through a game. Enter the dice, and click the move you make."""
    if importlib.util.find_spec("ipywidgets") is None:
        raise InputError("the adviser needs ipywidgets: install yatzy-sim's `notebooks` extra")
    from yatzy_sim.widget.controls import Adviser

    return Adviser(PlayAlong(solve(rules)))
