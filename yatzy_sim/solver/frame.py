"""The solver's table as a frame."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from yatzy_sim.errors import InputError
from yatzy_sim.rules import Rules
from yatzy_sim.rules.keys import bonus_needed, filled_boxes, is_armed, saved_rolls
from yatzy_sim.solver.layout import all_keys, layout_of
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.memory import require_memory

if TYPE_CHECKING:
    import pandas as pd

_BYTES_BESIDE_BOXES = 48  # a row's key, figures and working copies


def cards_frame(rules: Rules, worth: Callable[[Array], Array]) -> pd.DataFrame:
    """A row for each card of the layout, with the empty card first."""
    import pandas as pd

    layout, names = layout_of(rules), list(map(str, rules.box_names))
    parts = {"bonus_needed": bonus_needed, "extra_armed": is_armed}
    parts |= {"saved_rolls": saved_rolls} if rules.compiled.tables.most_saved else {}
    for name in {*parts, "worth"} & set(names):
        raise InputError(f"the box {name!r} has the name of another column of the frame. Rename it")
    require_memory(
        layout.rows * (len(names) + _BYTES_BESIDE_BOXES),
        f"a frame of every card of {rules.title}",
        "Each box less halves that. For single cards, use value(card).",
    )
    # Within each set of filled boxes, from the most points needed to the fewest.
    keys = all_keys(rules, layout)
    keys = keys[np.lexsort((-bonus_needed(keys), is_armed(keys), filled_boxes(keys)))]
    columns = {name: filled_boxes(keys) >> box & 1 == 0 for box, name in enumerate(names)}
    columns |= {name: part(keys) for name, part in parts.items()}
    return pd.DataFrame(columns | {"worth": worth(keys)}, copy=False)
