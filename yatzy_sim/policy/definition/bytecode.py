"""What a function's bytecode says: its steps, and the variables that it writes to."""

import bisect
import dis
import functools
import inspect
import types
from collections import defaultdict
from collections.abc import Iterator

# These come and go with the layout of the lines, or with where a module was imported.
_PADDING = ("NOP", "EXTENDED_ARG", "PUSH_NULL")
_CHANGING_METHODS = {"add", "append", "appendleft", "clear", "discard", "extend", "fill", "insert"}
_CHANGING_METHODS |= {"move_to_end", "pop", "popitem", "popleft", "remove", "setdefault", "update"}
_CONSTRUCTORS = ("__init__", "__post_init__")


def code_parts(code: types.CodeType) -> Iterator[types.CodeType]:
    """The code, and that of the functions and comprehensions within it."""
    yield code
    for constant in code.co_consts:
        if inspect.iscode(constant):
            yield from code_parts(constant)


@functools.lru_cache(maxsize=1024)  # each run reads its bot's code, and `dis` is slow
def instructions_of(code: types.CodeType) -> list[dis.Instruction]:
    """Its own, and those of the functions and comprehensions within it."""
    return [step for part in code_parts(code) for step in dis.get_instructions(part)]


def steps_of(code: types.CodeType) -> list[object]:
    """Its arguments and instructions, without line numbers, comments or docstring."""
    bytecode = dis.Bytecode(code)
    steps = [step for step in bytecode if step.opname not in _PADDING]
    offsets = [step.offset for step in steps]

    def argument(step: dis.Instruction) -> object:
        return (
            bisect.bisect_left(offsets, step.argval) if step.opcode in dis.hasjrel else step.argval
        )

    handlers = [
        [bisect.bisect_left(offsets, offset) for offset in (entry.start, entry.end, entry.target)]
        for entry in bytecode.exception_entries  # type: ignore[attr-defined]
    ]
    return [
        code.co_varnames[: code.co_argcount + code.co_kwonlyargcount],
        [(step.opname.replace("LOAD_METHOD", "LOAD_ATTR"), argument(step)) for step in steps],
        [(start, end, target) for start, end, target in handlers if start < end],
    ]


class Writes:
    """The names to which some functions assign, and those whose contents they change."""

    def __init__(self, functions: list[types.FunctionType]) -> None:
        self.assigned: set[str] = set()
        self.assigned_on_self: set[str] = set()  # which leaves a class's value as it is
        self.changed: set[str] = set()
        for function in functions:
            for code in code_parts(function.__code__):
                self._read(
                    code, has_defaults=bool(function.__defaults__ or function.__kwdefaults__)
                )

    def _read(self, code: types.CodeType, has_defaults: bool) -> None:
        for step, names in _with_names(code, has_defaults):
            action, name = step.opname, step.argval
            is_method = action in ("LOAD_ATTR", "LOAD_METHOD") and name in _CHANGING_METHODS
            if is_method or action in ("STORE_SUBSCR", "DELETE_SUBSCR", "STORE_SLICE"):
                self.changed.update(names)
            elif action == "STORE_ATTR" and names in (["self"], ["self", name]):
                if code.co_name not in _CONSTRUCTORS:
                    self.assigned_on_self.add(name)
            elif action in ("STORE_ATTR", "STORE_GLOBAL") or (
                action == "STORE_DEREF" and name in code.co_freevars
            ):
                self.assigned.add(name)


@functools.lru_cache(maxsize=1024)
def _with_names(
    code: types.CodeType, has_defaults: bool
) -> list[tuple[dis.Instruction, list[str]]]:
    """Each step, with the names of what it acts on: `self` and `cache` in `self.cache[key] = 1`.

    Those begin where the step does in the source. After `known = CACHE`, `known` gives `CACHE`.
    """
    found = []
    by_place: dict[object, list[str]] = defaultdict(list)
    aliases: dict[str, list[str]] = {}
    just_loaded: list[str] = []
    second: list[str] = []  # from Python 3.13 a step may load a second local, which has no place

    def meant(local: str) -> list[str]:
        return aliases.get(local, [local] if has_defaults or local == "self" else [])

    for step in dis.get_instructions(code):
        action, name, place = step.opname, step.argval, step.positions
        names = by_place[place and (place.lineno, place.col_offset)]
        found.append((step, list(names or second)))
        if action in ("STORE_FAST", "STORE_DEREF"):
            aliases[name] = just_loaded
        just_loaded = []
        if action in ("LOAD_GLOBAL", "LOAD_ATTR"):
            names += (just_loaded := [name])
        elif action == "LOAD_DEREF":
            names += aliases.get(name, [name])
        elif "LOAD_FAST" in action and isinstance(name, tuple):
            names += meant(name[0]) if action.startswith("LOAD") else []
            second = meant(name[1])
        elif "LOAD_FAST" in action:
            names += meant(name)
    return found
