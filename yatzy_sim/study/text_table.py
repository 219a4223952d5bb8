"""The frame that `format_table` returns. It has a file of its own, since it imports pandas."""

import re
from typing import Any

import pandas as pd

_LATEX = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "±": r"$\pm$", "∞": r"$\infty$", "\n": " "}
    | {"≤": r"$\leq$", "≥": r"$\geq$"}
)
_FIGURE = re.compile(r"-?[\d,.∞]+%?( \[.*\]| ± \?)?|")


def _latex(text: object) -> str:
    """Text that LaTeX prints letter for letter, with minus signs before numbers."""
    escaped = re.sub(r"(?<![^ (\[=])-(?=\d)", "$-$", str(text).translate(_LATEX))
    # At the start of a row, these would be read as options of the line break before them.
    return "{}" + escaped if escaped.startswith(("[", "*", "(")) else escaped


class TextTable(pd.DataFrame):
    """A frame of plain text. Pandas' own `to_latex` would let a `%` cut off the rest of a row."""

    @property
    def _constructor(self) -> type["TextTable"]:
        return TextTable

    @property
    def _constructor_sliced(self) -> type["_TextColumn"]:  # type: ignore[override]
        return _TextColumn

    def to_latex(self, buf: Any = None, **options: Any) -> Any:  # type: ignore[override]
        """As pandas', but text is escaped, figures are set right, and row numbers are left out."""
        table = pd.DataFrame(self)
        if (chosen := options.pop("columns", None)) is not None:
            table = table[list(chosen)]
        is_numbered = table.index.names == [None] and table.index.dtype.kind in "iu"
        if options.pop("index", not is_numbered):  # as columns, so that one row has all headings
            names = [name or "" for name in table.index.names]
            table = table.reset_index(names=names, allow_duplicates=True)
        table = table.astype(object).map(str).mask(table.isna(), options.get("na_rep", ""))
        sides = ["r" if all(map(_FIGURE.fullmatch, cells)) else "l" for _, cells in table.items()]
        options.setdefault("column_format", "".join(sides))
        if options.pop("escape", None) is not False:
            table = table.map(_latex).rename(columns=_latex)
        return table.to_latex(buf, index=False, escape=False, **options)


class _TextColumn(pd.Series):
    """One column, from which `pivot`, `unstack` and `to_frame` make a `TextTable` again."""

    @property
    def _constructor(self) -> type["_TextColumn"]:
        return _TextColumn

    @property
    def _constructor_expanddim(self) -> type[TextTable]:
        return TextTable

    def to_latex(self, buf: Any = None, **options: Any) -> Any:  # type: ignore[override]
        return self.to_frame().to_latex(buf, **options)
