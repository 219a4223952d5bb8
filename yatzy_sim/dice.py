"""Rolls and holds as numbers, and the tables that connect them.

A hold is a sorted tuple of up to n dice, numbered by size and then as a tuple. The rolls are the
holds of all n dice, and have their own numbers from 0: hold `first_roll + r` is roll `r`.
"""

import functools
import itertools
import re
from collections.abc import Iterable, Mapping, Set
from typing import NamedTuple

import numpy as np

from yatzy_sim.errors import InputError, InputTypeError
from yatzy_sim.support.arguments import brief, whole_number
from yatzy_sim.support.compiled import Array, Int, inlined, table

FACES = (1, 2, 3, 4, 5, 6)
Dice = tuple[int, ...]
DiceLike = str | Iterable[int]

# Phones put a variation selector after a picture.
_PICTURES = str.maketrans("⚀⚁⚂⚃⚄⚅", "123456", "\ufe0e\ufe0f")
# A dash before the first die would be a minus sign, so one counts only between two dice.
_BETWEEN_DICE = re.compile(r"(?<=\d)\s*+[-\u2010-\u2015\u2212](?=\s*+\d)|[\s,]")


class DiceTables(NamedTuple):
    first_roll: int
    faces: Array  # roll × die
    counts: Array  # roll × face
    chance: Array  # of each roll, when all dice are thrown
    larger: Array  # hold × face: the hold with that die added
    smaller: Array  # hold × up to 6: the holds with one die less
    smaller_count: Array
    tuple_rank: Array  # each hold's place when all are sorted as tuples
    kept: Array  # bit mask × die
    hold_of: Array  # roll × bit mask of kept dice
    mask_of: Array  # roll × hold: the lowest bit mask that keeps the hold, or -1
    ways: Array  # 6 ** (dice that the hold leaves to throw)
    thrown_start: Array
    thrown: Array  # at thrown_start[hold] + way: the roll that results


@functools.cache
def all_holds(dice: int) -> tuple[Dice, ...]:
    sizes = range(dice + 1)
    return tuple(h for k in sizes for h in itertools.combinations_with_replacement(FACES, k))


@functools.cache
def all_rolls(dice: int) -> tuple[Dice, ...]:
    return tuple(itertools.combinations_with_replacement(FACES, dice))


@functools.cache
def roll_numbers(dice: int) -> dict[Dice, int]:
    return {roll: number for number, roll in enumerate(all_rolls(dice))}


@functools.cache
def dice_tables(dice: int) -> DiceTables:
    holds, rolls = all_holds(dice), all_rolls(dice)
    first_roll = len(holds) - len(rolls)
    # With counts as digits in base 7, adding dice to a hold is adding numbers.
    weights = 7 ** np.arange(6)
    counts = np.array([[hold.count(face) for face in FACES] for hold in holds])
    codes = counts @ weights
    hold_at = np.zeros(7**6, np.int64)
    hold_at[codes] = np.arange(len(holds))

    smaller = np.zeros((len(holds), 6), np.int64)
    for hold, present in enumerate(counts > 0):
        smaller[hold, : present.sum()] = hold_at[codes[hold] - weights[present]]

    kept = (np.arange(1 << dice)[:, None] >> np.arange(dice)) & 1
    hold_of = hold_at[weights[np.array(rolls) - 1] @ kept.T]
    mask_of = np.full((len(rolls), len(holds)), -1)
    for mask in reversed(range(1 << dice)):
        mask_of[np.arange(len(rolls)), hold_of[:, mask]] = mask

    throws = [np.zeros(1, np.int64)]
    for _ in range(dice):
        throws.append((throws[-1][:, None] + weights).ravel())
    thrown = [hold_at[c + throws[dice - len(h)]] for c, h in zip(codes, holds, strict=True)]
    ways = np.array([len(results) for results in thrown])
    return DiceTables(
        first_roll=first_roll,
        faces=table(rolls, np.int32),
        counts=table(counts[first_roll:], np.int32),
        chance=table(np.bincount(thrown[0] - first_roll) / 6**dice, np.float64),
        larger=table(hold_at[codes[:first_roll, None] + weights], np.uint16),
        smaller=table(smaller, np.uint16),
        smaller_count=table((counts > 0).sum(axis=1), np.uint8),
        tuple_rank=table(np.argsort(sorted(range(len(holds)), key=holds.__getitem__)), np.int64),
        kept=table(kept, np.bool_),
        hold_of=table(hold_of, np.int16),
        mask_of=table(mask_of, np.int8),
        ways=table(ways, np.uint64),
        thrown_start=table(np.cumsum(ways) - ways, np.uint64),
        thrown=table(np.concatenate(thrown) - first_roll, np.int16),
    )


@inlined
def throw(dice: DiceTables, hold: Int, bits: np.uint64) -> int:
    """The roll after throwing the dice that `hold` leaves.

    `bits` is read as a fraction whose digits in base 6 are the dice, so a throw of k dice takes
    the first k of the same sequence.
    """
    way = ((bits >> np.uint64(16)) * dice.ways[np.uint64(hold)]) >> np.uint64(48)
    return dice.thrown[dice.thrown_start[np.uint64(hold)] + way]


@inlined
def faces_thrown(bits: np.uint64, out: Array) -> None:
    """The dice that `throw` takes from these bits, in their order."""
    fraction = np.int64(bits >> np.uint64(16))
    for die in range(len(out)):
        digit, fraction = divmod(6 * fraction, 1 << 48)
        out[die] = digit + 1


def parse_faces(dice: object) -> Dice:
    """Any number of dice, from ints or a string: "13356", "1 3 3 5 6", "1-3-3-5-6" or pictures."""
    if isinstance(dice, str):
        digits = _BETWEEN_DICE.sub("", dice.translate(_PICTURES))
        if not re.fullmatch(r"[0-9]*", digits):
            raise InputError(f"dice must be digits from 1 to 6, such as '13356', not {brief(dice)}")
        dice = map(int, digits)
    if not isinstance(dice, Iterable) or isinstance(dice, Mapping | Set | bytes):
        raise InputTypeError(
            f"dice must be a sequence of ints or a string such as '13356', not {brief(dice)}"
        )
    faces = [whole_number(face, "a die", -(10**9)) for face in dice]
    for face in faces:
        if face not in FACES:
            raise InputError(f"a die shows 1 to 6, not {face}")
    return tuple(sorted(faces))


def parse_roll(dice: object, count: int) -> int:
    faces = parse_faces(dice)
    if len(faces) != count:
        raise InputError(f"these rules use {count} dice, but got {len(faces)}: {brief(faces)}")
    return roll_numbers(count)[faces]


def dice_text(dice: DiceLike) -> str:
    return "".join(map(str, dice)) or "nothing"
