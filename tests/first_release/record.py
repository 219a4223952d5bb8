"""Write the files beside this one.

In tests/, run `python -m first_release.record` with a checkout of 53870da as PYTHONPATH.
"""

import inspect
import json
import subprocess
import sys
from pathlib import Path

import typer
from first_release.program import CHECKPOINTED, SMALL

import yatzy_sim as ys
from yatzy_sim.cli.commands import app

FOLDER = Path(__file__).parent


def public_names(*also_returned):
    """The modules' names, their members and arguments, and the commands and their flags."""
    modules = ys, ys.bots, ys.plots, ys.testing
    found = {name: getattr(module, name) for module in modules for name in module.__all__}
    pair, run = ["random", "most_common"], {"games": 10, "seed": 1}
    returned = [
        *(study(SMALL, pair, **run) for study in (ys.compare, ys.match, ys.round_robin)),
        ys.tune(SMALL, "bonus_chaser", {"enough": (2, 4)}, budget=8, **run),
        ys.simulate(SMALL, "random", **run).replay(0),
        ys.regret(SMALL, "rule_card"),  # in later releases, other bots have no `by_rule`
        ys.solve(SMALL),
        *also_returned,
    ]
    classes = [x for x in found.values() if isinstance(x, type)]
    inherited = {*dir(float), *dir(Exception)}
    members = [
        (name, getattr(owner, name))
        for owner in (*classes, *returned)
        for name in dir(owner)
        if name[0] != "_" and name not in inherited
    ]
    names = {*found, *(name for name, _ in members), "__version__"}
    constructors = [ys.Card, ys.Estimate, ys.Distribution]
    for x in (*found.values(), *(member for _, member in members)):
        if inspect.isfunction(x) or inspect.ismethod(x) or any(x is c for c in constructors):
            arguments = inspect.signature(x).parameters.values()
            names |= {a.name for a in arguments if a.kind not in (a.VAR_KEYWORD, a.VAR_POSITIONAL)}
    group = typer.main.get_command(app)
    for command in (group, *group.commands.values()):
        names |= {flag for p in command.params for flag in p.opts + p.secondary_opts}
    # Par has a parameter for each box, and the recording of its `parameters` holds them all.
    boxes = {box for name in ys.list_variants() for box in ys.variant(name).box_names}
    return sorted((names | set(group.commands)) - {"self"} - (boxes - {"chance"}))


def record_results(folder):
    output = subprocess.check_output(
        [sys.executable, "-m", f"{folder.name}.program"], cwd=folder.parent
    )
    lines = [f"{json.dumps(key)}: {json.dumps(x)}" for key, x in json.loads(output).items()]
    (folder / "results.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main():
    record_results(FOLDER)
    (FOLDER / "names.txt").write_text("\n".join(public_names()) + "\n")
    cards = {name: ys.bot("rule_card").describe(name) for name in ys.list_variants()}
    (FOLDER / "cards.json").write_text(json.dumps(cards, indent=1) + "\n")
    for name, (rules, bot) in CHECKPOINTED.items():
        path = FOLDER / f"{name}.parquet"
        path.unlink(missing_ok=True)
        ys.simulate(rules, bot, games=200, seed=5, checkpoint=path)


if __name__ == "__main__":
    main()
