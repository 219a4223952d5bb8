from dataclasses import replace

import numpy as np
import pytest
import referee
from samples import (
    MOST_COMMON_BONUS,
    MOST_COMMON_MEAN,
    MOST_COMMON_STD,
    SMALL,
    MostCommon,
    Satisfied,
    assert_near,
    assert_same,
    cases,
)

import yatzy_sim as ys


def test_most_common_hits_its_exact_values():
    result = ys.simulate("yatzy", MostCommon(), games=5e5, seed=1)
    assert_near(result.mean, MOST_COMMON_MEAN)
    assert_near(result.bonus_rate, MOST_COMMON_BONUS)
    assert_near(result.distribution.std, MOST_COMMON_STD)


@pytest.mark.more
def test_random_hits_its_exact_value():
    result = ys.simulate("yahtzee_basic", "random", games=500_000, seed=1)
    assert_near(result.mean, 45.945216)
    assert result.bonus_rate is None


@pytest.mark.parametrize("bot", cases(["random", "greedy", Satisfied()], quick=["random"]), ids=str)
@pytest.mark.parametrize("name", ys.list_variants())
def test_the_referee_agrees(name, bot):
    referee.check_games(referee.GAMES[name], ys.simulate(name, bot, games=40, seed=2), 40)


@pytest.mark.parametrize("forced_yatzy", cases([False, True], quick=[False]))
@pytest.mark.parametrize("joker", ["forced", "free", "none"])
def test_the_referee_agrees_on_many_jokers(joker, forced_yatzy):
    class Reckless(MostCommon):
        def choose(self, turn):
            return ys.bot("random").choose(turn)

    settings = {"rolls": 10, "joker": joker, "forced_yatzy": forced_yatzy}
    result = ys.simulate(ys.variant("yahtzee").replace(**settings), Reckless(), games=80, seed=3)
    assert referee.check_games(replace(referee.YAHTZEE, **settings), result, 80) > 100
    assert result.to_frame()["extra_bonus"].any()


@pytest.mark.parametrize("bot", ["random", "greedy", "most_common"])
def test_any_split_gives_the_same_games(bot, tmp_path):
    def play(games, **options):
        return ys.simulate(SMALL, bot, games=games, seed=5, **options)

    whole, path = play(50_001, workers=1), tmp_path / "run"
    assert (play(777, workers=2, checkpoint=path).scores == whole.scores[:777]).all()
    for options in ({"workers": 2}, {"workers": 7}, {"workers": 3, "checkpoint": path}):
        split = play(50_001, **options)
        assert_same(split, whole)
        assert split.to_frame().equals(whole.to_frame())


def test_figures_follow_from_the_kept_games():
    result = ys.simulate(SMALL, "greedy", games=3000, seed=1)
    frame, boxes = result.to_frame(), list(SMALL.box_names)
    won = frame["upper_bonus"] > 0
    assert list(frame) == [*boxes, "upper_bonus", "extra_bonus", "total"]
    assert (result.scores - 1000).max() < 0
    assert result.mean == pytest.approx(result.scores.mean())
    assert result.bonus_rate == won.mean()
    assert result.distribution_given(bonus=True).mean == pytest.approx(frame["total"][won].mean())
    assert result.upper_distribution.mean == pytest.approx(frame[boxes[:3]].sum(axis=1).mean())
    assert np.allclose(result.boxes["mean"], frame[boxes].mean())
    assert np.allclose(result.boxes["zero_rate"], (frame[boxes] == 0).mean())
    turns = result.decisions(3000).groupby("box")["turn"].mean()
    assert np.allclose(result.boxes["mean_turn"], turns[boxes])


def test_without_kept_games_the_figures_and_replays_remain():
    kept, bare = (
        ys.simulate(SMALL, "random", games=9000, seed=1, keep_games=k) for k in (True, False)
    )
    assert_same(kept, bare)
    assert bare.replay(8999).total == bare.replay(8999).table["total"].iloc[-1] == kept.scores[8999]
    with pytest.raises(ys.YatzyError, match="keep_games=True"):
        _ = bare.scores


def test_a_fresh_seed_is_recorded():
    first, second = (ys.simulate(SMALL, "random", games=50) for _ in range(2))
    assert first.seed != second.seed
    assert_same(ys.simulate(SMALL, "random", games=50, seed=first.seed), first)


def test_starting_from_a_card():
    start = ys.Card(SMALL, {"sixes": 30, "yatzy": 50}, extra_bonuses=1)
    result = ys.simulate(SMALL, "optimal", games=20_000, seed=1, start=start)
    assert (result.bonus_rate, result.boxes.loc["sixes", "mean"]) == (1, 30)
    assert result.to_frame()["extra_bonus"].min() == 100
    assert result.decisions([0])["turn"].min() == 3
    assert_near(result.mean, ys.solve(SMALL).value(start))


def test_a_full_card_has_its_own_total():
    full = ys.Card("poker_dice", {"hand": 17})
    assert ys.simulate("poker_dice", "greedy", games=3, start=full).scores.tolist() == [17] * 3
    assert ys.evaluate("poker_dice", "greedy", start=full).mean == 17


def test_a_replay_notices_a_changed_global():
    settings = {"face": 6}

    class Global(MostCommon):
        def keep(self, turn):
            return turn.dice == settings["face"]

    result = ys.simulate(SMALL, Global, games=5000, seed=1, keep_games=False)
    assert result.decisions([4000, 7])["game"].unique().tolist() == [4000, 7]
    settings["face"] = 5
    with pytest.raises(ys.YatzyError, match="no longer plays"):
        result.replay(4000)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"games": 0}, "at least 1"),
        ({"games": -5}, "at least 1"),
        ({"games": 2.5}, "whole number"),
        ({"games": float("inf")}, "whole number"),
        ({"games": "100"}, "whole number"),
        ({"games": 1e12, "keep_games": True}, "GB of memory"),
        ({"seed": -1}, "seed must be at least 0"),
        ({"workers": 0}, "workers must be at least 1"),
        ({"executor": 4}, "Executor or a Dask Client"),
        ({"bot": "rule_crad"}, "Did you mean 'rule_card'"),
        ({"bot": print}, "subclass of Player, ScalarBot or Bot"),
        ({"bot": "target"}, "missing a required .*argument: 'score'"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ys.YatzyError, match=message):
        ys.simulate("yatzy", **{"bot": "random", **options})


def test_progress_shows_when_asked_and_not_in_a_pipe(capsys):
    ys.simulate(SMALL, "random", games=100)
    assert capsys.readouterr() == ("", "")
    ys.simulate(SMALL, "random", games=100, progress=True)
    assert "100%" in capsys.readouterr().err
