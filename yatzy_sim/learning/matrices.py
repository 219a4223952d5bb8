"""Products of small float32 matrices, on the caller's thread.

NumPy's `@` leaves the order of each sum to BLAS, where it depends on the number of rows and of
threads. Here a row of the result depends on that row alone, so a seed repeats under any split.
"""

import numpy as np

from yatzy_sim.solver.simd import FLOAT32_VECTOR_SIZE, load, maximum, multiply_add, splat, store
from yatzy_sim.support.compiled import Array, inlined, kernel, summing

BLOCK = 2 * FLOAT32_VECTOR_SIZE  # the fewest columns that a product can have


@inlined
def _store_block(out: Array, left: object, right: object, floor: object) -> None:
    store(out, 0, maximum(floor, left))
    store(out, 1, maximum(floor, right))


@kernel
def _product(a: Array, b: Array, least: np.float32, used: Array, out: Array) -> None:
    """Four rows by `BLOCK` columns at a time, which stay in registers. The last ones overlap."""
    last, floor = len(a) - 1, splat(least)
    for i in range(0, len(a), 4):
        i1, i2, i3 = min(i + 1, last), min(i + 2, last), min(i + 3, last)
        a0, a1, a2, a3 = a[i], a[i1], a[i2], a[i3]
        count = np.uint64(0)
        for k in range(len(b)):  # most inputs and ReLU units are 0, alike in similar cards
            used[count] = k
            count += np.uint64((a0[k] != 0) | (a1[k] != 0) | (a2[k] != 0) | (a3[k] != 0))
        for start in range(0, b.shape[1], BLOCK):
            j = min(start, b.shape[1] - BLOCK)
            l0 = l1 = l2 = l3 = r0 = r1 = r2 = r3 = splat(np.float32(0))
            for place in range(count):
                k = used[place]
                left, right = load(b[k, j:], 0), load(b[k, j:], 1)
                x0, x1, x2, x3 = splat(a0[k]), splat(a1[k]), splat(a2[k]), splat(a3[k])
                l0, r0 = multiply_add(x0, left, l0), multiply_add(x0, right, r0)
                l1, r1 = multiply_add(x1, left, l1), multiply_add(x1, right, r1)
                l2, r2 = multiply_add(x2, left, l2), multiply_add(x2, right, r2)
                l3, r3 = multiply_add(x3, left, l3), multiply_add(x3, right, r3)
            _store_block(out[i, j:], l0, r0, floor)
            _store_block(out[i1, j:], l1, r1, floor)
            _store_block(out[i2, j:], l2, r2, floor)
            _store_block(out[i3, j:], l3, r3, floor)


def product(a: Array, b: Array, *, relu: bool = False) -> Array:
    """`a @ b`, and with `relu` no less than 0."""
    assert a.shape[1] == len(b)
    assert b.shape[1] >= BLOCK
    out, used = np.empty((len(a), b.shape[1]), np.float32), np.empty(len(b), np.uint32)
    _product(a, np.ascontiguousarray(b), np.float32(0 if relu else -np.inf), used, out)
    return out


@summing
def _dot(a: Array, b: Array) -> float:
    total = np.float32(0)
    for i in range(len(a)):
        total += a[i] * b[i]
    return float(total)


@kernel
def _dot_rows(a: Array, vector: Array, out: Array) -> None:
    for row in range(len(a)):
        out[row] = _dot(a[row], vector)


def dot_rows(a: Array, vector: Array) -> Array:
    """`a @ vector`, in float64."""
    out = np.empty(len(a))
    _dot_rows(a, vector, out)
    return out


@kernel
def orthonormalise(rows: Array) -> None:
    """Gram-Schmidt, in place. The rows must be independent."""
    for i in range(len(rows)):
        row = rows[i]
        for _ in range(2):  # once more removes what rounding left
            for earlier in range(i):
                other = rows[earlier]
                overlap = np.float32(_dot(row, other))
                for k in range(len(row)):
                    row[k] -= overlap * other[k]
            length = np.float32(np.sqrt(_dot(row, row)))
            for k in range(len(row)):
                row[k] /= length
