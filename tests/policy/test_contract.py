import random
import threading
import traceback

import numpy as np
import pytest
from samples import FIVE_DICE_VARIANTS, SMALL, MostCommon, ScalarMostCommon, cases

import yatzy_sim as ys

CALLS = {
    "simulate": lambda bot: ys.simulate(SMALL, bot, games=3000, seed=1),
    "evaluate": lambda bot: ys.evaluate(SMALL, bot),
    "match": lambda bot: ys.match(SMALL, ["random", bot], games=3000, seed=1),
    "check_bot": lambda bot: ys.testing.check_bot(bot, SMALL),
}
every_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


def faulty(base=MostCommon, **methods):
    return type("Faulty", (base,), methods)()


@every_call
@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"choose": lambda _, t: np.zeros(len(t), int)}, "ones \\(0\\), which is already filled"),
        ({"choose": lambda _, t: np.full(len(t), -1)}, "index -1"),
        ({"choose": lambda _, t: np.full(len(t), 2**63, np.uint64)}, "indexes 0 to 5"),
        ({"choose": lambda _, t: t.legal.argmax(axis=1) * 1.0}, "returned float64"),
        ({"choose": lambda _, t: t.legal}, "returned bool shaped"),
        ({"choose": lambda _, t: "ones"}, "returned 'ones'"),
        ({"keep": lambda _, t: (t.dice > 3).astype(int)}, "bool array.*returned int64"),
        ({"keep": lambda _, t: t.counts > 1}, "shaped like turn.dice"),
        ({"keep": lambda _, t: None}, "returned None"),
        ({"keep": lambda _, t: t.dice > t.box("castle")}, "unknown box 'castle'"),
        ({"keep": lambda _, t: t.dice > 3 if t.counts[:, 0] else t.dice}, "subclass Player"),
    ],
)
def test_a_bad_move_is_reported_with_its_position(call, methods, message):
    with pytest.raises(ys.YatzyError, match=f"(?s){message}") as caught:
        call(faulty(**methods))
    for part in ("Faulty", "game ", "open boxes", "dice: ", "legal moves"):
        assert part in str(caught.value)


def test_an_exception_is_traced_to_a_game_that_causes_it():
    def keep(self, turn):
        if (turn.counts[:, 3] == 5).any():
            raise KeyError("five fours")
        return turn.dice == 4

    with pytest.raises(ys.YatzyError, match="dice: 44444") as caught:
        CALLS["simulate"](faulty(keep=keep))
    assert 'raise KeyError("five fours")' in "".join(traceback.format_exception(caught.value))


def test_evaluate_checks_cards_that_the_bot_was_not_asked_about():
    """This bot never reads its card, and fails only after five ones in the first turn."""

    def choose(self, turn):
        return np.where(turn.counts[:, 0] == 5, 1, turn.number)

    rules = SMALL.replace(rolls=1, joker="none").without("sixes", "full_house", "large_straight")
    with pytest.raises(ys.YatzyError, match="already filled"):
        ys.evaluate(rules, faulty(choose=choose))


class Noisy(MostCommon):
    def keep(self, turn):
        return super().keep(turn) ^ (np.random.random(turn.dice.shape) < 0.01)


class Counting(MostCommon):
    def keep(self, turn):
        self.calls = getattr(self, "calls", 0) + 1
        return turn.dice > (3 if self.calls % 3 else 4)


class Remembering(MostCommon):
    def keep(self, turn):
        if turn.rolls_left == 2:
            self.face = int(turn.number % 6 + 1)
        return turn.dice == self.face


class FirstRow(MostCommon):
    def keep(self, turn):
        return turn.dice == (6 if turn.open[0, turn.box("sixes")] else 4)


class AnyRow(MostCommon):
    def keep(self, turn):
        return turn.dice == (6 if (turn.counts[:, 5] > 0).any() else 4)


class ScalarNoisy(ScalarMostCommon):
    def keep(self, turn):
        return () if random.random() < 0.02 else super().keep(turn)


class ScalarCounting(ScalarMostCommon):
    def prepare(self, rules):
        self.calls = 0

    def keep(self, turn):
        self.calls += 1
        return () if self.calls % 7 == 1 else super().keep(turn)


class NoisyWorth(ys.Planner):
    def worth(self, cards):
        return np.random.random(len(cards.open))


class RelativeWorth(ys.Planner):
    def worth(self, cards):
        return cards.bonus_needed - cards.bonus_needed.mean()


@every_call
@pytest.mark.parametrize(
    "bot",
    [
        *(Noisy, Counting, Remembering, FirstRow, AnyRow),
        *(ScalarNoisy, ScalarCounting, NoisyWorth, RelativeWorth),
    ],
)
def test_hidden_randomness_and_memory_are_refused(call, bot):
    np.random.seed(1)
    random.seed(1)
    causes = "" if issubclass(bot, ys.ScalarBot) else "memory kept on self.*whole batch"
    with pytest.raises(ys.YatzyError, match=f"np.random.*{causes}.*subclass ys.Player"):
        call(bot)


def test_a_cache_on_self_is_allowed():
    class Caching(MostCommon):
        def keep(self, turn):
            self.faces = getattr(self, "faces", np.arange(1, 7))
            return turn.dice == self.faces[-1]

    assert CALLS["simulate"](Caching).games == 3000


def test_a_bot_that_cannot_be_copied():
    bot = MostCommon()
    bot.lock = threading.Lock()
    with pytest.raises(ys.YatzyError, match="cannot be copied"):
        CALLS["simulate"](bot)


NEAR_TWINS = ("yatzy_pair_fallback", "yacht_302", "kniffel", "cheerio")  # of other variants


def marks_of(name, bot):
    if name in NEAR_TWINS or (bot == "optimal" and name not in FIVE_DICE_VARIANTS):
        return pytest.mark.slow
    is_quick = name == "yahtzee" or (name, bot) == ("yatzy", "pattern_matcher")
    return () if is_quick else pytest.mark.more


@pytest.mark.parametrize(
    ("name", "bot"),
    [
        pytest.param(name, bot, marks=marks_of(name, bot))
        for name in ys.list_variants()
        for bot in ys.list_bots(name)
        if (name, bot) != ("maxi_yatzy_saved", "optimal")  # which a benchmark solves
    ],
)
def test_built_in_bots_keep_the_contract(name, bot):
    assert ys.testing.check_bot(bot, name, games=300) is None


@pytest.mark.parametrize("name", ys.list_variants())
def test_the_general_bots_are_offered_everywhere(name):
    assert {"random", "most_common", "greedy", "par"} <= set(offered := ys.list_bots(name))
    has_one_column = not ys.variant(name).columns
    assert ("bonus_chaser" in offered) == has_one_column
    assert ("rule_card" in offered) == (has_one_column and name != "crag")
    assert ("optimal" in offered) == has_one_column or name == "maxi_yatzy_saved"  # by memory


def test_a_subclass_of_a_built_in_bot_is_held_to_the_contract():
    with pytest.raises(ys.YatzyError, match="answered differently"):
        CALLS["simulate"](faulty(ys.bots.MostCommon, keep=FirstRow.keep))


class FirstRowsChance(MostCommon):
    def keep(self, turn):
        return turn.dice == 6 if turn.open[0, turn.box("chance")] else super().keep(turn)


@pytest.mark.parametrize("seed", cases(range(8), quick=[0, 1]))
def test_a_slip_in_most_turns_is_caught_in_a_run_of_one_batch(seed):
    with pytest.raises(ys.YatzyError, match="answered differently"):
        ys.regret("yacht", FirstRowsChance, games=30_000, seed=seed, workers=1)


def test_so_is_a_built_in_bot_with_a_method_replaced(monkeypatch):
    patched = ys.bot("most_common")
    patched.keep = FirstRow().keep
    with pytest.raises(ys.YatzyError, match="answered differently"):
        CALLS["simulate"](patched)
    monkeypatch.setattr(ys.bots.MostCommon, "keep", FirstRow.keep)
    with pytest.raises(ys.YatzyError, match="answered differently"):
        CALLS["simulate"]("most_common")


@every_call
def test_a_model_may_round_as_float32_does(call):
    class Model(ys.Planner):
        def worth(self, cards):
            worth = np.float32(7.3) * cards.open.sum(axis=1, dtype=np.float32)
            # The last digit of a product of matrices depends on their shapes.
            return np.nextafter(worth, worth + len(cards) % 2).astype(np.float64)

    class Erratic(Model):
        def worth(self, cards):
            return super().worth(cards) + 0.1 * (len(cards) % 2)

    call(Model)
    with pytest.raises(ys.YatzyError, match="answered differently"):
        call(Erratic)
