"""Play one turn of many games, up to the choice of a box: by asking a bot, or from its plans."""

from collections.abc import Callable

import numpy as np

from yatzy_sim.dice import Lattice, throw
from yatzy_sim.game.luck import draw, stream
from yatzy_sim.game.turn import Standing, Turn
from yatzy_sim.policy.planner import TurnPlanner, chunks_of_cards
from yatzy_sim.policy.player import Player
from yatzy_sim.rules.compiled import lattice_of, tables_of
from yatzy_sim.rules.tables import Tables
from yatzy_sim.solver.lanes import LANES
from yatzy_sim.solver.one_turn import move_slot, plan_turn
from yatzy_sim.support.compiled import Array, Int, inlined, kernel
from yatzy_sim.support.grouping import group_rows
from yatzy_sim.support.threads import stop_if_asked

_PLANNED_ROWS = 1 << 17  # at a time: with fewer, threads wait for the GIL between kernels

Watcher = Callable[[Turn, Array], None]
# decide(rows or None for all, their rolls, which are served, rolls left) gives holds or boxes.
Decide = Callable[[Array | None, Array, Array, int], Array]


@kernel
def _pack_endings(rolls: Array, served: Array, boxes: Array, out: Array) -> None:
    for row in range(len(rolls)):
        out[row] = rolls[row] << 6 | served[row] << 5 | boxes[row]


@inlined
def unpack_ending(ending: Int) -> tuple[int, int, int]:
    """How a turn ended: (roll, served, box)."""
    return ending >> 6, (ending >> 5) & 1, ending & 31


@kernel
def _throw_all(
    dice: Lattice, games_key: np.uint64, key: np.uint64, games: Array, streams: Array, rolls: Array
) -> None:
    for row in range(len(games)):
        streams[row] = stream(games_key, games[row])
    for row in range(len(games)):
        rolls[row] = throw(dice, 0, draw(streams[row], key))


@kernel
def _reroll(
    dice: Lattice,
    key: np.uint64,
    streams: Array,
    rows: Array,
    holds: Array,
    rolls: Array,
    next_rows: Array,
    next_rolls: Array,
) -> Int:
    """Throwing no dice leaves a roll as it is, so stopping needs no branch."""
    for i in range(len(holds)):
        row = np.uint64(rows[i] if len(rows) else i)
        next_rolls[i] = throw(dice, np.uint16(holds[i]), draw(streams[row], key))
    count = np.uint64(0)
    for i in range(len(holds)):
        row, roll = np.uint64(rows[i] if len(rows) else i), next_rolls[i]
        going_on = np.uint64(holds[i] < dice.first_roll)
        rolls[row], next_rows[count], next_rolls[count] = roll, row, roll
        count += going_on
    return np.int64(count)


_ALL_ROWS = np.empty(0, np.int64)


class Throws:
    """The dice of one player's turn."""

    def __init__(self, standing: Standing) -> None:
        assert standing.luck is not None
        self._dice, self._games_key = lattice_of(standing.rules), standing.luck.games_key
        self._keys = standing.luck.roll_keys(standing.number, standing.rules.rolls)

    def first(self, games: Array) -> tuple[Array, Array]:
        """Each game's stream and first roll."""
        streams, rolls = np.empty(len(games), np.uint64), np.empty(len(games), np.int16)
        _throw_all(self._dice, self._games_key, self._keys[0], games, streams, rolls)
        return streams, rolls

    def play(self, games: Array, decide: Decide) -> Array:
        """Each game's ending."""
        streams, shown = self.first(games)
        rows, rolls, served = None, shown.copy(), np.ones(len(games), bool)
        for attempt, key in enumerate(self._keys[1:], start=1):
            rolls_left = len(self._keys) - attempt
            holds = decide(rows, shown, np.full(len(shown), attempt == 1), rolls_left)
            if attempt == 1:
                served = holds >= self._dice.first_roll
            going_on = np.empty(len(shown), np.int64), np.empty_like(shown)
            rows = _ALL_ROWS if rows is None else rows
            count = _reroll(self._dice, key, streams, rows, holds, rolls, *going_on)
            if not count:
                break
            rows, shown = going_on[0][:count], going_on[1][:count]
        endings = np.empty_like(rolls)
        _pack_endings(rolls, served, decide(None, rolls, served, 0), endings)
        return endings


def asked_turn(player: Player, standing: Standing, watch: Watcher | None) -> Array:
    """Each game's ending, from calls to the bot's `keep` and `choose`."""

    def ask(rows: Array | None, rolls: Array, served: Array, rolls_left: int) -> Array:
        turn = Turn(standing, rows, rolls, served, rolls_left)
        moves = player.moves(turn)
        if watch is not None:
            watch(turn, moves)
        return moves

    assert standing.games is not None
    return Throws(standing).play(standing.games, ask)


@kernel
def _look_up(
    tables: Tables,
    moves: Array,
    plans: Array,
    rows: Array,
    rolls: Array,
    served: Array,
    rolls_left: int,
    out: Array,
) -> None:
    for i in range(len(rolls)):
        plan = np.uint32(plans[np.uint64(rows[i] if len(rows) else i)])
        slot = np.uint64(move_slot(tables, rolls_left, served[i]))
        out[i] = moves[plan // LANES, slot, np.uint16(rolls[i]), plan % LANES]


def _following(tables: Tables, moves: Array, plans: Array) -> Decide:
    def look_up(rows: Array | None, rolls: Array, served: Array, rolls_left: int) -> Array:
        out, rows = np.empty_like(rolls), _ALL_ROWS if rows is None else rows
        _look_up(tables, moves, plans, rows, rolls, served, rolls_left, out)
        return out

    return look_up


@kernel
def _list_games(
    starts: Array, order: Array, first_game: int, first: int, games: Array, plans: Array
) -> None:
    """The games from place `first` of `order` on, each with the number of its plan."""
    for plan in range(len(starts) - 1):
        for i in range(max(starts[plan] - first, 0), min(starts[plan + 1] - first, len(games))):
            games[np.uint64(i)] = first_game + order[np.uint64(first + i)]
            plans[np.uint64(i)] = plan


@kernel
def _scatter(values: Array, rows: Array, out: Array) -> None:
    for i in range(len(values)):
        out[np.uint32(rows[i])] = values[i]


def planned_turn(planner: TurnPlanner, standing: Standing) -> Array:
    """Each game's ending, planning each distinct card once. The games must be consecutive."""
    rules, games, throws = standing.rules, standing.games, Throws(standing)
    assert games is not None
    keys, starts, order = group_rows(planner._plan_keys(standing.cards, standing.totals))
    endings = np.empty(len(games), np.int16)
    for chunk in chunks_of_cards(rules, len(keys)):
        moves = plan_turn(rules, keys[chunk], planner._outcome_values(rules, keys[chunk])).moves
        bounds = starts[chunk.start : chunk.stop + 1]
        for first in range(bounds[0], bounds[-1], _PLANNED_ROWS):
            stop_if_asked()
            count = min(bounds[-1] - first, _PLANNED_ROWS)
            some, plans = np.empty(count, np.int64), np.empty(count, np.int32)
            _list_games(bounds, order, int(games[0]), first, some, plans)
            played = throws.play(some, _following(tables_of(rules), moves, plans))
            _scatter(played, order[first:], endings)
    return endings
