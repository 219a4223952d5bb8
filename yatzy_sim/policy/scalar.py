"""Run a `ScalarBot` on a batch, calling it once for each situation that it can tell apart."""

import numpy as np

from yatzy_sim.dice import all_rolls
from yatzy_sim.game.scalar_turn import Rows, ScalarTurn, kept_mask
from yatzy_sim.game.turn import RANDOM, ROLL, TOTALS, Turn
from yatzy_sim.policy.base import ScalarBot
from yatzy_sim.policy.faults import inconsistent
from yatzy_sim.rules.compiled import lattice_of
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.grouping import KeyIndex
from yatzy_sim.support.threads import slices, stop_if_asked

_MOST_REMEMBERED = 5_000_000
_SPOT_CHECKS = 64
# Few enough that Ctrl-C is heard and the rows' lists die before the garbage collector sees them.
_ROWS_AT_ONCE = 256


class _Memory:
    """The answers to one question, by the parts of the situation that the bot has read."""

    def __init__(self, reads: int) -> None:
        self.reads = reads
        self.index = KeyIndex()
        self.answers = np.empty(0, np.int8)


class ScalarAdapter:
    """Has a `Bot`'s `keep` and `choose`."""

    def __init__(self, bot: ScalarBot, label: str) -> None:
        self._bot, self._label = bot, label
        self._memories: dict[tuple[int, int], _Memory] = {}
        self._spots = np.random.default_rng(0)

    def keep(self, turn: Turn) -> Array:
        return lattice_of(turn.rules).kept.take(self._answers(turn), axis=0)

    def choose(self, turn: Turn) -> Array:
        return self._answers(turn)

    def _answers(self, turn: Turn) -> Array:
        if sum(memory.index.count for memory in self._memories.values()) > _MOST_REMEMBERED:
            self._memories.clear()
        question = turn.number, turn.rolls_left
        # Taken out while it is being changed, so that an exception cannot leave it half done.
        memory = self._memories.pop(question, None) or _Memory(ROLL if turn.rolls_left else 0)
        turn._reads.mask |= memory.reads
        while (answers := self._recall(turn, memory)) is None:
            memory = _Memory(turn._reads.mask)
        self._memories[question] = memory
        return answers

    def _recall(self, turn: Turn, memory: _Memory) -> Array | None:
        """None if the bot read something new, which makes the memory too coarse."""
        if memory.reads & (TOTALS | RANDOM):  # these hardly ever repeat
            return self._ask(turn, np.arange(len(turn)))
        known = memory.index.count
        numbers = memory.index.number(turn._situations & memory.reads)
        unseen = np.flatnonzero(numbers >= known)
        examples = np.empty(memory.index.count - known, np.int64)
        examples[numbers[unseen] - known] = unseen
        memory.answers = np.concatenate([memory.answers, self._ask(turn, examples)])
        spots = self._spots.choice(len(turn), min(len(turn), _SPOT_CHECKS), replace=False)
        again = self._ask(turn, spots)
        if turn._reads.mask != memory.reads:
            return None
        answers = memory.answers[numbers]
        if (differs := answers[spots] != again).any():
            method = "keep" if turn.rolls_left else "choose"
            where = turn._row_text(spots[differs.argmax()])
            raise inconsistent(self._label, method, "all that it read was the same", where)
        return answers

    def _ask(self, turn: Turn, rows: Array) -> Array:
        answers: list[int] = []
        rolls = all_rolls(turn.rules.dice)
        columns = {name: column for column, name in enumerate(turn.rules.box_names)}
        for part in slices(len(rows), _ROWS_AT_ONCE):
            some = turn._subset(rows[part])
            some._reads = turn._reads
            fields = Rows(some)
            for row, roll in enumerate(some._rolls.tolist()):
                stop_if_asked()
                if turn.rolls_left:
                    answers.append(kept_mask(rolls[roll], self._bot.keep(ScalarTurn(fields, row))))
                else:
                    name = self._bot.choose(ScalarTurn(fields, row))
                    standard = isinstance(name, str) and name in columns
                    answers.append(columns[name] if standard else turn.box(name))
        return np.array(answers, np.int8)
