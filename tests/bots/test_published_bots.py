"""The heuristics from the literature, beside their published figures."""

import pytest

import yatzy_sim as ys
from yatzy_sim.bots.published.cheat_sheet import CheatSheet
from yatzy_sim.bots.published.glenn import Glenn
from yatzy_sim.bots.published.pattern_matcher import PatternMatcher

YATZY, YAHTZEE = ys.variant("yatzy"), ys.variant("yahtzee")
FREE_JOKER = YAHTZEE.replace(joker="free")
YAHTZEE_CARDS = {"yahtzee", "yahtzee_basic", "yahtzee_literal", "kniffel"}
PLAYS = {CheatSheet: YAHTZEE_CARDS, Glenn: YAHTZEE_CARDS, PatternMatcher: {"yatzy"}}

# The bot, the source's rules, our exact mean, the published mean, and how far apart they may be.
FIGURES = [
    pytest.param(CheatSheet(), FREE_JOKER, 243.1777, 243.18, 0.005, id="cheat_sheet"),
    pytest.param(PatternMatcher(), YATZY, 165.8726, 166, 0.5, id="pattern_matcher"),
    # The report leaves out details that are worth up to 3 points: see docs/heuristics.md.
    pytest.param(Glenn(), FREE_JOKER, 242.1915, 240.67, 1.6, id="glenn"),
]
COLUMNS = ("bot", "rules", "exact", "published", "tolerance")


@pytest.mark.parametrize(COLUMNS, FIGURES)
def test_sampled_mean(bot, rules, exact, published, tolerance):
    mean = ys.simulate(rules, bot, games=50_000, seed=1).mean
    assert mean.value == pytest.approx(exact, abs=3 * mean.stderr)


@pytest.mark.slow
@pytest.mark.parametrize(COLUMNS, FIGURES)
def test_exact_mean(bot, rules, exact, published, tolerance):
    mean = ys.evaluate(rules, bot).mean.value
    assert mean == pytest.approx(exact, abs=0.0001)
    assert mean == pytest.approx(published, abs=tolerance)


@pytest.mark.slow
def test_the_cheat_sheets_other_published_figures():
    result = ys.evaluate(FREE_JOKER, CheatSheet())
    assert result.distribution.std == pytest.approx(61.78, abs=0.005)
    assert result.distribution.quantile(0.5) == 236
    assert result.bonus_rate.value == pytest.approx(0.5446, abs=0.00005)


def test_greedy_blind_to_the_upper_bonus_is_the_published_greedy():
    blind = ys.evaluate(FREE_JOKER.replace(bonus_points=0), "greedy")
    mean = blind.mean.value + 35 * blind.upper_distribution.at_least(63)
    assert mean == pytest.approx(217.3074, abs=0.005)  # ties between holds shift the bonus rate


@pytest.mark.parametrize("cls", PLAYS)
def test_is_offered_for_its_own_card_and_refuses_others(cls):
    for name in ys.list_variants():
        assert (cls().label in ys.list_bots(name)) == (name in PLAYS[cls])
    for rules in ("yacht", YAHTZEE.with_box("chance", max), YATZY.without("ones")):
        with pytest.raises(ValueError, match="was made for the boxes of"):
            ys.simulate(rules, cls(), games=10)


@pytest.mark.parametrize("cls", PLAYS)
def test_keeps_the_contract(cls):
    offered = [ys.variant(name) for name in sorted(PLAYS[cls])]
    house = offered[0].replace(rolls=4, joker="forced", forced_yatzy=True, bonus_threshold=30)
    for rules in (*offered, house):
        ys.testing.check_bot(cls(), rules, games=200)
