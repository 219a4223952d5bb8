"""Ask a bot for its moves, and refuse any answer that is not a legal one."""

import copy
import threading
from collections.abc import Iterable
from concurrent.futures import CancelledError
from typing import Any

import numpy as np

from yatzy_sim.dice import Lattice, all_holds, dice_text
from yatzy_sim.errors import BotError, BotTypeError, TooLargeError
from yatzy_sim.game.turn import Turn
from yatzy_sim.policy.base import Bot, ScalarBot
from yatzy_sim.policy.faults import CONTRACT, ContractError, inconsistent, raised
from yatzy_sim.policy.instances import run_copy
from yatzy_sim.policy.parameters import as_data, parameters_of
from yatzy_sim.policy.planner import TurnPlanner, follows_its_plan
from yatzy_sim.policy.scalar import ScalarAdapter
from yatzy_sim.rules import Rules
from yatzy_sim.rules.compiled import lattice_of, tables_of, title_of
from yatzy_sim.rules.tables import Tables, legal_boxes
from yatzy_sim.support.compiled import Array, kernel
from yatzy_sim.support.threads import stop_if_asked, worker_count

# Large enough to hide NumPy's cost per call, small enough for the processor's cache.
ROWS_PER_CALL = 1 << 15
# A planner works once for each distinct card, so it gains from many games at once.
_PLANNER_ROWS_PER_CALL = 1 << 18


@kernel
def _holds_of(dice: Lattice, rolls: Array, masks: Array, out: Array) -> None:
    for row in range(len(rolls)):
        bits = 0
        for die in range(5):  # a fixed count unrolls
            bits |= masks[row, die] << die
        if masks.shape[1] == 6:
            bits |= masks[row, 5] << 5
        out[row] = dice.hold_of[np.uint16(rolls[row]), np.uint64(bits)]


@kernel
def _first_illegal(tables: Tables, cards: Array, rolls: Array, boxes: Array) -> int:
    for row in range(len(cards)):
        legal = legal_boxes(tables, cards[row], np.uint16(rolls[row]), False)[0]
        if not (0 <= boxes[row] < 32 and (legal >> boxes[row]) & 1):
            return row
    return -1


def _copy_of(bot: Bot, *, for_run: bool = True) -> Bot:
    try:
        return run_copy(bot) if for_run else copy.deepcopy(bot)
    except Exception as error:
        raise BotTypeError(
            f"a run works on its own copies of {bot.label}, which cannot be copied: {error}. "
            "Keep files, locks and modules out of the bot's attributes"
        ) from error


class Contestant:
    """A bot prepared for some rules. Each thread plays with its own copy."""

    def __init__(self, bot: Bot, rules: Rules, label: str | None = None) -> None:
        self.rules, self.label = rules, str(bot.label) if label is None else label
        self.parameters = as_data(parameters_of(bot))
        self.unprepared = _copy_of(bot, for_run=False)
        self.bot = _copy_of(bot)
        try:
            self.bot.prepare(rules)
        except (TooLargeError, CancelledError):
            raise
        except Exception as error:
            raise raised(self.label, "prepare", error, f"  rules: {title_of(rules)}") from error
        self._threads = threading.local()

    def player(self) -> "Player":
        if not hasattr(self._threads, "player"):
            self._threads.player = Player(_copy_of(self.bot), self.label)
        return self._threads.player

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_threads"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _threads=threading.local())


def threads_for(contestants: Iterable[Contestant], workers: int | None) -> int:
    # Plain Python holds the GIL, and each thread would have to learn the same answers.
    scalar = any(isinstance(contestant.bot, ScalarBot) for contestant in contestants)
    return 1 if scalar and workers is None else worker_count(workers)


def rows_per_call(bot: Bot) -> int:
    return _PLANNER_ROWS_PER_CALL if isinstance(bot, TurnPlanner) else ROWS_PER_CALL


class Player:
    """One copy of a bot. Its moves are hold numbers, or box numbers when no rolls are left."""

    def __init__(self, bot: Bot, label: str) -> None:
        self.bot, self.label = bot, label
        self.planner = bot if isinstance(bot, TurnPlanner) and follows_its_plan(bot) else None
        self.batches = 0
        self.known_reads: dict[tuple[int, int], int] = {}
        self._decider = ScalarAdapter(bot, label) if isinstance(bot, ScalarBot) else bot
        self._attributes = dict(vars(bot))

    def moves(self, turn: Turn) -> Array:
        stop_if_asked()
        try:
            answer = np.asarray(self._call(turn))
        except (ContractError, CancelledError):
            raise
        except Exception as error:
            row, cause = self._first_failure(turn, error)
            where = turn._row_text(row) + self._memory_hint()
            raise raised(self.label, method_for(turn), cause, where) from cause
        return self._holds(turn, answer) if turn.rolls_left else self.check_boxes(turn, answer)

    def ask_again(self, turn: Turn, earlier: Array) -> None:
        """Refuse the bot unless it repeats its `earlier` moves."""
        try:
            again = self.moves(turn)
        except ContractError:
            raise
        except BotError as error:
            raise ContractError(
                f"{self.label} failed when asked again about games that it had answered: "
                f"{error}\n{CONTRACT}"
            ) from error.__cause__ or error
        if (differs := again != earlier).any():
            row = int(differs.argmax())
            first, second = (
                move_text(turn.rules, turn.rolls_left, moves[row]) for moves in (earlier, again)
            )
            difference = f"first {first}, then {second}"
            raise inconsistent(self.label, method_for(turn), difference, turn._row_text(row))

    def _call(self, turn: Turn) -> Array:
        return self._decider.keep(turn) if turn.rolls_left else self._decider.choose(turn)

    def _first_failure(self, turn: Turn, error: Exception) -> tuple[int, Exception]:
        """Narrow an exception down to a game that causes it, by halving the batch."""
        rows, cause = np.arange(len(turn)), error
        while len(rows) > 1:
            for half in np.array_split(rows, 2):
                try:
                    self._call(turn._subset(half))
                except CancelledError:
                    raise
                except Exception as again:
                    if type(again) is type(error):
                        rows, cause = half, again
                        break
            else:
                break
        # With one row, the message is about that game. Otherwise the first is the clearest.
        return int(rows[0]), cause if len(rows) == 1 else error

    def _memory_hint(self) -> str:
        now = vars(self.bot)
        changed = [name for name in now if now[name] is not self._attributes.get(name)]
        return f"\nIt changed self.{changed[0]} during play. {CONTRACT}" if changed else ""

    def _holds(self, turn: Turn, masks: Array) -> Array:
        shape = len(turn), turn.rules.dice
        if masks.dtype != np.bool_ or masks.shape != shape:
            raise self._wrong_form(turn, masks, f"a bool array shaped like turn.dice, {shape}")
        holds = np.empty(len(turn), np.int16)
        _holds_of(
            lattice_of(turn.rules), turn._rolls, np.require(masks, requirements=["C", "W"]), holds
        )
        return holds

    def check_boxes(self, turn: Turn, answer: Array) -> Array:
        if answer.dtype.kind not in "iu" or answer.shape != (len(turn),):
            raise self._wrong_form(turn, answer, f"one integer box index a game, ({len(turn)},)")
        boxes, names = answer.astype(np.int64), turn.rules.box_names
        row = _first_illegal(tables_of(turn.rules), turn._keys, turn._rolls, boxes)
        if row < 0:
            return boxes.astype(np.int16)
        if not 0 <= (box := answer[row]) < len(names):
            problem = f"index {box}, but boxes have indexes 0 to {len(names) - 1}"
        elif turn.open[row, box]:
            problem = f"{names[box]} ({box}), which the rules forbid for five alike on this card"
        else:
            problem = f"{names[box]} ({box}), which is already filled"
        raise BotError(
            f"{self.label}.choose made an illegal move: {problem}\n"
            f"{turn._row_text(row)}{self._memory_hint()}"
        )

    def _wrong_form(self, turn: Turn, answer: Array, wanted: str) -> BotError:
        got = f"{answer.dtype} shaped {answer.shape}" if answer.ndim else repr(answer.item())
        return BotTypeError(
            f"{self.label}.{method_for(turn)} must return {wanted}, but returned {got}\n"
            f"{turn._row_text(0)}{self._memory_hint()}"
        )


def method_for(turn: Turn) -> str:
    return "keep" if turn.rolls_left else "choose"


def move_text(rules: Rules, rolls_left: int, move: int) -> str:
    if rolls_left == 0:
        return f"score {rules.box_names[move]}"
    hold = all_holds(rules.dice)[move]
    return "stop" if len(hold) == rules.dice else f"keep {dice_text(hold)}"
