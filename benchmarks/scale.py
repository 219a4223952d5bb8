"""Long runs: a billion games in constant memory, and Dask against threads."""

import argparse

import numpy as np
from measuring import Goal, Timing, in_fresh_process, print_machine, print_row, timed

import yatzy_sim as ys


class Sixes(ys.Bot):
    """Keep the sixes, then fill the first legal box."""

    def keep(self, turn: ys.Turn) -> np.ndarray:
        return turn.dice == 6

    def choose(self, turn: ys.Turn) -> np.ndarray:
        return turn.legal.argmax(axis=1)


def play(games: float, **where: object) -> Timing:
    def run(count: float) -> None:
        ys.simulate("yatzy", Sixes(), games=count, seed=1, keep_games=False, **where)

    run(100_000)
    return timed(lambda: run(games))


def on_two_threads(games: float) -> Timing:
    return play(games, workers=2)


def on_two_dask_workers(games: float) -> Timing:
    import dask
    from distributed import Client, LocalCluster

    dask.config.set({"distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None})
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        return play(games, executor=client)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=float, default=1e9, help="the longest run")
    longest = parser.parse_args().games
    print_machine()

    def rate(name: str, where: object, games: float, most_gb: float | None = None) -> float:
        timing = in_fresh_process(where, games)
        print_row(
            f"{games:,.0f} games, {name}",
            f"{games / timing.seconds:,.0f} games/s",
            timing,
            most_gb=most_gb,
        )
        return games / timing.seconds

    threads = rate("two threads", on_two_threads, longest / 10)
    dask = rate("two Dask workers", on_two_dask_workers, longest / 10)
    print_row(
        "Dask against threads", f"{dask / threads:.2f}× as fast", goal=Goal(dask / threads, 0.7)
    )
    short = rate("two threads", on_two_threads, longest / 100)
    long = rate("two threads", on_two_threads, longest, most_gb=1)
    print_row(
        "longest against shortest", f"{long / short:.2f}× as fast", goal=Goal(long / short, 0.9)
    )


if __name__ == "__main__":
    main()
