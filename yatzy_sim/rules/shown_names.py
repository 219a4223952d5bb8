"""What people see a box called. Frames, files and bots always use its standard name."""

import re

# Each is also accepted wherever a box is named.
_OWN_NAMES = ("yahtzee", "yacht", "kniffel", "generala", "yams")
_YATZY_BOX = re.compile(r"(?<![^ .])yatzy$")


def shown_name(game: str, text: str) -> str:
    """A box, or a move that ends with one, with the yatzy box under the name of its `game`."""
    own = (word for word in re.findall("[a-z]+", game.lower()) if word in _OWN_NAMES)
    return _YATZY_BOX.sub(next(own, "yatzy"), text)


def box_words(game: str, box: str) -> str:
    """The box as it stands in a sentence."""
    return shown_name(game, box).replace("_", " ")
