"""What the `regret` command prints and draws."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from yatzy_sim.study.regret import Regret, label_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class HabitReport:
    """A regret as `Report.deliver` takes it, with the habits as its plot."""

    def __init__(self, regret: Regret) -> None:
        self._regret = regret

    def __str__(self) -> str:
        return str(self._regret)

    def plot(self, *, ax: Axes) -> Axes:
        return self._regret.plot_habits(ax=ax)

    def figures(self) -> dict[str, Any]:
        lost = self._regret
        return {
            "bot": label_of(lost),
            "total": lost.total,
            "mean": lost.mean,
            "by_turn": lost.by_turn.to_dict(),
            "by_decision": lost.by_decision.to_dict(),
            "habits": lost.habits().to_dict("records"),
        }
