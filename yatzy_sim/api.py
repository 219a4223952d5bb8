"""`load`, which must know every kind of thing that can be saved."""

from typing import Any

from yatzy_sim.results.result import Result
from yatzy_sim.results.storage import reading
from yatzy_sim.study.compare import Comparison
from yatzy_sim.study.match import Match
from yatzy_sim.support.files import PathLike

_KINDS: dict[str, Any] = {"result": Result, "comparison": Comparison, "match": Match}


def load(path: PathLike) -> Any:
    """The `Result`, `Comparison` or `Match` that `save` wrote. No code in a file is ever run."""
    with reading(path) as file:
        return _KINDS[file.kind]._from_file(file)
