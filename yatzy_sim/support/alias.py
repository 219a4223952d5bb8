"""Walker's alias method: draw an index with given chances, in one look-up.

The table is built in whole numbers, so a seed gives the same draws on every machine.
"""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from yatzy_sim.support.compiled import Array, inlined, table

_INDEX_BITS = 13
_CELL = 1 << 64 - _INDEX_BITS  # how many of the 2 ** 64 draws fall in each cell


def alias_table(chances: Sequence[Fraction]) -> Array:
    """For up to 8,192 chances. A cell packs how many draws it keeps, and who gets the others."""
    draws = [int(chance * 2**64) for chance in chances]
    draws[draws.index(max(draws))] += 2**64 - sum(draws)
    draws += [0] * (2**_INDEX_BITS - len(draws))
    cells = list(range(len(draws)))
    poor = [index for index in cells if draws[index] < _CELL]
    rich = [index for index in cells if draws[index] >= _CELL]
    while poor:
        index, alias = poor.pop(), rich[-1]
        cells[index] = draws[index] << _INDEX_BITS | alias
        draws[alias] -= _CELL - draws[index]
        if draws[alias] < _CELL:
            poor.append(rich.pop())
    return table(cells, np.uint64)


@inlined
def draw_index(cells: Array, bits: np.uint64) -> np.uint64:
    index, low_bits = bits >> np.uint64(64 - _INDEX_BITS), np.uint64(2**_INDEX_BITS - 1)
    cell = cells[index]
    # Multiplying, since a branch here could not be predicted.
    is_kept = np.uint64(bits << np.uint64(_INDEX_BITS) < cell & ~low_bits)
    return (cell & low_bits) ^ is_kept * (index ^ cell & low_bits)
