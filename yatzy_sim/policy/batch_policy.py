"""The policy of a `Bot`: a shelf for each decision of the game, keyed by the fields that it read.

A field that the bot reads for any row counts as read for all. When it reads a new one, that
decision starts again on a new shelf.
"""

import math
import time

import numpy as np

from yatzy_sim.game import reads
from yatzy_sim.game.decision import MOVE, Decision, Spread
from yatzy_sim.game.reads import Reads, mask_of
from yatzy_sim.policy.asking import BatchAsker
from yatzy_sim.policy.move_table import (
    ASK,
    FIRST_MOVE,
    UNKNOWN,
    MoveTable,
    Shelf,
    entry_type,
    look_up,
    read_pages,
)
from yatzy_sim.policy.policy import Outlook, Policy
from yatzy_sim.rules import Rules
from yatzy_sim.rules.compiled import lattice_of
from yatzy_sim.support.compiled import Array, kernel
from yatzy_sim.support.grouping import KeyIndex

_FEWEST_GAMES = 20_000  # in a shorter run, the table's cost for each call is never earned back

# Roughly what the table costs, in seconds. They decide only how fast a run is.
_PER_LOOK_UP, _PER_MISS, _PER_NEW_ENTRY = 4e-9, 30e-9, 0.4e-9
_TOLERATED_LOSS = 0.05  # of the time that asking about every game would take
_GAMES_OF_AN_EXACT_RUN = 10**6


class _Answers(Shelf):
    """One decision's shelf, with an account of whether it pays."""

    def __init__(self, mask: int, roll_count: int) -> None:
        self.served_step = roll_count if mask & mask_of(reads.SERVED) else 0
        super().__init__(mask, roll_count + self.served_step)
        self.pays = True
        self.spared_rows, self.spent_seconds, self.seconds_per_row = 0, 0.0, math.inf


@kernel
def _claim(entries: Array, places: Array, has_page: Array, out: Array) -> None:
    """Pick one row for each unknown entry, which is marked meanwhile, and all rows with no page."""
    for row in range(len(places)):
        out[row] = entries[places[row]] == UNKNOWN
        if out[row] and has_page[row]:
            entries[places[row]] = ASK


class BatchPolicy(Policy[BatchAsker]):
    @classmethod
    def new_table(cls, rules: Rules, outlook: Outlook) -> MoveTable:
        most_bytes = outlook.most_bytes if outlook.games >= _FEWEST_GAMES else 0
        return MoveTable(entry_type(lattice_of(rules).first_roll), most_bytes)

    def _moves(self, decision: Decision) -> Array:
        while (shelf := self._shelf(decision)) is not None:
            pages = shelf.pages(decision.standing.keys)
            moves, unknown = look_up(self._table.entries, pages, decision, 0, shelf.served_step)
            shelf.spared_rows += decision.size
            shelf.spent_seconds += decision.size * _PER_LOOK_UP
            if not unknown or not len(rows := decision.among_waiting(moves < 0)):
                return moves
            some = decision.subset(rows)
            if (answers := self._learn(shelf, some, some.picked(pages))) is not None:
                moves[rows] = answers
                return moves
        return self._where_waiting(decision, self.asker.ask)

    def _known_moves(self, spread: Spread) -> Array:
        if (shelf := self._shelf(spread)) is None:
            return super()._known_moves(spread)
        keys, roll_count = spread.standing.keys, spread.chances.shape[1]
        # One card for each page first, which leaves little to ask about the others.
        cards = np.unique(keys & shelf.mask, return_index=True)[1]
        if 2 * len(cards) <= len(keys) and (chances := spread.chances[cards]).any():
            rows, rolls = np.nonzero(chances)
            self._moves(spread.at(cards[rows] * roll_count + rolls))
            if self._shelf(spread) is not shelf:
                return self._known_moves(spread)
        pages = shelf.pages(keys)
        moves = read_pages(self._table.entries, pages, spread, 0, shelf.served_step)
        shelf.spared_rows += int(np.count_nonzero(moves >= 0))
        return moves

    def _shelf(self, asked: Decision | Spread) -> _Answers | None:
        """None where the bot is asked each time."""
        if self._outlook.games < _FEWEST_GAMES:
            return None
        shelves, name = self._table.shelves, (asked.standing.number, asked.rolls_left)
        if name not in shelves:
            # Which boxes are legal depends on the filled ones, whether the bot reads them or not.
            mask = 0 if asked.rolls_left else mask_of(reads.FILLED)
            shelves.setdefault(name, _Answers(mask, len(lattice_of(asked.standing.rules).faces)))
        return shelves[name] if shelves[name].pays else None

    def _learn(self, shelf: _Answers, decision: Decision, pages: Array) -> Array | None:
        """Ask about rows that the table lacks. None if that showed the shelf to be too coarse."""
        cards_before = shelf.count
        if len(new := np.flatnonzero(pages == 0)):
            index = KeyIndex()
            numbers = index.number(decision.keys.take(new) & shelf.mask)
            with self._table.lock:
                if (added := self._table.add_pages(shelf, index.keys)) is not None:
                    pages[new] = added.take(numbers)
        entries = self._table.entries
        places = pages.astype(np.int64) + decision.rolls + decision.served * shelf.served_step
        has_page, wanted = pages != 0, np.empty(decision.size, bool)
        _claim(entries, places, has_page, wanted)
        moves = np.full(decision.size, -1, MOVE)
        # The second round takes what another thread has claimed and not yet answered.
        for _ in range(2):
            if len(rows := np.flatnonzero(wanted)):
                if (answers := self._ask(shelf, decision.subset(rows))) is None:
                    return None
                moves[rows], stored = answers, has_page.take(rows)
                with self._table.lock:  # the table may have grown meanwhile
                    entries = self._table.entries
                    entries[places.take(rows)[stored]] = answers[stored] + FIRST_MOVE
            np.maximum(moves, entries.take(places).astype(MOVE) - FIRST_MOVE, out=moves)
            wanted = moves < 0
        new_entries = (shelf.count - cards_before) * shelf.page_size
        self._account(shelf, decision.size * _PER_MISS + new_entries * _PER_NEW_ENTRY)
        return moves

    def _ask(self, shelf: _Answers, decision: Decision) -> Array | None:
        record, began = Reads(), time.perf_counter()
        answers = self.asker.ask(decision, record)
        seconds = (time.perf_counter() - began) / decision.size
        shelf.seconds_per_row = min(shelf.seconds_per_row, seconds)
        shelf.spared_rows -= decision.size
        if not reads.UNREPEATABLE.isdisjoint(record):
            shelf.pays = False
        elif (mask := record.mask | shelf.mask) != shelf.mask:
            name = decision.standing.number, decision.rolls_left
            with self._table.lock:
                if self._table.shelves[name] is shelf:
                    self._table.shelves[name] = _Answers(mask, shelf.page_size - shelf.served_step)
        else:
            return answers
        return None

    def _account(self, shelf: _Answers, seconds: float) -> None:
        shelf.spent_seconds += seconds
        games = self._outlook.games if self._outlook.games < math.inf else _GAMES_OF_AN_EXACT_RUN
        if (
            shelf.spent_seconds
            > (shelf.spared_rows + _TOLERATED_LOSS * games) * shelf.seconds_per_row
        ):
            shelf.pays = False
