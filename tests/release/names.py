"""The public names of whichever yatzy_sim is on the path."""

import inspect
import re
import tempfile

from release.program import GAME, RUN, SMALL, TINY, Scalar, command

import yatzy_sim as ys
from yatzy_sim import envs

COMMANDS = "simulate compare match duel regret solve advise odds review grade search-card"


def owners():
    """The modules, and one of each thing that the manual has a user hold."""
    pair, few = ["random", "most_common"], {"budget": 8, "seed": 1, "progress": False}
    result = ys.simulate(TINY, Scalar(), **RUN)
    with tempfile.TemporaryDirectory() as folder:
        with open(f"{folder}/ann.txt", "w") as card:
            card.write("Keep any 6s.")
        grades = ys.grade(TINY, folder, games=10, progress=False)
    return {
        **{module.__name__: module for module in (ys, ys.bots, ys.plots, ys.testing, envs)},
        **{name: getattr(ys, name) for name in ("Player", "ScalarBot", "Bot", "Planner")},
        **{name: getattr(ys.bots, name) for name in ("Target", "RuleCard", "Par")},
        **{f.__name__: f(TINY, pair, **RUN) for f in (ys.compare, ys.match, ys.round_robin)},
        "Rules": TINY,
        "Card": ys.Card(TINY),
        "Game": ys.Game(TINY),
        "Game.turn": ys.Game(TINY).turn,
        "Result": result,
        "Estimate": result.mean,
        "Distribution": result.distribution,
        "replay": result.replay(0),
        "solve": ys.solve(TINY),
        "regret": ys.regret(TINY, ys.bots.RuleCard(text="Keep any 6s.")),
        "duel": ys.duel(TINY, *pair, **RUN),
        "tune": ys.tune(TINY, Scalar(), {"enough": (10, 30)}, games=10, **few),
        "search_card": ys.search_card(TINY, holds=1, boxes=1, budget=1, seed=1, progress=False),
        "learn": ys.learn(TINY, **few),
        "grade": grades,
        "review": ys.review(SMALL, GAME),
    }


def public_names():
    """Each owner's members, each function's arguments, and each command's flags."""
    found = {}
    for label, owner in owners().items():
        members = getattr(owner, "__all__", None) or set(dir(owner)) - set(dir(float))
        found[label] = sorted(name for name in members if name[0] != "_")
        for name in found[label]:
            member = getattr(owner, name) if inspect.ismodule(owner) else None
            member = member or inspect.getattr_static(owner, name, None)
            if inspect.isfunction(member) or name in ("Card", "Game", "Estimate", "Distribution"):
                found[f"{label}.{name}()"] = list(inspect.signature(member).parameters)
    for name in [*COMMANDS.split(), "variants", "bots"]:
        found[f"yatzy-sim {name}"] = sorted(set(re.findall(r"--[\w-]+", command(f"{name} --help"))))
    return found
