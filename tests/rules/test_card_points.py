"""A card from a pandas row or column is the card from a dict."""

import io

import numpy as np
import pandas as pd
import pytest
from samples import SMALL

import yatzy_sim as ys

CARD = ys.Card("yatzy", {"ones": 4, "full_house": 0})
SHEET = "box,A,B\nEttor,4,1\nTwos,,2\nKåk,0,\n"


def sheet(**options):
    return pd.read_csv(io.StringIO(SHEET), index_col=0, **options)


@pytest.mark.parametrize("blank", [None, np.nan, np.float32("nan"), pd.NA, "", " "], ids=repr)
@pytest.mark.parametrize(("four", "zero"), [(4, 0), (4.0, "0"), (" 4 ", "-"), ("4.0", 0.0)])
def test_blanks_and_numbers(blank, four, zero):
    points = {"ones": four, "twos": blank, "full_house": zero}
    assert ys.Card("yatzy", points) == ys.Card("yatzy", pd.Series(points, dtype=object)) == CARD


@pytest.mark.parametrize(
    "frame",
    [sheet(), sheet().convert_dtypes(), sheet(dtype=str), sheet(dtype=str, keep_default_na=False)],
)
def test_rows_and_columns(frame):
    for one in (frame["A"], frame[["A"]], frame.T.loc["A"], frame.T.head(1)):
        assert ys.Card("yatzy", one) == CARD
    assert ys.simulate("yatzy", "random", games=1, start=frame["A"]).start == CARD


def test_a_row_of_a_result_is_its_card():
    frame = ys.simulate(SMALL.replace(rolls=8), "most_common", games=40, seed=1).to_frame()
    assert frame["extra_bonus"].any() and frame["upper_bonus"].any()
    assert [ys.Card(SMALL, row).total for _, row in frame.iterrows()] == frame["total"].tolist()


@pytest.mark.parametrize(
    ("points", "message"),
    [
        ({"ones": 2.5}, "'ones' must be a whole number, not 2.5"),
        ({"ones": "four"}, "'ones' must be a whole number, not 'four'"),
        ({"ones": True}, "whole number"),
        ({"ones": np.inf}, "whole number"),
        ({"wuns": None}, "unknown box 'wuns'"),
        (pd.Series([1, np.nan], ["ones", "ones"]), "given twice"),
        (pd.Series([1, 2]), "name must be text"),
        (sheet(), "3 rows and 2 columns"),
        ([4], "a dict of box: points, or a pandas row"),
        ({"ones": 4, "total": 5}, "total is given as 5, but this card's is 4"),
        ({"yatzy": 50, "ones": 5, "extra_bonus": 1}, "extra_bonus is given as 1"),
    ],
)
def test_what_is_no_card_is_refused(points, message):
    with pytest.raises(ys.YatzyError, match=message):
        ys.Card("yahtzee", points)
