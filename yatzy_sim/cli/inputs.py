"""Turn what is typed on the command line into bots, cards and executors."""

import ast
import contextlib
import re
import sys
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from yatzy_sim.bots.catalog import built_in_bots
from yatzy_sim.bots.rule_card import RuleCard
from yatzy_sim.bots.rule_card.reading import text_in
from yatzy_sim.errors import InputError, YatzyError
from yatzy_sim.policy.base import Bot
from yatzy_sim.policy.faults import raised
from yatzy_sim.policy.variations import Variations
from yatzy_sim.rules import Card
from yatzy_sim.rules.card_text import card_entries
from yatzy_sim.support.arguments import brief, one_of, unknown
from yatzy_sim.support.files import as_path, reporting

_BOT = re.compile(r"(?P<name>.*?)(?:\((?P<parameters>[^/\\]*)\))?", re.DOTALL)
_FILE = re.compile(r"(?P<path>.*\.py)(?::(?P<name>\w+))?", re.IGNORECASE)


def parse_bot(text: str) -> Bot:
    """`rule_card`, `target(score=300)`, `card.txt`, `my_bot.py:MyBot` or `…:MyBot(limit=4)`."""
    if text.strip().lower().endswith((".txt", ".md")):
        return RuleCard(text=text_in(as_path(text.strip())))
    parts = _BOT.fullmatch(text.strip())
    assert parts is not None
    parameters = _parameters(parts["parameters"] or "")
    if file := _FILE.fullmatch(parts["name"]):
        found = _from_file(as_path(file["path"]), file["name"])
    else:
        found = built_in_bots()[one_of(parts["name"], built_in_bots(), "bot")]
    try:
        if isinstance(found, Bot):
            return Variations(found).bot(parameters) if parameters else found
        return found(**parameters)
    except YatzyError:
        raise
    except Exception as error:
        kind = type(found) if isinstance(found, Bot) else found
        raise raised(kind.__name__, "__init__", error, "") from error


def _parameters(text: str) -> dict[str, Any]:
    with contextlib.suppress(SyntaxError, ValueError, RecursionError):
        call = ast.parse(f"bot({text})", mode="eval").body
        if isinstance(call, ast.Call) and not call.args:
            return {str(word.arg): ast.literal_eval(word.value) for word in call.keywords}
    raise InputError(f"write a bot's parameters as in target(score=300), not {brief(text)}")


def _from_file(path: Path, name: str | None) -> Any:
    with reporting("read", path):
        source = path.read_bytes()
    module = types.ModuleType(f"yatzy_sim_user_{path.stem}")
    module.__file__ = str(path)
    sys.path.insert(0, str(path.resolve().parent))  # as `python my_bot.py` would
    # Dataclasses look the module up while it runs. Unregistered afterwards, its classes are sent
    # whole to workers, which do not have the file.
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, str(path), "exec"), vars(module))
    except Exception as error:
        raise raised(path.stem, "py", error, "") from error
    finally:
        del sys.modules[module.__name__]
    bots = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, Bot) or (isinstance(value, type) and issubclass(value, Bot))
    }
    own = [key for key, value in bots.items() if value.__module__ == module.__name__]
    if name is None and len(own) != 1:
        raise InputError(f"say which bot to use, as in {path}:MyBot. It has: {', '.join(own)}")
    if name is not None and name not in bots:
        raise unknown(f"bot class in {path}:", name, own)
    return bots[name or own[0]]


def parse_card(rules: str, texts: list[str] | None, extra_bonuses: int) -> Card:
    """From entries such as "sixes=18, full house=25"."""
    entries = card_entries(",".join(filter(str.strip, texts or [])))
    points = {box: parse_number(text, f"the points in {box}") for box, text in entries.items()}
    return Card(rules, points, extra_bonuses)


def parse_cards(
    rules: str, texts: list[str] | None, bonuses: list[int] | None, option: str, bonus_option: str
) -> list[Card] | None:
    """A card for each time that `option` was given, or None."""
    texts = texts or []
    if bonuses and len(bonuses) != len(texts):
        raise InputError(
            f"give {bonus_option} once for each {option}, or not at all. "
            f"There are {len(bonuses)} and {len(texts)}"
        )
    pairs = zip(texts, bonuses or [0] * len(texts), strict=True)
    return [parse_card(rules, [text], extra) for text, extra in pairs] or None


def parse_number(text: str, what: str) -> Any:
    """Also 1e6, 1_000_000 and 1,000,000. Whoever uses the number checks its range."""
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
        raise InputError(f"{what}: {text} may mean thousands or a fraction. Leave out the point")
    digits = text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            return kind(digits)
    raise InputError(f"{what} must be a whole number, not {brief(text)}")


@contextlib.contextmanager
def cluster(address: str | None) -> Iterator[Any]:
    """A client of the Dask scheduler at `address`, or None."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: install yatzy-sim's `dask` extra") from None
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        yield client
