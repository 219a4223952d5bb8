import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from samples import SMALL, KeepHigh, MostCommon, Satisfied, assert_near, only

import yatzy_sim as ys

TINY = only("yacht", "sixes", "chance")


def exact_share(rules, a, b):
    mine, theirs = (
        ys.evaluate(rules, bot).distribution.pmf.reindex(range(2000), fill_value=0)
        for bot in (a, b)
    )
    return mine @ (theirs.cumsum() - theirs / 2)


@pytest.mark.parametrize("bot", ["greedy", "random", "to_win", Satisfied])
def test_a_bot_against_itself_has_exactly_one_half(bot):
    duel = ys.duel(SMALL, bot, bot, games=500, seed=1)
    assert (duel.share, duel.share.low, duel.share.high) == (0.5, 0.5, 0.5)
    assert (duel.margin, duel.margin.low, duel.margin.high) == (0, 0, 0)
    assert (duel.table["share_low"] < duel.table["share_high"]).all()


@pytest.mark.parametrize("games", [1, 2, 300])
@pytest.mark.parametrize("pair", [(MostCommon, Satisfied(999)), ("optimal", "random")])
def test_no_other_figure_looks_exact(pair, games):
    duel = ys.duel(SMALL, *pair, games=games, seed=1)
    assert 0 <= duel.share.low <= duel.share <= duel.share.high <= 1
    for figure in (duel.share, duel.margin):
        assert figure.low < figure.high
    for name in ("share", "win_rate", "tie_rate", "mean", "margin"):
        assert (duel.table[f"{name}_low"] < duel.table[f"{name}_high"]).all()
    assert "against" in duel.plot().get_title()


def test_the_interval_is_that_of_the_pairs():
    finals = {}

    class Recording(KeepHigh):
        def choose(self, turn):
            boxes = super().choose(turn)
            if len(turn) == 400 and turn.number == 1:
                points = turn.points[np.arange(400), boxes]
                finals.setdefault((self.lowest, turn.seat), turn.total + points)
            return boxes

    duel = ys.duel(TINY, Recording(4), Recording(6), games=400, seed=1, workers=1)
    margins = np.array([finals[4, seat] - finals[6, 1 - seat] for seat in (0, 1)])
    shares = (np.sign(margins) + 1) / 2
    assert duel.table["share"].tolist() == pytest.approx(shares.mean(axis=1))
    for figure, values in ((duel.share, shares), (duel.margin, margins)):
        assert figure == pytest.approx(values.mean())
        assert figure.stderr == pytest.approx(values.mean(axis=0).std(ddof=1) / math.sqrt(400))


@pytest.mark.parametrize("rules", [SMALL, only("generala", "ones", "sixes", "yatzy")])
def test_it_is_two_matches_on_one_seed(rules):
    table = ys.duel(rules, "most_common", "optimal", games=20_000, seed=1).table
    shared = table.columns.drop(["share", "share_low", "share_high"])
    for seat, bots in ((1, ["most_common", "optimal"]), (2, ["optimal", "most_common"])):
        match = ys.match(rules, bots, games=20_000, seed=1).table
        assert table.loc[seat, shared].tolist() == match.loc[seat, shared].tolist()


def test_the_share_agrees_with_exact_distributions():
    duel = ys.duel(SMALL, "greedy", "optimal", games=50_000, seed=1)
    assert_near(duel.share, exact_share(SMALL, "greedy", "optimal"))
    assert_near(duel.margin, ys.evaluate(SMALL, "greedy").mean - ys.solve(SMALL).expected_score)


@pytest.mark.more
def test_intervals_cover_the_exact_share_about_95_times_in_100():
    pair = KeepHigh(4), KeepHigh(6)
    exact = exact_share(TINY, *pair)
    shares = [ys.duel(TINY, *pair, games=200, seed=seed).share for seed in range(300)]
    # 285 are expected, and this is three standard deviations either way.
    assert 274 <= sum(share.low <= exact <= share.high for share in shares) <= 296


def test_the_split_changes_nothing():
    def play(**options):
        duel = ys.duel(SMALL, "to_win", "random", games=9000, seed=1, **options)
        return repr(duel), duel.share.stderr, duel.table.to_dict()

    with ThreadPoolExecutor(2) as executor:
        assert play(workers=1) == play(workers=3) == play(executor=executor)
