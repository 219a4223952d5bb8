"""`Game`, its turn and its forks."""

import copy
import pickle
import random
from collections import Counter

import numpy as np
import pytest
from referee import GAMES
from samples import LOWEST_P, SMALL, ScalarMostCommon
from scipy import stats

import yatzy_sim as ys


def finish(game, bot):
    while not game.over:
        while game.turn.rolls_left:
            game.keep(bot.keep(game.turn))
        game.fill(bot.choose(game.turn))
    return game.card


@pytest.mark.parametrize("name", ys.list_variants())
def test_random_play_agrees_with_the_referee(name):
    referee, rng = GAMES[name], random.Random(1)
    for number in range(12):
        game, card, total = ys.Game(name, seed=1, number=number), {}, 0
        while not game.over:
            served = all_thrown = True
            while game.turn.rolls_left and rng.random() < 0.8:
                dice = game.turn.dice
                mask = [die == max(dice, key=dice.count) or rng.random() < 0.1 for die in dice]
                mask = [False] * len(dice) if rng.random() < 0.1 else mask
                game.keep(mask)
                served &= all(mask)
                all_thrown = all_thrown if all(mask) else not any(mask)
                assert all(a == b for a, b, x in zip(dice, game.turn.dice, mask, strict=True) if x)
            turn, dice = game.turn, tuple(sorted(game.turn.dice))
            options = referee.options(card, dice, served, all_thrown)
            assert (turn.points, turn.legal, turn.served) == (options, set(options), served)
            assert (dict(turn.card.points), turn.total, turn.card.total) == (card, total, total)
            box = max(options, key=lambda box: box.endswith("yatzy") * options[box] + rng.random())
            total += referee.gain(card, dice, box, options[box])
            card[box] = options[box]
            game.fill(box)
        assert game.card.total == total
        end = game.card
        assert end == ys.Card(name, card, end.extra_bonuses, saved_rolls=end.saved_rolls)


@pytest.mark.parametrize("name", ["yahtzee", "generala_double", "maxi_yatzy", "yatzy_forced"])
def test_it_has_the_dice_of_that_game_of_a_run(name):
    start = ys.Card(name, {"ones": 2})
    frame = ys.simulate(name, ScalarMostCommon, games=30, seed=7, start=start).to_frame()
    for number, row in frame.iterrows():
        game = ys.Game(name, seed=7, number=number, start=start)
        assert finish(game, ScalarMostCommon()) == ys.Card(name, row)


def test_dice_lie_as_thrown_and_the_first_of_equal_dice_is_kept():
    games = [ys.Game("yatzy", seed=1, number=number) for number in range(3000)]
    firsts = Counter(game.turn.dice[0] for game in games)
    assert stats.chisquare(list(firsts.values())).pvalue > LOWEST_P
    for game in games[:50]:
        dice, twin = game.turn.dice, copy.copy(game)
        game.keep([dice[-1]])
        twin.keep([place == dice.index(dice[-1]) for place in range(5)])
        assert game.turn.dice == twin.turn.dice


@pytest.mark.parametrize("form", [list, tuple, np.array, iter, lambda x: "".join(map(str, x))])
def test_faces_may_come_in_any_form(form):
    game, plain = ys.Game("yatzy", seed=1), ys.Game("yatzy", seed=1)
    game.keep(form(game.turn.dice[1:3]))
    plain.keep(plain.turn.dice[1:3])
    assert game.turn.dice == plain.turn.dice


@pytest.mark.parametrize(
    ("method", "move", "message"),
    [
        ("keep", (6,) * 5, "it kept 66666"),
        ("keep", [True, False], "for each of the 5 dice"),
        ("keep", [1, 0, 0, 1, 0], "True or False"),
        ("keep", [7], "1 to 6"),
        ("keep", [[1]], "whole number"),
        ("keep", None, "not the faces"),
        ("fill", "ones", "already filled"),
        ("fill", "sixs", "Did you mean 'sixes'"),
        ("fill", 3, "must be text"),
    ],
)
def test_an_illegal_move_changes_nothing(method, move, message):
    game, untouched = (ys.Game("yatzy", seed=1, start={"ones": 3}) for _ in range(2))
    with pytest.raises(ys.YatzyError, match=message):
        getattr(game, method)(move)
    assert repr(game) == repr(untouched)
    assert finish(game, ScalarMostCommon()) == finish(untouched, ScalarMostCommon())


def test_nothing_follows_the_last_roll_or_the_last_box():
    game = ys.Game("poker_dice", seed=1)
    game.keep(game.turn.dice)
    with pytest.raises(ys.YatzyError, match="no roll is left"):
        game.keep(())
    game.fill("hand")
    assert game.over and "total" in game._repr_html_()
    for call in (lambda: game.turn, lambda: game.keep(()), lambda: game.fill("hand")):
        with pytest.raises(ys.YatzyError, match="game is over"):
            call()


def test_forks_begin_here_on_fair_dice_of_their_own_and_change_nothing():
    def next_dice(game):
        game.keep(())
        return game.turn.dice

    game, twin = ys.Game(SMALL, seed=1), ys.Game(SMALL, seed=1)
    for each in (game, twin):
        each.fill("sixes")
    forks = [game.turn.fork() for _ in range(3000)]
    assert {(fork.turn.dice, fork.card) for fork in forks} == {(game.turn.dice, game.card)}
    thrown = list(map(next_dice, forks))
    assert thrown[0] == next_dice(twin.turn.fork()) != next_dice(forks[0].turn.fork())
    assert stats.chisquare(np.bincount(np.ravel(thrown))[1:]).pvalue > LOWEST_P
    assert thrown.count(real := next_dice(game)) < 5  # 0.4 by chance
    assert real == next_dice(twin)


@pytest.mark.parametrize(
    "copied", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copy_plays_the_same_dice_by_itself(copied):
    game = ys.Game(SMALL, seed=1)
    turn = copied(game.turn)
    assert finish(copied(game), ScalarMostCommon()) == finish(game, ScalarMostCommon())
    assert (turn.number, turn.card.total, "aces" in turn.points) == (0, 0, True)
