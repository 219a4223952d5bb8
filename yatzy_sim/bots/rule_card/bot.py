"""A bot that follows a rule card: lists of rules short enough to use at the table."""

import dataclasses
import functools
import hashlib

import numpy as np

from yatzy_sim.bots.rule_card.glance import Glance
from yatzy_sim.bots.rule_card.lists import lists_for
from yatzy_sim.bots.rule_card.reading import read_card, rule_lines
from yatzy_sim.bots.rule_card.rules import RuleLists
from yatzy_sim.bots.rule_card.sheet import Sheet, sheet_of
from yatzy_sim.bots.rule_card.words import bare
from yatzy_sim.game.turn import Turn
from yatzy_sim.policy.base import Bot
from yatzy_sim.policy.parameters import label_of
from yatzy_sim.rules import Rules, RulesLike, variant
from yatzy_sim.rules.compiled import lattice_of
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.display import printable


class RuleCard(Bot):
    """Follow the first rule that applies, from at most twelve for holds and twelve for boxes.

    With `text` it follows that card instead, written in the sentences that `describe` prints.
    """

    text: str | None = dataclasses.field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if self.text is not None:
            rule_lines(self.text)

    def prepare(self, rules: Rules) -> None:
        sheet_and_lists(rules, self.text)
        self._prepared_for = rules

    def keep(self, turn: Turn) -> Array:
        sheet, lists = sheet_and_lists(turn.rules, self.text)
        return lattice_of(turn.rules).kept.take(lists.hold_moves(Glance(sheet, turn)), axis=0)

    def choose(self, turn: Turn) -> Array:
        sheet, lists = sheet_and_lists(turn.rules, self.text)
        return lists.box_moves(Glance(sheet, turn)).astype(np.int64)

    def describe(self, rules: RulesLike) -> str:
        """The rule card for these rules, as plain text that is also Markdown."""
        rules = variant(rules)
        sheet, lists = sheet_and_lists(rules, self.text)
        return lists.text(sheet, rules)

    @property
    def label(self) -> str:
        """A card of one's own goes by a digest of its rules' words."""
        if self.text is None:
            return super().label
        wording = ascii([bare(words) for _, _, words in rule_lines(self.text)])
        digest = hashlib.sha256(wording.encode()).hexdigest()[:6]
        name, _, others = label_of(self, omit="text").partition("(")
        return f"{name}({digest}{f', {others}' if others else ')'}"

    def __str__(self) -> str:
        prepared = getattr(self, "_prepared_for", None)
        if self.text is not None and not prepared:
            return printable(self.text)
        shown = [prepared] if prepared else ["yatzy", "yahtzee"]
        return printable("\n\n".join(map(self.describe, shown)))


@functools.lru_cache(maxsize=128)
def sheet_and_lists(rules: Rules, text: str | None) -> tuple[Sheet, RuleLists]:
    sheet = sheet_of(rules)
    return sheet, lists_for(sheet) if text is None else read_card(text, sheet)
