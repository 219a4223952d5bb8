"""`evaluate`: a bot's results computed exactly."""

import contextlib

import numpy as np

from yatzy_sim.bots.catalog import BotLike, as_bot
from yatzy_sim.game.every_roll import Edges
from yatzy_sim.results.result import Result
from yatzy_sim.results.run import Run
from yatzy_sim.results.tally import BOX_SUMS, Tally, add_counts
from yatzy_sim.rules import Card, RulesLike, variant
from yatzy_sim.rules.card import card_for
from yatzy_sim.rules.compiled import key_of, tables_of
from yatzy_sim.rules.tables import NEEDED
from yatzy_sim.solver.solution import passes_options_to_solver
from yatzy_sim.solver.sums import Sums, carry, certain
from yatzy_sim.study.walk import Step, enter, walk
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.threads import worker_count


@passes_options_to_solver
def evaluate(
    rules: RulesLike,
    bot: BotLike,
    *,
    start: Card | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> Result:
    """The exact `Result` of a bot that decides from its card and dice alone."""
    rules, threads = variant(rules), worker_count(workers)
    start = card_for(rules, start)
    contestant = enter(as_bot(bot), start, 8 * _totals_per_card(start))

    keys, totals, uppers = (
        np.array([key_of(start)]),
        certain(start.total),
        certain(start.upper_total),
    )
    boxes = np.zeros((len(BOX_SUMS), len(rules.box_names)))
    for box, points in start.points.items():
        boxes[:, rules.box_names.index(box)] = points, points**2, points == 0, 0

    def upper_gains(edges: Edges) -> Array:
        return edges.points.astype(np.int32) * (edges.box < len(rules.upper_boxes))

    with contextlib.closing(walk(contestant, start, workers, progress)) as steps:
        for step in steps:
            keys = step.next_keys
            _add_to_boxes(boxes, step)
            totals = carry(totals, step.edges, lambda edges: edges.gain, len(keys), threads)
            uppers = carry(uppers, step.edges, upper_gains, len(keys), threads)

    won = (keys & NEEDED == 0) & (tables_of(rules).bonus_points > 0)
    with_bonus, without_bonus = (_summed(totals, np.flatnonzero(side)) for side in (won, ~won))
    upper = _summed(uppers, np.arange(len(keys)))
    tally = Tally(None, with_bonus, without_bonus, upper, boxes, np.empty(0, np.int64))
    return Result(Run.of(contestant, start, None), tally)


def _totals_per_card(start: Card) -> Array:
    """About how many totals a card can be reached with, after 0, 1, 2... turns."""
    rules, turns = start.rules, len(start.open)
    most = tables_of(rules).points.max(axis=(0, 1))
    spread = sum(int(most[rules.box_names.index(box)]) for box in start.open)
    return 1 + np.linspace(0, spread + turns * rules.extra_bonus / 2, turns + 1)


def _add_to_boxes(boxes: Array, step: Step) -> None:
    for edges in step.edges:
        chance, points = step.reach[edges.source] * edges.chance, edges.points.astype(float)
        box = edges.box.astype(np.intp)
        for sums, amount in zip(
            boxes, (points, points**2, points == 0, step.number + 1), strict=True
        ):
            sums += np.bincount(box, chance * amount, len(sums))


def _summed(sums: Sums, rows: Array) -> Array:
    total = np.zeros(0)
    for row in rows.tolist():
        total = add_counts(total, sums.of_row(row))
    return total
