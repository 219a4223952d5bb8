"""A bot that follows a rule card: lists of rules short enough to use at the table."""

import functools

import numpy as np

from yatzy_sim.bots.rule_card.lists import RuleLists, lists_for
from yatzy_sim.bots.rule_card.rules import Glance, first_that_applies
from yatzy_sim.bots.rule_card.sheet import Sheet
from yatzy_sim.game.turn import Turn
from yatzy_sim.policy.base import Bot
from yatzy_sim.rules import Rules, RulesLike, list_variants, variant
from yatzy_sim.rules.compiled import lattice_of
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.display import printable

_HOW_TO_READ = (
    "Follow the first rule that applies. Where a hold fits in several ways, keep the most dice,\n"
    "then the highest. Try a rule's boxes in the order given, and skip those you may not fill.\n"
    "Of boxes that pay the same, take the first on the sheet."
)


class RuleCard(Bot):
    """Follow the first rule that applies, from at most twelve for holds and twelve for boxes."""

    def prepare(self, rules: Rules) -> None:
        self._prepared_for = rules

    def keep(self, turn: Turn) -> Array:
        sheet, lists = _sheet_and_lists(turn.rules)
        kept = first_that_applies(lists.holds, Glance(sheet, turn))
        return lattice_of(turn.rules).kept.take(kept, axis=0)

    def choose(self, turn: Turn) -> Array:
        sheet, lists = _sheet_and_lists(turn.rules)
        return first_that_applies(lists.boxes, Glance(sheet, turn)).astype(np.int64)

    def describe(self, rules: RulesLike) -> str:
        """The rule card for these rules, as plain text that is also Markdown."""
        rules = variant(rules)
        sheet, lists = _sheet_and_lists(rules)
        changed = rules.name in list_variants() and rules != variant(rules.name)
        parts = [f"Rule card for {rules.name}{' (changed)' if changed else ''}", _HOW_TO_READ]
        sections = {"Holds": lists.holds} if rules.rolls > 1 else {}
        for heading, listed in {**sections, "Boxes": lists.boxes}.items():
            lines = [f"{place}. {rule.sentence(sheet)}" for place, rule in enumerate(listed, 1)]
            parts += [f"{heading}:", "\n".join(lines)]
        return "\n\n".join(parts)

    def __str__(self) -> str:
        prepared = getattr(self, "_prepared_for", None)
        shown = [prepared] if prepared else ["yatzy", "yahtzee"]
        return printable("\n\n".join(map(self.describe, shown)))


@functools.lru_cache(maxsize=32)
def _sheet_and_lists(rules: Rules) -> tuple[Sheet, RuleLists]:
    sheet = Sheet(rules)
    return sheet, lists_for(sheet)
