"""The adviser's buttons and fields. This is the only module that needs ipywidgets."""

import functools
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from yatzy_sim.errors import InputError
from yatzy_sim.rules.compiled import dice_of, title_of
from yatzy_sim.widget import markup
from yatzy_sim.widget.play_along import Moment, Option, PlayAlong


def _row(*children: Any) -> Any:
    """A row of controls that wraps, so that none leaves a narrow screen."""
    return widgets.Box(children, layout={"flex_flow": "row wrap", "align_items": "center"})


def _show(widget: Any, is_shown: object) -> None:
    widget.layout.display = None if is_shown else "none"


class Adviser(widgets.VBox):
    def __init__(self, play: PlayAlong) -> None:
        self._play, self._is_asking = play, False
        self._title = f"Adviser for {title_of(play.now.game.card.rules)}"
        # Every move's button shares these, since each widget costs messages to the browser.
        fits = widgets.Layout(width="auto", max_width="98%")
        self._looks = {"layout": fits, "style": widgets.ButtonStyle()}

        self._undo = self._button("Undo", play.undo)
        self._new_game = self._button("New game", self._ask)
        self._hide = widgets.Checkbox(
            description="Hide advice until I have moved", indent=False, layout={"width": "auto"}
        )
        self._hide.observe(lambda _: self._do(lambda: None), "value")
        self._question = _row(
            widgets.HTML("Clear this card and start again?"),
            self._button("Clear the card", play.new_game, button_style="danger"),
            self._button("Go on with this game", lambda: None),
        )
        self._typed = widgets.Text(
            placeholder="or type, then Enter", continuous_update=False, layout={"width": "12em"}
        )
        self._typed.observe(self._on_typed, "value")
        all_faces = dice_of(play.now.game.card.rules).all_faces
        faces = [self._button(str(x), functools.partial(play.add_die, x)) for x in all_faces]
        self._entry = _row(*faces, self._typed)
        self._card = widgets.HTML(layout={"flex": "0 0 205px", "margin": "2px 16px 8px 2px"})
        self._status, self._note, self._ending = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self._holds, self._boxes = _row(), _row()
        self._boxes.layout.margin = "8px 0"
        playing = [self._status, self._entry, self._note, self._holds, self._boxes]
        table = _row(self._card, widgets.VBox(playing, layout={"flex": "1 1 220px"}))
        # Where the two do not fit side by side, the dice come first.
        table.layout.flex_flow, table.layout.align_items = "row wrap-reverse", "flex-end"
        heading = widgets.HTML(markup.STYLE + markup.paragraph(self._title))
        bar = _row(self._undo, self._new_game, self._hide)
        super().__init__([heading, bar, self._question, table, self._ending])
        for name in ("ys-adviser", "tex2jax_ignore", "mathjax_ignore"):
            self.add_class(name)
        self._refresh()

    def __repr__(self) -> str:
        return f"{self._title}. Its controls appear in a running Jupyter notebook."

    def _button(self, text: str, action: Callable[[], None], **more: Any) -> Any:
        button = widgets.Button(description=text, **self._looks, **more)
        button.on_click(lambda _: self._do(action))
        return button

    def _do(self, action: Callable[[], None]) -> None:
        self._is_asking = False
        try:
            action()
        except InputError as error:
            self._refresh(f"Try again: {error}.")
        else:
            self._refresh()
        if self._play.dice_to_throw:
            self._typed.focus()  # so that the next roll can be typed at once

    def _ask(self) -> None:
        self._is_asking = True

    def _on_typed(self, change: Any) -> None:
        if change.new:
            self._typed.value = ""
            self._do(functools.partial(self._play.enter, change.new))

    def _move(self, offered_at: Moment, option: Option) -> None:
        if offered_at is self._play.now:  # the second click of a double click comes too late
            self._play.play(option)

    def _refresh(self, problem: str = "") -> None:
        play, now = self._play, self._play.now
        options, is_advised = play.options(), not self._hide.value
        self._undo.disabled, self._new_game.disabled = not play.can_undo, not play.has_begun
        _show(self._question, self._is_asking)
        _show(self._entry, play.dice_to_throw)
        self._card.value = markup.card_html(now.game.card)
        self._status.value = markup.status_html(play)
        note = markup.paragraph(problem, "ys-problem")
        if not options:
            note += markup.paragraph(now.verdict)
        elif is_advised:
            note += markup.advice_html(options[0])
        self._note.value = note
        self._offer(options, is_advised)
        self._ending.value = markup.ending_html(play) if now.game.over else ""

    def _offer(self, options: list[Option], is_advised: bool) -> None:
        holds = [option for option in options if not isinstance(option.choice, str)]
        boxes = [option for option in options if isinstance(option.choice, str)]
        if not is_advised:  # the order must not give the advice away
            holds.sort(key=lambda option: (len(option.choice), option.choice))
            boxes.sort(key=lambda option: self._play.now.game.card.open.index(option.choice))
        for row, offered in ((self._holds, holds), (self._boxes, boxes)):
            old, row.children = row.children, [self._move_button(x, is_advised) for x in offered]
            for button in old:
                button.close()

    def _move_button(self, option: Option, is_advised: bool) -> Any:
        text = option.words + f" · −{option.loss:.2f}" * (is_advised and option.loss > 0)
        action = functools.partial(self._move, self._play.now, option)
        style = "primary" if is_advised and not option.loss else ""
        return self._button(text, action, button_style=style, _dom_classes=["ys-move"])
