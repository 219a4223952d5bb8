"""What the `odds` command prints."""

from yatzy_sim.cli.outputs import show
from yatzy_sim.rules import variant
from yatzy_sim.rules.shown_names import shown_name
from yatzy_sim.study.odds import checked_throws, odds
from yatzy_sim.support.display import table_text


def show_odds(rules: str, kept: str, rolls: int | None, json: bool) -> None:
    chosen = variant(rules)
    faces, rolls = checked_throws(chosen, kept, rolls)
    frame = odds(chosen, faces, rolls)
    heading = f"{chosen.title}: {chosen.compiled.dice.text(faces)} kept, rolls to come: {rolls}"
    table = frame.rename(index=lambda box: shown_name(chosen.name, box))
    table = table.assign(
        chance=table["chance"].map("{:.3%}".format), mean=table["mean"].map("{:.2f}".format)
    )
    rows = frame.reset_index().to_dict("records")
    data = {"rules": chosen.name, "kept": faces, "rolls": rolls, "table": rows}
    show(json, f"{heading}\n{table_text(table.reset_index())}", data)
