"""The state with a row for each game, beside the fast path and under another packing of keys."""

import json
import shutil

import numpy as np
import pytest
from samples import ROOT, run_python

import yatzy_sim as ys
from yatzy_sim.game.dice_source import DiceSource
from yatzy_sim.game.grouped import seeded_batch
from yatzy_sim.game.reads import Reads
from yatzy_sim.game.state import UNTHROWN, States
from yatzy_sim.game.turn import Turn
from yatzy_sim.rules.card import bonuses_of

GAMES = 20


def legal_moves(rules, row):
    dice = rules.compiled.dice.tables
    if row["rolls_left"]:
        return np.unique(np.minimum(dice.hold_of[row["roll"]], dice.first_roll))
    return rules.compiled.legal(row["key"].tolist(), row["roll"], row["served"])[0]


@pytest.mark.parametrize("name", ys.list_variants())
def test_games_at_different_points_play_as_they_do_in_a_batch(name):
    start, source, rng = ys.Card(name), DiceSource(1), np.random.default_rng(1)
    states, seen = States(start, np.arange(GAMES), source), {}
    rows = states.rows
    while len(unfinished := np.flatnonzero(rows["roll"] != UNTHROWN)):
        games = unfinished[rng.random(len(unfinished)) < 0.7]
        moves = np.array([rng.choice(legal_moves(start.rules, row)) for row in rows[games]], int)
        for game, row, move in zip(games, rows[games], moves, strict=True):
            seen[game, row["number"], row["rolls_left"]] = row, move
        states.step(games, moves)

    batch = seeded_batch(start, np.arange(GAMES), source)
    while batch.turns_left:
        decision, moves = batch.decision, np.zeros(batch.decision.size, np.int16)
        now, games = decision.state, decision.picked(decision.state.games)
        for place in decision.among_waiting(np.ones(decision.size, bool)):
            row, moves[place] = seen.pop((game := games[place], now.number, decision.rolls_left))
            assert np.array_equal(row["key"], now.keys[game]) and row["total"] == now.totals[game]
            assert (row["roll"], row["served"]) == (decision.rolls[place], decision.served[place])
        batch.step(moves)
    assert not seen and (batch.played().totals == rows["total"]).all()


@pytest.mark.parametrize("name", ["yahtzee", "triple_yahtzee"])
def test_a_step_reports_its_points_and_both_bonuses(name):
    rules = ys.variant(name).replace(weights=[1, 1, 1, 1, 1, 12], bonus_threshold=20)
    start = ys.Card(rules, {x: rules.score(x, "66666") for x in rules.box_names if "yatzy" in x})
    batch = seeded_batch(start, np.arange(GAMES), DiceSource(1))
    earned = np.zeros((3, GAMES), int)
    earned[0] = start.total
    while batch.turns_left:
        batch.play_turn(lambda x: Turn(x, Reads()).legal.argmax(axis=1) * (x.rolls_left == 0))
        earned += batch.gain
    played = batch.played()
    assert earned.any(axis=1).all() and (earned.sum(axis=0) == played.totals).all()
    for row, (points, upper, extra) in zip(played.points, earned.T, strict=True):
        card = ys.Card(rules, dict(zip(rules.box_names, row, strict=True)), extra // 100)
        assert (row.sum(), *bonuses_of(card)) == (points, upper, extra)


FIGURES = """
import json, yatzy_sim as ys
from samples import MostCommon, ScalarMostCommon, only

class Careful(ScalarMostCommon):
    def keep(self, turn):
        wanted = "sixes" in turn.open and turn.bonus_needed > 0 and not turn.extra_armed
        return [6] * turn.dice.count(6) if wanted else super().keep(turn)

class Picky(ys.bots.Optimal):
    def allowed(self, turn):
        return turn.legal & (turn.points > 0)

rules = only("yahtzee", "sixes", "yatzy", "chance", bonus_threshold=18, rolls=2)
card, solution = ys.Card(rules, {"yatzy": 50}), ys.solve(rules)
Plain = type("Plain", (Careful, ys.Player), {})
bots = [MostCommon, Careful, Plain, Picky, ys.bot("target", score=8)]
figures = [ys.simulate(rules, bot, games=30, seed=1, workers=1).mean for bot in bots]
figures += ys.evaluate(rules, Careful, start=card).bonus_rate, solution.bonus_chance(card)
figures += ys.regret(rules, MostCommon, games=30, seed=1).total, *solution.to_frame()["worth"]
figures += solution.advise(card, "12366", 1, opponents=[card.fill("chance", "66655")])["chance"][0],
print(json.dumps([ys.__file__, figures]))
"""


@pytest.mark.more
def test_only_rules_knows_how_a_key_is_packed(tmp_path):
    """A copy of the package packs the fields in another order. It runs with nothing compiled."""
    ignored = shutil.ignore_patterns("__pycache__")
    keys = (
        shutil.copytree(ROOT / "yatzy_sim", tmp_path / "yatzy_sim", ignore=ignored)
        / "rules/keys.py"
    )
    source = keys.read_text("utf-8")
    assert source.count("= 0, 10, 11, 43, 49") == 1
    keys.write_text(source.replace("= 0, 10, 11, 43, 49", "= 33, 0, 1, 43, 49"), "utf-8")
    code = f"import sys; sys.path.insert(0, {str(tmp_path)!r})\n{FIGURES}"
    file, repacked = json.loads(run_python(code, NUMBA_DISABLE_JIT="1"))
    exec(FIGURES, ours := {"__name__": __name__})
    assert file.startswith(str(tmp_path))
    assert repacked == pytest.approx(ours["figures"], abs=1e-9)
