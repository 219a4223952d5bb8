"""Improve one list of rules on one sample: by single edits, and by shaking it when none helps."""

import operator
from collections.abc import Sequence

import numpy as np

from yatzy_sim.bots.rule_card.rules import MAX_CONDITIONS, Rule
from yatzy_sim.study.card_search.ledger import Draft, Ledger, Offer
from yatzy_sim.study.card_search.phrases import Phrases
from yatzy_sim.support.threads import stop_if_asked

_OFFERS = 12
_PASSES = 3
_DISTURBED = 0.05  # of the decisions that a rule made
_WORTH_A_WORD = 1 / 500  # of the list's loss: less is more likely the sample's noise
_saving = operator.attrgetter("saving")


class Editor:
    """`most` is the number of rules that the list may have."""

    def __init__(
        self,
        ledger: Ledger,
        most: int,
        phrases: Phrases,
        random: np.random.Generator,
    ) -> None:
        self._ledger, self._most, self._random = ledger, most, random
        self._phrases = phrases

    def completed(self, rules: Sequence[Rule]) -> Draft:
        """Cut or filled to the allowed length, with every rule polished."""
        draft = self._cut(self._ledger.draft(rules))
        return self._polished(self._filled(self._polished(draft)))

    def shaken(self, draft: Draft) -> Draft:
        """The better of this list and one that lost or gained a few rules and was then mended."""
        trial, count = draft, int(self._random.integers(1, 4))
        if self._random.random() < 0.5:
            for _ in range(count):
                trial = self._grown(trial, adventurous=True)
            trial = self._cut(self._polished(trial, since=draft))
        else:
            for _ in range(min(count, len(trial.rules))):
                trial = self._without(trial, int(self._random.integers(len(trial.rules))))
            if self._random.random() < 0.3:  # let the other rules take over their work
                trial = self._polished(trial)
        trial = self._polished(self._filled(trial, adventurous=True), since=draft)
        better = self._cost(trial, _margin(draft)) < self._cost(draft, _margin(draft))
        return self._polished(trial) if better else draft

    def _cost(self, draft: Draft, margin: int) -> int:
        return draft.total + margin * sum(map(self._phrases.wordiness, draft.rules))

    def _without(self, draft: Draft, place: int) -> Draft:
        return self._ledger.draft(draft.rules[:place] + draft.rules[place + 1 :])

    def _with(self, draft: Draft, offer: Offer) -> Draft:
        rules = draft.rules
        return self._ledger.draft((*rules[: offer.place], offer.rule, *rules[offer.place :]))

    def _cut(self, draft: Draft) -> Draft:
        while len(draft.rules) > self._most:
            shorter = (self._without(draft, place) for place in range(len(draft.rules)))
            draft = min(shorter, key=operator.attrgetter("total"))
        return draft

    def _filled(self, draft: Draft, adventurous: bool = False) -> Draft:
        for _ in range(self._most - len(draft.rules)):
            draft = self._grown(draft, adventurous)
        return draft

    def _grown(self, draft: Draft, adventurous: bool) -> Draft:
        offers = self._ledger.best_additions(draft, _OFFERS)
        if adventurous:
            offers = [offers[place] for place in self._random.integers(len(offers), size=2)]
        best = max((self._refined(draft, offer) for offer in offers[:3]), key=_saving)
        return self._with(draft, best) if best.saving > _margin(draft) else draft

    def _polished(self, draft: Draft, since: Draft | None = None) -> Draft:
        """Refine every rule, or those disturbed `since`; then those that this disturbs."""
        for _ in range(_PASSES):
            before, now = {} if since is None else _workloads(since), _workloads(draft)
            due = [r for r in now if abs(now[r] - before.get(r, -1)) > _DISTURBED * now[r]]
            since = draft
            for rule in [due[place] for place in self._random.permutation(len(due))]:
                place = draft.rules.index(rule)
                rest = self._without(draft, place)
                offer = self._refined(rest, Offer(rest.total - draft.total, rule, place))
                if offer.saving <= _margin(draft):
                    draft = rest
                elif (offer.rule, offer.place) != (rule, place):
                    draft = self._with(rest, offer)
            if draft is since:
                break
        return draft

    def _refined(self, rest: Draft, offer: Offer) -> Offer:
        """Change the rule's place, conditions and slots while that saves more."""
        margin = _margin(rest._replace(total=rest.total - offer.saving))

        def merit(offer: Offer) -> float:
            return offer.saving - margin * self._phrases.wordiness(offer.rule)

        while True:
            stop_if_asked()
            step, conditions = offer.rule.step, offer.rule.conditions
            fewer = [Rule(step, *(c for c in conditions if c is not x)) for x in conditions]
            offers = [
                self._ledger.best_condition(rest, rule, len(rule.conditions) < MAX_CONDITIONS)
                for rule in (offer.rule, *fewer)
            ]
            offers += self._ledger.at(
                rest, offer.place, [*fewer, *self._phrases.similar(offer.rule)]
            )
            least = merit(offer)
            best = max([offer, *(other for other in offers if other.saving > least)], key=merit)
            if best is offer:
                return offer
            offer = best


def _workloads(draft: Draft) -> dict[Rule, int]:
    return {rule: int(np.count_nonzero(draft.deciders == p)) for p, rule in enumerate(draft.rules)}


def _margin(draft: Draft) -> int:
    return int(draft.total * _WORTH_A_WORD)
