"""Make copies of a bot with other parameters, for `sweep` and `tune`."""

import contextlib
import copy
import functools
import inspect
import weakref
from collections.abc import Mapping
from typing import Any

from yatzy_sim.errors import InputError, InputTypeError
from yatzy_sim.policy.definition.bytecode import instructions_of
from yatzy_sim.policy.definition.constructor import (
    check_names,
    default_of,
    parameter_names,
    signature_of,
)
from yatzy_sim.policy.definition.equality import differing_attributes, same, set_state, state_of

# By each bot's id. Not kept on the bot, whose attributes are its author's alone.
_arguments: dict[int, tuple[tuple[Any, ...], dict[str, Any]]] = {}


def note_arguments(bot: object, values: tuple[Any, ...], named: dict[str, Any]) -> None:
    _arguments[id(bot)] = values, named
    weakref.finalize(bot, _arguments.pop, id(bot), None)


class Variations:
    """Builds variants of a bot: calls its constructor again, then repeats later assignments.

    Building the bot once more, unchanged, shows which attributes were assigned later.
    """

    def __init__(self, bot: Any) -> None:
        self._bot, self._names = bot, parameter_names(type(bot))
        self._signature = signature_of(type(bot))
        self._arguments = self._first_arguments()
        self._rebuilt = self._build({})
        assigned = {name: getattr(bot, name) for name in self._lost_parameters(self._rebuilt)}
        if assigned and not self._lost_parameters(rebuilt := self._build(assigned)):
            self._arguments, self._rebuilt = self._arguments | assigned, rebuilt
        self._later = differing_attributes(bot, self._rebuilt)

    def value(self, name: str) -> Any:
        """The bot's own value of a parameter, as the constructor takes it."""
        if name in self._arguments:
            return self._arguments[name]
        default, held = self._signature.parameters[name].default, getattr(self._bot, name, None)
        if default is inspect.Parameter.empty:
            default = default_of(type(self._bot), name)
        # The constructor may have transformed its default, or have filled in one that is None.
        with contextlib.suppress(Exception):
            if name not in differing_attributes(self._rebuilt, self._build({name: held})):
                return default if held is None else held
        return default

    def bot(self, changes: Mapping[str, Any]) -> Any:
        check_names(type(self._bot), changes)
        made, state = self._build(changes), state_of(self._bot)
        derived = [n for n in differing_attributes(self._rebuilt, made) if n not in changes]
        if derived and (lost := set(self._lost_parameters(self._rebuilt)) - set(changes)):
            cause = f"self.{derived[0]} may depend on {min(lost)}, whose first value is not known"
            raise self._refusal(changes, cause)
        kept = {}
        for name in self._later:
            if name in changes or self._is_cache(name):
                continue
            if name in derived:
                cause = f"the constructor gives self.{name} another value than the bot has now"
                raise self._refusal(changes, f"{cause}, and another again for the new parameters")
            if name not in state:
                object.__delattr__(made, name)
            elif self._is_tied_to_bot(state[name]):
                raise self._refusal(changes, f"self.{name} would go on using the old values")
            elif method := _method_that_derives(type(made), name, {*changes, *derived}):
                cause = f"{method} sets self.{name}, and it has read the old values"
                raise self._refusal(changes, cause)
            else:
                kept[name] = state[name]
        set_state(made, {name: _copied(kept[name], {id(self._bot): made}) for name in kept})
        return made

    def _first_arguments(self) -> dict[str, Any]:
        bot = self._bot
        if (noted := _arguments.get(id(bot))) is not None:
            given = self._signature.bind_partial(*noted[0], **noted[1]).arguments.items()
            # An iterator is spent by now.
            return {n: getattr(bot, n, v) if hasattr(v, "__next__") else v for n, v in given}
        if lost := [name for name in self._names if not hasattr(bot, name)]:
            raise InputTypeError(
                f"a copy of {type(bot).__name__} cannot be varied: it must keep self.{lost[0]}"
            )
        return {name: getattr(bot, name) for name in self._names}

    def _build(self, changes: Mapping[str, Any]) -> Any:
        # Copies, since a constructor may change its arguments in place.
        arguments: Any = {n: _copied(v, {}) for n, v in {**self._arguments, **changes}.items()}
        call = inspect.BoundArguments(self._signature, arguments)
        return type(self._bot)(*call.args, **call.kwargs)

    def _lost_parameters(self, rebuilt: object) -> list[str]:
        differing = differing_attributes(self._bot, rebuilt)
        return [name for name in self._names if name in differing and hasattr(self._bot, name)]

    def _is_cache(self, name: str) -> bool:
        """Whether it is a `cached_property` that holds just what it would work out again."""
        member = getattr(type(self._bot), name, None)
        if not isinstance(member, functools.cached_property):
            return False
        bot = self._bot
        return name not in vars(bot) or same(vars(bot)[name], member.func(bot))

    def _is_tied_to_bot(self, value: Any) -> bool:
        """A function is never copied, so one that has captured the bot keeps to that bot."""
        if hasattr(value, "cache_info") and inspect.ismethod(value := inspect.unwrap(value)):
            return value.__self__ is self._bot
        cells = value.__closure__ if inspect.isfunction(value) else None
        return any(cell.cell_contents is self._bot for cell in cells or ())

    def _refusal(self, changes: Mapping[str, Any], cause: str) -> InputError:
        return InputError(
            f"cannot vary {', '.join(changes)} of {type(self._bot).__name__}: {cause}. "
            "Work out in prepare whatever depends on parameters, and seed whatever is random"
        )


def _method_that_derives(bot_class: type, name: str, sources: set[str]) -> str | None:
    """A method that sets this attribute and reads one of `sources`, and is not called again."""
    for method, function in inspect.getmembers(bot_class, inspect.isfunction):
        if method not in ("__init__", "__post_init__", "prepare"):
            steps = instructions_of(inspect.unwrap(function).__code__)
            sets = any(x.opname == "STORE_ATTR" and x.argval == name for x in steps)
            if sets and any(x.opname == "LOAD_ATTR" and x.argval in sources for x in steps):
                return method
    return None


def _copied(value: Any, memo: dict[int, Any]) -> Any:
    try:
        return copy.deepcopy(value, memo)
    except Exception:  # if the bot keeps it, the run will say that it cannot be copied
        return value
