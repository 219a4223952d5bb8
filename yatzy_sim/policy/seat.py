"""One player's cards in a batch of games, played in lockstep from turn to turn."""

from typing import NamedTuple

import numpy as np

from yatzy_sim.game.luck import Luck
from yatzy_sim.game.turn import Standing
from yatzy_sim.policy.audit import Audit
from yatzy_sim.policy.player import Player, rows_per_call
from yatzy_sim.policy.turns import Throws, Watcher, asked_turn, planned_turn, unpack_ending
from yatzy_sim.rules import Card
from yatzy_sim.rules.compiled import key_of, lattice_of, tables_of
from yatzy_sim.rules.tables import Tables, fill_box, legal_boxes
from yatzy_sim.support.compiled import Array, kernel
from yatzy_sim.support.threads import slices


class Played(NamedTuple):
    points: Array  # games × boxes
    totals: Array
    turn_sums: Array  # by box: the sum over games of the turn, from 1, that filled it


@kernel
def _fill(
    tables: Tables, endings: Array, cards: Array, totals: Array, boxes: Array, paid: Array
) -> None:
    # As one loop this is five times slower.
    for game in range(len(cards)):
        roll, served, box = unpack_ending(np.int64(endings[game]))
        layer = legal_boxes(tables, cards[game], np.uint64(roll), served)[1]
        boxes[game] = box
        paid[game] = tables.points[np.uint64(layer), np.uint64(roll), np.uint64(box)]
    for game in range(len(cards)):
        roll, served, box = unpack_ending(np.int64(endings[game]))
        points = np.int64(paid[game])
        gain, cards[game] = fill_box(tables, cards[game], np.uint64(roll), box, points)
        totals[game] += gain


@kernel
def _write_cards(boxes: Array, paid: Array, first_turn: int, points: Array, turns: Array) -> None:
    for game in range(len(points)):
        for turn in range(len(boxes)):
            points[game, boxes[turn, game]] = paid[turn, game]
            turns[boxes[turn, game]] += first_turn + turn


class Seat:
    """`watch` sees every decision, and so turns the compiled player off."""

    def __init__(
        self, player: Player, start: Card, games: Array, luck: Luck, watch: Watcher | None = None
    ) -> None:
        rules = start.rules
        self._player, self._watch, self._audit = player, watch, Audit(player)
        self.standing = Standing(
            rules,
            number=len(start.points),
            cards=np.full(len(games), key_of(start)),
            totals=np.full(len(games), start.total, np.int32),
            games=games,
            luck=luck,
        )
        # By turn, since writing into every game's card each turn would crowd the cache.
        self._boxes = np.empty((len(start.open), len(games)), np.uint8)
        self._paid = np.empty(self._boxes.shape, np.int16)
        self._start = start

    @property
    def totals(self) -> Array:
        assert self.standing.totals is not None
        return self.standing.totals

    def play_turn(self, opponent_totals: tuple[Array, ...] = ()) -> None:
        now = self.standing._replace(opponent_totals=opponent_totals)
        cards, totals = now.cards, self.totals
        planner = self._player.planner if self._watch is None else None
        if planner is not None:
            endings = planned_turn(planner, now)
        else:
            parts = slices(len(now.cards), rows_per_call(self._player.bot))
            endings = np.concatenate([self._ask(now, part) for part in parts])
        if opponent_totals or planner is None:  # some bot may still hold a turn that reads these
            cards, totals = cards.copy(), totals.copy()
        turn = now.number - len(self._start.points)
        _fill(tables_of(now.rules), endings, cards, totals, self._boxes[turn], self._paid[turn])
        self.standing = self.standing._replace(number=now.number + 1, cards=cards, totals=totals)

    def finish(self) -> Played:
        self._audit.finish()
        names, filled = self._start.rules.box_names, self._start.points
        points = np.empty((len(self.totals), len(names)), np.int16)
        for box, value in filled.items():
            points[:, names.index(box)] = value
        turn_sums = np.zeros(len(names), np.int64)
        _write_cards(self._boxes, self._paid, len(filled) + 1, points, turn_sums)
        return Played(points, self.totals, turn_sums)

    def _ask(self, now: Standing, part: slice) -> Array:
        assert now.games is not None
        some = now._replace(
            cards=now.cards[part],
            totals=self.totals[part],
            opponent_totals=tuple(totals[part] for totals in now.opponent_totals),
            games=now.games[part],
        )
        watch = self._watch or (self._audit.note if part.start == 0 else None)
        return asked_turn(self._player, some, watch)


def play_alone(
    player: Player, start: Card, games: Array, seed: int, watch: Watcher | None = None
) -> Played:
    seat = Seat(player, start, games, Luck(seed), watch)
    for _ in start.open:
        seat.play_turn()
    return seat.finish()


def play_together(
    players: list[Player], start: Card, games: Array, seed: int
) -> tuple[list[Played], Array]:
    """Each seat's games, and for each game the seat that won it outright, or -1.

    All cards are played to the end, also after an outright win.
    """
    seats = [Seat(player, start, games, Luck(seed, place)) for place, player in enumerate(players)]
    outright = np.full(len(games), -1)
    all_alike = lattice_of(start.rules).counts.max(axis=1) == start.rules.dice
    for _ in start.open:
        for place, seat in enumerate(seats):
            if start.rules.served_wins:
                _, rolls = Throws(seat.standing).first(games)
                outright[all_alike[rolls] & (outright < 0)] = place
            seat.play_turn(tuple(other.totals for other in seats if other is not seat))
    return [seat.finish() for seat in seats], outright
