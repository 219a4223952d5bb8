"""`turn` for one game in plain Python."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from yatzy_sim.dice import Dice, all_rolls
from yatzy_sim.game import reads
from yatzy_sim.game.comparisons import Comparand, compared_field
from yatzy_sim.game.decision import Decision
from yatzy_sim.game.reads import Reads
from yatzy_sim.game.stand_ins import BoxSet, OpenStandIn, PointsStandIn
from yatzy_sim.game.turn import Turn, row_text, sampled, seating
from yatzy_sim.rules import Rules
from yatzy_sim.rules.compiled import lattice_of, tables_of
from yatzy_sim.rules.names import box_index
from yatzy_sim.rules.tables import ARMED, NEEDED, has_free_order, legal_boxes, open_boxes
from yatzy_sim.support.lazy import lazy

_REMEMBERED_SETS = 1 << 15


class PlainRules:
    """Rules as Python's own values, which are quicker than arrays for one game at a time."""

    def __init__(self, rules: Rules) -> None:
        self.rules, names, tables = rules, rules.box_names, tables_of(rules)
        self.dice = all_rolls(rules.dice)
        self.counts = [tuple(counts) for counts in lattice_of(rules).counts.tolist()]
        self.tables = tables._replace(
            alike=tables.alike.tolist(), boxes_of_face=tables.boxes_of_face.tolist()
        )
        self.pays = [
            [tuple(zip(names, points, strict=True)) for points in layer]
            for layer in tables.points.tolist()
        ]
        self.columns = {name: box for box, name in enumerate(names)}
        self._filled = [reads.is_filled(box) for box in range(len(names))]
        self.box_reads = dict(zip(names, self._filled, strict=True))
        self.behind_points = reads.behind_points(tables)
        # By roll: whether one box's being legal, and what it pays, depend on other boxes.
        self.entangles = [bool(face) or not has_free_order(tables) for face in self.tables.alike]
        self.boxes: Callable[[int], tuple[BoxSet, bytes]]
        self.boxes = functools.lru_cache(_REMEMBERED_SETS)(functools.partial(_boxes, names))

    def read_of_legal(self, box: int, roll: int) -> int:
        """What must be read to know whether this roll may go in that box."""
        return reads.FILLED if self.entangles[roll] else self._filled[box]

    def __reduce__(self) -> tuple[Any, ...]:
        return plain_rules, (self.rules,)

    def __deepcopy__(self, memo: object) -> Self:
        return self


def _boxes(names: tuple[str, ...], bits: int) -> tuple[BoxSet, bytes]:
    """These boxes as a set, and as a flag for each box of the card."""
    flags = bytes(bits >> box & 1 for box in range(len(names)))
    return BoxSet(itertools.compress(names, flags)), flags


@functools.lru_cache(maxsize=4)
def plain_rules(rules: Rules) -> PlainRules:
    return PlainRules(rules)


class Scene:
    """What the turns of one decision's rows share."""

    def __init__(self, decision: Decision, record: Reads) -> None:
        self.decision, self.reads = decision, record
        self.rules = decision.standing.rules
        self.plain = plain_rules(self.rules)
        self.rolls, self.keys = decision.rolls.tolist(), decision.keys.tolist()
        self.served = decision.served.tolist()
        self.number = Comparand(decision.standing.number, reads.NUMBER, record)
        self.rolls_left = Comparand(decision.rolls_left, reads.ROLLS_LEFT, record)

    @lazy
    def totals(self) -> list[int]:
        return Turn(self.decision, Reads()).total.tolist()

    @lazy
    def opponent_totals(self) -> list[list[int]]:
        return Turn(self.decision, Reads()).opponent_totals.tolist()

    @lazy
    def opponent_keys(self) -> list[list[int]]:
        return [self.decision.picked(x.keys).tolist() for x in self.decision.standing.opponents]

    def __deepcopy__(self, memo: object) -> Self:
        return self


class Opponent(NamedTuple):
    """Another player's card, as a `ScalarBot` sees it."""

    open: frozenset[str]
    bonus_needed: int
    extra_armed: bool


class ScalarTurn:
    """One decision in one game: the fields of `Turn` as plain Python values."""

    number: int = compared_field("_number")  # type: ignore[assignment]
    rolls_left: int = compared_field("_rolls_left")  # type: ignore[assignment]
    bonus_needed: int = compared_field("_needed")  # type: ignore[assignment]

    def __init__(self, scene: Scene, row: int, follow: bool) -> None:
        """With `follow`, its sets and dicts are stand-ins."""
        self._scene, self._row, self._follow, self.rules = scene, row, follow, scene.rules
        self.dice: Dice = scene.plain.dice[scene.rolls[row]]
        self._number, self._rolls_left = scene.number, scene.rolls_left
        self._needed = Comparand(scene.keys[row] & NEEDED, reads.NEEDED, scene.reads)

    @property
    def counts(self) -> tuple[int, ...]:
        """How many dice show each face; `counts[0]` is the ones."""
        return self._scene.plain.counts[self._scene.rolls[self._row]]

    @property
    def points(self) -> dict[str, int]:
        """What each legal box would hold, in card order."""
        scene, row = self._scene, self._row
        plain, roll = scene.plain, scene.rolls[row]
        legal, layer = legal_boxes(plain.tables, scene.keys[row], roll, scene.served[row])
        scene.reads.extend(plain.behind_points)
        points = dict(itertools.compress(plain.pays[layer][roll], plain.boxes(legal)[1]))
        return self._with_these_dice(PointsStandIn, points)

    @lazy
    def open(self) -> frozenset[str]:
        scene = self._scene
        plain = scene.plain
        boxes = plain.boxes(open_boxes(plain.tables, scene.keys[self._row]))[0]
        if self._follow:
            return OpenStandIn(boxes, scene.reads, plain.box_reads)  # type: ignore[return-value]
        scene.reads.append(reads.FILLED)
        return boxes

    @property
    def legal(self) -> frozenset[str]:
        scene, row = self._scene, self._row
        legal = legal_boxes(scene.plain.tables, scene.keys[row], scene.rolls[row], False)[0]
        return self._with_these_dice(OpenStandIn, scene.plain.boxes(legal)[0])

    @property
    def extra_armed(self) -> bool:
        self._scene.reads.append(reads.ARMED)
        return self._scene.keys[self._row] & ARMED != 0

    @property
    def served(self) -> bool:
        self._scene.reads.append(reads.SERVED)
        return self._scene.served[self._row]

    @property
    def total(self) -> int:
        sampled(self._scene.decision, self._scene.reads, reads.TOTALS)
        return self._scene.totals[self._row]

    @property
    def opponent_totals(self) -> tuple[int, ...]:
        sampled(self._scene.decision, self._scene.reads, reads.TOTALS)
        return tuple(self._scene.opponent_totals[self._row])

    @property
    def opponents(self) -> tuple[Opponent, ...]:
        """The other players' cards, in seat order."""
        scene, plain = self._scene, self._scene.plain
        seating(scene.decision, scene.reads)
        return tuple(
            Opponent(plain.boxes(open_boxes(plain.tables, key))[0], key & NEEDED, key & ARMED != 0)
            for key in (keys[self._row] for keys in scene.opponent_keys)
        )

    @property
    def seat(self) -> int:
        """One's own place at the table, from 0."""
        return seating(self._scene.decision, self._scene.reads).seat or 0

    def box(self, name: str) -> str:
        """A box's standard name."""
        return self.rules.box_names[box_index(name, self.rules.box_names)]

    def hold(self, counts: Sequence[int]) -> Dice:
        """The faces that keep up to `counts` of each face."""
        return tuple(itertools.compress(self.dice, self._alone.hold(counts)[0]))

    def random(self, k: int = 1) -> tuple[float, ...]:
        """The next `k` uniform numbers of this game's own stream for this decision."""
        return tuple(self._alone.random(k)[0].tolist())

    def __repr__(self) -> str:
        self._scene.reads.append(reads.ESCAPED)
        return f"<turn\n{row_text(self._scene.decision, self._row)}>"

    @lazy
    def _alone(self) -> Turn:
        return Turn(self._scene.decision.subset(np.array([self._row])), self._scene.reads)

    def _with_these_dice(self, stand_in: type, real: Any) -> Any:
        scene = self._scene
        if self._follow and not scene.plain.entangles[scene.rolls[self._row]]:
            return stand_in(real, scene.reads, scene.plain.box_reads)
        scene.reads.append(reads.FILLED)
        return real


def as_batch(turn: ScalarTurn) -> Turn:
    """The turn as a batch of one game, to hand to a bot of another kind."""
    turn._scene.reads += (reads.NUMBER, reads.ROLLS_LEFT)  # which a `Turn` shows unnoticed
    return turn._alone
