"""The gaps in a wording. A slot knows its values, and how each is written and read."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from yatzy_sim.bots.rule_card.sheet import Sheet
from yatzy_sim.bots.rule_card.words import (
    NUMBERS,
    Words,
    after,
    bare,
    listed,
    name_at,
    past_commas,
    words_of,
)
from yatzy_sim.rules.limits import MAX_POINTS

SHORT_LIST = 5  # the most boxes that a neighbour's list grows to


class Line(NamedTuple):
    """What is being read, and how freely the names of boxes are."""

    sheet: Sheet
    words: Words
    loosely: bool = False
    any_name: bool = False  # a name that is no box's is read as text, for an error to name it


class Slot:
    def values(self, sheet: Sheet) -> Iterable[Any]:
        """What is worth trying on this sheet. A list of boxes has one box here."""
        raise NotImplementedError

    def near(self, value: Any, sheet: Sheet) -> Iterable[Any]:
        """The values one change away. They may include `value`."""
        return self.values(sheet)

    def words(self, value: Any, sheet: Sheet) -> str:
        raise NotImplementedError

    def read(self, line: Line, place: int) -> Iterator[tuple[Any, int]]:
        """Each value that can be read at `place`, and where it ends."""
        raise NotImplementedError

    def mentioned(self, line: Line) -> list[Any]:
        """The values that stand anywhere in the line."""
        found = (value for place in range(len(line.words)) for value, _ in self.read(line, place))
        return list(dict.fromkeys(found))


def slot(kind: Slot, *, default: Any = dataclasses.MISSING) -> Any:
    """Declares a field of a step or a condition."""
    return dataclasses.field(default=default, metadata={"slot": kind})


class Choice(Slot):
    """Each value has a phrase. Further spellings, after a "|", are read too."""

    def __init__(self, phrases: Mapping[Any, str]) -> None:
        self._phrases = {value: phrase.split("|") for value, phrase in phrases.items()}
        self._spellings = [
            (value, bare(words_of(spelling)))
            for value, spellings in self._phrases.items()
            for spelling in spellings
        ]

    def values(self, sheet: Sheet) -> Iterable[Any]:
        return self._phrases

    def words(self, value: Any, sheet: Sheet) -> str:
        return self._phrases[value][0]

    def read(self, line: Line, place: int) -> Iterator[tuple[Any, int]]:
        for value, spelling in self._spellings:
            if (end := after(spelling, line.words, place)) is not None:
                yield value, end


class Number(Slot):
    """Any whole number from `least` to `most` is read, whether or not it is worth trying."""

    def __init__(
        self, values: Callable[[Sheet], Iterable[int]], least: int = 0, most: int = MAX_POINTS
    ) -> None:
        self._values, self._range = values, range(least, most + 1)

    def values(self, sheet: Sheet) -> Iterable[int]:
        return [value for value in self._values(sheet) if value in self._range]

    def words(self, value: int, sheet: Sheet) -> str:
        return str(value)

    def read(self, line: Line, place: int) -> Iterator[tuple[int, int]]:
        place = past_commas(line.words, place)
        word = "".join(line.words[place : place + 1])
        if word.isdecimal() and len(word) < 10 and int(word) in self._range:
            yield int(word), place + 1


class Points(Number):
    def __init__(self, least: int = 0) -> None:
        super().__init__(lambda sheet: sheet.thresholds(range(len(sheet.kinds))), least)


class DiceCount(Number):
    def __init__(self, least: int = 1) -> None:
        super().__init__(lambda sheet: range(sheet.rules.dice + 1), least, 6)

    def words(self, value: int, sheet: Sheet) -> str:
        return NUMBERS[value]


class Boxes(Slot):
    """A tuple of columns, from among those `allowed`. Only where `ordered` does order matter."""

    def __init__(
        self,
        allowed: Callable[[Sheet], Iterable[int]] = lambda sheet: range(len(sheet.kinds)),
        what: str = "boxes",
        joiner: str = "or",
        ordered: bool = False,
    ) -> None:
        self.allowed, self.what, self._joiner, self._ordered = allowed, what, joiner, ordered

    def values(self, sheet: Sheet) -> Iterable[tuple[int, ...]]:
        return [(box,) for box in self.allowed(sheet)]

    def near(self, value: tuple[int, ...], sheet: Sheet) -> Iterable[tuple[int, ...]]:
        others = [box for box in self.allowed(sheet) if box not in value]

        def put(box: int, among: tuple[int, ...]) -> list[tuple[int, ...]]:
            return [(*among[:place], box, *among[place:]) for place in range(len(among) + 1)]

        found = []
        for place, box in enumerate(value):
            rest = value[:place] + value[place + 1 :]
            found += [rest, *put(box, rest)]
            found += [(*rest[:place], other, *rest[place:]) for other in others]
        if len(value) < SHORT_LIST:
            found += [longer for other in others for longer in put(other, value)]
        if not self._ordered:
            found = [tuple(sorted(boxes)) for boxes in found if set(boxes) != set(value)]
        return filter(None, found)

    def words(self, value: tuple[int, ...], sheet: Sheet) -> str:
        return listed([sheet.names.written[box] for box in value], self._joiner)

    def read(self, line: Line, place: int) -> Iterator[tuple[tuple[int | str, ...], int]]:
        sheet, words = line.sheet, line.words
        boxes: list[int | str] = []
        while True:
            place = past_commas(words, place)
            found = sheet.names.at(words, place, line.loosely)
            if found and found[0] in self.allowed(sheet):
                boxes.append(found[0])
                place = found[1]
            elif line.any_name and not found and (name := name_at(words, place)):
                boxes.append(" ".join(name).removeprefix('"'))
                place += len(name)
            else:
                return
            yield tuple(dict.fromkeys(boxes)), place
            place = after((self._joiner,), words, place) or place

    def mentioned(self, line: Line) -> list[tuple[int, ...]]:
        allowed = list(self.allowed(line.sheet))
        boxes = [box for box in line.sheet.names.all_in(line.words) if box in allowed]
        return [tuple(dict.fromkeys(boxes))] if boxes else []
