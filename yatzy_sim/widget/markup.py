"""The adviser's HTML. Its colours are Jupyter's own, so that it follows a dark theme."""

import html

from yatzy_sim.dice import Dice
from yatzy_sim.rules import Card
from yatzy_sim.rules.card import bonuses_of
from yatzy_sim.rules.compiled import dice_of, tables_of
from yatzy_sim.rules.shown_names import box_words
from yatzy_sim.study.one_game.writing import game_text, rolls_left_words
from yatzy_sim.widget.play_along import Option, PlayAlong

STYLE = """<style>
.ys-adviser .widget-html-content { line-height: 1.5; min-width: 0; overflow-wrap: anywhere; }
.ys-adviser p { margin: 0 0 4px; }
.ys-adviser table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
.ys-adviser th, .ys-adviser td { padding: 1px 6px; text-align: right; vertical-align: top; }
.ys-adviser tr { border-bottom: 1px solid var(--jp-border-color2, #8884); }
.ys-adviser .ys-card { width: 100%; }
.ys-adviser .ys-card th { text-align: left; font-weight: inherit; }
.ys-adviser .ys-card td { white-space: nowrap; }
.ys-adviser .ys-sum { font-weight: bold; background: var(--jp-layout-color2, #8882); }
.ys-adviser .ys-faint { opacity: 0.75; }
.ys-adviser .ys-problem { border-left: 3px solid var(--jp-error-color1, red); padding-left: 6px; }
.ys-adviser .ys-die { display: inline-block; width: 30px; margin: 2px 4px 4px 0; font-size: 18px;
  line-height: 30px; text-align: center; border: 1px solid; border-radius: 6px; }
.ys-adviser .ys-die.ys-faint { border-style: dashed; }
.ys-adviser .ys-move { height: auto; min-height: 28px; line-height: 1.3; padding: 3px 5px;
  flex: 1 1 auto; white-space: normal; font-size: 12px; }
.ys-adviser .ys-review { overflow-x: auto; container-type: inline-size; }
@container (max-width: 380px) { .ys-adviser .ys-review table { font-size: 11px; } }
.ys-adviser .ys-review table { margin: 4px 0 12px; overflow-wrap: normal; }
.ys-adviser .ys-review th, .ys-adviser .ys-review td { padding: 1px 3px; }
.ys-adviser pre { margin: 0 0 12px; padding: 6px; line-height: 1.4; white-space: pre-wrap;
  word-break: normal; user-select: all; background: var(--jp-layout-color2, #8882); }
</style>"""


def paragraph(text: str, kind: str = "") -> str:
    return f'<p class="{kind}">{html.escape(text)}</p>' if text else ""


def card_html(card: Card) -> str:
    rules, tables = card.rules, tables_of(card.rules)

    def row(name: str, value: object, kind: str = "") -> str:
        return f'<tr class="{kind}"><th>{html.escape(name)}</th><td>{value}</td></tr>'

    rows = [row(box_words(rules.name, box), card.points.get(box, "")) for box in rules.box_names]
    bonus, extra = bonuses_of(card)
    upper = [row("upper subtotal", card.upper_total, "ys-sum")] * bool(rules.upper_boxes)
    if tables.bonus_points:
        upper.append(row(f"bonus at {tables.threshold}", bonus or _bonus_outlook(card), "ys-sum"))
    rows[len(rules.upper_boxes) : len(rules.upper_boxes)] = upper
    rows += [row("extra bonus", extra, "ys-sum")] * bool(rules.extra_bonus)
    rows.append(row("total", card.total, "ys-sum"))
    rows += [row("saved rolls", card.saved_rolls)] * bool(tables.most_saved)
    return f'<table class="ys-card">{"".join(rows)}</table>'


def _bonus_outlook(card: Card) -> str:
    """For a card that has not won its upper bonus."""
    rules, tables = card.rules, tables_of(card.rules)
    most = tables.points[:, dice_of(rules).possible].max(axis=(0, 1))
    to_come = sum(most[place] for place, box in enumerate(rules.upper_boxes) if box in card.open)
    missing = tables.threshold - card.upper_total
    return f"{missing} to go" if missing <= to_come else "out of reach"


def _dice_html(dice: Dice, unknown: int = 0) -> str:
    shown = [f'<span class="ys-die">{face}</span>' for face in dice]
    shown += ['<span class="ys-die ys-faint">?</span>'] * unknown
    return f"<div>{''.join(shown)}</div>"


def status_html(play: PlayAlong) -> str:
    """Where the game stands, and what the player does next."""
    game, thrown, _ = play.now
    if game.over:
        return f"<p><b>Final score: {game.card.total}.</b> The game and its review are below.</p>"
    turn = f"<b>Turn {len(game.card.points) + 1} of {len(game.card.rules.box_names)}</b>"
    if game.has_dice:
        at = game.turn
        facts = rolls_left_words(at.rolls_left)
        facts += ", served" * (at.served and tables_of(at.card.rules).pays_served)
        return f"<p>{turn}, {facts}. Click the move that you make.</p>{_dice_html(at.dice)}"
    count = play.dice_to_throw
    prompt = f"Throw {count} dice, and enter them." if count > 1 else "Throw 1 die, and enter it."
    return f"<p>{turn}. {prompt}</p>" + _dice_html((*game.kept, *thrown), count - len(thrown))


def advice_html(best: Option) -> str:
    return (
        f"<p><b>Best: {html.escape(best.words)}.</b> Expected total: {best.expected:.2f}.</p>"
        + paragraph("The other moves show the points that they lose.", "ys-faint")
    )


def record_html(play: PlayAlong) -> str:
    """The game's text and where it is saved, and at the end its review."""
    if not play.has_begun:
        return ""
    game = play.now.game
    where = "It is not saved. Copy it to keep it, or give the adviser a file=."
    if play.file:
        where = f"It is saved in {play.file.name}. After a restart, run the cell again to go on."
    record = f"<p><b>Your game as text.</b> {html.escape(where)}</p>"
    record += f"<pre>{html.escape(game_text(game))}</pre>"
    if game.over:
        record += f'<div class="ys-review">{play.review()._repr_html_()}</div>'
    return record
