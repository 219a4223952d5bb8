"""Reads the text of a rule card. Each line is a rule, a comment or a title, or it is refused."""

import re
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, cast

from yatzy_sim.errors import InputError, InputTypeError
from yatzy_sim.rule_cards.boxes import Fill
from yatzy_sim.rule_cards.hints import forms_like, not_understood, respelled
from yatzy_sim.rule_cards.holds import Hold
from yatzy_sim.rule_cards.parsing import parses
from yatzy_sim.rule_cards.read_boxes import read_box
from yatzy_sim.rule_cards.read_conditions import boxes_of
from yatzy_sim.rule_cards.read_holds import read_hold
from yatzy_sim.rule_cards.rules import (
    HOW_TO_READ,
    NO_BOX,
    NO_HOLD,
    TITLE,
    Rule,
    RuleLists,
)
from yatzy_sim.rule_cards.sentence import Sentence
from yatzy_sim.rule_cards.sheet import Sheet
from yatzy_sim.rule_cards.vocabulary import Part, kinds
from yatzy_sim.rule_cards.words import (
    UnknownBoxError,
    Words,
    bare,
    could_be_names,
    simplified,
    words_of,
)
from yatzy_sim.rules.limits import MAX_CARD_LINE, MAX_CARD_RULES, MAX_FILE_BYTES
from yatzy_sim.rules.names import boxes_likely_meant
from yatzy_sim.rules.shown_names import shown
from yatzy_sim.support.arguments import brief, unknown, warn_caller
from yatzy_sim.support.text_files import cleaned, read_text

_MAX_WORDS = 150  # in a rule
_NUMBERING = re.compile(
    r"""^[\s>*+•·‣◦▪\-–—]*
    (?: (?:rule\s*|[#(\[hb])\d+[a-z]?\b
      | \(?(?:[a-z]|[ivx]+)[.)]
        # A number with no mark after it may be part of the rule, as in "3 sixes: keep them".
      | \d+[a-r]?\b(?=\s*[.:)\]]|\s+[-–—]\s|\W*(?:$|if|when|unless|then|otherwise|keep|hold|take
                                                    |score|use|cross|stop|reroll|box))
    )?[\s.:,)\]\-–—]*""",
    re.IGNORECASE | re.VERBOSE,
)
# Cards that users have stored may begin with this earlier wording of `HOW_TO_READ`.
_EARLIER_HOW_TO_READ = (
    "Follow the first rule that applies. Where a hold fits in several ways, keep the most dice,",
    "then the highest. Try a rule's boxes in the order given, and skip those you may not fill.",
)
# A title names the card, as in "Ann's strategy", or one of its lists, as in "What to keep".
_CARD_TITLE = re.compile(r"(\S+ ){0,5}(rules|card|strategy|plan)( for (yatzy|yahtzee))?")
_LIST_TITLE = re.compile(
    r"((what|which|where|how|to|the|my|a|for|and|dice|box|boxes|category|categories|rules|holds?"
    r"|holding|keeps?|keeping|rolling|rerolls|rerolling|score|scoring|fill|filling|take|choose"
    r"|choosing|otherwise)( |$)){0,6}"
)
_HEADINGS = {"", "hold", "keeps", "dice", "box", "scoring"}  # titles even with no colon
_INSTRUCTION = re.compile(
    r"\b(if|when|unless|only|always|never|not|dont|no|first|last|early|late|endgame|after|before"
    r"|go|aim|try|chase|keep|hold|take|stop|reroll|use|save|score|cross|avoid|play|follow)\b"
    r"(?! rules$)"
)


class CardWarning(UserWarning):
    """Some lines of a rule card have no effect: a title, or rules that a search must drop."""


class Line(NamedTuple):
    number: int
    text: str
    words: Words


class _NeedsRules(Exception):
    """The rest of a line can be judged only with a game's rules."""


class _NoSheet:
    """Stands in for the sheet while the rules are unknown."""

    def boxes_named(self, words: Words) -> tuple[int, ...]:
        return (0,)  # any name may be a box, and any two may be the same one

    def __getattr__(self, name: str) -> NoReturn:
        raise _NeedsRules


def text_in(path: Path) -> str:
    # A wrong guess at the code page can only make a line unreadable.
    return read_text(path, MAX_FILE_BYTES, "rule card")


def check_card(text: object) -> None:
    """Refuses the lines that are wrong under any rules, and warns of titles."""
    lines, titles = rules_and_titles(text)
    _read_lines(lines, cast(Any, _NoSheet()))
    if titles:
        named = ", ".join(f"line {line.number} ({line.text!r})" for line in titles)
        message = f"the rule card skips {named} as a title. Begin such a line with #"
        warn_caller(CardWarning(message))


def read_card(text: str, sheet: Sheet) -> RuleLists:
    """Each sentence says itself whether it is a hold or a box, so headings play no part."""
    rules = _read_lines(rules_and_titles(text)[0], sheet)
    holds = [rule for rule in rules if isinstance(rule.step, Hold)]
    return RuleLists(holds, [rule for rule in rules if isinstance(rule.step, Fill)])


def rules_and_titles(text: object) -> tuple[list[Line], list[Line]]:
    """The lines that must be rules, and the titles. Comments and printed notes are neither."""
    if not isinstance(text, str):
        raise InputTypeError(f"a rule card's text must be a str, not {brief(text)}")
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"a rule card can have at most {MAX_FILE_BYTES:,} characters")
    notes = [cls.note for cls in kinds(Part) if cls.note]
    explanations = [*HOW_TO_READ, " ".join(HOW_TO_READ), *_EARLIER_HOW_TO_READ, *notes]
    printed = {bare(words_of(line)) for line in (*explanations, "Holds", "Boxes")}
    fallbacks = {bare(words_of(line)) for line in (NO_HOLD, NO_BOX)}
    rules: list[Line] = []
    titles, has_fallback = [], False
    text = cleaned(text)
    for number, typed in enumerate(text.split("\n"), 1):
        if len(typed := typed.strip()) > MAX_CARD_LINE:
            raise InputError(f"line {number} has more than {MAX_CARD_LINE:,} characters")
        if not any(map(str.isalnum, typed)) or re.match(r"#(?!\d)", typed):
            continue
        line = Line(number, typed, words_of(_NUMBERING.sub("", typed)))
        plain = " ".join(bare(line.words))
        # After the printed title comes the name of the rules, which may be any words.
        is_printed_title = plain.startswith(f"{TITLE.lower()} ") and (
            not _INSTRUCTION.search(plain) or f"{typed}\n\n{HOW_TO_READ[0]}" in text
        )
        if bare(line.words) in fallbacks:
            has_fallback = True
        elif bare(line.words) in printed or is_printed_title:
            continue
        elif _is_title(typed, plain):
            titles.append(line)
        else:
            rules.append(line)
        if len(rules) > MAX_CARD_RULES:
            raise InputError(f"a rule card can have at most {MAX_CARD_RULES} rules")
    if not rules and not has_fallback:
        raise InputError("the rule card has no rules. Write one on each line")
    return rules, titles


def _is_title(typed: str, plain: str) -> bool:
    if _CARD_TITLE.fullmatch(plain) and not _INSTRUCTION.search(plain):
        return True
    is_marked = typed.rstrip("*_").endswith(":") or typed[:2] == typed[-2:] == "**"
    return bool(_LIST_TITLE.fullmatch(plain)) and (is_marked or plain in _HEADINGS)


def _read_lines(lines: list[Line], sheet: Sheet) -> list[Rule]:
    rules, problems = [], []
    for line in lines:
        try:
            rules.append(read_line(line, sheet))
        except _NeedsRules:
            continue
        except InputError as error:
            shown = line.text if len(line.text) <= 200 else f"{line.text[:200]}…"
            problems.append(f"line {line.number} of the rule card, {shown!r}: {error}")
    if problems:
        raise InputError("\n".join(problems))
    return rules


def read_line(line: Line, sheet: Sheet) -> Rule:
    """The one rule that the line can mean. An error offers no sentence that means another."""
    if len(bare(line.words)) > _MAX_WORDS:
        raise InputError(f"a rule can have at most {_MAX_WORDS} words")
    if rule := _rule_for(line.words, sheet):
        return rule
    reason = f"cannot read this sentence. {not_understood(line.words)}"
    corrected = respelled(_NUMBERING.sub("", line.text))
    if corrected and _is_readable(corrected, sheet):
        raise InputError(f"{reason} With other spelling it can be read:\n  {corrected}")
    raise InputError(f"{reason} {forms_like(line.words)}")


def _is_readable(text: str, sheet: Sheet) -> bool:
    try:
        return _rule_for(words_of(text), sheet) is not None
    except _NeedsRules:
        return True
    except InputError:
        return False


def _rule_for(words: Words, sheet: Sheet) -> Rule | None:
    """None if the words are not a sentence of the grammar."""
    rules, errors, unknown_names = [], [], []
    for clauses in parses(simplified(words)):
        named = [clause for clause in clauses if clause.has("NAME")]
        plausible = all(could_be_names(clause.words("NAME")) for clause in named)
        if isinstance(sheet, _NoSheet) and not plausible:
            continue
        try:
            # Names first: most parses are wrong ones, which take other words for a name.
            for clause in named:
                boxes_of(clause, sheet)
            sentence = Sentence(clauses, sheet)
            rules.append(sentence.rule(read_hold(sentence) or read_box(sentence)))
        except UnknownBoxError as error:
            unknown_names += [str(error)] if plausible else []
        except InputError as error:
            errors += [error] if plausible else []
    if rules:
        return _only_meaning(list(dict.fromkeys(rules)), words, sheet)
    if errors:
        raise errors[0]
    if unknown_names:
        name, known = min(unknown_names, key=len), sheet.rules.box_names
        meant = [shown(box) for box in boxes_likely_meant(name, known)]
        raise unknown("box", name, map(shown, known), meant)
    return None


def _only_meaning(rules: list[Rule], words: Words, sheet: Sheet) -> Rule:
    for rule in rules:
        # What `describe` prints means what it did there, whatever the boxes are called.
        if len(rules) == 1 or bare(words_of(rule.sentence(sheet))) == bare(words):
            return rule
    meanings = "".join(f"\n  {rule.sentence(sheet)}" for rule in rules)
    raise InputError(f"it can mean more than one thing. Write one of these:{meanings}")
