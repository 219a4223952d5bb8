"""A save replaces an earlier save, and nothing else."""

from pathlib import Path

import pandas as pd
import pytest
from matplotlib.figure import Figure
from samples import ROOT, SMALL, KeepHigh, cases

import yatzy_sim as ys

PATH = Path("file.csv")
BOTS = [KeepHigh(5), KeepHigh(5)]
RUNS = {
    "result": lambda **run: ys.simulate(SMALL, KeepHigh(5), **run),
    "comparison": lambda **run: ys.compare(SMALL, BOTS, **run),
    "match": lambda **run: ys.match(SMALL, BOTS, **run),
}
COMMANDS = {
    "result": "simulate yacht --bot bot.py --card ones=2",
    "comparison": "compare yacht --bot bot.py --bot bot.py",
    "match": "match yacht --bot bot.py --bot bot.py",
}
BOT = """\
import yatzy_sim as ys

class Loud(ys.bots.MostCommon):
    def prepare(self, rules):
        print("playing")
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bot.py").write_text(BOT)


@pytest.fixture
def refused(cli):
    def refused(line, held):
        path = Path(line.split()[-1])
        before = path.read_bytes()
        status, out, error = cli(line)
        assert (status, out, path.read_bytes()) == (2, "", before)
        assert f"it holds {held}" in error and "playing" not in error

    return refused


def assert_refused(outcome, held):
    before = PATH.read_bytes()
    with pytest.raises(ys.YatzyError, match=f"cannot save to file.csv: it holds {held}"):
        outcome.save(PATH)
    assert PATH.read_bytes() == before


def grades():
    Path("class").mkdir()
    Path("class/empty.txt").write_text("Keep any 6s.")
    return ys.grade("yacht", "class", games=10, seed=1)


def learnt_bot():
    return ys.load(next((ROOT / "yatzy_sim/bots/expert").rglob("*.parquet")))


SAVED = {name: lambda make=make: make(games=10, seed=1) for name, make in RUNS.items()}
SAVED |= {"model": learnt_bot, "grades": grades}


@pytest.mark.parametrize("make", cases(SAVED, quick=[*RUNS, "model"]))
def test_a_save_replaces_an_empty_file_or_itself_but_not_the_users(make):
    outcome = make()
    for write in (lambda x: x.write_text("name,score\n"), pd.DataFrame({"a": [1]}).to_parquet):
        write(PATH)
        assert_refused(outcome, "something other than")
    PATH.write_bytes(b"")
    outcome.save(PATH)
    first = PATH.read_bytes()
    outcome.save(PATH)
    assert PATH.read_bytes() == first != b""


def test_results_and_learnt_bots_do_not_replace_each_other():
    result = RUNS["result"](games=10)
    result.save(PATH)
    assert_refused(learnt_bot(), "results")
    PATH.unlink()
    learnt_bot().save(PATH)
    assert_refused(result, "a learnt bot")


@pytest.mark.parametrize("make", RUNS.values(), ids=RUNS)
def test_a_longer_run_of_the_same_games_stays(make):
    make(games=20, seed=1).save(PATH)
    make(games=30, seed=1).save(PATH)
    assert_refused(make(games=10, seed=1), "a longer run, of 30 games")
    make(games=10, seed=2).save(PATH)
    assert ys.load(PATH).seed == 2


def test_a_shorter_run_of_other_games_replaces_a_file():
    edited = type("KeepHigh", (KeepHigh,), {"keep": lambda self, turn: turn.dice == 1})
    for other in ({"bot": KeepHigh(4)}, {"bot": edited(5)}, {"rules": SMALL.replace(rolls=2)}):
        call = {"rules": SMALL, "bot": KeepHigh(5), "seed": 1}
        ys.simulate(games=30, **call).save(PATH)
        ys.simulate(games=10, **call | other).save(PATH)
        assert ys.load(PATH).games == 10


@pytest.mark.parametrize("line", COMMANDS.values(), ids=COMMANDS)
def test_a_command_refuses_before_it_plays(cli, refused, line):
    refused(f"{line} --games 10 --save bot.py", "something other than results")
    for _ in range(2):
        assert cli(f"{line} --games 30 --seed 1 --save run")[0] == 0
    refused(f"{line} --games 10 --seed 1 --save run", "a longer run, of 30 games")
    refused(f"{line} --games 10 --save run", "a longer run, of 30 games")
    assert cli(f"{line} --games 10 --seed 2 --save run")[0] == 0


@pytest.mark.parametrize(
    "line",
    [
        "simulate yacht --bot card.txt --save card.txt",
        "search-card yacht --budget 1 --start card.txt --save card.txt",
        "grade yacht . --save file.csv",
        "review yacht game --plot game",
        "duel yacht --bot bot.py --bot bot.py --games 10 --plot game",
        "regret yacht --bot bot.py --games 10 --plot game",
    ],
)
def test_no_option_writes_over_the_users_file(refused, line):
    Path("card.txt").write_text("Keep any 6s.")
    Path("game").write_text("12345 ones")
    PATH.write_text("file,status,mean,my remark\n")
    refused(line, "something other than")


@pytest.mark.parametrize(
    "suffix", cases({x: x for x in ("png", "svg", "pdf", "jpg")}, quick=["png"])
)
def test_a_plot_replaces_only_a_plot_of_ours(cli, refused, suffix):
    line = f"simulate yacht --bot bot.py --games 10 --plot a.{suffix}"
    assert [cli(line)[0], cli(line)[0]] == [0, 0]
    Figure(figsize=(8, 4.5)).savefig(f"a.{suffix}", dpi=150)
    refused(line, "something other than a plot")


@pytest.mark.more
def test_a_found_card_is_replaced_until_it_is_edited(cli, refused):
    line = "search-card poker_dice --holds 2 --budget 1 --seed 1 --save card.txt"
    assert [cli(line)[0], cli(line)[0]] == [0, 0]
    Path("card.txt").write_text(Path("card.txt").read_text().replace("1. ", "1. Keep any 6s.\n", 1))
    refused(line, "something other than a card")
