"""Memory limits and CPU quotas, read from mock control groups."""

import psutil
import pytest

import yatzy_sim as ys
from yatzy_sim.support import control_groups, memory, threads

UNLIMITED = "9223372036854771712"

# The process's groups, and files under /sys/fs/cgroup that allow 4 MB.
MACHINES = {
    "own group": ("0::/job/step", {"job/step/memory.max": "4000000"}),
    "groups above": (
        "0::/job/step",
        {
            "job/step/memory.max": "max",
            "job/memory.max": "4000000",
            "memory.max": "8000000",
            "other/memory.max": "1",
        },
    ),
    "version 1 beside 2": (
        "4:memory:/slurm/job\n3:cpuset:/\n2:cpu,cpuacct:/a/b\n0::/",
        {
            "memory/slurm/job/memory.limit_in_bytes": UNLIMITED,
            "memory/slurm/memory.limit_in_bytes": "4000000",
        },
    ),
    "a container that sees only its own group": (
        "4:memory:/docker/c",
        {"memory/memory.limit_in_bytes": "4000000"},
    ),
}


def mock_machine(root, groups, files):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in {"proc/self/cgroup": groups, **files}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{text}\n")
    return root


def machine_bytes(root, groups, files):
    return memory._machine_bytes(mock_machine(root, groups, files))


@pytest.mark.parametrize("machine", MACHINES.values(), ids=MACHINES)
def test_the_tightest_limit_counts(machine, tmp_path, monkeypatch):
    found = machine_bytes(tmp_path, *machine)
    assert found == 4_000_000
    monkeypatch.setattr(memory, "_machine_bytes", lambda: found)
    with pytest.raises(MemoryError, match="keep_games=False"):
        ys.simulate("yacht", "most_common", games=100_000)


def test_missing_or_unreadable_limits_are_no_limits(tmp_path):
    unreadable = machine_bytes(tmp_path, "0::/job\nnonsense", {"job/memory.max": "?"})
    assert unreadable == memory._machine_bytes(tmp_path / "none") == psutil.virtual_memory().total


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "250000 100000"}, 3),
        ("0::/a/b", {"a/b/cpu.max": "5000 10000", "a/cpu.max": "400000 100000"}, 1),
        ("0::/a", {"a/cpu.max": "max 100000", "other/cpu.max": "1 1"}, 16),
        ("2:cpu,cpuacct:/a", {"cpu/a/cpu.cfs_quota_us": 200, "cpu/a/cpu.cfs_period_us": 100}, 2),
        ("2:cpu,cpuacct:/a", {"cpu/a/cpu.cfs_quota_us": -1, "cpu/a/cpu.cfs_period_us": 100}, 16),
        ("3:cpuset:/a", {"cpu/a/cpu.cfs_quota_us": 200, "cpu/a/cpu.cfs_period_us": 100}, 16),
    ],
)
def test_the_tightest_cpu_quota_sets_the_workers(groups, files, cores, tmp_path, monkeypatch):
    root = mock_machine(tmp_path, groups, files)
    monkeypatch.setattr("loky.cpu_count", lambda: 16)
    monkeypatch.setattr(threads, "cpu_quotas", lambda: control_groups.cpu_quotas(root))
    assert threads.worker_count() == cores
