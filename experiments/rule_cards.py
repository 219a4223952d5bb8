"""Write the rule_card bot's rules as cards to print, with what each scores."""

from helpers.common import Run
from helpers.measurements import contest, optimum
from helpers.writing import basis, points, run_study

import yatzy_sim as ys

GAMES = ("yatzy", "yahtzee")


def study(run: Run) -> list[str]:
    paragraphs = [
        "What can I do at the table?",
        "The bot `rule_card` follows these cards to the letter, so their scores are measured.",
    ]
    for variant in GAMES:
        result = contest(variant, run).results["rule_card"]
        card = ys.bot("rule_card").describe(variant)
        title, _, rules = card.partition("\n")
        paragraphs += [
            f"### {title}",
            f"It averages **{points(result.mean)}** ({basis(result.games)}), where the best "
            f"possible is {points(optimum(variant))} (exact). "
            f"[The card alone, to print]({run.save_text(f'rule_card_{variant}', card)}).",
            rules,
        ]
    return paragraphs


if __name__ == "__main__":
    run_study(study, __doc__)
