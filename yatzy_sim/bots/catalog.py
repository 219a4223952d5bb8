"""Find built-in bots by name, and accept a bot however it is given."""

import dataclasses
from typing import Any

from yatzy_sim.errors import InputTypeError
from yatzy_sim.policy.base import Bot
from yatzy_sim.policy.parameters import class_label, is_built_in
from yatzy_sim.rules import RulesLike, variant
from yatzy_sim.support.arguments import brief, one_of

BotLike = Bot | type[Bot] | str


def built_in_bots() -> dict[str, type[Bot]]:
    """Every public `Bot` class that this package's `__init__` has imported."""
    found, unvisited = {}, [Bot]
    while unvisited:
        cls = unvisited.pop()
        unvisited += cls.__subclasses__()
        if is_built_in(cls) and not cls.__name__.startswith("_"):
            found[class_label(cls)] = cls
    return dict(sorted(found.items()))


def bot(name: str, /, **parameters: Any) -> Any:
    """The built-in bot of that name, with these parameters."""
    classes = built_in_bots()
    return classes[one_of(name, classes, "bot")](**parameters)


def list_bots(rules: RulesLike | None = None) -> list[str]:
    """The built-in bots that need no parameter and, if rules are given, can play them."""
    chosen = None if rules is None else variant(rules)
    return [
        name
        for name, cls in built_in_bots().items()
        if cls._listed_ and not _needs_parameters(cls) and (chosen is None or cls._suits_(chosen))
    ]


def _needs_parameters(cls: Any) -> bool:
    fields = dataclasses.fields(cls)
    return any(f.default is f.default_factory is dataclasses.MISSING for f in fields)


def as_bot(given: object) -> Bot:
    if isinstance(given, Bot):
        return given
    if isinstance(given, str):
        return bot(given)
    if isinstance(given, type) and issubclass(given, Bot):
        return given()
    raise InputTypeError(
        f"a bot is an instance of a subclass of Bot, or a built-in bot's name, not {brief(given)}"
    )
