"""What an order of the boxes saves the solver."""

from cases import scaled_rules, time_solve
from measuring import Timing, fresh_process, medians, print_row


def time_in_order(name: str, scale: float, order: str) -> Timing:
    return time_solve(scaled_rules(name, scale).replace(order=order), 1)


def run(scale: float) -> None:
    for name in ("yatzy", "yahtzee"):
        with fresh_process() as process:
            (free,) = medians([process], time_in_order, name, scale, "free")
            for order in ("upper_first", "forced"):
                (timing,) = medians([process], time_in_order, name, scale, order)
                figure = f"{free.seconds / timing.seconds:.0f}× as fast as in free order"
                print_row(f"solve, {name}, {order}", figure, timing)
