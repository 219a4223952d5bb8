"""The errors that stop a run when a bot misbehaves."""

from pathlib import Path

from yatzy_sim.errors import (
    BotError,
    BotTypeError,
    IllegalMoveError,
    InputError,
    MoveTypeError,
    YatzyError,
    user_steps,
)
from yatzy_sim.game.scalar_turn import ScalarTurn
from yatzy_sim.game.turn import Cards
from yatzy_sim.support.spelling import likely_meant

_MOST_MESSAGE_LINES = 8

BATCH_CONTRACT = (
    "A row's answer must depend on that row and the bot's parameters alone. The usual causes: "
    "np.random or random (use turn.random), memory kept on self, and an `if`, any() or mean() "
    "over the whole batch (use np.where). A bot that must remember can subclass ys.Player."
)
SCALAR_CONTRACT = (
    "A ScalarBot is asked about many games in any order, so its move must follow from `turn` and "
    "its parameters alone. If yours uses random or np.random, or remembers anything on self or in "
    "a module, subclass ys.Player instead."
)


class ContractError(BotError):
    """A bot answered the same question in two ways."""


def raised(label: str, method: str, error: BaseException, where: str) -> BotError:
    """The error to raise `from` an exception in a bot's code."""
    line = ""
    for step in user_steps(error)[:1]:
        line = f" ({Path(step.tb_frame.f_code.co_filename).name}, line {step.tb_lineno})"
    lines = (unknown_field(error) or str(error)).splitlines()
    if len(lines) > _MOST_MESSAGE_LINES:
        lines[_MOST_MESSAGE_LINES - 1 :] = ["..."]
    text = "\n".join(lines)
    kind = "KeyError" if isinstance(error, KeyError) else type(error).__name__
    what = "failed" if isinstance(error, YatzyError) else f"raised {kind}"
    message = f"{label}.{method} {what}{line}: {text}\n{where}"
    return (BotTypeError if isinstance(error, TypeError) else BotError)(message)


def illegal_move(label: str, method: str, problem: object, where: str) -> BotError:
    kind = MoveTypeError if isinstance(problem, TypeError) else IllegalMoveError
    return kind(f"{label}.{method} made an illegal move: {problem}\n{where}")


def raised_or_refused(label: str, method: str, error: Exception, where: str) -> BotError:
    """The error for an exception in a one-game bot, or for an answer that cannot be read."""
    is_refusal = isinstance(error, InputError) and not user_steps(error)
    return (illegal_move if is_refusal else raised)(label, method, error, where)


def unknown_field(error: BaseException) -> str | None:
    """What to say if `error` comes from a field that `turn` or `cards` does not have."""
    if not isinstance(error, AttributeError) or not isinstance(error.obj, ScalarTurn | Cards):
        return None
    name, fields = str(error.name), [field for field in dir(error.obj) if field[0] != "_"]
    if name in ("card", "fork"):
        return f"only a Player's turn has `{name}`, so subclass ys.Player"
    nearest = likely_meant(name, fields)
    hint = f" Did you mean {' or '.join(map(repr, nearest))}?" if nearest else ""
    owner = "cards" if type(error.obj) is Cards else "turn"
    return f"{owner} has no field {name!r}.{hint} It has: {', '.join(fields)}"
