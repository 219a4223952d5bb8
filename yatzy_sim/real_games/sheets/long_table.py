"""Pivot a long table, with a row for each game, player and box, to a row for each card."""

import itertools
from collections import Counter, defaultdict
from typing import NamedTuple

from yatzy_sim.errors import InputError
from yatzy_sim.real_games.sheets.cell_values import is_ditto, number_in, points_in
from yatzy_sim.real_games.sheets.grid import Cell, Cells, Grid, Worksheet
from yatzy_sim.real_games.sheets.labels import Kind, Labels, listed_kind, words_in
from yatzy_sim.real_games.sheets.limits import MAX_CELLS, check_size
from yatzy_sim.real_games.sheets.players import player_key
from yatzy_sim.real_games.sheets.problems import Problem, listing
from yatzy_sim.rules.names import UPPER_NAMES
from yatzy_sim.support.arguments import brief

_MOST_KEY_COLUMNS = 4  # every subset of them is tried
_UPPER_BOX_OF_DIGIT = {str(face): name for face, name in enumerate(UPPER_NAMES, 1)}

Rows = list[int]
Column = dict[int, str]  # its texts, by row


class PivotedGrid(Grid):
    """A grid with a row for each card, whose places are named as in the long table."""

    def __init__(self, source: Grid, cells: Cells, origins: dict[Cell, Cell]) -> None:
        super().__init__(Worksheet(source.worksheet.name, cells, {}), by_column=False)
        self._source, self._origins, self.field_word = source, origins, "row"

    def field_name(self, field: int) -> str:
        return f"row {self._origins[1, field][0]}"

    def cell_name(self, record: int, field: int) -> str:
        row, column = self._origins[record, field]
        return self._source.cell_name(column, row)

    def place(self, record: int, first: int, last: int) -> str:
        return _rows_name(self, [self._origins[record, x][0] for x in self.records[record]])


class LongTable(NamedTuple):
    grid: Grid  # its records are the worksheet's columns
    labels: Labels
    headings: dict[int, str]  # by column
    box_column: int
    row_labels: Column  # a box, or a sum such as "Total"
    boxes: dict[int, tuple[int, ...]]  # by row: the boxes that its label fits, if any

    def kind(self, column: int) -> Kind:
        return self.labels[self.headings[column]].kind

    def filled_down(self, column: int) -> Column:
        """A name or a game is often written only in the first of its rows."""
        texts, last = {}, ""
        for row in self.row_labels:
            text = self.grid.text(column, row)
            texts[row] = last = last if not text or is_ditto(text) else text
        return texts

    def has_most_boxes(self, rows: Rows) -> bool:
        boxes = {self.boxes[row] for row in rows if row in self.boxes}
        return 2 * len(boxes) > len(self.labels.rules.box_names)


def pivot(grid: Grid, labels: Labels) -> tuple[PivotedGrid, list[Problem]] | None:
    """None unless the worksheet is a long table. `grid` is by column."""
    table = _find_table(grid, labels)
    if table is None or not (points_columns := _points_columns(table)):
        return None
    # Without a column for the player, the columns of points may be the players.
    is_one_score = len(points_columns) == 1 and table.kind(points_columns[0]) is Kind.TOTAL
    may_guess = is_one_score or (len(points_columns) == 1 and not any(table.headings.values()))
    player_column = _player_column(table, points_columns, may_guess)
    games = [column for column, text in table.headings.items() if labels.is_game_number(text)]
    if player_column is None and not (is_one_score and games):
        return None
    _check_columns(table, points_columns)
    place, problems = _rows_name(grid, list(table.row_labels)), []
    if player_column is not None and table.kind(player_column) is not Kind.PLAYER:
        column = grid.record_name(player_column)
        problems.append(
            Problem(place, f"no column is labelled 'Player', so {column} gave the names")
        )
    names = {} if player_column is None else table.filled_down(player_column)
    cards = []
    for rows in _group_by_game(table, names, games):
        if not (repeated := _repeated_box(table, rows)):
            cards.append(rows)
        elif not games and (parts := _split_in_order(table, rows)):
            cards += parts
            assumed = "no column is labelled 'Game', so each player's games are taken in order"
            problems.append(Problem(place, assumed))
        else:
            cause = f"left out, since {repeated}"
            if not games:
                cause += ". Add a column 'Game'"
            name = f" ({brief(names[rows[0]])})" if names else ""
            problems.append(Problem(_rows_name(grid, rows) + name, cause))
    pivoted = _pivoted(table, cards, points_columns, player_column, names)
    return pivoted, list(dict.fromkeys(problems))


def _rows_name(grid: Grid, rows: Rows) -> str:
    return f"{grid.worksheet.prefix}rows {min(rows)} to {max(rows)}"


def _find_table(grid: Grid, labels: Labels) -> LongTable | None:
    """The column that names the most boxes, and the row of headings above it."""
    counts = {
        column: len({labels[text].boxes for text in cells.values()} - {()})
        for column, cells in grid.records.items()
    }
    box_column = max(counts, key=counts.__getitem__, default=0)
    if counts.get(box_column, 0) <= max(len(labels.rules.box_names) / 2, 1):
        return None
    cells = grid.records[box_column]
    texts = {row: _UPPER_BOX_OF_DIGIT.get(text, text) for row, text in cells.items()}
    first = next(row for row, text in texts.items() if labels[text].boxes)
    top, headings = 0, dict.fromkeys(sorted(grid.records), "")
    for row in sorted((row for row in grid.fields if row < first), reverse=True):
        found = {x: grid.text(x, row) for x in grid.filled_records(row, 0, float("inf"))}
        if len(found) > 1 and all(number_in(text) is None for text in found.values()):
            top, headings = row, headings | found
            break
    repeated_heading = headings.pop(box_column)
    texts = {row: text for row, text in texts.items() if row > top and text != repeated_heading}
    boxes = {row: labels[text].boxes for row, text in texts.items() if labels[text].boxes}
    return LongTable(grid, labels, headings, box_column, texts, boxes)


def _points_columns(table: LongTable) -> list[int]:
    """Those whose numbers mostly fit their rows' boxes. One headed "Score" wins."""
    possible, columns = table.labels.possible_points, []
    for column in table.headings:
        fits = Counter(
            any(points in possible[box] for box in table.boxes[row])
            for row, text in table.grid.records[column].items()
            if row in table.boxes and (points := points_in(text))
        )
        if fits[True] > fits[False] and table.kind(column) not in (Kind.GAME, Kind.DATE):
            columns.append(column)
    scores = [column for column in columns if listed_kind(table.headings[column]) is Kind.TOTAL]
    return scores or columns


def _player_column(table: LongTable, points_columns: list[int], may_guess: bool) -> int | None:
    def names_players(column: int) -> bool:
        cells, groups = table.grid.records[column], _group(table, [table.filled_down(column)])
        is_full = table.boxes.keys() <= cells.keys()
        with_cards = sum(map(table.has_most_boxes, groups))
        if table.kind(column) is not Kind.PLAYER:
            return is_full and with_cards > 1 and table.labels.name_count([*cells.values()]) > 0
        if is_full:
            return with_cards > 0
        # A short list of the players beside a sheet gives all the later rows to its last name.
        return 2 * with_cards > len(groups) and not cells.keys().isdisjoint(table.boxes)

    for kind in (Kind.PLAYER, Kind.UNKNOWN)[: 1 + may_guess]:
        others = (x for x in table.headings if table.kind(x) is kind and x not in points_columns)
        columns = list(filter(names_players, others))
        # Beside "Player name", a column of players' numbers adds nothing.
        worded = [x for x in columns if table.labels.name_count([*table.filled_down(x).values()])]
        if len(columns := worded or columns) > 1:
            places = " or ".join(map(table.grid.record_name, columns))
            raise InputError(f"the players' names could be in {places}. Label only one 'Player'")
        if columns:
            return columns[0]
    return None


def _check_columns(table: LongTable, points_columns: list[int]) -> None:
    if len(points_columns) > 1 and any(table.kind(x) is not Kind.ONE_GAME for x in points_columns):
        places = " or ".join(map(table.grid.record_name, points_columns))
        raise InputError(f"the points could be in {places}. Label only one 'Score'")
    for column, heading in table.headings.items():
        if table.kind(column) is Kind.EXTRA_BONUS:
            texts = {table.grid.text(column, row).lower() for row in table.row_labels}
            if any(points_in(text) != 0 for text in texts - {"", "false", "no"}):
                raise InputError(
                    f"{table.grid.record_name(column)}, {brief(heading)}, cannot be read. In a "
                    "table with a row for each box, give the extra bonus a row too"
                )


def _group(table: LongTable, keys: list[Column]) -> list[Rows]:
    groups = defaultdict(list)
    for row in table.row_labels:
        groups[tuple(key.get(row) for key in keys)].append(row)
    return list(groups.values())


def _group_by_game(table: LongTable, names: Column, games: list[int]) -> list[Rows]:
    """By player, by game number, and by those other columns that help to make whole cards.

    "Round" may count games or turns, and "Date" may differ from row to row.
    """
    players = {row: player_key(name) for row, name in names.items()}
    required = [players, *(_game_keys(table, column) for column in games)]
    optional = [
        _game_keys(table, column)
        for column, heading in table.headings.items()
        if column not in games
        and {table.kind(column), *map(listed_kind, words_in(heading))} & {Kind.GAME, Kind.DATE}
    ]
    optional = [key for key in optional if 2 * len(set(key.values())) < len(key)]
    subsets = (
        subset
        for size in range(_MOST_KEY_COLUMNS, -1, -1)
        for subset in itertools.combinations(optional[:_MOST_KEY_COLUMNS], size)
    )

    def likeness_to_cards(groups: list[Rows]) -> tuple[int, int]:
        counts = [_box_counts(table, rows) for rows in groups if table.has_most_boxes(rows)]
        even = [count for count in counts if len(set(count.values())) == 1]
        return len(even), sum(map(len, even))

    return max((_group(table, [*required, *subset]) for subset in subsets), key=likeness_to_cards)


def _game_keys(table: LongTable, column: int) -> Column:
    """Games 1 and 1.0 are the same."""
    return {row: str(number_in(text) or text) for row, text in table.filled_down(column).items()}


def _box_counts(table: LongTable, rows: Rows) -> Counter[tuple[int, ...]]:
    return Counter(table.boxes[row] for row in rows if row in table.boxes)


def _repeated_box(table: LongTable, rows: Rows) -> str | None:
    """Describe a box that these rows have more than once."""
    for boxes, count in _box_counts(table, rows).most_common(1):
        if count > 1:
            twins = [row for row in rows if table.boxes.get(row) == boxes]
            return f"{brief(table.row_labels[twins[0]])} is in rows {listing(map(str, twins))}"
    return None


def _split_in_order(table: LongTable, rows: Rows) -> list[Rows] | None:
    """One player's rows as several cards. None if a row that is missing could mix them up."""
    by_label = defaultdict(list)
    for row in rows:
        by_label[table.boxes.get(row) or table.row_labels[row]].append(row)
    if len(set(map(len, by_label.values()))) == 1:
        return [list(card) for card in zip(*by_label.values(), strict=True)]
    cards: list[Rows] = [[]]
    filled = set[tuple[int, ...]]()
    for row in rows:
        if table.boxes.get(row) in filled:
            if len(filled) < len(table.labels.rules.box_names):
                return None
            cards.append([])
            filled.clear()
        cards[-1].append(row)
        if row in table.boxes:
            filled.add(table.boxes[row])
    return cards


def _pivoted(
    table: LongTable,
    cards: list[Rows],
    points_columns: list[int],
    player_column: int | None,
    names: Column,
) -> PivotedGrid:
    grid, fields = table.grid, dict[object, int]()
    cells: Cells = {}
    origins: dict[Cell, Cell] = {}

    def put(record: int, key: object, label: str, text: str, origin: Cell) -> None:
        field = fields.setdefault(key, len(fields) + 1)
        for cell, content in ((1, field), label), ((record, field), text):
            if content and cell not in cells:
                cells[cell], origins[cell] = content, origin

    # The header has the player, then the boxes in card order, and then the sums.
    if player_column is not None:
        fields[Kind.PLAYER] = 1
    for boxes in sorted(set(table.boxes.values())):
        fields[boxes, 1] = len(fields) + 1
    totals = [
        column
        for column, heading in table.headings.items()
        if listed_kind(heading) is Kind.TOTAL and column not in points_columns
    ]
    for record, (rows, column) in enumerate(itertools.product(cards, points_columns), start=2):
        if player_column is not None:
            put(record, Kind.PLAYER, "Player", names[rows[0]], (rows[0], player_column))
        seen = Counter[object]()
        for row in rows:
            label = table.row_labels[row]
            seen[key := table.boxes.get(row) or label] += 1
            put(record, (key, seen[key]), label, grid.text(column, row), (row, column))
        for other in totals:  # a running total ends at its highest
            row = max(rows, key=lambda row: number_in(grid.text(other, row)) or 0)
            put(record, other, table.headings[other], grid.text(other, row), (row, other))
        check_size(record * len(fields), MAX_CELLS, "cells")
    return PivotedGrid(grid, dict(sorted(cells.items())), origins)
