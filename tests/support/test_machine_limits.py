"""Memory limits, read from mock control groups."""

import psutil
import pytest

import yatzy_sim as ys
from yatzy_sim.support import memory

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


def machine_bytes(root, groups, files):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in {"proc/self/cgroup": groups, **files}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{text}\n")
    return memory._machine_bytes(root)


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
