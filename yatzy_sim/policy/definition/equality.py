"""Deep equality of bots and their attributes, strict enough that equal bots play alike."""

import types
from collections.abc import Iterator
from typing import Any

import numpy as np

from yatzy_sim.rules.shown_names import YatzyName


def state_of(instance: object) -> dict[str, Any]:
    """Every attribute that the instance holds, in its `__dict__` or in slots."""
    state: Any = object.__getstate__(instance)
    parts = state if isinstance(state, tuple) else [state]
    return {name: value for part in parts if part for name, value in part.items()}


def set_state(instance: object, state: dict[str, Any]) -> None:
    for name, value in state.items():
        object.__setattr__(instance, name, value)


def same_state(a: object, b: object) -> bool:
    return type(a) is type(b) and not differing_attributes(a, b)


def differing_attributes(a: object, b: object) -> list[str]:
    first, second = state_of(a), state_of(b)
    return [
        name
        for name in first | second
        if name not in first or name not in second or not same(first[name], second[name], a, b)
    ]


def same(a: object, b: object, owner_of_a: object = None, owner_of_b: object = None) -> bool:
    """Stricter than `==`: types and order count, and what cannot be looked into is different."""
    # Each pair is kept, so that no id is used again. Values may refer back to their owners.
    seen = {(id(owner_of_a), id(owner_of_b)): (owner_of_a, owner_of_b)}
    unvisited: list[tuple[Any, Any]] = [(a, b)]
    while unvisited:
        a, b = pair = unvisited.pop()
        if a is b or (id(a), id(b)) in seen:
            continue
        seen[id(a), id(b)] = pair
        a, b = (x.item() if type(x) in (np.float64, np.int64) else x for x in pair)
        a, b = (str(x) if type(x) is YatzyName else x for x in (a, b))
        if type(a) is not type(b):
            return False
        if type(a) in (bool, int, float, complex, str, bytes):
            if a != b and (a == a or b == b):  # NaN is the same as NaN
                return False
            continue
        try:
            unvisited += zip(_parts(a), _parts(b), strict=True)
        except Exception:
            return False
    return True


def _parts(value: Any) -> Any:
    """What a value consists of. For most types, that is what a copy would be made from."""
    if type(value) in (list, tuple):
        return value
    if type(value) in (dict, types.MappingProxyType):
        return [*value, *value.values()]
    if type(value) in (set, frozenset):
        return sorted(value, key=repr)
    if type(value) is np.ndarray:
        items = value.tolist() if value.dtype.hasobject else value.tobytes()
        return value.dtype, value.shape, items
    if isinstance(value, types.FunctionType):
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        source = id(value.__code__), id(value.__globals__)
        return source, cells, value.__defaults__, value.__kwdefaults__, vars(value)
    if isinstance(value, types.MethodType):
        return value.__func__, value.__self__
    if isinstance(value, type) or type(value) is object:
        return [id(value)]
    if isinstance(recipe := value.__reduce_ex__(4), str):  # only a name, as for a cached function
        return [getattr(value, "__wrapped__", id(value))]
    return [list(part) if isinstance(part, Iterator) else part for part in recipe]
