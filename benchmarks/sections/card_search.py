"""`search_card` from nothing with its default budget, and the exact mean of what it finds."""

from cases import scaled_rules
from measuring import Goal, Timing, in_fresh_process, print_row, timed
from peer import measured_peer

import yatzy_sim as ys

PLAIN_CARD_IN_YACHT_DICE = 178.97  # the exact mean of its `rule_card`


def time_search(rules: ys.Rules, scale: float) -> tuple[Timing, float]:
    ys.search_card(rules.without(*rules.box_names[:-3]), budget=1, seed=0, progress=False)
    found, options = [], {} if scale == 1 else {"budget": 1}
    timing = timed(lambda: found.append(ys.search_card(rules, seed=1, progress=False, **options)))
    return timing, ys.evaluate(rules, found[0].bot, progress=False).mean.value


def run(scale: float) -> None:
    peer = measured_peer(scale)
    no_bonus = scaled_rules("yatzy", scale).replace(bonus_points=0, name="yatzy with no bonus")
    goals = {
        scaled_rules("yahtzee", scale): 242,
        scaled_rules("yacht_dice", scale): PLAIN_CARD_IN_YACHT_DICE + 3,
        no_bonus: ys.evaluate(no_bonus, "greedy", progress=False).mean.value,
    }
    for rules, least in goals.items():
        timing, mean = in_fresh_process(time_search, rules, scale)
        peer.print_exact(f"search_card, {rules.name}", timing, most=15)
        print_row("  the card's mean", f"{mean:.2f}", goal=Goal(mean, least))
