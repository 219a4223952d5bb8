"""Games played again: checked against their run, laid out for reading, or to follow the bonus."""

from __future__ import annotations

import dataclasses
import numbers
from collections.abc import Iterable, Sequence

import numpy as np

from yatzy_sim.bots.catalog import BotLike, as_bot
from yatzy_sim.errors import BotError, InputError, InputTypeError
from yatzy_sim.game.record import NO_MOVE, Round
from yatzy_sim.policy.play import recording
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.results.kept_games import KeptGames
from yatzy_sim.results.run import Run
from yatzy_sim.results.tally import Tally
from yatzy_sim.rules import Rules
from yatzy_sim.rules.card_text import card_text
from yatzy_sim.rules.keys import by_column
from yatzy_sim.rules.shown_names import shown_name
from yatzy_sim.rules.tables import BONUS_STATES, bonus_states
from yatzy_sim.running.jobs import Job, Runner
from yatzy_sim.support.arguments import brief, whole_number
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.display import Shown, View

GameNumbers = range | Array  # a range may be too long to list


def game_numbers(games: int | Iterable[int] | None, played: int) -> GameNumbers:
    """Checked, in the order given, and each once. A count means the first games, and None all."""
    if games is None:
        return range(played)
    if isinstance(games, numbers.Real):
        return range(whole_number(games, "games", 1, played))
    if not isinstance(games, Iterable):
        raise InputTypeError(f"games must be a count or game numbers, not {brief(games)}")
    listed = [*games[:1], *games[-1:]] if isinstance(games, range) else games
    checked = dict.fromkeys(whole_number(x, "a game's number", 0, played - 1) for x in listed)
    if not checked:
        raise InputError("no games were given to replay")
    return games if isinstance(games, range) else np.array(list(checked))


@dataclasses.dataclass(frozen=True)
class Replayer:
    """Plays a run's games again, with its own bot or the given one, and refuses other games."""

    run: Run
    tally: Tally
    kept: KeptGames | None
    bot: BotLike | None

    @property
    def seed(self) -> int:
        assert self.run.seed is not None
        return self.run.seed

    def same_bot(self) -> PreparedBot:
        """The bot, if it still plays the run's first games."""
        run = self.run
        if self.bot is None and run.bot is None:
            raise InputError(f"a loaded result holds no code: pass the bot, {run.label}, as bot=")
        given = as_bot(run.bot if self.bot is None else self.bot)
        prepared = PreparedBot(given, run.start.rules, starts=[run.start])
        if (game := run.first_changed_game(self.tally, prepared)) is not None:
            raise self._changed(game)
        return prepared

    def check(self, games: Array, cards: KeptGames) -> None:
        """Compare these games' final cards with those that the run kept."""
        if self.kept is None:
            return
        points, totals = (values.take(games, axis=0) for values in self.kept)
        if not (np.array_equal(points, cards.points) and np.array_equal(totals, cards.totals)):
            changed = (points != cards.points).any(axis=1) | (totals != cards.totals)
            raise self._changed(games[changed][0])

    def _changed(self, game: int) -> BotError:
        return BotError(
            f"the bot no longer plays as {self.run.label} did in this run: game {game} ends "
            "differently. Its code, a helper or a global that it reads has changed"
        )

    def replay(self, game: int) -> Replay:
        games = np.array([game])
        with recording(self.same_bot(), self.run.start, games, self.seed) as record:
            rounds = list(record)
        played = record.played()
        self.check(games, KeptGames(played.points, played.totals))
        return Replay(self.run, game, rounds)

    def count_bonus_states(self, games: int) -> Array:
        """Columns × turns played since the start × `BONUS_STATES`: how many of the first games."""
        job = Job(_count_bonus_states, [self.same_bot()], self.run.start, self.seed)
        return Runner().merged(f"the bonus of {self.run.label}", [job], games)[0]


def _count_bonus_states(job: Job[Array], games: Array) -> Array:
    def count(keys: Array) -> Array:
        states = by_column(bonus_states(job.start.rules.compiled.tables, keys))
        return np.array([np.bincount(x, minlength=len(BONUS_STATES)) for x in states.T])

    at_start = len(games) * count(np.array([job.start.key]))
    with recording(job.prepared_bots[0], job.start, games, job.seed) as rounds:
        return np.stack([at_start, *(count(round_.after.keys) for round_ in rounds)], axis=1)


def _rolls_text(rules: Rules, rolls: list[int], moves: list[int]) -> str:
    """One turn's dice and holds. Both lists go by rolls left."""
    dice, steps = rules.compiled.dice, []
    for left in range(len(moves) - 1, 0, -1):
        if moves[left] not in (NO_MOVE, dice.tables.first_roll):
            roll, hold = dice.rolls[rolls[left]], dice.holds[moves[left]]
            steps.append(f"{dice.text(roll)} keep {dice.text(hold)}")
    return " → ".join([*steps, dice.text(dice.rolls[rolls[0]])])


class Replay(Shown):
    """One game laid out for reading: `table` has a row a turn, and `total` is the final score."""

    def __init__(self, run: Run, game: int, rounds: Sequence[Round]) -> None:
        """The rounds hold this game alone."""
        import pandas as pd

        rules, rows = run.start.rules, {}
        self._title = f"Game {game} of {run.label} playing {rules.title}"
        self.start, self.total = run.start, run.start.total
        for _, turns, gain, after in rounds:
            assert after.totals is not None
            rolls, moves = turns.rolls[:, 0].tolist(), turns.moves[:, 0].tolist()
            self.total = after.totals.item()
            text, box = _rolls_text(rules, rolls, moves), rules.box_names[moves[0]]
            rows[after.number] = text, box, gain.points.item(), self.total
        index = pd.Index(rows, name="turn")
        self.table = pd.DataFrame(list(rows.values()), index, ["rolls", "box", "points", "total"])
        self._facts: dict[str, object] = {"total": self.total}
        if run.start.points:  # without it, neither form would read back as a game
            self._facts["start"] = self.table.attrs["start"] = card_text(run.start)

    def _view_(self) -> View:
        # As one writes a game down, and in signs that every encoding has.
        rolls = self.table["rolls"].str.replace(" → ", ", ")
        boxes = [shown_name(self.start.rules.name, box) for box in self.table["box"]]
        return View(self._title, self._facts, self.table.assign(rolls=rolls, box=boxes))
