"""Splits what people type into numbers, variables and operators."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from truegym.core.errors import BadInput
from truegym.core.text import clip
from truegym.envs.algebra.engine.nodes import Rational, exact

MAX_CHARACTERS = 65_536
MAX_DIGITS = 100

NUMBER, VARIABLE, END = "number", "variable", "end"

# One character for one, so that positions hold.
_LOOKALIKES = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **str.maketrans("−–—‐‑×·⋅∙•∗÷∕⁄\u200b\ufeff", "-----******///  "),
}
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_PIECE = re.compile(
    r"""(?P<scientific>[0-9.]{1,200}[eE][-+]?[0-9]+(?![0-9.]*[A-Za-z(]))
      | (?P<number>[0-9]*\.[0-9]+|[0-9]+\.?)
      | (?P<fraction>[¼-¾⅐-⅞])
      | (?P<letters>[A-Za-z]+)
      | (?P<superscript>⁻?[⁰¹²³⁴-⁹]+)
      | (?P<operator>\*\*|[-+*/^=()\[\]{}])
      | (?P<other>\S)""",
    re.VERBOSE,
)
# As in "2. x + x", which would otherwise read as 2x + x.
_NUMBERING = re.compile(r"\s*([0-9]+\.)\s+\S")
_ANOTHER_POWER = re.compile(r"\s*(\^|\*\*|[⁻⁰¹²³⁴-⁹])")
_FUNCTION = re.compile(
    "sqrt|cbrt|sin|cos|tan|cot|sec|csc|log|exp|abs|^ln|^pi$|^mod$|^inf$|^nan$", re.IGNORECASE
)


class Token(NamedTuple):
    """`kind` is an operator itself, or one of the three names above. Positions count from 1."""

    kind: str
    position: int
    text: str
    value: Rational = 0


def refusal(position: int, reason: str) -> BadInput:
    return BadInput(f"position {position}: {reason}")


def tokens(text: str) -> Iterator[Token]:
    if len(text) > MAX_CHARACTERS:
        raise BadInput(f"the expression has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    if numbering := _NUMBERING.match(text):
        reason = f"{numbering[1]:.20} is ambiguous: leave out a problem's number, or a point with no decimals"
        raise refusal(numbering.start(1) + 1, reason)
    for match in _PIECE.finditer(text.translate(_LOOKALIKES)):
        yield from _READERS[match.lastgroup or "other"](match)
    yield Token(END, len(text.rstrip()) + 1, "")


def _number(text: str, position: int) -> Token:
    # The point and a leading zero are not counted.
    if len(text) > MAX_DIGITS + 2:
        raise refusal(position, f"the number is too long; the limit is {MAX_DIGITS} digits")
    return Token(NUMBER, position, text, int(text) if text.isdigit() else exact(Fraction(text)))


def _fraction(match: re.Match[str]) -> list[Token]:
    return [_number(unicodedata.normalize("NFKC", match[0]).replace("⁄", "/"), match.start() + 1)]


def _letters(match: re.Match[str]) -> Iterator[Token]:
    word, position = match[0], match.start() + 1
    if len(word) > 1:
        shortest_word = 3 if match.string.startswith("(", match.end()) else 5
        if _FUNCTION.search(word) or (len(word) >= shortest_word and list(word) != sorted(word)):
            raise refusal(
                position,
                f"{clip(word, 30)!r} is unsupported: there are no functions or named constants, and a "
                "variable is one letter (for a product of variables, put * between them)",
            )
    return (Token(VARIABLE, position + offset, letter) for offset, letter in enumerate(word))


def _superscript(match: re.Match[str]) -> list[Token]:
    position = match.start() + 1
    if _ANOTHER_POWER.match(match.string, match.end()):
        raise refusal(position, "a power of a superscript, as in x²^3, is ambiguous: use brackets")
    return [Token("^", position, match[0]), _number(match[0].translate(_SUPERSCRIPTS), position)]


def _operator(match: re.Match[str]) -> list[Token]:
    return [Token("^" if match[0] == "**" else match[0], match.start() + 1, match[0])]


def _scientific(match: re.Match[str]) -> list[Token]:
    raise refusal(
        match.start() + 1,
        f"{clip(match[0], 30)!r} is ambiguous: write a power of ten as 10^3, or put spaces around the sign",
    )


def _other(match: re.Match[str]) -> list[Token]:
    hint = " (write decimals with a point, and thousands with no separator)" if match[0] == "," else ""
    raise refusal(match.start() + 1, f"{match[0]!r} is unsupported{hint}")


_READERS: dict[str, Callable[[re.Match[str]], Iterator[Token] | list[Token]]] = {
    "scientific": _scientific,
    "number": lambda match: [_number(match[0], match.start() + 1)],
    "fraction": _fraction,
    "letters": _letters,
    "superscript": _superscript,
    "operator": _operator,
    "other": _other,
}
