"""Study strategy in Yatzy, Yahtzee and their relatives: your own bot, beside exact answers."""

from yatzy_sim import bots, errors, plots, testing
from yatzy_sim.bots.catalog import bot, list_bots
from yatzy_sim.distribution import Distribution
from yatzy_sim.errors import YatzyError
from yatzy_sim.estimate import Estimate
from yatzy_sim.game.game import Game
from yatzy_sim.game.scalar_turn import ScalarTurn
from yatzy_sim.game.turn import Cards, Turn
from yatzy_sim.policy.base import Bot, Player, ScalarBot
from yatzy_sim.policy.planning.planner import Planner
from yatzy_sim.real_games.adviser import adviser
from yatzy_sim.real_games.review import review
from yatzy_sim.real_games.sheets.reading import read_sheet
from yatzy_sim.results.result import Result
from yatzy_sim.rules import Card, Rules, list_variants, variant
from yatzy_sim.solver.solution import Solution as _Solution
from yatzy_sim.solver.solution import solve
from yatzy_sim.storage import load
from yatzy_sim.study.contests.compare import compare
from yatzy_sim.study.contests.duel import duel
from yatzy_sim.study.contests.match import match
from yatzy_sim.study.contests.round_robin import round_robin
from yatzy_sim.study.evaluate import evaluate
from yatzy_sim.study.formatting import format_table
from yatzy_sim.study.grading.grades import grade
from yatzy_sim.study.mistakes.differences import differences
from yatzy_sim.study.mistakes.regret import regret
from yatzy_sim.study.odds import odds
from yatzy_sim.study.search.cards.search import search_card
from yatzy_sim.study.search.learn import learn
from yatzy_sim.study.search.sweep import sweep
from yatzy_sim.study.search.tune import tune
from yatzy_sim.study.simulate import simulate
from yatzy_sim.study.summary import summarize
from yatzy_sim.support.version import __version__ as __version__

__all__ = [
    "Bot",
    "Card",
    "Cards",
    "Distribution",
    "Estimate",
    "Game",
    "Planner",
    "Player",
    "Result",
    "Rules",
    "ScalarBot",
    "ScalarTurn",
    "Turn",
    "YatzyError",
    "adviser",
    "bot",
    "bots",
    "compare",
    "differences",
    "duel",
    "evaluate",
    "format_table",
    "grade",
    "learn",
    "list_bots",
    "list_variants",
    "load",
    "match",
    "odds",
    "plots",
    "read_sheet",
    "regret",
    "review",
    "round_robin",
    "search_card",
    "simulate",
    "solve",
    "summarize",
    "sweep",
    "testing",
    "tune",
    "variant",
]


def _shorten_tracebacks() -> None:
    """Hide our own frames in errors from the functions above, and from methods that take long."""
    for name in __all__:
        if callable(call := globals()[name]) and not isinstance(call, type):
            globals()[name] = errors.short_tracebacks(call)
            globals()[name].__module__ = __name__  # where pickle will look for it
    for owner, names in {
        Result: ("bonus_by_turn", "decisions", "replay", "turns"),
        _Solution: ("advise", "bonus_chance", "distribution", "to_frame"),
        bots.Target: ("chance",),
    }.items():
        for name in names:
            setattr(owner, name, errors.short_tracebacks(getattr(owner, name)))


_shorten_tracebacks()
