"""What the files in tests/data hold, and the rules and bots that made them.

The folder `formatN` has files that were saved by the release which brought format N.
"""

from pathlib import Path

import numpy as np
from release.program import CARD, RULES, RUN, SMALL, Scalar, Stubborn, games, without_intervals

import yatzy_sim as ys

DATA = Path(__file__).parent.parent / "data"


class Weighted(ys.bots.MostCommon):
    """Its label is too long to show whole."""

    weights: tuple = tuple(1 + n / 8 for n in range(12))

    def choose(self, turn):
        return np.where(turn.legal, turn.points * np.array(self.weights), -1).argmax(axis=1)


class Comparing(ys.ScalarBot):
    near: int = 20

    def keep(self, turn):
        if 0 < turn.bonus_needed <= self.near and turn.rolls_left > 1:
            return [die for die in turn.dice if die == 6]
        if turn.number >= 4 and turn.rolls_left == 1:
            return [die for die in turn.dice if die >= 4]
        face = max(turn.dice, key=lambda face: (turn.dice.count(face), face))
        return [die for die in turn.dice if die == face]

    def choose(self, turn):
        if turn.bonus_needed != 0 and turn.points.get("sixes", 0) >= turn.bonus_needed:
            return "sixes"
        if turn.number in (0, 2) and turn.points.get("fours", 0) + turn.number >= 12:
            return "fours"
        return max(turn.points, key=turn.points.get)


class Tabled(ys.Bot):
    weights: np.ndarray = (np.arange(366) * 37 % 101 / 7).reshape(61, 6)

    def keep(self, turn):
        face = 6 - turn.counts[:, ::-1].argmax(axis=1)
        return turn.dice == face[:, None]

    def choose(self, turn):
        values = turn.points + self.weights[turn.points, np.arange(6)] * ~turn.extra_armed[:, None]
        return np.where(turn.legal, values, -1).argmax(axis=1)


class Mine(ys.ScalarBot):
    """The command line read this one from a file."""

    lowest = 4

    def keep(self, turn):
        return [die for die in turn.dice if die >= self.lowest + (turn.rolls_left > 1)]

    def choose(self, turn):
        return max(turn.points, key=turn.points.get)


HOUSE = DATA / "format3/house.toml"
CHECKPOINTS = {
    "format1/bonus_chaser.parquet": ("yatzy", ys.bot("bonus_chaser", enough=2.5, eagerness=4)),
    "format1/par.parquet": ("yatzy", "par"),
    "format1/weighted.parquet": ("yacht", Weighted()),
    "format3/array.parquet": (HOUSE, Tabled(weights=Tabled().weights[::-1] / 3)),
    "format3/command.parquet": (HOUSE, Mine()),
    "format3/rule_card.parquet": (SMALL, ys.bots.RuleCard(text=CARD)),
    "format3/scalar.parquet": (SMALL, Comparing(near=18)),
    "format4/two_columns.parquet": (RULES["columns"], Scalar()),
    "format4/player.parquet": (RULES["dry column"], Stubborn()),
}


def sample_files():
    files = {path.relative_to(DATA).as_posix() for path in DATA.glob("format[1-4]/*")}
    return sorted(files - {"format4/model.parquet"})  # its rules are in test_extra_bonus_needs.py


def rules_of(path):
    """A card or a game is for the variant in its name, or else for the small rules."""
    name = path.stem.partition("_")[2]
    return name if name in ys.list_variants() else RULES.get(name.replace("_", " "), SMALL)


def settings(rules):
    names = "name box_names max_score dice faces weights rolls saved_rolls bonus_threshold"
    names += " bonus_points joker extra_bonus forced_yatzy served_wins order"
    played = ys.simulate(rules, "most_common", **RUN)
    return [{name: getattr(rules, name) for name in names.split()}, games(played)["total"]]


def contents(file):
    """The figures that a user can get from this file."""
    path = DATA / file
    if path.suffix == ".toml":
        return settings(ys.variant(path))
    if path.name.startswith("card"):
        bot = ys.bots.RuleCard(text=path.read_text("utf-8"))
        return games(ys.simulate(rules_of(path), bot, **RUN))
    if path.name.startswith("game"):
        game = ys.review(rules_of(path), path)
        return [game.total, game.luck, game.loss, len(game.table)]
    saved = ys.load(path)
    if isinstance(saved, ys.Planner):
        return ys.simulate(RULES["columns"], saved, **RUN).scores[:10]
    start = getattr(saved, "start", None) or []
    cards = [start] if isinstance(start, ys.Card) else start
    heading = [saved.games, saved.seed, settings(saved.rules), [card.points for card in cards]]
    if not isinstance(saved, ys.Result):
        return [heading, without_intervals(saved.table)]
    is_kept = saved.games and path.stem != "tallied"
    figures = [without_intervals(saved.summary()), saved.boxes, saved.upper_distribution.mean]
    return [heading, saved.label, list(saved.parameters), figures, is_kept and games(saved)]
