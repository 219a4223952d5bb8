"""Work out what a turn's line leaves out: its box's column, and how a lone roll was thrown."""

from collections.abc import Collection

from yatzy_sim.dice import Dice
from yatzy_sim.errors import InputError
from yatzy_sim.real_games.notation.turn_line import TurnLine
from yatzy_sim.rules import Card
from yatzy_sim.rules.names import boxes_called
from yatzy_sim.rules.shown_names import shown


def box_meant(card: Card, name: str, legal: Collection[str]) -> str:
    """A name without a column means the one column in which that box is legal."""
    names = card.rules.box_names
    if name in names:
        return name
    boxes = [names[place] for place in boxes_called(name, names)]
    possible = [box for box in boxes if box in legal]
    if len(possible) > 1:
        choices = " or ".join(repr(shown(box)) for box in possible)
        raise InputError(f"say which column: {shown(name)!r} could be {choices}")
    if not (left := possible or [box for box in boxes if box in card.open]):
        raise InputError(f"{shown(name)!r} is already filled in every column")
    return left[0]  # if it is not legal, filling it says why


def box_of_last_roll(card: Card, turn: TurnLine) -> str:
    """`box_meant`, for a roll that stands alone."""
    assert turn.box is not None
    throws = (False, True) if turn.served is None else (turn.served,)
    legal = {box for served in throws for box in card.options(turn.rolls[0], served)}
    return box_meant(card, turn.box, legal)


def serving_matters(card: Card, dice: Dice) -> bool:
    pays_more = card.options(dice, served=True) != card.options(dice)
    return pays_more or bool(card.rules.compiled.tables.most_saved)


def served_alone(card: Card, turn: TurnLine, by_default: bool) -> tuple[bool, bool]:
    """Whether a roll that stands alone was served, and whether that is a guess that matters.

    To a dry column, served dice are as good as any other throw of every die.
    """
    rules, box, dice = card.rules, turn.box, turn.rolls[0]
    assert box is not None
    if turn.served is not None or rules.rolls == 1:
        return turn.served is not False, False
    is_dry = any(column.dry and box.startswith(f"{column.name}.") for column in rules.columns)
    if is_dry and card.options(dice, served=True) != card.options(dice, dry=True):
        raise InputError(
            "these dice pay more if they are served, so the last roll alone is not enough for a "
            "dry box. Write every roll and hold of the turn, or 'served' if there was only this one"
        )
    paid = {
        served: card.fill(box, dice, served).points[box]
        for served in (False, True)
        if box in card.options(dice, served)
    }
    if not paid:
        return True, False  # filling the box says why it is not legal
    told = [served for served in paid if len(paid) == 1 or paid[served] == turn.points]
    if len(told) == 1:
        # A throw of every die need not be the first, so the rolls that it saved are a guess.
        return told[0], is_dry and bool(rules.compiled.tables.most_saved)
    return by_default or (is_dry and paid[True] != paid[False]), serving_matters(card, dice)
