"""Print what the package and its `dask` extra need, each pinned to its lower bound, for pip."""

import tomllib
from pathlib import Path

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))[
    "project"
]
NEEDED = [*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["dask"]]


def pinned(requirement):
    versions, semicolon, marker = requirement.partition(";")
    return versions.replace(">=", "==") + semicolon + marker


if __name__ == "__main__":
    print(*map(pinned, NEEDED), sep="\n")
