"""The clauses of one parse, while they are turned into a rule.

The step uses the clauses that complete it: in "If you have a pair, keep it", the pair is what to
keep. Each clause that is left must be a condition, or the line is refused. So none is ignored.
"""

from collections.abc import Callable, Sequence

from yatzy_sim.errors import InputError
from yatzy_sim.rule_cards.parsing import Clause
from yatzy_sim.rule_cards.read_conditions import (
    bound_of,
    boxes_of,
    conditions_of,
    count_of,
    is_plain_group,
    required_bound,
)
from yatzy_sim.rule_cards.rules import MAX_CONDITIONS, Rule
from yatzy_sim.rule_cards.sheet import GROUPS, RUNS, Kind, Sheet
from yatzy_sim.rule_cards.vocabulary import Condition, Step

Columns = tuple[int, ...]


def _narrows_faces(clause: Clause) -> bool:
    is_group = clause.has("ALIKE", "PAIR", "TRIPLE", "TWO_PAIRS", "COMMON", "MOST_OFTEN")
    return clause.kind == "of_faces" or (is_group and clause.has("FACE"))


class Sentence:
    def __init__(self, clauses: Sequence[Clause], sheet: Sheet) -> None:
        self.sheet = sheet
        self.step = next(clause for clause in clauses if clause.is_step)
        self.unused = [clause for clause in clauses if not clause.is_step]
        self.implied: list[Condition] = []  # conditions that the step brings with it
        self._clauses = clauses

    def rule(self, step: Step) -> Rule:
        """The step, with the unused clauses as its conditions."""
        for dice, after in zip(self._clauses, self._clauses[1:], strict=False):
            # In "take chance if you have a pair worth 10 or more", the points are not chance's.
            if dice.kind == "have" and dice in self.unused and after.kind == "pays":
                raise after.refusal()
        if any(clause.kind == "possible" for clause in self._clauses) and any(
            map(_narrows_faces, self._clauses)
        ):
            # "Keep a pair, 6s if possible" is a preference among pairs.
            raise InputError('no rule can prefer some faces "if possible". Write a rule for each')
        conditions = [c for clause in self.unused for c in conditions_of(clause, self.sheet)]
        rule = Rule(step, *conditions, *self.implied)
        if len(rule.conditions) > MAX_CONDITIONS:
            raise InputError(f"a rule can have at most {MAX_CONDITIONS} conditions")
        for part in rule.parts:
            part.check(self.sheet)
        return rule

    def use(self, *kinds: str, test: Callable[[Clause], object] = bool) -> Clause | None:
        """Removes and returns the last clause of one of these kinds that passes the test.

        A negated clause is passed over, unless it is a box's state, as "not filled" is.
        """
        for clause in reversed(self.unused):
            is_usable = clause.kind == "state" or not clause.negated
            if clause.kind in kinds and is_usable and test(clause):
                self.unused.remove(clause)
                return clause
        return None

    def use_it_is_open(self) -> bool:
        """Uses a clause such as "that box is open" or "you have not filled it"."""

        def says_so(state: Clause) -> bool:
            return not state.has("NAME") and state.has("OPEN", "NEED") != state.negated

        return self.use("state", test=says_so) is not None

    def use_pays(self, boxes: Columns) -> tuple[int | None, Columns]:
        """Uses a clause such as "it pays 20 or more". Returns those points, and the boxes.

        The clause may name the boxes, if `boxes` is empty.
        """
        if not (pays := next((clause for clause in self.unused if clause.kind == "pays"), None)):
            return None, boxes
        self.unused.remove(pays)
        if pays.has("NAME"):
            named = boxes_of(pays, self.sheet)
            all_must_pay = len(named) > 1 and "and" in pays.words("NAME")
            if all_must_pay or set(boxes or named) != set(named):
                raise pays.refusal()
            boxes = boxes or named
        return self.points_of(pays, boxes), boxes

    def points_of(self, pays: Clause, boxes: Columns = ()) -> int:
        if not pays.has("NUMBER") and not pays.negated:
            return 1
        number = pays.number("NUMBER")
        if pays.has("MAYBE_DICE") and not pays.has("POINTS") and number <= self.sheet.rules.dice:
            raise pays.refusal('Say "points" or "of its face"')
        stands_alone = not (pays.negated or bound_of(pays))
        if stands_alone and boxes and all(self.sheet.top_scores[box] == number for box in boxes):
            return number  # "for 25" needs no "or more" where there is no more
        if (bound := required_bound(pays)).at_most:
            raise pays.refusal("A rule can ask for at least so many points, but not for at most")
        return bound.number

    def boxes_made_by(self, dice: Clause) -> Columns:
        """The boxes that are for dice such as "a full house" or "four in a row"."""
        sheet, count = self.sheet, count_of(dice)
        if dice.has("TOWARD", "INNER"):
            return ()
        if dice.has("HAND", "NAME"):
            return boxes_of(dice, sheet)
        if dice.has("ROW", "RUN"):
            kinds = [kind for kind, runs in RUNS.items() if len(runs[0]) == count]
        elif dice.has("TWO_PAIRS"):
            kinds = [Kind.TWO_PAIRS]
        elif not is_plain_group(dice):
            kinds = []
        elif count == sheet.rules.dice:
            kinds = [Kind.ALL_ALIKE]
        else:
            kinds = [kind for kind, sizes in GROUPS.items() if sizes == (count,)]
        return tuple(sheet.boxes(kinds))
