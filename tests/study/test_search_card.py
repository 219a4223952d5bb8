"""`search_card`: its sums against plain loops, and its promises on small rules."""

import json
from pathlib import Path

import numpy as np
import pytest
from samples import only

import yatzy_sim as ys
from yatzy_sim.bots.judging import judge_for
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.rule_cards.boxes import Fill
from yatzy_sim.rule_cards.holds import Hold
from yatzy_sim.rule_cards.reading import read_card
from yatzy_sim.rule_cards.rules import Rule, RuleLists
from yatzy_sim.rule_cards.sheet import sheet_of
from yatzy_sim.rule_cards.vocabulary import Condition, candidates
from yatzy_sim.solver.layout import rows_of
from yatzy_sim.solver.pricing.prices import evaluator_for
from yatzy_sim.study.search.cards import search
from yatzy_sim.study.search.cards.forecast import Forecast
from yatzy_sim.study.search.cards.sample import play_sample, priced
from yatzy_sim.study.search.cards.scorer import Scorer

SMALL = only(
    "yahtzee", "twos", "sixes", "full_house", "large_straight", "yatzy", bonus_threshold=24
)
POOR = "Keep any 5s and 6s.\nTake sixes, even for 0."
QUICK = {"holds": 3, "boxes": 3, "budget": 2, "seed": 1}


def exact(rules, bot):
    return ys.evaluate(rules, bot).mean.value


def sizes(rules, bot):
    return tuple(map(len, read_card(bot.text, sheet_of(rules))))


def sample_of(rules, bot, games):
    return play_sample(PreparedBot(bot, rules), games, 1, judge_for(rules))


@pytest.fixture(scope="module")
def found():
    return ys.search_card(SMALL, workers=1, **QUICK)


@pytest.mark.parametrize("rules", [SMALL, only("generala", "sixes", "full_house")])
def test_a_sample_prices_its_own_card_as_regret_does(rules):
    bot, sheet = ys.bots.RuleCard(text=POOR), sheet_of(rules)
    samples = priced(rules, sample_of(rules, bot, 200), evaluator_for(judge_for(rules)))
    lists, lost = read_card(POOR, sheet), 0.0
    for sample, play in zip(samples, (lists.hold_moves, lists.box_moves), strict=True):
        moves = np.concatenate([play(glance) for glance in sample.turn_arrays])
        lost += sample.losses[np.arange(len(moves)), moves].sum()
    assert lost / 200 == pytest.approx(ys.regret(rules, bot, games=200, seed=1).total, rel=1e-5)


@pytest.mark.parametrize("side", [0, 1])
def test_the_scorer_finds_what_trying_every_rule_in_every_place_finds(side):
    sheet, random, empty = sheet_of(SMALL), np.random.default_rng(side), RuleLists((), ())
    played = sample_of(SMALL, ys.bots.RuleCard(), 60)
    sample = priced(SMALL, played, evaluator_for(judge_for(SMALL)))[side]
    steps = list(random.choice(candidates((Hold, Fill)[side], sheet), 8, replace=False))
    conditions = candidates(Condition, sheet)[::4]
    scorer = Scorer(sample, steps, conditions, (empty.hold_moves, empty.box_moves)[side])
    every = [Rule(step, *c) for step in steps for c in [(), *((c,) for c in conditions)]]
    rules = list(random.choice(every, 4, replace=False))
    # Each list is tallied from the one before.
    for listed in (rules[:2], rules[:3], rules[:0:-1], [], rules):
        draft = scorer.score(listed)

        def saving(rule, place, listed=listed, draft=draft):
            return draft.total - scorer.score([*listed[:place], rule, *listed[place:]]).total

        best = max(saving(rule, place) for rule in every for place in range(len(listed) + 1))
        offers = scorer.best_additions(draft, 3)
        assert offers[0].saving == best
        assert scorer.best_condition(draft, Rule(offers[0].rule.step), True).saving == best
        for offer in [*offers, *scorer.at(draft, len(listed) // 2, every[::9])]:
            assert offer.saving == saving(offer.rule, offer.place)


def test_the_forecast_is_near_what_the_card_will_lose():
    bot, forecast = ys.bots.RuleCard(text=POOR), Forecast(SMALL)
    forecast.learn(sample_of(SMALL, bot, 20_000))
    evaluator = evaluator_for(judge_for(SMALL))
    first = rows_of(evaluator.layout, np.array([ys.Card(SMALL).key]))[0]
    own = forecast.taken_from(evaluator.means, 1)[first, 0]
    assert evaluator.means[first, 0] - 20 > exact(SMALL, bot) == pytest.approx(own, abs=1)


def test_finds_a_good_card_of_the_size_asked_for(found):
    assert sizes(SMALL, found.bot) == (3, 3)
    mean = exact(SMALL, found.bot)
    assert mean > 0.85 * ys.solve(SMALL).expected_score
    assert abs(found.score - mean) < 4 * found.score.stderr
    assert list(found.history["tries"]) == [0, 1, 2]
    assert found.bot.text in set(found.history["text"])
    assert (found.interrupted, found.seed) == (False, 1)
    assert "2 tries, seed 1" in repr(found) and "fresh dice" in found._repr_html_()


def test_a_seed_gives_the_same_card_on_any_number_of_threads(found):
    again = ys.search_card(SMALL, workers=3, **QUICK)
    assert (again.bot.text, again.score) == (found.bot.text, found.score)
    assert again.history.equals(found.history)


@pytest.mark.filterwarnings("ignore:start has")
def test_a_start_is_text_a_file_or_a_bot(tmp_path):
    path = tmp_path / "card.txt"
    path.write_text(POOR, encoding="utf-16")
    for start in (POOR, path, str(path), ys.bots.RuleCard(text=POOR)):
        history = ys.search_card(SMALL, holds=1, boxes=1, start=start, budget=1, seed=1).history
        assert history["text"][0] == ys.bots.RuleCard(text=POOR).describe(SMALL)


def test_a_start_is_kept_when_the_edits_are_worse(found, monkeypatch):
    poor = RuleLists(*map(tuple, read_card(POOR, sheet_of(SMALL))))
    monkeypatch.setattr(search._Search, "_edited", lambda *_: poor)
    assert ys.search_card(SMALL, start=found.bot, **QUICK).bot.text == found.bot.text


def test_a_start_that_is_too_long_is_cut():
    start = ys.bots.RuleCard()
    with pytest.warns(UserWarning, match="start has .* may keep only 2 and 0"):
        shorter = ys.search_card(SMALL, holds=2, boxes=0, start=start, budget=1, seed=1)
    assert sizes(SMALL, shorter.bot) == (2, 0)


@pytest.mark.more
@pytest.mark.parametrize(
    "rules",
    [
        only("maxi_yatzy", "sixes", "three_pairs", "full_straight", bonus_threshold=24),
        only("yacht", "sixes", "full_house").with_box("odd", lambda d: 9 * (sum(d) % 2)),
        only("yacht", "ones", "sixes", "full_house", rolls=1),
        only("generala", "sixes", "full_house", rolls=2),
        only("yacht", "sixes"),
        only("yacht", "sixes", rolls=1),
    ],
    ids=["six dice", "house box", "one roll", "served", "one box", "no decision"],
)
def test_any_rules(rules):
    bot = ys.search_card(rules, **QUICK).bot
    assert exact(rules, bot) > 0.92 * ys.solve(rules).expected_score
    assert rules.rolls > 1 or sizes(rules, bot)[0] == 0


def test_ctrl_c_keeps_the_best_so_far(found, monkeypatch):
    def edit_once(self, card, number, *counts, edited=search._Search._edited):
        if number > 1:
            raise KeyboardInterrupt
        return edited(self, card, number, *counts)

    monkeypatch.setattr(search._Search, "_edited", edit_once)
    stopped = ys.search_card(SMALL, **QUICK)
    assert stopped.interrupted and "interrupted" in repr(stopped)
    assert stopped.bot.text == found.history["text"][1]
    assert stopped.score.low > found.history["mean_high"][0]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"holds": -1}, "holds"),
        ({"boxes": 2.5}, "boxes"),
        ({"holds": 60, "boxes": 60}, "at most 100 rules"),
        ({"budget": 0}, "budget"),
        ({"workers": 0}, "workers"),
        ({"start": ys.bots.Greedy()}, "start must be"),
        ({"start": "Take chance."}, "line 1"),
        ({"start": "no_such_card.txt"}, "no_such_card.txt"),
    ],
)
def test_bad_options_are_refused(options, complaint):
    with pytest.raises(ys.YatzyError, match=complaint):
        ys.search_card(SMALL, **options)


def test_the_command_prints_and_saves_the_card(tmp_path, cli):
    def run(*options):
        status, out, _ = cli("search-card poker_dice --holds=2 --budget=1 --seed=1", *options)
        assert status == 0
        return out

    path = tmp_path / "card.txt"
    first = json.loads(run("--json", f"--save={path}"))
    assert path.read_text("utf-8").rpartition("# Found by")[0] == first["text"] + "\n"
    assert first["score"]["low"] > first["history"][0]["mean"]
    printed = run(f"--start={path}", f"--save={path}")
    assert "1. " in printed and "mean on fresh dice" in printed


@pytest.mark.slow
def test_the_default_budget_reaches_its_goals():
    no_bonus = ys.variant("yatzy").replace(bonus_points=0)
    goals = {"yahtzee": 242, "yacht_dice": 178.97 + 3, no_bonus: exact(no_bonus, "greedy")}
    for rules, least in goals.items():
        assert exact(rules, ys.search_card(rules, seed=1).bot) > least


@pytest.mark.slow
def test_six_sentences_reach_222_in_yahtzee():
    path = Path(__file__).parents[2] / "experiments" / "cards" / "yahtzee_06.txt"
    bot = ys.bots.RuleCard(text=path.read_text("utf-8"))
    assert sum(sizes(ys.variant("yahtzee"), bot)) == 6
    assert exact("yahtzee", bot) >= 222
