"""What a bot sees of the other players."""

import numpy as np
import pytest
from samples import SMALL, MostCommon, ScalarMostCommon

import yatzy_sim as ys


class Wary(MostCommon):
    def keep(self, turn):
        worry = np.full(len(turn), turn.seat)
        for place, rival in enumerate(turn.opponents, start=1):
            worry += (
                place * rival.open[:, turn.box("sixes")] + rival.bonus_needed + rival.extra_armed
            )
        return super().keep(turn) & (worry % 3 > 0)[:, None]


class ScalarWary(ScalarMostCommon):
    def keep(self, turn):
        worry = turn.seat
        for place, rival in enumerate(turn.opponents, start=1):
            worry += place * ("sixes" in rival.open) + rival.bonus_needed + rival.extra_armed
        return super().keep(turn) if worry % 3 else ()


def test_each_seat_sees_the_others_cards_as_they_stand():
    seen = {}

    class Spy(MostCommon):
        def choose(self, turn):
            if len(turn) == 300:
                seen[turn.seat, turn.number] = turn, turn.opponents
            return super().choose(turn)

    ys.match(SMALL, [Spy] * 3, games=300, seed=1)
    for seat, number in np.ndindex(3, 5):
        others = [other for other in range(3) if other != seat]
        for other, rival in zip(others, seen[seat, number][1], strict=True):
            own = seen[other, number + (other < seat)][0]
            for field in ("open", "bonus_needed", "extra_armed"):
                assert (getattr(rival, field) == getattr(own, field)).all()


def test_both_kinds_of_bot_see_the_same():
    tables = [
        ys.match(SMALL, {"a": bot, "b": "greedy", "c": bot}, games=1500, seed=1).table
        for bot in (Wary, ScalarWary)
    ]
    assert tables[0].equals(tables[1])


@pytest.mark.parametrize("bot", [Wary, ScalarWary])
def test_alone_there_are_no_opponents_and_the_seat_is_0(bot):
    class KeepsNothing(MostCommon):
        def keep(self, turn):
            return turn.dice < 0

    assert ys.evaluate(SMALL, bot).distribution == ys.evaluate(SMALL, KeepsNothing).distribution


def test_no_answer_is_carried_from_one_seat_to_another():
    class BySeat(ScalarMostCommon):
        def keep(self, turn):
            return () if turn.seat else super().keep(turn)

    class ByTotals(BySeat):
        def keep(self, turn):
            return turn.total >= 0 and super().keep(turn)

    a, b = (
        ys.round_robin(SMALL, {"a": bot, "b": "greedy"}, games=500, seed=1).table
        for bot in (BySeat, ByTotals)
    )
    assert a.equals(b)


def test_check_bot_finds_a_fault_that_shows_only_at_a_table():
    class Crowded(MostCommon):
        def keep(self, turn):
            calm = len(turn.opponents) < 2 or turn.opponents[1].open[0, 0]
            return super().keep(turn) & calm

    assert ys.simulate(SMALL, Crowded, games=500).games == 500
    with pytest.raises(ys.YatzyError, match="answered differently"):
        ys.testing.check_bot(Crowded, SMALL, games=200)


def test_allowed_may_not_read_the_table():
    class Polite(ys.bots.Greedy):
        def allowed(self, turn):
            return turn.legal & (len(turn.opponents) == 0)

    with pytest.raises(ys.YatzyError, match="allowed reads totals or opponents"):
        ys.match(SMALL, [Polite, "greedy"], games=10)
