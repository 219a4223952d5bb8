"""Where the upper bonus stands after each turn of some games, which are played again for that."""

import numpy as np

from yatzy_sim.game.decision import Decision
from yatzy_sim.policy.play import play_alone
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.results.run import Run
from yatzy_sim.rules.keys import by_column
from yatzy_sim.rules.tables import BONUS_STATES, bonus_states, upper_bonus
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.threads import slices

_GAMES_PER_BATCH = 1 << 15


def count_bonus_states(run: Run, prepared: PreparedBot, games: int) -> Array:
    """Columns × turns played since the start × `BONUS_STATES`: how many of the first games."""
    start, tables = run.start, run.start.rules.compiled.tables
    shape = len(start.rules.compiled.times), len(start.open) + 1, len(BONUS_STATES)
    counts = np.zeros(shape, np.int64)

    def count(turn: int, states: Array) -> None:
        for column, its_states in zip(counts, by_column(states).T, strict=True):
            column[turn] += np.bincount(its_states, minlength=len(BONUS_STATES))

    def watch(asked: Decision, _: Array) -> None:
        if not asked.rolls_left:  # which every game meets once a turn
            count(asked.state.number - len(start.points), bonus_states(tables, asked.keys))

    assert run.seed is not None
    for batch in slices(games, _GAMES_PER_BATCH):
        played = play_alone(prepared, start, np.arange(batch.start, batch.stop), run.seed, watch)
        won = upper_bonus(tables, start.rules.compiled.upper_sums(played.points)) > 0
        count(-1, np.where(won, BONUS_STATES.index("won"), BONUS_STATES.index("out of reach")))
    return counts
