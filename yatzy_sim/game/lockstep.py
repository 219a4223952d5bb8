"""A batch of one player's games on seeded dice, which all take each step together."""

from typing import NamedTuple

import numpy as np

from yatzy_sim.dice import DiceTables, throw
from yatzy_sim.game.batch import Batch
from yatzy_sim.game.decision import BatchState, Decision
from yatzy_sim.game.dice_source import DiceSource, draw, stream
from yatzy_sim.rules import Card
from yatzy_sim.rules.compiled import dice_tables_of, key_of, tables_of
from yatzy_sim.rules.tables import Tables, fill_box, legal_boxes
from yatzy_sim.support.compiled import Array, kernel

_GAMES_IN_CACHE = 512


class Played(NamedTuple):
    points: Array  # games × boxes
    totals: Array
    turn_sums: Array  # by box: the sum over games of the turn, from 1, that filled it


@kernel
def _streams(games_key: np.uint64, numbers: Array, out: Array) -> None:
    for game in range(len(numbers)):
        out[game] = stream(games_key, numbers[game])


@kernel
def _throw_all(dice: DiceTables, key: np.uint64, streams: Array, out: Array) -> None:
    for game in range(len(streams)):
        out[game] = throw(dice, 0, draw(streams[game], key))


@kernel
def _reroll(
    dice: DiceTables,
    key: np.uint64,
    streams: Array,
    holds: Array,
    bits: Array,
    rolls: Array,
    stopped: Array,
    out: Array,
    now_stopped: Array,
) -> None:
    """Throw the dice not held. The loops are branchless, since stopping cannot be predicted."""
    stop = np.uint16(dice.first_roll)
    for first in range(0, len(holds), len(bits)):
        held, source, thrown = holds[first : first + len(bits)], streams[first:], out[first:]
        for i in range(len(held)):
            bits[i] = draw(source[i], key)
            thrown[i] = min(np.uint16(held[i]), stop)  # an ignored move may be any number
        for i in range(len(held)):
            thrown[i] = throw(dice, np.uint16(thrown[i]), bits[i])
    for game in range(len(holds)):
        now_stopped[game] = stopped[game] | (holds[game] == stop)
    for game in range(len(holds)):
        out[game] += (rolls[game] - out[game]) * np.int16(now_stopped[game])


@kernel
def _pay(
    tables: Tables, keys: Array, rolls: Array, served: Array, boxes: Array, paid: Array
) -> None:
    for game in range(len(keys)):
        roll = np.uint16(rolls[game])
        layer = legal_boxes(tables, keys[game], roll, served[game])[1]
        paid[game] = tables.points[np.uint64(layer), roll, boxes[game]]


@kernel
def _advance(
    tables: Tables,
    rolls: Array,
    boxes: Array,
    paid: Array,
    keys: Array,
    totals: Array,
    next_keys: Array,
    next_totals: Array,
) -> None:
    for game in range(len(keys)):
        box, points = np.int64(boxes[game]), np.int64(paid[game])
        gain, next_keys[game] = fill_box(tables, keys[game], np.uint16(rolls[game]), box, points)
        next_totals[game] = totals[game] + gain


@kernel
def _write_cards(boxes: Array, paid: Array, first_turn: int, points: Array, turns: Array) -> None:
    for first in range(0, len(points), _GAMES_IN_CACHE):
        cards = points[first : first + _GAMES_IN_CACHE]
        for turn in range(len(boxes)):
            chosen, written = boxes[turn, first:], paid[turn, first:]
            for game in range(len(cards)):
                cards[game, chosen[game]] = written[game]
                turns[chosen[game]] += first_turn + turn


class Lockstep(Batch[Decision, Array]):
    """Plays the games with these numbers. It never overwrites the arrays of a `Decision`."""

    def __init__(self, start: Card, numbers: Array, dice_source: DiceSource) -> None:
        rules, count = start.rules, len(numbers)
        keys, totals = np.full(count, key_of(start)), np.full(count, start.total, np.int32)
        self.state = BatchState(rules, len(start.points), keys, totals, numbers, dice_source)
        self._start, self._dice_source, self._dice = start, dice_source, dice_tables_of(rules)
        self._everywhere = {flag: np.full(count, flag) for flag in (False, True)}
        self._streams = np.empty(count, np.uint64)
        _streams(dice_source.games_key, numbers, self._streams)
        # By turn, since writing into every game's card each turn would crowd the cache.
        self._boxes = np.empty((len(start.open), count), np.uint8)
        self._paid = np.empty(self._boxes.shape, np.int16)
        super().__init__(rules, len(start.open))

    def face(self, opponents: list["Lockstep"]) -> None:
        """Set the opponents' states, as the coming turn will see them."""
        others = tuple(other.state._replace(opponents=()) for other in opponents)
        self.state = self.state._replace(opponents=others, seat=self._dice_source.player)

    def played(self) -> Played:
        """The final cards, once no turn is left."""
        names, filled, totals = self.rules.box_names, self._start.points, self.state.totals
        assert totals is not None and not self.turns_left
        points = np.empty((len(totals), len(names)), np.int16)
        for box, value in filled.items():
            points[:, names.index(box)] = value
        turn_sums = np.zeros(len(names), np.int64)
        _write_cards(self._boxes, self._paid, len(filled) + 1, points, turn_sums)
        return Played(points, totals, turn_sums)

    def _throw_all(self) -> None:
        self._roll_keys = self._dice_source.roll_keys(self.state.number, self.rules.rolls)
        self._rolls = np.empty(len(self._streams), np.int16)
        _throw_all(self._dice, self._roll_keys[0], self._streams, self._rolls)
        self._served, self._stopped = self._everywhere[True], self._everywhere[False]

    def _keep_decision(self, served: bool) -> Decision:
        stopped = self._stopped if not served and self._stopped.any() else None
        shown = self._rolls, self._everywhere[served]
        return Decision(self.state, None, *shown, self.rolls_left, stopped)

    def _reroll(self, holds: Array, served: bool) -> bool:
        key = self._roll_keys[self.rules.rolls - self.rolls_left]
        before, bits = (self._rolls, self._stopped), np.empty(_GAMES_IN_CACHE, np.uint64)
        self._rolls, self._stopped = map(np.empty_like, before)
        _reroll(self._dice, key, self._streams, holds, bits, *before, self._rolls, self._stopped)
        if served:
            self._served = self._stopped
        return not self._stopped.all()

    def _box_decision(self) -> Decision:
        return Decision(self.state, None, self._rolls, self._served, 0)

    def _fill(self, boxes: Array) -> None:
        tables, now, turn = tables_of(self.rules), self.state, -self.turns_left
        assert now.totals is not None
        self._boxes[turn] = boxes
        filled = self._boxes[turn], self._paid[turn]
        keys, totals = np.empty_like(now.keys), np.empty_like(now.totals)
        # As one loop this is five times slower.
        _pay(tables, now.keys, self._rolls, self._served, *filled)
        _advance(tables, self._rolls, *filled, now.keys, now.totals, keys, totals)
        self.state = now._replace(number=now.number + 1, keys=keys, totals=totals)
