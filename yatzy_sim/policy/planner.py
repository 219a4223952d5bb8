"""Bots that play each turn exactly, against an estimate of what comes after it."""

from collections.abc import Iterator

import numpy as np

from yatzy_sim.errors import BotError, BotTypeError
from yatzy_sim.game.decision import Standing
from yatzy_sim.game.turn import Cards, Turn, card_text, decision_behind
from yatzy_sim.policy.base import Bot
from yatzy_sim.policy.faults import raised
from yatzy_sim.rules import Rules
from yatzy_sim.rules.compiled import lattice_of, tables_of
from yatzy_sim.solver.lanes import LANES
from yatzy_sim.solver.one_turn import TIE, plan_turn
from yatzy_sim.solver.outcomes import outcome_values
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.grouping import group_rows
from yatzy_sim.support.threads import slices, stop_if_asked

_MOVES_PER_CHUNK = 1_600_000  # about 2,000 cards of a standard game


def chunks_of_cards(rules: Rules, count: int) -> list[slice]:
    """Few enough cards at a time that their moves stay in the processor's cache."""
    return slices(count, _MOVES_PER_CHUNK // (rules.rolls * len(lattice_of(rules).faces)))


class TurnPlanner(Bot):
    """Plays each turn for the best mean of `_outcome_values_`. Built-in bots fill in the hooks."""

    _reads_total_ = False  # true where `_plan_keys_` needs the games' totals

    def _plan_keys_(self, standing: Standing) -> Array:
        """Games with one key get one plan. Its low bits must be the card's key."""
        return standing.keys

    def _outcome_values_(self, rules: Rules, keys: Array) -> Array:
        """Plan keys × outcomes: what each is worth, and -inf where illegal."""
        raise NotImplementedError

    def keep(self, turn: Turn) -> Array:
        dice, masks = lattice_of(turn.rules), np.empty(len(turn), np.int64)
        for rows, plans, keys, values in self._groups(turn):
            moves, rolls = (
                plan_turn(turn.rules, keys, values).moves,
                decision_behind(turn).rolls[rows],
            )
            holds = moves[plans // LANES, turn.rolls_left, rolls, plans % LANES]
            masks[rows] = dice.mask_of[rolls, holds + rolls * (holds == dice.first_roll)]
        return dice.kept.take(masks, axis=0)

    def choose(self, turn: Turn) -> Array:
        values = self.box_values(turn)
        return (values >= values.max(axis=1, keepdims=True) - TIE).argmax(axis=1)

    def box_values(self, turn: Turn) -> Array:
        """Games × boxes: the rise in the total plus the next card's worth; -inf where illegal."""
        decision, out = decision_behind(turn), np.empty((len(turn), len(turn.rules.box_names)))
        for rows, plans, _, values in self._groups(turn):
            served = decision.served[rows].astype(np.intp)
            outcomes = tables_of(turn.rules).outcome_of[served, decision.rolls[rows]]
            out[rows] = values[plans[:, None], outcomes]
        return out

    def _groups(self, turn: Turn) -> Iterator[tuple[Array, Array, Array, Array]]:
        """(rows of the turn, each row's plan, the plans' keys, their outcome values)"""
        decision = decision_behind(turn)
        totals = turn.total if self._reads_total_ else None
        standing = Standing(turn.rules, turn.number, decision.keys, totals)
        keys, starts, order = group_rows(self._plan_keys_(standing))
        for chunk in chunks_of_cards(turn.rules, len(keys)):
            stop_if_asked()
            bounds = starts[chunk.start : chunk.stop + 1]
            plans = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
            values = self._outcome_values_(turn.rules, keys[chunk])
            yield order[bounds[0] : bounds[-1]], plans, keys[chunk], values


def follows_its_plan(bot: Bot) -> bool:
    """Whether the compiled player may stand in for the bot's methods."""
    return isinstance(bot, TurnPlanner) and all(
        getattr(getattr(bot, method), "__func__", None) is getattr(TurnPlanner, method)
        for method in ("keep", "choose", "box_values")
    )


class Planner(TurnPlanner):
    """A bot that supplies only `worth`. Each turn is played exactly against that estimate.

    Moves within 1e-9 tie. A tie goes to stopping, then the earliest box, then the smallest hold.
    """

    def worth(self, cards: Cards) -> Array:
        """For each card, the points still to come, bonuses not yet won included."""
        raise NotImplementedError(f"{type(self).__name__} needs a worth(self, cards) method")

    def _outcome_values_(self, rules: Rules, keys: Array) -> Array:
        return outcome_values(tables_of(rules), keys, lambda after: _worth(self, rules, after))


def _worth(planner: Planner, rules: Rules, keys: Array) -> Array:
    def where(row: int) -> str:
        return f"  card: {card_text(rules, keys[row])}"

    try:
        worth = np.asarray(planner.worth(Cards(rules, keys)))
    except Exception as error:
        raise raised(planner.label, "worth", error, where(0)) from error
    if worth.dtype.kind not in "biuf" or worth.shape != keys.shape:
        raise BotTypeError(
            f"{planner.label}.worth must return one number for each card, shaped {keys.shape}, "
            f"but returned {worth.dtype} shaped {worth.shape}\n{where(0)}"
        )
    if not np.isfinite(worth).all():
        row = int(np.isfinite(worth).argmin())
        raise BotError(f"{planner.label}.worth must be finite, but is {worth[row]}\n{where(row)}")
    return worth


def rounding_of(planner: TurnPlanner, rules: Rules, keys: Array) -> float:
    """By what share a planner's sums may differ from one batch of cards to another."""
    coarse = isinstance(planner, Planner) and _worth(planner, rules, keys).dtype == np.float32
    return 1e-5 if coarse else 1e-11
