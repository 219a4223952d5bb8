"""Cards of several columns. `test_random_rules` checks them against the referee."""

import numpy as np
import pytest
import referee
from samples import MostCommon, ScalarMostCommon, assert_near, assert_same

import yatzy_sim as ys

UPPER = ["ones", "twos", "threes", "fours", "fives", "sixes"]
KNIFFEL_LOWER = ys.variant("kniffel").box_names[6:]
DOWN, FREE, UP, DRY = ys.variant("yams").columns


def times(*numbers):
    return [{"name": f"x{n}", "times": n} for n in numbers]


def from_text(folder, text):
    (folder / "house.toml").write_text(text)
    return ys.variant(folder / "house.toml")


@pytest.mark.parametrize(
    ("base", "without", "columns", "optimum"),
    [
        ("yams", [], [FREE], 236.266060),
        ("yams", [], [DOWN, UP], 330.4481538),
        pytest.param("yams", UPPER, [DOWN, FREE, UP, DRY], 469.3152408, marks=pytest.mark.more),
        pytest.param("kniffel", UPPER, times(1, 2, 3), 992.5422968, marks=pytest.mark.more),
        pytest.param("kniffel", KNIFFEL_LOWER, times(1, 2), 261.4170017, marks=pytest.mark.more),
    ],
)
def test_the_optimum_is_that_of_a_separate_solver(tmp_path, base, without, columns, optimum):
    rules = from_text(tmp_path, f"base = {base!r}\nwithout = {list(without)}")
    rules = rules.replace(columns=columns)
    assert ys.solve(rules).expected_score == pytest.approx(optimum, abs=1e-6)
    assert_near(ys.simulate(rules, "optimal", games=2000, seed=1).mean, optimum)


class PlayerMostCommon(ys.Player):
    keep, choose = ScalarMostCommon.keep, ScalarMostCommon.choose


class CountsBoxes(ys.Planner):
    def worth(self, cards):
        return 20.0 * cards.open.sum(axis=1) - 0.1 * cards.bonus_needed.sum(axis=1)


class SavesSixes(CountsBoxes):
    def allowed(self, turn):
        return np.array([not box.endswith(".sixes") for box in turn.rules.box_names]) | (
            turn.counts[:, 5:] >= 3
        )


@pytest.mark.parametrize("name", ["triple_yahtzee", "yams"])
def test_every_kind_of_bot_plays_the_same_moves(name):
    bots = MostCommon(), ScalarMostCommon(), PlayerMostCommon(), "most_common"
    first, *others = (ys.simulate(name, bot, games=20, seed=1).to_frame() for bot in bots)
    assert all(first.equals(other) for other in others)


@pytest.mark.parametrize("name", ["triple_yahtzee", "yams"])
@pytest.mark.parametrize("bot", [CountsBoxes(), SavesSixes(), "random", "greedy", "par"])
def test_planners_and_built_in_bots_play_legally(name, bot):
    referee.check_games(referee.GAMES[name], ys.simulate(name, bot, games=3, seed=1), 3)


def test_one_plain_column_is_the_game_without_columns():
    plain, column = ys.variant("yahtzee"), ys.variant("yahtzee").replace(columns=times(1))
    a, b = (ys.simulate(rules, MostCommon(), games=5000, seed=1) for rules in (plain, column))
    assert a.distribution == b.distribution
    assert b.bonus_rates == {"x1": a.bonus_rate}


def test_the_bonus_is_counted_by_column():
    result = ys.simulate("triple_yahtzee", "par", games=50, seed=1)
    frame = result.to_frame()
    won = {column: (frame[f"{column}.upper_bonus"] > 0).mean() for column in result.bonus_rates}
    assert list(won) == ["single", "double", "triple"]
    assert dict(result.bonus_rates) == pytest.approx(won)
    assert result.bonus_rate == pytest.approx(np.mean(list(won.values())))


def test_a_card_multiplies_points_and_wins_a_bonus_on_plain_ones():
    card = ys.Card(ys.variant("triple_yahtzee"))
    for box, dice in {"sixes": "66661", "fives": "55551", "fours": "44441"}.items():
        card = card.fill(f"triple.{box}", dice)
    assert card.points["triple.sixes"] == 72
    assert ys.Game(card.rules, start=card).turn.bonus_needed == (63, 63, 3)
    assert card.fill("triple.threes", "31111").total == 3 * (63 + 35)


def test_a_dry_box_needs_a_throw_of_every_die():
    game = ys.Game("yams", seed=1)
    assert "dry.plus" in game.turn.legal
    game.keep(game.turn.dice[:1])
    assert "dry.plus" not in game.turn.legal
    game.keep([])
    assert {"dry.plus", "down.ones", "up.yatzy"} <= set(game.turn.legal)
    with pytest.raises(ys.YatzyError, match="down"):
        game.fill("down.twos")


def test_negative_totals_are_kept_in_files(tmp_path):
    rules = from_text(tmp_path, 'base = "yams"\nwithout = ' + str([*UPPER, "plus", "yatzy"]))
    result = ys.simulate(rules, "random", games=500, seed=1)
    assert result.mean == pytest.approx(result.to_frame()["total"].mean())
    assert result.mean < 0
    result.save(tmp_path / "result.parquet")
    assert_same(ys.load(tmp_path / "result.parquet"), result)


def test_an_illegal_box_that_comes_from_minus_one_is_explained():
    class MinusOne(MostCommon):
        def choose(self, turn):
            return np.where(turn.legal, turn.points, -1).argmax(axis=1)

    with pytest.raises(ys.YatzyError, match=r"-np\.inf"):
        ys.simulate("yams", MinusOne(), games=10, seed=1)


def test_six_columns_of_twenty_boxes_are_played():
    rules = ys.variant("maxi_yatzy").replace(columns=times(*range(1, 7)))
    frame = ys.simulate(rules, MostCommon(), games=5, seed=1).to_frame()
    assert len(rules.box_names) == 120
    assert (frame["total"] == frame[[*rules.box_names, "upper_bonus"]].sum(axis="columns")).all()


@pytest.mark.parametrize("name", ["triple_yahtzee", "yams"])
def test_the_solver_refuses_a_large_card_and_points_to_learn(name):
    with pytest.raises(ys.YatzyError, match=r"ys\.learn"):
        ys.solve(name)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"columns": [{"name": "a"}, {"name": "A"}]}, "two columns"),
        ({"columns": [{"times": 2}]}, "needs a name"),
        ({"columns": [{"name": "a", "times": 0}]}, "times"),
        ({"columns": [{"name": "a", "order": "sideways"}]}, "sideways"),
        ({"columns": [{"name": "a", "dry_": True}]}, "dry_"),
        ({"columns": [{"name": "a.b"}]}, "dot"),
        ({"columns": times(*range(1, 10))}, "at most 8"),
        ({"columns": times(1, 2), "order": "forced"}, "order"),
    ],
)
def test_bad_columns_are_refused(settings, cause):
    with pytest.raises(ys.YatzyError, match=cause):
        ys.variant("yatzy").replace(**settings)


def test_a_further_five_alike_is_no_joker_while_an_order_holds_up_its_box():
    rules = ys.variant("yahtzee").replace(columns=[FREE, UP])
    card = ys.Card(rules, {"free.sixes": 18, "free.yatzy": 50, "up.chance": 20, "up.yatzy": 0})
    played = card.fill("free.full_house", "66666")
    assert (played.points["free.full_house"], played.extra_bonuses) == (0, 1)
    assert ys.Card(rules, dict(played.points), extra_bonuses=1) == played


def test_a_file_s_columns_replace_the_base_s(tmp_path):
    text = 'base = "yams"\n[[column]]\nname = "Libre"\n[[column]]\nname = "sec"\ndry = "yes"'
    rules = from_text(tmp_path, text)
    assert [column["dry"] for column in rules.columns] == [False, True]
    assert rules.box_names[::12] == ("libre.ones", "sec.ones")
