"""What the tables of turns and of decisions have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from yatzy_sim.game.record import Round
from yatzy_sim.rules import Card
from yatzy_sim.solver.judge import Judge
from yatzy_sim.support.compiled import Array

if TYPE_CHECKING:
    import pandas as pd

# A column's NumPy type, or the names of its categories. Arrays hold a category as its place there.
ColumnType = type | list[str]
Arrays = dict[str, Array]


def whole_type(highest: int, narrowest: type) -> type:
    """An integer type that holds this number."""
    return np.promote_types(narrowest, np.min_scalar_type(-highest - 1)).type


class Table(ABC):
    """The columns of a table, and how to fill them for games that were played from `start`."""

    name: ClassVar[str]

    def __init__(self, start: Card, columns: dict[str, ColumnType], most_rows_a_game: int) -> None:
        self.start, self.columns, self.most_rows_a_game = start, columns, most_rows_a_game

    @abstractmethod
    def arrays(self, games: Array, rounds: Sequence[Round], judge: Judge | None) -> Arrays:
        """Each column for the games with these numbers, from at least one round of them."""

    @property
    def types(self) -> dict[str, type]:
        return {
            name: whole_type(len(kind) + 1, np.int8) if isinstance(kind, list) else kind
            for name, kind in self.columns.items()
        }

    @property
    def most_bytes_a_game(self) -> int:
        return self.most_rows_a_game * sum(np.dtype(x).itemsize for x in self.types.values())

    def room_for(self, rows: int) -> Arrays:
        return {name: np.empty(rows, kind) for name, kind in self.types.items()}

    def frame(self, arrays: Arrays) -> pd.DataFrame:
        """It shares the arrays' memory."""
        import pandas as pd

        columns = {name: self._column(name, arrays) for name in self.columns}
        return pd.DataFrame(columns, copy=False)

    def _column(self, name: str, arrays: Arrays) -> Any:
        import pandas as pd

        kind, values = self.columns[name], arrays[name]
        if isinstance(kind, list):
            return pd.Categorical.from_codes(values, pd.Index(kind), validate=False)
        return pd.Series(values, dtype=values.dtype, copy=False)
