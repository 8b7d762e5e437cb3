"""Reads an expression or an equation by school rules."""

from truegym.core.errors import BadInput
from truegym.envs.algebra.engine.limits import Builder, Piece, check_size
from truegym.envs.algebra.engine.nodes import Node
from truegym.envs.algebra.engine.table import Table
from truegym.envs.algebra.engine.tokens import END, NUMBER, VARIABLE, Token, refusal, tokens

MAX_DEPTH = 64

_CLOSING = {"(": ")", "[": "]", "{": "}"}
_STARTS_FACTOR = frozenset({NUMBER, VARIABLE, *_CLOSING})


def parse(table: Table, text: str) -> Node:
    """The node that `text` spells, or `BadInput` with the position of what is wrong."""
    return _Parser(table, text).whole()


class _Parser:
    """Recursive descent. A minus belongs to the factor after it, whether or not a term comes before it."""

    def __init__(self, table: Table, text: str) -> None:
        self._build = Builder(table)
        self._tokens = tokens(text)
        self._last = self._next = next(self._tokens)
        self._depth = 0

    def whole(self) -> Node:
        if self._next.kind == END:
            raise BadInput("the expression is empty")
        piece = self._sum()
        if self._next.kind == "=":
            at = self._take().position
            piece = self._build.equation(piece, self._sum(), at)
        if self._next.kind != END:
            raise refusal(self._next.position, f"unexpected {self._next.text!r}")
        return piece.node

    def _take(self) -> Token:
        self._last, self._next = self._next, next(self._tokens, self._next)
        return self._last

    def _signs(self) -> list[int]:
        minuses: list[int] = []
        while self._next.kind in ("+", "-"):
            sign = self._take()
            if sign.kind == "-":
                minuses.append(sign.position)
                self._check_depth(len(minuses), sign.position)
        return minuses

    def _check_depth(self, extra: int, at: int) -> None:
        if self._depth + extra > MAX_DEPTH:
            raise refusal(at, f"the expression is nested too deeply; the limit is {MAX_DEPTH} levels")

    def _sum(self) -> Piece:
        at = self._next.position
        parts = [self._product()]
        size = parts[0].node.size
        while self._next.kind in ("+", "-"):
            position = self._next.position
            parts.append(self._product())
            size += parts[-1].node.size + 1
            check_size(size, position)
        return self._build.sum(parts, at) if len(parts) > 1 else parts[0]

    def _product(self) -> Piece:
        piece = self._juxtaposed()
        while self._next.kind in ("*", "/"):
            operator = self._take()
            if operator.kind == "*":
                piece = self._build.product(piece, self._juxtaposed(), operator.position)
                continue
            divisor = self._signed_power()
            if self._next.kind in _STARTS_FACTOR:
                raise refusal(
                    operator.position,
                    "a division such as 1/2x is ambiguous: write (1/2)x or x/2, or use brackets",
                )
            piece = self._build.quotient(piece, divisor, operator.position)
        return piece

    def _juxtaposed(self) -> Piece:
        piece = self._signed_power()
        while self._next.kind in _STARTS_FACTOR:
            at = self._next.position
            if self._next.kind == NUMBER and self._last.kind in (NUMBER, VARIABLE):
                pair = f"{self._last.text:.20} before {self._next.text:.20}"
                raise refusal(at, f"{pair} is ambiguous: put *, ^ or + between them")
            is_unit = piece.node.text == "1" and self._next.kind == VARIABLE
            factor = self._power()
            piece = factor if is_unit else self._build.product(piece, factor, at)
        return piece

    def _signed_power(self) -> Piece:
        signs = self._signs()
        piece = self._power()
        for position in reversed(signs):
            piece = self._build.negative(piece, position)
        return piece

    def _power(self) -> Piece:
        self._check_depth(0, self._next.position)
        self._depth += 1
        piece = self._atom()
        if self._next.kind == "^":
            at = self._take().position
            piece = self._build.power(piece, self._signed_power(), at)
        self._depth -= 1
        return piece

    def _atom(self) -> Piece:
        token = self._take()
        if token.kind == NUMBER:
            return self._build.number(token.value, token.position)
        if token.kind == VARIABLE:
            return self._build.variable(token.text)
        if token.kind not in _CLOSING:
            found = "the end" if token.kind == END else repr(token.text)
            raise refusal(token.position, f"expected a number, a variable or a bracket, but found {found}")
        piece = self._sum()
        if self._take().kind != _CLOSING[token.kind]:
            raise refusal(token.position, f"this {token.kind!r} has no matching {_CLOSING[token.kind]!r}")
        return piece
