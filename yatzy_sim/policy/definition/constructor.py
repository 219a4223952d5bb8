"""Find the parameters that a class of bots declares, and give a new bot their values."""

import copy
import dataclasses
import functools
import inspect
import sys
from collections.abc import Mapping
from inspect import Parameter
from typing import Any

import numpy as np

from yatzy_sim.errors import InputTypeError
from yatzy_sim.support.arguments import unknown

_PLAIN_TYPES = (bool, int, float, str, tuple, list, dict, type(None), np.number, np.ndarray)

# From Python 3.14 annotations are evaluated on demand, and may name what is not yet defined.
if sys.version_info >= (3, 14):
    from annotationlib import Format, get_annotations

    _annotations_of = functools.partial(get_annotations, format=Format.FORWARDREF)
    _signature_of = functools.partial(inspect.signature, annotation_format=Format.FORWARDREF)
else:
    _annotations_of, _signature_of = inspect.get_annotations, inspect.signature


def declared_parameters(cls: type) -> dict[str, Parameter]:
    """Those of its bases, then its annotated attributes, then plain ones such as `limit = 5`."""
    found: dict[str, Parameter] = {}
    for base in reversed(cls.__mro__[1:]):
        found |= vars(base).get("_parameters_", {})
    kind: Any = Parameter.POSITIONAL_OR_KEYWORD
    annotations = _annotations_of(cls)
    for name, annotation in annotations.items():
        if "KW_ONLY" in str(annotation):
            kind = Parameter.KEYWORD_ONLY
        elif "ClassVar" not in str(annotation):
            is_keyword_only = getattr(vars(cls).get(name), "kw_only", False) is True
            own_kind = Parameter.KEYWORD_ONLY if is_keyword_only else kind
            found[name] = Parameter(name, own_kind, annotation=annotation)
    for name, value in vars(cls).items():
        is_setting = isinstance(value, _PLAIN_TYPES) and name[0] != "_" and not name.isupper()
        if is_setting and name not in annotations:
            found.setdefault(name, Parameter(name, kind, annotation=Any))
    return dict(sorted(found.items(), key=lambda item: item[1].kind))


def as_annotations(parameters: dict[str, Parameter]) -> dict[str, Any]:
    """The parameters as a `@dataclass` reads them, so that it takes inherited ones too."""
    annotations: dict[str, Any] = {}
    for name, parameter in parameters.items():
        if parameter.kind == Parameter.KEYWORD_ONLY:
            annotations.setdefault("_", dataclasses.KW_ONLY)
        annotations[name] = parameter.annotation
    return annotations


def default_of(cls: type, name: str) -> Any:
    """A new bot's value of a parameter, or `Parameter.empty` if it must be given."""
    for base in cls.__mro__:
        value = vars(base).get(name, Parameter.empty)
        if value is Parameter.empty or inspect.ismemberdescriptor(value):  # @dataclass took it
            value = vars(base).get("__dataclass_fields__", {}).get(name, Parameter.empty)
        if isinstance(value, dataclasses.Field):
            if callable(value.default_factory):
                return value.default_factory()
            return Parameter.empty if _is_missing(value.default) else value.default
        if value is not Parameter.empty:  # each bot gets its own list or array
            return copy.deepcopy(value) if type(value).__hash__ is None else value
    return Parameter.empty


def _is_missing(default: object) -> bool:
    return isinstance(default, type(dataclasses.MISSING))  # pickling makes another such object


def initialize(bot: Any, cls: Any, values: tuple[Any, ...], named: dict[str, Any]) -> None:
    """Set the parameters of `cls` on the bot, as given or by their defaults."""
    check_names(cls, named)
    try:
        given = signature_of(cls).bind_partial(*values, **named).arguments
    except TypeError as error:
        raise InputTypeError(f"{cls.__name__}: {error}") from None
    for name in cls._parameters_:
        value = given[name] if name in given else default_of(type(bot), name)
        if value is not Parameter.empty:
            object.__setattr__(bot, name, value)
        elif _is_argument(cls, name):
            raise InputTypeError(f"{cls.__name__}: missing a required argument: {name!r}")
    if hasattr(bot, "__post_init__"):
        bot.__post_init__()


def init_owner(cls: type) -> type:
    """The class whose `__init__` this one uses."""
    return next(base for base in cls.__mro__ if "__init__" in vars(base))


def has_usual_init(cls: Any) -> bool:
    """Whether its `__init__` is the one that `Bot` has."""
    return cls.__init__.__module__ == "yatzy_sim.policy.base"


def has_dataclass_init(cls: Any) -> bool:
    return cls.__init__.__code__.co_filename == "<string>" and dataclasses.is_dataclass(cls)


def signature_of(cls: Any) -> inspect.Signature:
    """What the class's constructor takes."""
    if has_usual_init(cls):
        return inspect.Signature(
            [x for x in cls._parameters_.values() if _is_argument(cls, x.name)]
        )
    _, *parameters = _signature_of(cls.__init__).parameters.values()
    return inspect.Signature(parameters)


class ShownSignature:
    """A class's `__signature__`, so that `help` and a notebook list its parameters."""

    def __get__(self, bot: object, cls: type) -> inspect.Signature:
        signature = signature_of(cls)
        if not has_usual_init(cls):
            return signature
        shown = [x.replace(default=default_of(cls, x.name)) for x in signature.parameters.values()]
        # A parameter that must be given may follow one that need not be.
        return inspect.Signature(shown, __validate_parameters__=False)


def _is_argument(cls: type, name: str) -> bool:
    field = getattr(cls, "__dataclass_fields__", {}).get(name, getattr(cls, name, None))
    return not isinstance(field, dataclasses.Field) or field.init


def parameter_names(cls: type) -> list[str]:
    """What the class's constructor takes by name."""
    parameters = signature_of(cls).parameters.values()
    return [p.name for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]


def parameters_of(bot: Any) -> dict[str, Any]:
    declared = [name for name in bot._parameters_ if _is_argument(type(bot), name)]
    names = dict.fromkeys([*declared, *parameter_names(type(bot))])
    return {name: getattr(bot, name) for name in names if hasattr(bot, name)}


def check_names(cls: type, names: Mapping[str, object]) -> None:
    known = parameter_names(cls)
    for name in names:
        if name not in known:
            raise InputTypeError(f"{cls.__name__}: {unknown('parameter', name, known)}")


def refuse_hidden_values(cls: Any) -> None:
    """An inherited `__init__` that someone wrote sets attributes, which would hide the class's."""
    owner, init = init_owner(cls), cls.__init__
    if owner is cls or has_usual_init(cls) or not inspect.isfunction(init):
        return
    for name in vars(cls).keys() & cls._parameters_:
        if name in signature_of(cls).parameters or name in init.__code__.co_names:
            raise InputTypeError(
                f"{cls.__name__}.{name} would be ignored, because {owner.__name__}.__init__ sets "
                f"it. Declare {name} on the class {owner.__name__}, and drop that __init__"
            )
