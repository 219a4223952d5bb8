"""The table with a row for each turn."""

import itertools
from collections.abc import Sequence

import numpy as np

from yatzy_sim.game.record import NO_MOVE, Round, Turns
from yatzy_sim.results.tables.table import Arrays, ColumnType, Table, whole_type
from yatzy_sim.rules import Card, Rules
from yatzy_sim.rules.card import upper_totals_of
from yatzy_sim.rules.keys import filled_boxes, first_column
from yatzy_sim.rules.tables import bonus_needed, bonus_states, rerolls
from yatzy_sim.solver.judge import Judge
from yatzy_sim.solver.pricing.prices import price
from yatzy_sim.support.compiled import Array

BONUS_WORDS = ("won", "open", "lost")  # for `BONUS_STATES`


class TurnTable(Table):
    name = "turns"

    def __init__(self, start: Card, last_game: int, *, priced: bool) -> None:
        rules, compiled = start.rules, start.rules.compiled
        rolls = [compiled.dice.text(roll) for roll in compiled.dice.rolls]
        largest_bonus = max(compiled.top_bonus, rules.extra_bonus) * int(compiled.times.max())
        self._upper_open = _UpperOpen(rules)
        # No number is narrower than 16 bits, and no total than 32, so that users can multiply them.
        columns: dict[str, ColumnType] = {
            "game": whole_type(last_game, np.int32),
            "turn": np.int16,
            "first_roll": rolls,
            "dice": rolls,
            "rolls": np.int16,
            "box": list(map(str, rules.box_names)),
            "points": np.int16,
            "upper_bonus": whole_type(largest_bonus, np.int16),
            "extra_bonus": whole_type(largest_bonus, np.int16),
            "total": np.int32,
            "upper_total": np.int32,
            "bonus_needed": np.int16,
            "upper_open": self._upper_open.names,
            "bonus": list(BONUS_WORDS),
            "final_total": np.int32,
            "final_bonus": np.bool_,
        }
        if not compiled.has_bonus:
            for name in ("upper_bonus", "bonus_needed", "bonus", "final_bonus"):
                del columns[name]
        if rules.columns:
            columns["column"] = [column.name for column in rules.columns]
        if priced:
            columns |= {"luck": np.float64, "loss": np.float64}
        super().__init__(start, columns, len(start.open))

    def arrays(self, games: Array, rounds: Sequence[Round], judge: Judge | None) -> Arrays:
        rules, final = self.start.rules, rounds[-1].after
        upper_totals = np.tile(np.array(upper_totals_of(self.start), np.int32), (len(games), 1))
        shape = len(rounds), len(games)
        by_turn: Arrays = {name: np.empty(shape, kind) for name, kind in self.types.items()}
        for turn, round_ in enumerate(rounds):
            found = {
                "game": games,
                "turn": round_.after.number,
                **_throws(rules, round_.turns),
                "box": round_.turns.moves[0],
                **round_.gain._asdict(),
                "total": round_.after.totals,
                **self._upper_section(round_, upper_totals, final.keys),
                "final_total": final.totals,
            }
            if judge is not None:
                prices = price(judge, round_.turns)
                found |= {"luck": prices.luck.sum(axis=0), "loss": prices.losses.sum(axis=0)}
            for name, array in by_turn.items():
                array[turn] = found[name]
        return {name: array.T.ravel() for name, array in by_turn.items()}

    def _upper_section(self, round_: Round, upper_totals: Array, final_keys: Array) -> Arrays:
        """Of the column that each game wrote in. It adds to `upper_totals`: games × columns."""
        compiled, keys = self.start.rules.compiled, round_.after.keys
        tables, box, points = compiled.tables, round_.turns.moves[0], round_.gain.points
        if compiled.columns is None:
            upper_totals[:, 0] += points * (box < tables.upper_count)
            found = {"upper_total": upper_totals[:, 0]}
        else:
            column, box = np.divmod(box, len(compiled.boxes))
            own = np.arange(len(keys)), column
            upper_totals[own] += points // compiled.times[column] * (box < tables.upper_count)
            found = {"column": column, "upper_total": upper_totals[own]}
            keys, final_keys = keys[own], final_keys[own]
        return found | {
            "upper_open": self._upper_open.codes(keys),
            "bonus_needed": bonus_needed(tables, keys),
            "bonus": bonus_states(tables, keys),
            "final_bonus": bonus_needed(tables, final_keys) == 0,
        }


def _throws(rules: Rules, turns: Turns) -> Arrays:
    tables, holds = rules.compiled.tables, turns.moves[1:]
    first_roll = turns.rolls[-1]
    if tables.most_saved:  # then the turns began with different numbers of rolls
        rolls_left = rerolls(tables, first_column(turns.keys))
        first_roll = turns.rolls[rolls_left, np.arange(len(rolls_left))]
    rerolled = (holds != NO_MOVE) & (holds != rules.compiled.dice.tables.first_roll)
    rolls = 1 + rerolled.sum(axis=0, dtype=np.int16)
    return {"first_roll": first_roll, "dice": turns.rolls[0], "rolls": rolls}


class _UpperOpen:
    """The sets of faces whose boxes can be open, as categories. Boxes may share a face."""

    def __init__(self, rules: Rules) -> None:
        compiled = rules.compiled
        faces = sorted({box.face for box in compiled.boxes if box.face})
        self._boxes = {face: int(compiled.tables.boxes_of_face[face]) for face in faces}
        sets = [x for size in range(len(faces) + 1) for x in itertools.combinations(faces, size)]
        self.names = [compiled.dice.text(x) if x else "" for x in sets]
        self._code_by_bits = np.zeros(2 << compiled.dice.faces, np.int16)
        self._code_by_bits[[sum(1 << face for face in x) for x in sets]] = range(len(sets))

    def codes(self, keys: Array) -> Array:
        unfilled, bits = ~filled_boxes(keys).astype(np.uint32), np.zeros(len(keys), np.int16)
        for face, boxes in self._boxes.items():
            bits |= (unfilled & boxes != 0) * np.int16(1 << face)
        return self._code_by_bits.take(bits)
