"""Sheets that mix the ways in which people lay them out, made from known cards."""

import random

import pytest
from score_sheets import BOXES, CARDS, beside, game, outcome, turned, write_csv

FAMILIES = [
    ["Ann", "Bo", "Eva", "Dad"],
    ["A", "B", "C", "D"],
    ["May", "June", "Max", "Won Ho"],
    ["Anna K.", "Anna L.", "Per-Olof", "Åsa"],
]
LIKE_DAYS = [["Tom", "Sun", "Wed", "Win"]]
CORNERS = ["", "", "Player", "Name", "Yahtzee", "Category", "Game {}", "{}.3.2026"]
TITLES = ["", "", "Game {}", "Friday", "Cabin, week {}", "2026-03-0{}", "At Grandma's"]
LOWER_POINTS = [25, 30, 40, 50]
COLUMNS = {
    "How to score": [*["Add the dice"] * 8, *LOWER_POINTS, "Sum"],
    "Max": [5, 10, 15, 20, 25, 30, 30, 30, *LOWER_POINTS, 30],
}


def game_rows(players, totals, corner, extras):
    """One game with the boxes down a column, and those rows of `extras` that people add."""
    rows, best = game(*zip(players, totals, strict=True), corner=corner), max(totals)
    above = {"Date": ["2 March" for _ in totals], "Place": ["Home" for _ in totals]}
    within = {
        "Sum": [sum(CARDS[total][:6]) for total in totals],
        "Bonus": [35 * (total == 318) for total in totals],
    }
    below = {
        "Total": totals,
        "Rank": [1 + sum(other > total for other in totals) for total in totals],
        "Winner": [players[totals.index(best)]],
        "Notes": ["lucky" if total == best else "so close" for total in totals],
        "Wins": [int(total == best) for total in totals],
    }
    for place, added in ((len(rows), below), (7, within), (1, above)):
        rows[place:place] = [[label, *cells] for label, cells in added.items() if label in extras]
    return rows


def with_column(rows, heading):
    cells = dict(zip(BOXES, COLUMNS[heading], strict=True))
    return [
        [row[0], cells.get(row[0], "") if i else heading, *row[1:]] for i, row in enumerate(rows)
    ]


def random_sheet(seed, families):
    """Its rows, and each player's totals."""
    draw = random.Random(seed)
    family, corner, title = map(draw.choice, (families, CORNERS, TITLES))
    labels = ["Date", "Place", "Sum", "Bonus", "Total", "Rank", "Winner", "Notes", "Wins"]
    extras = draw.sample(labels, draw.randrange(5))
    column, title_indent = draw.choice([None, None, *COLUMNS]), [""] * draw.randrange(2)
    is_across, is_side_by_side, do_players_change = (draw.random() < 0.3 for _ in range(3))
    players, gap, rows, truth = family[: draw.randint(1, 3)], [[]] * draw.randrange(3), [], {}
    for number in range(1, draw.randint(2, 4)):
        if do_players_change:
            players = draw.sample(family, draw.randint(1, 3))
        totals = draw.choices(list(CARDS), k=len(players))
        for player, total in zip(players, totals, strict=True):
            truth.setdefault(player, []).append(total)
        block = game_rows(players, totals, corner.format(number), extras)
        if is_across:
            block = turned(block)
        elif column:
            block = with_column(block, column)
        if title:
            block = [[*title_indent, title.format(number)], *block]
        rows = beside(rows, block) if rows and is_side_by_side else [*rows, *block, *gap]
    return rows, truth


@pytest.mark.parametrize("first", [0, pytest.param(100, marks=pytest.mark.more)])
def test_usual_names_are_read_rightly(first, tmp_path):
    for seed in range(first, 100 + 10 * first):
        rows, truth = random_sheet(seed, FAMILIES)
        assert outcome(write_csv(tmp_path / "a.csv", rows))[0] == truth, seed


@pytest.mark.more
def test_names_like_days_are_never_misread_in_silence(tmp_path):
    for seed in range(1000):
        rows, truth = random_sheet(seed, LIKE_DAYS)
        totals, warned = outcome(write_csv(tmp_path / "a.csv", rows))
        assert totals == truth or warned, seed
