"""Ask a `ScalarBot`, one game at a time."""

import functools
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import CancelledError
from typing import Any

import numpy as np

from yatzy_sim.dice import Dice, all_holds, dice_text, parse_faces
from yatzy_sim.errors import InputError, InputTypeError
from yatzy_sim.game import reads
from yatzy_sim.game.decision import MOVE, Decision
from yatzy_sim.game.reads import Reads
from yatzy_sim.game.scalar_turn import ScalarTurn, Scene
from yatzy_sim.policy.asking import Asker
from yatzy_sim.policy.faults import ContractError
from yatzy_sim.rules.names import box_index
from yatzy_sim.support.arguments import brief
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.threads import stop_if_asked

_PLAIN_INTS = frozenset([int])


@functools.lru_cache(maxsize=1 << 16)
def _hold_number(dice: Dice, kept: tuple[int, ...] | str) -> int:
    faces = parse_faces(kept)
    if Counter(faces) - Counter(dice):
        raise InputError(f"it kept {dice_text(kept)}, but the dice are {dice_text(dice)}")
    return all_holds(len(dice)).index(faces if faces != dice else (1,) * len(dice))


def _hold_of(dice: Dice, answer: Any) -> int:
    """The move for the faces that a `ScalarBot` keeps."""
    if type(answer) not in (list, tuple):
        if isinstance(answer, str):
            return _hold_number(dice, answer)
        if not isinstance(answer, Iterable) or isinstance(answer, dict):
            raise InputTypeError(
                f"it returned {brief(answer)}, not the faces to keep, such as (6, 6) or ()"
            )
    kept = tuple(answer)
    if not _PLAIN_INTS.issuperset(map(type, kept)) and {bool, np.bool_} & set(map(type, kept)):
        raise _mask_refusal(kept)  # True would pass for a one
    try:
        return _hold_number(dice, kept)
    except InputError:
        if len(kept) == len(dice) and set(kept) <= {0, 1}:
            raise _mask_refusal(kept) from None
        raise


def _mask_refusal(mask: tuple[Any, ...]) -> InputTypeError:
    return InputTypeError(
        f"it returned the mask {brief(np.array(mask).tolist())}, not the faces to keep. Return "
        "those, such as (6, 6): [die for die, kept in zip(turn.dice, mask) if kept]"
    )


class ScalarAsker(Asker):
    def ask(self, decision: Decision) -> Array:
        return self.ask_and_log(decision, np.zeros(decision.size, bool))[0]

    def ask_and_log(self, decision: Decision, follow: Array) -> tuple[Array, Array]:
        """The moves, and a log of each call's reads and then the complement of its move.

        Rows where `follow` holds are followed box by box.
        """
        record, log = Reads(), list[int]()
        scene = Scene(decision, record)
        answer = self._keep if decision.rolls_left else self._choose
        for row, followed in enumerate(follow.tolist()):
            stop_if_asked()
            move = None
            if followed:
                try:
                    move = answer(scene, row, True)
                except Exception:  # perhaps for want of a real set or dict
                    move = None
            if move is None or reads.UNFOLLOWED in record:
                try:
                    move = answer(scene, row, False)
                except (ContractError, CancelledError):
                    raise
                except Exception as error:
                    self._note(decision, record)
                    raise self._failure(decision, row, error) from error
            log += record
            log.append(~move)
            record.clear()
        calls = np.array(log, np.int64)
        self._note(decision, calls[calls <= reads.ESCAPED].tolist())
        moves = (~calls[calls < 0]).astype(MOVE)
        return moves if decision.rolls_left else self._legal(decision, moves), calls

    def _keep(self, scene: Scene, row: int, follow: bool) -> int:
        bot: Any = self.bot
        return _hold_of(
            scene.plain.dice[scene.rolls[row]], bot.keep(ScalarTurn(scene, row, follow))
        )

    def _choose(self, scene: Scene, row: int, follow: bool) -> int:
        bot: Any = self.bot
        name, plain = bot.choose(ScalarTurn(scene, row, follow)), scene.plain
        box = plain.columns.get(name) if isinstance(name, str) else None
        box = box_index(name, scene.rules.box_names) if box is None else box
        # The answer is legal only on cards that agree with this one in that.
        scene.reads.append(plain.read_of_legal(box, scene.rolls[row]))
        return box
