"""The state with a row for each game, beside the fast path and under another packing of keys."""

import json
import shutil

import numpy as np
import pytest
from samples import ROOT, run_python

import yatzy_sim as ys
from yatzy_sim.dice import all_holds, roll_numbers
from yatzy_sim.game.dice_source import DiceSource
from yatzy_sim.game.lockstep import Lockstep
from yatzy_sim.game.state import UNTHROWN, States

GAMES = 60


@pytest.mark.parametrize("name", ys.list_variants())
def test_games_at_different_points_play_as_they_do_in_lockstep(name):
    rules, source, rng = ys.variant(name), DiceSource(1), np.random.default_rng(1)
    holds, stop = all_holds(rules.dice), len(all_holds(rules.dice)) - len(roll_numbers(rules.dice))
    throws = [source.throws(rules, game) for game in range(GAMES)]
    states, kept = States([ys.Card(rules)] * GAMES), [()] * GAMES
    seen, rows = {}, states.rows
    while len(unfinished := np.flatnonzero(rows.number < len(rules.box_names))):
        for game in unfinished[rows.roll[unfinished] == UNTHROWN]:
            dice = kept[game] + throws[game][rows.number[game]][-1 - rows.rolls_left[game]]
            rows.roll[game] = roll_numbers(rules.dice)[tuple(sorted(dice[: rules.dice]))]
        games = unfinished[rng.random(len(unfinished)) < 0.7]
        legal = states.legal()[games]
        moves = (legal * (1 + rng.random(legal.shape))).argmax(axis=1)
        for game, row, move in zip(games, rows[games].tolist(), moves, strict=True):
            seen[game, row[2], row[4]] = row, move
            kept[game] = holds[move] if row[4] and move != stop else ()
        states.step(games, moves)
    assert not states.legal().any()

    lockstep = Lockstep(ys.Card(rules), np.arange(GAMES), source)
    while lockstep.turns_left:
        decision, moves = lockstep.decision, np.zeros(GAMES, np.int16)
        now, left = decision.state, decision.rolls_left
        for game in decision.among_waiting(np.ones(GAMES, bool)):
            row, moves[game] = seen.pop((game, now.number, left))
            dice = decision.rolls[game], left, decision.served[game]
            assert row == (now.keys[game], now.totals[game], now.number, *dice)
        lockstep.step(moves)
    assert not seen and (lockstep.played().totals == rows.total).all()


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


def test_only_rules_knows_how_a_key_is_packed(tmp_path):
    """A copy of the package packs the fields in another order. It runs with nothing compiled."""
    ignored = shutil.ignore_patterns("__pycache__")
    keys = (
        shutil.copytree(ROOT / "yatzy_sim", tmp_path / "yatzy_sim", ignore=ignored)
        / "rules/keys.py"
    )
    source = keys.read_text("utf-8")
    assert source.count("= 0, 10, 11, 43") == 1
    keys.write_text(source.replace("= 0, 10, 11, 43", "= 33, 0, 1, 44"), "utf-8")
    code = f"import sys; sys.path.insert(0, {str(tmp_path)!r})\n{FIGURES}"
    file, repacked = json.loads(run_python(code, NUMBA_DISABLE_JIT="1"))
    exec(FIGURES, ours := {"__name__": __name__})
    assert file.startswith(str(tmp_path))
    assert repacked == pytest.approx(ours["figures"], abs=1e-9)
