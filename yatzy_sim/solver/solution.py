"""`solve`: optimal play for the mean, and advice from it."""

from __future__ import annotations

import contextvars
import functools
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from yatzy_sim.dice import DiceLike, all_holds, parse_roll
from yatzy_sim.errors import Call, InputError
from yatzy_sim.rules import Card, Rules, RulesLike, variant
from yatzy_sim.rules.card import card_for
from yatzy_sim.rules.compiled import key_of, lattice_of, tables_of, title_of
from yatzy_sim.solver.layout import layout_of, rows_of
from yatzy_sim.solver.one_turn import TIE, plan_turn
from yatzy_sim.solver.outcomes import outcome_values
from yatzy_sim.solver.table_cache import SolvedTable, solved_table
from yatzy_sim.support.arguments import flag, whole_number
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.display import Shown, View

if TYPE_CHECKING:
    import pandas as pd

_options: contextvars.ContextVar[dict[str, Any]] = contextvars.ContextVar("solver_options")


class Solution(Shown):
    """Optimal play alone, for the highest mean."""

    def __init__(self, rules: Rules, table: SolvedTable) -> None:
        self.rules, self._table = rules, table

    @property
    def expected_score(self) -> float:
        return self.value(Card(self.rules))

    def value(self, card: Card) -> float:
        """The expected final total from this card, before its next turn."""
        card = card_for(self.rules, card)
        return card.total + float(optimal_worth(self, np.array([key_of(card)]))[0])

    def advise(self, card: Card, dice: DiceLike, rolls_left: int) -> pd.DataFrame:
        """Every legal move, best first: `action`, `keep`, `box`, `expected` and `loss`."""
        import pandas as pd

        rules, card = self.rules, card_for(self.rules, card)
        roll, rolls_left = checked_position(card, dice, rolls_left)
        keys = np.array([key_of(card)])
        values = optimal_outcome_values(self, keys)
        served = int(rolls_left == rules.rolls - 1)
        box_values = values[0, tables_of(rules).outcome_of[served, roll]]
        # Moves are listed in the order that wins ties.
        moves: list[tuple[Any, ...]] = [
            ("score", None, name, value)
            for name, value in zip(rules.box_names, box_values, strict=True)
            if value > -np.inf
        ]
        if rolls_left:
            plan = plan_turn(rules, keys, values, with_values=True)
            hold_values, holds = plan.hold_values[0, rolls_left - 1, :, 0], all_holds(rules.dice)
            for hold in sorted(set(lattice_of(rules).hold_of[roll, :-1]), key=holds.__getitem__):
                moves.append(("keep", holds[hold], None, hold_values[hold]))

        frame = pd.DataFrame(moves, columns=["action", "keep", "box", "expected"], dtype=object)
        worth = _merge_ties(frame["expected"].to_numpy(float))
        frame["expected"], frame["loss"] = card.total + worth, worth.max() - worth
        return frame.sort_values("loss", kind="stable", ignore_index=True)

    def _view_(self) -> View:
        facts = {"expected score": f"{self.expected_score:.7f}"}
        return View(f"Optimal play of {title_of(self.rules)}", facts)


def optimal_worth(solution: Solution, keys: Array) -> Array:
    """For each card's key, the points still to come under optimal play."""
    return solution._table.values[:, 0].take(rows_of(layout_of(solution.rules), keys))


def optimal_outcome_values(solution: Solution, keys: Array) -> Array:
    """Cards × outcomes: the gain plus the next card's optimal worth, and -inf where illegal."""
    worth = functools.partial(optimal_worth, solution)
    return outcome_values(tables_of(solution.rules), keys, worth)


def checked_position(card: Card, dice: DiceLike, rolls_left: int) -> tuple[int, int]:
    if not card.open:
        raise InputError("the card is full, so there is no move to advise on")
    roll = parse_roll(dice, card.rules.dice)
    return roll, whole_number(rolls_left, "rolls_left", 0, card.rules.rolls - 1)


def _merge_ties(values: Array) -> Array:
    merged, leader = values.copy(), np.inf
    for move in np.argsort(-values):
        leader = merged[move] = leader if values[move] >= leader - TIE else values[move]
    return merged


def solver_options(workers: int | None = None, progress: bool | None = None) -> dict[str, Any]:
    """These options, or where one is None, that of the call on whose behalf we solve."""
    given = {"workers": workers, "progress": progress}
    return _options.get({}) | {name: value for name, value in given.items() if value is not None}


def passes_options_to_solver(call: Call) -> Call:
    """Lets the call's `workers` and `progress` reach every solve, also one in a bot's `prepare`."""

    @functools.wraps(call)
    def with_options(*values: Any, **named: Any) -> Any:
        token = _options.set(solver_options(named.get("workers"), named.get("progress")))
        try:
            return call(*values, **named)
        finally:
            _options.reset(token)

    return cast(Call, with_options)


def solve(
    rules: RulesLike,
    *,
    cache: bool = True,
    workers: int | None = None,
    progress: bool | None = None,
) -> Solution:
    """Optimal play under these rules. `cache=False` neither reads nor keeps a stored solution."""
    rules = variant(rules)
    table = solved_table(rules, cache=flag(cache, "cache"), **solver_options(workers, progress))
    return Solution(rules, table)
