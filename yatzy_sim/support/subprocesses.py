"""Start another Python that finds the same modules as this one."""

import os
from collections.abc import Iterable


def environment_with(path: Iterable[str]) -> dict[str, str]:
    """Our environment variables, for a process whose `sys.path` is to begin with `path`."""
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, path))}
