import numpy as np
import pytest
from samples import SMALL, KeepHigh, MostCommon, assert_near, only

import yatzy_sim as ys
from yatzy_sim.rules.settings import PLAY_DEFAULTS

CHANCE = only("yacht", "chance")


class Bars(MostCommon):
    """For chance alone it is best to keep fives and sixes first, and then fours too."""

    first: float = 1.5
    second: float = 5.5

    def keep(self, turn):
        return turn.dice > (self.first if turn.rolls_left == 2 else self.second)


def test_a_sweep_is_one_simulation_a_row():
    frame = ys.sweep(SMALL, KeepHigh, {"lowest": range(4, 7), "rolls": [2, 3]}, games=2000)
    assert frame[["lowest", "rolls"]].to_numpy().tolist()[:3] == [[4, 2], [4, 3], [5, 2]]
    for row in frame.itertuples():
        rules, bot = SMALL.replace(rolls=row.rolls), KeepHigh(row.lowest)
        result = ys.simulate(rules, bot, games=2000, seed=frame.attrs["seed"])
        assert (row.mean, row.mean_low) == (result.mean, result.mean.low)
        assert row.bonus_rate == result.bonus_rate


@pytest.mark.parametrize("bot", ["optimal", KeepHigh(5)], ids=["optimal", "own"])
@pytest.mark.parametrize("saved_rolls", [0, 2])
def test_an_exact_sweep_is_one_evaluation_a_row(bot, saved_rolls):
    rules = SMALL.replace(saved_rolls=saved_rolls)
    grid = {"bonus_threshold": [0, SMALL.bonus_threshold, 200], "bonus_points": [0, 30]}
    frame = ys.sweep(rules, bot, grid, exact=True)
    assert (frame.attrs["games"], frame.attrs["seed"]) == (None, None)
    for row in frame.to_dict("records"):
        changed = rules.replace(**{name: row.pop(name) for name in grid})
        assert row == pytest.approx(ys.evaluate(changed, bot).summary().to_dict(), nan_ok=True)


@pytest.mark.parametrize("option", [{"games": 100_000}, {"seed": 0}, {"luck_free": True}], ids=str)
def test_an_exact_sweep_refuses_the_options_of_a_sample(option):
    with pytest.raises(ys.YatzyError, match=f"no use for {next(iter(option))}="):
        ys.sweep(SMALL, "optimal", {"rolls": [2]}, exact=True, **option)


def test_tune_recovers_the_best_parameters():
    tuned = ys.tune(CHANCE, Bars, {"first": (0, 6), "second": (0, 6)}, budget=100, seed=1)
    assert (int(tuned.bot.first), int(tuned.bot.second)) == (4, 3)
    assert_near(tuned.score, 70 / 3)
    assert (len(tuned.history), tuned.interrupted) == (100, False)
    assert tuned.score not in tuned.history["mean"].tolist()
    alike = tuned.history.groupby(
        ["generation", *(tuned.history[x] // 1 for x in ("first", "second"))]
    )
    assert alike["mean"].nunique().max() == 1 < alike.size().max(), "a generation shares its dice"


@pytest.mark.parametrize("budget", [1, 2, 30])
def test_tune_keeps_whole_numbers_whole_and_repeats_itself(budget):
    a, b = (
        ys.tune(CHANCE.replace(rolls=2), KeepHigh(1), {"lowest": (1, 6)}, budget=budget, seed=1)
        for _ in range(2)
    )
    assert (type(a.bot.lowest), len(a.history)) == (int, budget)
    assert a.history.equals(b.history)
    assert budget < 30 or a.bot.lowest == 4


def test_ctrl_c_keeps_the_best_so_far():
    prepared = []

    class Interrupted(Bars):
        def prepare(self, rules):
            prepared.append(self)
            if len(prepared) == 20:
                raise KeyboardInterrupt

    tuned = ys.tune(CHANCE, Interrupted, {"first": (0, 6), "second": (0, 6)}, seed=1)
    last = tuned.history[tuned.history["generation"] == 2]
    assert (tuned.interrupted, len(tuned.history)) == (True, 16)
    assert tuned.bot.first == last.loc[last["mean"].idxmax(), "first"]
    assert_near(tuned.score, ys.evaluate(CHANCE, tuned.bot).mean)


class Unplayed(Bars):
    rolls: int = 1

    def keep(self, turn):
        pytest.fail("the mistake should have been found first")


@pytest.mark.parametrize(
    ("call", "argument", "message"),
    [
        (ys.sweep, {}, "grid is empty"),
        (ys.sweep, {"first": []}, "list for first is empty"),
        (ys.sweep, {"first": 3}, "list of values"),
        (ys.sweep, {"frist": [1]}, "Did you mean 'first'"),
        (ys.sweep, {"bonus_points": [5, -5]}, "at least 0"),
        (ys.sweep, {"first": range(10**9)}, "at most 10,000"),
        (ys.tune, {}, "bounds are empty"),
        (ys.tune, {"frist": (0, 1)}, "Did you mean 'first'"),
        (ys.tune, {"first": (3, 1)}, "reversed"),
        (ys.tune, {"first": (0, np.inf)}, "two numbers"),
        (ys.tune, {"rolls": (0.2, 0.8)}, "no whole number"),
    ],
)
def test_mistakes_are_refused_before_any_game(call, argument, message):
    with pytest.raises(ys.YatzyError, match=message):
        call(SMALL, Unplayed, argument)


@pytest.mark.parametrize("name", [*PLAY_DEFAULTS, "mean"])
def test_a_grid_key_with_two_meanings_is_refused(name):
    bot = type("Clashing", (KeepHigh,), {name: 1})
    with pytest.raises(ys.YatzyError, match=f"'{name}' is both the bot's parameter and a"):
        ys.sweep(SMALL, bot, {name: [1, 2]}, games=10)


def test_such_a_parameter_does_no_harm_outside_the_grid():
    class Weighted(KeepHigh):
        weights = (1, 2)

    grid = {"lowest": [3, 5], "rolls": [2]}
    own, plain = (ys.sweep(SMALL, bot, grid, games=50, seed=1) for bot in (Weighted, KeepHigh))
    assert own.equals(plain)


def test_an_attribute_fitted_to_the_old_parameter_is_refused():
    class Fitted(ys.bots.MostCommon):
        lowest: int = 4
        unused: int = 0

        def fit(self):
            self.faces = [face for face in range(1, 7) if face >= self.lowest]
            return self

        def keep(self, turn):
            return np.isin(turn.dice, self.faces)

    with pytest.raises(ys.YatzyError, match="cannot vary lowest.*fit sets self.faces"):
        ys.sweep("yacht", Fitted().fit(), {"lowest": [3, 5]}, games=10)
    assert len(ys.sweep("yacht", Fitted().fit(), {"unused": [1, 2]}, games=10)) == 2
