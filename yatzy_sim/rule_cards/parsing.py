"""Parses the words of a line into clauses, by `grammar.lark`."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from yatzy_sim.errors import InputError
from yatzy_sim.rule_cards.words import Words

if TYPE_CHECKING:
    from lark import Lark, Token

_MAX_PARSES = 500


class Clause(NamedTuple):
    """A step, a condition or an ending. `kind` and the tokens' types are named in the grammar."""

    kind: str
    tokens: tuple[Token, ...]
    is_step: bool
    unless: bool = False

    def has(self, *types: str) -> bool:
        return any(token.type in types for token in self.tokens)

    def words(self, *types: str) -> Words:
        """The words of the tokens of these types, with commas as words."""
        text = "".join(token for token in self.tokens if token.type in types)
        return tuple(text.replace(", ", " , ").split())

    def number(self, type: str, default: int = 0) -> int:
        return int(self.words(type)[0]) if self.has(type) else default

    @property
    def negated(self) -> bool:
        return self.has("NOT", "NO", "WITHOUT") != self.unless

    def refusal(self, reason: str = "") -> InputError:
        said = "".join(self.tokens).strip(", ")
        if self.unless:
            said = f"unless {said}"
        message = f"no rule can say {said!r} here"
        return InputError(f"{message}. {reason}" if reason else message)


@functools.cache
def _parser() -> Lark:
    from lark import Lark

    def match_whole_words(terminal: Any) -> None:
        terminal.pattern.value = f"(?:{terminal.pattern.value}) ".replace(" ", ",? ")

    grammar = Path(__file__).with_name("grammar.lark").read_text("utf-8")
    return Lark(grammar, ambiguity="forest", edit_terminals=match_whole_words)


@functools.cache
def known_words() -> frozenset[str]:
    """The words that the grammar has."""
    patterns = " ".join(terminal.pattern.value for terminal in _parser().terminals)
    return frozenset(re.findall("[a-z]+", f"{patterns} {patterns.replace('s?', '')}"))


@functools.lru_cache(maxsize=2048)
def parses(words: Words) -> tuple[tuple[Clause, ...], ...]:
    """Every way to parse the words. Empty if there is none, or too many to go through."""
    from lark import UnexpectedInput

    try:
        forest = _parser().parse("".join(f"{word} " for word in words).replace(" , ", ", "))
    except UnexpectedInput:
        return ()
    found = list(itertools.islice(_derivations(forest), _MAX_PARSES + 1))
    return () if len(found) > _MAX_PARSES else tuple(_with_unless(parse) for _, parse in found)


def _derivations(node: Any) -> Iterator[tuple[tuple[Token, ...], tuple[Clause, ...]]]:
    """Each derivation of a node of Lark's parse forest: its loose tokens, and its clauses."""
    if node is None:
        yield (), ()
    elif hasattr(node, "token"):
        yield (node.token,), ()
    else:
        for packed in node.children:
            for left_tokens, left_clauses in _derivations(packed.left):
                for right_tokens, right_clauses in _derivations(packed.right):
                    tokens, clauses = left_tokens + right_tokens, left_clauses + right_clauses
                    if packed.rule.alias and not node.is_intermediate:
                        is_step = packed.rule.origin.name == "step"
                        yield (), (*clauses, Clause(str(packed.rule.alias), tokens, is_step))
                    else:
                        yield tokens, clauses


def _with_unless(clauses: tuple[Clause, ...]) -> tuple[Clause, ...]:
    """The word "unless" becomes a mark on the clause after it."""
    return tuple(
        clause._replace(unless=place > 0 and clauses[place - 1].kind == "unless")
        for place, clause in enumerate(clauses)
        if clause.kind != "unless"
    )
