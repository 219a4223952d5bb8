"""Load a bot from a user's `.py` file or rule card."""

import ast
import contextlib
import importlib.util
import re
import sys
import types
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from yatzy_sim.errors import InputError, is_users_file
from yatzy_sim.policy.base import Bot
from yatzy_sim.policy.bot_errors import raised
from yatzy_sim.policy.definition.equality import same_state
from yatzy_sim.rule_cards import RuleCard
from yatzy_sim.rule_cards.reading import text_in
from yatzy_sim.support.arguments import unknown, warn_caller
from yatzy_sim.support.files import as_path, reporting

_PYTHON_FILE = re.compile(r"(?P<path>.*\.py)(?::(?P<name>\w+))?", re.IGNORECASE | re.DOTALL)


class NoBotError(InputError):
    """A file runs, but has no bot in it."""


class SeveralBotsWarning(UserWarning):
    """A file's bot extends another one in that file, which could have played too."""


def is_card_file(text: str) -> bool:
    return text.lower().endswith((".txt", ".md"))


def is_bot_file(text: str) -> bool:
    return is_card_file(text) or bool(_PYTHON_FILE.fullmatch(text))


def bot_in_file(text: str) -> tuple[Any, str]:
    """The bot or its class in "card.txt", "file.py" or "file.py:Name", and a label for it."""
    if is_card_file(text):
        return RuleCard(text=text_in(as_path(text))), as_path(text).stem
    parts = _PYTHON_FILE.fullmatch(text)
    assert parts is not None
    path, name = as_path(parts["path"]), parts["name"]
    module = _run(path)
    bots = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, Bot) or (isinstance(value, type) and issubclass(value, Bot))
    }
    own = {key: value for key, value in bots.items() if value.__module__ == module.__name__}
    if name is None:
        return _only_bot(path, own), path.stem
    if name not in bots:
        raise unknown(f"bot class in {path}:", name, own)
    return bots[name], f"{path.stem}:{name}" if set(own) - {name} else path.stem


def _only_bot(path: Path, own: dict[str, Any]) -> Any:
    if not own:
        raise NoBotError(
            f"{path.name} has no bot. Write a subclass of ys.Player that has keep and choose"
        )
    classes = {value: key for key, value in own.items() if isinstance(value, type)}
    bases = {base for cls in classes for base in cls.__mro__[1:] if base in classes}
    choices: dict[str, Any] = {key: cls for cls, key in classes.items() if cls not in bases}
    for key, bot in own.items():
        if isinstance(bot, Bot) and not (type(bot) in choices.values() and _has_defaults(bot)):
            choices[key] = bot
    if len(choices) > 1:
        raise InputError(
            f"say which bot to use, as in {path.name}:{next(iter(choices))}. "
            f"It has: {', '.join(choices)}"
        )
    ((name, bot),) = choices.items()
    if whole := [classes[base] for base in bases if _has_both_methods(base)]:
        extends = f"{name}, which extends {', '.join(sorted(whole))}"
        warn_caller(SeveralBotsWarning(f"the bot of {path.name} is taken to be {extends}"))
    return bot


def _has_defaults(bot: Bot) -> bool:
    with contextlib.suppress(Exception):
        return same_state(bot, type(bot)())
    return False


def _has_both_methods(cls: Any) -> bool:
    return not any(x.__module__ == Bot.__module__ for x in (cls.keep, cls.choose))


def _run(path: Path) -> types.ModuleType:
    with reporting("read", path):
        source = path.read_bytes()
    module = types.ModuleType("yatzy_sim_user_" + re.sub(r"\W", "_", path.stem))
    module.__file__ = str(path)
    with _importing_from(path.resolve().parent, module):
        try:
            tree = ast.parse(source, str(path))
            exec(compile(tree, str(path), "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            raise raised(path.stem, "py", error, "") from error
    for name in _imported_in_functions(tree):
        if other := _namesake(path.resolve().parent, name):
            raise InputError(
                f"{path.name} imports {name} within a function, and there it would get {other}, "
                "not the one beside it. Move that import to the top of the file"
            )
    return module


def _imported_in_functions(tree: ast.Module) -> list[str]:
    functions = [x for x in ast.walk(tree) if isinstance(x, ast.FunctionDef)]
    nodes = [node for function in functions for node in ast.walk(function)]
    names = [alias.name for x in nodes if isinstance(x, ast.Import) for alias in x.names]
    names += [x.module for x in nodes if isinstance(x, ast.ImportFrom) and x.module]
    return [name.partition(".")[0] for name in names]


def _namesake(folder: Path, name: str) -> str | None:
    """The user's file that `import name` would give in place of a module in `folder`."""
    beside = PathFinder.find_spec(name, [str(folder)])
    if name == "__main__" or beside is None or beside.origin is None:
        return None
    if name in sys.modules:
        file = getattr(sys.modules[name], "__file__", None)
    else:
        found = importlib.util.find_spec(name)
        file = found.origin if found and found.has_location else None
    if file and is_users_file(file) and Path(file).resolve() != Path(beside.origin).resolve():
        return file
    return None


@contextlib.contextmanager
def _importing_from(folder: Path, module: types.ModuleType) -> Iterator[None]:
    """Import as under `python file.py`, then forget the file and the modules beside it.

    So another folder's helper of the same name is read anew, and workers are sent all that code.
    A helper of that name that is already imported is set aside meanwhile.
    """
    taken = {name for name in list(sys.modules) if "." not in name and _namesake(folder, name)}
    aside = {x: sys.modules.pop(x) for x in list(sys.modules) if x.partition(".")[0] in taken}
    known, entry = set(sys.modules), str(folder)
    sys.modules[module.__name__] = module  # dataclasses look it up while it runs
    sys.path.insert(0, entry)
    try:
        yield
    finally:
        with contextlib.suppress(ValueError):
            sys.path.remove(entry)
        if entry not in sys.path:
            sys.path.append(entry)  # for imports within its methods
        new = set(sys.modules) - known
        beside = {name for name in new if "." not in name and _lies_in(folder, name)}
        for name in new:
            if name.partition(".")[0] in {*beside, module.__name__}:
                del sys.modules[name]
        sys.modules.update(aside)


def _lies_in(folder: Path, name: str) -> bool:
    module = sys.modules[name]
    places = [getattr(module, "__file__", None) or "", *getattr(module, "__path__", ())]
    return any(Path(place).parent == folder for place in places)
