"""`turn`: what a bot sees of a batch of games.

Fields are computed on first use, and each notes what it reveals. That tells `evaluate` how few
situations it must ask about, and a `ScalarBot` which answers it may remember.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from yatzy_sim.dice import dice_text
from yatzy_sim.errors import InputError
from yatzy_sim.game import fields
from yatzy_sim.game.luck import Luck
from yatzy_sim.rules import Rules
from yatzy_sim.rules.compiled import lattice_of, tables_of, title_of
from yatzy_sim.rules.names import box_index
from yatzy_sim.rules.tables import (
    ARMED,
    FILLED,
    FILLED_SHIFT,
    KEY_BITS,
    NEEDED,
)
from yatzy_sim.support.arguments import whole_number
from yatzy_sim.support.compiled import Array, frozen

# A *situation* is a card's key with the roll above it. What a bot has read is a mask over that.
_SERVED_SHIFT = KEY_BITS + 9
ROLL = (1 << _SERVED_SHIFT) - (1 << KEY_BITS)
SERVED = 1 << _SERVED_SHIFT
CARD = FILLED | ARMED | NEEDED
TOTALS = SERVED << 1
RANDOM = SERVED << 2

Value = TypeVar("Value")


class lazy(Generic[Value]):
    """`functools.cached_property` without the lock that Python 3.11 shares between all threads."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self._compute.__name__] = self._compute(instance)
        return value


class Reads:
    def __init__(self) -> None:
        self.mask = 0


class Standing(NamedTuple):
    """One player's position in each game when a turn begins. The arrays never change."""

    rules: Rules
    number: int
    cards: Array
    # An exact evaluation has only cards.
    totals: Array | None = None
    opponent_totals: tuple[Array, ...] = ()
    games: Array | None = None
    luck: Luck | None = None


class Cards:
    """A batch of score cards, a row each. `Planner.worth` is given one of these."""

    def __init__(self, rules: Rules, keys: Array) -> None:
        self.rules = rules
        self._keys = keys
        self._reads = Reads()

    def __len__(self) -> int:
        return len(self._keys)

    @lazy
    def open(self) -> Array:
        """Rows × boxes: not yet filled."""
        return self._by_box(~self._read(FILLED) >> FILLED_SHIFT)

    @lazy
    def bonus_needed(self) -> Array:
        """Points missing for the upper bonus; 0 once it is won, or where there is none."""
        return frozen(self._read(NEEDED) & NEEDED)

    @lazy
    def extra_armed(self) -> Array:
        """Another five alike would pay the extra bonus."""
        return frozen(self._read(ARMED) & ARMED != 0)

    def box(self, name: str) -> int:
        """A box's column."""
        return box_index(name, self.rules.box_names)

    def __repr__(self) -> str:
        return f"<{len(self):,} cards of {title_of(self.rules)}>"

    def _read(self, parts: int) -> Array:
        self._reads.mask |= parts
        return self._keys

    def _by_box(self, bits: Array) -> Array:
        return fields.by_box(bits, len(self.rules.box_names))

    def _card_text(self, row: int) -> str:
        card = Cards(self.rules, self._keys[row : row + 1])
        text = "open boxes " + ", ".join(np.array(self.rules.box_names)[card.open[0]])
        if tables_of(self.rules).bonus_points:
            text += f"; bonus_needed {card.bonus_needed[0]}"
        return text + ("; extra bonus armed" if card.extra_armed[0] else "")


class Turn(Cards):
    """One decision in a batch of games, a row each. Its arrays are read-only."""

    def __init__(
        self, standing: Standing, rows: Array | None, rolls: Array, served: Array, rolls_left: int
    ) -> None:
        """`rows` picks this decision's games from `standing`; None picks all."""
        self.rules = standing.rules
        self.number = standing.number
        self.rolls_left = rolls_left
        self._standing, self._rows, self._rolls, self._served = standing, rows, rolls, served
        self._reads = Reads()
        self._drawn = 0

    def __len__(self) -> int:
        return len(self._rolls)

    @lazy
    def dice(self) -> Array:
        """Games × dice, ascending."""
        return self._by_roll(lattice_of(self.rules).faces)

    @lazy
    def counts(self) -> Array:
        """Games × 6: how many dice show each face."""
        return self._by_roll(lattice_of(self.rules).counts)

    @lazy
    def legal(self) -> Array:
        """Games × boxes: may be filled with these dice."""
        cards = self._read(FILLED | ROLL)
        return self._by_box(fields.legal_bits(tables_of(self.rules), cards, self._rolls))

    @lazy
    def points(self) -> Array:
        """Games × boxes: what each box would hold, 0 where illegal. Bonuses are not counted."""
        tables = tables_of(self.rules)
        cards = self._read(FILLED | ROLL | SERVED * tables.pays_served)
        return fields.legal_points(tables, cards, self._rolls, self._served)

    @lazy
    def served(self) -> Array:
        """No die has been rerolled this turn."""
        self._reads.mask |= SERVED
        return frozen(self._served.copy())

    @lazy
    def total(self) -> Array:
        """Points so far, with the bonuses won."""
        return frozen(self._picked(self._sampled(TOTALS).totals).astype(np.int64))

    @lazy
    def opponent_totals(self) -> Array:
        """Games × other players, in seat order."""
        others = [self._picked(totals) for totals in self._sampled(TOTALS).opponent_totals]
        return frozen(np.array(others, np.int64).reshape(len(others), len(self)).T)

    def hold(self, counts: ArrayLike) -> Array:
        """The mask that keeps up to `counts` of each face: six numbers, or six for each game."""
        wanted = np.asarray(counts)
        if wanted.dtype.kind not in "biu" or wanted.shape not in ((6,), (1, 6), (len(self), 6)):
            raise InputError(
                f"turn.hold needs whole numbers shaped (6,) or ({len(self)}, 6), one for each "
                f"face, not {wanted.dtype} shaped {wanted.shape}"
            )
        self._reads.mask |= ROLL
        return fields.hold_masks(lattice_of(self.rules), self._rolls, wanted)

    def random(self, k: int = 1) -> Array:
        """Games × k: the next uniform numbers of each game's own stream for this decision."""
        count, standing = whole_number(k, "k", 0), self._sampled(RANDOM)
        assert standing.luck is not None
        first, self._drawn = self._drawn, self._drawn + count
        games = self._picked(standing.games)
        return frozen(standing.luck.uniforms(games, self.number, self.rolls_left, first, count))

    def __repr__(self) -> str:
        where = f"{self.number} boxes filled, {self.rolls_left} rolls left"
        return f"<turn in {len(self):,} games of {title_of(self.rules)}: {where}>"

    @lazy
    def _keys(self) -> Array:  # type: ignore[override]
        return self._picked(self._standing.cards)

    @property
    def _situations(self) -> Array:
        served = self._served.astype(np.int64) << _SERVED_SHIFT
        return self._keys | self._rolls.astype(np.int64) << KEY_BITS | served

    def _picked(self, values: Array | None) -> Array:
        assert values is not None
        return values if self._rows is None else values.take(self._rows)

    def _by_roll(self, table: Array) -> Array:
        self._reads.mask |= ROLL
        return fields.by_roll(table, self._rolls)

    def _sampled(self, part: int) -> Standing:
        self._reads.mask |= part
        if self._standing.games is None:
            raise InputError("an exact evaluation has no totals and no random numbers")
        return self._standing

    def _subset(self, rows: Array) -> Turn:
        """These rows as a new turn, on which nothing has been read or drawn."""
        picked = rows if self._rows is None else self._rows[rows]
        return Turn(self._standing, picked, self._rolls[rows], self._served[rows], self.rolls_left)

    def _row_text(self, row: int) -> str:
        """Where a row stands and what it may do, for an error message."""
        one = self._subset(np.array([row]))
        where = f"turn {self.number + 1}, {self.rolls_left} rolls left"
        card = one._card_text(0)
        if self._standing.games is not None:
            where = f"game {one._picked(self._standing.games)[0]}, {where}"
            card += f"; total {one.total[0]}"
        boxes = np.flatnonzero(one.legal[0])
        moves = ", ".join(f"{self.rules.box_names[box]} ({box})" for box in boxes)
        return (
            f"  in {where}\n  card: {card}\n  dice: {dice_text(one.dice[0])} "
            f"{tuple(one.dice[0].tolist())}\n"
            f"  legal moves: {'keep any of these dice' if self.rolls_left else moves}"
        )
