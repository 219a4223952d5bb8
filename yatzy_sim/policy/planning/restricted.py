"""The best play that obeys a planner's `allowed`, solved exactly."""

import contextlib
import threading
from typing import Any, Self

from yatzy_sim.game import reads
from yatzy_sim.game.decision import BatchState
from yatzy_sim.game.reads import Reads
from yatzy_sim.policy.definition.copies import run_copy
from yatzy_sim.policy.planning.overrides import restriction_on
from yatzy_sim.rules import Rules
from yatzy_sim.rules.compiled import require_one_column
from yatzy_sim.rules.keys import boxes_filled
from yatzy_sim.solver.backward import solve_restricted, table_shape
from yatzy_sim.solver.layout import layout_of, rows_of
from yatzy_sim.solver.one_turn import Allowed
from yatzy_sim.solver.values import solver_options
from yatzy_sim.support.compiled import Array, frozen


class _TellsTotalsApartError(Exception):
    """`allowed` read `bonus_needed`, so totals that cannot win the bonus must not share a row."""


class RestrictedOptimum:
    """The value table under `allowed`. It is not cached, since the bot's code may change."""

    def __init__(self, planner: Any, rules: Rules) -> None:
        require_one_column(rules, "the best play under `allowed`", "Subclass Par or Expert instead")
        table_shape(rules)  # refuses rules that are too large
        self.rules, self._every_total = rules, False
        with contextlib.suppress(_TellsTotalsApartError):
            self._values = self._solve(planner)
            return
        self._every_total = True
        self._values = self._solve(planner)

    def worth(self, keys: Array) -> Array:
        return self._values.take(rows_of(layout_of(self.rules, self._every_total), keys))

    def _solve(self, planner: Any) -> Array:
        thread = threading.local()

        def restrict(keys: Array) -> Allowed:
            if not hasattr(thread, "planner"):
                thread.planner, thread.record = run_copy(planner), Reads()
            number = int(boxes_filled(keys[0]))
            allowed = restriction_on(
                thread.planner, BatchState(self.rules, number, keys), thread.record
            )
            if not self._every_total and {reads.NEEDED, reads.ANYTHING} & set(thread.record):
                raise _TellsTotalsApartError
            return allowed

        layout = layout_of(self.rules, self._every_total)
        return frozen(solve_restricted(self.rules, layout, restrict, **solver_options()))

    def __deepcopy__(self, memo: object) -> Self:
        return self
