"""`Record`: all that a `Result` holds, as the other layers read and build it."""

from __future__ import annotations

from typing import Any, NamedTuple

from yatzy_sim.errors import InputError
from yatzy_sim.results.kept_games import KeptGames, read_games
from yatzy_sim.results.run import Run
from yatzy_sim.results.tally import Tally
from yatzy_sim.storage import Stored


class Record(NamedTuple):
    """`record_of` takes one from a result, and `Result(*record)` goes back."""

    run: Run
    tally: Tally
    kept: KeptGames | None = None

    def game_count(self) -> int:
        """The number of games played. It raises for an exact result."""
        if self.tally.games is None:
            raise InputError("an exact result has no single games. Use simulate to get some")
        return self.tally.games

    def to_data(self) -> dict[str, Any]:
        """As JSON's types, without the kept games."""
        return {**self.run.to_data(), "tally": self.tally.to_data()}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Record:
        return cls(Run.from_data(data), Tally.from_data(data["tally"]))

    @classmethod
    def from_file(cls, file: Stored) -> Record:
        """Read a record, with the games if the file has them."""
        record = cls.from_data(file.content)
        if not file.content["kept_games"]:
            return record
        return record._replace(kept=read_games(file, record.run.start.rules, record.game_count()))
