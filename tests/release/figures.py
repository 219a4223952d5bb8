"""Figures as JSON, and how they differ from the recorded ones."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

TOLERANCE = 1e-9  # for floats, relative and absolute; all else must be equal


def plain(x):
    """As JSON's types. An estimate becomes its value, and whatever may gain entries a dict."""
    if isinstance(x, pd.DataFrame):
        return {"index": plain(list(x.index)), **{str(c): plain(list(x[c])) for c in x}}
    if isinstance(x, Mapping | pd.Series):
        return {str(key): plain(value) for key, value in x.items()}
    if isinstance(x, list | tuple | np.ndarray):
        return [plain(value) for value in x]
    if isinstance(x, str):
        return str(x)
    if pd.isna(x):
        return None
    if isinstance(x, float):
        return float(f"{float(x):.12g}")
    return x.item() if isinstance(x, np.generic) else x


def changes(then, now, place=""):
    """Where `now` departs from `then`. A dict, and so a frame, may have gained keys."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            yield from changes(value, now.get(key, "<missing>"), f"{place}/{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for number, pair in enumerate(zip(then, now, strict=True)):
            yield from changes(*pair, f"{place}/{number}")
    elif isinstance(then, float) and isinstance(now, float):
        if not math.isclose(then, now, rel_tol=TOLERANCE, abs_tol=TOLERANCE):
            yield f"{place}: {then} became {now}"
    elif (type(then), then) != (type(now), now):
        yield f"{place}: {then!r} became {now!r}"
