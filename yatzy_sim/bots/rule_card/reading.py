"""From the text that someone typed to a card, or to an error that says what to type instead."""

import difflib
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from yatzy_sim.bots.rule_card.boxes import Fill
from yatzy_sim.bots.rule_card.holds import Hold
from yatzy_sim.bots.rule_card.rules import (
    HOW_TO_READ,
    MAX_CONDITIONS,
    NO_BOX,
    NO_HOLD,
    TITLE,
    Rule,
    RuleLists,
    sentence_of,
)
from yatzy_sim.bots.rule_card.sheet import Sheet
from yatzy_sim.bots.rule_card.slots import Line
from yatzy_sim.bots.rule_card.vocabulary import Condition, Part, Step, kinds
from yatzy_sim.bots.rule_card.words import Words, after, bare, past_commas, words_of
from yatzy_sim.errors import InputError, InputTypeError
from yatzy_sim.rules.compiled import title_of
from yatzy_sim.rules.limits import MAX_CARD_LINE, MAX_CARD_RULES, MAX_FILE_BYTES
from yatzy_sim.rules.names import boxes_likely_meant
from yatzy_sim.support.arguments import brief, unknown
from yatzy_sim.support.text_files import decoded, read_at_most, unix_lines

_Part = TypeVar("_Part", bound=Part)

_NUMBERING = re.compile(
    r"^[\s\ufeff\u200b>*+•·‣◦▪\-–—]*(?:(?:rule\s*|[#(\[hb])?\d+[a-z]?\b|\(?(?:[a-z]|[ivx]+)[.)])?"
    r"[\s.:,)\]\-–—]*(?:otherwise\b)?",
    re.IGNORECASE,
)
_VERBS = {"keep", "take", "stop", "reroll"}
_TITLE_ENDS = {"rules", "card", "strategy"}
_HEADINGS = {"hold", "holds", "keeps", "dice", "box", "boxes", "scoring", *_TITLE_ENDS}
_HEADING_LENGTH = 6  # words
_FIRST_RELEASE_HEAD = (
    "Follow the first rule that applies. Where a hold fits in several ways, keep the most dice,",
    "then the highest. Try a rule's boxes in the order given, and skip those you may not fill.",
)
_LONGEST_GUESS = 40  # words


def text_in(path: Path) -> str:
    # A wrong guess at the code page can only make a line unreadable.
    text = decoded(read_at_most(path, MAX_FILE_BYTES, "rule card"))
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save the rule card as plain text")
    return text


def rule_lines(text: object) -> list[tuple[int, str, Words]]:
    """The lines that must be rules: the number of each, its text and its words."""
    if not isinstance(text, str):
        raise InputTypeError(f"a rule card's text must be a str, not {brief(text)}")
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"a rule card can have at most {MAX_FILE_BYTES:,} characters")
    notes = [cls.note for cls in kinds(Part)]
    explanations = [*HOW_TO_READ, " ".join(HOW_TO_READ), *_FIRST_RELEASE_HEAD, *notes]
    skipped = {bare(words_of(line)) for line in explanations}
    fallbacks = {bare(words_of(line)) for line in (NO_HOLD, NO_BOX)}
    found, has_fallback = [], False
    for number, line in enumerate(unix_lines(text).split("\n"), 1):
        if len(line := line.strip().lstrip("\ufeff")) > MAX_CARD_LINE:
            raise InputError(f"line {number} has more than {MAX_CARD_LINE:,} characters")
        if not any(map(str.isalnum, line)) or re.match(r"#(?!\d)", line):
            continue
        words = words_of(_NUMBERING.sub("", line))
        if bare(words) in fallbacks:
            has_fallback = True
        elif bare(words) not in skipped and not _is_heading(line, bare(words)):
            found.append((number, line, words))
        if len(found) > MAX_CARD_RULES:
            raise InputError(f"a rule card can have at most {MAX_CARD_RULES} rules")
    if not found and not has_fallback:
        raise InputError("the rule card has no rules. Write one on each line")
    return found


def _is_heading(line: str, words: Words) -> bool:
    """It errs toward no: a rule that is taken for a heading would be lost in silence."""
    if not words or after(words_of(TITLE), words, 0):
        return True
    if line.rstrip("*_").endswith(":") or line[:2] == line[-2:] == "**":
        instructs = words[0] == "if" or _VERBS & set(words[:-1])
        return len(words) <= _HEADING_LENGTH and (not instructs or words[1:] == ("rules",))
    if len(words) == 1:
        return words[0] in _HEADINGS
    return len(words) <= _HEADING_LENGTH and words[-1] in _TITLE_ENDS and not _VERBS & set(words)


def read_card(text: str, sheet: Sheet) -> RuleLists:
    """A sentence says itself whether it is a hold or a box, so headings play no part."""
    rules = []
    for number, line, words in rule_lines(text):
        try:
            rules.append(_read_rule(words, sheet))
        except InputError as error:
            shown = line if len(line) <= 200 else f"{line[:200]}…"
            raise InputError(f"line {number} of the rule card, {shown!r}: {error}") from None
    holds = [rule for rule in rules if isinstance(rule.step, Hold)]
    return RuleLists(holds, [rule for rule in rules if isinstance(rule.step, Fill)])


def _read_rule(words: Words, sheet: Sheet) -> Rule:
    readings = (_readings(Line(sheet, words, loosely)) for loosely in (False, True))
    if (rule := next(itertools.chain(*readings), None)) is None:
        raise InputError(_advice(Line(sheet, words, loosely=True)))
    if len(rule.conditions) > MAX_CONDITIONS:
        raise InputError(f"a rule can have at most {MAX_CONDITIONS} conditions")
    if not sheet.has_bonus and any(part.needs_bonus for part in rule.parts):
        raise InputError(f"{title_of(sheet.rules)} has no upper bonus to win")
    if isinstance(rule.step, Fill) and any(c.holds_only for c in rule.conditions):
        raise InputError("when a box is chosen, no reroll is left")
    return rule


def _readings(line: Line, place: int = 0, conditions: tuple[Condition, ...] = ()) -> Iterator[Rule]:
    start = after(("then",), line.words, place) or place
    for step, end in _parts(Step, line, start):
        if past_commas(line.words, end) == len(line.words):
            yield Rule(step, *conditions)
    joined = after(("and" if conditions else "if",), line.words, place)
    if joined is not None and len(conditions) <= MAX_CONDITIONS:
        for condition, end in _parts(Condition, line, joined):
            yield from _readings(line, end, (*conditions, condition))


def _parts(base: type[_Part], line: Line, place: int) -> Iterator[tuple[_Part, int]]:
    return (found for cls in kinds(base) for found in cls.read(line, place))


def _advice(line: Line) -> str:
    line = line._replace(words=line.words[past_commas(line.words, 0) :][:_LONGEST_GUESS])
    nearest = "".join(f"\n  {sentence}" for sentence in _nearest_sentences(line))
    reason = "cannot read this sentence."
    if not _VERBS & set(line.words):
        reason += " If it is a heading or a note, begin it with #."
    if rule := next(_readings(line._replace(any_name=True)), None):
        names = [box for part in rule.parts for box in getattr(part, "boxes", ())]
        if lacking := [name for name in names if isinstance(name, str)]:
            known = line.sheet.rules.box_names
            reason = str(unknown("box", lacking[0], known, boxes_likely_meant(lacking[0], known)))
    return f"{reason}\nThe nearest sentences that can be read:{nearest}"


def _nearest_sentences(line: Line) -> list[str]:
    """The conditions and the step are mended apart."""
    words, clauses = line.words, []
    if words[0] == "if":
        verbs = [place for place, word in enumerate(words) if word in _VERBS]
        verbs = [place for place in verbs if words[place + 1 : place + 2] != ("is",)]
        split = verbs[0] if verbs else words.index(",") if "," in words else 1
        head, words = words[1:split], words[split:]
        ands = [
            p for p, word in enumerate(head) if word == "and" and {"is", "are", "you"} & {*head[:p]}
        ]
        clauses = [head[: ands[0]], head[ands[0] + 1 :]] if ands else [head]
    conditions = [_nearest(Condition, line._replace(words=c))[0] for c in clauses if c]
    return [sentence_of(conditions, step) for step in _nearest(Step, line._replace(words=words))]


def _nearest(base: type[Part], line: Line) -> list[str]:
    """The best of each of the three nearest kinds, with the line's own boxes and numbers."""
    sheet, best = line.sheet, []
    matcher = difflib.SequenceMatcher(b=" ".join(bare(line.words))[:200], autojunk=False)

    def likeness(phrase: str) -> float:
        matcher.set_seq1(" ".join(bare(words_of(phrase))))
        return matcher.ratio()

    for cls in kinds(base):
        if sheet.has_bonus or not cls.needs_bonus:
            values = {}
            for name, gap in cls.slots.items():
                tried = list(gap.values(sheet))
                few = tried if name == "boxes" else tried[:3]
                mentioned = gap.mentioned(line)[:3]
                values[name] = mentioned if mentioned and name == "boxes" else [*mentioned, *few]
            phrases = dict.fromkeys(part.words(sheet) for part in cls.every(values))
            best += [max(phrases, key=likeness)] if phrases else []
    return sorted(best, key=likeness, reverse=True)[:3]
