"""Names that tell results apart in one figure."""

from collections.abc import Callable
from typing import Any

from yatzy_sim.results.result import Result, source_of
from yatzy_sim.rules.compiled import is_edited
from yatzy_sim.rules.settings import PLAY_DEFAULTS


def _setting(name: str) -> Callable[[Result], str]:
    return lambda result: f"{name}={getattr(result.rules, name)}"


def _start(result: Result) -> str:
    filled = [f"{box}={points}" for box, points in result.start.points.items()]
    if result.start.extra_bonuses:
        filled.append(f"extra_bonuses={result.start.extra_bonuses}")
    return f"from {' '.join(filled) or 'an empty card'}"


def telling_labels(results: list[Result]) -> list[str]:
    """Each bot's label, then whatever else differs, and a number where nothing does."""
    labels = [str(result.label) for result in results]

    def add(describe: Callable[[Result], str], among: list[Any]) -> None:
        """To each result that differs in this from another with the same key in `among`."""
        texts = [describe(result) for result in results]
        for place, key in enumerate(among):
            peers = {text for text, other in zip(texts, among, strict=True) if other == key}
            if len(peers) > 1 and texts[place]:
                labels[place] += f", {texts[place]}"

    # Other rules or cards make another game, which the reader must know even if the bots differ.
    everyone, variants = [None] * len(results), [result.rules.name for result in results]
    add(lambda result: result.rules.name, everyone)
    for name in PLAY_DEFAULTS:
        add(_setting(name), variants)
    add(lambda result: f"{len(result.rules.box_names)} boxes", variants)
    add(lambda result: "changed" * is_edited(result.rules), labels[:])
    add(_start, everyone)
    add(source_of, labels[:])
    add(lambda result: "" if result.seed is None else f"seed {result.seed}", labels[:])
    copies = [labels[:place].count(label) for place, label in enumerate(labels)]
    return [f"{x} #{n + 1}" if n else x for x, n in zip(labels, copies, strict=True)]
