"""Games played again: as a table of decisions, one for reading, or to follow the upper bonus."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from yatzy_sim.game.record import NO_MOVE, Round
from yatzy_sim.game.turn import Cards
from yatzy_sim.policy.play import recording
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.results.run import Run
from yatzy_sim.rules import Card, Rules
from yatzy_sim.rules.card_text import card_text
from yatzy_sim.rules.keys import by_column, filled_boxes, group_cards, pack
from yatzy_sim.rules.shown_names import shown_name
from yatzy_sim.rules.tables import BONUS_STATES, bonus_states
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.display import Shown, View
from yatzy_sim.support.threads import slices

if TYPE_CHECKING:
    import pandas as pd

_GAMES_PER_BATCH = 1 << 15


def decision_table(start: Card, games: Array, rounds: Sequence[Round]) -> pd.DataFrame:
    """A row a decision, game by game. `games` has the numbers of those that the rounds hold."""
    import pandas as pd

    rules, dice = start.rules, start.rules.compiled.dice
    found = _decisions(start, len(games), rounds)
    rolls, moves, is_keep = found["roll"], found["move"], found["rolls_left"] > 0
    is_stop = moves == dice.tables.first_roll
    holds = np.where(is_stop, moves + rolls, moves)  # the holds of all dice go by roll

    def look_up(values: Sequence[Any], places: Array) -> pd.Series:
        """None stands where the place is -1."""
        return pd.Series(np.fromiter([*values, None], object)[places], dtype=object, copy=False)

    columns = {
        "game": games[found["row"]].astype(np.int64),
        "turn": found["turn"].astype(np.int64),
        "rolls_left": found["rolls_left"].astype(np.int64),
        "dice": look_up(dice.rolls, rolls),
        "open": pd.Series(found["open"], dtype=object, copy=False),
        "upper_total": found["upper_total"].astype(np.int64),
        "total": found["total"].astype(np.int64),
        "action": look_up(["score", "keep"], np.where(is_keep, 1, 0)),
        "keep": look_up(dice.holds, np.where(is_keep, holds, -1)),
        "box": look_up(rules.box_names, np.where(is_keep, -1, moves)),
        "points": pd.arrays.IntegerArray(found["points"].astype(np.int64), mask=is_keep),
    }
    return pd.DataFrame(columns, copy=False)


def _decisions(start: Card, games: int, rounds: Sequence[Round]) -> dict[str, Array]:
    """An array for each fact of a decision, ordered by game and then as they were made."""
    rules, upper_totals = start.rules, np.full(games, start.upper_total, np.int32)
    is_upper = np.array([box in rules.upper_boxes for box in rules.box_names])
    parts: dict[str, list[Array]] = defaultdict(list)
    for before, turns, gain, _ in rounds:
        assert before.totals is not None
        open_boxes = _open_boxes(rules, before.keys)
        for left in reversed(range(len(turns.moves))):
            rows = np.flatnonzero(turns.moves[left] != NO_MOVE)
            parts["row"].append(rows)
            parts["turn"].append(np.full(len(rows), before.number + 1, np.int16))
            parts["rolls_left"].append(np.full(len(rows), left, np.int16))
            parts["roll"].append(turns.rolls[left, rows])
            parts["move"].append(turns.moves[left, rows])
            parts["open"].append(open_boxes[rows])
            parts["upper_total"].append(upper_totals[rows])
            parts["total"].append(before.totals[rows])
            parts["points"].append(gain.points[rows])
        upper_totals += np.where(is_upper[turns.moves[0]], gain.points, 0)
    if not rounds:  # the start card is full
        return defaultdict(lambda: np.empty(0, np.int64))
    order = np.argsort(np.concatenate(parts["row"]), kind="stable")
    return {name: np.concatenate(arrays)[order] for name, arrays in parts.items()}


def _open_boxes(rules: Rules, keys: Array) -> Array:
    """A tuple of names for each card. Cards with the same boxes open share one."""
    distinct, starts, order = group_cards(pack(filled_boxes(keys)))
    is_open = Cards(rules, distinct).open.tolist()
    names = np.fromiter((tuple(itertools.compress(rules.box_names, x)) for x in is_open), object)
    by_card = np.empty(len(keys), object)
    by_card[order] = names.repeat(np.diff(starts))
    return by_card


def count_bonus_states(run: Run, prepared: PreparedBot, games: int) -> Array:
    """Columns × turns played since the start × `BONUS_STATES`: how many of the first games."""
    start, compiled = run.start, run.start.rules.compiled
    counts = np.zeros((len(compiled.times), len(start.open) + 1, len(BONUS_STATES)), np.int64)

    def count(keys: Array) -> Array:
        states = by_column(bonus_states(compiled.tables, keys))
        return np.array([np.bincount(x, minlength=len(BONUS_STATES)) for x in states.T])

    assert run.seed is not None
    counts[:, 0] = games * count(np.array([start.key]))
    for batch in slices(games, _GAMES_PER_BATCH):
        with recording(prepared, start, np.arange(batch.start, batch.stop), run.seed) as rounds:
            for turn, round_ in enumerate(rounds, 1):
                counts[:, turn] += count(round_.after.keys)
    return counts


def _rolls_text(rules: Rules, rolls: list[int], moves: list[int]) -> str:
    """One turn's dice and holds. Both lists go by rolls left."""
    dice, steps = rules.compiled.dice, []
    for left in range(len(moves) - 1, 0, -1):
        if moves[left] not in (NO_MOVE, dice.tables.first_roll):
            roll, hold = dice.rolls[rolls[left]], dice.holds[moves[left]]
            steps.append(f"{dice.text(roll)} keep {dice.text(hold)}")
    return " → ".join([*steps, dice.text(dice.rolls[rolls[0]])])


class Replay(Shown):
    """One game laid out for reading: `table` has a row a turn, and `total` is the final score."""

    def __init__(self, run: Run, game: int, rounds: Sequence[Round]) -> None:
        """The rounds hold this game alone."""
        import pandas as pd

        rules, rows = run.start.rules, {}
        self._title = f"Game {game} of {run.label} playing {rules.title}"
        self.start, self.total = run.start, run.start.total
        for _, turns, gain, after in rounds:
            assert after.totals is not None
            rolls, moves = turns.rolls[:, 0].tolist(), turns.moves[:, 0].tolist()
            self.total = after.totals.item()
            text, box = _rolls_text(rules, rolls, moves), rules.box_names[moves[0]]
            rows[after.number] = text, box, gain.points.item(), self.total
        index = pd.Index(rows, name="turn")
        self.table = pd.DataFrame(list(rows.values()), index, ["rolls", "box", "points", "total"])
        self._facts: dict[str, object] = {"total": self.total}
        if run.start.points:  # without it, neither form would read back as a game
            self._facts["start"] = self.table.attrs["start"] = card_text(run.start)

    def _view_(self) -> View:
        # As one writes a game down, and in signs that every encoding has.
        rolls = self.table["rolls"].str.replace(" → ", ", ")
        boxes = [shown_name(self.start.rules.name, box) for box in self.table["box"]]
        return View(self._title, self._facts, self.table.assign(rolls=rolls, box=boxes))
