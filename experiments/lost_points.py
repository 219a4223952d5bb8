"""Where bots lose points against optimal play: by turn, by kind of decision and by habit."""

import matplotlib.pyplot as plt
import pandas as pd
from helpers.common import Run, markdown_table
from helpers.writing import listed, points, run_study

import yatzy_sim as ys

RULES = ys.variant("yahtzee")
BOTS = ("most_common", "greedy", "par")
# A trial follows only the last turns of a game.
TRIAL_START = {"ones": 3, "twos": 6, "threes": 9, "fours": 12, "three_of_a_kind": 20, "yatzy": 0}


def study(run: Run) -> list[str]:
    start = ys.Card(RULES, TRIAL_START if run.trial else {})
    bots = [bot for bot in BOTS if bot in ys.list_bots(RULES)]
    regrets = {bot: ys.regret(RULES, bot, start=start) for bot in bots}
    by_turn = pd.concat(
        regret.by_turn.reset_index().assign(bot=bot) for bot, regret in regrets.items()
    )
    figure, ax = plt.subplots(figsize=(9, 3.8))
    ys.plots.sweep_lines(by_turn, x="turn", value="regret", by="bot", ax=ax, title=False)
    ax.set(ylabel="points lost in that turn", ylim=(None, 1.3 * by_turn["regret"].max()))
    totals = [f"{bot}: {regret.total:.1f} in all" for bot, regret in regrets.items()]
    ax.legend(ax.lines, totals, ncols=len(bots), loc="upper left")

    beginner = regrets["most_common"]
    on_boxes = beginner.by_decision["box"]
    finding = (
        f"most_common loses {beginner.total - on_boxes:.1f} points a game by the dice it keeps, "
        f"and {on_boxes:.1f} by the boxes it fills"
    )
    source = f"exact, from turn {len(start.points) + 1}" if start.points else "exact"
    subject = f"{RULES.name}, {source}"
    by_decision = pd.DataFrame(
        {"Bot": bot, **regret.by_decision.map("{:.2f}".format), "all": f"{regret.total:.2f}"}
        for bot, regret in regrets.items()
    )
    worst = beginner.habits(5)
    habits = pd.DataFrame(
        {
            "Habit": worst["habit"],
            "Example": worst["example"],
            "Times a game": worst["frequency"].map("{:.2f}".format),
            "Loss each time": worst["loss"].map(points),
            "Points a game": worst["cost"].map("{:.2f}".format),
        }
    )
    return [
        "Where do bots lose points?",
        "`regret` prices each decision against the best one, and the prices add up to the gap to "
        "the optimum. In Yahtzee, the gap is "
        + listed(f"{points(regret.total)} points for `{bot}`" for bot, regret in regrets.items())
        + f" ({source}).",
        run.save_figure("regret", figure, by_turn[["bot", "turn", "regret"]], finding, subject),
        markdown_table(by_decision),
        f"The {len(worst)} costliest habits of `most_common` explain "
        f"{points(worst['cost'].sum())} of its {points(beginner.total)} points ({source}):",
        markdown_table(habits),
    ]


if __name__ == "__main__":
    run_study(study, __doc__)
