"""Playing to win: advice from an empty cache, and `to_win`'s tables and matches."""

import os
import tempfile

from cases import scaled_games, scaled_rules, time_solve
from measuring import Goal, Timing, fresh_process, in_fresh_process, medians, print_row, timed
from peer import measured_peer

import yatzy_sim as ys
from yatzy_sim.solver.advice import advice  # as the command does, with no `solve` before it

THREE_OF_EACH = dict(zip(ys.variant("yatzy").upper_boxes, range(3, 19, 3), strict=True))
# Open upper boxes make the most cards, and no two of these cards share a table.
OPEN_BOXES = (
    ("twos", "threes", "fours", "fives", "sixes"),
    ("fours", "fives", "sixes", "chance", "yatzy"),
    ("ones", "threes", "sixes", "full_house", "large_straight"),
)
POINTS_TO_TARGET = 120


def late_card(open_boxes: tuple[str, ...]) -> ys.Card:
    points = dict.fromkeys(ys.variant("yatzy").box_names, 0) | THREE_OF_EACH | {"chance": 20}
    return ys.Card("yatzy", {box: points[box] for box in points if box not in open_boxes})


def time_advice(aim: str) -> Timing:
    mine, *rivals = map(late_card, OPEN_BOXES)
    options = {"opponents": rivals, "target": mine.total + POINTS_TO_TARGET}
    last_turn = late_card(("ones",))
    advice(last_turn, "13356", 2, opponents=[last_turn])
    advice(last_turn, "13356", 2, target=100)

    def from_empty_cache() -> None:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["YATZY_SIM_CACHE"] = folder
            advice(mine, "13356", 2, **{aim: options[aim]})

    return timed(from_empty_cache, 5)


def play(rules: ys.Rules, games: int) -> None:
    ys.match(rules, ["to_win", "optimal"], games=games, seed=1, progress=False)


def time_tables(rules: ys.Rules) -> Timing:
    play(scaled_rules("yahtzee", 0), 100)
    return timed(lambda: play(rules, 1))


def time_matches(rules: ys.Rules, games: int) -> Timing:
    return timed(lambda: play(rules, games))


def run(scale: float) -> None:
    peer, rules = measured_peer(scale), scaled_rules("yatzy", scale)
    solve = in_fresh_process(time_solve, rules, 5)
    print_row("solve yatzy", "", solve)
    for aim, name in (("opponents", "against two opponents"), ("target", "for a target")):
        timing = in_fresh_process(time_advice, aim)
        ratio = timing.seconds / solve.seconds
        print_row(f"advice {name}, five open", f"{ratio:.2f}× solve", timing, Goal(ratio, most=1))

    games = scaled_games(2e5, scale)
    with fresh_process() as process:
        peer.print_exact("to_win's tables, yatzy", process.submit(time_tables, rules).result(), 15)
        [timing] = medians([process], time_matches, rules, games)
    rate = games / timing.seconds
    ratio = rate / peer.optimal_rate
    figure = f"{rate:,.0f}/s, {ratio:.1f}× peer's optimal"
    print_row(f"to_win against optimal, {games:,} matches", figure, timing, Goal(ratio, 3), 4)
