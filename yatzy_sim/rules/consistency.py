"""Refuse settings and boxes that contradict each other."""

from collections.abc import Iterable, Sequence
from typing import Any

from yatzy_sim.errors import InputError
from yatzy_sim.rules.boxes import Box
from yatzy_sim.rules.limits import MAX_SAVED_ROLLS
from yatzy_sim.rules.settings import ORDER_TEXTS, WITHOUT_YATZY, Settings, most_saved_rolls


def settings_lost(box_names: Iterable[str]) -> dict[str, Any]:
    """The settings that go back to their defaults once a card has only these boxes."""
    return {} if "yatzy" in box_names else WITHOUT_YATZY


def check_consistent(settings: Settings, boxes: Sequence[Box]) -> None:
    """`boxes` are in card order."""
    names = [box.name for box in boxes]
    for name, default in settings_lost(names).items():
        if getattr(settings, name) != default:
            raise InputError(
                f"{name}={getattr(settings, name)!r} needs a 'yatzy' box, and these rules have "
                f"none. Add that box, or leave {name} at {default!r}"
            )
    if settings.forced_yatzy and settings.order != "free":
        raise InputError(
            f"forced_yatzy cannot be combined with order={settings.order!r}: it sends five alike "
            f"to the 'yatzy' box at any time, but {ORDER_TEXTS[settings.order]}"
        )
    if (most := most_saved_rolls(settings, len(boxes))) > MAX_SAVED_ROLLS:
        raise InputError(
            f'with saved_rolls="all" a card could come to carry {most} rolls, and the limit is '
            f"{MAX_SAVED_ROLLS}. Set saved_rolls to a number"
        )
    for box in boxes:
        if box.after is not None and (problem := _endless_wait(box, boxes, settings.order)):
            raise InputError(f"box {box.name!r} has after = {box.after!r}, but {problem}")


def _endless_wait(box: Box, boxes: Sequence[Box], order: str) -> str | None:
    awaited = next((other for other in boxes if other.name == box.after), None)
    if awaited is None:
        return "the card lacks that box. Keep it, or drop both"
    if awaited is box:
        return "a box cannot wait for itself"
    if awaited.name != "yatzy":
        return "a box can wait only for 'yatzy': games and solver remember no other box's points"
    if not any(awaited.points):
        return "that box never pays"
    is_earlier = {
        "forced": boxes.index(box) < boxes.index(awaited),
        "upper_first": box.face and not awaited.face,
    }
    if is_earlier.get(order):
        return f"{ORDER_TEXTS[order]}, so it comes before that box and could never pay"
    return None
