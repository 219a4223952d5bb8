"""Check a bot more thoroughly than a run does."""

import numpy as np

from yatzy_sim.bots.catalog import BotLike, as_bot
from yatzy_sim.errors import short_tracebacks
from yatzy_sim.game.dice_source import checked_seed
from yatzy_sim.policy.move_table import allowed_bytes
from yatzy_sim.policy.play import play_alone, play_together
from yatzy_sim.policy.policy import RunSize
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.rules import Card, RulesLike, variant
from yatzy_sim.support.arguments import whole_number

__all__ = ["check_bot"]

_SEATS, _GAMES_AT_A_TABLE = 3, 200
_LONG_RUN = 10**9


@short_tracebacks
def check_bot(bot: BotLike, rules: RulesLike, *, games: int = 2000, seed: int = 0) -> None:
    """Raise an error unless the bot plays legally and repeatably, alone and at a table of three.

    A `Player` plays each game twice. For other bots, a fresh copy is asked every question again,
    out of order: with the rows shuffled, in batches of alike rows, and one row at a time.
    """
    rules, bot, seed = variant(rules), as_bot(bot), checked_seed(seed)
    numbers, start = np.arange(whole_number(games, "games", 1, 1_000_000)), Card(rules)
    prepared = PreparedBot(bot, rules)
    # As in a long run, so that answers from the move table are checked too.
    prepared.expect(RunSize(_LONG_RUN, allowed_bytes()))
    play_alone(prepared, start, numbers, seed, thorough_seed=seed)
    table = [PreparedBot(bot, rules, starts=[start] * _SEATS) for _ in range(_SEATS)]
    play_together(table, [start] * _SEATS, numbers[:_GAMES_AT_A_TABLE], seed, thorough_seed=seed)
