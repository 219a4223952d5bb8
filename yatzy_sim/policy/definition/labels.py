"""A bot's label, and its parameters as they are stored."""

import contextlib
import hashlib
import inspect
import json
import math
import re
from collections.abc import Collection, Mapping, Set
from typing import Any

import numpy as np

from yatzy_sim.errors import is_users_file
from yatzy_sim.policy.definition.constructor import default_of, parameters_of

_LONGEST_VALUE_TEXT = 40
_MOST_STORED = 50_000  # numbers or items in one parameter


def as_data(value: Any) -> Any:
    """`value` in JSON's types, the same in every process. Different values may look alike.

    A large table becomes a digest, the same from an array as from the lists that older files hold.
    """
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and np.isrealobj(value)):
        with contextlib.suppress(TypeError, ValueError, OverflowError):
            if (numbers := np.asarray(value, float)).size > _MOST_STORED:
                return _digest(f"{numbers.shape} numbers", numbers.tobytes())
    data = _whole_data(value)
    if isinstance(data, list | dict) and len(data) > _MOST_STORED:
        return _digest(f"{len(data)} items", json.dumps(data).encode())
    return data


def _digest(what: str, content: bytes) -> str:
    return f"<{hashlib.sha256(content).hexdigest()[:32]}: {what}>"


def _whole_data(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return as_data(value.tolist())
    if isinstance(value, float):
        return value if math.isfinite(value) else repr(value)
    if value is None or isinstance(value, bool | int | str):
        return value
    if isinstance(value, Mapping):
        return {str(key): as_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_data(item) for item in value]
    if isinstance(value, Set):
        return sorted(map(as_data, value), key=repr)
    return getattr(value, "__qualname__", None) or re.sub(r" at 0x\w+", "", repr(value))


def is_built_in(cls: type) -> bool:
    return cls.__module__.startswith(("yatzy_sim.bots.", "yatzy_sim.rule_cards."))


def runs_only_our_code(bot: Any) -> bool:
    """Whether it is a built-in bot with no method replaced, on itself or on its classes."""
    members = (member for base in type(bot).__mro__ for member in vars(base).values())
    files = (inspect.unwrap(x).__code__.co_filename for x in members if inspect.isfunction(x))
    is_patched = any(is_users_file(file) and file != "<string>" for file in files)
    return is_built_in(type(bot)) and not is_patched and not any(map(callable, vars(bot).values()))


def class_label(cls: type) -> str:
    """A built-in bot goes by the name that `ys.bot` knows it by."""
    return re.sub(r"\B([A-Z])", r"_\1", cls.__name__).lower() if is_built_in(cls) else cls.__name__


def name_after_file(bot: Any, name: str, given: Mapping[str, object]) -> None:
    """Label the bot with `name`, and with those parameters that the file did not set."""
    own = {key: as_data(value) for key, value in parameters_of(bot).items() if key not in given}
    object.__setattr__(bot, "_file_", (name, own))


def label_of(bot: Any, omit: Collection[str] = ()) -> str:
    """The class and its parameters, less those still at a built-in bot's default."""
    defaults = {
        name: as_data(default_of(base, name))
        for base in type(bot).__mro__
        if is_built_in(base)
        for name in base._parameters_  # type: ignore[attr-defined]
    }
    title, defaults = getattr(bot, "_file_", (class_label(type(bot)), defaults))
    shown = [
        f"{name}={_value_text(value)}"
        for name, value in parameters_of(bot).items()
        if name not in omit and (name not in defaults or as_data(value) != defaults[name])
    ]
    return title + (f"({', '.join(shown)})" if shown else "")


def _value_text(value: Any) -> str:
    data = as_data(value)
    if isinstance(data, float):
        return repr(float(f"{data:.6g}"))
    text = data if isinstance(data, str) and not isinstance(value, str) else repr(data)
    return text if len(text) <= _LONGEST_VALUE_TEXT else text[: _LONGEST_VALUE_TEXT - 1] + "…"
