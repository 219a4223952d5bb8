"""The sentences that the search may write on one sheet, and how hard each is to read."""

import functools

from yatzy_sim.rule_cards.boxes import Fill
from yatzy_sim.rule_cards.holds import Hold
from yatzy_sim.rule_cards.rules import Rule
from yatzy_sim.rule_cards.sheet import Sheet
from yatzy_sim.rule_cards.vocabulary import Condition, candidates

_MOST_WORDS = 32
_UNREADABLE = 1000


class Phrases:
    """`steps` and `conditions` are each a pair: those for holds, and those for boxes."""

    def __init__(self, sheet: Sheet) -> None:
        self.steps = candidates(Hold, sheet), candidates(Fill, sheet)
        conditions = candidates(Condition, sheet)
        self.conditions = conditions, [c for c in conditions if not c.holds_only]
        self._neighbours = functools.cache(lambda part: part.neighbours(sheet))
        self._length = functools.cache(lambda part: len(part.words(sheet).split()))

    def similar(self, rule: Rule) -> list[Rule]:
        """The rules that differ from it in one slot."""
        similar = [Rule(step, *rule.conditions) for step in self._neighbours(rule.step)]
        for place, condition in enumerate(rule.conditions):
            before, after = rule.conditions[:place], rule.conditions[place + 1 :]
            similar += [Rule(rule.step, *before, c, *after) for c in self._neighbours(condition)]
        return similar

    def complexity(self, rule: Rule) -> int:
        """A penalty for being hard to read: for each condition, and each further box in a list.

        A very long sentence is as good as ruled out, and so are two conditions of one kind.
        """
        count = len(rule.conditions)
        words = count + sum(map(self._length, rule.parts))
        faults = count - len(set(map(type, rule.conditions))) + max(words - _MOST_WORDS, 0)
        further_boxes = sum(len(getattr(part, "boxes", ())[1:]) for part in rule.parts)
        return 2 * count + further_boxes + _UNREADABLE * faults
