"""Refuse a call whose rules lack what it needs."""

from collections.abc import Iterable

from yatzy_sim.errors import InputError
from yatzy_sim.rules.ruleset import Rules


def require_one_column(rules: Rules, what: str, instead: str) -> None:
    if rules.columns:
        raise InputError(f"{what} is for a card without columns, unlike {rules.title}. {instead}")


def require_possible(rules: Rules, dice: Iterable[int]) -> None:
    """Refuse dice that someone says they threw, if one shows a face that never comes up."""
    for face in dice:
        if rules.weights and not rules.weights[face - 1]:
            raise InputError(f"a {face} cannot be thrown, since that face has the weight 0")


def require_rising_totals(rules: Rules, what: str, instead: str) -> None:
    """For tables by total, which hold one column and no points below 0."""
    require_one_column(rules, what, instead)
    if rules.compiled.lowest_total:
        raise InputError(f"{what} is for rules without penalties, unlike {rules.title}. {instead}")
