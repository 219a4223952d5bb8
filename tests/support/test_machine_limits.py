"""Memory limits and CPU quotas, read from mock control groups."""

import os

import pytest

import yatzy_sim as ys
from yatzy_sim.support.memory import usable_bytes
from yatzy_sim.support.threads import worker_count

V2 = "1 0 0:1 / {0}/v2 rw shared:4 - cgroup2 cgroup2 rw"
V1 = """1 0 0:1 TOP {0}/memory rw - cgroup cgroup rw,memory
2 0 0:2 TOP {0}/cpu rw - cgroup cgroup rw,cpu,cpuacct
3 0 0:3 TOP {0}/cpuset rw - cgroup cgroup rw,cpuset"""
UNLIMITED = "9223372036854771712"

# The process's groups, the mounts, and files that allow 4 MB and two and a half cores.
MACHINES = {
    "own group": (
        "0::/job/step",
        V2,
        {"v2/job/step/memory.max": "4000000", "v2/job/step/cpu.max": "250000 100000"},
    ),
    "groups above": (
        "0::/job/step",
        V2,
        {
            "v2/job/step/memory.max": "max",
            "v2/job/memory.max": "4000000",
            "v2/memory.max": "8000000",
            "v2/job/step/cpu.max": "800000 100000",
            "v2/job/cpu.max": "max 100000",
            "v2/cpu.max": "125000 50000",
            "v2/other/memory.max": "1",
        },
    ),
    "version 1 beside 2": (
        "4:memory:/slurm/job\n3:cpuset:/\n2:cpu,cpuacct:/a/b\n0::/",
        V1.replace("TOP", "/") + "\n" + V2,
        {
            "memory/slurm/job/memory.limit_in_bytes": UNLIMITED,
            "memory/slurm/memory.limit_in_bytes": "4000000",
            "cpu/a/b/cpu.cfs_quota_us": "-1",
            "cpu/a/b/cpu.cfs_period_us": "100000",
            "cpu/a/cpu.cfs_quota_us": "250000",
            "cpu/a/cpu.cfs_period_us": "100000",
        },
    ),
    "version 1 in a container": (
        "4:memory:/docker/c\n2:cpu,cpuacct:/docker/c/inner",
        V1.replace("TOP", "/docker/c"),
        {
            "memory/memory.limit_in_bytes": UNLIMITED,
            "memory/memory.stat": "cache 1\nhierarchical_memory_limit 4000000",
            "cpu/inner/cpu.cfs_quota_us": "250000",
            "cpu/inner/cpu.cfs_period_us": "100000",
        },
    ),
}


@pytest.fixture
def machine(tmp_path, monkeypatch):
    root = tmp_path / "a machine"
    monkeypatch.setattr("yatzy_sim.support.cgroups._PROCESS", root)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)

    def build(groups, mounts, files):
        mounts = mounts.format(str(root).replace("\\", "/").replace(" ", r"\040"))
        for name, text in {"cgroup": groups, "mountinfo": mounts, **files}.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(f"{text}\n".encode())

    return build


@pytest.mark.parametrize("layout", MACHINES.values(), ids=MACHINES)
def test_the_tightest_limit_counts(machine, layout):
    machine(*layout)
    assert (usable_bytes(), worker_count(), worker_count(5)) == (3_000_000, 3, 5)
    with pytest.raises(MemoryError, match="keep_games=False"):
        ys.simulate("yacht", "most_common", games=100_000)


def test_missing_or_unreadable_limits_are_no_limits(machine):
    whole = usable_bytes()
    assert worker_count() == 64
    machine("0::/job\nnonsense", V2, {"v2/job/memory.max": "?", "v2/cpu.max": "5 0"})
    assert (usable_bytes(), worker_count()) == (whole, 64)
