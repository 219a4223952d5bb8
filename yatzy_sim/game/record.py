"""The record of play, in arrays. Replays, tables of decisions and prices all read it.

A batch of games is recorded one `Round` at a time, so a reader keeps only what it needs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from yatzy_sim.game.decision import MOVE, BatchState, Decision
from yatzy_sim.game.seeded_batch import Played, SeededBatch
from yatzy_sim.rules import Rules
from yatzy_sim.rules.columns import Gain
from yatzy_sim.rules.tables import rerolls
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.threads import stop_if_asked

NO_MOVE = -1


class Turns(NamedTuple):
    """The dice and moves of single turns, from any games and at any stage.

    With 0 rolls left, `rolls` has the last roll and `moves` the box. A turn has NO_MOVE, and a
    roll that means nothing, where it had nothing to decide: after it stopped, or with more rolls
    left than it began with. A game that someone wrote down also has it for what is not known.
    """

    keys: Array  # of the card before the turn
    served: Array  # as in `Decision`, for the dice that filled the box
    saved: Array  # the rolls that it carried over
    rolls: Array  # rolls left × turn
    moves: Array  # rolls left × turn

    @classmethod
    def blank(cls, keys: Array, served: Array, saved: Array | None, most_left: int) -> Turns:
        """With room for dice and moves, up to `most_left` rolls left."""
        shape = most_left + 1, len(keys)
        if saved is None:
            saved = np.zeros(len(keys), np.int64)
        return cls(keys, served, saved, np.zeros(shape, np.int16), np.full(shape, NO_MOVE, MOVE))

    @classmethod
    def joined(cls, parts: Sequence[Turns]) -> Turns:
        """All these turns, of which some may have begun with more rolls left than others."""
        keys = np.concatenate([part.keys for part in parts])
        served = np.concatenate([part.served for part in parts])
        saved = np.concatenate([part.saved for part in parts])
        whole, done = cls.blank(keys, served, saved, max(len(x.moves) for x in parts) - 1), 0
        for part in parts:
            place = np.s_[: len(part.moves), done : done + len(part.keys)]
            whole.rolls[place], whole.moves[place] = part.rolls, part.moves
            done += len(part.keys)
        return whole

    def decision(self, rules: Rules, filled: int, rolls_left: int, rows: Array) -> Decision:
        """What these turns had to decide with so many rolls left."""
        tables, keys = rules.compiled.tables, self.keys[rows]
        served, saved = self.served[rows], self.saved[rows]
        if rolls_left:
            served = rerolls(tables, keys) == rolls_left
            saved = np.full(len(rows), min(rolls_left, tables.most_saved))
        rolls = self.rolls[rolls_left, rows]
        return Decision(BatchState(rules, filled, keys), None, rolls, served, rolls_left, saved)


class Round(NamedTuple):
    """One turn of every game in a batch. Later rounds leave its arrays as they are."""

    before: BatchState
    turns: Turns
    gain: Gain
    after: BatchState


class Recording:
    """Yields the rounds of a batch, and plays each when it is asked for."""

    def __init__(self, batch: SeededBatch, decide: Callable[[Decision], Array]) -> None:
        self._batch, self._decide = batch, decide

    def __iter__(self) -> Iterator[Round]:
        while self._batch.turns_left:
            yield self._play_round()

    def played(self) -> Played:
        """The final cards, after the last round."""
        return self._batch.played()

    def _play_round(self) -> Round:
        before, made = self._batch.state, list[tuple[Decision, Array]]()

        def decide(decision: Decision) -> Array:
            stop_if_asked()
            moves = self._decide(decision)
            made.append((decision, moves))
            return moves

        self._batch.play_turn(decide)
        first, last = made[0][0], made[-1][0]
        turns = Turns.blank(before.keys, last.served, last.saved, first.rolls_left)
        for decision, moves in made:
            if decision.stopped is not None:
                moves = np.where(decision.stopped, NO_MOVE, moves)
            place = decision.rolls_left, slice(None) if decision.rows is None else decision.rows
            turns.rolls[place], turns.moves[place] = decision.rolls, moves
        return Round(before, turns, self._batch.gain, self._batch.state)
