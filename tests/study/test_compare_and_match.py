import math

import numpy as np
import pytest
from samples import SMALL, MostCommon, Satisfied, assert_near, assert_same

import yatzy_sim as ys


class Untouchable(ys.Bot):
    def prepare(self, rules):
        pytest.fail("the mistake should have been found first")


def test_differences_are_paired_game_by_game():
    bots = {"plain": MostCommon(), "greedy": "greedy"}
    comparison = ys.compare(SMALL, bots, games=50_000, seed=1)
    a, b = (ys.simulate(SMALL, bot, games=50_000, seed=1) for bot in bots.values())
    gaps, difference = a.scores - b.scores, comparison.difference("plain", "greedy")
    assert difference == pytest.approx(gaps.mean())
    assert difference.stderr == pytest.approx(gaps.std(ddof=1) / math.sqrt(50_000))
    assert_same(comparison.results["greedy"], b)
    table = comparison.table
    assert table["behind_best"].tolist() == [-difference, 0]
    assert not table["within_noise"].any()
    assert np.allclose(table["mean"] + table["below_optimum"], ys.solve(SMALL).expected_score)


def test_a_bot_differs_from_itself_by_exactly_nothing():
    comparison = ys.compare(SMALL, ["random"] * 3, games=1000, seed=1)
    assert list(comparison.table.index) == ["random", "random #2", "random #3"]
    difference = comparison.difference("random", "random #2")
    assert (difference, difference.low, difference.high) == (0, 0, 0)
    assert comparison.table["within_noise"].all()
    assert "within noise" in repr(comparison)
    with pytest.raises(ys.YatzyError, match="Did you mean 'random'"):
        comparison.difference("randon", "random")


def exact_win_rates(rules, bots):
    pmfs = [ys.evaluate(rules, bot).distribution.pmf for bot in bots]
    pmfs = np.array([pmf.reindex(range(2000), fill_value=0) for pmf in pmfs])
    below = pmfs.cumsum(axis=1) - pmfs
    return [pmf @ np.delete(below, seat, axis=0).prod(axis=0) for seat, pmf in enumerate(pmfs)]


@pytest.mark.parametrize(
    "bots",
    [["greedy", "optimal"], [MostCommon(), "optimal", Satisfied()], ["greedy"] * 10],
    ids=len,
)
def test_matches_agree_with_exact_distributions(bots):
    match, exact = ys.match(SMALL, bots, games=100_000, seed=1), exact_win_rates(SMALL, bots)
    for rate, truth in zip(
        [*match.win_rates, match.tie_rate], [*exact, 1 - sum(exact)], strict=True
    ):
        assert_near(rate, truth)
    assert match.table["win_rate"].tolist() == match.win_rates


@pytest.mark.more
def test_optimal_yahtzee_against_itself():
    rules = ys.variant("yahtzee").replace(joker="free")
    match = ys.match(rules, ["optimal", "optimal"], games=400_000, seed=1)
    for rate, published in zip(
        [*match.win_rates, match.tie_rate], (0.4966, 0.4966, 0.0068), strict=True
    ):
        assert_near(rate, published)
    table = match.table
    assert table.loc[1, "margin"] == pytest.approx(table.loc[1, "mean"] - table.loc[2, "mean"])


def test_players_see_the_totals_as_they_stand():
    seen = {}

    class Watching(MostCommon):
        seat: int

        def choose(self, turn):
            seen.setdefault((turn.number, self.seat), (turn.total, turn.opponent_totals))
            return super().choose(turn)

    ys.match(SMALL, [Watching(seat) for seat in range(3)], games=50, seed=1, workers=1)
    assert (seen[2, 1][1] == np.array([seen[3, 0][0], seen[2, 2][0]]).T).all()


def test_a_served_generala_wins_at_once_for_whoever_throws_it_first():
    class Hopeless(ys.Bot):
        def keep(self, turn):
            return turn.dice == 1

        def choose(self, turn):
            return np.where(turn.legal, turn.points, 99).argmin(axis=1)

    p, games = 1 / 1296, 200_000
    first = sum(p * (1 - p) ** (2 * turn) for turn in range(10))
    match = ys.match("generala", [Hopeless, "optimal"], games=games, seed=1)
    plain = ys.variant("generala").replace(served_wins=False)
    assert ys.match(plain, [Hopeless, "optimal"], games=games, seed=1).win_rates[0] < 1e-4
    assert_near(match.win_rates[0], first)


def test_a_round_robin_agrees_with_exact_distributions():
    bots = ["most_common", "greedy", "optimal"]
    tournament = ys.round_robin(SMALL, bots, games=20_000, seed=1)
    for a, b in (("most_common", "optimal"), ("optimal", "greedy")):
        assert_near(tournament.win_rate(a, b), exact_win_rates(SMALL, [a, b])[0])
        assert tournament.table.loc[a, b] == tournament.win_rate(a, b)


@pytest.mark.parametrize(
    ("call", "bots", "message"),
    [
        (ys.compare, [], "got none"),
        (ys.compare, "greedy", "list of bots"),
        (ys.compare, [Untouchable, "gredy"], "Did you mean 'greedy'"),
        (ys.match, [Untouchable], "2 to 10 bots, but got 1"),
        (ys.match, [Untouchable] * 11, "2 to 10 bots, but got 11"),
        (ys.round_robin, [Untouchable], "but got 1"),
    ],
)
def test_bad_line_ups(call, bots, message):
    with pytest.raises(ys.YatzyError, match=message):
        call(SMALL, bots)
