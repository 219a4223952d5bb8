import multiprocessing
import os
import traceback
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from samples import SMALL, KeepHigh, MostCommon, assert_same, cases, run_python

import yatzy_sim as ys


@pytest.fixture(scope="module")
def client():
    from distributed import Client, LocalCluster

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, processes=True, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(
    scope="module", params=cases(["threads", "processes", "dask"], quick=["threads", "processes"])
)
def executor(request):
    if request.param == "dask":
        yield request.getfixturevalue("client")
    elif request.param == "threads":
        with ThreadPoolExecutor(3) as pool:
            yield pool
    else:
        with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
            yield pool


@pytest.mark.parametrize("bot", ["random", "optimal"])
def test_simulate_is_the_same_everywhere(executor, bot):
    rules = SMALL.with_box("low", lambda dice: 30 - sum(dice))
    there = ys.simulate(rules, bot, games=100_000, seed=1, executor=executor)
    here = ys.simulate(rules, bot, games=100_000, seed=1, workers=1)
    assert_same(there, here)
    assert there.to_frame().equals(here.to_frame())


@pytest.mark.parametrize(
    "study",
    [
        lambda **o: ys.compare(SMALL, ["greedy", KeepHigh], **o).table,
        lambda **o: ys.match(SMALL, ["greedy", KeepHigh], **o).table,
        lambda **o: ys.round_robin(SMALL, ["greedy", KeepHigh], **o).table,
        lambda **o: ys.sweep(SMALL, KeepHigh, {"lowest": [3, 5], "rolls": [2, 3]}, **o),
        lambda **o: ys.tune(SMALL, KeepHigh, {"lowest": (1, 6)}, budget=10, **o).history,
    ],
    ids=["compare", "match", "round_robin", "sweep", "tune"],
)
def test_studies_are_the_same_everywhere(executor, study):
    assert study(games=6000, seed=1, executor=executor).equals(study(games=6000, seed=1))


def test_a_bots_error_arrives_with_its_traceback(executor):
    class Faulty(MostCommon):
        def choose(self, turn):
            return {}["nothing here"]

    errors = []
    for where in (executor, None):
        with pytest.raises(ys.YatzyError, match="Faulty.choose raised KeyError") as caught:
            ys.simulate(SMALL, Faulty, games=9000, seed=1, executor=where)
        assert 'return {}["nothing here"]' in "".join(traceback.format_exception(caught.value))
        errors.append(str(caught.value))
    assert errors[0] == errors[1]


def test_a_bots_tables_are_unpacked_once_a_worker(executor, tmp_path):
    log = tmp_path / "arrivals"
    log.touch()

    def arrive():
        with log.open("a") as file:
            file.write(f"{os.getpid()}\n")

    class Table:
        def __reduce__(self):
            return arrive, ()

        def __deepcopy__(self, memo):
            return self

    class Heavy(MostCommon):
        def prepare(self, rules):
            self.table = Table()

    ys.simulate(SMALL, Heavy, games=300_000, seed=1, executor=executor)
    arrivals = log.read_text().split()
    assert len(arrivals) == len(set(arrivals))
    assert arrivals or isinstance(executor, ThreadPoolExecutor)


@pytest.mark.more
def test_a_bot_from_a_notebook_and_the_command_line_reach_dask(client, tmp_path):
    bot = """
FACE = 5
class Mine(ys.Bot):
    def keep(self, turn): return turn.dice == FACE
    def choose(self, turn): return turn.legal.argmax(axis=1)
"""
    (tmp_path / "mine.py").write_text("import yatzy_sim as ys" + bot)
    address = client.scheduler.address
    arguments = ["simulate", "yacht", "--bot", f"{tmp_path}/mine.py:Mine", "--games", "9000"]
    lines = run_python(f"""
import sys, distributed, yatzy_sim as ys, yatzy_sim.cli
{bot}
print(ys.simulate("yacht", Mine, games=9000, seed=1).mean)
with distributed.Client({address!r}) as client:
    print(ys.simulate("yacht", Mine, games=9000, seed=1, executor=client).mean)
sys.argv[1:] = {[*arguments, "--seed", "1", "--scheduler", address]!r}
yatzy_sim.cli.main()
""").splitlines()
    assert lines[0] == lines[1]
    assert lines[3].endswith(lines[0])


@pytest.mark.more
def test_losing_a_worker_half_way_changes_nothing(client, tmp_path):
    parent, marker = os.getpid(), tmp_path / "died"

    class Fatal(MostCommon):
        def choose(self, turn):
            late = turn._decision.state.games[0] > 200_000
            if late and os.getpid() != parent and not marker.exists():
                marker.touch()
                os._exit(1)
            return super().choose(turn)

    there = ys.simulate(SMALL, Fatal, games=2_000_000, seed=1, executor=client)
    assert marker.exists()
    here = ys.simulate(SMALL, Fatal, games=2_000_000, seed=1)
    assert_same(there, here)
    assert (there.scores == here.scores).all()
