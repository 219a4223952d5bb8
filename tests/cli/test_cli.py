import json
import shutil
import subprocess
import sys

import pytest
from samples import ROOT

import yatzy_sim as ys

MY_BOT = """\
import yatzy_sim as ys

class MyBot(ys.Bot):
    face: int = 6

    def keep(self, turn):
        print("thinking")
        return turn.dice == self.face

    def choose(self, turn):
        return turn.legal.argmax(axis=1) * (self.face > 0)
"""


@pytest.fixture
def run(cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_bot.py").write_text(MY_BOT, encoding="utf-8-sig")
    (tmp_path / "broken.py").write_text("class (")
    return cli


@pytest.fixture
def answer(run):
    def answer(line, *more):
        status, out, _ = run(line, *more, "--json")
        assert status == 0
        return json.loads(out, parse_constant=pytest.fail)

    return answer


def test_regret(answer, run, tmp_path):
    line = "regret generala --bot my_bot.py --card ones=2,twos=4"
    exact, sampled = answer(line), answer(f"{line} --games 2e3 --seed 1 --workers 1 --plot a.svg")
    assert (exact["games"], exact["seed"], sampled["games"], sampled["seed"]) == (
        None,
        None,
        2000,
        1,
    )
    assert exact["total"]["low"] == exact["total"]["high"]
    assert sampled["total"]["low"] < exact["total"]["value"] < sampled["total"]["high"]
    assert list(exact["by_turn"]) == [str(turn) for turn in range(3, 11)]
    assert exact["habits"][0]["habit"] in run(line)[1]
    assert sampled["habits"][0]["habit"] in (tmp_path / "a.svg").read_text()
    status, out, error = run(f"{line} --seed 1")
    assert (status, out, "--games" in error) == (2, "", True)


def test_a_luck_free_comparison(answer):
    data = answer("compare generala --bot greedy --games 500 --seed 1 --luck-free")
    assert data["table"][0]["mean"] == ys.regret("generala", "greedy", games=500, seed=1).mean


def test_odds(answer, run):
    data = answer("odds yahtzee --kept 5432")
    assert (data["rules"], data["kept"], data["rolls"]) == ("yahtzee", [2, 3, 4, 5], 2)
    assert data["table"] == ys.odds("yahtzee", "2345").reset_index().to_dict("records")
    assert "large_straight 33.333% 13.33 3.00" in " ".join(
        run("odds yahtzee --kept 2345 --rolls 1")[1].split()
    )
    assert "96.598% 48.30 11.09" in " ".join(run("odds yahtzee --rolls 25")[1].split())
    status, out, error = run("odds yahtzee --rolls 1001")
    assert (status, out, "at most 1,000" in error) == (2, "", True)


def test_simulate(answer, tmp_path):
    data = answer("simulate yatzy --bot greedy --games 1e3 --seed 1 --plot a.png --save a.parquet")
    result = ys.simulate("yatzy", "greedy", games=1000, seed=1)
    assert (data["games"], data["seed"]) == (1000, 1)
    for name in ("mean", "bonus_rate"):
        figure = getattr(result, name)
        assert data[name] == {"value": figure.value, "low": figure.low, "high": figure.high}
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert (ys.load(tmp_path / "a.parquet").scores == result.scores).all()


def test_a_users_bot_may_print_and_take_parameters(answer):
    data = answer("simulate yacht --bot my_bot.py:MyBot(face=5) --games 1")
    assert (data["bot"], data["bonus_rate"], data["mean"]["low"]) == ("my_bot(face=5)", None, None)


def test_solve_and_a_rule_file(answer):
    path = str(ROOT / "docs/examples/generala.toml")
    assert answer("solve", path)["expected_score"] == pytest.approx(149.1132551)


@pytest.mark.parametrize(
    "card", ["full_house=25,aces=3", "Full House: 25; ones 3", " ones = 3  full-house=25, "]
)
def test_advise(answer, card):
    moves = answer("advise yahtzee_basic --dice 13356 --rolls-left 1 --card", card)["moves"]
    start = ys.Card("yahtzee_basic", {"ones": 3, "full_house": 25})
    advice = ys.solve("yahtzee_basic").advise(start, "13356", 1)
    assert [move["expected"] for move in moves] == advice["expected"].tolist()


def test_advise_on_a_served_hand(answer):
    line = "advise generala --dice 12345 --rolls-left 0"
    plain, served = (answer(line, how)["moves"][0] for how in ("--no-served", "--served"))
    assert plain == answer(line)["moves"][0]
    assert served["expected"] == pytest.approx(plain["expected"] + 5)


def test_advise_by_the_expert_on_a_dry_throw(answer, run):
    line = "advise yams --dice 55555 --rolls-left 0 --card down.ones=3,free.minus=-9"
    plain, dry = answer(line), answer(line, "--dry")
    assert "dry.yatzy" not in [move["box"] for move in plain["moves"]]
    assert dry["judge"] == "expert" and "dry.yatzy" in [move["box"] for move in dry["moves"]]
    shown = run(line, "--dry", "--judge", "par")[1]
    assert shown.startswith("Judged by par") and "score dry.yams" in shown


def test_review(answer, run, tmp_path):
    (tmp_path / "game.txt").write_text("12345 straight 25\n11256 keep 11, 11134", "utf-16")
    found = answer("review generala game.txt --plot a.svg")
    reviewed = ys.review("generala", "game.txt")
    assert (found["total"], found["loss"], found["finished"]) == (
        reviewed.total,
        reviewed.loss,
        False,
    )
    assert found["total"] == pytest.approx(found["optimum"] + found["luck"] - found["loss"])
    assert [row["move"] for row in found["table"]] == ["score straight", "keep 11", ""]
    assert "expected total" in (tmp_path / "a.svg").read_text()
    assert run("review generala game.txt")[1] == f"{reviewed}\n"


def test_compare_and_match(answer):
    bots = "yacht --bot random --bot greedy --games 2,000 --seed 1"
    assert [row["bot"] for row in answer(f"compare {bots}")["table"]] == ["random", "greedy"]
    assert answer(f"match {bots}")["win_rates"][1]["value"] > 0.99


def test_duel(answer, run, tmp_path):
    line = "duel yacht --bot my_bot.py --bot random --games 500 --seed 1"
    data = answer(f"{line} --plot a.svg")
    assert data["share"]["low"] < data["share"]["value"] < data["share"]["high"]
    assert data["share"]["value"] == pytest.approx(sum(row["share"] for row in data["table"]) / 2)
    assert [row["seat"] for row in data["table"]] == [1, 2]
    assert data["margin"]["low"] > 0
    assert "my_bot against random" in (tmp_path / "a.svg").read_text()
    assert "my_bot against random" in run(line)[1]


def test_a_match_from_cards(answer, tmp_path):
    line = "match yahtzee --bot random --bot most_common --games 200 --seed 1 --save a.parquet"
    cards = "--card yatzy=50,sixes=30 --card ones=2 --extra-bonuses 1 --extra-bonuses 0"
    start = [ys.Card("yahtzee", {"yatzy": 50, "sixes": 30}, 1), ys.Card("yahtzee", {"ones": 2})]
    match = ys.match("yahtzee", ["random", "most_common"], start=start, games=200, seed=1)
    assert answer(f"{line} {cards}")["table"] == match.table.reset_index().to_dict("records")
    assert ys.load(tmp_path / "a.parquet").start == start
    assert answer(f"{line} --card ones=2 --card", "")["games"] == 200


def test_advice_to_win_or_for_a_target(answer, run):
    both = "ones=3,twos=6,threes=9,fours=12,fives=15,sixes=18,small_straight=30,large_straight=40"
    mine = f"--card {both},three_of_a_kind=15,four_of_a_kind=0,full_house=0"
    line = f"advise yahtzee --dice 11234 --rolls-left 0 {mine}"
    rival = f"--opponent {both},three_of_a_kind=20,chance=22,full_house=25"
    moves = answer(f"{line} {rival}")["moves"]
    assert [move["chance"] for move in moves] == pytest.approx([0.0251015, 0], abs=5e-8)
    assert "2.510%" in run(f"{line} {rival}")[1]
    assert answer(f"{line} --target 244")["moves"][0]["chance"] == pytest.approx(0.04602864)
    assert "chance" not in answer(line)["moves"][0]


def test_a_box_under_a_second_name_gets_a_plain_warning(run, tmp_path):
    (tmp_path / "k.toml").write_text('base = "yacht"\n[[box]]\nname = "Full"\npoints = 1')
    status, _, err = run("variants k.toml")
    assert status == 0
    assert err.startswith("yatzy-sim: 'Full' is another name for 'full_house'")


def test_an_opponents_extra_bonuses_count(answer, tmp_path):
    rules = ys.variant("yahtzee")
    others = [box for box in rules.box_names if box not in ("sixes", "chance", "yatzy")]
    (tmp_path / "three.toml").write_text(f"base = 'yahtzee'\nwithout = {others}")
    line = "advise three.toml --dice 66665 --rolls-left 0 --card yatzy=50,sixes=30"
    line += " --opponent yatzy=50,sixes=30,chance=5 --opponent-extra-bonuses"
    assert [answer(line, extra)["moves"][0]["chance"] for extra in "01"] == [1, 0]


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("", "simulate"),
        ("variants", "maxi_yatzy"),
        ("variants generala", "5 more if served"),
        ("bots", "rule_card"),
        ("advise yacht --dice 66612", "keep 666"),
        ("simulate yacht --games 10", "rule_card playing yacht"),
    ],
)
def test_plain_output(run, line, shown):
    status, out, err = run(line)
    assert (status, err) == (0, "")
    assert shown in out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("simulate yatzi", "Did you mean 'yatzy'"),
        ("simulate nothing.toml", "No such file"),
        ("simulate", "Missing argument"),
        ("simulte yatzy", "No such command"),
        ("simulate yatzy --gmes 5", "No such option"),
        ("simulate yatzy --games 2.5", "whole number"),
        ("simulate yatzy --games 10.000", "may mean thousands"),
        ("simulate yatzy --games many", "whole number"),
        ("simulate yatzy --seed x", "--seed"),
        ("simulate yatzy --bot gredy", "Did you mean 'greedy'"),
        ("simulate yatzy --bot target(300)", "target(score=300)"),
        ("simulate yatzy --bot gone.py:Bot", "No such file"),
        ("simulate yatzy --bot broken.py:Bot", "SyntaxError"),
        ("simulate yatzy --bot my_bot.py:MyBt", "Did you mean 'MyBot'"),
        ("simulate yatzy --plot no/a.png --games 1e12", "cannot write"),
        ("simulate yatzy --plot a.doc --games 1e12", "plot format"),
        ("match yatzy --bot random", "2 to 10"),
        ("match yatzy --bot random --bot random --card ones=1", "2 to 10 seats, not 1"),
        ("match yatzy --bot random --bot random --extra-bonuses 1", "once for each --card"),
        ("duel yatzy --bot random", "2 bots, but got 1"),
        ("advise yatzy --dice 12345 --opponent ones=1 --target 200", "not both"),
        ("advise yatzy --dice 12345 --opponent ones=1,twos=2", "cannot be at one table"),
        ("advise yatzy --dice 12345 --opponent-extra-bonuses 1", "once for each --opponent"),
        ("advise poker_dice --dice 12345 --card hand=1", "card is full"),
        ("advise generala --dice 12345 --rolls-left 1 --served", "not served"),
        ("advise yatzy --dice 12345 --dry", "no dry column"),
        ("advise yatzy --dice 12345 --target 200 --judge par", "leave out --judge"),
        ("review yatzy gone.txt", "No such file"),
        ("review yatzy my_bot.py", "the game has no turns"),
        ("advise maxi_yatzy --dice 12345", "6 dice"),
        ("advise yatzy --dice 12345 --card ones", "write a card as in"),
        ("advise yatzy --dice 12345 --card ones=1,ones=2", "twice"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(run, line, message):
    status, out, err = run(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_the_module_runs_as_a_program(tmp_path):
    command = [sys.executable, "-m", "yatzy_sim", "variants", "--json"]
    out = subprocess.run(command, capture_output=True, check=True, cwd=tmp_path).stdout
    assert json.loads(out) == {"variants": ys.list_variants()}


@pytest.mark.parametrize(("bot", "stored"), [("my_bot.py:MyBot", "class"), ("card.txt", "card")])
def test_a_checkpoint_that_labels_a_file_by_its_class_resumes(bot, stored, answer, tmp_path):
    """Release 0.3.0 wrote each, with the same command but 20 games."""
    (tmp_path / "card.txt").write_text("Keep any 6s.")
    shutil.copy(ROOT / f"tests/data/command_line/{stored}.parquet", tmp_path / "a.parquet")
    line = f"simulate yacht --bot {bot} --games 40 --seed 1"
    assert answer(f"{line} --checkpoint a.parquet")["mean"] == answer(line)["mean"]
    assert ys.load(tmp_path / "a.parquet").games == 40


def test_what_a_judge_s_file_prints_stays_out_of_the_answer(answer, tmp_path):
    source = "import yatzy_sim as ys\nprint('loading')\nclass Judge(ys.bots.Par): pass\n"
    (tmp_path / "judge.py").write_text(source)
    assert answer("advise yacht --dice 66612 --judge judge.py")["judge"] == "judge"
