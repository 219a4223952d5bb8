"""The table of settings: all that rules say apart from their boxes.

`replace`, rule files, equality, the cache's key, `sweep` and saved files all follow this table.
A new setting is a new row of `Settings`. Its default must be the game as it was played without
it, since that is what older files get.
"""

import dataclasses
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from yatzy_sim.errors import InputTypeError
from yatzy_sim.rules.limits import MAX_POINTS, MAX_ROLLS, MAX_THRESHOLD
from yatzy_sim.rules.names import checked_text
from yatzy_sim.support.arguments import brief, flag, one_of, whole_number

ORDER_TEXTS = {
    "free": "the boxes are filled in any order",
    "upper_first": "the upper section is filled first",
    "forced": "the boxes are filled from the top down",
}
ORDERS = tuple(ORDER_TEXTS)

Check = Callable[[Any, str], Any]  # (a value, the setting's name) gives the value to hold


class Setting(NamedTuple):
    default: Any
    check: Check
    affects_play: bool = True
    needs_yatzy_box: bool = False  # for any value but the default
    format: int = 1  # the first version of saved files that has it


def _row(default: Any, check: Check, **traits: Any) -> Any:
    return dataclasses.field(default=default, metadata={"row": Setting(default, check, **traits)})


def _number(low: int, high: int) -> Check:
    return lambda value, name: whole_number(value, name, low, high)


def _word(what: str, *words: str) -> Check:
    return lambda value, _: one_of(value, words, what)


def _text(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise InputTypeError(f"{name} must be text, not {brief(value)}")
    return checked_text(unicodedata.normalize("NFC", value.strip()), name)


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Settings:
    """Saved files list these in this order."""

    name: str = _row(dataclasses.MISSING, _text, affects_play=False)
    dice: int = _row(5, _number(5, 6))
    rolls: int = _row(3, _number(1, MAX_ROLLS))
    bonus_threshold: int = _row(63, _number(0, MAX_THRESHOLD))
    bonus_points: int = _row(0, _number(0, MAX_POINTS))
    joker: str = _row("none", _word("joker rule", "none", "free", "forced"), needs_yatzy_box=True)
    extra_bonus: int = _row(0, _number(0, MAX_POINTS), needs_yatzy_box=True)
    forced_yatzy: bool = _row(False, flag, needs_yatzy_box=True)
    served_wins: bool = _row(False, flag)
    order: str = _row("free", _word("order", *ORDERS), format=3)

    def __post_init__(self) -> None:
        for name, setting in SETTINGS.items():
            object.__setattr__(self, name, setting.check(getattr(self, name), name))


SETTINGS: dict[str, Setting] = {f.name: f.metadata["row"] for f in dataclasses.fields(Settings)}
# What a sweep can vary, with the defaults.
PLAY_DEFAULTS = {name: row.default for name, row in SETTINGS.items() if row.affects_play}
WITHOUT_YATZY = {name: row.default for name, row in SETTINGS.items() if row.needs_yatzy_box}


def dice_in(settings: Mapping[str, Any]) -> int:
    """The number of dice, which boxes need before there are any `Rules`."""
    return SETTINGS["dice"].check(settings.get("dice", SETTINGS["dice"].default), "dice")
