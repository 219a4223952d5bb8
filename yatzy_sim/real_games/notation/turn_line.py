"""Parse the text of one turn, without checking that it can be played.

Dice may be spaced and a box's name may begin with a digit, so only the rules can tell where one
part of "1 3 3 3 6 3 of a kind 16" ends and the next begins. A turn may take several lines.
"""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from yatzy_sim.dice import Dice, DiceSet, dice_words
from yatzy_sim.errors import InputError
from yatzy_sim.rules import Rules
from yatzy_sim.rules.card import column_and_box
from yatzy_sim.rules.names import box_index, boxes_called
from yatzy_sim.support.arguments import brief

DIE = "[0-9⚀-⚅]"
KEEP = "keeps?|keeping|kept|holds?|held"

_WORDS = {
    "keep": KEEP,
    "nothing": "nothing|none",
    "all": "all",
    "stop": "stop(?:s|ped)?",
    "served": "served",
    "rerolled": r"not[\s_-]+served",
    "crossed": r"cross(?:es|ed)?[\s_-]+out|scratch(?:es|ed)?",
    # "Roll 2:" and "2nd roll", but not the first die of "roll 2 3 3 5 5" or "roll 2.3.3.5.5".
    "roll_number": r"roll ?#?[0-9](?=[.):](?![0-9][.):])| [\[(]| [0-9]{3})|[1-9][a-z]{2} roll",
    "filler": "roll(?:s|ed)?|dice|scor(?:e|es|ed)|box|category|then|and|in",
}
_KINDS = "|".join(rf"(?P<{kind}>(?:{words})(?![^\W\d]))" for kind, words in _WORDS.items())
_TOKEN = re.compile(rf"(?P<gap>[^\w⚀-⚅]*)(?:{_KINDS}|(?P<dice>{DIE}+))", re.IGNORECASE)
_LABEL = re.compile(
    r"\W*?(?:(?:turn|round)\W*([0-9]+)[.):]?|([0-9]{1,2})[.):](?![0-9][.):]))", re.IGNORECASE
)
_ZERO_AT_END = re.compile(
    r"(?:[-\u2010-\u2015−/\\×]|(?<=\W)x|\bzero)[\s.,;!|\"')\]]*$", re.IGNORECASE
)
_STRUCK_OUT = re.compile("[✗✘✕✖❌]|~~")
_COLUMN_SIGN = re.compile("[↑↓↕⇅⇵⇑⇓⇕⇧⇩⬆⬇⬍▲▼△▽^]")
_EMPTY_HOLD = re.compile(
    rf"\b(?:{KEEP})[ :]*(?:\[ ?\]|\( ?\)|[-–—])$|\bre-?roll(?:s|ed)? all\b",
    re.IGNORECASE | re.MULTILINE,
)
_POINTS_FIRST = re.compile(
    r"\b(?:scor(?:e|es|ed)|write)\W+?([-–−]?[0-9]+)(?: points?)? (?:in|for) (.+)", re.IGNORECASE
)
_LAST_NUMBER = re.compile(r"(?<=\W)([0-9]+)(?:\.0+)?(?:\s*(?:points?|pts?|p))?\W*$", re.IGNORECASE)
_MINUS_AT_END = re.compile(r"(?<![\w-])[-–−]$")
_SERVED_AT_END = re.compile(rf"\W(?:({_WORDS['rerolled']})|served)\W*$", re.IGNORECASE)
_MOST_ENDING_TOKENS = 5  # of a box's name and its numbers, that could also be dice or keywords
_EXAMPLE = "13356 keep 33, 33346 keep 333, 23335 threes"


class Token(NamedTuple):
    kind: str
    text: str
    gap: str  # what stands before it
    end: int


class TurnLine(NamedTuple):
    number: int | None
    rolls: list[Dice]
    holds: list[Dice]  # from each roll, but perhaps not from the last
    served: bool | None  # None unless the line says so
    box: str | None = None  # it may lack its column
    points: int | None = None
    total: int | None = None


def read_turn(rules: Rules, line: str, turn: int) -> TurnLine:
    """`turn` is the number that this line should have, if it has one."""
    sign = _COLUMN_SIGN.search(line) if rules.columns else None
    if sign and sign[0] not in "".join(rules.box_names):  # other signs only set words apart
        columns = ", ".join(column.name for column in rules.columns)
        raise InputError(f"in place of {sign[0]!r}, write the column's name: {columns}")
    line = _POINTS_FIRST.sub(r"\2 \1", _EMPTY_HOLD.sub("keep nothing", line))
    label = _LABEL.match(line)
    number, line = (int(label[1] or label[2]), line[label.end() :]) if label else (None, line)
    tokens, readings, errors = list(_tokens(line)), [], []
    for count in range(max(len(tokens) - _MOST_ENDING_TOKENS, 0), len(tokens) + 1):
        rest = line[tokens[count - 1].end if count else 0 :]
        is_unfinished = count == len(tokens) and not re.search(r"\w", rest)
        if (ending := box_and_numbers(rules, rest)) or is_unfinished:
            try:
                readings.append(_turn(rules, tokens[:count], ending, number, turn))
            except InputError as error:
                errors.append(error)
    if not readings:
        raise errors[0] if errors else _unreadable(rules, tokens, rest)
    if any(other.rolls != readings[0].rolls for other in readings):
        raise InputError("it is not clear where the dice end. Run each roll together, as in 13356")
    return readings[0]


def _tokens(line: str) -> Iterator[Token]:
    """The dice and keywords with which the line begins."""
    place = 0
    while found := _TOKEN.match(line, place):
        kind, place = str(found.lastgroup), found.end()
        yield Token(kind, found[kind], found["gap"], place)


class Ending(NamedTuple):
    box: str
    numbers: list[int]  # the points, and then the total so far
    served: bool | None


def box_and_numbers(rules: Rules, text: str) -> Ending | None:
    """None unless `text` is a box's name, perhaps followed by numbers or a word on serving."""
    if mark := _ZERO_AT_END.search(text) or _STRUCK_OUT.search(text):
        ending = _box_and_numbers(rules, text[: mark.start()] + text[mark.end() :])
        if ending and not ending.numbers:
            return ending._replace(numbers=[0])
    return _box_and_numbers(rules, text)


def _box_and_numbers(rules: Rules, text: str) -> Ending | None:
    numbers: list[int] = []
    served = None
    while True:
        # A user's own box may have punctuation in its name.
        for name in dict.fromkeys([text.strip(), text.strip(' \t,;|"'), _bare(text)]):
            # A bare 3 may be a die or the points, so here it does not name the threes.
            is_name = name in rules.box_names or re.search(r"[^\W\d]", name)
            if is_name and (box := _box_called(rules, name)):
                return Ending(box, numbers, served)
        if len(numbers) < 2 and (found := _LAST_NUMBER.search(text)):
            numbers.insert(0, signed(rules, found, 1))
        elif served is None and (found := _SERVED_AT_END.search(text)):
            served = not found[1]
        else:
            return None
        text = text[: found.start()]


def _box_called(rules: Rules, name: str) -> str | None:
    """The one box that `name` fits. If that is in every column, the name has no column."""
    boxes = [rules.box_names[place] for place in boxes_called(name, rules.box_names)]
    if len(boxes) == 1:
        return boxes[0]
    own_names = {column_and_box(rules, box)[1] for box in boxes}
    return own_names.pop() if len(own_names) == 1 else None


def signed(rules: Rules, found: re.Match[str], group: int | str) -> int:
    """The number in a match. Without penalties, a dash before it only sets it apart."""
    has_dash = _MINUS_AT_END.search(found.string[: found.start(group)])
    return int(found[group]) * (-1 if has_dash and rules.compiled.tables.points.min() < 0 else 1)


def _bare(text: str) -> str:
    return re.sub(r"^\W+|(?<=\w)\W+$", "", text)


def _unreadable(rules: Rules, tokens: list[Token], rest: str) -> InputError:
    if not any(token.kind == "dice" for token in tokens):
        return InputError(
            f"a turn begins with its dice, as in {_EXAMPLE!r}. Put # before a line that is a remark"
        )
    if re.search(rf"{DIE}{{3}}|(?:{DIE}\W+){{3}}", rest):
        return InputError(f"cannot read {brief(_bare(rest))}. Write a turn as in {_EXAMPLE!r}")
    try:
        box_index(re.sub(r"(?:\W+[0-9]+){1,2}$", "", _bare(rest)), rules.box_names)
    except InputError as error:
        return error
    return InputError(f"cannot read {brief(_bare(rest))} as a box and its points")


def _turn(
    rules: Rules, tokens: list[Token], ending: Ending | None, number: int | None, turn: int
) -> TurnLine:
    kinds = {token.kind for token in tokens}
    said = {kind == "served" for kind in kinds & {"served", "rerolled"}}
    said |= {ending.served} if ending and ending.served is not None else set()
    if len(said) > 1:
        raise InputError("the dice cannot be both served and not served")
    between: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind in ("keep", "stop"):
            between.append([token._replace(kind="all")] if token.kind == "stop" else [])
        elif token.kind in ("dice", "nothing", "all"):
            between[-1].append(token)
    first, dice = between[0], rules.compiled.dice
    if number is None and _is_numbered(first, dice, turn):
        number, first = int(first[0].text), first[1:]
    rolls, holds = [_roll(first, dice)], []
    for place, part in enumerate(between[1:], start=1):
        hold, roll = _hold_and_roll(part, rolls[-1], dice)
        holds.append(hold)
        if roll is not None:
            rolls.append(roll)
        elif place < len(between) - 1 or (ending and hold != rolls[-1]):
            raise InputError(f"the roll after {_shown(part, 'keep ')} is missing or incomplete")
    if _has_numbered_rolls(tokens, turn) and ending and not holds:
        holds = rolls[:1]  # "Roll 1" is the first, so the player stopped there
    line = TurnLine(number, rolls, holds, said.pop() if said else None)
    if ending is None:
        return line
    points, total = [*ending.numbers, None, None][:2]
    if "crossed" in kinds and points:
        raise InputError(f"a box that is crossed out holds 0, not {points}")
    return line._replace(box=ending.box, points=0 if "crossed" in kinds else points, total=total)


def _has_numbered_rolls(tokens: list[Token], turn: int) -> bool:
    """Whether the rolls have labels such as "Roll 2". A wrong number is refused."""
    due, labels = 1, []
    for token in tokens:
        if token.kind == "keep":
            due += 1
        if token.kind == "roll_number":
            labels.append((int(re.sub(r"\D", "", token.text)), due))
    if labels == [(turn, 1)] and turn > 1 and not any("\n" in token.gap for token in tokens):
        return False  # some number their turns like that
    for written, due in labels:
        if written != due:
            raise InputError(f"this is roll {due}, not {written}. Write every roll and every hold")
    return bool(labels)


def _size(token: Token, dice: DiceSet) -> int:
    """How many dice the token holds."""
    return 1 if dice.are_spaced and token.text.isdecimal() else len(token.text)


def _is_numbered(tokens: list[Token], dice: DiceSet, turn: int) -> bool:
    if len(tokens) < 2 or not re.fullmatch("[0-9]{1,2}", tokens[0].text):
        return False
    if sum(_size(token, dice) for token in tokens) == dice.number:  # they are the roll
        return False
    if len(tokens) == 2:
        return _size(tokens[1], dice) == dice.number > 1 or int(tokens[0].text) == turn
    is_apart = tokens[1].gap != tokens[2].gap
    return len(tokens) == dice.number + 1 and (is_apart or int(tokens[0].text) == turn)


def _is_one_group(tokens: Sequence[Token], dice: DiceSet) -> bool:
    """Dice run together or are evenly spaced. Anything else may hide a die that is missing."""
    if not tokens or any(token.kind != "dice" for token in tokens):
        return False
    if any("\n" in token.gap for token in tokens[1:]):
        return False
    is_even = len({token.gap.strip() for token in tokens[1:]}) == 1
    return len(tokens) == 1 or (is_even and all(_size(token, dice) == 1 for token in tokens))


def _faces(tokens: Sequence[Token], dice: DiceSet) -> Dice:
    return dice.parse_faces(" ".join(token.text for token in tokens))


def _shown(tokens: Sequence[Token], before: str = "") -> str:
    gaps = itertools.chain([before], (token.gap.replace("\n", ", ") for token in tokens[1:]))
    return brief("".join(gap + token.text for gap, token in zip(gaps, tokens, strict=False)))


def _roll(tokens: list[Token], dice: DiceSet) -> Dice:
    count = sum(_size(token, dice) for token in tokens if token.kind == "dice")
    if count == dice.number and _is_one_group(tokens, dice):
        return _faces(tokens, dice)
    if count >= 2 * dice.number:
        raise InputError(f"say what was kept between the rolls {_shown(tokens)}: {_EXAMPLE!r}")
    if not tokens:
        raise InputError(f"a turn begins with its dice, as in {_EXAMPLE!r}")
    how = "evenly spaced" if dice.are_spaced else "run together or evenly spaced"
    raise InputError(f"a roll is {dice_words(dice.number)}, {how}, not {_shown(tokens)}")


def _hold_and_roll(tokens: list[Token], before: Dice, dice: DiceSet) -> tuple[Dice, Dice | None]:
    """From all that follows one "keep": the dice kept, and the next roll if there is one."""
    if not tokens:
        raise InputError("say which dice were kept, or write 'keep nothing'")
    first = tokens[0]
    if first.kind != "dice" or first.text == "0":
        hold = before if first.kind == "all" else ()
        return hold, _roll(tokens[1:], dice) if tokens[1:] else None
    size = 1 if _size(tokens[-1], dice) == dice.number else dice.number
    kept, rolled = tokens[:-size], tokens[-size:]
    are_groups = _is_one_group(kept, dice) and _is_one_group(rolled, dice)
    if are_groups and len(roll := _faces(rolled, dice)) == dice.number:
        spacings = {group[1].gap.strip() for group in (kept, rolled) if len(group) > 1}
        if len(spacings) < 2 or rolled[0].gap.strip():
            return _faces(kept, dice), roll
    if _is_one_group(tokens, dice) and len(faces := _faces(tokens, dice)) <= dice.number:
        is_next_roll = len(faces) == dice.number and re.search("[,;|>→\n]", first.gap)
        return ((), faces) if is_next_roll else (faces, None)
    raise InputError(
        f"cannot read {_shown(tokens, 'keep ')} as the dice kept and then a roll of all "
        f"{dice_words(dice.number)}"
    )
