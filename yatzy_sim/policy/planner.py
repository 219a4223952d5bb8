"""Bots that play each turn exactly, against an estimate of what comes after it."""

from collections.abc import Iterator

import numpy as np

from yatzy_sim.errors import BotError, BotTypeError
from yatzy_sim.game.turn import CARD, ROLL, SERVED, Cards, Turn
from yatzy_sim.policy.base import Bot
from yatzy_sim.policy.faults import inconsistent, raised
from yatzy_sim.rules import Rules
from yatzy_sim.rules.compiled import lattice_of, tables_of
from yatzy_sim.solver.lanes import LANES
from yatzy_sim.solver.one_turn import TIE, plan_turn
from yatzy_sim.solver.outcomes import outcome_values
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.grouping import group_rows
from yatzy_sim.support.threads import slices, stop_if_asked

_MOVES_PER_CHUNK = 1_600_000  # about 2,000 cards of a standard game
_RECHECKED_CARDS = 16


def chunks_of_cards(rules: Rules, count: int) -> list[slice]:
    """Few enough cards at a time that their moves stay in the processor's cache."""
    return slices(count, _MOVES_PER_CHUNK // (rules.rolls * len(lattice_of(rules).faces)))


class TurnPlanner(Bot):
    """Plays each turn for the best mean of `_outcome_values`."""

    _reads_total = False

    def _plan_keys(self, cards: Array, totals: Array | None) -> Array:
        """Games with one key get one plan. Its low bits must be the card's key."""
        return cards

    def _outcome_values(self, rules: Rules, keys: Array) -> Array:
        raise NotImplementedError

    def keep(self, turn: Turn) -> Array:
        masks = np.empty(len(turn), np.int64)
        for rows, plans, keys, values in self._groups(turn):
            moves, rolls = plan_turn(turn.rules, keys, values).moves, turn._rolls[rows]
            holds = moves[plans // LANES, turn.rolls_left, rolls, plans % LANES]
            masks[rows] = lattice_of(turn.rules).mask_of[rolls, holds]
        return lattice_of(turn.rules).kept.take(masks, axis=0)

    def choose(self, turn: Turn) -> Array:
        values = self.box_values(turn)
        return (values >= values.max(axis=1, keepdims=True) - TIE).argmax(axis=1)

    def box_values(self, turn: Turn) -> Array:
        """Games × boxes: the rise in the total plus the next card's worth; -inf where illegal."""
        out = np.empty((len(turn), len(turn.rules.box_names)))
        for rows, plans, _, values in self._groups(turn):
            served = turn._served[rows].astype(np.intp)
            outcomes = tables_of(turn.rules).outcome_of[served, turn._rolls[rows]]
            out[rows] = values[plans[:, None], outcomes]
        return out

    def _groups(self, turn: Turn) -> Iterator[tuple[Array, Array, Array, Array]]:
        """(rows of the turn, each row's plan, the plans' keys, their outcome values)"""
        cards = turn._read(CARD | ROLL | SERVED)
        keys, starts, order = group_rows(
            self._plan_keys(cards, turn.total if self._reads_total else None)
        )
        for chunk in chunks_of_cards(turn.rules, len(keys)):
            stop_if_asked()
            bounds = starts[chunk.start : chunk.stop + 1]
            plans = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
            values = self._outcome_values(turn.rules, keys[chunk])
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

    def _outcome_values(self, rules: Rules, keys: Array) -> Array:
        return outcome_values(tables_of(rules), keys, lambda after: self._rechecked(rules, after))

    def _rechecked(self, rules: Rules, keys: Array) -> Array:
        worth = self._checked(Cards(rules, keys))
        # Sums over a row may round differently in a batch of another size.
        tolerance = 1e-5 if worth.dtype == np.float32 else 1e-11
        sample = np.random.default_rng(len(keys)).integers(len(keys), size=_RECHECKED_CARDS)
        for rows in (sample[1:], sample[:1]):
            cards = Cards(rules, keys[rows])
            first, again = worth[rows].astype(float), self._checked(cards)
            differs = np.abs(again - first) > tolerance * (100 + np.abs(first))
            if differs.any():
                row = int(differs.argmax())
                difference = f"first {first[row]}, then {again[row]}"
                raise inconsistent(self.label, "worth", difference, _where(cards, row))
        return worth

    def _checked(self, cards: Cards) -> Array:
        try:
            worth = np.asarray(self.worth(cards))
        except Exception as error:
            raise raised(self.label, "worth", error, _where(cards, 0)) from error
        if worth.dtype.kind not in "biuf" or worth.shape != (len(cards),):
            raise BotTypeError(
                f"{self.label}.worth must return one number for each card, shaped ({len(cards)},), "
                f"but returned {worth.dtype} shaped {worth.shape}\n{_where(cards, 0)}"
            )
        if not np.isfinite(worth).all():
            row = int(np.isfinite(worth).argmin())
            raise BotError(
                f"{self.label}.worth must be finite, but is {worth[row]}\n{_where(cards, row)}"
            )
        return worth


def _where(cards: Cards, row: int) -> str:
    return f"  card: {cards._card_text(row)}"
