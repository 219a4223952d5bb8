"""Check that a bot is deterministic: ask another copy of it again, and compare the answers.

The answers are checked as they were played, whether they came from the bot or from the move table.
The other copy has played no game, so a cache on `self` cannot answer for it. Asking later and out
of order exposes memory. Asking about one row alone exposes an `if` over the whole batch.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol, Self

import numpy as np

from yatzy_sim.errors import BotError
from yatzy_sim.game.decision import BatchState, Decision, move_text
from yatzy_sim.game.reads import Reads
from yatzy_sim.game.turn import card_text, row_text
from yatzy_sim.policy.bot_errors import ContractError
from yatzy_sim.policy.caller import Caller, method_for
from yatzy_sim.policy.planning.overrides import allowed_bits
from yatzy_sim.policy.planning.planner import TurnPlanner, value_turn
from yatzy_sim.rules.keys import ALL_BOXES, filled_boxes, first_column, with_tag
from yatzy_sim.rules.shown_names import shown, shown_name
from yatzy_sim.support.compiled import Array, kernel

_SAMPLE_ROWS = 48
_LARGE_BATCH, _LARGE_SAMPLE_ROWS = 4096, 400  # beside such a batch, more checks cost little
_ROUNDING = 1e-5  # of a model in float32, whose sums differ from one batch to another
_MOST_NOTES = 2000  # games that are played one at a time would otherwise all be noted


class Answers(Protocol):
    """Questions, a row each, with the answers that were used."""

    @property
    def sort_key(self) -> Array:
        """A number for each row, which is close for rows that are alike."""

    def subset(self, rows: Array) -> Self: ...

    def difference(self, caller: Caller) -> str | None:
        """Ask again, and describe an answer that differs."""


class Moves(NamedTuple):
    decision: Decision
    moves: Array

    @property
    def sort_key(self) -> Array:
        return with_tag(first_column(self.decision.keys), self.decision.rolls.astype(np.int64))

    def subset(self, rows: Array) -> "Moves":
        return Moves(self.decision.subset(rows), self.moves.take(rows))

    def difference(self, caller: Caller) -> str | None:
        decision, again = self.decision, caller.ask(self.decision)
        if not (differs := again != self.moves).any():
            return None
        row, rules = int(differs.argmax()), decision.state.rules
        moves = (move_text(rules, decision.rolls_left, m[row]) for m in (self.moves, again))
        first, then = (shown_name(rules.name, move) for move in moves)
        where = row_text(decision, row, columns=caller.sees_arrays)
        return _described(method_for(decision), first, then, where)


class Values(NamedTuple):
    """A planner's values for the outcomes of a turn, by plan key."""

    state: BatchState
    values: Array

    @property
    def sort_key(self) -> Array:
        return first_column(self.state.keys)

    def subset(self, rows: Array) -> "Values":
        return Values(self.state.part(rows), self.values[rows])

    def difference(self, caller: Caller) -> str | None:
        planner, rules, keys = caller.bot, self.state.rules, self.state.keys
        assert isinstance(planner, TurnPlanner)
        again = value_turn(planner, self.state, Reads())
        before = self.values[:, : again.values.shape[1]]  # these cards may save fewer rolls
        if (again.values == before).all():
            return None
        differs = ~np.isclose(again.values, before, _ROUNDING, 100 * _ROUNDING)
        if not differs.any():
            return None
        row, outcome = np.argwhere(differs)[0]
        starts = again.tables.outcome_start
        box = rules.box_names[np.searchsorted(starts, outcome % starts[-1], "right") - 1]
        first = f"filling {shown(box)} was worth {self.values[row, outcome]}"
        method = (
            "worth" if again.tables.outcome_of is rules.compiled.tables.outcome_of else "box_values"
        )
        where = f"  card: {card_text(rules, keys[row])}"
        return _described(method, first, str(again.values[row, outcome]), where)


class AllowedBoxes(NamedTuple):
    """What a planner's `allowed` returned, as a bit for each box."""

    decision: Decision
    bits: Array

    @property
    def sort_key(self) -> Array:
        return Moves(*self).sort_key

    def subset(self, rows: Array) -> "AllowedBoxes":
        return AllowedBoxes(*Moves(*self).subset(rows))

    def difference(self, caller: Caller) -> str | None:
        changes = allowed_bits(caller.bot, self.decision, Reads()) ^ self.bits
        if not changes.any():
            return None
        row = int(np.flatnonzero(changes)[0])
        box = int(changes[row]).bit_length() - 1
        name, was = self.decision.state.rules.box_names[box], bool(self.bits[row] >> box & 1)
        return _described(
            "allowed", f"{was} for {shown(name)}", str(not was), row_text(self.decision, row)
        )


@kernel
def _put_unlike_cards_first(keys: Array, rows: Array, count: int) -> None:
    """Lead `rows` with up to `count` of them that between them show each box both open and filled.

    A bot that looks only at the first row of its batch then meets both cases.
    """
    unseen, first = ALL_BOXES, filled_boxes(keys[rows[0]])
    for place in range(1, min(count, len(rows))):
        best, most = place, 0
        for other in range(place, len(rows)):
            news, bits = 0, (filled_boxes(keys[rows[other]]) ^ first) & unseen
            while bits:
                news, bits = news + 1, bits & (bits - 1)
            if news > most:
                best, most = other, news
        rows[place], rows[best] = rows[best], rows[place]
        unseen &= ~(filled_boxes(keys[rows[place]]) ^ first)


def _described(method: str, first: str, then: str, where: str) -> str:
    return f"{method} answered differently when asked again: first {first}, then {then}\n{where}"


class Audit:
    """Records answers during one batch of games, and asks for them again when it is over.

    It takes a sample, unless it is `thorough`.
    """

    def __init__(self, seed: int, single_rows: int, thorough: bool = False) -> None:
        self._rng = np.random.default_rng(seed)
        self._single_rows, self._thorough = single_rows, thorough
        self._noted: list[Answers] = []

    def sample(self, count: int, size: int = _SAMPLE_ROWS) -> Array:
        """The indexes of the rows to record, out of `count`."""
        if self._thorough or count <= size:
            return self._rng.permutation(count)
        return self._rng.integers(count, size=size)

    def note(self, answered: Answers, rows: Array, *, singly: bool = True) -> None:
        if len(self._noted) > _MOST_NOTES and not self._thorough:
            return
        singles = min(self._single_rows * (singly or self._thorough), len(rows))
        groups = [rows, *(rows[[place % len(rows)]] for place in range(1, singles + 1))]
        if self._thorough:
            groups += np.array_split(np.argsort(answered.sort_key), min(len(rows), 3))
        self._noted += map(answered.subset, groups)

    def note_moves(self, decision: Decision, moves: Array, *, in_one_call: bool) -> None:
        """Record a sample. If the bot answers `in_one_call`, vary which row comes first."""
        is_cheap = in_one_call and decision.size >= _LARGE_BATCH
        rows = self.sample(decision.size, _LARGE_SAMPLE_ROWS if is_cheap else _SAMPLE_ROWS)
        if in_one_call:
            _put_unlike_cards_first(first_column(decision.keys), rows, self._single_rows + 1)
        answered = Moves(decision, moves)
        self.note(answered, rows)
        for leader in range(1, self._single_rows * is_cheap + 1):
            self._noted.append(answered.subset(rows[leader:]))

    def finish(self, other_copy: Callable[[], Caller]) -> None:
        for place in self._rng.permutation(len(self._noted)):
            caller = other_copy()
            try:
                difference = self._noted[place].difference(caller)
            except ContractError:
                raise
            except BotError as error:
                raise ContractError(
                    f"{caller.label} failed when asked again about games that it had answered: "
                    f"{str(error).removesuffix(caller.contract).rstrip()}\n{caller.contract}"
                ) from error.__cause__ or error
            if difference is not None:
                raise ContractError(f"{caller.label}.{difference}\n{caller.contract}")
