"""`Run`: everything that decides how a result's games went."""

from __future__ import annotations

import dataclasses
import time
from typing import Any

import numpy as np

from yatzy_sim.policy.base import Bot
from yatzy_sim.policy.fingerprint import Fingerprint
from yatzy_sim.policy.play import play_alone
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.results.tally import Tally, hash_games
from yatzy_sim.rules import Card
from yatzy_sim.rules.ruleset import rules_from_data, rules_to_data
from yatzy_sim.support.threads import slices

_LONGEST_CHECK_SECONDS = 5  # a `Player` with rollouts would take as long as its whole run


def _card_data(card: Card) -> dict[str, Any]:
    saved = {"saved_rolls": card.saved_rolls} if card.saved_rolls else {}  # older formats lack it
    return {"points": dict(card.points), "extra_bonuses": card.extra_bonuses, **saved}


@dataclasses.dataclass(frozen=True, eq=False)
class Run:
    start: Card
    seed: int | None
    label: str
    parameters: dict[str, Any]
    bot: Bot | None  # a file holds no code, so a loaded run has none
    code: Fingerprint | None = None  # which only a simulation of the user's own bot has
    precision: float | None = None  # that was asked for. No fewer of its games reach it

    @classmethod
    def of(cls, prepared: PreparedBot, start: Card, seed: int | None) -> Run:
        start = Card(prepared.rules, **_card_data(start))  # under this run's name
        return cls(start, seed, prepared.label, prepared.parameters, prepared.unprepared)

    def to_data(self) -> dict[str, Any]:
        optional = {"code": self.code and self.code._asdict(), "precision": self.precision}
        return {
            "rules": rules_to_data(self.start.rules),
            "start": _card_data(self.start),
            "seed": self.seed,
            "bot": {"label": self.label, "parameters": self.parameters},
        } | {key: value for key, value in optional.items() if value}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Run:
        start = Card(rules_from_data(data["rules"]), **data["start"])
        code = Fingerprint(**data["code"]) if "code" in data else None
        label, parameters = data["bot"]["label"], data["bot"]["parameters"]
        return cls(start, data["seed"], label, parameters, None, code, data.get("precision"))

    def first_changed_game(self, tally: Tally, prepared: PreparedBot) -> int | None:
        """Play the run's first games again, and find one that now ends differently."""
        assert self.seed is not None
        count, deadline = len(tally.game_hashes), time.monotonic() + _LONGEST_CHECK_SECONDS
        for batch in slices(count, prepared.first_batch if prepared.is_player else max(count, 1)):
            played = play_alone(prepared, self.start, np.arange(count)[batch], self.seed)
            changed = hash_games(played.points, played.totals) != tally.game_hashes[batch]
            if changed.any():
                return batch.start + int(changed.argmax())
            if time.monotonic() > deadline:
                break
        return None
