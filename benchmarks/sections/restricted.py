"""A subclass of `Optimal` with `allowed`, beside the solver and `optimal` itself."""

import numpy as np
from cases import scaled_games, time_solve, warm_up
from measuring import Timing, in_fresh_process, print_row, timed

import yatzy_sim as ys


class ThreeOfAFace(ys.bots.Optimal):
    def allowed(self, turn: ys.Turn) -> np.ndarray:
        allowed = np.ones((len(turn), len(turn.rules.box_names)), bool)
        allowed[:, :6] = turn.counts >= 3
        return allowed


def time_run(bot: object, games: int) -> Timing:
    warm_up("yacht", bot)
    ys.solve("yatzy")
    return timed(lambda: ys.simulate("yatzy", bot, games=games, seed=1, progress=False), 3)


def run(scale: float) -> None:
    plain = in_fresh_process(time_solve, ys.variant("yatzy"), 3)
    solving = in_fresh_process(time_run, ThreeOfAFace, 1)
    print_row("solve yatzy with allowed", f"{solving.seconds / plain.seconds:.2f}× solve", solving)
    games = scaled_games(2e6, scale)
    free, bound = (in_fresh_process(time_run, bot, games) for bot in ("optimal", ThreeOfAFace))
    ratio = (bound.seconds - solving.seconds) / free.seconds
    print_row(f"play {games:,} games with allowed", f"{ratio:.2f}× optimal's time", bound)
