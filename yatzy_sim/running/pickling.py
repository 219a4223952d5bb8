"""Pickle bots for other processes, and their errors for the way back."""

import contextlib
import functools
import io
import marshal
import pickle
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, NoReturn, Self

import tblib

from yatzy_sim.errors import BotTypeError, YatzyError, causes, is_users_file, user_steps
from yatzy_sim.policy.definition.copies import MODULE_GENERATORS
from yatzy_sim.support.locks import ModuleLock

_CachedFunction = type(functools.cache(len))

_packing = ModuleLock()  # cloudpickle has one list of modules for all threads


def pack(jobs: object, *, with_modules: bool = False) -> bytes:
    """Pickle the jobs. `with_modules` pickles the user's own modules by value, not by name."""
    import cloudpickle

    def travels_whole(function: Any) -> bool:
        module = getattr(function, "__module__", None)
        is_sent = module in ("__main__", *cloudpickle.list_registry_pickle_by_value())
        return is_sent or module not in sys.modules or "<locals>" in function.__qualname__

    class Packer(cloudpickle.Pickler):
        def reducer_override(self, value: Any) -> Any:
            # cloudpickle drops the file names of code, which a bot's traceback needs.
            if isinstance(value, types.CodeType):
                return marshal.loads, (marshal.dumps(value),)
            # It would travel by name, and a worker may know older code under that name.
            if isinstance(value, _CachedFunction) and travels_whole(value):
                return _cached, (value.__wrapped__, value.cache_parameters())
            # `from random import choice` must reach the worker's own generator, which is seeded.
            for place, generator in enumerate(MODULE_GENERATORS):
                if value is generator:
                    return _module_generator, (place,)
            recipe = super().reducer_override(value)
            if isinstance(value, type) and recipe is not NotImplemented and len(recipe) == 6:
                return *recipe[:5], functools.partial(_renew_class, recipe[5], set(vars(value)))
            return recipe

    file = io.BytesIO()
    try:
        with _packing, _sending_modules() if with_modules else contextlib.nullcontext():
            Packer(file).dump(jobs)
    except Exception as error:
        raise BotTypeError(
            f"the bot cannot be sent to workers: {type(error).__name__}: {error}"
        ) from error
    return file.getvalue()


@contextlib.contextmanager
def _sending_modules() -> Iterator[None]:
    import cloudpickle

    already = cloudpickle.list_registry_pickle_by_value()
    with contextlib.ExitStack() as registered:
        for name, module in list(sys.modules.items()):
            file = vars(module).get("__file__") if isinstance(module, types.ModuleType) else None
            if file and is_users_file(file) and module.__name__ == name and name not in already:
                cloudpickle.register_pickle_by_value(module)
                registered.callback(cloudpickle.unregister_pickle_by_value, module)
        yield


def _module_generator(place: int) -> Any:
    return MODULE_GENERATORS[place]


def _cached(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    return functools.lru_cache(**options)(function)


def _renew_class(set_state: Callable[..., Any], names: set[str], cls: type, state: Any) -> None:
    """Unpickle a class and delete its stale members, which cloudpickle leaves on a worker."""
    set_state(cls, state)
    for name in set(vars(cls)) - names:
        if not (name.startswith("__") and name.endswith("__")) or callable(vars(cls)[name]):
            delattr(cls, name)


def unpack(payload: bytes) -> Any:
    try:
        return pickle.loads(payload)
    except Exception as error:
        raise BotTypeError(
            f"a worker cannot load the bot: {type(error).__name__}: {error}. "
            "Modules that the bot uses must be installed on every worker"
        ) from error


class WorkerTraceback(Exception):
    """Stands in for a bot's own exception, which may not survive pickling."""


class PickledError(NamedTuple):
    """A worker's error, with the lines of the user's code that it passed through."""

    kind: type[YatzyError]
    message: str
    steps: tblib.Traceback | None
    cause: str | None

    @classmethod
    def of(cls, error: YatzyError) -> Self:
        cause = (chain := causes(error))[-1]
        steps = next((x for x in reversed(chain) if user_steps(x)), cause).__traceback__
        text = None if isinstance(cause, YatzyError) else f"{type(cause).__name__}: {cause}"
        return cls(type(error), str(error), steps and tblib.Traceback(steps), text)

    def raise_here(self) -> NoReturn:
        """Raise it with the worker's traceback. Only this process has a notebook's source lines."""
        steps = self.steps and self.steps.as_traceback()
        if self.cause is None:
            raise self.kind(self.message).with_traceback(steps)
        raise self.kind(self.message) from WorkerTraceback(self.cause).with_traceback(steps)
