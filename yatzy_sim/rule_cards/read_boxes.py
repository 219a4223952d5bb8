"""Turns a parsed sentence about which box to fill into a step."""

from yatzy_sim.errors import InputError
from yatzy_sim.rule_cards import boxes as steps
from yatzy_sim.rule_cards.boxes import Fill, NamedUpper, Take
from yatzy_sim.rule_cards.conditions import Open, Showing
from yatzy_sim.rule_cards.parsing import Clause
from yatzy_sim.rule_cards.read_conditions import (
    boxes_of,
    conditions_of,
    count_of,
    each_of,
    faces_of,
    is_plain_group,
    lowest_of,
    required_bound,
)
from yatzy_sim.rule_cards.sentence import Columns, Sentence
from yatzy_sim.rule_cards.sheet import GROUPS, UPPER
from yatzy_sim.rule_cards.words import FACES


def read_box(sentence: Sentence) -> Fill:
    step = sentence.step
    if any(clause.kind in ("roll", "rolls_left") for clause in sentence.unused):
        raise InputError("when a box is chosen, no reroll is left")
    match step.kind:
        case "take" | "cross_out":
            return _take(sentence)
        case "take_upper" | "cross_out_upper":
            return _take_upper(sentence)
        case "take_most":
            least, named = _least_points(sentence, ())
            if named:
                raise step.refusal()
            return steps.Most(least or 0, step.has("LOWER"))
    if not (short := sentence.use("short")):
        raise step.refusal("Say how many points short it may fall")
    if step.kind == "near_top":
        return steps.NearTop(short.number("NUMBER"))
    return steps.LeastShort(step.number("EACH"), short.number("NUMBER"))


def _take(sentence: Sentence) -> Fill:
    step, sheet = sentence.step, sentence.sheet
    boxes = boxes_of(step, sheet) if step.has("NAME") else ()
    sentence.use("in_order")
    sentence.use_it_is_open()  # a rule takes only open boxes anyway
    if boxes and sentence.use("good_score", test=lambda clause: not clause.has("NAME")):
        return steps.TakeGood(boxes)
    least, boxes = _least_points(sentence, boxes)
    if least is None and (by_count := _take_by_count(sentence, boxes)):
        return by_count
    if least != 0 and (shown := _use_dice_for(sentence, boxes)):
        boxes, least = boxes or shown, least or 1
    boxes = boxes or _use_open_box(sentence)
    _check_total(sentence, boxes)
    if faces := sentence.use("of_faces"):
        sizes = GROUPS.get(sheet.kinds[boxes[0]], ())
        if len(boxes) > 1 or len(sizes) != 1:
            raise faces.refusal()
        sentence.implied.append(Showing(sizes[0], True, lowest_of(faces_of(faces), faces)))
        least = 1 if least is None else least
    return Take(boxes, _unstated_points(sentence, boxes) if least is None else least)


def _least_points(sentence: Sentence, boxes: Columns) -> tuple[int | None, Columns]:
    """The points that the box must pay, or None if the line does not say; and the boxes."""
    if sentence.use("zero") or sentence.step.kind == "cross_out":
        sentence.use("possible")
        return 0, boxes
    least, boxes = sentence.use_pays(boxes)
    return (least or 1) if sentence.use("have_it", "possible") else least, boxes


def _unstated_points(sentence: Sentence, boxes: Columns) -> int:
    """For a line that does not say whether the box may be taken for 0."""
    sheet = sentence.sheet
    if sentence.step.words("NAME")[:1] in (("a",), ("an",), ("any",)):
        return 1  # "take a full house"
    can_miss = any(sheet.kinds[box] not in UPPER and not sheet.pays[box].all() for box in boxes)
    if not can_miss or sentence.use("otherwise"):
        return 0
    if any(c.kind == "total" and not required_bound(c).at_most for c in sentence.unused):
        return 1  # nobody waits for a high roll to cross out a box
    raise InputError('say whether to take the box only "if it scores", or "even for 0"')


def _use_dice_for(sentence: Sentence, boxes: Columns) -> Columns:
    """Uses "you have a full house" if that is what `boxes` are for, or if none are named."""

    def fits(dice: Clause) -> bool:
        # "The dice show three or more alike" is a standard condition, and stays one.
        if boxes and is_plain_group(dice) and dice.words("HAVE")[-1:] == ("show",):
            return False
        made = sentence.boxes_made_by(dice)
        return bool(made) and set(boxes or made) == set(made)

    if not (dice := sentence.use("have", test=fits)):
        return ()
    if dice.has("FACE", "ONE_FACE"):
        sentence.implied += conditions_of(dice, sentence.sheet)
    return sentence.boxes_made_by(dice)


def _use_open_box(sentence: Sentence) -> Columns:
    """The box in "If chance is open, take it"."""
    state = sentence.use("state", "only_box", test=lambda clause: clause.has("NAME"))
    match conditions_of(state, sentence.sheet) if state else []:
        case [Open(boxes), *others] if not any(isinstance(other, Open) for other in others):
            sentence.implied += others
            return boxes
    raise sentence.step.refusal("Say which box to take")


def _check_total(sentence: Sentence, boxes: Columns) -> None:
    """In "take sixes if the total is 18 or more", the total may be the dice's or the box's."""
    sheet = sentence.sheet
    for total in [clause for clause in sentence.unused if clause.has("THE_TOTAL", "THE_ROLL")]:
        pays = sheet.pays[list(boxes)]
        if ((pays > 0) & (pays != sheet.counts @ FACES)).any():
            raise total.refusal('Say "the dice add up to" or "it pays"')


def _take_by_count(sentence: Sentence, boxes: Columns) -> Fill | None:
    """As in "take sixes with three or more", and "if you have three sixes, take them"."""
    sheet = sentence.sheet

    def upper_box(dice: Clause) -> Columns:
        is_one_face = dice.has("FACE") and len(faces_of(dice)) == 1
        if not is_one_face or dice.has("TWO_PAIRS", "PAIR", "ALIKE", "TRIPLE"):
            return ()
        own = tuple(sheet.boxes([UPPER[min(faces_of(dice)) - 1]]))
        return own if boxes in ((), own) else ()

    if boxes and (dice := sentence.use("have_count")):
        return NamedUpper(boxes, count_of(dice))
    if dice := sentence.use("have", test=upper_box):
        return NamedUpper(upper_box(dice), count_of(dice) or 1)
    all_upper = boxes and all(sheet.kinds[box] in UPPER for box in boxes)
    if all_upper and (dice := sentence.use("have")):
        raise dice.refusal('For the dice of an upper box, say "with three or more of its face"')
    return None


def _take_upper(sentence: Sentence) -> Fill:
    step, sheet = sentence.step, sentence.sheet
    lowest = step.has("LOWEST")
    if step.has("HIGHEST") and step.kind == "take_upper" and sentence.use("wins_bonus"):
        return steps.WinBonus()
    even_for_0 = sentence.use("zero") or step.kind == "cross_out_upper"
    dice = None
    if not even_for_0:
        dice = sentence.use("have_count") or sentence.use("have", test=is_plain_group)
    count = count_of(dice) if dice else 0
    if not sentence.use("upper_open"):
        sentence.use_it_is_open()
    if dice and dice.has("FACE", "ONE_FACE"):
        faces = sorted(faces_of(dice), reverse=not lowest)
        return NamedUpper(tuple(sheet.boxes(UPPER[face - 1] for face in faces)), count)
    if lowest and (pace := sentence.use("keeps_pace")):
        return steps.OnPace(count, each_of(pace, sheet))
    if dice:
        return steps.Upper(count, not lowest)
    if lowest or (even_for_0 and step.has("HIGHEST")):
        return Take(tuple(sheet.boxes(UPPER if lowest else UPPER[::-1])), 0)
    raise step.refusal("Say how many dice of its face it needs")
