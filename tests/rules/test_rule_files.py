import pytest
from samples import ROOT

import yatzy_sim as ys

CLEAN = """\
name = "familjen Ångström"
base = "yahtzee_basic"
rolls = 4
bonus_threshold = 70
bonus_points = 60
forced_yatzy = true
without = ["large_straight"]

[[box]]
name = "udda_tärningar"  # rolls = 2, [[[
only = [1, 3, 5]
points = "sum"

[[box]]
name = "三つ"
groups = [3]
points = 12
"""
EXPECTED = (
    ys.variant("yahtzee_basic")
    .replace(rolls=4, bonus_threshold=70, bonus_points=60, forced_yatzy=True)
    .without("large_straight")
    .with_box("udda_tärningar", lambda dice: sum(dice) * all(die % 2 for die in dice))
    .with_box("三つ", lambda dice: 12 * (dice.count(dice[2]) >= 3))
)


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "house.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return ys.variant(str(path))

    return read


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_any_encoding_and_line_end(read, encoding, ending):
    rules = read(CLEAN.replace("\n", ending).encode(encoding))
    assert (rules, rules.name) == (EXPECTED, "familjen Ångström")


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("bonus_threshold", "Bonus Threshold"),
        ("bonus_threshold", "BONUS-THRESHOLD"),
        ("bonus_threshold", '"bonus threshold"'),
        ("bonus_points = 60", "  bonus points\t=\u00a060.0"),
        ("rolls = 4", 'rolls = " 4 "'),
        ("true", "True"),
        ("true", '"TRUE"'),
        ("yahtzee_basic", "Yahtzee Basic"),
        ("yahtzee_basic", "ｙａｈｔｚｅｅ　ｂａｓｉｃ"),
        ('["large_straight"]', '"Big-Straight"'),
        ('[[box]]\nname = "udda', '[[Box]]\nName = "udda'),
        ("udda_tärningar", "Udda Ta\u0308rningar"),
        ("[1, 3, 5]", '["1", "3", "5"]'),
        ('"sum"', '"Sum"'),
        ("groups = [3]", "groups = 3"),
        ("points = 12", "points = '12'"),
    ],
)
def test_as_people_type_it(read, clean, typed):
    rules = read(CLEAN.replace(clean, typed))
    assert (rules, rules.box_names) == (EXPECTED, EXPECTED.box_names)


def test_another_code_page_is_read_only_where_it_cannot_matter(read):
    assert read('# på svenska\nbase = "yatzy"'.encode("cp1252")) == ys.variant("yatzy")
    with pytest.raises(ys.YatzyError, match="line 2 is not UTF-8"):
        read('base = "yatzy"\nname = "på"'.encode("cp1252"))


@pytest.mark.parametrize("name", ["yatzy", "generala"])
def test_a_variant_written_out_is_that_variant(name):
    assert ys.variant(ROOT / "docs" / "examples" / f"{name}.toml") == ys.variant(name)


def test_a_redefined_box_keeps_its_place_and_a_new_upper_box_joins_its_section(read):
    rules = read(
        'base="yacht"\n[[box]]\nname="Choice"\npoints=7\n[[box]]\nname="more sixes"\nface=6'
    )
    base = ys.variant("yacht").box_names
    assert rules.box_names == (*base[:6], "more_sixes", *base[6:])
    assert (rules.score("chance", "12345"), rules.upper_boxes[-1]) == (7, "more_sixes")


def test_six_dice_rescore_the_base(read):
    rules = read('base = "yatzy"\ndice = 6')
    assert [rules.score(box, "123456") for box in ("small_straight", "chance")] == [15, 21]


BOX = '[[box]]\nname = "a"\npoints = 1\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('base = "yatzy"\nbonus_treshold = 5', "'bonus_treshold'. Did you mean 'bonus_threshold'"),
        (BOX + "grups = [2]", "'grups'. Did you mean 'groups'"),
        (BOX + "rolls = 2", "'rolls' must stand above"),
        ('base = "yatzy"\n\nrolls = = 4', "line 3"),
        ("base = yatzy", "line 1.*needs quotes"),
        ("base = “yatzy”", "straight quotes"),
        ('base = "yatzy"\nwithout = ["ones"', "line 2"),
        ('base = "yatzi"', "Did you mean 'yatzy'"),
        ('base = "yatzy"\nrolls = 2\nRolls = 3', "given twice"),
        ('base = "yatzy"\nrolls = "1.000"', "whole number"),
        ('base = "yatzy"\nrolls = true', "whole number"),
        ('base = "yatzy"\nwithout = "castle"', "unknown box 'castle'"),
        ('base = "yacht"\nbonus_threshold = 60', "no effect"),
        ('base = "poker_dice"\ndice = 6', "five dice"),
        ("", "no boxes"),
        ('joker = "free"\n' + BOX, "needs a 'yatzy' box"),
        ("bonus_points = 5\n" + BOX, "needs an upper section"),
        (BOX + BOX.replace('"a"', '"A"'), "two boxes have the name 'a'"),
        (BOX + "run = 4\nface = 2", "one condition"),
        (BOX + "groups = [3, 3]", "needs 6 dice"),
        (BOX + "only = [7]", "at most 6"),
        (BOX + "only = []", "empty"),
        ('[[box]]\nname = "a"', "needs points"),
        ("[[box]]\npoints = 1", "needs a name"),
        ("box = 3", "expected keys"),
        (BOX.replace("1", '"__import__(1)"'), "unknown kind of points"),
        (BOX.replace("1", "10001"), "at most 10,000"),
        (BOX.replace("1", "9" * 5000), "too many digits"),
        ("dice = 7\n" + BOX, "at most 6"),
        ("rolls = 21\n" + BOX, "at most 20"),
        ("".join(BOX.replace('"a"', f'"a{n}"') for n in range(33)), "at most 32 boxes"),
        ("without = " + "[" * 20_000, "nested at most"),
        ("a." * 20_000 + "a = 1", "nested at most"),
        ("#" * 100_001, "at most 100,000 bytes"),
        ('"' + '\\"' * 40_000, "line 1"),
        ("a " * 40_000, "line 1"),
    ],
    ids=lambda value: value[:30],
)
def test_mistakes_name_the_file_and_the_cause(read, text, message):
    with pytest.raises(ys.YatzyError, match=f"house.toml: .*{message}"):
        read(text)


def test_a_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="nothing.toml") as caught:
        ys.variant(tmp_path / "nothing.toml")
    assert isinstance(caught.value, ys.YatzyError)
