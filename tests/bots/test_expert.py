"""The bot `expert`: the solver in small games, and shipped weights in large ones."""

import pytest
from samples import SIGMAS, SMALL, cases

import yatzy_sim as ys
from yatzy_sim.bots.expert import WEIGHTS, rules_of_weights

# Within 2 of the optimum in Maxi Yatzy. No figure is published for Triple Yahtzee.
AT_LEAST = {
    "maxi_yatzy": 394.5575068 - 2,
    "maxi_yatzy_saved": 496.63 - 2,
    "triple_yahtzee": 1743,
    "triple_yahtzee-any": 1895,
    "yams": 910,
}


def test_the_weights_are_small_and_for_their_own_rules():
    files = {path.stem: path for path in WEIGHTS.iterdir()}
    assert set(files) == set(AT_LEAST)
    for name, path in files.items():
        assert path.stat().st_size < 1e6
        assert ys.load(path).model.rules == rules_of_weights(name)


def luck_free_mean(name, games):
    return ys.regret(rules_of_weights(name), "expert", games=games, seed=1, judge="expert").mean


@pytest.mark.parametrize("name", cases(list(AT_LEAST), quick=["maxi_yatzy", "yams"]))
def test_it_plays_well(name):
    mean = luck_free_mean(name, 100)
    assert mean + SIGMAS * mean.stderr > AT_LEAST[name]
    assert mean.stderr < 1


@pytest.mark.slow
@pytest.mark.parametrize("name", AT_LEAST)
def test_it_reaches_its_goal(name):
    mean = luck_free_mean(name, 3000)
    assert mean - 2 * mean.stderr > AT_LEAST[name]


def test_it_is_the_solver_in_a_small_game():
    best = ys.solve(SMALL).expected_score
    assert ys.evaluate(SMALL, "expert").mean == pytest.approx(best, abs=1e-9)
    assert ys.regret(SMALL, "greedy", games=10, judge="expert").judge is None


def test_it_is_never_taken_for_the_solver_in_a_large_game():
    assert ys.regret("maxi_yatzy", "greedy", games=10, judge="expert").judge == "expert"


def test_elsewhere_it_points_to_learn():
    rules = ys.variant("yams").replace(rolls=4)
    assert "expert" not in ys.list_bots(rules)
    with pytest.raises(ys.YatzyError, match=r"no weights .* ys\.learn"):
        ys.simulate(rules, "expert", games=1)
