"""How much a rare game may cost a bot, for the intervals of losses and paired differences."""

import numpy as np

from yatzy_sim.rules import Card


def large_slip(start: Card, mean: float) -> float:
    """The cost of a large slip, for a bot that averages `mean` from the card `start`.

    Two thirds of the points to come are enough for a bot that plays a whole game at random. In a
    short game one turn can cost more: the best open box, with a bonus that hangs on it.
    """
    rules, tables = start.rules, start.rules.compiled.tables
    is_open = [box not in start.points for box in rules.box_names]
    paid = rules.compiled.points[..., is_open]
    by_column = np.reshape(is_open, (len(rules.compiled.times), -1))
    upper_bonus = rules.compiled.top_bonus if by_column[:, : tables.upper_count].any() else 0
    bonus = max(upper_bonus, tables.extra_bonus) * rules.compiled.times.max()
    one_turn = paid.max(initial=0) - paid.min(initial=0) + bonus
    return float(max((mean - start.total - rules.compiled.lowest_total) * 2 / 3, one_turn))
