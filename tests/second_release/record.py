"""Write results.json, names.txt and the files in saved/.

In tests/, run `python -m second_release.record` with a checkout of ab92488 as PYTHONPATH.
"""

import contextlib
import shutil
import tempfile
from pathlib import Path

from first_release import record as first
from first_release.program import command
from second_release import program
from second_release.program import FOLDER, HOUSE, SMALL, START, Comparing

import yatzy_sim as ys

SAVED = FOLDER / "saved"
RUN = {"games": 200, "seed": 5}


def save_files(found):
    for name, (rules, bot) in program.CHECKPOINTED.items():
        ys.simulate(rules, bot, checkpoint=f"{name}.parquet", **RUN)
    command(f"{program.SIMULATE} --checkpoint command.parquet --games 200 --seed 5")
    ys.evaluate(HOUSE, Comparing()).save("exact.parquet")
    ys.read_sheet(HOUSE, "sheet.csv")["A"].save("sheet.parquet")
    ys.compare(SMALL, [Comparing(), "optimal"], luck_free=True, **RUN).save("comparison.parquet")
    ys.match(SMALL, program.SEATED, start=program.SEATS, **RUN).save("match.parquet")
    for path in Path().glob("*.parquet"):
        shutil.copy(path, SAVED)
    replay = ys.simulate(SMALL, Comparing(), start=START, **RUN).replay(0)
    (SAVED / "game.txt").write_text(str(replay), "utf-8")
    (SAVED / "card.txt").write_text(ys.bots.RuleCard(text=program.CARD).describe(SMALL), "utf-8")
    (SAVED / "found.txt").write_text(found.bot.describe(SMALL), "utf-8")


def main():
    for path in SAVED.iterdir():
        path.unlink()
    found = ys.search_card(SMALL, holds=5, boxes=5, budget=5, seed=5)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        program.copy_files(folder)
        save_files(found)
    first.record_results(FOLDER)
    returned = found, ys.duel(SMALL, "random", "random", **RUN), ys.review(HOUSE, program.GAME)
    old = (first.FOLDER / "names.txt").read_text().split()
    old.append("file")  # the review command's argument, whose name nobody types
    new = [name for name in first.public_names(*returned) if name not in old]
    (FOLDER / "names.txt").write_text("\n".join(new) + "\n")


if __name__ == "__main__":
    main()
