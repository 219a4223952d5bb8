"""`read_sheet`: from a file to worksheets, to tables, to cards, to a result for each player."""

import contextlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from yatzy_sim.errors import InputError, within
from yatzy_sim.game.games import Played
from yatzy_sim.results.kept_games import KeptGames
from yatzy_sim.results.result import Result
from yatzy_sim.results.run import Run
from yatzy_sim.results.tally import tally_of
from yatzy_sim.rules import Card, Rules, variant
from yatzy_sim.rules.compiled import tables_of, title_of
from yatzy_sim.rules.lookup import RulesLike
from yatzy_sim.sheets.cards import card_in, wrong_sum
from yatzy_sim.sheets.cell_values import points_in
from yatzy_sim.sheets.csv_file import read_csv
from yatzy_sim.sheets.grid import Worksheet
from yatzy_sim.sheets.labels import Labels
from yatzy_sim.sheets.limits import MAX_BYTES
from yatzy_sim.sheets.players import Players, players_of
from yatzy_sim.sheets.schema import Schema, describe_unread, schema_of
from yatzy_sim.sheets.tables import Table, is_heading, tables_in
from yatzy_sim.support.arguments import brief, warn_caller
from yatzy_sim.support.files import PathLike, as_path
from yatzy_sim.support.text_files import read_at_most

_MOST_CAUSES_IN_AN_ERROR = 20


class SheetWarning(UserWarning):
    """A part of a score sheet was left out, or disagrees with the rules."""


def read_sheet(rules: RulesLike, path: PathLike) -> dict[str, Result]:
    """Each player's finished cards in a CSV or xlsx file, as a `Result`.

    One warning lists whatever was left out, and every written total that differs from ours.
    """
    path = as_path(path)
    reader = _Reader(variant(rules), path)
    with within(str(path)):
        for worksheet in _worksheets(read_at_most(path, MAX_BYTES, "score sheet")):
            reader.add_worksheet(worksheet)
        if not reader.cards:
            raise InputError(_why_no_cards(reader))
    if reader.problems:
        warn_caller(SheetWarning("\n  ".join([f"in {path}:", *reader.problems])))
    return {name: _result(name, cards) for name, cards in reader.cards.values()}


def _worksheets(data: bytes) -> Iterable[Worksheet]:
    if not data.startswith(b"PK\3\4"):
        return [read_csv(data)]
    from yatzy_sim.sheets.workbook import read_xlsx  # openpyxl is slow to import

    return read_xlsx(data)


class _Reader:
    def __init__(self, rules: Rules, path: Path) -> None:
        self.rules, self._labels, self._file_name = rules, Labels(rules), path.stem
        self._highest = tables_of(rules).points[0].max(axis=0).tolist()
        self.cards: dict[str, tuple[str, list[Card]]] = {}  # by name, without its letter case
        self.problems: list[str] = []

    def add_worksheet(self, worksheet: Worksheet) -> None:
        tables, players = tables_in(worksheet, self._labels), dict[Table | None, Players]()
        points = sum(points_in(text) is not None for text in worksheet.cells.values())
        if not tables and worksheet.name is not None and 2 * points > len(self._highest):
            self.problems.append(f"worksheet {worksheet.name!r} is left out: it lists no boxes")
        for table in tables:
            try:
                default = worksheet.name or self._file_name
                if table.previous is not None and table.previous not in players:
                    players[table.previous] = Players({})  # its names could not be told
                players[table] = players_of(table, players.get(table.previous), default)
                self._add_table(table, players[table])
            except InputError as error:
                self.problems.append(f"{table.place}: their cards are left out, since {error}")

    def _add_table(self, table: Table, players: Players) -> None:
        if not table.records and not table.records_before:
            return
        schema = schema_of(table, players.field)
        if players.assumption and table.scored_records:
            self.problems.append(f"{table.place}: {players.assumption}")
        for field in schema.unread:
            self.problems.append(
                f"{table.place}: {describe_unread(table, field)}, and is not counted"
            )
        for record in table.records_before:
            with contextlib.suppress(InputError):
                if not self._is_all_highest(card_in(table, schema, record)):
                    self._note(
                        table, record, "", "left out, since it comes before the boxes' names"
                    )
        scored, head = set(table.scored_records), table.head
        for record in table.records:
            heading = next(filter(is_heading, (table.shown(record, field) for field in head)), "")
            # Text under a player's name is a card that cannot be read. Other text is a remark.
            named = players.field is not None and table.shown(record, players.field)
            if record in scored or (named and not heading):
                self._add_record(table, schema, record, players.names[record] or heading)

    def _add_record(self, table: Table, schema: Schema, record: int, name: str) -> None:
        try:
            card = card_in(table, schema, record)
        except InputError as error:
            if not is_heading(name):
                self._note(table, record, name, f"left out, since {error}")
            return
        if self._is_all_highest(card) and wrong_sum(table, schema, record, card) is None:
            if name and not is_heading(name):
                self._note(table, record, name, "left out, as a list of the highest points")
        elif not name:
            self._note(table, record, name, "left out, since it has no player's name")
        elif is_heading(name):
            self._note(table, record, name, "left out, since that is no player's name")
        else:
            if difference := wrong_sum(table, schema, record, card):
                self._note(table, record, name, f"counted as {card.total}: {difference}")
            self.cards.setdefault(name.casefold(), (name, []))[1].append(card)

    def _is_all_highest(self, card: Card) -> bool:
        """A column that shows what each box can pay. With few boxes, it may be a real game."""
        return len(self._highest) > 6 and list(card.points.values()) == self._highest

    def _note(self, table: Table, record: int, name: str, text: str) -> None:
        place = table.grid.place(record, table.header.first, table.header.last)
        self.problems.append(f"{place}{f' ({brief(name)})' if name else ''}: {text}")


def _why_no_cards(reader: _Reader) -> str:
    lead, shown = f"found no finished card of {title_of(reader.rules)}", _MOST_CAUSES_IN_AN_ERROR
    if not reader.problems:
        return (
            f"{lead}. A sheet lists the boxes ({', '.join(reader.rules.box_names)}) down a column "
            "with the cards to their right, or along a row with the cards below"
        )
    more = [f"and {len(reader.problems) - shown:,} more"] * (len(reader.problems) > shown)
    return "\n  ".join([f"{lead}:", *reader.problems[:shown], *more])


def _result(name: str, cards: list[Card]) -> Result:
    rules = cards[0].rules
    kept = KeptGames.room_for(rules, len(cards))
    kept.points[:] = [list(card.points.values()) for card in cards]
    kept.totals[:] = [card.total for card in cards]
    no_turns = np.zeros(len(rules.box_names), np.int64)
    played = Played(kept.points.astype(np.int16), kept.totals, no_turns)
    return Result(Run(Card(rules), None, name, {}, None), tally_of(rules, played), kept)
