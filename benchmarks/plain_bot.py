"""A Yahtzee strategy as people really write one: plain ifs over the open boxes and the bonus."""

from collections.abc import Sequence

import yatzy_sim as ys

UPPER = ["ones", "twos", "threes", "fours", "fives", "sixes"]


def longest_run(dice: tuple[int, ...]) -> list[int]:
    best = []
    for start in range(1, 7):
        run = []
        while start + len(run) in dice:
            run.append(start + len(run))
        if len(run) >= len(best):
            best = run
    return best


class Plain(ys.ScalarBot):
    def keep(self, turn: ys.ScalarTurn) -> Sequence[int]:
        dice, open_ = turn.dice, turn.open
        face = max(dice, key=lambda f: (dice.count(f), f))
        n = dice.count(face)
        run = longest_run(dice)
        if n == 5:
            return dice
        if len(run) == 5 and ("large_straight" in open_ or "small_straight" in open_):
            return dice
        if len(run) == 4 and ("large_straight" in open_ or "small_straight" in open_):
            return run
        if n == 3 and len(set(dice)) == 2 and "full_house" in open_:
            return dice
        if n >= 3:
            return [face] * n
        pairs = [f for f in range(6, 0, -1) if dice.count(f) == 2]
        if len(pairs) == 2 and "full_house" in open_:
            return [d for d in dice if d in pairs]
        if turn.bonus_needed > 0:  # still chasing the bonus
            for f in pairs:
                if UPPER[f - 1] in open_:
                    return [f, f]
        if len(run) == 3 and ("large_straight" in open_ or "small_straight" in open_):
            return run
        if pairs:
            return [pairs[0]] * 2
        for f in range(6, 0, -1):
            if f in dice and UPPER[f - 1] in open_:
                return [f]
        return [d for d in dice if d >= 5]

    def choose(self, turn: ys.ScalarTurn) -> str:
        points, dice = turn.points, turn.dice
        for box in ("yatzy", "large_straight", "small_straight", "full_house"):
            if points.get(box, 0) > 0:
                return box
        for f in range(6, 0, -1):
            box = UPPER[f - 1]
            if box in points and turn.bonus_needed > 0:  # noqa: SIM102
                if dice.count(f) >= 3 or points[box] >= turn.bonus_needed:
                    return box
        if points.get("four_of_a_kind", 0) >= 15:
            return "four_of_a_kind"
        if points.get("three_of_a_kind", 0) >= 18:
            return "three_of_a_kind"
        if points.get("chance", 0) >= 20:
            return "chance"
        # Take a pair upstairs if three of each other open face would still win the bonus.
        par = sum(3 * f for f in range(1, 7) if UPPER[f - 1] in turn.open)
        for f in range(1, 7):
            box = UPPER[f - 1]
            if (
                box in points
                and dice.count(f) >= 2
                and points[box] + par - 3 * f >= turn.bonus_needed
            ):
                return box
        for box in ("ones", "twos", "chance", "yatzy", "four_of_a_kind"):  # the dump order
            if box in points:
                return box
        return max(points, key=points.get)
