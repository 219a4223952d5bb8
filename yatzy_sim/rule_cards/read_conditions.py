"""Turns a parsed clause into conditions, and reads the numbers, faces and boxes in any clause."""

from typing import NamedTuple

from yatzy_sim.rule_cards.conditions import (
    Bonus,
    BonusInReach,
    Filled,
    Next,
    Open,
    OpenCount,
    Pace,
    Rerolls,
    Showing,
    Total,
)
from yatzy_sim.rule_cards.parsing import Clause
from yatzy_sim.rule_cards.sheet import Sheet
from yatzy_sim.rule_cards.vocabulary import Condition
from yatzy_sim.rule_cards.words import FACES

_ORDINALS = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3}


class Bound(NamedTuple):
    """`number` or less if `at_most`, and otherwise `number` or more."""

    number: int
    at_most: bool

    def opposite(self) -> "Bound":
        return Bound(self.number + (1 if self.at_most else -1), not self.at_most)

    def allows(self, number: int) -> bool:
        return number <= self.number if self.at_most else number >= self.number


def bound_of(clause: Clause) -> Bound | None:
    """The comparison in a clause, with its negation. None for a number that stands alone."""
    number = clause.number("NUMBER")
    bounds = {
        "AT_LEAST": Bound(number, False),
        "OR_MORE": Bound(number, False),
        "OVER": Bound(number + 1, False),
        "AT_MOST": Bound(number, True),
        "OR_LESS": Bound(number, True),
        "UNDER": Bound(number - 1, True),
    }
    said = {bound for token, bound in bounds.items() if clause.has(token)}
    if len(said) > 1:
        raise clause.refusal()
    return next((bound.opposite() if clause.negated else bound for bound in said), None)


def required_bound(clause: Clause) -> Bound:
    if (bound := bound_of(clause)) is None:
        raise clause.refusal('Say "at least" or "at most"')
    return bound


def count_of(dice: Clause) -> int:
    """How many dice the clause asks for at least, or 0 if it names no number."""
    if dice.has("COUNT"):
        count = dice.number("COUNT") + dice.has("OVER")
        if not count and dice.kind != "have_count":
            raise dice.refusal()
        return count
    return 2 if dice.has("PAIR") else 3 if dice.has("TRIPLE") else 0


def faces_of(dice: Clause) -> set[int]:
    """The faces that the clause names, or all faces if it names none."""
    named = [int(word.rstrip("s")) for word in dice.words("FACE", "ONE_FACE") if word != ","]
    if dice.has("NUMBER"):
        if bound := bound_of(dice._replace(unless=False)):
            return set(filter(bound.allows, FACES))
        named = [dice.number("NUMBER")]
    if not set(named) <= set(FACES):
        raise dice.refusal("No die has that face")
    if dice.has("TO"):
        return set(range(min(named), max(named) + 1))
    return {*named, *(f for f in FACES if not named or (dice.has("UP") and f > named[-1]))}


def lowest_of(faces: set[int], clause: Clause) -> int:
    """Rules name faces only as "this one or higher"."""
    if not faces or faces != {face for face in FACES if face >= min(faces)}:
        raise clause.refusal('A rule can single out only the top faces, as in "5s or 6s"')
    return min(faces)


def boxes_of(clause: Clause, sheet: Sheet) -> tuple[int, ...]:
    return sheet.boxes_named(clause.words("NAME", "HAND"))


def each_of(clause: Clause, sheet: Sheet) -> int:
    """How many dice of each face count as being on pace for the bonus."""
    return clause.number("EACH") if clause.has("EACH") else sheet.par


def conditions_of(clause: Clause, sheet: Sheet) -> list[Condition]:
    """The conditions that are all met just when the clause is true."""
    yes = not clause.negated
    match clause.kind:
        case "state" if clause.has("NAME"):
            return _box_state(clause, sheet)
        case "only_box" if yes and len(boxes := boxes_of(clause, sheet)) == 1:
            return [Open(boxes), OpenCount(1)]
        case "next" if yes and "and" not in clause.words("NAME"):
            return [Next(boxes_of(clause, sheet))]
        case "have" if is_plain_group(clause):
            return [Showing(count_of(clause), yes, lowest_of(faces_of(clause), clause))]
        case "total":
            return [Total(*required_bound(clause))]
        case "box_count":
            return [_box_count(clause, sheet)]
        case "upper_filled":
            return [OpenCount(0 if yes else 1, at_most=yes, upper=True)]
        case "turn" | "turns":
            bound = _open_boxes_in_turns(clause, len(sheet.kinds))
            return [OpenCount(*(bound if yes else bound.opposite()))]
        case "roll" | "rolls_left":
            return [_rerolls(clause, sheet)]
        case "bonus":
            return [Bonus(yes != clause.has("NEED", "NEEDED"))]
        case "bonus_decided":
            return [BonusInReach(not yes)]
        case "in_reach" if not clause.unless:
            within = yes != clause.has("OUT_OF_REACH")
            return [BonusInReach(True)] if within else [Bonus(False), BonusInReach(False)]
        case "pace":
            return [Pace(yes != clause.has("BEHIND"), each_of(clause, sheet))]
        case "otherwise" if yes:
            return []  # a rule is reached only when none above it applies
    raise clause.refusal()


def is_plain_group(dice: Clause) -> bool:
    """Whether it asks for so many dice of one face, and for no more than that."""
    is_group = dice.has("ALIKE", "MATCH", "PAIR", "TRIPLE", "SET", "FACE")
    return is_group and count_of(dice) > 0 and not dice.has("HIGHEST", "UPPER_OPEN")


def _box_state(clause: Clause, sheet: Sheet) -> list[Condition]:
    words, denied = clause.words("NAME"), clause.has("NOT")
    boxes = boxes_of(clause, sheet)
    is_open = clause.has("OPEN", "NEED") != denied
    # Whether one of the boxes is enough, or it must be true of all.
    joiners = {"or", "and", "nor"} & set(words)
    is_singular = clause.has("IS") or words[0] in ("a", "any", "either")
    of_any = "or" in joiners or (not joiners and is_singular and clause.has("OPEN", "NEED"))
    if len(joiners) > 1:
        raise clause.refusal()
    if clause.has("NEITHER"):
        is_open, of_any = not is_open, False
    # "Ones or twos is not open" may mean that one is filled, or that both are.
    unclear = len(boxes) > 1 and denied and (of_any or "both" in words)
    if unclear or not joiners <= ({"nor", "or"} if clause.has("NEITHER") else {"or", "and"}):
        raise clause.refusal()
    if clause.unless:
        is_open, of_any = not is_open, not of_any
    if is_open:
        return [Open(boxes)] if of_any else [Open((box,)) for box in boxes]
    if of_any and len(boxes) > 1:
        raise clause.refusal("Write one rule for each box")
    return [Filled(boxes)]


def _box_count(clause: Clause, sheet: Sheet) -> Condition:
    upper = clause.has("UPPER")
    if clause.number("NUMBER") == 1 and clause.has("OPEN") and not (upper or clause.negated):
        return OpenCount(*(bound_of(clause) or Bound(1, True)))  # a turn has at least one
    bound = required_bound(clause)
    if clause.has("FILLED"):
        boxes = len(sheet.rules.upper_boxes if upper else sheet.kinds)
        bound = Bound(boxes - bound.number, not bound.at_most)
    return OpenCount(*bound, upper)


def _open_boxes_in_turns(clause: Clause, turns: int) -> Bound:
    number = clause.number("NUMBER", 1)
    open_then = turns + 1 - number
    if clause.kind == "turn":
        if clause.has("BEFORE"):
            return Bound(open_then + 1, False)
        return Bound(open_then - clause.has("AFTER"), True)
    if (ordinal := clause.words("ORDINAL")[0]) not in _ORDINALS:
        return Bound(number, True)  # the last turns
    if _ORDINALS[ordinal] > 1:
        raise clause.refusal()
    return Bound(open_then, False)


def _rerolls(clause: Clause, sheet: Sheet) -> Condition:
    rolls = sheet.rules.rolls
    ordinal = "".join(clause.words("ORDINAL")[:1])
    left = clause.number("NUMBER", _ORDINALS.get(ordinal, 0))
    if ordinal in ("last", "final"):
        left = 0 if clause.has("AFTER") else 1  # "on the last roll" is the hold for that roll
    elif sheet.saves_rolls and (clause.has("REROLL") or clause.kind == "roll"):
        raise clause.refusal("Where rolls are saved, a hold can ask only how many rerolls are left")
    elif clause.has("REROLL"):
        left = rolls - left - clause.has("AFTER")
    elif clause.kind == "roll":
        left = rolls - left + clause.has("BEFORE")
    possible = set(range(1, max(rolls + sheet.rules.compiled.tables.most_saved, 3)))
    if clause.kind == "rolls_left" and (bound := bound_of(clause)):
        meant = set(filter(bound.allows, possible))
    else:
        meant = possible - {left} if clause.negated else {left}
    if meant not in ({1}, possible - {1}):
        raise clause.refusal("A hold can ask only whether one reroll is left, or more than one")
    return Rerolls(last=meant == {1})
