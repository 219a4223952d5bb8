"""Bytes become the text that was saved."""

import pytest
from samples import ROOT

from yatzy_sim.support.text_files import decoded

TEXTS = [
    (ROOT / "tests/data/sheets/sheet_ticks_and_points.csv").read_text("utf-8"),
    "⚀⚂⚂⚄⚅ keep ⚂⚂, ⚂⚂⚂⚄⚅ threes\n",
    "# coding: cp1252\n22333 kåk\n",
    "ÅÄÖ;É;O’Neil\nEttor;–;4\n",
]


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_unicode_is_not_taken_for_a_code_page(text):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"):
        assert decoded(text.encode(encoding)) == text, encoding


def test_windows_western_code_page():
    assert decoded(TEXTS[-1].replace("\n", "\r\n").encode("cp1252")) == TEXTS[-1]


def test_an_accent_late_in_a_long_file_counts():
    text = "Ann;12\n" * 50_000 + "Åsa;9\n"
    assert decoded(text.encode("cp1252")) == decoded(text.encode()) == text


def test_what_does_not_show_is_dropped():
    joined = "\ufeff12345\r\n\ufeff\u200e22333 k\u00adåk\u200b\r\n\x1a"
    assert decoded(joined.encode()) == "12345\n22333 kåk\n"
