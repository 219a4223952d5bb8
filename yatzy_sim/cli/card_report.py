"""What the `search-card` command prints and saves."""

import zlib
from pathlib import Path
from typing import Any

from yatzy_sim.rules import Rules
from yatzy_sim.rules.limits import MAX_FILE_BYTES
from yatzy_sim.study.search.result import SearchResult
from yatzy_sim.support.files import saving


def _signed(card: bytes) -> bytes:
    """The card with a last remark, by which an edit shows."""
    return card + b"# Found by yatzy-sim search-card (%08x)\n" % zlib.crc32(card)


def unless_found_card(path: Path) -> str | None:
    """The objection to saving a card over a file, such as a card that was written by hand."""
    with path.open("rb") as file:
        lines = file.read(MAX_FILE_BYTES).replace(b"\r\n", b"\n").splitlines(keepends=True)
    if _signed(b"".join(lines[:-1])) == b"".join(lines):
        return None
    return "something other than a card as search-card saved it"


class CardReport:
    """A search as `Report.deliver` takes it, with the card as its file."""

    def __init__(self, rules: Rules, found: SearchResult) -> None:
        self._rules, self._found, self._text = rules, found, found.bot.describe(rules)

    def __str__(self) -> str:
        return f"{self._text}\n\n{self._found}"

    def save(self, path: Path) -> None:
        with saving(path, unless_found_card) as file:
            file.write(_signed(f"{self._text}\n".encode()))

    def figures(self) -> dict[str, Any]:
        found = self._found
        return {
            "rules": self._rules.name,
            "seed": found.seed,
            "text": self._text,
            "score": found.score,
            "interrupted": found.interrupted,
            "history": found.history.to_dict("records"),
        }
