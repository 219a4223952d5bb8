"""What the other layers read of rules and cards, beyond what users see."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from yatzy_sim.dice import DiceSet, DiceTables
from yatzy_sim.errors import InputError
from yatzy_sim.rules.card import Card
from yatzy_sim.rules.columns import Columns
from yatzy_sim.rules.ruleset import Rules
from yatzy_sim.rules.tables import Tables
from yatzy_sim.support.compiled import Array, kernel


def tables_of(rules: Rules) -> Tables:
    """The rules as arrays, for kernels."""
    return rules._tables


def columns_of(rules: Rules) -> Columns | None:
    return rules._columns


def column_tables_of(rules: Rules) -> list[Tables]:
    """Each column's tables, for questions about it alone."""
    return rules._column_tables


def times_of(rules: Rules) -> Array:
    """What each column multiplies by. Rules without columns count as having one."""
    return np.array(rules._times)


def points_of(rules: Rules) -> Array:
    """Layer × roll × box: the points that are written, for the boxes of all columns."""
    return (rules._columns or rules._tables).points


def lowest_total(rules: Rules) -> int:
    """No total is lower, at any time in a game. It is 0 unless there are penalties."""
    return int(points_of(rules).min(axis=(0, 1), initial=0).sum())


@kernel
def _add_upper_boxes(points: Array, count: int, out: Array) -> None:
    width = points.shape[1] // out.shape[1]
    for game in range(len(points)):
        for column in range(out.shape[1]):
            total = 0
            for box in range(column * width, column * width + count):
                total += points[game, np.uint64(box)]
            out[game, column] = total


def upper_sums(rules: Rules, points: Array) -> Array:
    """From games × boxes, games × columns: the upper section's sum, before it is multiplied."""
    out = np.empty((len(points), len(rules._times)), np.int32)
    _add_upper_boxes(points, rules._tables.upper_count, out)
    return out // times_of(rules) if rules.columns else out


def require_one_column(rules: Rules, what: str, instead: str) -> None:
    if rules.columns:
        raise InputError(f"{what} is for a card without columns, unlike {rules._title}. {instead}")


def require_possible(rules: Rules, dice: Iterable[int]) -> None:
    """Refuse dice that someone says they threw, if one shows a face that never comes up."""
    for face in dice:
        if rules.weights and not rules.weights[face - 1]:
            raise InputError(f"a {face} cannot be thrown, since that face has the weight 0")


def require_rising_totals(rules: Rules, what: str, instead: str) -> None:
    """For tables by total, which hold one column and no points below 0."""
    require_one_column(rules, what, instead)
    if lowest_total(rules):
        raise InputError(f"{what} is for rules without penalties, unlike {rules._title}. {instead}")


def dice_of(rules: Rules) -> DiceSet:
    """The rules' dice, with their rolls and holds."""
    return rules._dice


def dice_tables_of(rules: Rules) -> DiceTables:
    """The rules' dice as arrays, for kernels."""
    return rules._dice_tables


def has_bonus_to_win(rules: Rules) -> bool:
    """Whether there is an upper bonus that a new card has not already won."""
    return rules._tables.threshold > 0


def title_of(rules: Rules) -> str:
    """The name to show, which says so if the rules were changed."""
    return rules._title


def is_edited(rules: Rules) -> bool:
    """Whether the rules play differently since they got their name."""
    return rules._edited


def digest_of(rules: Rules) -> str:
    """A hash of all that affects play."""
    return rules._digest


def key_of(card: Card) -> Any:
    """All that matters about a card for the rest of the game, packed as `keys` describes."""
    return card._key
