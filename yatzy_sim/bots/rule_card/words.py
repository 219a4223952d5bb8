"""Text as a row of words, in which spellings that mean the same are the same."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence

from yatzy_sim.dice import FACES
from yatzy_sim.errors import InputError
from yatzy_sim.rules.names import UPPER_NAMES, box_index, boxes_called, defining_names

Words = tuple[str, ...]

NUMBERS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    *("nineteen", "twenty"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SAME = {
    **{word: str(number) for number, word in enumerate(NUMBERS)},
    **{word: str(10 * tens) for tens, word in enumerate(_TENS, 2)},
    **{name: f"{face}s" for face, name in zip(FACES, UPPER_NAMES, strict=True)},
    "towards": "toward",
    "&": "and",
}
_QUOTED = re.compile(r'("(?:[^"\\]|\\["\\])*"|“[^”]*”)')
_WORD = re.compile(r"[^\W_]+|(?<!\w)-(?=\d)|[^\s\w.;:!()*\-‐‑–—]")
_TENS_AND_UNITS = re.compile(rf"\b({'|'.join(_TENS)})[ -]({'|'.join(NUMBERS[1:10])})\b")
_JOINED = re.compile(r"['’‘`´]|(?<=\bre)-(?=roll)")
# A name with one of these could be taken for a part of the sentence around it.
_GRAMMAR = {"or", "and", "if", "is", "are", "for", "with", "the", "even", "keep", "take", "stop"}


def words_of(text: str) -> Words:
    """Case and punctuation are dropped, except commas. A quotation is one word, after a `"`."""
    found: list[str] = []
    for place, part in enumerate(_QUOTED.split(text)):
        if place % 2:
            found.append('"' + re.sub(r'\\(["\\])', r"\1", part[1:-1]))
            continue
        plain = unicodedata.normalize("NFKC", _JOINED.sub("", part.casefold()))
        plain = "".join(c for c in plain if unicodedata.category(c) != "Cf")
        plain = _TENS_AND_UNITS.sub(lambda m: _SAME[m[1]][0] + _SAME[m[2]], plain)
        found += [_SAME.get(word, word) for word in _WORD.findall(plain)]
    return tuple(found)


def bare(words: Words) -> Words:
    return tuple(word for word in words if word != ",")


def after(expected: Words, words: Words, place: int) -> int | None:
    """Where `expected` ends, if it stands at `place`. Commas do not count."""
    for word in expected:
        place = past_commas(words, place)
        if place == len(words) or words[place] != word:
            return None
        place += 1
    return place


def past_commas(words: Words, place: int) -> int:
    while place < len(words) and words[place] == ",":
        place += 1
    return place


def listed(words: Sequence[str], joiner: str) -> str:
    return f" {joiner} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


class BoxNames:
    """How the boxes are written. A name that could be misread stands in quotation marks."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        spelled = [words_of(name) for name in names]
        self._unquoted = {w: box for box, w in enumerate(spelled) if w and spelled.count(w) == 1}
        self._plain = {
            words: box
            for words, box in self._unquoted.items()
            if re.fullmatch(r"\w+", names[box]) and not _GRAMMAR & set(words)
        }
        self.written = [
            name.replace("_", " ")
            if spelled[box] in self._plain
            else json.dumps(name.replace("_", " "), ensure_ascii=False)
            for box, name in enumerate(names)
        ]
        for other, name in defining_names().items():
            if name in names and words_of(other) not in spelled:
                self._unquoted[words_of(other)] = names.index(name)

    def at(self, words: Words, place: int, loosely: bool) -> tuple[int, int] | None:
        """The box whose name stands at `place`, and where the name ends.

        Only `loosely` are other names read, and those that should have had quotation marks.
        """
        if place < len(words) and words[place].startswith('"') and words[place][1:].strip():
            return self._called(words[place][1:], place + 1)
        known = self._unquoted if loosely else self._plain
        found = [name for name in known if words[place : place + len(name)] == name]
        if longest := max(found, key=len, default=None):
            return known[longest], place + len(longest)
        # Any other name must be all that stands there, or "full huose" would begin with a box.
        # A number is none, or "3 or 4 of a kind" would begin with threes.
        name = name_at(words, place)
        if loosely and name and not "".join(name).isdigit():
            return self._called(" ".join(name), place + len(name))
        return None

    def _called(self, name: str, end: int) -> tuple[int, int] | None:
        return (box_index(name, self._names), end) if boxes_called(name, self._names) else None

    def all_in(self, words: Words) -> Iterator[int]:
        place = 0
        while place < len(words):
            try:
                box, place = self.at(words, place, loosely=True) or (None, place + 1)
            except InputError:  # a name that fits two boxes
                box, place = None, place + 1
            if box is not None:
                yield box


def name_at(words: Words, place: int) -> Words:
    """The words from `place` on that could be the name of a box."""
    end = place
    while end < len(words) and words[end] != "," and words[end] not in _GRAMMAR:
        end += 1
    return words[place:end]
