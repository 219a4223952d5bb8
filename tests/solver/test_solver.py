import os

import pytest
from samples import ROOT, SMALL, assert_near, only, start_python

import yatzy_sim as ys
from yatzy_sim.solver import table_cache

FREE_JOKER = ys.variant("yahtzee").replace(joker="free")
ROUND_STRAIGHT = ys.variant("generala").with_box(
    "straight",
    lambda dice: 20 * (dice in {(1, 2, 3, 4, 5), (2, 3, 4, 5, 6), (1, 3, 4, 5, 6)}),
    served=5,
)
OPTIMA = [
    ("yatzy", 248.4399894),
    ("yahtzee", 254.5877287),
    ("yahtzee_basic", 229.6384996),
    ("yacht", 166.9550677),
    pytest.param("kniffel", 245.8707745, marks=pytest.mark.more),
    pytest.param("yahtzee_literal", 254.8883699, marks=pytest.mark.more),
    pytest.param("yatzy_pair_fallback", 248.4400221, marks=pytest.mark.more),
    ("yacht_302", 169.6091386),
    ("yacht_dice", 191.7743692),
    ("generala", 149.1132551),
    ("cheerio", 141.9545130),
    ("poker_dice", 168.1176039),
    ("yatzy_forced", 150.2167965),
    ("generala_double", 159.6184561),
    pytest.param(ys.variant("yatzy").replace(order="forced"), 122.5585274, id="forced, at 63"),
    pytest.param(ys.variant("yatzy").replace(order="upper_first"), 204.8723428, id="upper first"),
    pytest.param(ys.variant("yahtzee").replace(order="upper_first"), 213.6881087, id="with jokers"),
    pytest.param(ROUND_STRAIGHT, 151.8989552, id="a straight that goes round"),
    pytest.param(
        ROOT / "docs/examples/kniffel_championship.toml",
        249.5569218,
        id="kniffel, 50",
        marks=pytest.mark.more,
    ),
    pytest.param("maxi_yatzy", 394.5575068, marks=pytest.mark.slow),
    pytest.param(FREE_JOKER, 254.5896095, id="free joker", marks=pytest.mark.more),
    pytest.param(
        FREE_JOKER.replace(joker="none"), 253.9702412, id="no joker", marks=pytest.mark.more
    ),
]


@pytest.mark.parametrize(("rules", "optimum"), OPTIMA)
def test_optima_and_play_that_reaches_them(rules, optimum):
    assert ys.solve(rules).expected_score == pytest.approx(optimum, abs=1e-6)
    assert_near(ys.simulate(rules, "optimal", games=100_000, seed=1).mean, optimum)


@pytest.mark.parametrize(
    ("box", "mean"),
    [
        ("yatzy", 50 * 0.04602864),
        ("small_straight", 30 * 0.61544231),
        ("large_straight", 40 * 0.26109502),
        ("full_house", 25 * 0.36288288),
        ("chance", 70 / 3),
    ],
)
def test_one_box_alone(box, mean):
    assert ys.solve(only("yahtzee_basic", box)).expected_score == pytest.approx(mean, abs=1e-6)


@pytest.mark.more
@pytest.mark.parametrize(
    ("dice", "keep", "worth"), [("11666", (6, 6, 6), 265.1155), ("11236", (6,), 249.8302)]
)
def test_published_openings(dice, keep, worth):
    best = ys.solve(FREE_JOKER).advise(ys.Card(FREE_JOKER), dice, 2).iloc[0]
    assert (best["action"], best["keep"], best["box"], best["loss"]) == ("keep", keep, None, 0)
    assert best["expected"] == pytest.approx(worth, abs=5e-5)


@pytest.mark.parametrize(
    ("rolls_left", "keeps", "served"), [(2, 17, True), (1, 17, False), (0, 0, False)]
)
def test_advice_lists_every_legal_move(rolls_left, keeps, served):
    solution, card = ys.solve("generala"), ys.Card("generala", {"ones": 2, "yatzy": 0})
    advice = solution.advise(card, "22335", rolls_left)
    assert list(advice) == ["action", "keep", "box", "expected", "loss"]
    assert advice["keep"].nunique() == (advice["action"] == "keep").sum() == keeps
    assert advice["loss"].is_monotonic_increasing
    scores = solution.advise(card, "22333", rolls_left).set_index("box")["expected"]
    for box in card.open:
        assert scores[box] == pytest.approx(solution.value(card.fill(box, "22333", served)))


def test_advice_begins_with_the_move_that_optimal_makes():
    solution, card = ys.solve(SMALL), ys.Card(SMALL)
    for step in ys.simulate(SMALL, "optimal", games=12, seed=1).decisions(12).itertuples():
        best = solution.advise(card, step.dice, step.rolls_left).iloc[0]
        assert (best["keep"] if best["action"] == "keep" else step.dice) == (
            step.dice if step.keep is None else step.keep
        )
        if step.action == "score":
            assert best["box"] == step.box
            card = card.fill(step.box, step.dice) if len(card.open) > 1 else ys.Card(SMALL)


@pytest.mark.parametrize(
    ("points", "dice", "rolls_left", "message"),
    [
        ({"hand": 1}, "12345", 0, "card is full"),
        ({}, "12349", 0, "1 to 6"),
        ({}, "12345", 3, "rolls_left must be at most 2"),
        ({}, "12345", -1, "rolls_left must be at least 0"),
    ],
)
def test_impossible_questions(points, dice, rolls_left, message):
    with pytest.raises(ys.YatzyError, match=message):
        ys.solve("poker_dice").advise(ys.Card("poker_dice", points), dice, rolls_left)


def test_tables_too_large_for_memory_are_refused_with_their_size():
    rules = ys.variant("maxi_yatzy")
    for number in range(12):
        rules = rules.with_box(f"extra{number}", sum)
    for call in (ys.solve, lambda r: ys.evaluate(r, "greedy"), ys.bot("target", score=400).chance):
        with pytest.raises(ys.YatzyError, match=r"needs about [\d,.]+ GB"):
            call(rules)
    assert "optimal" not in ys.list_bots(rules)
    assert ys.simulate(rules, "greedy", games=20, seed=1).scores.min() > 12 * 6


@pytest.fixture
def solve_anew(tmp_path, monkeypatch, capsys):
    """Solves as a new process would, and says whether it had to compute."""
    monkeypatch.setenv("YATZY_SIM_CACHE", str(tmp_path / "cache"))

    def solve(**options):
        table_cache._alive.clear()
        solution = ys.solve("yacht_dice", progress=True, **options)
        assert solution.expected_score == pytest.approx(191.7743692)
        return "100%" in capsys.readouterr().err

    return solve


def test_solutions_are_cached_unless_told_not_to(solve_anew, tmp_path):
    assert solve_anew(cache=False)
    assert not (tmp_path / "cache").exists()
    assert [solve_anew(), solve_anew(), solve_anew(cache=False)] == [True, False, True]


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[:-9], lambda b: b + b"x", lambda b: b[:5] + b"\7" + b[6:]],
)
def test_a_damaged_cache_costs_only_time(solve_anew, tmp_path, damage):
    solve_anew()
    for file in (tmp_path / "cache").iterdir():
        file.write_bytes(damage(file.read_bytes()))
    assert [solve_anew(), solve_anew()] == [True, False]


def test_an_outdated_cache_is_not_used_and_makes_room(solve_anew, tmp_path, monkeypatch):
    solve_anew()
    outdated = set(os.listdir(tmp_path / "cache"))
    monkeypatch.setattr(table_cache, "_SOURCES", ["errors.py"])
    monkeypatch.setattr(table_cache, "_FOLDER_BYTES", 10**6)
    assert solve_anew()
    assert outdated and outdated.isdisjoint(os.listdir(tmp_path / "cache"))
    assert not solve_anew()


def test_an_unwritable_cache_costs_only_time(solve_anew, tmp_path):
    (tmp_path / "cache").write_text("a file where the folder should be")
    assert [solve_anew(), solve_anew()] == [True, True]


@pytest.mark.more
def test_two_processes_solve_at_once(solve_anew, tmp_path, monkeypatch):
    code = "import yatzy_sim as ys; print(ys.solve('yacht_dice').expected_score)"
    for process in [start_python(code) for _ in range(2)]:
        assert float(process.communicate()[0]) == pytest.approx(191.7743692)
    assert not solve_anew()
    monkeypatch.setenv("YATZY_SIM_CACHE", str(tmp_path / "alone"))
    solve_anew()
    assert set(os.listdir(tmp_path / "cache")) == set(os.listdir(tmp_path / "alone"))
