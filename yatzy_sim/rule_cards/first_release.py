"""Runs that the first release stored go on with that release's cards."""

import copy
import warnings
from collections.abc import Mapping

from yatzy_sim.policy.base import Bot
from yatzy_sim.rule_cards.bot import RuleCard, sheet_and_lists
from yatzy_sim.rule_cards.lists import FIRST_RELEASE, lists_for
from yatzy_sim.rules import Rules


class OldCardWarning(RuntimeWarning):
    """The games are played with another card than today's `rule_card` has."""


def as_stored(bot: Bot, rules: Rules, stored_parameters: Mapping[str, object]) -> Bot:
    """The bot that played a stored run: `bot`, or for an old `rule_card` run, that older card."""
    # The first release's RuleCard had no `text`, so its files show none.
    if not isinstance(bot, RuleCard) or bot.text is not None or "text" in stored_parameters:
        return bot
    sheet, _ = sheet_and_lists(rules, None)
    earlier = copy.copy(bot)
    object.__setattr__(earlier, "text", lists_for(sheet, FIRST_RELEASE).text(sheet))
    return earlier


def warn_if_improved(earlier: Bot, rules: Rules) -> None:
    """Warn if the card from `as_stored` differs from today's."""
    assert isinstance(earlier, RuleCard)
    if sheet_and_lists(rules, earlier.text)[1] != sheet_and_lists(rules, None)[1]:
        warnings.warn(
            "this run was made with the first release's rule card, so that card plays its games. "
            "A new run of rule_card plays a better one",
            OldCardWarning,
            stacklevel=2,
        )
