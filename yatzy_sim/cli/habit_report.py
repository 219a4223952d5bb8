"""What the `regret` command prints and draws."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from yatzy_sim.study.mistakes.regret import Regret
from yatzy_sim.support.display import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes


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
