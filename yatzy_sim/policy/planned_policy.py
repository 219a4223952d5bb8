"""The policy of a planner: a card that the table lacks is planned whole, with every roll."""

import math

import numpy as np

from yatzy_sim.game.decision import Decision, Spread, Standing
from yatzy_sim.policy.asking import BatchAsker
from yatzy_sim.policy.contract import Values
from yatzy_sim.policy.move_table import FIRST_MOVE, MoveTable, Shelf, entry_type
from yatzy_sim.policy.planner import TurnPlanner, chunks_of_cards
from yatzy_sim.policy.policy import Outlook, Policy
from yatzy_sim.rules import Rules
from yatzy_sim.rules.compiled import lattice_of, tables_of
from yatzy_sim.solver.lanes import LANES
from yatzy_sim.solver.one_turn import move_slot, plan_turn
from yatzy_sim.support.compiled import Array, kernel
from yatzy_sim.support.grouping import KeyIndex
from yatzy_sim.support.threads import stop_if_asked

_WHOLE_KEY = -1
_MOST_ENTRIES_IN_A_TURN = 10**8  # of one batch, even if all its cards differ


def _page_size(rules: Rules) -> int:
    return (rules.rolls + tables_of(rules).pays_served) * len(lattice_of(rules).faces)


def _table_for(rules: Rules, most_bytes: float, cards: float) -> MoveTable:
    kind = entry_type(lattice_of(rules).first_roll)
    return MoveTable(kind, most_bytes, cards * _page_size(rules))


@kernel
def _write_pages(plans: Array, pages: Array, entries: Array) -> None:
    for card in range(len(pages)):
        block, lane, page = plans[card // LANES], np.uint64(card % LANES), entries[pages[card] :]
        for place in range(len(block)):
            page[place] = block[place, lane] + FIRST_MOVE


class PlannedPolicy(Policy[BatchAsker]):
    """Plans for which the table has no room go in one of the batch's own, for that turn."""

    FIRST_BATCH = 1 << 15
    _standing: Standing | None = None
    _pages: list[tuple[MoveTable, Array]]

    @classmethod
    def new_table(cls, rules: Rules, outlook: Outlook) -> MoveTable:
        exact = outlook.games == math.inf  # which meets each card only once
        cards = 0 if exact else outlook.games * len(rules.box_names)
        return _table_for(rules, outlook.most_bytes, cards)

    @classmethod
    def largest_batch(cls, rules: Rules) -> int:
        return min(1 << 17, _MOST_ENTRIES_IN_A_TURN // _page_size(rules))

    def _moves(self, decision: Decision) -> Array:
        (table, pages), *others = self._planned(decision.standing)
        place = _place(decision)
        moves, unknown = table.look_up(pages, decision, *place)
        if unknown:
            for other, other_pages in others:
                moves = np.maximum(moves, other.look_up(other_pages, decision, *place)[0])
        if unknown and moves.min() < 0:
            with table.lock:  # another thread is still writing one of these pages
                moves = np.maximum(moves, table.look_up(pages, decision, *place)[0])
        return moves

    def _known_moves(self, spread: Spread) -> Array:
        tables = self._planned(spread.standing)
        found = [table.read_pages(pages, spread, *_place(spread)) for table, pages in tables]
        return np.maximum.reduce(found) if found[1:] else found[0]

    def _note(self, decision: Decision, moves: Array) -> None:
        """Its estimates are checked instead, since rounding may tip a tie either way."""

    def _planned(self, standing: Standing) -> list[tuple[MoveTable, Array]]:
        """Tables, with each game's page in them."""
        if standing is not self._standing:
            self._pages = []
            self._pages, self._standing = self._plan(standing), standing
        return self._pages

    def _plan(self, standing: Standing) -> list[tuple[MoveTable, Array]]:
        planner, rules, table = self.asker.bot, standing.rules, self._table
        assert isinstance(planner, TurnPlanner)
        keys, size = planner._plan_keys_(standing), _page_size(rules)
        if (shelf := table.shelves.get(standing.number)) is None:
            shelf = table.shelves.setdefault(standing.number, Shelf(_WHOLE_KEY, size))
        found = [(table, shelf.pages(keys))]
        if not len(rows := np.flatnonzero(found[0][1] == 0)):
            return found
        index = KeyIndex()
        numbers = index.number(keys.take(rows))
        new, places = index.sorted()  # cards planned side by side then have most boxes in common
        numbers, added = places.take(numbers), np.zeros(len(new), np.uint32)
        for chunk in chunks_of_cards(rules, len(new)):
            stop_if_asked()
            values = planner._outcome_values_(rules, new[chunk])
            if self._audit is not None and chunk.start == 0:
                sample = self._audit.sample(len(values))
                self._audit.note(Values(rules, new[chunk], values), sample)
            plans = plan_turn(rules, new[chunk], values).moves.reshape(-1, size, LANES)
            while (pages := _store(table, shelf, new[chunk], plans)) is None:
                found[-1][1][rows], added[:] = added.take(numbers), 0
                table = _table_for(rules, math.inf, len(new) - chunk.start)
                shelf = Shelf(_WHOLE_KEY, size)
                found.append((table, np.zeros(len(keys), np.uint32)))
            added[chunk] = pages
        found[-1][1][rows] = added.take(numbers)
        return found


def _store(table: MoveTable, shelf: Shelf, keys: Array, plans: Array) -> Array | None:
    with table.lock:
        if (pages := table.add_pages(shelf, keys)) is not None:
            _write_pages(plans, pages, table.entries)
    return pages


def _place(asked: Decision | Spread) -> tuple[int, int]:
    """Where a decision's entries begin in a page, and how much further if served."""
    tables = tables_of(asked.standing.rules)
    plain, served = (move_slot(tables, asked.rolls_left, flag) for flag in (False, True))
    return plain * len(tables.alike), (served - plain) * len(tables.alike)
