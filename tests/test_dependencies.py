"""What pip is allowed to install. `make test-oldest` shows that the lower bounds hold."""

import pytest
from lower_bounds import NEEDED, pinned
from packaging.requirements import Requirement

LINUX = {"sys_platform": "linux", "platform_machine": "x86_64"}
INTEL_MAC = {"sys_platform": "darwin", "platform_machine": "x86_64"}
ARM_MAC = {"sys_platform": "darwin", "platform_machine": "arm64"}


@pytest.mark.parametrize(
    ("name", "version", "platform", "allowed"),
    [
        ("pyarrow", "16.1", LINUX, False),  # cannot add metadata to a file that it is writing
        ("typer", "0.16", LINUX, False),  # lets missing arguments through with a new Click
        ("loky", "3.6", LINUX, False),  # always restarts a process that grows by 300 MB
        ("numba", "0.63", INTEL_MAC, False),  # has no wheel there
        ("numba", "0.62.1", INTEL_MAC, True),
        ("numba", "0.63", ARM_MAC, True),
        ("numba", "0.63", LINUX, True),
    ],
)
def test_releases_that_fail_are_ruled_out(name, version, platform, allowed):
    named = [r for r in map(Requirement, NEEDED) if r.name == name]
    applying = [r for r in named if r.marker is None or r.marker.evaluate(platform)]
    assert all(version in r.specifier for r in applying) == allowed


def test_every_dependency_has_a_lower_bound_to_test():
    pins = [Requirement(pinned(requirement)) for requirement in NEEDED]
    assert {r.name for r in pins if "==" in str(r.specifier)} == {r.name for r in pins}
