"""Where the upper bonus stands after each turn of some games, which are played again for that."""

import numpy as np

from yatzy_sim.game.decision import Decision
from yatzy_sim.policy.play import play_alone
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.results.run import Run
from yatzy_sim.rules.compiled import tables_of, upper_sums
from yatzy_sim.rules.tables import BONUS_STATES, bonus_states, upper_bonus
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.threads import slices

_GAMES_PER_BATCH = 1 << 15


def count_bonus_states(run: Run, prepared: PreparedBot, games: int) -> Array:
    """Turns played since the start × `BONUS_STATES`: how many of the run's first games.

    With columns, each column of a game counts once.
    """
    start, tables = run.start, tables_of(run.start.rules)
    counts = np.zeros((len(start.open) + 1, len(BONUS_STATES)), np.int64)

    def watch(asked: Decision, _: Array) -> None:
        if not asked.rolls_left:  # which every game meets once a turn
            states, turn = bonus_states(tables, asked.keys).ravel(), asked.state.number
            counts[turn - len(start.points)] += np.bincount(states, minlength=len(BONUS_STATES))

    assert run.seed is not None
    for batch in slices(games, _GAMES_PER_BATCH):
        played = play_alone(prepared, start, np.arange(batch.start, batch.stop), run.seed, watch)
        won = upper_bonus(tables, upper_sums(start.rules, played.points)) > 0
        counts[-1] += won.sum(), 0, (~won).sum()
    return counts
