"""Compare blends of the two kinds of curve for `to_win`, by their share of duels with `optimal`.

A duel's own share is too noisy to tell blends apart. So each turn that `to_win` plays is priced
instead: by how much its plan raises its chance above that of the plan for the mean, if both play
for the mean afterwards. Over a game those gains average to its share less one half.

This script reaches into the package, since the blend is no option of the bot.
"""

import argparse

import numpy as np

import yatzy_sim as ys
from yatzy_sim.game.decision import BatchState
from yatzy_sim.game.dice_source import DiceSource
from yatzy_sim.game.lockstep import Lockstep
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.solver import curves
from yatzy_sim.solver.layout import rows_of
from yatzy_sim.solver.plans import planned_edges
from yatzy_sim.solver.table_cache import table_for_run
from yatzy_sim.solver.winning import Rivals, winning_chances

GAMES_AT_ONCE = 1000


def turn_gains(bot: ys.bots.ToWin, now: BatchState) -> np.ndarray:
    means, (rival,) = table_for_run(now.rules), now.opponents
    found = curves.curve_table_of(means, curves.FOR_PLAY).views()
    numbers = found.numbers.take(rows_of(means.layout, rival.keys))[:, None]
    rivals = Rivals(found.for_mean, numbers, (rival.totals - now.totals).astype(np.int64)[:, None])
    chances = winning_chances(means, found.numbers, found.for_mean, now.keys, rivals)
    gains = np.zeros(len(now.keys))
    for sign, values in ((1, bot._outcome_values_(now)), (-1, means.outcome_values(now.keys))):
        edges = planned_edges(now.rules, now.keys, values)
        gains += sign * np.bincount(
            edges.source, edges.chance * chances[edges.source, edges.outcome]
        )
    return gains


def deal_gains(rules: ys.Rules, deals: np.ndarray) -> np.ndarray:
    start, gains = ys.Card(rules), np.zeros(len(deals))
    winner, other = (
        PreparedBot(ys.bot(x), rules, starts=[start] * 2) for x in ("to_win", "optimal")
    )
    for players in ((winner, other), (other, winner)):
        seats = [Lockstep(start, deals, DiceSource(1, seat)) for seat in range(2)]
        for _ in rules.box_names:
            for seat, player in enumerate(players):
                seats[seat].face([seats[1 - seat]])
                if player is winner:
                    gains += turn_gains(winner.bot, seats[seat].state) / 2
                with player.policy() as policy:
                    seats[seat].play_turn(policy.moves)
    return gains


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", default="yacht_dice")
    parser.add_argument("--deals", type=int, default=10_000)
    parser.add_argument("--weights", type=float, nargs="+", default=[0.0, 0.3, 0.5, 0.7, 1.0])
    options = parser.parse_args()
    rules, deals = ys.variant(options.rules), np.arange(options.deals)
    for weight in options.weights:
        curves.TARGET_WEIGHT = weight
        parts = np.array_split(deals, -(-len(deals) // GAMES_AT_ONCE))
        shares = 0.5 + np.concatenate([deal_gains(rules, part) for part in parts])
        reach = 1.96 * shares.std() / np.sqrt(len(shares))
        print(
            f"weight of play for a target {weight}: {shares.mean():.3%} +- {reach:.3%}", flush=True
        )


if __name__ == "__main__":
    main()
