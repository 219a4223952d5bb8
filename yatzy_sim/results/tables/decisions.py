"""The table with a row for each decision: with tuples for reading, or flat."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from yatzy_sim.dice import DiceSet
from yatzy_sim.game.decision import MOVE, move_text
from yatzy_sim.game.record import NO_MOVE, Round
from yatzy_sim.game.turn import Cards
from yatzy_sim.results.tables.table import Arrays, ColumnType, Table, whole_type
from yatzy_sim.rules import Card, Rules
from yatzy_sim.rules.keys import by_column, filled_boxes, group_cards, pack
from yatzy_sim.solver.judge import Judge
from yatzy_sim.solver.pricing.prices import price
from yatzy_sim.support.compiled import Array

_ACTIONS = ["keep", "score"]
_MISSING = -1  # as a category's code, and as a place in `_look_up`
_WITH_TUPLES: dict[str, ColumnType] = {
    **dict.fromkeys(["game", "turn", "rolls_left"], np.int64),
    **dict.fromkeys(["dice", "open"], object),
    **dict.fromkeys(["upper_total", "total"], np.int64),
    **dict.fromkeys(["action", "keep", "box"], object),
    "points": np.int64,
}


class DecisionTable(Table):
    name = "decisions"

    def __init__(self, start: Card, last_game: int, *, flat: bool, priced: bool) -> None:
        rules, self._is_flat = start.rules, flat
        columns = _flat_columns(rules, last_game) if flat else dict(_WITH_TUPLES)
        if priced:
            holds = range(rules.compiled.dice.tables.first_roll + 1)
            moves = [move_text(rules, 1, hold) for hold in holds]
            moves += [move_text(rules, 0, box) for box in range(len(rules.box_names))]
            columns |= {"best_move": moves, "loss": np.float64}
        # Each throw is followed by a decision. Stopping is one more, and may save its throw.
        a_turn = rules.rolls + 1 if rules.compiled.tables.most_saved else rules.rolls
        super().__init__(start, columns, len(start.open) * a_turn + start.saved_rolls)

    def arrays(self, games: Array, rounds: Sequence[Round], judge: Judge | None) -> Arrays:
        rules, types = self.start.rules, self.types
        turn_of, found = _decisions(rounds, judge)

        def spread(by_round: Iterable[Any], kind: type) -> Array:
            """From a value for each game in each round, that of each decision's turn."""
            by_turn: Array = np.empty((len(games), len(rounds)), kind)
            for turn, values in enumerate(by_round):
                by_turn[:, turn] = values
            return by_turn.ravel().take(turn_of)

        by_round: dict[str, Iterable[Any]] = {
            "game": [games] * len(rounds),
            "turn": [round_.after.number for round_ in rounds],
            "upper_total": _upper_totals(self.start, rounds),
            "total": [round_.before.totals for round_ in rounds],
            "points": [round_.gain.points for round_ in rounds],
        }
        found |= {name: spread(values, types[name]) for name, values in by_round.items()}
        rolls, moves, is_keep = found["roll"], found["move"], found["rolls_left"] > 0
        found["action"] = np.where(is_keep, np.int8(0), np.int8(1))
        found["box"] = np.where(is_keep, _MISSING, moves)
        if judge is not None:
            first_box = rules.compiled.dice.tables.first_roll + 1
            found["best_move"][~is_keep] += first_box
        cards = [round_.before.keys for round_ in rounds]
        if self._is_flat:
            found |= _flat_dice(rules.compiled.dice, rolls, np.where(is_keep, moves, 0))
            width = len(rules.compiled.boxes)
            for column in range(len(rules.compiled.times)):
                filled = spread((filled_boxes(by_column(x)[:, column]) for x in cards), np.uint32)
                for place, box in enumerate(rules.box_names[column * width :][:width]):
                    found[f"open_{box}"] = filled & (1 << place) == 0
        else:
            dice = rules.compiled.dice
            # The holds of all dice go by roll.
            holds = np.where(moves == dice.tables.first_roll, moves + rolls, moves)
            found["dice"] = _look_up(dice.rolls, rolls)
            found["open"] = spread((_open_boxes(rules, keys) for keys in cards), object)
            found["action"] = _look_up(_ACTIONS, found["action"])
            found["keep"] = _look_up(dice.holds, np.where(is_keep, holds, _MISSING))
            found["box"] = _look_up(rules.box_names, found["box"])
        return {name: found[name].astype(kind, copy=False) for name, kind in types.items()}

    def _column(self, name: str, arrays: Arrays) -> Any:
        import pandas as pd

        if name == "points":
            return pd.arrays.IntegerArray(arrays[name], mask=arrays["rolls_left"] > 0)
        return super()._column(name, arrays)


def _flat_columns(rules: Rules, last_game: int) -> dict[str, ColumnType]:
    dice = range(1, rules.dice + 1)
    return {
        "game": whole_type(last_game, np.int32),
        "turn": np.int16,
        "rolls_left": np.int16,
        **{f"die_{die}": np.int16 for die in dice},
        **{f"open_{box}": np.bool_ for box in rules.box_names},
        "upper_total": np.int32,
        "total": np.int32,
        "action": _ACTIONS,
        **{f"keep_{die}": np.bool_ for die in dice},
        "box": list(map(str, rules.box_names)),
        "points": np.int16,
    }


def _decisions(rounds: Sequence[Round], judge: Judge | None) -> tuple[Array, Arrays]:
    """Game by game, as they were made: each one's place in games × rounds, and its own facts."""
    made = [round_.turns.moves != NO_MOVE for round_ in rounds]
    counts = np.stack([x.sum(axis=0, dtype=np.int16) for x in made], axis=1)
    turn_of = np.arange(counts.size).repeat(counts.ravel())
    last_rows = counts.cumsum().reshape(counts.shape) - 1
    found: Arrays = {name: np.empty(len(turn_of), MOVE) for name in ("rolls_left", "roll", "move")}
    if judge is not None:
        found |= {"best_move": np.empty(len(turn_of), MOVE), "loss": np.empty(len(turn_of))}
    for turn, (_, turns, _, _) in enumerate(rounds):
        facts = {"roll": turns.rolls, "move": turns.moves}
        if judge is not None:
            prices = price(judge, turns)
            facts |= {"best_move": prices.best_moves, "loss": prices.losses}
        next_rows = last_rows[:, turn].copy()
        for left, is_made in enumerate(made[turn]):  # from the turn's last decision to its first
            games = np.flatnonzero(is_made)
            rows = next_rows.take(games)
            found["rolls_left"][rows] = left
            for name, values in facts.items():
                found[name][rows] = values[left].take(games)
            next_rows -= is_made
    return turn_of, found


def _upper_totals(start: Card, rounds: Sequence[Round]) -> Iterable[Any]:
    """Before each round."""
    is_upper = np.array([box in start.rules.upper_boxes for box in start.rules.box_names])
    paid = (x.gain.points * is_upper.take(x.turns.moves[0]) for x in rounds[:-1])
    return itertools.accumulate(paid, initial=np.int32(start.upper_total))


def _flat_dice(dice: DiceSet, rolls: Array, holds: Array) -> Arrays:
    rolls, masks, found = rolls.astype(np.intp), _kept_dice(dice), {}
    kept = masks.ravel().take(rolls * masks.shape[1] + holds)
    for die, faces in enumerate(dice.tables.faces.T.astype(np.int16, order="C")):
        found[f"die_{die + 1}"] = faces.take(rolls)
        found[f"keep_{die + 1}"] = kept & (1 << die) != 0
    return found


@functools.lru_cache(maxsize=4)
def _kept_dice(dice: DiceSet) -> Array:
    """Roll × move: a bit for each die that is kept. Of dice that are alike, those are the first."""
    tables, rolls = dice.tables, np.arange(len(dice.rolls))
    masks = np.zeros((len(rolls), tables.first_roll + 1), np.uint8)
    for mask in reversed(range(1 << dice.number)):
        masks[rolls, np.minimum(tables.hold_of[:, mask], tables.first_roll)] = mask
    return masks


def _look_up(values: Sequence[Any], places: Array) -> Array:
    return np.fromiter([*values, None], object)[places]


def _open_boxes(rules: Rules, keys: Array) -> Array:
    """A tuple of names for each card. Cards with the same boxes open share one."""
    distinct, starts, order = group_cards(pack(filled_boxes(keys)))
    is_open = Cards(rules, distinct).open.tolist()
    names = np.fromiter((tuple(itertools.compress(rules.box_names, x)) for x in is_open), object)
    by_card = np.empty(len(keys), object)
    by_card[order] = names.repeat(np.diff(starts))
    return by_card
