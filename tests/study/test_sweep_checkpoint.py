"""Sweeps over lists of rules and bots, and a sweep's checkpoint."""

import itertools
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import ROOT, SMALL, KeepHigh, MostCommon, cases, only, run_python

import yatzy_sim as ys
from yatzy_sim.results.checkpoint import CheckpointWarning
from yatzy_sim.running.jobs import Runner
from yatzy_sim.study.search import sweep as sweep_module
from yatzy_sim.study.search import sweep_checkpoint

CHANCE = only("yacht", "chance")
GRID = {"lowest": [4, 5], "rolls": [2, 3]}
MODES = {
    "sampled": {"games": 3000, "seed": 1},
    "luck_free": {"games": 3000, "seed": 1, "luck_free": True},
    "judged": {"games": 300, "seed": 1, "luck_free": True, "judge": "par"},
    "exact": {"exact": True},
}


def assert_same_frame(a, b):
    pd.testing.assert_frame_equal(a, b, check_exact=True)
    assert a.attrs == b.attrs


@pytest.fixture
def work(monkeypatch):
    """Gives what was done since it was last called: a range of games or "exact" for each row."""
    done, run, evaluated = [], Runner.run, sweep_module._evaluated

    def noting_run(self, title, jobs, games, *more):
        done.extend([games] * len(jobs))
        return run(self, title, jobs, games, *more)

    def since():
        found, done[:] = done[:], []
        return found

    monkeypatch.setattr(Runner, "run", noting_run)
    monkeypatch.setattr(
        sweep_module, "_evaluated", lambda *x: done.append("exact") or evaluated(*x)
    )
    return since


def test_lists_of_rules_and_bots_are_columns_before_the_grid():
    all_rules, bots = {"small": SMALL, "chance": CHANCE}, [KeepHigh(5), "greedy"]
    frame = ys.sweep(all_rules, bots, {"rolls": [2, 3]}, games=500, seed=1)
    labels = itertools.product(all_rules, ["KeepHigh(lowest=5)", "greedy"], [2, 3])
    assert list(frame.iloc[:, :3].itertuples(index=False, name=None)) == list(labels)
    assert list(frame.columns[:4]) == ["rules", "bot", "rolls", "mean"]
    every = itertools.product(all_rules.values(), bots, [2, 3])
    results = [ys.simulate(x.replace(rolls=n), bot, games=500, seed=1) for x, bot, n in every]
    assert frame["mean_low"].tolist() == [result.mean.low for result in results]


def test_a_list_needs_no_grid_and_its_labels_differ():
    frame = ys.sweep(["yacht", "yacht", SMALL], "greedy", games=10)
    assert frame["rules"].tolist() == ["yacht", "yacht #2", "yahtzee (changed)"]
    assert "bot" not in frame
    frame = ys.sweep(CHANCE, {"mine": MostCommon}, exact=True)
    assert (list(frame.columns[:2]), frame["bot"].item()) == (["bot", "mean"], "mine")


def test_a_label_leaves_out_the_parameter_that_the_grid_varies():
    bots = [KeepHigh(1), type("Two", (KeepHigh,), {"other": 7})()]
    frame = ys.sweep(CHANCE, bots, {"lowest": [5]}, games=10)
    assert frame["bot"].tolist() == ["KeepHigh", "Two(other=7)"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((SMALL, "greedy"), "grid is empty"),
        (([], "greedy"), "rules is an empty list"),
        ((SMALL, {}), "bot is an empty dict"),
        ((SMALL, {"greedy", "par"}), "a set has no order"),
        ((SMALL, [KeepHigh, "greedy"], {"lowest": [4]}), "greedy has no parameter 'lowest'"),
        ((SMALL, [type("X", (KeepHigh,), {"bot": 1})], {"bot": [2]}), "Rename the parameter"),
        (([SMALL] * 2, [KeepHigh] * 2, {"lowest": range(3000)}), "at most 10,000"),
        ((["yatzy", "yatsy"], "greedy"), "Did you mean 'yatzy'"),
    ],
)
def test_a_bad_sweep_is_refused_before_its_folder_is_made(arguments, message, tmp_path):
    with pytest.raises(ys.YatzyError, match=message):
        ys.sweep(*arguments, checkpoint=tmp_path / "folder")
    assert not list(tmp_path.iterdir())


def test_a_threshold_warns_for_the_game_that_has_no_bonus():
    with pytest.warns(UserWarning, match="yacht has no upper bonus"):
        ys.sweep(["yatzy", "yacht"], MostCommon, {"bonus_threshold": [60]}, games=10)


@pytest.mark.parametrize("mode", cases(MODES, quick=["luck_free", "exact"]))
def test_a_rerun_or_a_larger_grid_plays_only_what_is_missing(mode, tmp_path, work):
    def sweep(grid, **options):
        return ys.sweep({"small": SMALL, "chance": CHANCE}, KeepHigh, grid, **mode, **options)

    sweep({"lowest": [5], "rolls": [3]}, checkpoint=tmp_path)
    (one_row, _) = work()
    larger = sweep(GRID, checkpoint=tmp_path)
    assert work() == [one_row] * 6
    again = sweep(GRID, checkpoint=tmp_path)
    assert work() == []
    assert_same_frame(larger, sweep(GRID))
    assert_same_frame(again, larger)


@pytest.mark.parametrize("luck_free", [False, True])
def test_more_games_go_on_and_fewer_are_played_once(luck_free, tmp_path, work):
    def sweep(games, **options):
        return ys.sweep(SMALL, [KeepHigh], games=games, seed=1, luck_free=luck_free, **options)

    steps = [(3000, [range(3000)]), (5000, [range(3000, 5000)]), (3000, []), (9, [range(9)])]
    for games, played in [*steps, (9, []), (5000, [])]:
        frame = sweep(games, checkpoint=tmp_path)
        assert work() == played
        assert_same_frame(frame, sweep(games))
        work()


def test_no_seed_means_that_of_the_folders_first_sample(tmp_path, work):
    ys.sweep(CHANCE, [KeepHigh], exact=True, checkpoint=tmp_path)
    first = ys.sweep(CHANCE, [KeepHigh], games=100, checkpoint=tmp_path)
    other = ys.sweep(CHANCE, [KeepHigh], games=100, seed=0, checkpoint=tmp_path)
    assert len(work()) == 3
    assert (other.attrs["seed"], first.attrs["seed"] > 0) == (0, True)
    assert_same_frame(ys.sweep(CHANCE, [KeepHigh], games=100, checkpoint=tmp_path), first)
    assert work() == []


@pytest.mark.more
def test_no_way_to_estimate_serves_another(tmp_path):
    modes = [{**x, "games": 300} if "games" in x else x for x in MODES.values()]
    modes.append({"games": 2048, "seed": 0})  # the games that an exact row's file holds
    for mode in modes * 2:
        frame = ys.sweep(SMALL, [KeepHigh], checkpoint=tmp_path, **mode)
        assert_same_frame(frame, ys.sweep(SMALL, [KeepHigh], **mode))


def test_ctrl_c_keeps_whole_rows_and_the_games_of_the_one_under_way(tmp_path, monkeypatch, work):
    run, seen = Runner.run, []

    def interrupted(self, title, jobs, games, consume):
        def take(job, sums):
            consume(job, sums)
            if job == 2:
                seen.append(sums.tally.games)
                raise KeyboardInterrupt

        run(self, title, jobs, games, take)

    options = {"games": 200_000, "workers": 1}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Runner, "run", interrupted)
        ys.sweep(CHANCE, KeepHigh, GRID, checkpoint=tmp_path, **options)
    work()
    frame = ys.sweep(CHANCE, KeepHigh, GRID, checkpoint=tmp_path, **options)
    assert work() == [range(seen[0], 200_000), range(200_000)]
    assert_same_frame(frame, ys.sweep(CHANCE, KeepHigh, GRID, seed=frame.attrs["seed"], **options))


SOURCE = """
RARE = {rare}
class Mine(MostCommon):
    def keep(self, turn):
        is_rare = (turn.dice == RARE).all(axis=1) & (turn.rolls_left == {left})
        return (turn.dice >= getattr(self, "fitted", 4)) ^ is_rare[:, None]
"""


def mine(rare=1, left=2, **attributes):
    names = {"MostCommon": MostCommon, "__name__": "__main__"}
    exec(compile(SOURCE.format(rare=rare, left=left), "cell.py", "exec"), names)
    bot = names["Mine"]()
    vars(bot).update(attributes)
    return bot


@pytest.mark.parametrize("change", [{"rare": 2}, {"left": 1}, {"fitted": 3.5}], ids=str)
@pytest.mark.parametrize("mode", [{"games": 20, "seed": 1}, {"exact": True}], ids=["few", "exact"])
def test_a_changed_bot_plays_again_though_its_first_games_are_alike(change, mode, tmp_path, work):
    for bot, rows in [(mine(), 1), (mine(), 0), (mine(**change), 1), (mine(), 0)]:
        frame = ys.sweep(CHANCE, [bot], checkpoint=tmp_path, **mode)
        assert len(work()) == rows
        assert_same_frame(frame, ys.sweep(CHANCE, [bot], **mode))
        work()


class FromFile(KeepHigh):
    path: str = ""

    def prepare(self, rules):
        self.lowest = int(Path(self.path).read_text())


class JudgeFromFile(ys.Planner):
    path: str = ""

    def prepare(self, rules):
        self.each = int(Path(self.path).read_text())

    def worth(self, cards):
        return cards.open @ np.arange(6) * self.each


@pytest.mark.parametrize("who", ["bot", "exact bot", "judge"])
def test_a_change_outside_the_code_is_noticed(who, tmp_path):
    data = tmp_path / "data.txt"
    bot = KeepHigh() if who == "judge" else FromFile(path=str(data))
    options = {"exact": True} if who == "exact bot" else {"games": 100, "seed": 1}
    if who == "judge":
        options |= {"luck_free": True, "judge": JudgeFromFile(str(data))}
    means = set()
    for text in "363":
        data.write_text(text)
        frame = ys.sweep(SMALL, [bot], checkpoint=tmp_path, **options)
        assert_same_frame(frame, ys.sweep(SMALL, [bot], **options))
        means.add(frame["mean"].item())
    assert len(means) == 2


def test_rules_go_by_their_content_and_not_by_their_label(tmp_path, work):
    for label, points, rows in [("a", 50, 1), ("a", 51, 1), ("b", 50, 0)]:
        rules = CHANCE.with_box("rare", lambda dice, points=points: points * (sum(dice) == 5))
        ys.sweep({label: rules}, KeepHigh, games=5, seed=1, checkpoint=tmp_path)
        assert len(work()) == rows


@pytest.mark.more
def test_another_process_finds_the_same_rows(tmp_path):
    code = f"""
        import random
        import yatzy_sim as ys
        from samples import SMALL, KeepHigh

        class Moody(ys.Player):
            likes = frozenset(["ones", "fours", "sixes"])
            def __init__(self):
                self.rng, self.seen, self.pick = random.Random(1), {{"a", "b"}}, lambda x: min(x)
            def keep(self, turn):
                return turn.dice[: self.rng.randrange(5)]
            def choose(self, turn):
                return self.pick(self.likes & set(turn.legal) or turn.legal)

        bots = [Moody(), KeepHigh, "rule_card", "optimal", "par"]
        print(ys.sweep(SMALL, bots, games=50, checkpoint={str(tmp_path)!r}).to_csv())
    """
    assert run_python(code, PYTHONHASHSEED="1") == run_python(code, PYTHONHASHSEED="2")
    assert len(list(tmp_path.iterdir())) == 5


def test_other_and_damaged_files_are_left_as_they_are(tmp_path):
    first = ys.sweep(CHANCE, [KeepHigh], games=100, seed=1, checkpoint=tmp_path)
    (own,) = tmp_path.iterdir()
    pd.testing.assert_frame_equal(ys.load(own), first.drop(columns="bot"))
    own.write_bytes(own.read_bytes()[:-20])
    (tmp_path / "sweep-notes.parquet").write_text("mine")
    ys.simulate(CHANCE, KeepHigh, games=100, seed=2).save(tmp_path / f"sweep-{'0' * 16}.parquet")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.warns(CheckpointWarning, match="truncated") as warned:
        again = ys.sweep(CHANCE, [KeepHigh], games=100, seed=1, checkpoint=tmp_path)
    assert len(warned) == 1
    assert_same_frame(again, first)
    assert {path: path.read_bytes() for path in before} == before
    with pytest.raises(ys.YatzyError, match="cannot make the checkpoint's folder"):
        ys.sweep(CHANCE, [KeepHigh], checkpoint=own)


def test_a_failed_write_warns_once_and_loses_no_figure(tmp_path, monkeypatch):
    def full_disk(*_):
        raise ys.errors.FileError("no space left")

    monkeypatch.setattr(sweep_checkpoint, "write_file", full_disk)
    with pytest.warns(CheckpointWarning, match="no space left") as warned:
        frame = ys.sweep(CHANCE, KeepHigh, GRID, games=100, seed=1, checkpoint=tmp_path)
    assert len(warned) == 1
    assert_same_frame(frame, ys.sweep(CHANCE, KeepHigh, GRID, games=100, seed=1))


@pytest.mark.parametrize("mode", ["sampled", "luck_free", "exact"])
def test_a_folder_of_format_5_still_serves(mode, tmp_path, work):
    """tests/data/format5/sweep is the checkpoint of these three calls."""
    folder = shutil.copytree(ROOT / "tests/data/format5/sweep", tmp_path / "sweep")
    frame = ys.sweep(SMALL, ["greedy"], checkpoint=folder, **MODES[mode])
    assert work() == []
    pd.testing.assert_frame_equal(frame, ys.sweep(SMALL, ["greedy"], **MODES[mode]))
