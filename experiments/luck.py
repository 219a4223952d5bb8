"""How much is luck: win rates, the games needed to tell bots apart, and playing for a target."""

import functools
import math
from statistics import NormalDist

import matplotlib.pyplot as plt
import pandas as pd
from helpers.common import Run, interval_columns, markdown_table
from helpers.measurements import contest, gap_to_optimal, optimal_play, optimum, ranked
from helpers.writing import basis, claim, percent, points, points_or_exact, run_study

import yatzy_sim as ys

TABLE_RIVALS = ("most_common", "rule_card", "optimal")
PLAYERS = (2, 3, 4, 6)
POWER = 0.8
# Without bonuses a target's table takes seconds to solve. In full Yahtzee it takes a minute.
TARGET_RULES = ys.variant("yahtzee_basic")
TARGETS = (200, 225, 250, 275)
TRIAL_TARGETS = (200,)


@functools.cache
def optimal_wins(rival: str, players: int, run: Run) -> ys.Estimate:
    """How often optimal play wins alone against copies of the rival."""
    seats = ["optimal", *[rival] * (players - 1)]
    return ys.match("yatzy", seats, games=run.fewer_games(25), seed=run.seed).win_rates[0]


def win_rates(run: Run) -> list[str]:
    rivals = [result.label for result in ranked("yatzy", run)]
    gaps = {rival: gap_to_optimal("yatzy", rival, run) for rival in rivals}
    numbers = pd.DataFrame(
        {
            "rival": rival,
            "players": players,
            **interval_columns("gap", gaps[rival]),
            **interval_columns("win_rate", optimal_wins(rival, players, run)),
        }
        for rival in rivals
        for players in (PLAYERS if rival in TABLE_RIVALS else PLAYERS[:1])
    )
    figure, (left, right) = plt.subplots(1, 2, sharey=True)
    rows = numbers.rename(columns={"rival": "bot"})
    duels, tables = rows[rows["players"] == 2], rows[rows["bot"].isin(TABLE_RIVALS)]
    for row in duels.itertuples():  # each dot with the intervals of its gap and its rate
        color = ys.plots.bot_color(row.bot)
        left.plot(row.gap, row.win_rate, "o", color=color, label=row.bot)
        left.hlines(row.win_rate, row.gap_low, row.gap_high, color=color)
        left.vlines(row.gap, row.win_rate_low, row.win_rate_high, color=color)
    left.set(title="Two players", xlabel="optimal's lead in mean score", ylim=(0, 1.04))
    left.set_ylabel("games that optimal wins alone")
    left.grid(color="#EEEEEE")
    left.legend(title="rival", loc="lower right", ncols=2)
    title = "Against copies of one rival"
    ys.plots.sweep_lines(tables, x="players", value="win_rate", by="bot", ax=right, title=title)
    right.set(xticks=PLAYERS, xlabel="players at the table", ylabel="")

    rival = "rule_card" if "rule_card" in rivals else "most_common"
    duel, crowd = (optimal_wins(rival, players, run) for players in (2, PLAYERS[-1]))
    finding = f"A lead of {gaps[rival]:.0f} points a game over {rival} wins {duel:.0%} of duels"
    matches = f"{run.fewer_games(25):,} matches each"
    subject = f"yatzy, {matches}, with 95% intervals"
    return [
        f"In Yatzy, optimal play averages {points(gaps[rival])} points more than `{rival}`, and "
        f"beats it in **{percent(duel)}** of two-player games. At a table of {PLAYERS[-1]} it wins "
        f"{percent(crowd)}, where a table of equals would give it "
        f"{percent(optimal_wins('optimal', PLAYERS[-1], run))} ({matches}). Ties count as not "
        "winning, and no bot here looks at its rivals' scores.",
        run.save_figure("win_rates", figure, numbers, finding, subject),
    ]


def games_to_detect(gap: ys.Estimate, spread: float) -> dict[str, int]:
    """Games each until a 95% interval excludes 0 with chance POWER, by the normal approximation."""
    standard_errors = NormalDist().inv_cdf(0.975) + NormalDist().inv_cdf(POWER)
    gaps = {"games": gap.value, "games_low": gap.high, "games_high": gap.low}
    counts = {name: math.ceil((standard_errors * spread / gap) ** 2) for name, gap in gaps.items()}
    return {name: int(float(f"{count:.2g}")) for name, count in counts.items()}  # two digits


def games_needed(run: Run) -> list[str]:
    comparison, rows = contest("yatzy", run), []
    optimal = comparison.results["optimal"].distribution
    for result in ranked("yatzy", run):
        gap = gap_to_optimal("yatzy", result.label, run)
        paired = comparison.difference("optimal", result.label)
        spreads = {
            "each with its own dice": math.hypot(optimal.std, result.distribution.std),
            "on the same dice": paired.stderr * math.sqrt(comparison.games),
        }
        if gap.low > 0:
            rows += [
                {"dice": dice, "bot": result.label, "gap": gap, **games_to_detect(gap, spread)}
                for dice, spread in spreads.items()
            ]
    numbers = pd.DataFrame(rows)
    own, shared = rows[:2]
    figure, axes = plt.subplots(1, 2, figsize=(9, 3.8))
    for ax, (dice, games) in zip(axes, numbers.groupby("dice", sort=False), strict=True):
        ys.plots.bars(games, x="bot", value="games", ax=ax, title=dice)
        ax.set(xlabel="games that each bot must play", xlim=(0, 1.25 * numbers["games_high"].max()))
        ax.locator_params(axis="x", nbins=3)
    finding = (
        f"Telling {own['bot']} from optimal takes about {own['games']:,} games, or "
        f"{shared['games']:,} on the same dice"
    )
    subject = (
        f"yatzy, estimated from {comparison.games:,} games; 95% intervals where the gap is sampled"
    )

    def needed(row: dict) -> str:
        low, high = row["games_low"], row["games_high"]
        return f"{row['games']:,} ({low:,}–{high:,})" if low < high else f"{row['games']:,}"

    return [
        "### How many games tell two bots apart?",
        f"In Yatzy, `{own['bot']}` is behind optimal play by {points_or_exact(own['gap'])}. To see "
        f"that gap with 95% confidence in {POWER:.0%} of attempts, each must play about "
        f"**{needed(own)}** games, or {needed(shared)} on the same dice, as `compare` deals them. "
        "Half the gap takes four times the games. The counts are rounded to two digits, and use "
        f"the spread of {comparison.games:,} games and the normal approximation, which is rough "
        "for the smallest. A count has an interval where its gap has one.",
        run.save_figure("games_needed", figure, numbers, finding, subject),
    ]


def targets(run: Run) -> list[str]:
    rules, scores = TARGET_RULES, TRIAL_TARGETS if run.trial else TARGETS
    for_mean, games, rows, table = optimal_play(rules, run), run.fewer_games(50), [], []
    for score in scores:
        pair = {"optimal": "optimal", "target": ys.bot("target", score=score)}
        usual, best = for_mean.distribution.at_least(score), pair["target"].chance(rules)
        cost = ys.compare(rules, pair, games=games, seed=run.seed).difference(*pair)
        rows += [
            {"goal": score, "bot": "optimal", **interval_columns("success_rate", usual)},
            {"goal": score, "bot": "target", "success_rate": best},
        ]
        table.append((score, percent(usual), percent(best), points(cost)))
    numbers = pd.DataFrame(rows)
    figure, ax = plt.subplots()
    ys.plots.bars(numbers, x="goal", value="success_rate", by="bot", ax=ax, title=False)
    ax.set(xlabel="chance of reaching it", ylabel="target score")
    chances = numbers.pivot(index="goal", columns="bot", values="success_rate")
    gains = 100 * (chances["target"] - chances["optimal"])
    finding = claim(
        gains.min() > 0,
        f"Playing for a target adds up to {gains.max():.1f} percentage points to its chance",
        "Playing for a target and for the mean",
    )
    source = basis(for_mean.games)
    subject = f"{rules.name}, {source}"
    columns = ["Target", "Chance, playing for the mean", "Playing for the target", "Mean given up"]
    return [
        "### Should I play for a target?",
        f"{finding}, among these targets in `{rules.name}` ({source}). The price comes off the "
        f"best mean, {points(optimum(rules))} (exact), and is measured on {games:,} games with "
        "the same dice.",
        run.save_figure("targets", figure, numbers, finding, subject),
        markdown_table(pd.DataFrame(table, columns=columns)),
    ]


def study(run: Run) -> list[str]:
    return ["How much is luck?", *win_rates(run), *games_needed(run), *targets(run)]


if __name__ == "__main__":
    run_study(study, __doc__)
