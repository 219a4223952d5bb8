"""Check a bot against the contract, more thoroughly than a run does."""

import numpy as np

from yatzy_sim.bots.catalog import BotLike, as_bot
from yatzy_sim.errors import short_tracebacks
from yatzy_sim.game.luck import checked_seed
from yatzy_sim.game.turn import Turn
from yatzy_sim.policy.player import Contestant
from yatzy_sim.policy.seat import play_alone, play_together
from yatzy_sim.rules import Card, RulesLike, variant
from yatzy_sim.support.arguments import whole_number
from yatzy_sim.support.compiled import Array

__all__ = ["check_bot"]

_SINGLE_ROWS = 6


@short_tracebacks
def check_bot(bot: BotLike, rules: RulesLike, *, games: int = 2000, seed: int = 0) -> None:
    """Raise the contract's error unless the bot plays legally and each answer follows its row.

    It plays whole games, alone and in a match. Then every question is asked again, out of order:
    with the rows shuffled, in batches of alike rows, one row at a time, and of a fresh copy.
    """
    rules, bot, seed = variant(rules), as_bot(bot), checked_seed(seed)
    numbers = np.arange(whole_number(games, "games", 1, 1_000_000))
    player, fresh = (Contestant(bot, rules).player() for _ in range(2))
    asked: list[tuple[Turn, Array]] = []
    play_alone(player, Card(rules), numbers, seed, lambda *question: asked.append(question))

    rng = np.random.default_rng(seed)
    for question in rng.permutation(len(asked)):
        turn, moves = asked[question]
        shuffled = rng.permutation(len(turn))
        fresh.ask_again(turn._subset(shuffled), moves[shuffled])
        alike = np.array_split(np.argsort(turn._situations), min(len(turn), 3))
        for rows in (*alike, *shuffled[:_SINGLE_ROWS, None]):
            player.ask_again(turn._subset(rows), moves[rows])
    players = [Contestant(bot, rules).player() for _ in range(2)]
    play_together(players, Card(rules), numbers[:200], seed)
