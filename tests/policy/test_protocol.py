import dataclasses
import inspect
from typing import ClassVar

import numpy as np
import pytest
from referee import GAMES
from samples import SMALL, KeepHigh, MostCommon, Satisfied

import yatzy_sim as ys


def turns_seen(rules, bot=Satisfied, games=60):
    seen = []

    class Spy(bot):
        def keep(self, turn):
            seen.append(turn)
            return super().keep(turn)

        def choose(self, turn):
            seen.append(turn)
            return super().choose(turn)

    ys.simulate(rules, Spy(), games=games, seed=1, workers=1)
    return seen


@pytest.mark.parametrize("name", ["yahtzee", "generala", "poker_dice", "maxi_yatzy"])
def test_fields_read_after_the_run_still_describe_their_moment(name):
    game = GAMES[name]
    for turn in turns_seen(name)[:40]:
        for row, dice in enumerate(turn.dice.tolist()):
            card = {box: 0 for box, o in zip(game.boxes, turn.open[row], strict=True) if not o}
            options = game.options(card, dice, turn.served[row])
            assert (dice, len(card)) == (sorted(dice), turn.number)
            assert turn.counts[row].tolist() == [dice.count(face) for face in range(1, 7)]
            assert turn.legal[row].tolist() == [box in options for box in game.boxes]
            assert turn.points[row].tolist() == [options.get(box, 0) for box in game.boxes]


def test_arrays_are_read_only_signed_and_wide():
    turn = turns_seen("yahtzee")[0]
    assert turn.opponent_totals.shape == (60, 0)
    assert (turn.bonus_needed == 63).all()
    for name in ("dice", "counts", "points", "bonus_needed", "total"):
        assert getattr(turn, name).dtype in (np.int32, np.int64)
    for name in ("dice", "counts", "points", "open", "legal", "extra_armed", "served", "total"):
        with pytest.raises(ValueError, match="read-only"):
            getattr(turn, name)[0] = 0


def test_a_game_that_stops_is_not_asked_again():
    first, second, last = turns_seen("yatzy")[:3]
    going_on = ~Satisfied().keep(first).all(axis=1)
    assert 0 < len(second.dice) == going_on.sum() < 60
    assert (last.served == ~going_on).all()
    assert (last.dice[~going_on] == first.dice[~going_on]).all()


def test_hold_keeps_up_to_that_many_of_each_face():
    turn = turns_seen("yatzy")[0]
    for counts in ([0, 1, 1, 1, 1, 0], turn.counts - 1, turn.counts >= 2):
        kept = np.where(turn.hold(counts), turn.dice, 0)[:, :, None] == np.arange(1, 7)
        assert (kept.sum(axis=1) == np.clip(counts, 0, turn.counts)).all()


def test_random_continues_its_stream():
    a, b = turns_seen("yatzy")[0], turns_seen("yatzy", games=9)[0]
    assert (np.hstack([a.random(1), a.random(2)])[:9] == b.random(3)).all()


def test_a_subclass_value_takes_effect_with_or_without_a_type():
    class Bare(KeepHigh):
        lowest = 6
        extra = 0.5
        CONSTANT = 3
        shared: ClassVar[int] = 1

    assert (Bare().lowest, Bare(lowest=2).lowest) == (6, 2)
    assert repr(Bare()) == "Bare(lowest=6, extra=0.5)"
    means = [
        ys.simulate(SMALL, bot, games=99, seed=1).mean for bot in (Bare, KeepHigh(6), KeepHigh)
    ]
    assert means[0] == means[1] != means[2]


def test_a_value_that_would_be_ignored_is_refused():
    class Handmade(MostCommon):
        def __init__(self, lowest=4):
            self.lowest = lowest

    assert repr(Handmade(5)) == "Handmade(lowest=5)"
    with pytest.raises(TypeError, match="would be ignored"):

        class Lost(Handmade):
            lowest = 6


def test_mutable_defaults_required_fields_and_an_explicit_decorator():
    @dataclasses.dataclass
    class Weighted(KeepHigh):
        weights: list = dataclasses.field(default_factory=lambda: [1, 2])

    class Listed(KeepHigh):
        faces = [5, 6]
        needed: int

    assert Weighted().weights == [1, 2]
    assert Listed(needed=1).faces is not Listed(needed=1).faces
    assert Listed(needed=1) == Listed(needed=1) != Listed(needed=2)


def test_labels_of_built_in_bots_are_their_names():
    assert [ys.bot(name).label for name in ys.list_bots()] == ys.list_bots()
    assert ys.bot("Bonus Chaser", enough=2).label == "bonus_chaser(enough=2)"
    assert "target" not in ys.list_bots("yatzy")
    with pytest.raises(TypeError, match="Did you mean 'enough'"):
        ys.bot("bonus_chaser", enuogh=2)


def test_a_run_leaves_the_users_bot_alone():
    class Prepared(MostCommon):
        def prepare(self, rules):
            self.column = rules.box_names.index("chance")

    bot = Prepared()
    ys.simulate("yacht", bot, games=10)
    assert vars(bot) == {}
    with pytest.raises(ys.YatzyError, match="Prepared.prepare raised ValueError"):
        ys.simulate("generala", bot, games=10)


def test_values_from_a_mixin_or_assigned_later_take_effect():
    class Picky:
        lowest = 6

    class Mixed(Picky, KeepHigh):
        pass

    assert Mixed().lowest == 6
    Mixed.lowest = 2
    assert (Mixed().lowest, Mixed(3).lowest, KeepHigh().lowest) == (2, 3, 4)


def test_help_lists_the_parameters():
    assert str(inspect.signature(KeepHigh)) == "(lowest: int = 4)"
