"""Train the weights of the bot `expert`.

To ship them, copy the files to `yatzy_sim/bots/expert/weights/`.
"""

import argparse

from helpers.common import Run, argument_parser, run_script

import yatzy_sim as ys
from yatzy_sim.bots.expert import rules_of_weights

GAMES = 80_000
VARIANTS = ["maxi_yatzy", "maxi_yatzy_saved", "triple_yahtzee", "triple_yahtzee-any", "yams"]


def train(run: Run, arguments: argparse.Namespace) -> None:
    for name in arguments.rules:
        learnt = ys.learn(rules_of_weights(name), budget=run.games, seed=run.seed)
        learnt.bot.save(run.out / f"{name}.parquet")
        print(f"{name}: {learnt.score}")
        if learnt.interrupted:
            raise KeyboardInterrupt


if __name__ == "__main__":
    parser = argument_parser(__doc__, games=GAMES)
    parser.add_argument("--rules", nargs="+", choices=VARIANTS, default=VARIANTS)
    run_script(parser, train)
