import numpy as np
import pytest
from samples import SMALL, MostCommon, Satisfied, only

import yatzy_sim as ys
from yatzy_sim.bots.judging import judge_for
from yatzy_sim.game.record import NO_MOVE, Turns
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.solver.pricing import prices as pricing
from yatzy_sim.solver.pricing.prices import price
from yatzy_sim.study.luck_free import UNIT, PricedJob, play_priced


class Hasty(MostCommon):
    def keep(self, turn):
        return turn.dice > 0


STARTS = {
    "small": ys.Card(SMALL),
    "joker": ys.Card(SMALL, {"yatzy": 50, "sixes": 24}),
    "served": ys.Card("generala"),
    "one roll": ys.Card(ys.variant("generala").replace(rolls=1)),
    "five rolls": ys.Card(ys.variant("generala").replace(rolls=5), {"ones": 2}),
    "six dice": ys.Card(only("maxi_yatzy", "sixes", "three_pairs", "chance")),
    "saved": ys.Card(only("generala", "ones", "straight", "full_house", "yatzy", saved_rolls=3)),
    "dry": ys.Card(only("yams", "sixes", "minus", bonus_threshold=12)),
}


@pytest.mark.parametrize("bot", [Satisfied(), Hasty(), ys.bot("random")], ids=str)
@pytest.mark.parametrize("start", STARTS.values(), ids=STARTS)
def test_every_total_is_the_optimum_plus_luck_less_loss(start, bot, monkeypatch):
    monkeypatch.setattr(pricing, "cards_per_task", lambda _: 3)
    solution, prepared, luck = ys.solve(start.rules), PreparedBot(bot, start.rules), []

    def inspect(round_, prices, units):
        luck.append(prices.luck.sum(axis=0))

    job = PricedJob(None, [prepared], start, 1, judge_for(start.rules))
    played, lost, _ = play_priced(job, prepared, np.arange(2000), inspect)
    luck = sum(luck)
    assert np.abs(solution.value(start) + luck - lost / UNIT - played.totals).max() < 1e-6
    assert abs(luck.mean()) < 4 * luck.std() / len(luck) ** 0.5


@pytest.mark.parametrize("name", ["joker", "served", "one roll", "six dice"])
def test_each_decision_is_priced_as_the_adviser_prices_it(name):
    card, random = STARTS[name], np.random.default_rng(1)
    rules, solution, stop = (
        card.rules,
        ys.solve(card.rules),
        card.rules.compiled.dice.tables.first_roll,
    )
    rolls = rules.compiled.dice.rolls

    def number(move):
        if move.action == "keep":
            return rules.compiled.dice.holds.index(move.keep)
        return stop if left else rules.box_names.index(move.box)

    for roll in [0, len(rolls) - 1, *random.integers(len(rolls), size=12)]:
        left = int(random.integers(rules.rolls))
        advice = solution.advise(card, rolls[roll], left)
        advice = advice.assign(move=list(map(number, advice.itertuples()))).drop_duplicates("move")
        moves = np.full((rules.rolls, len(advice)), NO_MOVE, np.int16)
        moves[left] = advice["move"]
        keys, served = np.full(len(advice), card.key), np.full(len(advice), rules.rolls == 1)
        saved, thrown = np.zeros_like(keys), np.full_like(moves, roll)
        prices = price(judge_for(rules), Turns(keys, served, saved, thrown, moves))
        assert prices.losses[left] == pytest.approx(advice["loss"].to_numpy(), abs=1e-8)
        assert set(prices.best_moves[left]) == {advice["move"].iloc[0]}
        assert prices.luck[left] == pytest.approx(advice["expected"].max() - solution.value(card))


def test_a_turn_known_only_by_its_last_roll():
    rules = only("yacht", "chance")
    rolls = np.array([[rules.compiled.dice.parse_roll("25566")], [0], [0]], np.int16)
    moves = np.array([[0], [NO_MOVE], [NO_MOVE]], np.int16)
    turn = Turns(np.array([ys.Card(rules).key]), np.array([False]), np.array([0]), rolls, moves)
    prices = price(judge_for(rules), turn)
    assert prices.luck[:, 0] == pytest.approx([24 - 70 / 3, 0, 0])
    assert not prices.losses.any()
