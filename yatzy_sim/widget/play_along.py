"""The adviser's game and its undo history, with no widgets."""

import copy
from typing import NamedTuple

from yatzy_sim.dice import Dice
from yatzy_sim.errors import InputError
from yatzy_sim.game.entered_game import Choice, EnteredGame
from yatzy_sim.rules import Card
from yatzy_sim.rules.compiled import dice_of
from yatzy_sim.solver.solution import Solution, advice_in
from yatzy_sim.study.one_game.reading import WrittenGame
from yatzy_sim.study.one_game.writing import mistake_words, move_words
from yatzy_sim.study.review import Review


class Option(NamedTuple):
    choice: Choice
    words: str
    expected: float
    loss: float


class Moment(NamedTuple):
    game: EnteredGame  # it never changes: each step is made in a copy
    thrown: Dice = ()  # the dice entered so far, of a roll that is not yet complete
    verdict: str = ""  # on the last move


class PlayAlong:
    def __init__(self, solution: Solution) -> None:
        self._solution = solution
        self._new = self.now = Moment(EnteredGame(Card(solution.rules)))
        self._earlier: list[Moment] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @property
    def has_begun(self) -> bool:
        return self.now.game != self._new.game

    @property
    def dice_to_throw(self) -> int:
        """How many dice the coming roll throws; 0 while a move is due, and at the end."""
        game = self.now.game
        return 0 if game.has_dice or game.over else game.card.rules.dice - len(game.kept)

    def add_die(self, face: int) -> None:
        thrown = (*self.now.thrown, face)
        if len(thrown) == self.dice_to_throw:
            self._roll((*self.now.game.kept, *thrown))
        elif self.dice_to_throw:
            self._go_to(self.now._replace(thrown=thrown))

    def enter(self, text: str) -> None:
        """A whole roll: the dice just thrown, or all that lie on the table."""
        faces = dice_of(self._solution.rules).parse_faces(text)
        kept, wanted = self.now.game.kept, self.dice_to_throw
        if not wanted:
            raise InputError("no roll is due now")
        if len(faces) not in (wanted, wanted + len(kept)):
            either = f", or all {wanted + len(kept)}" * bool(kept)
            raise InputError(f"enter the {wanted} that you threw{either}. That was {len(faces)}")
        self._roll((*kept, *faces) if len(faces) == wanted else faces)

    def options(self) -> list[Option]:
        """Every legal move, best first."""
        if not self.now.game.has_dice:
            return []
        at = self.now.game.turn
        advice = advice_in(self._solution, at)
        return [
            Option(
                choice := row["box"] or row["keep"],
                move_words(at, choice),
                row["expected"],
                row["loss"],
            )
            for row in advice.to_dict("records")
        ]

    def play(self, option: Option) -> None:
        game, best, choice = copy.copy(self.now.game), self.options()[0], option.choice
        if option.loss:
            verdict = f"You {mistake_words(game.turn, choice, option.loss, best.choice)}"
        else:
            verdict = f"You chose to {option.words}. No move was better."
        if isinstance(choice, str):
            game.fill(choice)
        else:
            game.keep(choice)
        self._go_to(Moment(game, verdict=verdict))

    def undo(self) -> None:
        if self._earlier:
            self.now = self._earlier.pop()

    def new_game(self) -> None:
        if self.now != self._new:
            self._go_to(self._new)

    def review(self) -> Review:
        return Review(self._solution, WrittenGame(self.now.game, "", []))

    def _roll(self, dice: Dice) -> None:
        rolled = self.now._replace(game=copy.copy(self.now.game), thrown=())
        rolled.game.roll(dice)
        # A roll that was clicked die by die is undone as a whole.
        while self.now.thrown:
            self.undo()
        self._go_to(rolled)

    def _go_to(self, moment: Moment) -> None:
        self._earlier.append(self.now)
        self.now = moment
