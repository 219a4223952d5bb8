"""Write the JSON files beside this one, and any of these samples that tests/data/format4 lacks.

In tests/, run `python -m release.record` with a checkout of 41bbe62 as PYTHONPATH.
"""

import json
import re
from pathlib import Path

from release import names, program, stored
from release.figures import plain
from release.program import RULES, RUN, SMALL, Scalar, Thrifty

import yatzy_sim as ys

FOLDER = Path(__file__).parent
MANUAL = Path(ys.__file__).parent.parent / "docs"


def save_samples(folder):
    columns, saving = RULES["columns"], RULES["saved rolls"]
    for name, saved in {
        "two_columns_model": ys.learn(columns, budget=16, seed=5).bot,
        "judged": ys.compare(columns, [Scalar(), "greedy"], luck_free=True, judge=Thrifty(), **RUN),
    }.items():
        if not (path := folder / f"{name}.parquet").exists():
            saved.save(path)
    for file, (rules, bot) in stored.CHECKPOINTS.items():
        if file.startswith(folder.name) and not (path := stored.DATA / file).exists():
            ys.simulate(rules, bot, games=200, seed=5, checkpoint=path)
            path.with_name(f".{path.name}.lock").unlink()
    for name, text in {
        "card": ys.bots.RuleCard().describe(SMALL),
        "game_columns": str(ys.simulate(columns, Scalar(), **RUN).replay(0)),
        "game_saved_rolls": str(ys.simulate(saving, Scalar(), **RUN).replay(1)),
    }.items():
        (folder / f"{name}.txt").write_text(text + "\n", "utf-8")


def documented(found):
    """Only those names that stand in the manual's code."""
    pages = [page for page in MANUAL.glob("*.md") if page.name != "contributing.md"]
    text = "\n".join(page.read_text("utf-8") for page in pages)
    code = " ".join(re.findall(r"(?s)```.*?```|`.*?`", text))
    words = set(re.findall(r"--[\w-]+|\w+", code))
    return {owner: [name for name in every if name in words] for owner, every in found.items()}


def write(name, figures):
    lines = [f"{json.dumps(key)}: {json.dumps(plain(x))}" for key, x in figures.items()]
    (FOLDER / name).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main():
    save_samples(stored.DATA / "format4")
    parts = program.PARTS
    write("results.json", {f"{part.__name__}: {name}": x for part in parts for name, x in part()})
    write("stored.json", {file: stored.contents(file) for file in stored.sample_files()})
    write("names.json", documented(names.public_names()))


if __name__ == "__main__":
    main()
