"""What all contests share: bots that each have a label of their own, and the printed report."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from typing import TYPE_CHECKING, Any, NamedTuple

from yatzy_sim.bots.catalog import BotLike, as_bot
from yatzy_sim.errors import InputError, InputTypeError
from yatzy_sim.plots.chart import Chart, Title
from yatzy_sim.plots.labels import facts_of
from yatzy_sim.policy.base import Bot
from yatzy_sim.policy.definition.constructor import parameters_of
from yatzy_sim.policy.definition.equality import differing_attributes, same_state
from yatzy_sim.policy.definition.labels import as_data
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.rules import Card, Rules
from yatzy_sim.support.arguments import brief, unknown
from yatzy_sim.support.display import Shown, View

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Bots = Iterable[BotLike] | Mapping[str, BotLike]


class Entry(NamedTuple):
    """One bot in a contest. A file holds no code, so a loaded entry has no bots."""

    label: str
    own_label: str
    parameters: dict[str, Any]
    given: Bot | None = None
    as_played: Bot | None = None


class Contest(Shown):
    """What a contest returns. A subclass says what was played, and what its report shows."""

    def __init__(self, rules: Rules, entries: list[Entry], games: int, seed: int | None) -> None:
        self.rules, self.games, self.seed = rules, games, seed
        self._entries, self._labels = entries, [entry.label for entry in entries]

    @property
    def _played(self) -> str:
        """Such as "1,000 matches"."""
        raise NotImplementedError

    def _report(self) -> tuple[dict[str, str], pd.DataFrame]:
        """The facts and the table to print."""
        raise NotImplementedError

    def _view_(self) -> View:
        facts, table = self._report()
        title = f"{self.rules.title}, {self._played}, seed {self.seed}"
        return View(title, facts | _duplicate_label_notes(self._entries), table)

    def _chart(self, ax: Axes | None, title: Title, bots: str = "") -> Chart:
        return Chart(ax, title, facts_of(self.rules, self._played, bots))


def line_up(
    rules: Rules, starts: Sequence[Card], bots: Bots, call: str, fewest: int, most: int
) -> tuple[list[PreparedBot], list[Entry]]:
    """Prepare and label the bots. A label that is taken gets " #2", " #3" and so on.

    `starts` has one card for bots that play alone, and several for bots that share a table.
    """
    if isinstance(bots, str | Set) or not isinstance(bots, Iterable):
        raise InputTypeError(f"{call} needs a list of bots or {{label: bot}}, not {brief(bots)}")
    if isinstance(bots, Mapping):
        given = [(str(label), as_bot(bot)) for label, bot in bots.items()]
    else:
        given = [(str(bot.label), bot) for bot in map(as_bot, bots)]
    if not fewest <= len(given) <= most:
        wanted = f"{fewest} to {most}" if fewest < most else most
        raise InputError(f"{call} needs {wanted} bots, but got {len(given) or 'none'}")
    labelled: dict[str, Bot] = {}
    for label, bot in given:
        choices = (label, *(f"{label} #{copy}" for copy in range(2, len(given) + 1)))
        labelled[next(choice for choice in choices if choice not in labelled)] = bot
    prepared_bots = [PreparedBot(bot, rules, label, starts) for label, bot in labelled.items()]
    return prepared_bots, [
        Entry(prepared.label, str(bot.label), prepared.parameters, bot, prepared.unprepared)
        for prepared, bot in zip(prepared_bots, labelled.values(), strict=True)
    ]


def without_number(label: str) -> str:
    return re.sub(r" #\d+$", "", label)


def place_of(
    wanted: object,
    entries: list[Entry],
    plays_like: Callable[[Bot, int], bool] = lambda *_: True,
) -> int:
    """The index of a label or a bot. `plays_like(bot, index)` confirms a loaded entry."""
    labels = [entry.label for entry in entries]
    if not isinstance(wanted, Bot | type):
        if str(wanted) not in labels:
            raise unknown("label", str(wanted), labels)
        return labels.index(str(wanted))
    bot = as_bot(wanted)

    def matches(place: int, entry: Entry) -> bool:
        if entry.as_played is not None:
            return same_state(entry.as_played, bot)
        stored, given = (as_data(x) for x in (entry.parameters, parameters_of(bot)))
        same_class = entry.own_label.partition("(")[0] == str(bot.label).partition("(")[0]
        return same_class and not _difference(stored, given) and plays_like(bot, place)

    places = [place for place, entry in enumerate(entries) if entry.given is bot]
    places = places or [place for place, entry in enumerate(entries) if matches(place, entry)]
    if len(places) == 1:
        return places[0]
    problem = "matches more than one row" if places else "is none of the bots that played"
    choices = ", ".join(repr(labels[place]) for place in places or range(len(labels)))
    raise InputError(f"this {bot.label} {problem}. Give one of the labels {choices}")


def same_bot(a: Entry, b: Entry) -> bool:
    if a.as_played is not None:
        return same_state(a.as_played, b.as_played)
    return a.own_label == b.own_label and not _difference(a.parameters, b.parameters)


def _duplicate_label_notes(entries: list[Entry]) -> dict[str, str]:
    """For each label that was given a number, how its bot differs from the first of that label."""
    by_label, notes = {entry.label: entry for entry in entries}, {}
    for entry in entries:
        first = by_label.get(without_number(entry.label), entry)
        note = _difference(first.parameters, entry.parameters)
        a, b = first.as_played, entry.as_played
        if not note and type(a) is not type(b):
            note = "another class"
        elif not note and (names := differing_attributes(a, b)):
            note = f"another self.{names[0]}"
        if note:
            notes[entry.label] = note
    return notes


def _difference(first: Any, other: Any, path: str = "") -> str:
    """The first place at which stored parameters differ, as in "weights[11]: 5, not 0"."""
    if json.dumps(first) == json.dumps(other):
        return ""
    keys: Iterable[Any] = ()
    if isinstance(first, dict) and isinstance(other, dict) and list(first) == list(other):
        keys = first
    elif isinstance(first, list) and isinstance(other, list) and len(first) == len(other):
        keys = range(len(first))
    inner = (_difference(first[k], other[k], f"{path}[{k!r}]" if path else k) for k in keys)
    whole = f"{path or 'its parameters'}: {brief(other)}, not {brief(first)}"
    return next(filter(None, inner), whole)
