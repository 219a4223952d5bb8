"""Ask a planner's own `allowed` and `box_values` about every roll that a turn could end with."""

from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any

import numpy as np

from yatzy_sim.errors import BotError, BotTypeError
from yatzy_sim.game import reads
from yatzy_sim.game.decision import BatchState, Decision
from yatzy_sim.game.fields import legal
from yatzy_sim.game.reads import Reads, mask_of
from yatzy_sim.game.turn import Turn, row_text
from yatzy_sim.policy.bot_errors import ContractError, raised
from yatzy_sim.rules.keys import first_column
from yatzy_sim.rules.limits import MAX_BOXES
from yatzy_sim.rules.tables import Tables, outcome_table, rerolls, served_type
from yatzy_sim.solver.one_turn import Allowed
from yatzy_sim.support.compiled import Array, table
from yatzy_sim.support.threads import slices, stop_if_asked

_ROWS_PER_CALL = 1 << 15
# A legal box stays better than an illegal one, and averages stay numbers.
_LOWEST_VALUE, _HIGHEST_VALUE = -1e13, 1e13


class NeedsGamesError(Exception):
    """`box_values` read totals or random numbers, so cards alone cannot be planned."""


def _ask(planner: Any, method: str, decision: Decision, record: Reads, kinds: str) -> Array:
    """The method's answer: games × boxes."""
    stop_if_asked()
    label, shape = planner.label, (decision.size, len(decision.state.rules.box_names))
    try:
        answer = np.asarray(getattr(planner, method)(Turn(decision, record)))
    except (ContractError, CancelledError):
        raise
    except Exception as error:
        _refuse_games(label, method, decision, record)
        raise raised(label, method, error, row_text(decision, 0)) from error
    _refuse_games(label, method, decision, record)
    if answer.dtype.kind not in kinds or answer.shape != shape:
        wanted = "a bool array" if kinds == "b" else "numbers"
        raise BotTypeError(
            f"{label}.{method} must return {wanted} shaped like turn.legal, {shape}, but returned "
            f"{answer.dtype} shaped {answer.shape}\n{row_text(decision, 0)}"
        )
    return answer


def _refuse_games(label: str, method: str, decision: Decision, record: Reads) -> None:
    if decision.state.games is None and {reads.TOTALS, reads.RANDOM}.intersection(record):
        if method != "allowed":
            raise NeedsGamesError from None
        what = "random numbers" if reads.RANDOM in record else "totals or opponents"
        raise ContractError(
            f"{label}.allowed reads {what}, but must depend on the card and the dice alone, since "
            "it is asked about turns that are only planned. Override box_values or choose instead"
        ) from None


def allowed_boxes(planner: Any, decision: Decision, record: Reads) -> Array:
    """Rows × boxes: what `allowed` allows. It is shown no totals."""
    state = decision.state
    bare = BatchState(state.rules, state.number, state.keys, seat=None)
    decision = decision._replace(state=bare)
    answers = []
    for rows in slices(decision.size, _ROWS_PER_CALL):
        own = Reads()
        answer = _ask(planner, "allowed", decision.part(rows), own, "b")
        if reads.SAVED in own and state.rules.compiled.tables.most_saved:
            raise ContractError(
                f"{planner.label}.allowed reads saved_rolls, but one answer must serve the whole "
                "turn, however many rolls it saves. Override box_values or choose instead"
            )
        record += own
        answers.append(answer)
    return np.concatenate(answers)


def allowed_bits(planner: Any, decision: Decision, record: Reads) -> Array:
    """`allowed_boxes` as a bit for each box, on a card without columns."""
    padded = np.zeros((decision.size, MAX_BOXES), bool)
    padded[:, : len(decision.state.rules.box_names)] = allowed_boxes(planner, decision, record)
    return np.packbits(padded, bitorder="little").view("<u4")


def usable_boxes(decision: Decision, allowed: Array | None) -> Array:
    """Games × boxes: legal and allowed, or merely legal where none is both."""
    is_legal = legal(decision, decision.keys)
    if allowed is None:
        return is_legal
    both = is_legal & allowed
    return np.where(both.any(axis=1, keepdims=True), both, is_legal)


def every_ending(state: BatchState, served: int, rolls: int) -> Decision:
    """The choice of a box on each card, for the first `served` flags and `rolls` rolls."""
    rows, is_served, roll = np.indices((len(state.keys), served, rolls)).reshape(3, -1)
    return Decision(state, rows, roll.astype(np.int16), is_served > 0, 0)


def restriction_on(planner: Any, state: BatchState, record: Reads) -> Allowed:
    """Evaluate `allowed` on these cards, once for each combination of the fields that it reads."""
    roll_count, keys = len(state.rules.compiled.dice.tables.faces), state.keys
    while True:
        seen = set(record)
        everything = reads.ANYTHING in seen
        served = 2 if everything or reads.SERVED in seen else 1
        rolls = roll_count if everything or reads.DICE in seen else 1
        mask = -1 if everything else record.mask
        _, examples, groups = np.unique(keys & mask, return_index=True, return_inverse=True)
        asked = every_ending(state.part(examples), served, rolls)
        bits = allowed_bits(planner, asked, record).reshape(-1, served, rolls)
        record[:] = set(record)
        if seen.issuperset(record):
            return Allowed(np.broadcast_to(bits, (len(bits), 2, roll_count)).copy(), groups)


def ask_box_values(planner: Any, decision: Decision, record: Reads) -> Array:
    return _ask(planner, "box_values", decision, record, "biuf")


def comparable(planner: Any, decision: Decision, values: Array, usable: Array) -> Array:
    """Clip what `box_values` gave to finite numbers, and put -inf where a box is not usable."""
    values = np.where(usable, np.clip(values, _LOWEST_VALUE, _HIGHEST_VALUE, dtype=float), -np.inf)
    if np.isnan(values).any():
        where = row_text(decision, int(np.isnan(values).any(axis=1).argmax()))
        raise BotError(f"{planner.label}.box_values gives nan for a legal box\n{where}")
    return values


def values_of_endings(
    value: Callable[[Decision], Array], state: BatchState, record: Reads
) -> Array:
    """Cards × outcomes of `with_every_ending`, from `value`, which gives games × boxes."""
    rules, count, tables = state.rules, len(state.keys), state.rules.compiled.tables
    roll_count = len(rules.compiled.dice.tables.faces)
    most_saved = np.minimum(rerolls(tables, first_column(state.keys)), tables.most_saved)
    throws = len(tables.outcome_of)
    out = np.full((count, most_saved.max() + 1, len(rules.box_names), throws, roll_count), -np.inf)
    for saved in range(out.shape[1]):
        able = np.flatnonzero(most_saved >= saved)
        for part in slices(len(able), _ROWS_PER_CALL // roll_count):
            plain = every_ending(state.part(able[part]), 1, roll_count)
            plain = plain._replace(saved=np.full(plain.size, saved))
            for served in range(throws):
                is_read = record.mask & mask_of(reads.SERVED) or reads.ANYTHING in record
                if not served or is_read or tables.has_dry:
                    throw: Array = np.full(plain.size, served, served_type(tables))
                    values = value(plain._replace(served=throw))
                by_box = values.reshape(-1, roll_count, out.shape[2]).transpose(0, 2, 1)
                out[able[part], saved, :, served] = by_box
    return out.reshape(count, -1)


def with_every_ending(tables: Tables) -> Tables:
    """Tables for planning, in which each box, roll and way of being served is its own outcome."""
    throws, roll_count, box_count = tables.outcome_of.shape
    numbers = np.arange(tables.outcome_of.size).reshape(box_count, throws, roll_count)
    return tables._replace(
        outcome_of=outcome_table(numbers.transpose(1, 2, 0)),
        outcome_roll=table(numbers % roll_count, np.uint16).ravel(),
        outcome_served=table(numbers // roll_count % throws, np.uint8).ravel(),
        outcome_start=table(np.arange(box_count + 1) * throws * roll_count, np.int64),
    )
