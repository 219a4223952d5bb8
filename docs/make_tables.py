"""Write the manual's tables of variants and of a rule card's sentences from the code."""

import re
from pathlib import Path

import yatzy_sim as ys
from yatzy_sim.rule_cards.boxes import Fill
from yatzy_sim.rule_cards.holds import Hold
from yatzy_sim.rule_cards.rules import sentence_of
from yatzy_sim.rule_cards.sheet import sheet_of
from yatzy_sim.rule_cards.slots import Boxes, Choice, DiceCount, Slot
from yatzy_sim.rule_cards.vocabulary import Condition, Part, kinds
from yatzy_sim.rules.variants import VARIANTS

PAGES = [Path(__file__).with_name(name) for name in ("rules.md", "card-reference.md")]
YATZY = sheet_of(ys.variant("yatzy"))


def markdown(rows: list[tuple[object, ...]]) -> str:
    rows = [rows[0], ("---",) * len(rows[0]), *rows[1:]]
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in rows)


def variants() -> str:
    rows = [
        (f"`{name}`", known.source, known.differs, ys.variant(name).max_score)
        for name, known in VARIANTS.items()
    ]
    return markdown([("Name", "Source", "How it differs", "Highest total"), *rows])


def choices(gap: Slot) -> str:
    if isinstance(gap, Choice):
        phrases = [gap.words(value, YATZY).strip() for value in gap.values(YATZY)]
        shown = [f'"{phrase}"' if phrase else "nothing" for phrase in phrases]
        return " / ".join(shown if len(shown) <= 3 else [*shown[:2], "…", shown[-1]])
    if isinstance(gap, Boxes):
        return gap.what
    return "a count of dice" if isinstance(gap, DiceCount) else "a number"


def examples(kind: type[Part]) -> list[str]:
    """One from the middle of those that each printed wording has."""
    by_wording: dict[str, list[Part]] = {}
    every = kind.every({name: gap.values(YATZY) for name, gap in kind.slots.items()})
    for part in kind.candidates(YATZY) or every:
        by_wording.setdefault(part.wording().template, []).append(part)
    phrases = [parts[len(parts) // 2].words(YATZY) for parts in by_wording.values()]
    is_step = not issubclass(kind, Condition)
    return [sentence_of([], phrase) if is_step else f"If {phrase}, …" for phrase in phrases]


def sentences(base: type[Part]) -> str:
    rows = [
        ("<br>".join(examples(kind)), "; ".join(map(choices, kind.slots.values())))
        for kind in kinds(base)
    ]
    return markdown([("Examples", "What you can change"), *rows])


def holds() -> str:
    return sentences(Hold)


def boxes() -> str:
    return sentences(Fill)


def conditions() -> str:
    return sentences(Condition)


def card() -> str:
    return ys.bot("rule_card").describe("yatzy").split("\n\n", 1)[1] + "\n\n"


def current_page(path: Path) -> str:
    page = path.read_text("utf-8")
    for make in (variants, holds, boxes, conditions, card):
        if place := re.search(f"(?s)(?<=<!-- {make.__name__} -->\n).*?(?=<!-- end -->)", page):
            page = page[: place.start()] + make() + page[place.end() :]
    return page


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(current_page(path), "utf-8")
