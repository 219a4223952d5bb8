"""The bot that `learn` returns, and that `load` gives for its file."""

from yatzy_sim.errors import InputError
from yatzy_sim.game.turn import Cards, read_keys
from yatzy_sim.learning.model import KIND, Model
from yatzy_sim.policy.planning.planner import Planner
from yatzy_sim.rules import Rules
from yatzy_sim.rules.ruleset import how_they_differ
from yatzy_sim.storage import register_kind
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.files import PathLike


class Learnt(Planner):
    """Plans each turn exactly, against a network's estimate of what the next cards are worth."""

    model: Model

    @property
    def label(self) -> str:
        return f"learnt({self.model.checksum[:6]})"

    def prepare(self, rules: Rules) -> None:
        if rules != self.model.rules:
            raise InputError(
                f"it was learnt for {how_they_differ(self.model.rules, rules)}, not for "
                f"{how_they_differ(rules, self.model.rules)}. Call ys.learn for these rules"
            )

    def worth(self, cards: Cards) -> Array:
        self.prepare(cards.rules)
        return self.model.worth(read_keys(cards))

    def save(self, path: PathLike) -> None:
        """Write the weights and the rules, and no code. `ys.load` gives the bot back."""
        self.model.save(path)


register_kind(KIND, lambda file: Learnt(Model.from_file(file)))
