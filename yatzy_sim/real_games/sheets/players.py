"""Find whose each card of a table is."""

import itertools
import re
import unicodedata
from collections.abc import Container
from typing import NamedTuple

from yatzy_sim.errors import InputError
from yatzy_sim.real_games.sheets.cell_values import is_ditto, number_in
from yatzy_sim.real_games.sheets.labels import Kind, is_day, is_outcome, words_in
from yatzy_sim.real_games.sheets.tables import Table
from yatzy_sim.support.arguments import brief

_TITLE_ROWS = 3  # above a table with a row for each card, where "Name: Ann" may stand


class Players(NamedTuple):
    names: dict[int, str]  # by record; empty where a card has none
    field: int | None = None  # where they stand in this table
    assumption: str | None = None  # for the warning
    # How they were last written, to compare with the next game's.
    is_named: bool = False
    label: str = ""
    distance: int = 1  # from their field to the first box


def players_of(
    table: Table, earlier: Players | None, known: Container[str], default: str
) -> Players:
    """`earlier` is of the table before this one, whose names hold until there are new ones.

    `known` has the `player_key` of everyone who has a card so far.
    """
    if (field := _labelled_field(table)) is not None:
        return _named_in(table, field)
    players = _unlabelled_players(table, earlier, known, default)
    doubtful = [x for x in table.head if x != players.field and _may_name(table, x, known)]
    if doubtful and not players.assumption:
        place = table.grid.field_name(doubtful[-1])
        assumed = f"{place} is read as days or outcomes. If it has names, label it 'Player'"
        return players._replace(assumption=assumed)
    return players


def _unlabelled_players(
    table: Table, earlier: Players | None, known: Container[str], default: str
) -> Players:
    grid, fields = table.grid, _unlabelled_fields(table)
    if owner := _owner(table):
        return _owner_or_others(table, owner, fields)
    if earlier is not None and earlier.is_named and grid.by_column:
        return _same_or_new_players(table, earlier, known, fields)
    if (field := _likeliest_field(table, fields)) is not None:
        others = [x for x in fields if x != field and not _is_one_text(table, x)]
        has_other_heading = not grid.by_column and table.label(field)
        return _named_in(table, field, is_guess=bool(others or has_other_heading))
    if earlier is not None:
        return _same_players(table, earlier, _numbered_fields(table))
    assumed = f"no {grid.field_word} names the players, so all its cards count for {brief(default)}"
    return Players(dict.fromkeys(table.records, default), None, assumed)


def player_key(name: str) -> str:
    """Names with the same key are one player. They differ at most in letter case and width."""
    return name if is_garbled(name) else unicodedata.normalize("NFKC", name).lower()


def is_garbled(name: str) -> bool:
    """Whether it seems to have been read in the wrong encoding.

    Mac Roman "Käthe" and "Köthe" become "KŠthe" and "Kšthe", which differ only in letter case.
    """
    capitals = (a.isalpha() and b in "ŠŒŽŸ" for a, b in itertools.pairwise(name))
    return bool(re.search("[\x80-\x9f]", name)) or (any(capitals) and not name.isupper())


def _labelled_field(table: Table) -> int | None:
    fields = [
        field
        for field in table.fields
        if table.kind(field) is Kind.PLAYER
        and not _name_after_colon(table, table.label(field))
        and any(_names_in(table, field).values())
    ]
    if table.grid.by_column:  # a row such as "Players, 4" is labelled too, but names fewer cards
        most = max(map(table.name_count, table.head), default=0)
        fields = [field for field in fields if sum(map(bool, table.entries(field))) >= most]
    return _only(table, fields)


def _unlabelled_fields(table: Table) -> list[int]:
    """Those whose texts may be names."""
    if table.grid.by_column:
        return [field for field in table.head if table.name_count(field)]
    fields = [x for x in table.fields if table.kind(x) is Kind.UNKNOWN and table.name_count(x)]
    # The corner above the names often holds a title, such as "Yahtzee", "Game 1" or a date.
    titled = [x for x in table.head if table.kind(x) in (Kind.BOX, Kind.ONE_GAME)]
    return [*filter(table.name_count, titled), *fields]


def _may_name(table: Table, field: int, known: Container[str]) -> bool:
    """Whether a row that is mostly days or outcomes also has another text, or a known player."""
    texts = list(filter(table.labels.is_name, table.entries(field)))
    has_name = any(player_key(x) in known or not (is_day(x) or is_outcome(x)) for x in texts)
    return has_name and not table.labels.name_count(texts)


def _owner(table: Table) -> str:
    """The name on a paper card for one player: "Name: Ann", in one cell or in two."""
    grid, start = table.grid, table.header.record
    if grid.by_column:
        rows = [
            [grid.text(x, field) for x in grid.filled_records(field, start - 1, table.end)]
            for field in table.head
        ]
    else:
        rows = [list(grid.records.get(x, {}).values()) for x in range(start - _TITLE_ROWS, start)]
    for texts in reversed(rows):
        labels = [text for text in texts if table.labels[text].kind is Kind.PLAYER]
        if len(labels) == 1 and (name := _name_after_colon(table, labels[0])):
            return name
        if len(texts) == 2 and labels == texts[:1] and table.labels.is_name(texts[1]):
            return texts[1]
    return ""


def _name_after_colon(table: Table, label: str) -> str:
    """The 4 of "Players: 4" is a count, and no name."""
    name = label.partition(":")[2].strip()
    if len(name) < 3 and name.isdecimal():
        is_count = 1 < int(name) == len(table.scored_records) or _unlabelled_fields(table)
        return "" if is_count else name
    return name


def _owner_or_others(table: Table, owner: str, fields: list[int]) -> Players:
    def says_only_owner(field: int) -> bool:
        return {text.rpartition(":")[2].strip() for text in table.entries(field)} <= {owner, ""}

    fields, words = [x for x in fields if not says_only_owner(x)], set(words_in(owner))
    for field in fields:  # "Players: Ann and Bo" only repeats the names
        if any(words >= set(words_in(text)) != set() for text in table.entries(field)):
            return _named_in(table, field)
    assumed = None
    if fields:
        place = table.grid.field_name(fields[-1])
        assumed = f"all its cards count for {brief(owner)}, and not for the texts in {place}"
    return Players(dict.fromkeys(table.records, owner), None, assumed, is_named=True)


def _likeliest_field(table: Table, fields: list[int]) -> int | None:
    """The one with a name for the most cards."""
    most = max(map(table.name_count, fields), default=0)
    fields = [field for field in fields if table.name_count(field) == most]
    if not table.grid.by_column:
        return _only(table, fields)
    numbered = _numbered_fields(table)
    if not fields:
        return _only(table, numbered)
    # One text over all the cards is a title, if another row follows that could name them.
    rows = [field for field in fields if not _is_one_text(table, field) or field == fields[-1]]
    if _is_one_text(table, rows[-1]):
        rows += [field for field in numbered if field > rows[-1]]
    return _only(table, rows)


def _same_or_new_players(
    table: Table, earlier: Players, known: Container[str], fields: list[int]
) -> Players:
    """For a game below another. A row between them may be a remark on either, or new names."""
    above = set(map(player_key, earlier.names.values())) - {""}

    def has_known_name(field: int) -> bool:
        return any(key in above or key in known for key in map(player_key, table.entries(field)))

    def is_in_usual_place(field: int) -> bool:
        return table.header.first - field in (1, earlier.distance)

    def is_title(field: int) -> bool:
        written = sum(bool(table.grid.text(record, field)) for record in table.scored_records)
        is_shared = written == 1 and len(table.scored_records) > 1 and len(above) > 1
        return is_shared and not (has_known_name(field) and is_in_usual_place(field))

    def is_remark(field: int) -> bool:
        label = table.label(field)
        # A sheet may have a word of its own beside each game's names, such as where it was played.
        is_own_word = all(
            x and table.labels[x].kind is Kind.UNKNOWN for x in (label, earlier.label)
        )
        is_label_new = label not in ("", earlier.label) and not is_own_word
        return _touches_game_above(table, field) and (is_label_new or not is_in_usual_place(field))

    if familiar := [x for x in fields if has_known_name(x) and not _is_one_text(table, x)]:
        return _named_in(table, max(familiar, key=lambda x: (table.name_count(x), x)))
    rows = [field for field in fields if not is_title(field) and not is_remark(field)]
    if not rows:
        return _same_players(table, earlier, fields or _numbered_fields(table))
    field = max(rows, key=lambda x: (table.name_count(x), has_known_name(x), is_in_usual_place(x)))
    is_apart = not _touches_game_above(table, field) and not _is_one_text(table, field)
    is_like_before = len(rows) == 1 and (is_apart or table.label(field) == earlier.label != "")
    is_plain = is_in_usual_place(field) and (is_like_before or has_known_name(field))
    return _named_in(table, field, is_guess=not is_plain)


def _touches_game_above(table: Table, field: int) -> bool:
    """Whether nothing has begun a new game by this row: no blank row, title, day or date."""

    def begins_game(text: str) -> bool:
        return is_day(text) or table.labels[text].kind in (Kind.ONE_GAME, Kind.BOX)

    assert table.previous is not None
    rows = range(max([table.previous.header.last, *table.previous.fields]) + 1, field + 1)
    return all(
        row in table.fields
        and any(table.entries(row))
        and not any(map(begins_game, [table.label(row), *table.entries(row)]))
        for row in rows
    )


def _same_players(table: Table, earlier: Players, passed_over: list[int]) -> Players:
    names = {record: earlier.names.get(record, "") for record in table.records}
    assumed = None
    if passed_over:
        place = table.grid.field_name(passed_over[-1])
        assumed = f"the names from before are used, not those in {place}"
    return earlier._replace(names=names, field=None, assumption=assumed)


def _named_in(table: Table, field: int, is_guess: bool = False) -> Players:
    grid, names, label, assumed = table.grid, _names_in(table, field), table.label(field), None
    if is_guess:
        place = f"{grid.field_name(field)}, {brief(label)}" if label else grid.field_name(field)
        assumed = f"no {grid.field_word} is labelled 'Player', so {place} gave the names"
    is_named = any(map(table.labels.is_name, names.values()))
    return Players(names, field, assumed, is_named, label, table.header.first - field)


def _names_in(table: Table, field: int) -> dict[int, str]:
    grid, names, before = table.grid, {}, ""
    # In a game below another, a ditto mark could point up as well as left.
    is_ditto_clear = not grid.by_column or table.previous is None
    for record in table.records:
        name = table.shown(record, field)
        if is_ditto(name):
            name = before if is_ditto_clear else ""
        elif not name and grid.by_column and _has_game_heading(table, record, field):
            named = grid.filled_records(field, table.header.record, record)
            name = before or (grid.text(named[-1], field) if named else "")
        names[record] = before = name
    return names


def _has_game_heading(table: Table, record: int, names_field: int) -> bool:
    """A name also covers the nameless columns after it, if a row below tells their games apart."""
    texts = (table.shown(record, field) for field in table.head if field > names_field)
    return any(
        number_in(text) is not None or is_day(text) or table.labels[text].kind is Kind.ONE_GAME
        for text in texts
    )


def _is_one_text(table: Table, field: int) -> bool:
    return len(set(table.entries(field)) - {""}) == 1


def _numbered_fields(table: Table) -> list[int]:
    """Those that may hold players whose names are numbers."""
    return [
        field
        for field in table.head
        if table.kind(field) in (Kind.UNKNOWN, Kind.ONE_GAME, Kind.BOX)
        and table.scored_records
        and all(number_in(text) is not None for text in table.entries(field))
    ]


def _only(table: Table, fields: list[int]) -> int | None:
    if len({tuple(table.entries(field)) for field in fields}) > 1:
        places = " or ".join(map(table.grid.field_name, fields))
        raise InputError(f"the players' names could be in {places}. Label only that one 'Player'")
    return fields[0] if fields else None
