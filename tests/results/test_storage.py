import errno
import os
import shutil

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from samples import ROOT, SMALL, KeepHigh, assert_same, only, run_python

import yatzy_sim as ys
from yatzy_sim.policy.definition import labels
from yatzy_sim.storage import FORMAT_VERSION

HOUSE = SMALL.with_box("=Två <b>", lambda dice: 2 * dice.count(2)).replace(name="house")
START = ys.Card(HOUSE, {"ones": 3})
ORDERED = HOUSE.replace(order="upper_first")
WAITING = only("generala_double", "sixes", "yatzy", "double_generala")
SAVING = only("yatzy", "sixes", "chance", "yatzy", bonus_threshold=18, saved_rolls="all")
LOADED = only("yatzy", "sixes", "chance", bonus_threshold=18, weights=[1, 0, 1, 1, 1, 2.5])
TEN_FACES = only("yacht", "sixes", "chance").replace(dice=2, faces=10)
CARRYING = ys.Card(SAVING, {"sixes": 12}, saved_rolls=2)
BOT, PAIR, RUN = KeepHigh(5), [KeepHigh(5), KeepHigh(4)], {"games": 300, "seed": 1}

# What these calls saved in earlier releases lies under these names in tests/data.
MAKERS = {
    "format1/kept": lambda: ys.simulate(HOUSE, BOT, games=300, seed=2**100, start=START),
    "format1/tallied": lambda: ys.simulate(HOUSE, BOT, keep_games=False, **RUN),
    "format1/exact": lambda: ys.evaluate(HOUSE, BOT),
    "format1/comparison": lambda: ys.compare(HOUSE, PAIR, **RUN),
    "format1/match": lambda: ys.match(HOUSE, PAIR, **RUN),
    "format2/luck_free": lambda: ys.compare(HOUSE, PAIR, luck_free=True, **RUN),
    "format3/ordered": lambda: ys.simulate(ORDERED, BOT, **RUN),
    "format3/waiting": lambda: ys.simulate(WAITING, KeepHigh(6), start={"yatzy": 50}, **RUN),
    "format3/comparison": lambda: ys.compare(WAITING, PAIR, **RUN),
    "format3/match": lambda: ys.match(ORDERED, PAIR, **RUN),
    "format4/saved_rolls": lambda: ys.simulate(SAVING, BOT, start=CARRYING, **RUN),
    "format4/loaded": lambda: ys.simulate(LOADED, BOT, **RUN),
    "format4/exact": lambda: ys.evaluate(LOADED, BOT),
    "format4/comparison": lambda: ys.compare(TEN_FACES, [BOT, KeepHigh(8)], **RUN),
    "format4/match": lambda: ys.match(SAVING, PAIR, start=[CARRYING, {}], **RUN),
}


def sample(name):
    return ROOT / f"tests/data/{name}.parquet"


@pytest.fixture
def saved(tmp_path):
    MAKERS["format1/kept"]().save(tmp_path / "run.parquet")
    return tmp_path / "run.parquet"


@pytest.mark.parametrize("name", MAKERS)
def test_every_figure_comes_back_from_a_new_file_and_an_old_one(name, tmp_path):
    fresh, path = MAKERS[name](), tmp_path / "file.parquet"
    fresh.save(path)
    ys.load(path).save(path)
    new, old = ys.load(str(path)), ys.load(sample(name))
    for loaded in (new, old):
        assert (repr(loaded), repr(loaded.rules)) == (repr(fresh), repr(fresh.rules))
        assert (loaded.rules, loaded.seed) == (fresh.rules, fresh.seed)
        assert getattr(loaded, "start", None) == getattr(fresh, "start", None)
    if isinstance(fresh, ys.Result):
        assert len(pd.read_parquet(path)) > 1
        assert_same(new, fresh)
        if name != "format1/exact":  # whose last digits differ; tests/release holds it to 1e-9
            assert_same(old, fresh)
        if fresh.games and "tallied" not in name:
            assert new.to_frame().equals(fresh.to_frame())
            assert old.to_frame().equals(fresh.to_frame())
    else:
        pd.testing.assert_frame_equal(new.table, fresh.table, check_exact=True)
        pd.testing.assert_frame_equal(old.table, fresh.table)
        pd.testing.assert_frame_equal(pd.read_parquet(path), fresh.table)


def test_a_game_of_an_old_file_is_replayed():
    old = ys.load(sample("format1/kept"))
    assert old.replay(7, bot=BOT).total == old.scores[7]


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("format3/ordered", {"order": "free"}),
        ("format4/saved_rolls", {"saved_rolls": 2}),
        ("format4/loaded", {"weights": None}),
    ],
)
def test_an_old_checkpoint_resumes_under_its_own_rules_alone(name, other, tmp_path):
    path = shutil.copy(sample(name), tmp_path)
    rules, start = (saved := ys.load(path)).rules, saved.start
    with pytest.raises(ys.YatzyError, match="other rules"):
        ys.simulate(rules.replace(**other), BOT, games=500, checkpoint=path)
    resumed = ys.simulate(rules, BOT, games=500, start=start, checkpoint=path)
    assert_same(resumed, ys.simulate(rules, BOT, games=500, seed=1, start=start))


@pytest.mark.skipif(not os.path.isdir("/proc/self/task"), reason="it counts threads as Linux does")
def test_loading_leaves_no_thread_that_could_abort_the_exit():
    code = f"""
        import os, pandas, pyarrow.parquet, yatzy_sim as ys
        before = os.listdir("/proc/self/task")
        ys.load({str(ROOT / "tests/data/format1/kept.parquet")!r})
        print(os.listdir("/proc/self/task") == before)
    """
    assert run_python(code) == "True"


def test_a_long_run_s_games_come_back_and_open_in_pandas(tmp_path):
    result = ys.simulate(SMALL, "most_common", games=300_000, seed=1)
    result.save(path := tmp_path / "run.parquet")
    assert pq.read_metadata(path).num_row_groups > 1
    for frame in (ys.load(path).to_frame(), pd.read_parquet(path)):
        pd.testing.assert_frame_equal(frame, result.to_frame())


def test_a_loaded_result_replays_only_with_its_own_bot(saved):
    loaded = ys.load(saved)
    with pytest.raises(ys.YatzyError, match="bot="):
        loaded.replay(0)
    with pytest.raises(ys.YatzyError, match="no longer plays"):
        loaded.decisions([0], bot=KeepHigh(4))


def test_each_kind_of_wrong_file_is_named(saved):
    def refused(message):
        with pytest.raises(ys.YatzyError, match=message):
            ys.load(saved)

    whole = saved.read_bytes()
    for length in (0, 3, 6, len(whole) // 2, len(whole) - 1):
        saved.write_bytes(whole[:length])
        refused("truncated")
    saved.write_bytes(whole.replace(b'"games":300', b'"games":301'))
    refused("damaged")
    saved.write_text("score,games\n")
    refused("not a Parquet file")
    pd.DataFrame({"total": [1]}).to_parquet(saved)
    refused("not one that yatzy-sim saved")
    now, newer = (b'"format_version":%d' % (FORMAT_VERSION + step) for step in (0, 1))
    saved.write_bytes(whole.replace(now, newer))
    refused("newer format")
    saved.unlink()
    refused("No such file")


def test_a_flipped_byte_never_gives_other_numbers(saved):
    whole, original, refusals = saved.read_bytes(), ys.load(saved), 0
    for place in range(0, len(whole), 53):
        saved.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        try:
            loaded = ys.load(saved)
        except ys.YatzyError:
            refusals += 1
        else:
            assert repr(loaded) == repr(original)
            assert loaded.to_frame().equals(original.to_frame())
    assert refusals > 50


def test_a_full_disk_leaves_the_earlier_file_whole(saved, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(pq.ParquetWriter, "write_table", full)
    with pytest.raises(ys.YatzyError, match="cannot write .*run.parquet: No space left"):
        MAKERS["format1/tallied"]().save(saved)
    assert (saved.read_bytes(), os.listdir(saved.parent)) == (before, ["run.parquet"])


class Weighty(ys.bots.MostCommon):
    weights: object = None


@pytest.mark.parametrize(
    "form",
    [
        np.array,
        np.ndarray.tolist,
        pytest.param(lambda x: dict(enumerate(x.flat)), marks=pytest.mark.more),
    ],
)
def test_a_large_parameter_is_stored_as_a_digest(form, tmp_path, monkeypatch):
    path, weights = tmp_path / "run", np.random.default_rng(1).random((300, 200), np.float32)

    def run(games, weights):
        return ys.simulate(SMALL, Weighty(form(weights)), games=games, seed=1, checkpoint=path)

    with monkeypatch.context() as as_earlier_releases:
        as_earlier_releases.setattr(labels, "_MOST_STORED", 10**9)
        run(10, weights)
    assert len(ys.load(path).parameters["weights"]) >= 300
    assert run(20, weights).games == ys.load(path).games == 20
    assert path.stat().st_size < 20_000
    weights[-1, -1] += 1
    with pytest.raises(ys.YatzyError, match="another bot"):
        run(30, weights)


@pytest.mark.slow
def test_an_older_file_with_a_huge_parameter_opens(tmp_path, monkeypatch):
    monkeypatch.setattr(labels, "_MOST_STORED", 10**9)
    bot = Weighty(np.random.default_rng(1).random(6_000_000))
    ys.simulate(SMALL, bot, games=1).save(tmp_path / "run")
    assert len(ys.load(tmp_path / "run").parameters["weights"]) == 6_000_000


def newest_samples():
    """The files of these names in tests/data/format5 are these, as 0.4.0 saved them."""
    return {
        "precision": ys.simulate(SMALL, "greedy", precision=2, seed=1, keep_games=False),
        "comparison": ys.compare(SMALL, ["greedy", "most_common"], games=300, seed=1),
    }


def test_format_5_holds_a_precision_and_paired_bonus_rates(tmp_path):
    made, folder = newest_samples(), ROOT / "tests/data/format5"
    checkpoint = shutil.copy(folder / "precision.parquet", tmp_path)
    assert_same(ys.load(checkpoint), made["precision"])
    assert_same(ys.simulate(SMALL, "greedy", precision=2, checkpoint=checkpoint), made["precision"])
    stored, again = (
        x.difference("greedy", "most_common", value="bonus_rate")
        for x in (ys.load(folder / "comparison.parquet"), made["comparison"])
    )
    assert (stored, stored.low, stored.high) == (again, again.low, again.high) and stored != 0
