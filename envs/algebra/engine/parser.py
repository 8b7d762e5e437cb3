"""Parse an expression or an equation, with the operator precedence that schools teach."""

from collections.abc import Sequence
from typing import Generic, Protocol, TypeVar

from truegym.core.errors import BadInput
from truegym.envs.algebra.engine.limits import Builder, check_size
from truegym.envs.algebra.engine.nodes import Node, Rational
from truegym.envs.algebra.engine.table import Table
from truegym.envs.algebra.engine.tokens import END, NUMBER, VARIABLE, Token, make_error, tokenize

MAX_DEPTH = 64

_CLOSING = {"(": ")", "[": "]", "{": "}"}
_STARTS_FACTOR = frozenset({NUMBER, VARIABLE, *_CLOSING})


def parse(table: Table, text: str) -> Node:
    """Parse `text` into a node of `table`. Raises `BadInput` with the position of any error."""
    return Parser(Builder(table), text).parse_all().node


class _Measured(Protocol):
    @property
    def size(self) -> int: ...
    @property
    def text(self) -> str: ...


class _Part(Protocol):
    @property
    def node(self) -> _Measured: ...


PartT = TypeVar("PartT", bound=_Part)


class Builds(Protocol[PartT]):
    """What makes an engine's expressions from their parts. `at` is the position that an error names."""

    def make_number(self, value: Rational, at: int) -> PartT: ...
    def make_variable(self, name: str) -> PartT: ...
    def make_negative(self, operand: PartT, at: int) -> PartT: ...
    def make_sum(self, parts: Sequence[PartT], at: int) -> PartT: ...
    def make_product(self, left: PartT, right: PartT, at: int) -> PartT: ...
    def make_quotient(self, left: PartT, right: PartT, at: int) -> PartT: ...
    def make_power(self, base: PartT, exponent: PartT, at: int) -> PartT: ...
    def make_equation(self, left: PartT, right: PartT, at: int) -> PartT: ...


class Parser(Generic[PartT]):
    """A recursive descent parser. Every minus, even between two terms, negates the factor after it."""

    def __init__(self, builder: Builds[PartT], text: str) -> None:
        self._builder = builder
        self._tokens = tokenize(text)
        self._last = self._next = next(self._tokens)
        self._depth = 0

    def parse_all(self) -> PartT:
        if self._next.kind == END:
            raise BadInput("the expression is empty")
        result = self._parse_sum()
        if self._next.kind == "=":
            at = self._take().position
            result = self._builder.make_equation(result, self._parse_sum(), at)
        if self._next.kind != END:
            raise make_error(self._next.position, f"unexpected {self._next.text!r}")
        return result

    def _take(self) -> Token:
        self._last, self._next = self._next, next(self._tokens, self._next)
        return self._last

    def _take_signs(self) -> list[int]:
        minuses: list[int] = []
        while self._next.kind in ("+", "-"):
            sign = self._take()
            if sign.kind == "-":
                minuses.append(sign.position)
                self._check_depth(len(minuses), sign.position)
        return minuses

    def _check_depth(self, extra: int, at: int) -> None:
        if self._depth + extra > MAX_DEPTH:
            raise make_error(at, f"the expression is nested too deeply; the limit is {MAX_DEPTH} levels")

    def _parse_sum(self) -> PartT:
        at = self._next.position
        parts = [self._parse_product()]
        size = parts[0].node.size
        while self._next.kind in ("+", "-"):
            position = self._next.position
            parts.append(self._parse_product())
            size += parts[-1].node.size + 1
            check_size(size, position)
        return self._builder.make_sum(parts, at) if len(parts) > 1 else parts[0]

    def _parse_product(self) -> PartT:
        result = self._parse_juxtaposed()
        while self._next.kind in ("*", "/"):
            operator = self._take()
            if operator.kind == "*":
                result = self._builder.make_product(result, self._parse_juxtaposed(), operator.position)
                continue
            divisor = self._parse_signed_power()
            if self._next.kind in _STARTS_FACTOR:
                raise make_error(
                    operator.position,
                    "a division such as 1/2x is ambiguous: write (1/2)x or x/2, or use brackets",
                )
            result = self._builder.make_quotient(result, divisor, operator.position)
        return result

    def _parse_juxtaposed(self) -> PartT:
        result = self._parse_signed_power()
        while self._next.kind in _STARTS_FACTOR:
            at = self._next.position
            if self._next.kind == NUMBER and self._last.kind in (NUMBER, VARIABLE):
                pair = f"{self._last.text:.20} before {self._next.text:.20}"
                raise make_error(at, f"{pair} is ambiguous: put *, ^ or + between them")
            is_unit = result.node.text == "1" and self._next.kind == VARIABLE
            factor = self._parse_power()
            result = factor if is_unit else self._builder.make_product(result, factor, at)
        return result

    def _parse_signed_power(self) -> PartT:
        signs = self._take_signs()
        result = self._parse_power()
        for position in reversed(signs):
            result = self._builder.make_negative(result, position)
        return result

    def _parse_power(self) -> PartT:
        self._check_depth(0, self._next.position)
        self._depth += 1
        result = self._parse_atom()
        if self._next.kind == "^":
            at = self._take().position
            result = self._builder.make_power(result, self._parse_signed_power(), at)
        self._depth -= 1
        return result

    def _parse_atom(self) -> PartT:
        token = self._take()
        if token.kind == NUMBER:
            return self._builder.make_number(token.value, token.position)
        if token.kind == VARIABLE:
            return self._builder.make_variable(token.text)
        if token.kind not in _CLOSING:
            found = "the end" if token.kind == END else repr(token.text)
            raise make_error(token.position, f"expected a number, a variable or a bracket, but found {found}")
        result = self._parse_sum()
        if self._take().kind != _CLOSING[token.kind]:
            raise make_error(token.position, f"this {token.kind!r} has no matching {_CLOSING[token.kind]!r}")
        return result
