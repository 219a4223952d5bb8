"""`regret`: where a bot gives points away."""

from __future__ import annotations

import contextlib
import itertools
from typing import TYPE_CHECKING

import numpy as np

from yatzy_sim.bots.catalog import BotLike, as_bot
from yatzy_sim.dice import all_rolls
from yatzy_sim.game.decision import Spread, move_text
from yatzy_sim.game.turn import Cards
from yatzy_sim.plots.shapes import stacked_bars
from yatzy_sim.plots.style import label_axes
from yatzy_sim.rules import Card, Rules, RulesLike, variant
from yatzy_sim.rules.card import card_for
from yatzy_sim.rules.compiled import title_of
from yatzy_sim.solver.losses import Habits, HabitTotals, find_habits, habit_of
from yatzy_sim.solver.one_turn import plan_turn
from yatzy_sim.solver.solution import optimal_outcome_values, passes_options_to_solver, solve
from yatzy_sim.study.walk import enter, walk
from yatzy_sim.support.arguments import whole_number
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.display import Shown, View

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


class Regret(Shown):
    """The points a game that a bot gives away, exactly. `total` is the optimum less its mean."""

    def __init__(
        self, label: str, start: Card, total: float, losses: Array, habits: Habits
    ) -> None:
        """`losses` is boxes filled × rolls left."""
        self.rules: Rules = start.rules
        self.total = total
        self._label, self._start, self._losses, self._habits = label, start, losses, habits

    @property
    def by_turn(self) -> pd.Series:
        """Points lost in each turn, counted from 1."""
        return self._frame().sum(axis="columns").rename("regret")

    @property
    def by_decision(self) -> pd.Series:
        """Points lost in each kind of decision."""
        return self._frame().sum().rename("regret")

    def worst(self, n: int = 10) -> pd.DataFrame:
        """The costliest habits: the same move with the same dice, where the same one was best.

        `cost` (points a game) is `frequency` (times a game) × `loss` (points each time). The card
        shown is the one on which the habit costs most.
        """
        import pandas as pd

        rules, habits = self.rules, self._habits
        top = np.argsort(-habits.cost, kind="stable")[: whole_number(n, "n", 0)]
        top = top[habits.cost[top] > 0]
        cards = Cards(rules, habits.example_key[top])
        rolls_left, rolls, moves, best_moves = (x.tolist() for x in habit_of(habits.code[top]))

        def texts(chosen: list[int]) -> list[str]:
            return list(map(move_text, itertools.repeat(rules), rolls_left, chosen))

        frame = {
            "cost": habits.cost[top],
            "frequency": habits.frequency[top],
            "loss": habits.cost[top] / habits.frequency[top],
            "dice": [all_rolls(rules.dice)[roll] for roll in rolls],
            "rolls_left": rolls_left,
            "move": texts(moves),
            "best_move": texts(best_moves),
            "open": [tuple(itertools.compress(rules.box_names, row)) for row in cards.open],
            "bonus_needed": cards.bonus_needed,
            "extra_armed": cards.extra_armed,
        }
        return pd.DataFrame(frame)

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """The points lost in each turn, by kind of decision."""
        return label_axes(stacked_bars(ax, self._frame()), self._finding, "turn", "points lost")

    def _frame(self) -> pd.DataFrame:
        import pandas as pd

        first = len(self._start.points)
        turns = pd.RangeIndex(first + 1, len(self._losses) + 1, name="turn")
        kinds = [f"keep, {n} roll{'s' * (n > 1)} left" for n in range(self.rules.rolls - 1, 0, -1)]
        decisions = pd.Index([*kinds, "box"], name="decision")
        return pd.DataFrame(self._losses[first:, ::-1], turns, decisions)

    @property
    def _finding(self) -> str:
        points = f"{self.total:.2f} points a game"
        return f"{self._label} gives away {points} in {title_of(self.rules)} (exact)"

    def _view_(self) -> View:
        facts = {str(kind): f"{points:.2f}" for kind, points in self.by_decision.items()}
        worst = self.worst(5).drop(columns=["open", "bonus_needed", "extra_armed"])
        return View(self._finding, facts, worst if len(worst) else None)


@passes_options_to_solver
def regret(
    rules: RulesLike,
    bot: BotLike,
    *,
    start: Card | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> Regret:
    """Price each of the bot's decisions against optimal play from that point on."""
    rules = variant(rules)
    start = card_for(rules, start)
    contestant, solution = enter(as_bot(bot), start), solve(rules)
    losses, habits = np.zeros((len(rules.box_names), rules.rolls)), HabitTotals()

    def inspect(reach: Array, turn: list[tuple[Spread, Array]]) -> list[tuple[int, Habits]]:
        keys = turn[0][0].standing.keys
        values = optimal_outcome_values(solution, keys)
        plan = plan_turn(rules, keys, values, with_values=True)
        return [(s.rolls_left, find_habits(s, moves, reach, values, plan)) for s, moves in turn]

    def collect(filled: int, findings: list[tuple[int, Habits]]) -> None:
        for rolls_left, found in findings:
            losses[filled, rolls_left] += found.cost.sum()
            habits.add(found)

    mean = float(start.total)
    with contextlib.closing(walk(contestant, start, workers, progress, inspect, collect)) as steps:
        for step in steps:
            mean += sum(float((step.reach[e.source] * e.chance * e.gain).sum()) for e in step.edges)
    total = max(solution.value(start) - mean, 0.0)
    return Regret(contestant.label, start, total, losses, habits.merged())
