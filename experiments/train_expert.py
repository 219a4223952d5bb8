"""Train the weights of the bot `expert`.

To ship them, copy the files to `yatzy_sim/bots/expert/weights/`.
"""

import argparse

from helpers.common import Run, argument_parser, run_script

import yatzy_sim as ys

GAMES = 80_000
# The rules, under the name of their file of weights.
VARIANTS = {
    "maxi_yatzy": "maxi_yatzy",
    "maxi_yatzy_saved": "maxi_yatzy_saved",
    "triple_yahtzee": "triple_yahtzee",
    "triple_yahtzee-any": ys.variant("triple_yahtzee").replace(extra_bonus_needs="any"),
    "yams": "yams",
}


def train(run: Run, arguments: argparse.Namespace) -> None:
    for name in arguments.rules:
        learnt = ys.learn(VARIANTS[name], budget=run.games, seed=run.seed)
        learnt.bot.save(run.out / f"{name}.parquet")
        print(f"{name}: {learnt.score}")
        if learnt.interrupted:
            raise KeyboardInterrupt


if __name__ == "__main__":
    parser = argument_parser(__doc__, games=GAMES)
    parser.add_argument("--rules", nargs="+", choices=VARIANTS, default=VARIANTS)
    run_script(parser, train)
