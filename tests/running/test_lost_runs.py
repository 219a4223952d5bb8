"""Other runs, other programs and failing disks cost no games."""

import errno
import os
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from samples import SMALL, MostCommon, assert_same, start_python

import yatzy_sim as ys
from yatzy_sim.results import checkpoint
from yatzy_sim.support import files

MEANWHILE = []


class Slow(MostCommon):
    """Lets something happen after its run has looked at the checkpoint."""

    def keep(self, turn):
        if MEANWHILE:
            with ThreadPoolExecutor(1) as pool:
                pool.submit(MEANWHILE.pop()).result()
        return super().keep(turn)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.parquet"


def play(path, games, seed=1, bot=Slow):
    return ys.simulate(SMALL, bot, games=games, seed=seed, checkpoint=path, workers=1)


def spare_of(path):
    (spare,) = path.parent.glob("run-*.parquet")
    return spare


def refuse_to_replace(monkeypatch, refuses):
    replace = os.replace

    def as_on_windows(source, target):
        if refuses(str(target)):
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", as_on_windows)
    monkeypatch.setattr(files, "_RETRY_PAUSES", (0, 0, 0))


@pytest.mark.parametrize(("ours", "theirs"), [(1000, 3000), (3000, 1000)])
def test_the_longer_of_two_runs_at_once_stays(path, ours, theirs):
    MEANWHILE.append(lambda: play(path, theirs))
    assert play(path, ours).games == ours
    assert_same(ys.load(path), play(None, 3000))


def test_a_run_that_ends_during_our_write_stays(path, monkeypatch):
    others, fsync = [lambda: play(path, 3000)], os.fsync
    monkeypatch.setattr(os, "fsync", lambda file: others.pop()() if others else fsync(file))
    play(path, 1000)
    assert ys.load(path).games == 3000


class Edited(MostCommon):
    def keep(self, turn):
        return turn.dice == 6


Edited.__name__ = "Slow"
INTRUDERS = {
    "a longer run": lambda path: play(path, 3000, seed=2),
    "a shorter run": lambda path: play(path, 10, seed=2),
    "an edited bot": lambda path: play(path, 10, bot=Edited),
    "a text": lambda path: path.write_text("my thesis"),
}


@pytest.mark.parametrize("intruder", INTRUDERS.values(), ids=INTRUDERS)
def test_a_file_that_appears_is_left_and_the_run_kept_beside_it(path, intruder):
    written = []
    MEANWHILE.append(lambda: (intruder(path), written.append(path.read_bytes())))
    with pytest.warns(RuntimeWarning, match="something other than this run") as caught:
        result = play(path, 1000)
    assert [path.read_bytes()] == written
    assert str(spare_of(path)) in str(caught[0].message)
    assert_same(ys.load(spare_of(path)), result)


def test_a_checkpoint_deleted_during_the_run_is_written_again(path):
    play(path, 1000)
    MEANWHILE.append(path.unlink)
    play(path, 1000)
    assert ys.load(path).games == 1000


def test_a_link_and_its_target_are_one_checkpoint(path):
    link = path.with_name("link.parquet")
    link.symlink_to(path)
    MEANWHILE.append(lambda: play(path, 3000))
    play(link, 1000)
    assert ys.load(path).games == 3000
    play(link, 4000)
    assert link.is_symlink()
    assert ys.load(path).games == 4000


def test_a_write_waits_for_another_process_until_that_is_killed(path):
    code = f"""
        import time, filelock
        with filelock.FileLock({str(path.with_name(".run.parquet.lock"))!r}):
            print("locked")
            time.sleep(60)
    """
    play(None, 10).save(path)
    with start_python(code) as other:
        assert other.stdout.readline() == "locked\n"
        run = threading.Thread(target=play, args=(path, 1000))
        run.start()
        run.join(0.5)
        before_the_kill = ys.load(path).games
        other.kill()
    run.join()
    assert (before_the_kill, ys.load(path).games) == (10, 1000)


@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK])
def test_a_file_system_without_locks_will_do(path, monkeypatch, code):
    def flock(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", flock)
    monkeypatch.setattr(checkpoint, "_LOCK_SECONDS", 0.01)
    MEANWHILE.append(lambda: play(path, 3000))
    play(path, 1000)
    assert ys.load(path).games == 3000


def test_saving_outlasts_a_program_that_has_the_file_open(path, monkeypatch):
    result, refusals = play(None, 10), iter([True, True])
    refuse_to_replace(monkeypatch, lambda _: next(refusals, False))
    result.save(path)
    assert_same(ys.load(path), result)


def test_failed_writes_warn_once_and_the_result_is_kept_beside_the_file(path, monkeypatch):
    for name in ("_FIRST_SAVE_SECONDS", "_SAVE_SECONDS", "_PLAY_PER_SAVE"):
        monkeypatch.setattr(checkpoint, name, 0)
    play(path, 10)
    refuse_to_replace(monkeypatch, lambda target: target == str(path))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = play(path, 200_000)
    periodic, last = (str(warning.message) for warning in caught)
    assert "Access is denied. The run goes on" in periodic
    assert str(spare_of(path)) in last
    assert ys.load(path).games == 10
    assert_same(ys.load(spare_of(path)), result)


def test_the_result_is_returned_when_nothing_can_be_written(path, monkeypatch):
    refuse_to_replace(monkeypatch, lambda target: target.startswith(str(path.parent)))
    with pytest.warns(RuntimeWarning, match="not in its checkpoint"):
        assert_same(play(path, 1000), play(None, 1000))


@pytest.fixture
def command(cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return lambda options: cli(f"simulate yacht --bot most_common --seed 1 {options}")


@pytest.mark.parametrize("save", ["c", "link"])
def test_saving_to_the_checkpoint_never_shortens_it(command, tmp_path, save):
    (tmp_path / "link").symlink_to("c")
    assert command(f"--games 3000 --checkpoint c --save {save}")[0] == 0
    status, _, error = command(f"--games 1000 --checkpoint c --save {save}")
    assert (status, ys.load("c").games) == (2, 3000)
    assert "holds a longer run, of 3,000 games" in error


def test_a_tilde_is_the_home_folder_in_every_option(command, tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    assert command("--games 10 --save=~/s --plot=~/p.png --checkpoint=~/c")[0] == 0
    assert {"s", "p.png", "c"} <= {path.name for path in home.iterdir()}
    assert "both be written" in command(f"--plot={home}/p.png --checkpoint=~/p.png")[2]
    assert "cannot write" in command("--checkpoint=~nobody-at-all/c")[2]


@pytest.mark.parametrize(("option", "status"), [("--save", 2), ("--checkpoint", 0)])
def test_the_figures_are_printed_when_a_file_fails(command, tmp_path, monkeypatch, option, status):
    refuse_to_replace(monkeypatch, lambda target: target.startswith(str(tmp_path)))
    ended, out, error = command(f"--games 10 {option} s")
    assert (ended, error.count("\n")) == (status, 1)
    assert error.startswith("yatzy-sim: cannot write")
    assert "most_common playing yacht" in out


def test_a_closed_pipe_loses_no_file(path):
    reader, writer = os.pipe()
    os.close(reader)
    line = "-u -m yatzy_sim simulate yacht --bot most_common --games 10 --save"
    arguments = [sys.executable, *line.split(), path]
    ended = subprocess.run(arguments, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ys.load(path).games, ended.stderr) == (10, b"")
