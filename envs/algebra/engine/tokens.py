"""Split a typed expression into numbers, variables and operators."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from truegym.core.errors import BadInput
from truegym.core.text import clip
from truegym.envs.algebra.engine.nodes import Rational, narrow

MAX_CHARACTERS = 65_536
MAX_DIGITS = 100

NUMBER, VARIABLE, END = "number", "variable", "end"

# Each character is replaced by exactly one, so positions in error messages stay right.
_LOOKALIKES = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **str.maketrans("−–—‐‑×·⋅∙•∗÷∕⁄\u200b\ufeff", "-----******///  "),
}
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_TOKEN = re.compile(
    r"""(?P<scientific>[0-9.]{1,200}[eE][-+]?[0-9]+(?![0-9.]*[A-Za-z(]))
      | (?P<number>[0-9]*\.[0-9]+|[0-9]+\.?)
      | (?P<fraction>[¼-¾⅐-⅞])
      | (?P<letters>[A-Za-z]+)
      | (?P<superscript>⁻?[⁰¹²³⁴-⁹]+)
      | (?P<operator>\*\*|[-+*/^=()\[\]{}])
      | (?P<other>\S)""",
    re.VERBOSE,
)
# A problem's number, as in "2. x + x", which would otherwise be read as 2x + x.
_NUMBERING = re.compile(r"\s*([0-9]+\.)\s+\S")
_ANOTHER_POWER = re.compile(r"\s*(\^|\*\*|[⁻⁰¹²³⁴-⁹])")
_FUNCTION = re.compile(
    "sqrt|cbrt|sin|cos|tan|cot|sec|csc|log|exp|abs|^ln|^pi$|^mod$|^inf$|^nan$", re.IGNORECASE
)


@dataclass(slots=True)
class Token:
    """`kind` is `NUMBER`, `VARIABLE`, `END`, or the operator itself. Positions count from 1."""

    kind: str
    position: int
    text: str
    value: Rational = 0


def make_error(position: int, reason: str) -> BadInput:
    return BadInput(f"position {position}: {reason}")


def tokenize(text: str) -> Iterator[Token]:
    if len(text) > MAX_CHARACTERS:
        raise BadInput(f"the expression has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    if numbering := _NUMBERING.match(text):
        reason = f"{numbering[1]:.20} is ambiguous: leave out a problem's number, or a point with no decimals"
        raise make_error(numbering.start(1) + 1, reason)
    for found in _TOKEN.finditer(text.translate(_LOOKALIKES)):
        word, position = found[0], found.start() + 1
        match found.lastgroup:
            case "operator":
                yield Token("^" if word == "**" else word, position, word)
            case "number":
                yield _read_number(word, position)
            case "letters":
                if len(word) > 1:
                    _reject_name(word, position, is_called=found.string.startswith("(", found.end()))
                for offset, letter in enumerate(word):
                    yield Token(VARIABLE, position + offset, letter)
            case "fraction":
                yield _read_number(unicodedata.normalize("NFKC", word).replace("⁄", "/"), position)
            case "superscript":
                if _ANOTHER_POWER.match(found.string, found.end()):
                    reason = "a power of a superscript, as in x²^3, is ambiguous: use brackets"
                    raise make_error(position, reason)
                yield from (Token("^", position, word), _read_number(word.translate(_SUPERSCRIPTS), position))
            case "scientific":
                hint = "write a power of ten as 10^3, or put spaces around the sign"
                raise make_error(position, f"{clip(word, 30)!r} is ambiguous: {hint}")
            case _:
                hint = " (write decimals with a point, and thousands with no separator)" * (word == ",")
                raise make_error(position, f"{word!r} is unsupported{hint}")
    yield Token(END, len(text.rstrip()) + 1, "")


def _read_number(text: str, position: int) -> Token:
    # The point and a leading zero are not counted.
    if len(text) > MAX_DIGITS + 2:
        raise make_error(position, f"the number is too long; the limit is {MAX_DIGITS} digits")
    return Token(NUMBER, position, text, int(text) if text.isdigit() else narrow(Fraction(text)))


def _reject_name(word: str, position: int, is_called: bool) -> None:
    """Reject letters that look like a word or a function's name, and not like a product of variables."""
    if _FUNCTION.search(word) or (len(word) >= (3 if is_called else 5) and list(word) != sorted(word)):
        raise make_error(
            position,
            f"{clip(word, 30)!r} is unsupported: there are no functions or named constants, and a "
            "variable is one letter (for a product of variables, put * between them)",
        )
