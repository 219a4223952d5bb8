"""Score sheets as families keep them."""

import csv
import datetime
import math
import random
import re
import warnings
import zipfile

import matplotlib.pyplot as plt
import openpyxl
import pandas as pd
import pytest
from samples import ROOT

import yatzy_sim as ys
from yatzy_sim.results.storage import reading
from yatzy_sim.sheets import limits
from yatzy_sim.sheets.reading import SheetWarning, read_sheet

SAMPLES = ROOT / "tests/data/sheets"
BOXES = ["Aces", "Twos", "Threes", "Fours", "Fives", "Sixes", "3 of a kind", "4 of a kind"]
BOXES += ["Full House", "Sm. Straight", "Lg. Straight", "Yahtzee", "Chance"]
# Cards of Yahtzee, by their totals without any extra bonus.
CARDS = {
    163: [2, 6, 6, 12, 10, 18, 23, 9, 25, 30, 0, 0, 22],
    169: [3, 4, 9, 12, 10, 18, 14, 8, 0, 30, 40, 0, 21],
    318: [0, 6, 9, 16, 15, 18, 25, 24, 25, 30, 40, 50, 25],
}
SEASON = {"A": [148, 201], "B": [265, 234]}


def game(*cards, corner="", boxes=BOXES):
    """Rows with the boxes down a column. Each card is a name and a total."""
    columns = [[corner, *boxes], *([name, *CARDS[total]] for name, total in cards)]
    return turned(columns)


def turned(rows):
    width = max(map(len, rows))
    return [list(x) for x in zip(*(row + [""] * (width - len(row)) for row in rows), strict=True)]


def beside(left, right):
    return turned([*turned(left), [], *turned(right)])


def changed(rows, label, *cells):
    return [[*cells] if row[:1] == [label] else row for row in rows]


def write_csv(path, rows, encoding="utf-8", **options):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **options).writerows(rows)
    return path


def write_xlsx(path, sheets, merged=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
        for area in merged:
            sheet.merge_cells(area)
    book.save(path)
    return path


def edit_xml(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet], count = re.subn(old, new, parts[sheet])
    assert count
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path


def outcome(path, rules="yahtzee"):
    """Each player's totals, and the lines of the warning."""
    with warnings.catch_warnings(record=True, action="always", category=SheetWarning) as caught:
        results = read_sheet(rules, path)
    assert len(caught) <= 1 and all(warning.filename == __file__ for warning in caught)
    lines = [line.strip() for x in caught for line in str(x.message).split("\n")[1:]]
    return {name: result.scores.tolist() for name, result in results.items()}, lines


@pytest.fixture
def read(tmp_path):
    return lambda rows, rules="yahtzee": outcome(write_csv(tmp_path / "log.csv", rows), rules)


def test_the_samples():
    totals, (problem,) = outcome(SAMPLES / "sheet_by_column.csv")
    assert totals == {"A": [163], "B": [169], "C": [418]}
    assert problem.startswith("cells E4:E19 ('D'): left out, since it is unfinished")
    assert outcome(SAMPLES / "sheet_by_row.csv", "yatzy") == (SEASON, [])


@pytest.mark.parametrize("seed", range(16))
def test_a_sample_as_people_save_it(seed, tmp_path):
    choose = random.Random(seed).choice
    text = (SAMPLES / "sheet_by_row.csv").read_text("cp1252")
    case, number = choose([str, str.upper]), choose(["{}", "{},0", " {}.00 "])
    rows = [
        [number.format(x) if x.isdigit() else case(x) for x in line.split(";")]
        for line in text.replace(";0;", f";{choose('0-–x/')};").splitlines()
    ]
    rows = turned(rows) if seed % 2 else rows
    rows = [[""] * choose([0, 2]) + [choose(["Yatzy", "Games, 2026; all"])], [], *rows]
    if seed < 4:
        path = write_xlsx(tmp_path / "a.xlsx", {"Blad1": rows})
    else:
        encoding = choose(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
        options = {"delimiter": choose(",;\t|"), "lineterminator": choose(["\n", "\r\n", "\r"])}
        path = write_csv(tmp_path / "a.csv", rows, encoding, **options)
    assert outcome(path, "yatzy") == (SEASON, [])


@pytest.mark.parametrize("variant", ["yahtzee", "maxi_yatzy", "generala", "poker_dice"])
def test_simulated_cards_read_back(variant, tmp_path):
    played = ys.simulate(variant, "most_common", games=60, seed=1, keep_games=True)
    frame = played.to_frame().assign(player="A")
    frame.to_csv(tmp_path / "a.csv")
    with warnings.catch_warnings(action="error"):
        (result,) = read_sheet(variant, tmp_path / "a.csv").values()
    pd.testing.assert_frame_equal(result.to_frame(), played.to_frame())
    pd.testing.assert_series_equal(result.summary(), played.summary(), check_names=False)
    pd.testing.assert_frame_equal(result.boxes, played.boxes.assign(mean_turn=math.nan))


FIRST, SECOND = game(("A", 163), ("B", 169)), game(("B", 318), ("A", 169))
FOOT = [["Total", 163, 169], ["Rank", 2, 1], ["Winner", "B"]]
TITLED = [["Yahtzee"], ["Date", "Fri 2 Jan", "Fri 2 Jan"]]
BOTH = {"A": [163, 169], "B": [169, 318]}
HOW = ["", *["Add the dice"] * 6, "3 of a kind", "Sum", 25, 30, 40, 50, "Sum"]
MOST = ["Points", 5, 10, 15, 20, 25, 30, 30, 30, 25, 30, 40, 50, 30]
LAYOUTS = {
    "stacked": [*FIRST, *FOOT, [], *SECOND, ["Total", 318, 169]],
    "stacked with titles": [*TITLED, *FIRST, *FOOT, *TITLED, *SECOND],
    "stacked with totals on top": [*FIRST, SECOND[0], ["Total", 318, 169], *SECOND[1:]],
    "stacked and indented": [*FIRST, *FOOT, *(["", *row] for row in SECOND)],
    "stacked with a blank game": [
        *FIRST,
        *(["", "C", "D"], *([box] for box in BOXES), ["Total", 0, 0]),
        *SECOND,
    ],
    "names only once": [*FIRST, *FOOT, *game(("A", 169), ("B", 318))[1:]],
    "the yatzy box first": [x for g in (FIRST, SECOND) for x in (g[0], g[12], *g[1:12], g[13])],
    "the game's name in the corner": [
        *game(("A", 163), ("B", 169), corner="YAHTZEE"),
        *game(("B", 318), ("A", 169), corner="Game 2"),
    ],
    "side by side": beside(FIRST, SECOND),
    "games over names": [
        ["", "Game 1", "", "Game 2"],
        *game(("A", 163), ("B", 169), ("b", 318), ("A ", 169)),
    ],
    "names over games": [
        ["", "A", "", "B"],
        *game(("Game #1", 163), ("Game #2", 169), ("1", 169), ("2", 318)),
    ],
    "a paper card each": [
        ["Name: A"],
        *turned([["Upper section", *BOXES], HOW, ["Game 1", *CARDS[163]], ["Game 2", *CARDS[169]]]),
        *(["Name:", "B"], *game(("#1", 169), ("#2", 318))),
    ],
    "how to score": turned([turned(FIRST)[0], HOW, MOST, *turned(FIRST)[1:], *turned(SECOND)[1:]]),
    "labels with asides": game(
        *(("A", 163), ("B", 169), ("B", 318), ("A", 169)),
        boxes=[
            *range(1, 7),
            *BOXES[6:8],
            "Full (25)",
            "10. Sm straight",
            "Lg straight 40 p",
            "Yahtzee = 50",
            "Chance: sum",
        ],
    ),
    "rows under repeated headings": [*turned(FIRST), [], ["Friday"], *turned(SECOND)],
    "rows with a sum below": [
        ["Date", "", *BOXES],
        *(["5 Jan", *row] for row in turned(FIRST)[1:] + turned(SECOND)[1:]),
        ["Total", "", *(4 * points for points in CARDS[318])],
    ],
    "rows with the player last": [
        ["Date", "Venue", *BOXES, "Player"],
        *(["1.2.2026", "Home", *row[1:], row[0]] for row in turned(FIRST)[1:] + turned(SECOND)[1:]),
        ["", "", *(x + 0.5 for x in CARDS[163]), "Average"],
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout, read):
    assert read(LAYOUTS[layout]) == (BOTH, [])


def test_the_separator_is_found_past_a_long_first_row(read):
    assert read([["Friday " * 5000], *FIRST]) == ({"A": [163], "B": [169]}, [])


def test_a_worksheet_a_game(tmp_path):
    sheets = {
        "1": [["", datetime.date(2026, 1, 2), datetime.datetime(2026, 1, 2, 20)], *FIRST],
        "Notes": [["Good games"]],
        "Blank": [row[:1] for row in FIRST],
        "2": turned(SECOND),
        "Table": [[n, n] for n in range(9)],
    }
    path = write_xlsx(tmp_path / "a.xlsx", sheets)
    assert outcome(path) == (BOTH, ["worksheet 'Table' is left out: it lists no boxes"])


def test_merged_cells(tmp_path):
    rows = [["Player", *BOXES], ["A", *CARDS[163]], ["", *CARDS[169]], ["", *CARDS[318]]]
    totals, (problem,) = outcome(write_xlsx(tmp_path / "a.xlsx", {"S": rows}, ["A2:A3"]))
    assert totals == {"A": [163, 169]}
    assert problem == "worksheet 'S', cells B4:N4: left out, since it has no player's name"
    path = write_xlsx(tmp_path / "a.xlsx", {"S": [["", "Friday"], *FIRST]}, ["B1:C1"])
    assert outcome(path) == ({"A": [163], "B": [169]}, [])


def test_formulas(tmp_path):
    rows = [
        *changed(FIRST, "Sixes", "Sixes", "=3*6", 18),
        ["Total", "=SUM(B2:B14)", "=SUM(C2:C14)"],
    ]
    path = write_xlsx(tmp_path / "a.xlsx", {"S": rows})
    totals, (problem,) = outcome(path)
    assert totals == {"B": [169]} and "B7 holds a formula without its value" in problem
    edit_xml(path, r"(3\*6</f>)<v ?(/>|></v>)", r"\1<v>18</v>")
    assert outcome(path) == ({"A": [163], "B": [169]}, [])


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([["Yahtzee bonus", 200]], 518),
        ([["Extra Yahtzees", 2]], 518),
        ([["Bonus Kniffel", "✓ ✓"]], 518),
        ([["Yahtzee: bonus", "-"]], 318),
        ([["Yahtzee bonus", "✔"], ["Yahtzee bonus", 100]], 418),
        ([["Yahtzee bonus", 100], ["Yahtzee bonus", 100], ["Total", 518]], 518),
        ([["Bonus", 35], ["Bonus", 100]], 418),
        ([["Bonus", 35], ["Bonus", 35]], 318),
        ([["Yahtzee bonus", "x"], ["Total", 418]], 418),
        ([["Yahtzee bonus", "x"], ["Total", 318]], 318),
        ([["Yahtzee bonus", "x"]], "it may have 0 or 1 extra bonuses"),
        ([["Yahtzee bonus", 150]], "B15 holds '150'"),
        ([["Yahtzee bonus", 1200]], "12 extra bonuses are impossible"),
    ],
)
def test_extra_bonuses(rows, expected, read):
    totals, problems = read([*game(("A", 318), ("B", 163)), *rows])
    if isinstance(expected, int):
        assert (totals["A"], problems) == ([expected], [])
    else:
        assert "A" not in totals and expected in problems[0]


@pytest.mark.parametrize(
    ("rows", "players", "problem"),
    [
        (changed(FIRST, "Twos", "Twos", 7, 4), "B", "B2:B14 .'A'.* 'twos' cannot hold 7"),
        (changed(FIRST, "Twos", "Twos", "6,5", 4), "B", "B3 holds '6,5'"),
        (changed(FIRST, "Twos", "Twos", "", 4), "B", "unfinished, with nothing in twos$"),
        ([*FIRST, ["Summa", 164, 169]], "AB", "counted as 163: B15 says '164'"),
        ([*FIRST, ["Sum", 54, 169]], "AB", "B15 says '54', but the card adds up to 163"),
        ([*FIRST, ["Bonus", 35, "-"]], "AB", "the upper bonus is 0"),
        ([*FIRST[:7], ["Sum", 54, 57], *FIRST[7:]], "AB", "C8 says '57'"),
        ([*FIRST, ["Odds", 15, "-"]], "AB", "row 15, 'Odds', is not understood"),
        ([FIRST[0], ["Odds", 15, 9], *FIRST[1:]], "AB", "row 2, 'Odds', is not understood"),
        ([*FIRST, ["Sum of odds", 15, ""], ["Total", 163]], "AB", "B15 says '15'"),
        ([*FIRST, ["", 15, 9]], "AB", "row 15 has no label"),
        ([*FIRST, ["Yatzy", 50, 0]], "AB", "row 15, 'Yatzy', repeats a box"),
        ([*FIRST, *changed(SECOND, "Twos", "Twos?!x", 6, 4)], "AB", "no row for twos"),
        (game(("A", 163), ("", 169)), "A", "it has no player's name"),
        (game(("A", 163), ("Best", 169)), "A", "that is no player's name"),
        ([turned(FIRST)[2], *turned(FIRST)[:2]], "A", "comes before the boxes' names"),
        ([["", "A", "B"], *game(("", 163))[1:], ["Total", 163, 200]], "A", "nothing in its boxes"),
        ([*FIRST, *game((1, 163), (2, 169))], "AB", "not those in row 15"),
        (FIRST[1:], ["log"], "all its cards count for 'log'"),
        (turned(game(("A", 163), corner="Vem")), "A", "'Vem' gave the names"),
    ],
)
def test_nothing_is_dropped_in_silence(rows, players, problem, read):
    totals, (found,) = read(rows)
    assert list(totals) == list(players) and re.search(problem, found)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (changed(FIRST, "Full House", "Ful House", 25, 0), "row 10.*did you mean 'full_house'"),
        ([*FIRST, ["Två par", 10, 12]], "yahtzee has no box 'Två par'"),
        ([*FIRST, ["Chans", 10, 12]], "'chance' is in both row 14 and row 15"),
        ([["", "Home", "Away"], *FIRST], "names could be in row 1 or row 2"),
        ([["", "Fri", "Sat"], *game(("A", 163), ("A", 169))], "names could be in row 1 or row 2"),
        ([["Player", "Total"], ["A", 163]], "A sheet lists the boxes"),
        ([], "no finished card of yahtzee"),
    ],
)
def test_a_sheet_with_no_card_is_refused_with_the_cause(rows, cause, read):
    with pytest.raises(ys.YatzyError, match=f"(?s)log.csv: .*{cause}"):
        read(rows)


def test_hus_is_the_box_that_no_other_label_has_taken(read):
    boxes = ys.variant("maxi_yatzy").box_names
    points = {**dict.fromkeys(boxes, 0), "castle": 33, "chance": 6}
    rows = [["", "A"], *([{"castle": "Hus"}.get(x, x), n] for x, n in points.items())]
    assert read(rows, "maxi_yatzy") == ({"A": [39]}, [])
    with pytest.raises(ys.YatzyError, match="'Hus' in row 17 could mean 'full_house' or 'castle'"):
        read(changed(rows, "full_house", "Hus", 0), "maxi_yatzy")


@pytest.mark.parametrize(
    "names", [["NA", "=1+1", "$x$", "<b>", "007", "Chance", "X", "Max", "_a"], ["1", "2"], ["X"]]
)
def test_names_stay_text(names, read):
    rows = game(*((name, 163) for name in names))
    expected = ({name: [163] for name in names}, [])
    assert read(rows) == read(turned(changed(rows, "", "Name", *names))) == expected


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\xd0\xcf\x11\xe0\0\0", "neither a CSV file nor an xlsx"),
        (b"PK\3\4 cut short", "not an xlsx workbook, or it is damaged"),
        (b'Aces,2\nTwos,"4\nThrees,6\n', "row 2 is not CSV .* quotation mark"),
        (b"1," * (limits.MAX_CELLS + 1), "at most 1,000,000 cells"),
        (None, "cannot read the score sheet"),
    ],
    ids=range(5),
)
def test_a_file_that_is_no_sheet(data, cause, tmp_path):
    if data is not None:
        (tmp_path / "a.xlsx").write_bytes(data)
    with pytest.raises(ys.YatzyError, match=cause):
        read_sheet("yatzy", tmp_path / "a.xlsx")


def test_a_workbook_is_as_large_as_its_cells_whatever_it_declares(tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", {"S": FIRST})
    for size in ("A1:A1", "A1:XFD1048576"):
        edit_xml(path, r'<dimension ref="[^"]*"', f'<dimension ref="{size}"')
        assert outcome(path) == ({"A": [163], "B": [169]}, [])
    far = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    assert outcome(edit_xml(path, "</sheetData>", far))[0] == {"A": [163], "B": [169]}


def test_a_small_workbook_that_unpacks_to_a_huge_one(tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", {"S": FIRST})
    edit_xml(path, "</sheetData>", f"<row>{'<c/>' * limits.MAX_CELLS}</row></sheetData>")
    with pytest.raises(ys.YatzyError, match="at most 1,000,000 cells"):
        read_sheet("yahtzee", path)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/large.xml", b" ")
        archive.getinfo("xl/large.xml").file_size = limits.MAX_UNPACKED_BYTES
    with pytest.raises(ys.YatzyError, match="at most 100,000,000 bytes when unpacked"):
        read_sheet("yahtzee", path)


@pytest.fixture
def season(tmp_path):
    rows = game(("$x$ <b>", 163), ("_b", 169), ("_b", 318), ("C", 169), ("C", 169))
    return read_sheet("yahtzee", write_csv(tmp_path / "a.csv", rows))


def test_few_games_give_honest_intervals(season):
    one, two, equal = season.values()
    assert (one.mean.high, equal.mean.high) == (math.inf, math.inf)
    assert two.mean.high == pytest.approx(243.5 + 12.7062 * 74.5, abs=0.01)  # Student's t
    assert one.bonus_rate.high > 0.75
    assert "(1 game)" in repr(one) and "&lt;b&gt;" in one._repr_html_()


def test_plots_show_names_as_they_are_written(season):
    one = season["$x$ <b>"]
    plots = [ys.plots.score_distribution, ys.plots.upper_total, ys.plots.box_means]
    for plot in [*plots, ys.plots.zero_rates]:
        assert r"\$x\$ <b> playing yahtzee, 1 game" in plot(one).get_title("left")
    for plot in (ys.plots.distributions, ys.plots.tails):
        shown = [text.get_text()[:2] for text in plot(season).get_legend().get_texts()]
        assert shown == [r"\$", "_b", "C" + (":" if plot is ys.plots.distributions else " ")]
    assert plt.gca().get_title("left") == "The best game of _b reached 318"
    assert ys.plots.bonus_rates(season).get_ylabel() == "player"
    plt.close("all")


def test_what_needs_the_dice_is_refused(season):
    result = season["C"]
    for call in (result.replay, result.decisions, lambda _: ys.plots.bonus_by_turn(result)):
        with pytest.raises(ys.YatzyError, match="come from a score sheet"):
            call(0)


def test_a_result_is_saved_in_format_3(tmp_path):
    """tests/data/format3/sheet.parquet is what this saved."""
    result = read_sheet("yatzy", SAMPLES / "sheet_by_row.csv")["B"]
    result.save(tmp_path / "b.parquet")
    for path in (tmp_path / "b.parquet", ROOT / "tests/data/format3/sheet.parquet"):
        loaded = ys.load(path)
        assert repr(loaded) == repr(result) and loaded.boxes.equals(result.boxes)
        assert loaded.scores.tolist() == SEASON["B"]
        with reading(path) as file:
            assert file.content["format_version"] == 3
