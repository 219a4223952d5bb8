"""What the `search-card` command prints and saves."""

from pathlib import Path
from typing import Any

from yatzy_sim.rules import Rules
from yatzy_sim.study.search_result import SearchResult
from yatzy_sim.support.files import replacing


class CardReport:
    """A search as `Report.deliver` takes it, with the card as its file."""

    def __init__(self, rules: Rules, found: SearchResult) -> None:
        self._rules, self._found, self._text = rules, found, found.bot.describe(rules)

    def __str__(self) -> str:
        return f"{self._text}\n\n{self._found}"

    def save(self, path: Path) -> None:
        with replacing(path) as file:
            file.write(f"{self._text}\n".encode())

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
