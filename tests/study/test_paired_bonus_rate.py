"""`comparison.difference(a, b, value="bonus_rate")`."""

import pytest
from samples import ROOT, SMALL, KeepHigh, MostCommon, cases, only

import yatzy_sim as ys

BOTS = {"common": MostCommon(), "high": KeepHigh(4), "copy": MostCommon()}
COLUMNS = only("triple_yahtzee", "fours", "sixes", "chance", bonus_threshold=22)


@pytest.mark.parametrize("rules", cases({"plain": SMALL, "columns": COLUMNS}, quick=["plain"]))
def test_it_is_the_mean_of_the_differences_game_by_game(rules, tmp_path):
    def share_won(bot):
        cards = ys.simulate(rules, bot, games=3000, seed=1).to_frame()
        bonuses = [f"{column.name}.upper_bonus" for column in rules.columns] or ["upper_bonus"]
        return (cards[bonuses] > 0).mean(axis="columns")

    gaps = share_won(BOTS["common"]) - share_won(BOTS["high"])
    played = ys.compare(rules, BOTS, games=3000, seed=1)
    played.save(tmp_path / "both.parquet")
    for comparison in (played, ys.load(tmp_path / "both.parquet")):
        found = comparison.difference("common", "high", value="bonus_rate")
        rates = comparison.table.bonus_rate
        assert found == pytest.approx(gaps.mean()) == rates["common"] - rates["high"]
        assert found.stderr == pytest.approx(gaps.sem())
        assert found.high - found == pytest.approx(1.96 * gaps.sem(), rel=0.05)
        same = comparison.difference("common", "copy", value="bonus_rate")
        assert same.low == same.high == 0


def test_other_bots_that_never_differed_may_still_differ():
    rules = SMALL.replace(bonus_threshold=55)
    comparison = ys.compare(rules, BOTS, games=100, seed=1)
    found = comparison.difference("common", "high", value="bonus_rate")
    assert found == 0 and found.low < -0.03 and found.high > 0.03


def test_an_older_file_says_that_it_cannot_tell():
    comparison = ys.load(ROOT / "tests/data/format1/comparison.parquet")
    a, b, *_ = comparison.results
    with pytest.raises(ys.YatzyError, match=f"older file.*seed={comparison.seed}"):
        comparison.difference(a, b, value="bonus_rate")


def test_a_value_that_is_not_there_is_refused():
    comparison = ys.compare(only("yacht", "chance"), BOTS, games=10)
    with pytest.raises(ys.YatzyError, match="no upper bonus"):
        comparison.difference("common", "high", value="bonus_rate")
    with pytest.raises(ys.YatzyError, match="Choose from: mean, bonus_rate"):
        comparison.difference("common", "high", value="median")
