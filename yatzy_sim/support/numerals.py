"""Whole numbers that came as text."""

import re


def unquoted(value: object) -> object:
    """A number in quotes as that number. "1.000" is left alone: it may mean 1 or 1000."""
    if isinstance(value, str) and re.fullmatch(r"\s*[+-]?\d{1,18}(\.0{1,2})?\s*", value):
        return int(value.partition(".")[0])
    return value
