"""Compile the engine ahead, so that a first run after installing costs no bot its time."""

from typing import Any

from yatzy_sim.policy.base import Player, ScalarBot
from yatzy_sim.rules import variant
from yatzy_sim.running.simulate import simulate


class _Plain:
    def keep(self, turn: Any) -> Any:
        return ()

    def choose(self, turn: Any) -> Any:
        return next(iter(turn.legal))


def compile_engine() -> None:
    plain: list[Any] = [type("Plain", (_Plain, base), {}) for base in (Player, ScalarBot)]
    for bot in (*plain, "rule_card", "greedy"):
        simulate(variant("generala"), bot, games=1, seed=0, workers=1, progress=False)
