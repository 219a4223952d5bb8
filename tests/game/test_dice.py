"""The dice are fair, independent, and the same in every release."""

import numpy as np
import pytest
from referee import throws
from samples import LOWEST_P, MostCommon
from scipy import stats

import yatzy_sim as ys
from yatzy_sim.dice import DiceSet, throw
from yatzy_sim.game.dice_source import DiceSource, draw
from yatzy_sim.support.hashing import stream

GAMES = 60_000


def drawn(seed=1, player=0, turn=0, roll=0):
    """The 64 bits behind one throw in each game."""
    games_key, roll_keys = DiceSource(seed, player).all_keys(ys.variant("yatzy"))
    return draw(stream(games_key, np.arange(GAMES)), roll_keys[turn, roll])


def dice_of(bits):
    """The five dice in the order drawn, from 0."""
    ways = (bits >> np.uint64(16)) * np.uint64(6**5) >> np.uint64(48)
    return np.array(np.unravel_index(ways.astype(np.int64), [6] * 5)).T


@pytest.mark.parametrize("moment", [{}, {"turn": 14, "roll": 2}, {"seed": 0, "player": 9}])
def test_all_7776_throws_are_equally_likely(moment):
    counts = np.bincount(dice_of(drawn(**moment)) @ 6 ** np.arange(5), minlength=7776)
    assert LOWEST_P < stats.chisquare(counts).pvalue < 1 - LOWEST_P


@pytest.mark.parametrize(
    "other",
    [
        lambda: np.roll(drawn(), 1),
        lambda: np.roll(drawn(), 4096),
        lambda: drawn(turn=1),
        lambda: drawn(roll=1),
        lambda: drawn(player=1),
        lambda: drawn(seed=2),
        lambda: np.roll(drawn(seed=2), 1),
        lambda: np.roll(drawn(seed=0), -1),
    ],
)
def test_neighbours_are_independent(other):
    a, b = dice_of(drawn()), dice_of(other())
    for dice in ([0, 1], [3, 4]):
        pairs = stats.contingency.crosstab(a[:, dice] @ [6, 1], b[:, dice] @ [6, 1]).count
        assert stats.chi2_contingency(pairs).pvalue > LOWEST_P


def test_a_reroll_takes_the_first_dice_drawn():
    bits, holds = drawn()[:462], DiceSet().holds
    for number, (hold, word, dice) in enumerate(zip(holds, bits, dice_of(bits) + 1, strict=True)):
        roll = DiceSet().rolls[throw(DiceSet().tables, number, word)]
        assert roll == tuple(sorted([*hold, *dice[: 5 - len(hold)]]))


def test_the_engine_throws_those_dice():
    class KeepNothing(ys.Bot):
        def keep(self, turn):
            return turn.dice > 6

        def choose(self, turn):
            return turn.legal.argmax(axis=1)

    steps = ys.simulate("yacht", KeepNothing(), games=50, seed=1).decisions(50)
    for (turn, rolls_left), rows in steps.groupby(["turn", "rolls_left"]):
        expected = np.sort(dice_of(drawn(turn=turn - 1, roll=2 - rolls_left))[:50] + 1)
        assert rows["dice"].tolist() == list(map(tuple, expected))


@pytest.mark.parametrize("dice", [5, 6])
def test_chances_of_rolls(dice):
    chances = zip(DiceSet(dice).rolls, DiceSet(dice).tables.chance, strict=True)
    assert dict(chances) == throws((), dice)


def test_a_bots_own_numbers_are_uniform_and_unrelated_to_the_dice():
    numbers = DiceSource(1).uniforms(np.arange(GAMES), 0, 2, 0, 2)
    assert stats.kstest(numbers.ravel(), "uniform").pvalue > LOWEST_P
    later = DiceSource(1).uniforms(np.arange(GAMES), 0, 1, 0, 1)[:, 0]
    for other in (numbers[:, 1], later, dice_of(drawn())[:, 0], dice_of(drawn(roll=1))[:, 0]):
        assert stats.pearsonr(numbers[:, 0], other).pvalue > LOWEST_P


def test_published_seeds_keep_their_dice():
    """Never change these values: users have published the seeds."""
    steps = ys.simulate("yatzy", MostCommon, games=1, seed=1).decisions([0])
    assert steps["dice"].tolist()[:3] == [(1, 1, 2, 3, 4), (1, 1, 2, 2, 6), (1, 2, 2, 4, 6)]
    assert ys.simulate("yatzy", MostCommon, games=5, seed=2026).scores.tolist() == [
        119,
        99,
        124,
        165,
        102,
    ]
    assert ys.simulate("maxi_yatzy", MostCommon, games=3, seed=0).scores.tolist() == [434, 228, 160]
    assert ys.match("yacht", [MostCommon] * 3, games=1, seed=7).table["mean"].tolist() == [
        66,
        142,
        139,
    ]
    assert DiceSource(1).uniforms(np.array([10**11]), 3, 1, 0, 1).item() == 0.7814916598561285


@pytest.mark.parametrize(
    "written",
    ["⚃⚂⚅⚅⚅", "⚃ ⚂ ⚅ ⚅ ⚅", "⚃\ufe0f⚂\ufe0f⚅6⚅", "4-3-6-6-6", "4 – 3 – 6 – 6 – 6", "43-666"],
)
def test_dice_as_people_write_them(written):
    assert ys.Card("yatzy").options(written) == ys.Card("yatzy").options([3, 4, 6, 6, 6])


@pytest.mark.parametrize("written", ["-43666", "43666-", "4--3666", "4-3-6-6-7", "🎲3666"])
def test_what_is_not_dice_is_refused(written):
    with pytest.raises(ys.YatzyError, match="1 to 6"):
        ys.Card("yatzy").options(written)
