"""The highest total that rules allow.

The order of boxes matters only to rolls that are all alike. What those pay changes when the yatzy
box is filled, and after that only when a *group* is completed: the upper boxes of one face, or the
lower section. So the search goes through the orders of the groups, however many boxes there are.
As groups are completed, a roll can only turn from a plain one into a joker, or become
legal. A box therefore does best at one of three moments: before the yatzy box, straight after it,
or as its group is completed. One box of the group must wait for that last moment.

That search is slow with many faces. It is skipped where the obvious order, the yatzy box first and
the lower section last, gives every box the best that it could get at any moment.

Where the rules have an order, each of its stages is searched in that way, one after the other.
"""

import functools
from collections.abc import Iterable, Sequence

import numpy as np

from yatzy_sim.rules.keys import pack
from yatzy_sim.rules.tables import (
    JOKER_LAYER,
    SERVED_LAYER,
    Tables,
    fill_box,
    has_free_order,
    legal_boxes,
    open_boxes,
    stages,
    upper_bonus,
)
from yatzy_sim.support.compiled import Array

# The Pareto front of (points towards the upper bonus, rise in the total).
Choices = tuple[tuple[int, int], ...]

_NEVER = -(10**6)  # less than any penalty
_NOTHING: Choices = ((0, 0),)


def _best(pairs: Iterable[tuple[int, int]]) -> Choices:
    kept: list[tuple[int, int]] = []
    for upper, gain in sorted(pairs, reverse=True):
        if not kept or gain > kept[-1][1]:
            kept.append((upper, gain))
    return tuple(kept)


def may_put_off_joker(columns: Sequence[Tables]) -> bool:
    """Whether a column with an order can gain from another's open boxes, which delay its joker.

    Only then is the sum of each column's own highest total too low.
    """
    points = columns[0].points
    joker_pays_less = (points[SERVED_LAYER + JOKER_LAYER] < points[SERVED_LAYER]).any()
    return bool(joker_pays_less) and len(columns) > 1 and not all(map(has_free_order, columns))


def with_better_of_joker_and_plain(tables: Tables) -> Tables:
    """Tables whose highest total is an upper bound, however long the joker is put off."""
    points = tables.points.copy()
    as_joker = SERVED_LAYER + JOKER_LAYER
    points[as_joker] = np.maximum(points[as_joker], points[SERVED_LAYER])
    return tables._replace(points=points)


def highest_total(tables: Tables, possible: Array) -> int:
    """`possible` tells for each roll whether it can come up."""
    # A served roll never pays less than the same roll after a reroll.
    served = np.where(possible[:, None], tables.points[SERVED_LAYER], _NEVER)
    alike = np.flatnonzero(tables.alike * possible).tolist()
    not_alike = np.where(tables.alike[:, None], np.minimum(served, _NEVER + 1), served)
    best_other = not_alike.argmax(axis=0)

    def boxes_in(bits: int) -> list[int]:
        return [box for box in range(bits.bit_length()) if bits >> box & 1]

    @functools.cache
    def both(a: Choices, b: Choices) -> Choices:
        return _best((min(u + v, tables.top_sum), g + h) for u, g in a for v, h in b)

    def together(parts: Iterable[Choices]) -> Choices:
        return functools.reduce(both, parts, _NOTHING)

    @functools.cache
    def filling(box: int, key: int) -> Choices:
        pairs = []
        for roll in (int(best_other[box]), *alike):
            legal, layer = legal_boxes(tables, key, roll, 1)
            if legal >> box & 1:
                points = int(tables.points[layer, roll, box])
                _, extra, _ = fill_box(tables, key, roll, box, points)
                pairs.append((points if box < tables.upper_count else 0, points + int(extra)))
        return _best(pairs)

    @functools.cache
    def paying(group: int, key: int) -> tuple[Choices, ...]:
        return tuple(filling(box, key) for box in boxes_in(group))

    @functools.cache
    def completing(*moments: tuple[Choices, ...]) -> Choices:
        """A group's boxes, each at any of the moments, but one of them at the last."""
        all_free, one_waits = _NOTHING, Choices()
        for choices in zip(*moments, strict=True):
            free = _best(sum(choices, ()))
            one_waits = _best(both(one_waits, free) + both(all_free, choices[-1]))
            all_free = both(all_free, free)
        return one_waits

    open_groups = functools.cache(lambda key: int(open_boxes(tables, key)))

    def searched(stage: int, start: int) -> tuple[Choices, int]:
        """The stage's boxes, from the key `start`, and the key that they end with."""
        yatzy, faces = stage & tables.yatzy_box, tables.boxes_of_face.tolist()
        groups = [bits for face in faces if (bits := face & stage & ~yatzy)]

        @functools.cache
        def remaining(first: int, key: int) -> Choices:
            """The groups still open at `key`, where `first` is the key just after the yatzy box."""
            pairs = Choices()
            for group in groups:
                if open_groups(key) & group:
                    now = completing(*(paying(group, at) for at in (start, first, key)))
                    pairs += both(now, remaining(first, key | pack(group)))
            return _best(pairs) or _NOTHING

        after_yatzy, early_groups = start, [0]
        for box in boxes_in(yatzy):
            roll = int(served[:, box].argmax())
            after_yatzy = int(fill_box(tables, start, roll, box, int(served[roll, box]))[2])
            for group in groups:
                early_groups += [bits | group for bits in early_groups]

        def at_any_moment(group: int) -> Choices:
            lower = faces[0] & stage & ~group
            done = (0, lower, stage & ~group & ~lower, stage & ~group)
            keys = (start, *(after_yatzy | pack(bits) for bits in done))
            return together(
                _best(sum(x, ())) for x in zip(*(paying(group, k) for k in keys), strict=True)
            )

        obvious = bound = together(paying(yatzy, start))
        key = after_yatzy
        for group in reversed(groups):
            moments = (paying(group, at) for at in (start, after_yatzy, key))
            obvious, bound = both(obvious, completing(*moments)), both(bound, at_any_moment(group))
            key |= pack(group)
        if obvious == bound:
            return obvious, after_yatzy | pack(stage)

        pairs = Choices()
        for early in early_groups:
            first = after_yatzy | pack(early)
            pairs += both(together(paying(early | yatzy, start)), remaining(first, first))
        return _best(pairs), after_yatzy | pack(stage)

    choices, key = _NOTHING, 0  # the key needs no bonus, which is added at the end
    for stage in stages(tables):
        more, key = searched(stage, key)
        choices = both(choices, more)
    return max(gain + int(upper_bonus(tables, upper)) for upper, gain in choices)
