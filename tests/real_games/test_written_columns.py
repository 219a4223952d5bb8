"""Written games on cards with columns and penalties."""

import random

import pytest
from samples import only

import yatzy_sim as ys
from yatzy_sim.game.entered_game import EnteredGame
from yatzy_sim.real_games.notation.reading import read_game
from yatzy_sim.real_games.notation.writing import game_text, move_words

YAMS, TRIPLE = ys.variant("yams"), ys.variant("triple_yahtzee")
DRY = only("yams", "threes", "minus", columns=[{"name": "free"}, {"name": "dry", "dry": True}])
ODD_NAMES = [{"name": "1", "times": 2}, {"name": "keep all"}, {"name": "served", "dry": True}]
ODD = only("generala", "ones", "straight", "yatzy", columns=ODD_NAMES)
DOUBLED = ys.variant("yatzy").replace(columns=[{"name": "2"}, {"name": "double", "times": 2}])
ONLY_DRY_LEFT = "start: free.threes=9, free minus=-12\n"


def steps(game):
    return [(at.card, at.dice, at.rolls_left, dict(at.points), move) for at, move in game.steps]


def points(rules, text):
    return dict(read_game(rules, text).game.card.points)


def random_game(start, rng):
    """It has lone last rolls, stops and throws of every die, and may break off."""
    game, dice = EnteredGame(start), start.rules.dice
    while not game.over and (not game.steps or rng.random() > 0.01):
        if not game.has_dice:
            roll = (*game.kept, *rng.choices([1, 2, 3, 3, 3, 4, 5], k=dice - len(game.kept)))
            is_first = not game.steps or isinstance(game.steps[-1].choice, str)
            if is_first and not start.rules.saved_rolls and rng.random() < 0.3:
                game.last_roll(roll, rng.random() < 0.5)
                game.fill(rng.choice(list(game.turn.legal)))
            else:
                game.roll(roll)
        elif game.turn.rolls_left and rng.random() < 0.7:
            game.keep(tuple(sorted(rng.sample(game.turn.dice, rng.choice([0, 0, 2, 4])))))
        else:
            game.fill(rng.choice(list(game.turn.legal)))
    return game


@pytest.mark.parametrize(
    ("start", "games"),
    [
        (ys.Card(YAMS), 3),
        (ys.Card(TRIPLE), 3),
        (ys.Card(DRY), 40),
        (ys.Card(DRY.replace(saved_rolls=2), {"dry.minus": -20}), 20),
        (ys.Card(ODD), 20),
    ],
    ids=["yams", "triple", "dry", "saved rolls and a start", "odd names"],
)
def test_a_random_game_reads_back(start, games):
    for seed in range(games):
        game = random_game(start, random.Random(seed))
        for with_points in (True, False):
            read = read_game(start.rules, game_text(game, with_points=with_points))
            assert (steps(read.game), read.game.card, read.guesses) == (steps(game), game.card, [])


@pytest.mark.parametrize("start", [ys.Card(YAMS), ys.Card(DRY, {"free.minus": -29})])
def test_a_replay_reads_back(start):
    result = ys.simulate(start.rules, "random", games=3, seed=1, start=start)
    for replay in map(result.replay, range(3)):
        for form in (replay, replay.table, str(replay)):
            assert read_game(start.rules, form).game.card.total == replay.total


@pytest.mark.parametrize(
    ("rules", "text", "filled"),
    [
        (TRIPLE, "66612 double.sixes", {"double.sixes": 36}),
        (TRIPLE, "66612 Double Sixes 36", {"double.sixes": 36}),
        (TRIPLE, "66612 sixes in the double column: 36", {"double.sixes": 36}),
        (TRIPLE, "66612 write 63 in 3 of a kind in triple", {"triple.three_of_a_kind": 63}),
        (TRIPLE, "Triple Yahtzee\n66612 triple yahtzee -", {"triple.yatzy": 0}),
        (TRIPLE, "66612 3 of a kind triple 63", {"triple.three_of_a_kind": 63}),
        (TRIPLE, "66612 Sixes (double) 36", {"double.sixes": 36}),
        (YAMS, "33335 Minus, free: -17", {"free.minus": -17}),
        (YAMS, "12456 up: Yams X", {"up.yatzy": 0}),
        (YAMS, "12456 reroll all / 55522 -> dry/full 39", {"dry.full_house": 39}),
        (DOUBLED, "11345 ones in column 2", {"2.ones": 2}),
        (DOUBLED, "11345 2.one_pair 2", {"2.one_pair": 2}),
        (YAMS, "11234 down.ones", {"down.ones": 2}),
        (YAMS, "Yams 2026\n33335 free.minus -17 -17\ntotal: −17", {"free.minus": -17}),
        (YAMS, "33335 write -17 in free minus", {"free.minus": -17}),
        (YAMS, "12456 free threes -", {"free.threes": 0}),
        (YAMS, "33345 free threes - 9", {"free.threes": 9}),
        (YAMS, "12333 keep 333, 33345 threes", {"free.threes": 9}),
        (YAMS, "33345 not served threes", {"free.threes": 9}),
        (YAMS, "12456 keep nothing, 33345 dry threes", {"dry.threes": 9}),
        (YAMS, "33345 dry threes", {"dry.threes": 9}),
        (ys.variant("yatzy"), "33345 threes -9\ntotal -9", {"threes": 9}),
    ],
)
def test_as_people_write_a_box(rules, text, filled):
    assert points(rules, text) == filled


@pytest.mark.parametrize(
    ("line", "paid", "is_guess"),
    [
        ("33345 threes", 9, True),
        ("33345 threes 9", 9, False),
        ("33345 threes -", 0, False),
        ("33345 not served threes", 0, False),
        ("12333 keep 333, 33345 threes", 0, False),
    ],
)
def test_when_only_dry_boxes_are_left(line, paid, is_guess):
    read = read_game(DRY, ONLY_DRY_LEFT + line)
    assert (read.game.card.points["dry.threes"], bool(read.guesses)) == (paid, is_guess)


@pytest.mark.parametrize(
    ("rules", "text", "cause"),
    [
        (YAMS, "33345 threes", "which column: 'threes' could be 'free.threes' or 'dry.threes'"),
        (YAMS, "11345 not served ↑ twos", "in place of '↑', write the column's name"),
        (YAMS, "33345 free 6", "unknown box 'free'"),
        (YAMS, "1 3 3 3 4 5 free", "unknown box 'free'"),
        (YAMS, "33345 free threes dry", "unknown box"),
        (YAMS, "33345 free cats", "Choose from: ones, .*column before it: down, free, up, dry$"),
        (DOUBLED, "11345 ones 2", "say which column"),
        (DOUBLED, "11335 double paire", "could mean .*'double.one_pair' or 'double.two_pairs'"),
        (YAMS, "33345 down threes", "out of order"),
        (YAMS, "33345 threes in the wet column", "wet"),
        (YAMS, "33335 free.minus 17", "is -17 points, not 17"),
        (YAMS, "33335 free.minus -", "is -17 points, not 0"),
        (YAMS, "33335 free.threes -12", "is 12 points, not -12"),
        (YAMS, "33335 free.minus\ntotal 17", "is -17, not 17"),
        (YAMS, "12333 keep 333, 33345 dry threes", "must have thrown every die"),
        (YAMS, "33345 not served dry threes", "must have thrown every die"),
        (YAMS, "start: threes=9\n12345", "could mean"),
        (YAMS, "start: free.threes=-9\n12345", "-9"),
        (YAMS, "free minus -17\n12345", "begins with its dice"),
        (DRY, ONLY_DRY_LEFT + "33345 minus\n33345 minus", "filled in every column"),
        (ODD, "12345 straight in served", "the last roll alone is not enough"),
        (YAMS.replace(weights=[0, 1, 1, 1, 1, 1]), "12345 free plus", "has the weight 0"),
    ],
)
def test_what_is_refused(rules, text, cause):
    with pytest.raises(ys.YatzyError, match=cause):
        read_game(rules, text)


@pytest.mark.parametrize(
    ("kept", "box", "words"),
    [
        ("nothing", "dry.threes", "write 9 in dry.threes"),
        ("333", "dry.threes", "cross out dry.threes"),
        ("333", "dry.minus", "write -18 in dry.minus"),
    ],
)
def test_a_dry_box_in_words(kept, box, words):
    turn = read_game(DRY, f"{ONLY_DRY_LEFT}12333 keep {kept}, 33345").game.turn
    assert move_words(turn, box) == words
