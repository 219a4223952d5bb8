"""Play one file's bot, in a process of its own. `python -m` runs this with a scratch folder."""

import faulthandler
import json
import os
import pickle
import sys
import warnings
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

from yatzy_sim.bots.catalog import as_bot
from yatzy_sim.bots.files import NoBotError
from yatzy_sim.errors import IllegalMoveError, YatzyError, causes, is_users_file, user_steps
from yatzy_sim.study.simulate import simulate

ORDER, RESULT, ROW, STACK = "order.pickle", "result.parquet", "row.json", "stack.txt"


class _LibrariesFirst:
    """Finds a standard or installed module before a student's file of the same name."""

    def __init__(self) -> None:
        self._folders = [entry for entry in sys.path if not is_users_file(entry + os.sep)]

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, self._folders) if path is None else None


def main(scratch: Path) -> None:
    rules, file, games, seconds, seed = pickle.loads((scratch / ORDER).read_bytes())
    # Its watchdog needs no GIL, so it also ends a bot that is stuck in compiled code.
    stack = (scratch / STACK).open("w")
    faulthandler.enable(stack)
    faulthandler.dump_traceback_later(seconds, file=stack, exit=True)
    sys.argv, sys.dont_write_bytecode = [str(file)], True
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _LibrariesFirst())
    with warnings.catch_warnings(record=True) as caught:
        try:
            options: dict[str, Any] = {"workers": 1, "keep_games": False, "progress": False}
            result = simulate(rules, as_bot(str(file)), games=games, seed=seed, **options)
            faulthandler.cancel_dump_traceback_later()
            result.save(scratch / RESULT)
            ours = [w for w in caught if w.category.__module__.startswith("yatzy_sim.")]
            row = "ok", "\n".join(str(warning.message) for warning in ours)
        except BaseException as error:
            faulthandler.cancel_dump_traceback_later()
            row = _status(error), _message(error).replace(f"{file.parent}{os.sep}", "")
    (scratch / ROW).write_text(json.dumps(row))
    os._exit(0)  # the bot's own threads must not keep the process alive


def _status(error: BaseException) -> str:
    if isinstance(error, NoBotError):
        return "no bot"
    return "illegal move" if isinstance(error, IllegalMoveError) else "error"


def _message(error: BaseException) -> str:
    cause = causes(error)[-1]
    text = str(error) if isinstance(error, YatzyError) else f"{type(error).__name__}: {error}"
    if isinstance(cause, SystemExit):
        text = "it called sys.exit"
    elif isinstance(cause, EOFError) and "reading a line" in str(cause):
        text = "it called input(), and nobody is there to answer"
    places = [(step.tb_frame.f_code.co_filename, step.tb_lineno) for step in user_steps(error)]
    if isinstance(cause, SyntaxError) and cause.filename and cause.lineno:
        places.append((cause.filename, cause.lineno))
        text = f"{type(cause).__name__}: {cause.msg}"
    return "".join(f"{Path(file).name}, line {line}: " for file, line in places[-1:]) + text.strip()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
