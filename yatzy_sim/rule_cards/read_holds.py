"""Turns a parsed sentence about which dice to keep into a hold."""

from yatzy_sim.errors import InputError
from yatzy_sim.rule_cards import holds
from yatzy_sim.rule_cards.conditions import Open
from yatzy_sim.rule_cards.holds import Alike, High, Hold, InARow, Stop, TwoPairs
from yatzy_sim.rule_cards.parsing import Clause
from yatzy_sim.rule_cards.read_conditions import (
    boxes_of,
    conditions_of,
    count_of,
    faces_of,
    is_plain_group,
    lowest_of,
)
from yatzy_sim.rule_cards.sentence import Columns, Sentence
from yatzy_sim.rule_cards.sheet import GROUPS, RUNS, UPPER, Kind, Sheet
from yatzy_sim.rule_cards.words import FACES


def read_hold(sentence: Sentence) -> Hold | None:
    """None if the sentence is about a box to fill."""
    step, sheet = sentence.step, sentence.sheet
    match step.kind:
        case "keep":
            return _keep(sentence)
        case "stop":
            return _stop(sentence)
        case "reroll_all":
            _check_all_dice(step, sheet)
            return holds.RerollAll()
        case "reroll":
            kept = set(FACES) - faces_of(step)
            return High(lowest_of(kept, step)) if kept else holds.RerollAll()
        case "alike_and_high":
            return holds.AlikeAndHigh(count_of(step), lowest_of(faces_of(step), step))
        case "groups":
            return holds.Groups(lowest_of(faces_of(step), step))
        case "best_fit":
            return holds.BestFit(boxes_of(step, sheet))
        case "highest_sum":
            least = sentence.use("pays", test=lambda clause: clause.has("THAT_IS"))
            at_least = sentence.points_of(least) if least else 1
            return holds.HighestSum(step.has("UPPER_OPEN"), at_least)
        case "fit_next":
            return holds.FitNext()
    return None


def _keep(sentence: Sentence) -> Hold:
    sheet = sentence.sheet
    hold = _narrowed(_what_is_kept(sentence), sentence)
    # "And go for the large straight" adds nothing only if the line says that this box is open.
    aim = sentence.use("aim", test=lambda c: _open_clause(sentence, boxes_of(c, sheet)))
    rest = sentence.use("reroll_rest") or aim
    if isinstance(hold, Stop):
        kinds = {sheet.kinds[box] for box in hold.boxes}
        if not rest and all(_dice_in(kind, sheet) == sheet.rules.dice for kind in kinds):
            _use_open(sentence, hold.boxes)
            return hold
        # A small straight leaves a die, and the line must say whether to roll it.
        if not rest or kinds != {Kind.FOUR_IN_A_ROW}:
            raise sentence.step.refusal('Say "stop", or say which dice to keep and reroll the rest')
        hold = InARow(4)
    if rest and rest.has("NUMBER", "ONE_DIE"):
        _check_number(rest, sheet.rules.dice - _size_of(hold, sheet))
    return hold


def _what_is_kept(sentence: Sentence) -> Hold:
    step, sheet = sentence.step, sentence.sheet
    if not step.has("IT", "BOTH", "THOSE", "THE_GROUP"):
        hold = _hold_of(step, sheet)
        # "If you have two pairs, keep two pairs" says it twice.
        twice = sentence.use(
            "have", test=lambda dice: not is_plain_group(dice) and _hold_of(dice, sheet) == hold
        )
        return _only_if_shown(hold) if twice or sentence.use("have_it", "possible") else hold
    if not (dice := sentence.use("have")) or sentence.use("have"):
        raise step.refusal("Say which dice to keep")
    if step.has("BOTH") and not dice.has("TWO_PAIRS", "PAIR"):
        raise step.refusal()
    hold = _only_if_shown(_hold_of(dice, sheet))
    if step.has("NUMBER"):
        _check_number(step, _size_of(hold, sheet))
    return hold


def _hold_of(dice: Clause, sheet: Sheet) -> Hold:
    """The hold that keeps the dice that the clause describes."""
    count = count_of(dice)
    if dice.has("TOWARD"):
        return holds.Toward(boxes_of(dice, sheet), count or 1)
    if dice.has("HAND", "NAME"):
        return Stop(boxes_of(dice, sheet))
    if dice.has("ROW", "RUN"):
        return InARow(count, dice.has("INNER"))
    lowest = lowest_of(faces_of(dice), dice)
    if dice.has("TWO_PAIRS"):
        return TwoPairs(lowest)
    if count or dice.has("COMMON", "MOST_OFTEN", "HIGHEST"):
        return Alike(count or 1, lowest, dice.has("UPPER_OPEN"), dice.has("HIGHEST"))
    return High(lowest)


def _only_if_shown(hold: Hold) -> Hold:
    """Most holds apply only if the dice are there, but "keep any 6s" always applies."""
    if not isinstance(hold, High):
        return hold
    if hold.lowest != FACES[-1]:
        raise InputError('no rule can ask if you have any of several faces. Write "Keep any …"')
    return Alike(1, hold.lowest)


def _narrowed(hold: Hold, sentence: Sentence) -> Hold:
    """With clauses such as "if they are 5s or 6s" and "if that number is open"."""
    # "The highest pair, if it is open" is not "the highest pair that is open".
    any_group = isinstance(hold, Alike) and hold.count > 1 and not hold.highest
    if any_group and sentence.use("upper_open"):
        hold = hold.with_slots(upper_open=True)
    any_faces = isinstance(hold, Alike | TwoPairs) and hold.lowest == 1
    if any_faces and (any_group or hold == TwoPairs()) and (faces := sentence.use("of_faces")):
        hold = hold.with_slots(lowest=lowest_of(faces_of(faces), faces))
    if hold == High(FACES[-1]) and sentence.use_it_is_open():
        sentence.implied.append(Open(tuple(sentence.sheet.boxes(UPPER[-1:]))))
    return hold


def _stop(sentence: Sentence) -> Hold:
    step, sheet = sentence.step, sentence.sheet
    _check_all_dice(step, sheet)
    if good := sentence.use("good_score", test=lambda clause: clause.has("NAME")):
        return holds.StopForGood(boxes_of(good, sheet))
    if made := sentence.use("have", test=lambda clause: clause.has("AN_OPEN")):
        return Stop(boxes_of(made, sheet))
    boxes: Columns = ()
    names_a_box = any(clause.kind == "pays" and clause.has("NAME") for clause in sentence.unused)
    if not names_a_box and (
        dice := sentence.use(
            "have", test=lambda c: not c.has("FACE", "ONE_FACE") and sentence.boxes_made_by(c)
        )
    ):
        boxes = sentence.boxes_made_by(dice)
    least, boxes = sentence.use_pays(boxes)
    if boxes:
        _use_open(sentence, boxes)
        return Stop(boxes, 1 if least is None else least)
    if least is not None or not sentence.unused:
        raise step.refusal("Say when to stop")
    return High(FACES[0])  # all the dice


def _use_open(sentence: Sentence, boxes: Columns) -> None:
    """A stop counts only open boxes, so "and that box is open" adds nothing to it."""
    if state := _open_clause(sentence, boxes):
        sentence.unused.remove(state)
    sentence.use_it_is_open()


def _open_clause(sentence: Sentence, boxes: Columns) -> Clause | None:
    """The clause that says of these boxes, by name, that one is open."""
    named = [clause for clause in sentence.unused if clause.kind == "state" and clause.has("NAME")]
    return next((c for c in named if conditions_of(c, sentence.sheet) == [Open(boxes)]), None)


def _dice_in(kind: Kind, sheet: Sheet) -> int:
    """How many dice make up a box of this kind."""
    return len(RUNS[kind][0]) if kind in RUNS else sum(GROUPS.get(kind, [sheet.rules.dice]))


def _size_of(hold: Hold, sheet: Sheet) -> int:
    """The fewest dice that the hold keeps."""
    if isinstance(hold, Stop):
        return _dice_in(sheet.kinds[hold.boxes[0]], sheet)
    return 4 if isinstance(hold, TwoPairs) else getattr(hold, "count", 0)


def _check_all_dice(step: Clause, sheet: Sheet) -> None:
    if step.has("NUMBER"):
        _check_number(step, sheet.rules.dice)


def _check_number(clause: Clause, expected: int) -> None:
    """For the number in "all five dice", "those three" and "the other die"."""
    if clause.number("NUMBER", 1) != expected:
        raise clause.refusal("That is not the number of those dice")
