"""The moves of plain_bot.py, in NumPy."""

import numpy as np

import yatzy_sim as ys

F = np.arange(1, 7)
Rules = list[tuple[np.ndarray, np.ndarray | int]]


def first(rules: Rules, default: np.ndarray) -> np.ndarray:
    """The answer of the first (condition, answer) that holds, row by row."""
    out = default
    for cond, answer in reversed(rules):
        out = np.where(cond[:, None] if out.ndim == 2 else cond, answer, out)
    return out


def highest(mask: np.ndarray) -> np.ndarray:
    return (mask * F).max(axis=1)[:, None] == F


class PlainNumpy(ys.Bot):
    def keep_rules(self, turn: ys.Turn) -> Rules:
        c, o, b = turn.counts, turn.open, turn.box
        n, pairs, up = c.max(axis=1), c == 2, o[:, :6]
        length = np.zeros((len(turn), 7), int)
        for f in range(5, -1, -1):
            length[:, f] = (c[:, f] > 0) * (length[:, f + 1] + 1)
        start = 6 - length[:, 5::-1].argmax(axis=1)[:, None]
        size = length.max(axis=1)
        run = ((start <= F) & (start + size[:, None] > F)).astype(int)
        straight, house = (
            o[:, b("large_straight")] | o[:, b("small_straight")],
            o[:, b("full_house")],
        )
        return [
            (n == 5, c),
            ((size >= 4) & straight, run),
            ((n == 3) & pairs.any(axis=1) & house, c),
            (n >= 3, c * (c >= 3)),
            ((pairs.sum(axis=1) == 2) & house, c * pairs),
            ((turn.bonus_needed > 0) & (pairs & up).any(axis=1), c * highest(pairs & up)),
            ((size == 3) & straight, run),
            (pairs.any(axis=1), c * highest(pairs)),
            (((c > 0) & up).any(axis=1), c * highest((c > 0) & up)),
        ]

    def keep(self, turn: ys.Turn) -> np.ndarray:
        return turn.hold(first(self.keep_rules(turn), turn.counts * (F >= 5)))

    def choose_rules(self, turn: ys.Turn) -> Rules:
        p, ok, b, c, need = turn.points, turn.legal, turn.box, turn.counts, turn.bonus_needed
        par = turn.open[:, :6] @ (3 * F)
        r = [
            (p[:, b(x)] > 0, b(x))
            for x in ("yatzy", "large_straight", "small_straight", "full_house")
        ]
        r += [
            (ok[:, i] & (need > 0) & ((c[:, i] >= 3) | (p[:, i] >= need)), i)
            for i in range(5, -1, -1)
        ]
        r += [
            (p[:, b(x)] >= k, b(x))
            for x, k in (("four_of_a_kind", 15), ("three_of_a_kind", 18), ("chance", 20))
        ]
        r += [
            (ok[:, i] & (c[:, i] >= 2) & (p[:, i] + par - 3 * (i + 1) >= need), i) for i in range(6)
        ]
        return r + [
            (ok[:, b(x)], b(x)) for x in ("ones", "twos", "chance", "yatzy", "four_of_a_kind")
        ]

    def choose(self, turn: ys.Turn) -> np.ndarray:
        return first(
            self.choose_rules(turn), np.where(turn.legal, turn.points, -np.inf).argmax(axis=1)
        )
