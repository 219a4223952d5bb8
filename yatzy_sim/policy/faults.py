"""The errors that stop a run when a bot misbehaves."""

from pathlib import Path

from yatzy_sim.errors import BotError, BotTypeError, YatzyError, user_steps

_MOST_MESSAGE_LINES = 8

CONTRACT = (
    "A row's answer must depend on that row and the bot's parameters alone. The usual causes: "
    "np.random or random (use turn.random), memory kept on self, and an `if`, any() or mean() "
    "over the whole batch (use np.where)."
)


class ContractError(BotError):
    """A bot answered the same question in two ways."""


def raised(label: str, method: str, error: Exception, where: str) -> BotError:
    """The error to raise `from` an exception in a bot's code."""
    line = ""
    for step in user_steps(error)[:1]:
        line = f" ({Path(step.tb_frame.f_code.co_filename).name}, line {step.tb_lineno})"
    lines = str(error).splitlines()
    if len(lines) > _MOST_MESSAGE_LINES:
        lines[_MOST_MESSAGE_LINES - 1 :] = ["..."]
    text = "\n".join(lines)
    what = "failed" if isinstance(error, YatzyError) else f"raised {type(error).__name__}"
    message = f"{label}.{method} {what}{line}: {text}\n{where}"
    if "truth value of an array" in str(error):
        message += "\nA Bot decides for many games at once: use np.where, or subclass ScalarBot."
    return (BotTypeError if isinstance(error, TypeError) else BotError)(message)
