"""The Gymnasium environments with random legal moves in Yacht, beside OpenSpiel's `yacht`."""

import random
import statistics
import time
from collections.abc import Callable

import gymnasium
import numpy as np
import pyspiel
from cases import scaled_games
from measuring import Goal, print_row

ENV, NUM_ENVS = "yatzy_sim.envs:Yatzy-v0", 2048
GAMES, VECTOR_GAMES, ROUNDS = 2000, 40_000, 7


def open_spiel(games: int) -> int:
    game, steps = pyspiel.load_game("yacht", {"players": 1}), 0
    for _ in range(games):
        state, thrown = game.new_initial_state(), 5
        while not state.is_terminal():
            if state.is_chance_node():  # listing its outcomes would be far slower
                state.apply_action(random.randrange(6**thrown))
                continue
            state.observation_tensor(0)
            action = random.choice(state.legal_actions())
            state.apply_action(action)
            thrown, steps = action.bit_count() if action < 32 else 5, steps + 1
    return steps


def single(games: int) -> int:
    env, steps = gymnasium.make(ENV, rules="yacht"), 0
    for _ in range(games):
        (_, info), is_over = env.reset(), False
        while not is_over:
            action = random.choice(info["action_mask"].nonzero()[0].tolist())
            _, _, is_over, _, info = env.step(action)
            steps += 1
    return steps


def vector(games: int) -> int:
    env, rng = gymnasium.make_vec(ENV, NUM_ENVS, rules="yacht"), np.random.default_rng(1)
    (_, info), steps, finished, restarting = env.reset(seed=1), 0, 0, 0
    while finished < games:
        legal = np.flatnonzero(info["action_mask"].view(bool))  # row after row
        row_starts = np.arange(NUM_ENVS + 1) * env.single_action_space.n
        ends = np.searchsorted(legal, row_starts)
        actions = legal[rng.integers(ends[:-1], ends[1:])] - row_starts[:-1]
        _, _, is_over, _, info = env.step(actions)
        steps += NUM_ENVS - restarting  # a step that only begins a game does not count
        restarting = np.count_nonzero(is_over)
        finished += restarting
    return steps


def rate(play: Callable[[int], int], games: int) -> float:
    """Steps a second. A step is a decision: its observation, its legal moves, and drawing one."""
    began = time.process_time()
    return play(games) / (time.process_time() - began)


def run(scale: float) -> None:
    sizes = {open_spiel: GAMES, single: GAMES, vector: VECTOR_GAMES}
    for play in sizes:
        play(10)  # leaves compiling out of the time
    # They take turns, so that drift hits them alike.
    rounds = [
        [rate(play, scaled_games(n, scale)) for play, n in sizes.items()] for _ in range(ROUNDS)
    ]
    peer, *ours = map(statistics.median, zip(*rounds, strict=True))
    print_row("OpenSpiel", f"{peer:,.0f} steps/s")
    names = "single environment", f"vector environment, {NUM_ENVS:,} games at once"
    for name, own, least in zip(names, ours, (1 / 3, 10), strict=True):
        figure = f"{own:,.0f} steps/s, {own / peer:.2f}× OpenSpiel"
        print_row(name, figure, goal=Goal(own / peer, least))
