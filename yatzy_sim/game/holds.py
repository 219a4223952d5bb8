"""Parse what `keep` returns in a `ScalarBot` or `Player` into a move."""

import functools
import itertools
import operator
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from yatzy_sim.dice import Dice
from yatzy_sim.errors import InputError, InputTypeError
from yatzy_sim.game.plain_rules import PlainRules
from yatzy_sim.support.arguments import brief

_MOST_REMEMBERED = 1 << 18

Pick = Callable[[Dice], Dice]


def read_hold(plain: PlainRules, dice: Dice, answer: Any, takes_mask: bool) -> tuple[int, Pick]:
    """The move, and a function that picks the next dice from `dice` followed by a new throw.

    `answer` has the faces to keep or, with `takes_mask`, may have a bool for each die.
    """
    if type(answer) not in (list, tuple):
        if isinstance(answer, dict) or not isinstance(answer, Iterable):
            raise _no_faces(answer)
        answer = plain.dice.parse_faces(answer) if isinstance(answer, str) else tuple(answer)
    if answer and type(answer[0]) is not int:  # in a key, True would pass for a one
        return _read(plain, dice, answer, takes_mask)
    try:
        question = bytes((*dice, *answer))
    except (TypeError, ValueError):
        return _read(plain, dice, answer, takes_mask)
    if (hold := plain.known_holds.get(question)) is None:
        if len(plain.known_holds) > _MOST_REMEMBERED:
            plain.known_holds.clear()
        hold = plain.known_holds[question] = _read(plain, dice, answer, takes_mask)
    return hold


def _read(plain: PlainRules, dice: Dice, answer: Any, takes_mask: bool) -> tuple[int, Pick]:
    bools, is_whole = [isinstance(x, bool | np.bool_) for x in answer], len(answer) == len(dice)
    if takes_mask and is_whole and all(bools):
        kept = [die if is_kept else 0 for die, is_kept in zip(dice, answer, strict=True)]
    elif any(bools) or (is_whole and 0 in answer and set(answer) <= {0, 1}):
        raise _mask_refusal(answer, len(dice), takes_mask)
    else:
        are_shown = all(type(face) is int and face in dice for face in answer)  # quick to tell
        unplaced, kept = list(answer if are_shown else plain.dice.parse_faces(answer)), []
        for die in dice:
            kept.append(unplaced.pop(unplaced.index(die)) if die in unplaced else 0)
        if unplaced:
            text = plain.dice.text
            raise InputError(f"it kept {text(answer)}, but the dice are {text(dice)}")
    return _hold(plain.hold_numbers[tuple(sorted(filter(None, kept)))], tuple(map(bool, kept)))


@functools.cache
def _hold(move: int, is_kept: tuple[bool, ...]) -> tuple[int, Any]:
    thrown = itertools.count(len(is_kept))
    places = [die if x else next(thrown) for die, x in enumerate(is_kept)]
    if len(places) == 1:  # for one place, `itemgetter` would give no tuple
        return move, operator.itemgetter(slice(places[0], places[0] + 1))
    return move, operator.itemgetter(*places)


def _no_faces(answer: object) -> InputTypeError:
    return InputTypeError(
        f"it returned {brief(answer)}, not the faces to keep, such as (6, 6) or ()"
    )


def _mask_refusal(mask: Any, dice: int, takes_mask: bool) -> InputTypeError:
    shown = brief(np.array(mask).tolist())
    if takes_mask:
        return InputTypeError(
            f"it returned {shown}. Return the faces to keep, such as (6, 6), or True or False for "
            f"each of the {dice} dice"
        )
    return InputTypeError(
        f"it returned the mask {shown}, not the faces to keep. Return those, such as (6, 6): "
        "[die for die, kept in zip(turn.dice, mask) if kept]"
    )
