"""Moves in a player's words, and a game as the text that `reading` reads."""

import itertools

from yatzy_sim.game.decision import move_text
from yatzy_sim.game.entered_game import Choice, EnteredGame
from yatzy_sim.game.game import PlayerTurn
from yatzy_sim.rules import Rules
from yatzy_sim.rules.card import bonuses_of
from yatzy_sim.rules.compiled import dice_of
from yatzy_sim.rules.shown_names import box_words, shown_name


def move_entry(rules: Rules, rolls_left: int, move: int, paid_nothing: bool) -> str:
    """A move as tables hold it, with the box's standard name."""
    if paid_nothing and not rolls_left:
        return f"cross out {rules.box_names[move]}"
    return move_text(rules, rolls_left, move)


def shown_move(turn: PlayerTurn, move: int) -> str:
    paid_nothing = not turn.rolls_left and not turn.points[turn.rules.box_names[move]]
    return shown_name(turn.rules.name, move_entry(turn.rules, turn.rolls_left, move, paid_nothing))


def move_words(turn: PlayerTurn, move: Choice) -> str:
    """A move as an instruction, such as "keep 33" or "write 9 in threes"."""
    if not isinstance(move, str):
        return "stop" if move == turn.dice else f"keep {dice_of(turn.rules).text(move)}"
    before, after = turn.card, turn.card.fill(move, turn.dice, turn.served)
    points, box = after.points[move], box_words(turn.rules.name, move)
    words = f"write {points} in {box}" if points else f"cross out {box}"
    bonuses = zip(("upper", "extra"), bonuses_of(before), bonuses_of(after), strict=True)
    won = [f"{now - earlier} {kind} bonus" for kind, earlier, now in bonuses if now > earlier]
    return words + f" (+{', +'.join(won)})" * bool(won)


def mistake_words(turn: PlayerTurn, move: Choice, loss: float, best: Choice) -> str:
    lost = f"{loss:.2f}" if loss >= 0.005 else "less than 0.01"
    made, better = move_words(turn, move), move_words(turn, best)
    return f"chose to {made}, which lost {lost}. Best: {better}."


def rolls_left_words(rolls_left: int) -> str:
    return f"{rolls_left or 'no'} roll{'s' * (rolls_left != 1)} left"


def game_text(game: EnteredGame) -> str:
    """Write out a game that began on an empty card and is over."""
    rules, lines, dice_text = game.card.rules, [], dice_of(game.card.rules).text
    for _, steps in itertools.groupby(game.steps, lambda step: step.turn.number):
        *holds, (last, box) = steps
        parts = [
            f"{dice_text(turn.dice)} {move_text(rules, turn.rolls_left, move)}"
            for turn, move in holds
        ]
        name = rules.box_names[box]
        stopped = holds and holds[-1].choice == last.dice
        dice = "" if stopped else f"{dice_text(last.dice)} "
        lines.append(", ".join([*parts, f"{dice}{name} {game.card.points[name]}"]))
    return "\n".join([*lines, f"total {game.card.total}"])
