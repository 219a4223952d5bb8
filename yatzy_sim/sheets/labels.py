"""What the text of a cell says, if it is a label."""

import enum
import functools
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from yatzy_sim.rules import Rules
from yatzy_sim.rules.limits import MAX_NAME_LENGTH
from yatzy_sim.rules.names import boxes_called, meanings_of
from yatzy_sim.support.spelling import plain_words, spellings

_HAS_A_WORD = re.compile(r"[^\W\d_]|[⚀-⚅#]")
_DATE = re.compile(r"\d{1,4}([-./:] ?\d{1,4}){1,2}\.?([ T][\d:.+Z ]+([AP]M)?)?")
# What stands beside a name: "Full House (25)", "Aces = 1", "Chance: sum", "Yatzy 50 p", "7. Pair".
_ASIDES = (
    re.compile(r"\(.*?\)|\[.*?\]|[*?]"),
    re.compile(r"(=|: | [-–—] ).*"),
    re.compile(r"[ #]*\d[\d\-+,]*( ?p\w*\.?)?$", re.IGNORECASE),
    re.compile(r"^(\d+[.)] |[^\w#]+)"),
)


class Kind(enum.StrEnum):
    """The first eight are also the lists under `labels` in words.toml."""

    TOTAL = enum.auto()  # a sum that may be the whole card's
    EXTRA_BONUS = enum.auto()
    PLAYER = enum.auto()
    GAME = enum.auto()
    DATE = enum.auto()
    RANK = enum.auto()
    NOTE = enum.auto()
    STATISTIC = enum.auto()
    SUBTOTAL = enum.auto()
    BONUS = enum.auto()
    BOX = enum.auto()
    FOREIGN_BOX = enum.auto()  # of other rules
    ONE_GAME = enum.auto()  # such as "Game 2", or a date
    UNKNOWN = enum.auto()


SUMS = (Kind.TOTAL, Kind.SUBTOTAL, Kind.BONUS, Kind.EXTRA_BONUS)


class Label(NamedTuple):
    kind: Kind
    boxes: tuple[int, ...] = ()  # the places of those that it fits


@functools.cache
def _lists(table: str) -> dict[str, set[str]]:
    lists = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))[table]
    return {name: {x for word in words for x in spellings(word)} for name, words in lists.items()}


@functools.lru_cache(maxsize=4096)
def listed_kind(text: str) -> Kind:
    """The kind of a text that is a listed label, letter for letter."""
    typed = spellings(text)
    return next((Kind(k) for k, known in _lists("labels").items() if typed & known), Kind.UNKNOWN)


class Labels(dict[str, Label]):
    """The label that each text is under some rules, worked out when it is first asked for."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def __missing__(self, text: str) -> Label:
        self[text] = label = self._read(text)
        return label

    def _read(self, text: str) -> Label:
        if _DATE.fullmatch(text):
            return Label(Kind.ONE_GAME)
        if len(text) > MAX_NAME_LENGTH or not _HAS_A_WORD.search(text):
            return Label(Kind.UNKNOWN)
        for form in _shorter_forms(text):
            if boxes := boxes_called(form, self.rules.box_names):
                # What follows the name may undo it, as in "Yahtzee: bonus".
                if form == text or _kind_by_words(text) is not Kind.EXTRA_BONUS:
                    return Label(Kind.BOX, boxes)
                return Label(Kind.EXTRA_BONUS)
            if meanings_of(form):
                return Label(Kind.FOREIGN_BOX)
            if (kind := listed_kind(form)) is not Kind.UNKNOWN:
                numbered = kind in (Kind.GAME, Kind.DATE) and re.search(r"\d", text)
                return Label(Kind.ONE_GAME if numbered else kind)
        return Label(_kind_by_words(text))


def _shorter_forms(text: str) -> Iterator[str]:
    yield text
    for aside in _ASIDES:
        shorter = aside.sub("", text).strip()
        if shorter != text and _HAS_A_WORD.search(shorter):
            yield (text := shorter)
    if re.fullmatch(r"# ?\d+", text):
        yield "#"


def _kind_by_words(text: str) -> Kind:
    words, lists = plain_words(re.sub(r"[^\w']", " ", text)), _lists("words")
    has = {name for name, known in lists.items() if known.intersection(words)}
    if any("yatzy" in meanings_of(word.removesuffix("s")) | meanings_of(word) for word in words):
        has.add("yatzy")
    if len(has & {"bonus", "extra", "yatzy"}) > 1:
        return Kind.EXTRA_BONUS
    if "bonus" in has:
        return Kind.BONUS if "sum" not in has or words[0] in lists["bonus"] else Kind.SUBTOTAL
    if "part" in has:
        return Kind.SUBTOTAL
    if "sum" in has:
        return Kind.TOTAL
    months = tuple(lists["month"])
    if any(word[0].isdigit() for word in words) and any(word.startswith(months) for word in words):
        return Kind.ONE_GAME
    return Kind.UNKNOWN
