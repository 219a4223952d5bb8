"""Habits, examples and boxes as people read them."""

import html
import pickle

import pandas as pd
import pytest
from samples import only

import yatzy_sim as ys

BOXES = "twos", "fives", "small_straight", "yatzy"


@pytest.fixture(scope="module")
def lost():
    return ys.regret(only("yahtzee", *BOXES), "random", games=2000, seed=1)


def test_sentences_are_shown_whole(lost):
    habits = lost.habits(20)
    for table in (
        habits,
        habits.head(20),
        habits[["habit", "cost"]],
        pickle.loads(pickle.dumps(habits)),
    ):
        for sentence in habits["habit"]:
            assert sentence in repr(table) and sentence in repr(table["habit"])
            assert html.escape(sentence) in table._repr_html_()
    assert all(example in habits._repr_html_() for example in habits["example"])
    assert "bonus_needed" in repr(habits) and "bonus_needed" in habits._repr_html_()
    assert pd.get_option("display.max_colwidth") == 50
    assert repr(lost.habits(0)) and lost.habits(0)._repr_html_()


def test_a_lower_face_is_told_from_a_higher_one(lost):
    habits = lost.habits(999)
    assert not habits["habit"].str.contains("another upper box").any()
    for side, made, best in [("lower", "fives", "twos"), ("higher", "twos", "fives")]:
        rows = habits[habits["best_move"].str.endswith(f"the box of a {side} face")]
        assert len(rows) and rows["example"].str.contains(rf"{made} \(best: [a-z ]+ {best}\)").all()
    rows = habits[habits["habit"].str.fullmatch("keeps .* face is best")]
    faces = rows["example"].str.extract(r"keep (\d+) \(best: keep (\d+)\)").astype(int)
    assert len(rows) and ((faces[1] < faces[0]) == rows["best_move"].str.contains("lower")).all()


def test_a_box_that_gets_nothing_is_crossed_out(lost):
    for row in lost.worst(999).query("rolls_left == 0").itertuples():
        for move in (row.move, row.best_move):
            verb, _, box = move.rpartition(" ")
            if len(set(row.dice)) > 1:  # else it may be a joker
                assert verb == ("score" if lost.rules.score(box, row.dice) else "cross out")
    for row in lost.habits(999).itertuples():
        assert row.move.startswith("crosses out") == row.example[7:].startswith("cross out")


def test_an_example_shows_the_open_boxes(lost):
    for row in lost.habits(999).itertuples():
        boxes = ", ".join(row.open).replace("_", " ").replace("yatzy", "yahtzee")
        assert row.example.endswith("open: all" if row.open == BOXES else f"open: {boxes}")


@pytest.mark.parametrize("game", ["yatzy", "yahtzee", "yacht"])
def test_people_see_the_box_under_the_games_name(game):
    rules = only(game, "chance", "yatzy").replace(name=f"short_{game}")
    review = ys.review(rules, f"12346 {game}")
    lost = ys.regret(rules, "random", games=200, seed=1)
    assert f"crosses out {game}," in repr(lost) + repr(lost.habits(99))
    assert f"cross out {game}" in repr(review) and f"  {game}  " in repr(ys.Card(rules))
    replay = ys.simulate(rules, "greedy", games=1, seed=1).replay(0)
    for shown in (rules, ys.Card(rules), review, lost, replay):
        assert game == "yatzy" or "yatzy" not in repr(shown) + shown._repr_html_()
    assert set(rules.box_names) == {"chance", "yatzy"}
    assert review.table["move"][0] == "score yatzy" and "yatzy" in set(replay.table["box"])


def test_the_best_hold_may_be_none():
    rules = ys.variant("yacht")
    start = ys.Card(
        rules, {box: 5 * (box == "chance") for box in rules.box_names if box != "sixes"}
    )
    habits = ys.regret(rules, "most_common", start=start).habits(100)["habit"]
    assert "keeps a pair whose upper box is filled, where keeping nothing is best" in set(habits)
