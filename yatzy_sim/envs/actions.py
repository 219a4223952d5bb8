"""An *action* is a bit mask of the sorted dice to keep or, after all of those, a box."""

import numpy as np

from yatzy_sim.errors import InputError, InputTypeError
from yatzy_sim.rules import Rules
from yatzy_sim.support.arguments import brief
from yatzy_sim.support.compiled import Array


def first_box(rules: Rules) -> int:
    """The action that fills the card's first box."""
    return 1 << rules.dice


def action_count(rules: Rules) -> int:
    return first_box(rules) + len(rules.box_names)


def checked_actions(given: object, games: int, count: int) -> Array:
    """One of the `count` actions for each game. It need not be legal."""
    actions = np.asarray(given)
    if actions.dtype.kind not in "iu" or actions.shape != (games,):
        got = f"{actions.dtype} shaped {actions.shape}" if actions.ndim else brief(given)
        raise InputTypeError(f"actions must be integers shaped ({games},), one a game, not {got}")
    if actions.min() < 0 or actions.max() >= count:
        outside = actions[(actions < 0) | (actions >= count)][0]
        raise InputError(f"an action is a number from 0 to {count - 1}, not {outside}")
    return actions.astype(np.int64)
