"""What the notebooks share: estimates put into words and tables."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
from IPython.display import Markdown, display
from numpy.typing import ArrayLike

import yatzy_sim as ys


def estimates(values: Mapping[Any, ys.Estimate], label: str, value: str) -> pd.DataFrame:
    """A row for each estimate, with the ends of its interval named as in the toolkit's frames."""
    rows = [(key, x.value, x.low, x.high) for key, x in values.items()]
    return pd.DataFrame(rows, columns=[label, value, f"{value}_low", f"{value}_high"])


def share(happened: ArrayLike) -> ys.Estimate:
    """The share of simulated games in which something happened."""
    return ys.Distribution.of(happened).at_least(1)


def words(estimate: ys.Estimate, form: str = ".1f") -> str:
    """Such as "12.3% (12.1% to 12.5%)", or "12.3% (exact)"."""
    if estimate.low == estimate.high:
        return f"{estimate:{form}} (exact)"
    return f"{estimate:{form}} ({estimate.low:{form}} to {estimate.high:{form}})"


def table(columns: Mapping[Any, Mapping[Any, ys.Estimate]], form: str = ".1f") -> pd.DataFrame:
    """{column: {row: estimate}} in words. In a frame, estimates would turn into plain floats."""
    texts = {c: {row: words(x, form) for row, x in rows.items()} for c, rows in columns.items()}
    return pd.DataFrame(texts).fillna("–")


def change(difference: ys.Estimate) -> str:
    """Such as "gains 7.1 (7.0 to 7.2) points", for a difference between two means."""
    if difference.low > 0:
        return f"gains {words(difference)} points"
    if difference.high < 0:
        loss = ys.Estimate(-difference, difference.stderr, -difference.high, -difference.low)
        return f"loses {words(loss)} points"
    return "makes no clear difference"


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def habit_table(regret: Any, count: int) -> Markdown:
    """The costliest habits, each with its sentence and its example in full."""
    habits = regret.habits(count)
    if habits.empty:
        return Markdown("These games show no mistakes.")
    rows = [
        f"| {x.habit} | {x.cost:.1f} | {x.frequency:.2f} | {x.example} |"
        for x in habits.itertuples()
    ]
    heading = "| Habit | Points a game | Times a game | Example |\n| :-- | --: | --: | :-- |"
    return Markdown("\n".join([heading, *rows]))


def with_bonus(rules: ys.Rules) -> ys.Rules:
    """These rules, with Yahtzee's upper bonus if they have none."""
    if rules.bonus_points:
        return rules
    threshold = (rules.dice // 2 + 1) * sum(range(1, rules.faces + 1))
    say(f"There is no upper bonus in {rules.name}, so we add one of 35 points at {threshold}.")
    name = f"{rules.name} with a bonus"
    return rules.replace(bonus_points=35, bonus_threshold=threshold, name=name)


def say(text: str) -> None:
    display(Markdown(text))
