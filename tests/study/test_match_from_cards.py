"""A match that starts from a card for each seat."""

import pytest
from samples import SMALL, MostCommon, assert_near, only

import yatzy_sim as ys

MOVED = {"ones": 3, "fours": 12, "sixes": 18, "yatzy": 50}
WAITING = {"full_house": 25, "large_straight": 40, "ones": 2}


def test_the_first_seat_with_the_most_open_boxes_moves_next():
    order = {}

    class Noting(MostCommon):
        def choose(self, turn):
            if len(turn) == 50:
                opens = [int(rival.open[0].sum()) for rival in turn.opponents]
                order.setdefault((turn.seat, turn.number), opens)
            return super().choose(turn)

    ys.match(SMALL, [Noting] * 3, start=[MOVED, WAITING, WAITING], games=50, seed=1, workers=1)
    rounds = [(seat, number) for number in (3, 4, 5) for seat in range(3)]
    assert list(order) == rounds[1:]
    assert (order[1, 3], order[2, 3], order[2, 5]) == ([2, 3], [2, 2], [0, 0])


@pytest.mark.parametrize("full", [False, True])
def test_win_rates_agree_with_exact_distributions(full):
    ending = {"full_house": 25, "large_straight": 0} if full else {"full_house": 25}
    start = [ys.Card(SMALL, MOVED | ending), ys.Card(SMALL, WAITING | {"yatzy": 50, "sixes": 18})]
    first, second = (
        ys.solve(SMALL).distribution(card).pmf.reindex(range(999), fill_value=0) for card in start
    )
    match = ys.match(SMALL, ["optimal"] * 2, start=start, games=50_000, seed=1)
    assert_near(match.win_rates[1], second @ (first.cumsum() - first))
    assert_near(match.win_rates[0], first @ (second.cumsum() - second))
    assert 0.001 < match.win_rates[1] < 0.999


def test_empty_cards_are_the_default():
    a, b = (
        ys.match(SMALL, ["random", "greedy"], start=start, games=300, seed=1)
        for start in (None, [{}, ys.Card(SMALL)])
    )
    assert repr(a) == repr(b)
    assert "start" not in repr(a)


def test_a_served_five_alike_wins_only_for_a_seat_that_still_throws():
    rules = only("generala", "ones", "yatzy")
    start = [{"ones": 5, "yatzy": 50}, {"ones": 0}]
    match = ys.match(rules, ["greedy"] * 2, start=start, games=200_000, seed=1)
    assert_near(match.win_rates[1], 1 / 6**4)


def test_it_is_saved_and_shown_with_its_cards(tmp_path):
    start = [ys.Card(SMALL, MOVED | {"sixes": 30}, 1), ys.Card(SMALL, WAITING)]
    match = ys.match(SMALL, ["greedy"] * 2, start=start, games=100, seed=1)
    match.save(tmp_path / "match.parquet")
    loaded = ys.load(tmp_path / "match.parquet")
    assert loaded.start == match.start == start
    assert (repr(loaded), loaded._repr_html_()) == (repr(match), match._repr_html_())
    assert "on 67, with fours, sixes, yahtzee open" in repr(loaded)
    assert "230 / 67" in loaded.plot().get_title().replace("\n", " ")


def test_only_the_cards_that_can_follow_are_solved(monkeypatch, tmp_path):
    monkeypatch.setenv("YATZY_SIM_CACHE", str(tmp_path))
    names = ys.variant("maxi_yatzy").box_names
    start = [dict.fromkeys(names[:-2], 0), dict.fromkeys(names[1:-2], 0)]
    match = ys.match("maxi_yatzy", ["to_win"] * 2, start=start, games=200, seed=1)
    assert match.win_rates[1] > 0.3
    assert not any(tmp_path.iterdir())  # a table for the whole game would be kept there


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ([WAITING, MOVED], "cards with 3, 2 open boxes cannot be at one table"),
        ([MOVED, {}], "cards with 2, 6 open boxes"),
        ([{}, ys.Card("yatzy")], "other rules"),
        ([{}, {"ones": 7}], "cannot hold 7"),
        ([{}], "2 to 10 seats, not 1"),
        ([{}] * 3, "from 3 cards needs 3 bots, but got 2"),
        ([dict.fromkeys(SMALL.box_names, 0)] * 2, "every card is full"),
        (MOVED, "a card for each seat"),
        (ys.Card(SMALL), "a card for each seat"),
    ],
)
def test_cards_that_cannot_be_at_one_table(start, message):
    with pytest.raises(ys.YatzyError, match=message):
        ys.match(SMALL, ["greedy"] * 2, start=start)
