"""Classify the text of a cell: a box, a sum, another label, or perhaps a name."""

import enum
import functools
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from yatzy_sim.errors import InputError, InputTypeError, within
from yatzy_sim.real_games.sheets.cell_values import is_ditto, points_in
from yatzy_sim.rules import Rules
from yatzy_sim.rules.limits import MAX_NAME_LENGTH
from yatzy_sim.rules.names import box_index, boxes_called, meanings_of
from yatzy_sim.support.arguments import brief, standard_spelling
from yatzy_sim.support.spelling import plain_words, spellings, split_words

_HAS_A_WORD = re.compile(r"[^\W\d_]|[⚀-⚅#]")
_REFERS_TO_CELLS = re.compile(r"=.*([A-Z]\$?\d|…)")
_ORDINAL = re.compile(r"\d+(st|nd|rd|th|e|de|ste|er|o)")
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
# What a label in `names=` may mean, besides a box.
_OWN_KINDS = {
    "total": Kind.TOTAL,
    "upper_total": Kind.SUBTOTAL,
    "upper_bonus": Kind.BONUS,
    "extra_bonus": Kind.EXTRA_BONUS,
    "player": Kind.PLAYER,
    "game": Kind.GAME,
}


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


def is_heading(text: str) -> bool:
    """Whether a text that stands where a name could is a word such as "Average"."""
    return listed_kind(text) in (Kind.TOTAL, Kind.STATISTIC, Kind.NOTE)


@functools.lru_cache(maxsize=4096)
def is_day(text: str) -> bool:
    """Such as "Saturday night"."""
    return not _lists("words")["day"].isdisjoint(words_in(text))


@functools.lru_cache(maxsize=4096)
def is_outcome(text: str) -> bool:
    """Such as "won" or "2nd place"."""
    words, known = plain_words(text), _lists("words")["outcome"]
    return bool(words) and all(word in known or _ORDINAL.fullmatch(word) for word in words)


def words_in(label: str) -> list[str]:
    return split_words(re.sub(r"[^\w']", " ", label))


class Labels(dict[str, Label]):
    """The label that each text is under some rules, worked out when it is first asked for."""

    def __init__(self, rules: Rules, names: Mapping[str, str]) -> None:
        self.rules, points = rules, rules.compiled.tables.points
        self.possible_points = [
            set(points[:, :, x].ravel().tolist()) for x in range(points.shape[2])
        ]
        self._own = _own_labels(rules, names)  # by spelling
        self._names, self._used = list(names), set[str]()

    def __missing__(self, text: str) -> Label:
        self[text] = label = self._own_label(text) or self._read(text)
        return label

    def unused_names(self) -> list[str]:
        """The labels of `names=` that no cell has had."""
        return [name for name in self._names if self._used.isdisjoint(spellings(name))]

    def is_name(self, text: str) -> bool:
        """Whether it may be a player's name. Numbers are left out, although they may be names."""
        if not text or _REFERS_TO_CELLS.match(text) or is_heading(text) or is_ditto(text):
            return False
        is_points = points_in(text) is not None and not text.isalpha()  # a player may be "X"
        return not is_points and self[text].kind is not Kind.ONE_GAME

    def name_count(self, texts: Sequence[str]) -> int:
        """How many of a row's texts may be names. None are if most are weekdays or outcomes."""
        names = list(filter(self.is_name, texts))
        is_short_name = len(set(names)) == 1 and len(names[0]) <= 3 and names[0].istitle()  # "Sun"
        others = max(sum(map(is_day, names)), sum(map(is_outcome, names)))
        if not names or (2 * others > len(names) and not is_short_name):
            return 0
        return len(names) + sum(map(is_ditto, texts))

    def is_game_number(self, heading: str) -> bool:
        """Whether it surely heads the games' numbers. "Round" and "No" may count turns."""
        says_game = not _lists("words")["game"].isdisjoint(words_in(heading))
        return self[heading].kind is Kind.GAME and (says_game or bool(self._own_label(heading)))

    def _own_label(self, text: str) -> Label | None:
        if not self._own or len(text) > MAX_NAME_LENGTH:
            return None
        for form in _shorter_forms(text):
            if matching := spellings(form) & self._own.keys():
                self._used |= matching
                return self._own[min(matching)]
            if boxes_called(form, self.rules.box_names):
                break  # "Les 2" stays the twos, whatever "Les" means
        return None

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


def _own_labels(rules: Rules, names: Mapping[str, str]) -> dict[str, Label]:
    if not isinstance(names, Mapping):
        raise InputTypeError(
            f"names must be a dict such as {{'Triple': 'three_of_a_kind'}}, not {brief(names)}"
        )
    own: dict[str, Label] = {}
    for name, meaning in names.items():
        with within(f"names[{brief(name)}]"):
            if not isinstance(name, str) or not _HAS_A_WORD.search(name):
                raise InputError("a label must be text with a letter in it")
            kind = _OWN_KINDS.get(standard_spelling(meaning, "a label's meaning"))
            if kind is None or meaning in rules.box_names:
                label = Label(Kind.BOX, (box_index(meaning, rules.box_names),))
            else:
                label = Label(kind)
            if any(own.setdefault(spelling, label) != label for spelling in spellings(name)):
                raise InputError("the same label has another meaning already")
    return own


def _shorter_forms(text: str) -> Iterator[str]:
    yield text
    for aside in _ASIDES:
        shorter = aside.sub("", text).strip()
        if shorter != text and _HAS_A_WORD.search(shorter):
            yield (text := shorter)
    if re.fullmatch(r"# ?\d+", text):
        yield "#"


def _kind_by_words(text: str) -> Kind:
    words, lists = words_in(text), _lists("words")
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
