"""The classes that bots derive from."""

from __future__ import annotations

import dataclasses
import functools
import html
import inspect
import itertools
import weakref
from collections.abc import Callable
from typing import Any, ClassVar, Self, SupportsIndex, dataclass_transform

from yatzy_sim.dice import DiceLike
from yatzy_sim.game.scalar_turn import ScalarTurn, as_batch
from yatzy_sim.game.turn import Turn
from yatzy_sim.policy.declaration import adopt_methods, is_remade, make_dataclass, settle
from yatzy_sim.policy.instances import is_run_copy, note_arguments, recipe_for_copy
from yatzy_sim.policy.parameters import label_of
from yatzy_sim.policy.sameness import same_state
from yatzy_sim.rules import Rules
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.display import printable

_settled: weakref.WeakSet[type] = weakref.WeakSet()


@dataclass_transform(eq_default=False, field_specifiers=(dataclasses.field,))
class Bot:
    """Decides for a batch of games at once. Subclass it, and write `keep` and `choose`.

    A row's answer must depend on that row and the bot's parameters alone. Subclasses are
    dataclasses: their fields are the parameters, and make the label.
    """

    _listed_: ClassVar[bool] = True  # by `list_bots`, if it is built in and needs no parameter

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if is_remade(cls):
            adopt_methods(cls)
            return
        make_dataclass(cls)
        for name, translate in (("keep", _kept_faces), ("choose", _box_name)):
            if inspect.isfunction(method := vars(cls).get(name)) and not cls._is_scalar():
                setattr(cls, name, _also_for_one_game(method, translate))

    def __new__(cls, /, *values: Any, **named: Any) -> Self:
        if cls not in _settled:
            settle(cls, Bot)
            _settled.add(cls)
        bot = super().__new__(cls)
        note_arguments(bot, values, named)
        return bot

    def prepare(self, rules: Rules) -> None:
        """Runs before play, on the run's own copy: build tables here, or raise to refuse."""

    def keep(self, turn: Turn) -> Array:
        """A bool array shaped like `turn.dice`. Keeping every die ends the turn."""
        raise NotImplementedError(f"{type(self).__name__} needs a keep(self, turn) method")

    def choose(self, turn: Turn) -> Array:
        """One box index for each game."""
        raise NotImplementedError(f"{type(self).__name__} needs a choose(self, turn) method")

    @property
    def label(self) -> str:
        """The bot's name in tables and plots."""
        return label_of(self)

    def __repr__(self) -> str:
        return printable(str(self.label))

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"

    def __eq__(self, other: object) -> bool:
        """Equal bots hold the same parameters and state. A run's copy equals only itself."""
        if self is other or is_run_copy(self) or is_run_copy(other):
            return self is other
        return same_state(self, other)

    def __hash__(self) -> int:
        return object.__hash__(self) if is_run_copy(self) else hash(type(self))

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        return recipe_for_copy(self, super().__reduce_ex__(protocol))

    def _after_prepare_(self, rules: Rules) -> None:
        """For a built-in bot: what must follow its subclass's `prepare`."""

    @classmethod
    def _is_scalar(cls) -> bool:
        return False

    @classmethod
    def _suits_(cls, rules: Rules) -> bool:
        """Whether `list_bots` offers this bot for the rules. It must answer at once."""
        return True


def _kept_faces(turn: ScalarTurn, answer: Array) -> object:
    return tuple(itertools.compress(turn.dice, answer[0]))


def _box_name(turn: ScalarTurn, answer: Array) -> object:
    return turn.rules.box_names[answer[0]]


def _also_for_one_game(
    method: Callable[..., Array], translate: Callable[[ScalarTurn, Array], object]
) -> Callable[..., object]:
    """Lets a `ScalarBot` hand its turn to any other bot, and get the answer in its own terms."""

    @functools.wraps(method)
    def decide(self: Bot, turn: Turn | ScalarTurn, *more: object, **named: object) -> object:
        if isinstance(turn, ScalarTurn):
            return translate(turn, method(self, as_batch(turn), *more, **named))
        return method(self, turn, *more, **named)

    return decide


class ScalarBot(Bot):
    """A bot written for one game at a time, in plain Python."""

    def keep(self, turn: ScalarTurn) -> DiceLike:  # type: ignore[override]
        """The faces to keep. Keeping every die ends the turn."""
        raise NotImplementedError(f"{type(self).__name__} needs a keep(self, turn) method")

    def choose(self, turn: ScalarTurn) -> str:  # type: ignore[override]
        """The name of the box to fill."""
        raise NotImplementedError(f"{type(self).__name__} needs a choose(self, turn) method")

    @classmethod
    def _is_scalar(cls) -> bool:
        return True
