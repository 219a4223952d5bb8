"""Tables of play in Parquet files."""

import duckdb
import pandas as pd
import pyarrow.parquet as pq
import pytest
from samples import SMALL, MostCommon, Satisfied, only

import yatzy_sim as ys
from yatzy_sim.results.tables import building


@pytest.fixture
def result(monkeypatch):
    monkeypatch.setattr(building, "_BYTES_A_PIECE", 50_000)
    return ys.simulate(SMALL, Satisfied, games=500, seed=1)


@pytest.mark.parametrize("priced", [False, True])
def test_pandas_reads_the_same_frame_with_its_categories(result, priced, tmp_path):
    path = tmp_path / "table.parquet"
    assert result.turns(priced=priced, path=str(path)) == path
    assert pq.ParquetFile(path).num_row_groups > 1
    pd.testing.assert_frame_equal(pd.read_parquet(path), result.turns(priced=priced))
    flat = result.decisions(flat=True, priced=priced)
    pd.testing.assert_frame_equal(pd.read_parquet(result.decisions(priced=priced, path=path)), flat)


def test_categories_that_never_came_up_survive_too(tmp_path):
    result = ys.simulate(only("yams", "ones", "chance", "yatzy"), MostCommon, games=1, seed=1)
    read = pd.read_parquet(result.turns(path=tmp_path / "turns.parquet"))
    pd.testing.assert_frame_equal(read, result.turns())


def test_duckdb_reads_both_tables(result, tmp_path):
    turns = duckdb.read_parquet(str(result.turns(path=tmp_path / "turns.parquet")))
    found = turns.aggregate("box, avg(points)").fetchall()
    assert dict(found) == pytest.approx(result.boxes["mean"].to_dict())
    decisions = duckdb.read_parquet(str(result.decisions(path=tmp_path / "decisions.parquet")))
    assert decisions.aggregate("count(box), count(points)").fetchall() == [(3000, 3000)]


def test_a_full_start_card_gives_a_file_without_rows(tmp_path):
    result = ys.simulate(SMALL, "random", games=2, start=dict.fromkeys(SMALL.box_names, 0))
    read = pd.read_parquet(result.turns(path=tmp_path / "turns.parquet"))
    assert read.empty and list(read) == list(result.turns())


def test_a_table_replaces_only_a_table(result, tmp_path):
    own, saved, table = (tmp_path / f"{name}.parquet" for name in ("own", "saved", "table"))
    result.turns().assign(note=1).to_parquet(own)
    result.save(saved)
    result.turns(path=table)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for path, held in {own: "something other than a table", saved: "results, not a table"}.items():
        with pytest.raises(ys.YatzyError, match=held):
            result.turns(path=path)
    with pytest.raises(ys.YatzyError, match="a table of play, not results"):
        result.save(table)
    with pytest.raises(ys.YatzyError, match="table"):
        ys.simulate(SMALL, Satisfied, games=10, checkpoint=table)
    with pytest.raises(ys.YatzyError, match=r"pandas\.read_parquet"):
        ys.load(table)
    with pytest.raises(ys.YatzyError, match="flat=False"):
        result.decisions(flat=False, path=table)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_leaves_the_earlier_file_and_no_other(result, workers, tmp_path, monkeypatch):
    path = result.turns(3, path=tmp_path / "turns.parquet")
    before, write, written = path.read_bytes(), pq.ParquetWriter.write_table, []

    def interrupted(writer, table):
        if written:
            raise KeyboardInterrupt
        written.append(write(writer, table))

    monkeypatch.setattr(pq.ParquetWriter, "write_table", interrupted)
    with pytest.raises(KeyboardInterrupt):
        result.turns(path=path, workers=workers)
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == before


def test_a_table_shows_its_progress(result, capsys):
    result.turns(progress=True)
    assert f"turns of {result.label}: 100%" in capsys.readouterr().err


def test_the_command_line_writes_both_tables(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    line = "simulate poker_dice --bot greedy --games 40 --seed 1 --checkpoint run.parquet --json"
    result = ys.simulate("poker_dice", "greedy", games=40, seed=1)
    for more in ("", "--priced --judge greedy"):  # the second run finds its games in the checkpoint
        assert cli(f"{line} --turns t.parquet --decisions d.parquet {more}")[0] == 0
        options = {"priced": True, "judge": "greedy"} if more else {}
        pd.testing.assert_frame_equal(pd.read_parquet("t.parquet"), result.turns(**options))
        assert pd.read_parquet("d.parquet").equals(result.decisions(flat=True, **options))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--turns a --decisions a", "the turns and the decisions cannot both"),
        ("--turns a --save a", "the results and the turns cannot both"),
        ("--decisions notes.txt", "something other than a table"),
        ("--priced", "without --turns or --decisions"),
        ("--turns a --judge par", "without --priced"),
        ("--turns a --priced --judge random", "cannot be the judge"),
    ],
)
def test_the_command_line_refuses_before_it_plays(options, message, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    status, output, error = cli(f"simulate yacht --bot greedy --games 1e11 {options}")
    assert (status, output) == (2, "") and message in error
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
