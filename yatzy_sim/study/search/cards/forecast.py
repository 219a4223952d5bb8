"""What a rule card will still lose from each score card, as a regression on its own games.

The solver's values assume perfect play later. But a short card should not save a box that it has
no rule to fill well, so the search prices moves by those values less this forecast.
"""

import numpy as np

from yatzy_sim.game.turn import Cards
from yatzy_sim.rules import Rules
from yatzy_sim.solver.layout import layout_of, rows_of
from yatzy_sim.study.search.cards.sample import Sample
from yatzy_sim.support.compiled import Array

_DECAY = 0.7  # the weight that earlier games keep, each time that new ones are added
_RIDGE = 1000.0
_LEADS = (-12, -6, -3, 0, 3, 6)  # points ahead of an even share of the bonus


class Forecast:
    """The loss in each open box is a sum of products of a lower and an upper section's feature."""

    def __init__(self, rules: Rules) -> None:
        # The forecast is the same for any number of saved rolls.
        self._layout = layout = layout_of(rules.replace(saved_rolls=0))
        self._savings = np.diff(layout_of(rules).first_rows)
        lower, upper = Cards(rules, layout.lower_keys), Cards(rules, layout.upper_keys)
        self._has_row = np.arange(len(upper)) >= layout.first_upper[:, None]
        self._block_ends = np.cumsum(len(upper) - layout.first_upper)
        lower_open = lower.open[:, layout.upper_count :]
        upper_open = upper.open[:, : layout.upper_count]
        faces = np.arange(1, layout.upper_count + 1)
        lead = upper_open @ faces * rules.bonus_threshold / max(faces.sum(), 1) - upper.bonus_needed
        leads = [upper.bonus_needed == 0, *(lead >= least for least in _LEADS)]
        self._lower = _features(lower_open, [lower.extra_armed])
        self._upper = _features(upper_open, leads)
        self._open = lower_open.sum(axis=1), upper_open.sum(axis=1)
        size = self._lower.shape[1] * self._upper.shape[1]
        self._squares, self._products = np.zeros((size, size)), np.zeros(size)

    def learn(self, sample: Sample) -> None:
        rows = rows_of(self._layout, sample.turns.keys)
        lower = np.searchsorted(self._block_ends, rows, "right")
        upper = rows - self._block_ends[lower] + len(self._upper)
        features, turns = self._lower[lower].T.copy(), self._open[0][lower] + self._open[1][upper]

        def by_upper(weights: Array) -> Array:
            return np.array([np.bincount(upper, x * weights, len(self._upper)) for x in features])

        pairs = np.array([by_upper(feature * turns) for feature in features])
        upper_pairs = self._upper[:, :, None] * self._upper[:, None, :]
        squares = np.einsum("abu,ucd->acbd", pairs, upper_pairs).reshape(self._squares.shape)
        products = (by_upper(sample.lost_from_here) @ self._upper).ravel()
        self._squares = _DECAY * self._squares + squares
        self._products = _DECAY * self._products + products

    def taken_from(self, means: Array, share: float) -> Array:
        """The solver's table, less this share of the forecast."""
        ridge = _RIDGE * np.eye(len(self._products))
        # Rounded, so that the last digits of one machine's linear algebra decide nothing.
        weights = np.linalg.solve(self._squares + ridge, share * self._products).round(4)
        values = self._lower @ weights.reshape(self._lower.shape[1], -1) @ self._upper.T
        for lower, row in zip(self._open[0], values, strict=True):
            row *= -(lower + self._open[1])
        values = values[self._has_row]
        values = (values.repeat(self._savings) if len(self._savings) else values).reshape(-1, 1)
        values += means
        values.flags.writeable = means.flags.writeable
        return values


def _features(open_boxes: Array, others: list[Array]) -> Array:
    share = open_boxes.sum(axis=1) / max(open_boxes.shape[1], 1)
    return np.column_stack([np.ones(len(share)), share**2, open_boxes, *others])
