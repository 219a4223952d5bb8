"""Carry bots to other processes, and their errors back."""

import io
import marshal
import pickle
import sys
import traceback
import types
from typing import Any, NamedTuple, NoReturn, Self

from yatzy_sim.errors import BotTypeError, YatzyError, causes


def pack(jobs: object) -> bytes:
    import cloudpickle

    class Packer(cloudpickle.Pickler):
        def reducer_override(self, value: object) -> Any:
            # cloudpickle drops the file names of code, which a bot's traceback needs.
            if isinstance(value, types.CodeType):
                return marshal.loads, (marshal.dumps(value),)
            return super().reducer_override(value)

    file = io.BytesIO()
    try:
        Packer(file).dump(jobs)
    except Exception as error:
        raise BotTypeError(
            f"the bot cannot be sent to workers: {type(error).__name__}: {error}"
        ) from error
    return file.getvalue()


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


class CarriedError(NamedTuple):
    kind: type[YatzyError]
    message: str
    frames: list[tuple[str, int, str]]
    cause: str | None

    @classmethod
    def of(cls, error: YatzyError) -> Self:
        cause = (chain := causes(error))[-1]
        stack = [frame for link in chain for frame in traceback.extract_tb(link.__traceback__)]
        frames = [(frame.filename, frame.lineno or 0, frame.name) for frame in stack]
        text = None if isinstance(cause, YatzyError) else f"{type(cause).__name__}: {cause}"
        return cls(type(error), str(error), frames, text)

    def raise_here(self) -> NoReturn:
        """Source lines are looked up on this side, which alone has a notebook's cells."""
        steps = None
        for file, line, function in reversed(self.frames):
            # A traceback needs real frames, and only running code makes one.
            code = compile("frame()", file, "eval").replace(co_name=function, co_firstlineno=line)
            steps = types.TracebackType(steps, eval(code, {"frame": sys._getframe}), -1, line)
        if self.cause is None:
            raise self.kind(self.message).with_traceback(steps)
        raise self.kind(self.message) from WorkerTraceback(self.cause).with_traceback(steps)
