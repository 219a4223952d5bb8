"""One row in the table of settings is all that a new setting needs."""

import json

import pyarrow.parquet as pq
import pytest
from samples import ROOT, run_python

import yatzy_sim as ys
from yatzy_sim.rules.ruleset import rules_to_data

OLD_FILES = ROOT / "tests/data/format1"
# Imports the package as if settings.py had one more row.
WITH_A_NEW_ROW = f"""
    from importlib.machinery import SourceFileLoader

    def get_code(loader, name, unchanged=SourceFileLoader.get_code):
        if name != "yatzy_sim.rules.settings":
            return unchanged(loader, name)
        row = "    sudden_death: bool = _row(False, flag)\\n"
        source = loader.get_source(name).replace("    served_wins:", row + "    served_wins:")
        return compile(source, loader.path, "exec")

    SourceFileLoader.get_code = get_code
    OLD_FILE = {str(OLD_FILES / "tallied.parquet")!r}
"""
USES_OF_IT = """
    import os, pathlib, pickle, pytest
    import yatzy_sim as ys
    from yatzy_sim.real_games.adviser.game_file import _digest
    from yatzy_sim.solver import table_cache

    folder = pathlib.Path(os.environ["YATZY_SIM_CACHE"])
    plain = ys.variant("poker_dice")
    changed = plain.replace(sudden_death=True)
    assert (plain.sudden_death, changed.sudden_death) == (False, True)
    assert pickle.loads(pickle.dumps(changed)) == changed != plain
    assert changed.replace(sudden_death=False) == plain
    with pytest.raises(ys.YatzyError, match="sudden_death must be True or False"):
        plain.replace(sudden_death=3)

    (folder / "house.toml").write_text('base = "poker_dice"\\nsudden_death = "yes"')
    assert ys.variant(folder / "house.toml") == changed

    table_cache._SMALLEST_FILE_BYTES = 0
    ys.solve(plain), ys.solve(changed)
    assert len(list(folder.glob("*.table"))) == 2

    swept = ys.sweep(plain, "random", {"sudden_death": [False, True]}, games=10, seed=1)
    assert swept["sudden_death"].tolist() == [False, True]

    ys.simulate(changed, "random", games=10, seed=1).save(folder / "new.parquet")
    assert ys.load(folder / "new.parquet").rules.sudden_death is True
    assert ys.load(OLD_FILE).rules.sudden_death is False

    # The adviser's files hold these hashes, and must open after a setting is added.
    pinned = {"yahtzee": "093370ae", "generala_double": "1cd1a1ad", "yams": "04031bf6"}
    assert {name: _digest(ys.variant(name)) for name in pinned} == pinned
    assert _digest(changed) != _digest(plain) == "ee4b80e7"
"""


def test_a_new_row_reaches_everything(tmp_path):
    run_python(WITH_A_NEW_ROW + USES_OF_IT, YATZY_SIM_CACHE=str(tmp_path))


@pytest.mark.parametrize("kind", ["exact", "kept", "tallied"])
def test_rules_of_format_1_are_saved_again_whole(kind):
    path = OLD_FILES / f"{kind}.parquet"
    stored = json.loads(pq.read_metadata(path).metadata[b"yatzy_sim"])["rules"]
    again = json.loads(json.dumps(rules_to_data(ys.load(path).rules)))
    assert {key: again[key] for key in stored} == stored
