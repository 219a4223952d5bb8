"""Follow a bot through every card that it can reach, one turn at a time."""

import math
from collections.abc import Callable, Generator
from typing import Any, NamedTuple

import numpy as np

from yatzy_sim.game.decision import Spread, Standing
from yatzy_sim.game.every_roll import Edges, EveryRoll
from yatzy_sim.game.games import Games
from yatzy_sim.game.luck import Luck
from yatzy_sim.policy.asking import unevaluable
from yatzy_sim.policy.base import Bot
from yatzy_sim.policy.contestant import Contestant, threads_for
from yatzy_sim.policy.move_table import allowed_bytes
from yatzy_sim.policy.planner import TurnPlanner
from yatzy_sim.policy.policy import Outlook
from yatzy_sim.rules import Card
from yatzy_sim.rules.compiled import key_of, lattice_of, tables_of, title_of
from yatzy_sim.rules.tables import NEEDED
from yatzy_sim.solver.layout import reachable_needs
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.grouping import KeyIndex
from yatzy_sim.support.memory import require_memory
from yatzy_sim.support.progress import Progress
from yatzy_sim.support.threads import run_in_order, slices

_SITUATIONS_PER_TASK = 800_000
_TRIAL_GAMES = 256
_BYTES_PER_EDGE = 24

# inspect(the cards' chances, the turn's decisions with their moves) runs on a worker thread.
Inspect = Callable[[Array, list[tuple[Spread, Array]]], Any]


class Step(NamedTuple):
    """One turn. Its edges lead from rows of the cards before it to rows of `next_keys`."""

    number: int
    reach: Array  # the chance of each card before the turn
    edges: list[Edges]
    next_keys: Array


def cards_by_turn(start: Card) -> Array:
    """At most about this many distinct cards can follow `start` after 0, 1, 2... turns."""
    rules = start.rules
    upper = [rules.box_names.index(box) for box in start.open if box in rules.upper_boxes]
    if len(upper) <= 12:
        needs = reachable_needs(tables_of(rules), upper, key_of(start) & NEEDED).sum(axis=1)
        by_upper = np.bincount(np.bitwise_count(np.arange(len(needs))), needs)
    else:
        by_upper = _subsets_by_size(len(upper)) * ((key_of(start) & NEEDED) + 1)
    armed = 1.5 if rules.extra_bonus and "yatzy" in start.open else 1
    return armed * np.convolve(by_upper, _subsets_by_size(len(start.open) - len(upper)))


def _subsets_by_size(items: int) -> Array:
    return np.array([math.comb(items, size) for size in range(items + 1)], float)


def enter(bot: Bot, start: Card, bytes_per_card: Array | float = 0) -> Contestant:
    """Refuse quickly whatever the walk could not finish, then prepare the bot."""
    rules = start.rules
    if isinstance(bot, TurnPlanner) and bot._reads_total_:
        raise unevaluable(bot.label, random=False)
    edges = _BYTES_PER_EDGE * len(tables_of(rules).outcome_roll) / 3
    needed = cards_by_turn(start) * (edges + 2 * bytes_per_card)
    advice = "Use simulate, or start from a card with fewer open boxes."
    require_memory(needed.max(), f"following every game of {title_of(rules)} exactly", advice)

    contestant = Contestant(bot, rules)

    # Whole games expose at once a bot that reads totals late, or remembers earlier turns.
    trial = Games(start, np.arange(_TRIAL_GAMES), Luck(0))
    with contestant.policy() as policy:
        while trial.turns_left:
            trial.play_turn(policy.moves)
        policy.asker.refuse_if_unevaluable()
    contestant.expect(Outlook(math.inf, allowed_bytes()))
    return contestant


def walk(
    contestant: Contestant,
    start: Card,
    workers: int | None,
    progress: bool | None,
    inspect: Inspect = lambda *_: None,
    collect: Callable[[int, Any], None] = lambda *_: None,
) -> Generator[Step, None, None]:
    """`collect(boxes filled, finding)` gets what `inspect` returns, in a fixed order."""
    rules, threads = contestant.rules, threads_for([contestant], workers)
    chunk = _SITUATIONS_PER_TASK // (rules.rolls * len(lattice_of(rules).faces))

    def take_turn(number: int, keys: Array, reach: Array, work: int) -> Step:
        index, all_edges = KeyIndex(), list[Edges]()

        def follow(rows: slice) -> tuple[slice, Edges, Any]:
            batch, turn = EveryRoll(Standing(rules, number, keys[rows])), []
            with contestant.policy() as policy:
                while batch.turns_left:
                    made = [(spread, policy.spread_moves(spread)) for spread in batch.decision]
                    batch.step([moves for _, moves in made])
                    turn += made
            return rows, batch.edges, inspect(reach[rows], turn)

        def gather(outcome: tuple[slice, Edges, Any]) -> None:
            rows, edges, finding = outcome
            source, target = edges.source + np.int32(rows.start), index.number(edges.target)
            all_edges.append(edges._replace(source=source, target=target))
            collect(number, finding)
            bar.advance(work * rows.stop // len(keys) - work * rows.start // len(keys))

        run_in_order(follow, slices(len(keys), chunk), gather, threads)
        contestant.leave_turn()
        next_keys, places = index.sorted()
        for edges in all_edges:
            edges.target[:] = places[edges.target]
        return Step(number, reach, all_edges, next_keys)

    keys, reach = np.array([key_of(start)]), np.ones(1)
    work = cards_by_turn(start)[:-1].astype(np.int64).tolist()
    with Progress(contestant.label, sum(work), "cards", progress) as bar:
        for number, expected in enumerate(work, start=len(start.points)):
            step = take_turn(number, keys, reach, expected)
            yield step
            keys, reach = step.next_keys, np.zeros(len(step.next_keys))
            for edges in step.edges:
                np.add.at(reach, edges.target, step.reach[edges.source] * edges.chance)
            step.edges.clear()
