"""The option `judge=`: choose who prices moves and luck, and say so."""

import functools
import math
from collections.abc import Iterable

import numpy as np

from yatzy_sim.bots.catalog import BotLike, as_bot
from yatzy_sim.bots.expert import rules_of_weights
from yatzy_sim.errors import InputError, TooLargeError
from yatzy_sim.game.decision import BatchState
from yatzy_sim.policy.base import Bot
from yatzy_sim.policy.definition.labels import runs_only_our_code
from yatzy_sim.policy.planning.planner import Planner, plays_by_worth_alone
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.rules import Rules
from yatzy_sim.rules.keys import boxes_filled
from yatzy_sim.solver.backward import table_shape
from yatzy_sim.solver.judge import Judge, solver_as_judge
from yatzy_sim.solver.table_cache import solved_table
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.memory import require_memory

_JUDGED_BY_EXPERT = ("maxi_yatzy_saved", "triple_yahtzee", "triple_yahtzee-any", "yams")


def is_optimal(bot: Bot, rules: Rules) -> bool:
    """Whether the bot is known to make the solver's moves."""
    return isinstance(bot, Planner) and runs_only_our_code(bot) and bot._is_optimal_(rules)


def _planner(rules: Rules, judge: BotLike | None) -> Planner | None:
    """None stands for the solver."""
    if judge is None:
        if not any(rules == rules_of_weights(name) for name in _JUDGED_BY_EXPERT):
            return None
        judge = "expert"
    bot = as_bot(judge)
    if not (isinstance(bot, Planner) and plays_by_worth_alone(bot)):
        raise InputError(
            f"{bot.label} cannot be the judge. That takes a Planner that plays by its worth alone, "
            "with no keep, choose, allowed or box_values of its own, such as 'expert', 'par' or "
            "ys.learn(rules).bot"
        )
    return None if is_optimal(bot, rules) else bot


def require_judge(
    all_rules: Iterable[Rules], judge: BotLike | None, call: str, takes_judge: bool = True
) -> None:
    """Refuse before any work, unless each has a planner or the solver's tables fit in memory."""
    solved = [rules for rules in dict.fromkeys(all_rules) if _planner(rules, judge) is None]
    try:
        sizes = [8 * math.prod(table_shape(rules)) for rules in solved]
        require_memory(sum(sizes), f"solving {len(sizes):,} sets of rules", "Try fewer at a time.")
    except TooLargeError as error:
        hint = "\nA planner can judge instead: pass it as judge=" if takes_judge else ""
        raise TooLargeError(
            f"{call} prices moves against optimal play, but {error}{hint}"
        ) from None


def judge_for(rules: Rules, judge: BotLike | None = None) -> Judge:
    """Solve the game, or prepare the planner."""
    return planner_as_judge(rules, judge) or solver_as_judge(rules, solved_table(rules))


def planner_as_judge(rules: Rules, judge: BotLike | None = None) -> Judge | None:
    """None if the solver is to judge."""
    if (planner := _planner(rules, judge)) is None:
        return None
    prepared = PreparedBot(planner, rules)
    return Judge(rules, functools.partial(_outcome_values, prepared), label=prepared.label)


def _outcome_values(prepared: PreparedBot, keys: Array) -> Array:
    planner = prepared.copy_for_this_thread()
    assert isinstance(planner, Planner)
    filled = int(np.sum(boxes_filled(keys[0])))
    return planner._outcome_values_(BatchState(prepared.rules, filled, keys, seat=None))


def judged_by(label: str | None) -> str:
    """Words to add to a figure's source. The solver's figures need none."""
    return "" if label is None else f", judged by {label}"
