"""Pictures of results and frames. Each takes `ax=` and `title=`, and returns the axes."""

from yatzy_sim.plots.bonus import bonus_by_turn, bonus_rates
from yatzy_sim.plots.frames import bars, sweep_heat_map, sweep_lines
from yatzy_sim.plots.scores import (
    box_means,
    distributions,
    score_distribution,
    tails,
    upper_total,
    zero_rates,
)
from yatzy_sim.plots.style import bot_color

__all__ = [
    "bars",
    "bonus_by_turn",
    "bonus_rates",
    "bot_color",
    "box_means",
    "distributions",
    "score_distribution",
    "sweep_heat_map",
    "sweep_lines",
    "tails",
    "upper_total",
    "zero_rates",
]
