"""Make each class of bots a dataclass, in a way that an explicit `@dataclass` can follow.

That decorator runs after `make_dataclass`, and keeps its `__init__`. `finalize_class` comes last.
"""

import contextlib
import copy
import dataclasses
import functools
import inspect
import threading
import types
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from yatzy_sim.errors import InputTypeError, short_tracebacks
from yatzy_sim.policy.definition.copies import is_run_copy
from yatzy_sim.policy.definition.equality import set_state, state_of
from yatzy_sim.policy.definition.parameters import (
    annotations_of,
    check_names,
    class_label,
    signature_of,
)

_PLAIN_TYPES = (bool, int, float, str, tuple, list, dict, type(None), np.number, np.ndarray)
_OPTIONS, _FIELDS = "__dataclass_params__", "__dataclass_fields__"

_newest = threading.local()  # the class being defined, and its fields before a decorator's pass
_being_built: set[int] = set()


class _Default:
    """A class attribute that reads as its value, though `dataclass` needs a `Field` there."""

    def __init__(self, owner: type, declared: Any) -> None:
        self._owner, self._options, self._field = owner, None, declared
        self._read: Callable[[], Any] | None = lambda: declared
        self.make: Callable[[], Any] | None = None
        if not isinstance(declared, dataclasses.Field):  # each bot gets its own list or array
            self.make = functools.partial(copy.deepcopy, declared)
            self._field = dataclasses.field(default_factory=self.make)
        elif declared.default_factory is not dataclasses.MISSING:
            self._read = self.make = declared.default_factory
        elif declared.default is not dataclasses.MISSING:
            self._read = self.make = lambda: declared.default
        else:
            self._read = None

    def __get__(self, instance: object, owner: type) -> Any:
        # Each pass of `dataclass` stores new options on the class, then asks for the field once.
        options = vars(self._owner).get(_OPTIONS)
        if options is not self._options and not isinstance(options, _OpenOptions):
            self._options = options
            return copy.copy(self._field)
        if self._read is None:
            raise AttributeError(f"this parameter of {owner.__name__} has no default")
        return self._read()


class _OpenOptions(types.SimpleNamespace):
    """Dataclass options that pass for frozen or not, since a base must match its subclass."""

    @property
    def frozen(self) -> bool:
        cls, fields = getattr(_newest, "definition", (object, None))
        return vars(cls).get(_FIELDS) is fields and _declared_frozen(cls)


def _declared_frozen(cls: type) -> bool:
    options = vars(cls).get(_OPTIONS)
    return options is not None and not isinstance(options, _OpenOptions) and options.frozen


def make_dataclass(cls: Any) -> None:
    """Make `cls` a dataclass in which `threshold = 5` is a field too, with or without a type."""
    inherited = getattr(cls, _FIELDS, {})
    annotations = annotations_of(cls)
    for name, value in vars(cls).items():
        is_setting = isinstance(value, _PLAIN_TYPES) and name[0] != "_" and not name.isupper()
        if name not in annotations and (name in inherited or is_setting):
            annotations[name] = Any
    cls.__annotations__ = annotations

    declared = [name for name, kind in annotations.items() if "ClassVar" not in str(kind)]
    # Without a default, a field could not follow the others as a positional argument.
    required = [name for name in declared if not hasattr(cls, name)]
    in_order = not required or (not inherited and required == declared[: len(required)])
    for name in declared:
        default = getattr(cls, name, None)
        if isinstance(default, dataclasses.Field) or type(default).__hash__ is None:
            setattr(cls, name, _Default(cls, default))

    writer = next(base for base in cls.__mro__ if "__init__" in vars(base))
    if _is_handwritten(writer.__init__):
        _refuse_shadowed(cls, writer, declared)
        _apply_dataclass(cls, init=False)
    else:
        _apply_dataclass(cls, kw_only=not in_order)
        _wrap_init(cls)
    cls.__eq__ = cls.__eq__  # an explicit @dataclass leaves a class's own method alone


def _apply_dataclass(cls: Any, **options: bool) -> None:
    frozen = any(map(_declared_frozen, cls.__mro__))
    _newest.definition = cls, None
    dataclasses.dataclass(cls, repr=False, eq=False, frozen=frozen, **options)
    if frozen:  # an explicit @dataclass would refuse to replace these
        del cls.__setattr__, cls.__delattr__
    used = vars(cls)[_OPTIONS]
    setattr(cls, _OPTIONS, _OpenOptions(**{name: getattr(used, name) for name in used.__slots__}))
    _newest.definition = cls, vars(cls)[_FIELDS]


def is_remade(cls: type) -> bool:
    """`@dataclass(slots=True)` makes a second class from the contents of the first."""
    return _FIELDS in vars(cls)


def adopt_methods(cls: type) -> None:
    """Point `super()` in a remade class's methods at that class. Python 3.14 does so itself."""
    for member in vars(cls).values():
        function = member.fget if isinstance(member, property) else member
        function = inspect.unwrap(function) if inspect.isroutine(function) else None
        if inspect.isfunction(function) and "__class__" in (names := function.__code__.co_freevars):
            cell = (function.__closure__ or ())[names.index("__class__")]
            if vars(cell.cell_contents).get(_FIELDS) is vars(cls)[_FIELDS]:
                cell.cell_contents = cls


def finalize_class(cls: Any, root: Any) -> None:
    """Restore `root`'s hashing, copying and freezing, once any decorators have run."""
    if cls.__eq__ is root.__eq__:
        cls.__hash__ = root.__hash__
    else:
        _exempt_run_copies(cls)
    if any(map(_declared_frozen, cls.__mro__)):
        cls.__setattr__ = _set_if_unfrozen
        if getattr(cls.__getstate__, "__module__", None) == "dataclasses":
            cls.__getstate__, cls.__setstate__ = state_of, set_state  # not the fields alone


def _exempt_run_copies(cls: Any) -> None:
    """A handwritten `__eq__` holds for all but a run's copies."""
    own_eq, own_hash = cls.__eq__, cls.__hash__

    def equals(self: object, other: object) -> bool:
        return self is other if is_run_copy(self) or is_run_copy(other) else own_eq(self, other)

    def hashed(self: object) -> int:
        if is_run_copy(self):
            return object.__hash__(self)
        return hash(type(self)) if own_hash is None else own_hash(self)

    cls.__eq__, cls.__hash__ = equals, hashed


def _set_if_unfrozen(bot: object, name: str, value: object) -> None:
    """`__setattr__` of a frozen bot: only its constructor and a run's copies may assign."""
    if id(bot) not in _being_built and not is_run_copy(bot):
        raise dataclasses.FrozenInstanceError(f"cannot assign to field {name!r}")
    object.__setattr__(bot, name, value)


@contextlib.contextmanager
def _building(bot: object) -> Iterator[None]:
    """Unfreeze the bot. Not inside `__init__`, whose globals are copied when sent to workers."""
    _being_built.add(id(bot))
    try:
        yield
    finally:
        _being_built.discard(id(bot))


def _is_handwritten(init: Any) -> bool:
    return init is not object.__init__ and not hasattr(init, "_generated")


def _refuse_shadowed(cls: type, writer: type, declared: list[str]) -> None:
    """A handwritten `__init__` sets its own attributes, which would hide the class's values."""
    init: Any = writer.__init__  # type: ignore[misc]
    if writer is cls:
        return
    for name in declared:
        if name in signature_of(init).parameters or name in init.__code__.co_names:
            raise InputTypeError(
                f"{cls.__name__}.{name} would be ignored, because {writer.__name__}.__init__ sets "
                f"it. Declare {name} as a field of {writer.__name__} and drop that __init__"
            )


def _wrap_init(cls: Any) -> None:
    """Explain bad arguments, and take defaults from the class as it is now."""
    generated = cls.__init__
    signature = signature_of(generated)
    fixed = {
        field.name: field.default
        for field in dataclasses.fields(cls)
        if not field.init and field.default is not dataclasses.MISSING
    }

    @short_tracebacks
    @functools.wraps(generated)
    def init(self: object, /, *values: object, **named: object) -> None:
        check_names(cls, named)
        try:
            given = signature.bind(self, *values, **named).arguments
        except TypeError as error:
            raise InputTypeError(f"{class_label(cls)}: {error}") from None
        # The generated defaults would hide a mixin's value, or one assigned to the class later.
        for name in signature.parameters.keys() - given:
            named |= _class_value(type(self), name)
        # Slots take the place of the class's values.
        set_state(self, {name: fixed[name] for name in fixed if not hasattr(self, name)})
        with _building(self):
            generated(self, *values, **named)

    init._generated = True  # type: ignore[attr-defined]
    cls.__init__ = init


def _class_value(cls: type, name: str) -> dict[str, Any]:
    """{name: a new bot's value}, or nothing where the class holds none."""
    found = next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)
    if isinstance(found, _Default):
        return {} if found.make is None else {name: found.make()}
    if isinstance(found, types.MemberDescriptorType) or not hasattr(cls, name):
        return {}
    value = getattr(cls, name)
    return {name: copy.deepcopy(value) if type(value).__hash__ is None else value}
