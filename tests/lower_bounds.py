"""Print what the package and its extras `dask` and `rl` need, each pinned to its lower bound."""

import tomllib
from pathlib import Path

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))[
    "project"
]
EXTRAS = PROJECT["optional-dependencies"]
NEEDED = [*PROJECT["dependencies"], *EXTRAS["dask"], *EXTRAS["rl"]]


def pinned(requirement):
    versions, semicolon, marker = requirement.partition(";")
    return versions.replace(">=", "==") + semicolon + marker


if __name__ == "__main__":
    print(*map(pinned, NEEDED), sep="\n")
