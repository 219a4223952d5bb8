"""`read_sheet`: from a file to worksheets, to tables, to cards, to a result for each player."""

import contextlib
from collections.abc import Iterable, Mapping

import numpy as np

from yatzy_sim.errors import InputError, InputTypeError, within
from yatzy_sim.game.seeded_batch import Played
from yatzy_sim.real_games.sheets.cards import (
    Schema,
    SheetCard,
    card_in,
    describe_unread,
    schema_of,
    wrong_sum,
)
from yatzy_sim.real_games.sheets.csv_file import read_csv
from yatzy_sim.real_games.sheets.grid import Grid, Worksheet
from yatzy_sim.real_games.sheets.labels import Labels, is_heading
from yatzy_sim.real_games.sheets.limits import MAX_BYTES
from yatzy_sim.real_games.sheets.long_table import pivot
from yatzy_sim.real_games.sheets.players import Players, is_garbled, player_key, players_of
from yatzy_sim.real_games.sheets.problems import Problem, listing, merged_lines, why_no_table
from yatzy_sim.real_games.sheets.tables import Table, tables_along, tables_in
from yatzy_sim.real_games.sheets.workbook import is_workbook, read_workbook
from yatzy_sim.results.kept_games import KeptGames
from yatzy_sim.results.result import Result
from yatzy_sim.results.run import Run
from yatzy_sim.results.tally import tally_of
from yatzy_sim.rules import Card, Rules, variant
from yatzy_sim.rules.lookup import RulesLike
from yatzy_sim.rules.requirements import require_rising_totals
from yatzy_sim.rules.shown_names import shown, shown_list
from yatzy_sim.support.arguments import brief, warn_caller
from yatzy_sim.support.files import PathLike, as_path
from yatzy_sim.support.text_files import read_at_most


class SheetWarning(UserWarning):
    """A part of a score sheet was left out, or disagrees with the rules."""


def read_sheet(
    rules: RulesLike,
    path: PathLike,
    *,
    names: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> dict[str, Result]:
    """Each player's finished cards in a CSV, xlsx, xls or ods file, as a `Result`.

    `names` gives your own labels a meaning, as in `{"Triple": "three_of_a_kind"}`. `encoding` is
    for a CSV file that is neither Unicode nor Windows-1252. One warning lists whatever was left out
    or assumed, and every written total that differs from ours.
    """
    rules, path = variant(rules), as_path(path)
    require_rising_totals(rules, "read_sheet", "For the games' totals, use Distribution.of")
    if not isinstance(encoding, str | None):
        raise InputTypeError(f"encoding must be text such as 'mac_roman', not {brief(encoding)}")
    labels = Labels(rules, {} if names is None else names)
    reader = _Reader(labels, path.stem)
    with within(str(path)):
        for worksheet in _worksheets(read_at_most(path, MAX_BYTES, "score sheet"), encoding):
            reader.add_worksheet(worksheet)
        lines = merged_lines(reader.problems)
        if unused := labels.unused_names():
            lines.append(f"no cell has these labels of names=: {listing(map(brief, unused))}")
        if not reader.cards:
            raise InputError(_why_no_cards(rules, lines, reader.has_tables))
    garbled = [name for name, _ in reader.cards.values() if is_garbled(name)]
    if garbled and encoding is None:
        lines.append(
            f"the name {brief(garbled[0])} looks garbled. If it is, give the file's encoding, "
            "as in encoding='mac_roman'"
        )
    if lines:
        warn_caller(SheetWarning("\n  ".join([f"in {path}:", *lines])))
    return {name: _result(rules, name, cards) for name, cards in reader.cards.values()}


def _worksheets(data: bytes, encoding: str | None) -> Iterable[Worksheet]:
    if not is_workbook(data):
        return [read_csv(data, encoding)]
    if encoding is not None:
        raise InputError("encoding= is for CSV files, and this is a workbook. Leave it out")
    return read_workbook(data)


class _Reader:
    """Collects the cards and the problems of a file's worksheets."""

    def __init__(self, labels: Labels, file_name: str) -> None:
        self._labels, self._file_name = labels, file_name
        self._highest = labels.rules.compiled.tables.points[0].max(axis=0).tolist()
        self.cards: dict[str, tuple[str, list[SheetCard]]] = {}  # by `player_key`, with the name
        self.problems: list[Problem] = []
        self.has_tables = False

    def add_worksheet(self, worksheet: Worksheet) -> None:
        players = dict[Table | None, Players]()
        for table in self._tables(worksheet):
            self.has_tables = True
            try:
                default = worksheet.name or self._file_name
                if table.previous is not None and table.previous not in players:
                    players[table.previous] = Players({})  # its names could not be told
                players[table] = self._players(table, players.get(table.previous), default)
                self._add_table(table, players[table])
            except InputError as error:
                self.problems.append(
                    Problem(table.place, f"their cards are left out, since {error}")
                )

    def _tables(self, worksheet: Worksheet) -> list[Table]:
        columns, cause = Grid(worksheet, by_column=True), None
        try:
            if pivoted := pivot(columns, self._labels):
                self.problems += pivoted[1]
                return tables_along(pivoted[0], self._labels)
        except InputError as error:
            cause = str(error)
        if not cause and (tables := tables_in(columns, self._labels)):
            return tables
        if cause := cause or why_no_table(worksheet, self._labels):
            name = "the table" if worksheet.name is None else f"worksheet {worksheet.name!r}"
            self.problems.append(Problem(f"{name} is left out", cause))
        return []

    def _players(self, table: Table, earlier: Players | None, default: str) -> Players:
        try:
            return players_of(table, earlier, self.cards, default)
        except InputError:
            schema_of(table, None)  # rows of unknown boxes look like names, and are the real cause
            raise

    def _add_table(self, table: Table, players: Players) -> None:
        if not table.records and not table.records_before:
            return
        schema = schema_of(table, players.field)
        if players.assumption and table.scored_records:
            self.problems.append(Problem(table.place, players.assumption))
        for field in schema.unread:
            unread = f"{describe_unread(table, field)}, and is not counted"
            self.problems.append(Problem(table.place, unread))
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
                self._add_card(table, schema, record, players.names[record] or heading)

    def _add_card(self, table: Table, schema: Schema, record: int, name: str) -> None:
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
            for box in card.needless_zeros:
                zero = (
                    f"{shown(box)!r} is crossed out and counts 0, although every roll scores there"
                )
                self._note(table, record, name, zero)
            if difference := wrong_sum(table, schema, record, card):
                self._note(table, record, name, f"counted as {card.total}: {difference}")
            self.cards.setdefault(player_key(name), (name, []))[1].append(card)

    def _is_all_highest(self, card: SheetCard) -> bool:
        """A column that shows what each box can pay. With few boxes, it may be a real game."""
        return len(self._highest) > 6 and card.points == self._highest

    def _note(self, table: Table, record: int, name: str, text: str) -> None:
        place = table.grid.place(record, table.header.first, table.header.last)
        self.problems.append(Problem(f"{place} ({brief(name)})" if name else place, text))


def _why_no_cards(rules: Rules, causes: list[str], has_tables: bool) -> str:
    lines = [f"found no finished card of {rules.title}:", listing(causes, "\n  ")]
    if not has_tables:
        lines.append(
            f"A sheet lists the boxes ({shown_list(rules.box_names)}) down a column with the cards "
            "to their right, or along a row with the cards below"
        )
    return "\n  ".join(filter(None, lines))


def _result(rules: Rules, name: str, cards: list[SheetCard]) -> Result:
    kept = KeptGames.room_for(rules, len(cards))
    kept.points[:] = [card.points for card in cards]
    kept.totals[:] = [card.total for card in cards]
    no_turns = np.zeros(len(rules.box_names), np.int64)
    played = Played(kept.points.astype(np.int16), kept.totals, no_turns)
    return Result(Run(Card(rules), None, name, {}, None), tally_of(rules, played), kept)
