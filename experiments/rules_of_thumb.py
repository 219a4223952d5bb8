"""What common rules of thumb cost a player who is perfect in every other way."""

from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from helpers.common import Run, markdown_table
from helpers.measurements import optimum
from helpers.writing import claim, points, run_study

import yatzy_sim as ys

GAMES = ("yatzy", "yahtzee")
UPPER = ys.variant("yatzy").upper_boxes
TRIAL_BOXES = ("ones", "sixes", "full_house", "chance", "yatzy")


def among(turn: ys.Turn, *boxes: str) -> np.ndarray:
    """By box: whether it is one of these."""
    return np.isin(turn.rules.box_names, boxes)


def alike(turn: ys.Turn) -> np.ndarray:
    """Games × boxes: how many dice show an upper box's face, and 0 for a lower box."""
    faces = [UPPER.index(box) for box in turn.rules.upper_boxes]
    return np.pad(turn.counts[:, faces], ((0, 0), (0, len(turn.rules.box_names) - len(faces))))


def zero_in_ones_first(turn: ys.Turn) -> np.ndarray:
    return (turn.points > 0) | among(turn, "ones") | ~turn.open[:, [turn.box("ones")]]


# Where each rule lets the dice go. A rule that allows no legal box lapses, so "only there, if the
# dice fit" needs no word about other dice.
RULES_OF_THUMB: dict[str, Callable[[ys.Turn], np.ndarray]] = {
    "Fill the upper section first": lambda turn: among(turn, *UPPER),
    "Fill the lower section first": lambda turn: ~among(turn, *UPPER),
    "Fill the box that pays most": lambda turn: turn.points == turn.points.max(axis=1)[:, None],
    "Take no zero while some box pays": lambda turn: turn.points > 0,
    "Put your first zero in ones, if it is open": zero_in_ones_first,
    "Never cross out the yatzy box": lambda turn: ~among(turn, "yatzy") | (turn.points > 0),
    "No upper box with fewer than three of its face": lambda turn: (
        ~among(turn, *UPPER) | (alike(turn) >= 3)
    ),
    "Four alike go in their upper box": lambda turn: alike(turn) == 4,
    "A full house goes in its box": lambda turn: among(turn, "full_house") & (turn.points > 0),
    "No chance before turn 10": lambda turn: ~among(turn, "chance") | (turn.number >= 9),
    "Save chance for the last turn": lambda turn: ~among(turn, "chance"),
    "No chance under 20 points": lambda turn: ~among(turn, "chance") | (turn.points >= 20),
}


class Obeying(ys.bots.Optimal):
    """The best strategy that keeps to one rule of thumb."""

    rule: str

    def allowed(self, turn: ys.Turn) -> np.ndarray:
        shape = len(turn), len(turn.rules.box_names)
        return np.broadcast_to(RULES_OF_THUMB[self.rule](turn), shape)


def empty_cards(rules: ys.Rules) -> ys.Cards:
    """A game's first turn. Asking a bot's `worth` of it is quicker than following all its games."""
    turns = []

    class Watching(ys.bots.MostCommon):
        def keep(self, turn: ys.Turn) -> np.ndarray:
            turns.append(turn)
            return super().keep(turn)

    ys.simulate(rules, Watching(), games=1, seed=0)
    return next(turn for turn in turns if turn.number == 0)


def prices(name: str, run: Run) -> pd.DataFrame:
    rules = ys.variant(name)
    if run.trial:
        unused = (box for box in rules.box_names if box not in TRIAL_BOXES)
        rules = rules.without(*unused).replace(bonus_threshold=21)
    start = empty_cards(rules)
    means = np.array([Obeying(rule=rule).worth(start)[0] for rule in RULES_OF_THUMB])
    costs = optimum(rules) - means
    return pd.DataFrame(
        {"variant": name, "rule": list(RULES_OF_THUMB), "best_mean": means, "cost": costs}
    )


def study(run: Run) -> list[str]:
    numbers = pd.concat(prices(name, run) for name in GAMES)
    costs = numbers.pivot(index="rule", columns="variant", values="cost").sort_values(list(GAMES))
    figure, ax = plt.subplots(figsize=(9, 7))
    ranked = costs.reset_index().melt("rule", var_name="rules", value_name="cost")
    ys.plots.bars(ranked, x="rule", value="cost", by="rules", ax=ax, title=False)
    ax.set_xlabel("points lost a game")
    finding = (
        f"A rule of thumb costs from {costs.min(axis=None):.2f} to {costs.max(axis=None):.2f} "
        "points a game"
    )
    source = f"exact, on a card of {len(TRIAL_BOXES)} boxes" if run.trial else "exact"
    subject = f"the best play that obeys it, against optimal play; {source}"

    means = numbers.set_index(["rule", "variant"])["best_mean"]
    table = pd.DataFrame({"Rule": costs.index})
    for name in GAMES:
        table[f"{name}: best mean"] = [points(means[rule, name], 2) for rule in costs.index]
        table[f"{name}: cost"] = [points(cost, 2) for cost in costs[name]]
    upper_first, late_chance = (
        costs.loc[rule] for rule in ("Fill the upper section first", "No chance before turn 10")
    )
    return [
        "What do rules of thumb cost?",
        "Each rule here says where the dice may go at the end of a turn. It gives way only when it "
        "leaves no legal box. Its cost is the gap between the optimum and the best strategy that "
        "obeys it, one that chooses its holds and its other boxes with the rule in mind. Nobody "
        "who keeps to the rule can lose less on average. The costs of two rules do not add up.",
        f"Filling the upper section first costs **{points(upper_first['yatzy'])}** points in Yatzy "
        f"and **{points(upper_first['yahtzee'])}** in Yahtzee. "
        + claim(late_chance.max() < upper_first.min() / 5, "Other advice is cheap. ")
        + f"Leaving `chance` alone before turn 10 costs {points(late_chance['yatzy'])} and "
        f"{points(late_chance['yahtzee'])} ({source}).",
        run.save_figure("rules_of_thumb", figure, numbers, finding, subject),
        markdown_table(table),
    ]


if __name__ == "__main__":
    run_study(study, __doc__)
