import random

import numpy as np
import pytest
from samples import SMALL, Satisfied, ScalarMostCommon, only

import yatzy_sim as ys
from yatzy_sim.game.record import NO_MOVE, Turns
from yatzy_sim.policy.play import recording
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.rules.card import bonuses_of

LOADED = {"weights": [1, 1, 1, 1, 1, 12], "bonus_threshold": 20}  # so that both bonuses are won
STARTS = {
    "bonuses": ys.Card(ys.variant("yahtzee").replace(**LOADED), {"yatzy": 50, "ones": 2}),
    "saved": ys.Card(only("generala", "ones", "straight", "full_house", "yatzy", saved_rolls=3)),
    "columns": ys.Card(only("yams", "sixes", "minus", bonus_threshold=12)),
}
NUMBERS = np.array([9, 2, 40, 7, 1, 33])


class Careless(ys.Player):
    def keep(self, turn):
        return [die for die in turn.dice if random.random() < 0.8]

    def choose(self, turn):
        return random.choice(list(turn.legal))


def recorded(start, bot):
    with recording(PreparedBot(bot, start.rules, starts=[start]), start, NUMBERS, 1) as rounds:
        return list(rounds)


@pytest.mark.parametrize("bot", [Satisfied(), ScalarMostCommon(), Careless()], ids=str)
@pytest.mark.parametrize("start", STARTS.values(), ids=STARTS)
def test_the_record_is_that_of_each_game_stepped_by_hand(start, bot):
    rules, dice, rounds = start.rules, start.rules.compiled.dice, recorded(start, bot)
    for row, number in enumerate(NUMBERS):
        game = ys.Game(rules, seed=1, number=number, start=start)
        for before, turns, gain, after in rounds:
            card = game.card
            assert np.array_equal(turns.keys[row], card.key) and before.totals[row] == card.total
            for left in np.flatnonzero(turns.moves[:, row] != NO_MOVE)[::-1]:
                roll, move = dice.rolls[turns.rolls[left, row]], turns.moves[left, row]
                assert (tuple(sorted(game.turn.dice)), game.turn.rolls_left) == (roll, left)
                if left:
                    game.keep(roll if move == dice.tables.first_roll else dice.holds[move])
            box = rules.box_names[turns.moves[0, row]]
            game.fill(box)
            bonuses = np.subtract(bonuses_of(game.card), bonuses_of(card))
            assert [x[row] for x in gain] == [game.card.points[box], *bonuses]
            assert np.array_equal(after.keys[row], game.card.key)
            assert (after.totals[row], turns.saved[row]) == (game.card.total, game.card.saved_rolls)
        assert game.over


def test_joined_turns_have_no_move_above_the_rolls_that_they_began_with():
    first, last = (x.turns for x in recorded(STARTS["saved"], Satisfied(enough=0))[::3])
    both, count = Turns.joined([first, last]), len(NUMBERS)
    assert (len(first.moves), len(both.moves)) == (3, 6)
    assert np.array_equal(both.moves[:3, :count], first.moves)
    assert (both.moves[3:, :count] == NO_MOVE).all()
    assert np.array_equal(both.rolls[:, count:], last.rolls)


def test_a_full_start_card_has_no_decisions_and_an_empty_replay():
    result = ys.simulate(SMALL, "random", games=2, start=dict.fromkeys(SMALL.box_names, 0))
    played = ys.simulate(SMALL, "random", games=2).decisions(2)
    assert result.decisions(2).empty and result.decisions(2).dtypes.equals(played.dtypes)
    assert result.replay(1).table.empty and "total  0" in repr(result.replay(1))
