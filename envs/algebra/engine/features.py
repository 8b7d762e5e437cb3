"""An expression as numbers: a row for each node, in the order that actions number them."""

import struct
import zlib
from math import copysign, log

import numpy as np
from numpy.typing import NDArray

from truegym.envs.algebra.engine.nodes import Binary, Negation, Node, Power, Product, Quotient, Term
from truegym.envs.algebra.engine.rules import MAX_NODES
from truegym.envs.algebra.engine.sums import Equation, Sum

_ROW = struct.Struct("4f")
_KINDS = {
    kind: (1 + code) / 8
    for code, kind in enumerate((Term, Sum, Negation, Product, Quotient, Power, Equation))
}


def features(root: Node) -> NDArray[np.float32]:
    """Shape (MAX_NODES, 4), within [-1, 1], and 0 past the last node.

    A term's row is its kind, coefficient, degree and a code that like terms share. An operator's is its
    kind, the sizes of its two operands and, for `+`, how many terms a bracket opening after it holds.
    """
    padded = bytearray(_rows(root).ljust(MAX_NODES * _ROW.size, b"\0"))
    return np.frombuffer(padded, dtype=np.float32).reshape(MAX_NODES, 4)


def _squashed(size: int) -> float:
    return 1 - 1 / (1 + log(1 + size))


def _operator(kind: type[Node], left: int, right: int, bracketed: int = 0) -> bytes:
    return _ROW.pack(_KINDS[kind], _squashed(left), _squashed(right), _squashed(bracketed))


_PLAIN_PLUS = _operator(Sum, 1, 1)


def _rows(node: Node) -> bytes:
    if node.features is None:
        node.features = _encode(node)
    return node.features


def _encode(node: Node) -> bytes:
    if type(node) is Sum:
        return _encode_sum(node)
    if type(node) is Negation:
        return _operator(Negation, 0, node.operand.size) + _rows(node.operand)
    if isinstance(node, Binary):
        return _rows(node.left) + _operator(type(node), node.left.size, node.right.size) + _rows(node.right)
    assert type(node) is Term
    top, bottom = node.coefficient.numerator, node.coefficient.denominator
    magnitude = log(abs(top) + bottom) - log(bottom)
    coefficient = copysign(magnitude / (1 + magnitude), -1 if top < 0 else 1)
    degree = _squashed(sum(exponent for _, exponent in node.powers))
    likeness = zlib.crc32(repr(node.powers).encode()) / 2**31 - 1 if node.powers else 0
    return _ROW.pack(_KINDS[Term], coefficient, degree, likeness)


def _encode_sum(whole: Sum) -> bytes:
    terms, ends = whole.terms, dict(whole.brackets)
    parts = [_rows(terms[0])]
    for index in range(1, len(terms)):
        left, right, bracketed = terms[index - 1].size, terms[index].size, ends.get(index, index) - index
        parts.append(_PLAIN_PLUS if left + right + bracketed == 2 else _operator(Sum, left, right, bracketed))
        parts.append(_rows(terms[index]))
    return b"".join(parts)
