"""Games played again, decision by decision."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING, Any

import numpy as np

from yatzy_sim.game.decision import Decision
from yatzy_sim.game.reads import Reads
from yatzy_sim.game.seeded_batch import Played
from yatzy_sim.game.turn import Turn
from yatzy_sim.policy.play import play_alone
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.results.run import Run
from yatzy_sim.rules.card_text import card_text
from yatzy_sim.rules.shown_names import shown_name
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.display import Shown, View

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS: dict[str, Any] = {
    "game": "int64",
    "turn": "int64",
    "rolls_left": "int64",
    "dice": object,
    "open": object,
    "upper_total": "int64",
    "total": "int64",
    "action": object,
    "keep": object,
    "box": object,
    "points": "Int64",
}


def record_decisions(run: Run, prepared: PreparedBot, games: Array) -> tuple[pd.DataFrame, Played]:
    """`games` must be distinct. The rows follow their order."""
    import pandas as pd

    rules = run.start.rules
    holds, rolls = rules.compiled.dice.holds, rules.compiled.dice.rolls
    rows: dict[int, list[tuple[Any, ...]]] = {game: [] for game in games.tolist()}
    upper_totals = dict.fromkeys(rows, run.start.upper_total)

    def watch(asked: Decision, moves: Array) -> None:
        turn = Turn(asked, Reads())
        paid = turn.points[np.arange(len(turn)), 0 if turn.rolls_left else moves]
        fields = asked.picked(asked.state.games), asked.rolls, turn.open, turn.total, moves, paid
        for game, roll, is_open, total, move, points in zip(
            *(field.tolist() for field in fields), strict=True
        ):
            still_open = tuple(itertools.compress(rules.box_names, is_open))
            when = game, turn.number + 1, turn.rolls_left
            before = (*when, rolls[roll], still_open, upper_totals[game], total)
            if turn.rolls_left:
                kept = rolls[roll] if len(holds[move]) == rules.dice else holds[move]
                rows[game].append((*before, "keep", kept, None, None))
            else:
                rows[game].append((*before, "score", None, rules.box_names[move], points))
                upper_totals[game] += points * (rules.box_names[move] in rules.upper_boxes)

    assert run.seed is not None
    played = play_alone(prepared, run.start, games, run.seed, watch)
    in_order = list(itertools.chain.from_iterable(rows.values()))
    return pd.DataFrame(in_order, columns=list(_COLUMNS), dtype=object).astype(_COLUMNS), played


class Replay(Shown):
    """One game laid out for reading: `table` has a row a turn, and `total` is the final score."""

    def __init__(self, run: Run, game: int, decisions: pd.DataFrame, total: int) -> None:
        import pandas as pd

        self._title = f"Game {game} of {run.label} playing {run.start.rules.title}"
        self.start, self.total = run.start, total
        dice_text = run.start.rules.compiled.dice.text
        throws: dict[int, list[str]] = {}
        for step in decisions.to_dict("records"):
            shown = throws.setdefault(step["turn"], [])
            if step["action"] == "score":
                shown.append(dice_text(step["dice"]))
            elif step["keep"] != step["dice"]:
                shown.append(f"{dice_text(step['dice'])} keep {dice_text(step['keep'])}")
        scored = decisions[decisions["action"] == "score"]
        self.table = pd.DataFrame(
            {
                "rolls": [" → ".join(shown) for shown in throws.values()],
                "box": scored["box"].tolist(),
                "points": scored["points"].tolist(),
                "total": [*scored["total"], total][1:],
            },
            index=pd.Index(throws, name="turn"),
        )
        self._facts: dict[str, object] = {"total": total}
        if run.start.points:  # without it, neither form would read back as a game
            self._facts["start"] = self.table.attrs["start"] = card_text(run.start)

    def _view_(self) -> View:
        # As one writes a game down, and in signs that every encoding has.
        rolls = self.table["rolls"].str.replace(" → ", ", ")
        boxes = [shown_name(self.start.rules.name, box) for box in self.table["box"]]
        return View(self._title, self._facts, self.table.assign(rolls=rolls, box=boxes))
