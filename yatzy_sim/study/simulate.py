"""`simulate`: one bot plays many games alone."""

import dataclasses
import functools
from concurrent.futures import CancelledError
from typing import Any

from yatzy_sim.bots.catalog import BotLike, as_bot
from yatzy_sim.game.dice_source import checked_seed
from yatzy_sim.policy.fingerprint import fingerprint_of
from yatzy_sim.policy.play import play_alone
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.results.checkpoint import Checkpoint
from yatzy_sim.results.kept_games import KeptGames
from yatzy_sim.results.result import Result, game_count
from yatzy_sim.results.run import Run
from yatzy_sim.results.tally import Tally, tally_of
from yatzy_sim.rules import Card, Rules, RulesLike, variant
from yatzy_sim.rules.card import card_for
from yatzy_sim.running.jobs import DEFAULT_GAMES, Job, Runner, checked_games
from yatzy_sim.solver.options import passes_options_to_solver
from yatzy_sim.support.arguments import flag
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.files import PathLike
from yatzy_sim.support.memory import require_memory

KEPT_BY_DEFAULT = 10_000_000


@dataclasses.dataclass(frozen=True)
class Summary:
    tally: Tally
    kept: tuple[KeptGames, ...]  # the final cards by batch; empty unless games are kept

    def __add__(self, later: "Summary") -> "Summary":
        return Summary(self.tally + later.tally, self.kept + later.kept)


@passes_options_to_solver
def simulate(
    rules: RulesLike,
    bot: BotLike,
    *,
    games: float = DEFAULT_GAMES,
    seed: int | None = None,
    start: Card | None = None,
    workers: int | None = None,
    executor: Any = None,
    keep_games: bool | None = None,
    checkpoint: PathLike | None = None,
    progress: bool | None = None,
) -> Result:
    """Play `games` games from an empty card, or from `start`.

    The seed alone decides the dice; with none, a fresh one is drawn and recorded. Games run on
    `workers` threads (all cores), or on `executor`, a `concurrent.futures.Executor` or a Dask
    `Client`. Each game's card is kept in runs of up to ten million, and where a checkpoint has
    kept them so far, unless `keep_games` says otherwise. With `checkpoint`, the same call continues
    where it stopped.
    """
    rules, bot, count = variant(rules), as_bot(bot), checked_games(games)
    start, runner = card_for(rules, start), Runner(workers, executor, progress)
    file = None if checkpoint is None else Checkpoint(checkpoint)
    stored = None if file is None else file.stored
    extends_kept = stored is not None and stored.kept is not None and game_count(stored) <= count
    keep = count <= KEPT_BY_DEFAULT or extends_kept
    keep = keep if keep_games is None else flag(keep_games, "keep_games")
    kept = _room_for_games(rules, count) if keep else None
    seed = checked_seed(stored.run.seed if seed is None and stored is not None else seed)
    code = fingerprint_of(bot, quick=file is None)  # a result that is saved may be extended too
    prepared = PreparedBot(bot, rules, starts=[start])
    run = dataclasses.replace(Run.of(prepared, start, seed), code=code)
    if file is not None:
        run = file.continued(run, prepared)
    latest: Result | None = None

    def add(_: int, summary: Summary) -> None:
        nonlocal latest
        done = 0 if latest is None else game_count(latest)
        tally = summary.tally if latest is None else latest.tally + summary.tally
        if kept is not None:
            for batch in summary.kept:
                kept.put(done, batch)
                done += len(batch.totals)
        latest = Result(run, tally, None if kept is None else kept.part(slice(tally.games)))
        if file is not None:
            file.save_if_due(latest)

    # A stored run that is too long, or lacks games that are wanted, is played again from its seed.
    if stored is not None and game_count(stored) <= count and (stored.kept or not keep):
        add(0, Summary(stored.tally, (stored.kept,) if stored.kept else ()))
    job = Job(functools.partial(_play, keep=keep), [prepared], start, seed)
    to_play = range(0 if latest is None else game_count(latest), count)
    try:
        if to_play:
            runner.run(prepared.label, [job], to_play, add)
    except (KeyboardInterrupt, CancelledError):
        if file is not None and latest is not None:
            file.save_if_quick(latest)
        raise
    assert latest is not None
    if file is not None:
        file.save(latest)
    return latest


def _room_for_games(rules: Rules, games: int) -> KeptGames:
    advice = "With keep_games=False a run of any length has all its figures."
    require_memory(games * (2 * len(rules.box_names) + 12), f"keeping {games:,} games", advice)
    return KeptGames.room_for(rules, games)


def _play(job: Job[Summary], games: Array, keep: bool = False) -> Summary:
    """Play one batch: the games with these numbers. This is what the runner's tasks call."""
    played = play_alone(job.prepared_bots[0], job.start, games, job.seed)
    kept = (KeptGames(played.points, played.totals),) if keep else ()
    return Summary(tally_of(job.start.rules, played), kept)
