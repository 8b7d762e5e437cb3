"""Encode an expression as numbers for planners: one row per node, in reading order."""

import struct
import zlib
from math import copysign, log

import numpy as np
from numpy.typing import NDArray

from truegym.envs.algebra.engine.nodes import (
    Binary,
    Equation,
    Negation,
    Node,
    Power,
    Product,
    Quotient,
    Sum,
    Term,
)
from truegym.envs.algebra.engine.rules import MAX_NODES

_ROW = struct.Struct("4f")
_NODE_TYPES = (Term, Sum, Negation, Product, Quotient, Power, Equation)
_KINDS = {kind: code / 8 for code, kind in enumerate(_NODE_TYPES, 1)}


def to_features(root: Node) -> NDArray[np.float32]:
    """An array of shape (MAX_NODES, 4) with values in [-1, 1]. Rows after the last node are 0.

    A term's row is its kind, coefficient, degree and a code that like terms share. An operator's is its
    kind, the sizes of its two operands and, for `+`, the number of terms in a bracket that follows.
    """
    padded = bytearray(_get_rows(root).ljust(MAX_NODES * _ROW.size, b"\0"))
    return np.frombuffer(padded, dtype=np.float32).reshape(MAX_NODES, 4)


def _squash(size: int) -> float:
    return 1 - 1 / (1 + log(1 + size))


def _encode_operator(kind: type[Node], left: int, right: int, bracketed: int = 0) -> bytes:
    return _ROW.pack(_KINDS[kind], _squash(left), _squash(right), _squash(bracketed))


_PLAIN_PLUS = _encode_operator(Sum, 1, 1)


def _get_rows(node: Node) -> bytes:
    if node.features is None:
        node.features = _encode(node)
    return node.features


def _encode(node: Node) -> bytes:
    if type(node) is Sum:
        return _encode_sum(node)
    if type(node) is Negation:
        return _encode_operator(Negation, 0, node.operand.size) + _get_rows(node.operand)
    if isinstance(node, Binary):
        operator = _encode_operator(type(node), node.left.size, node.right.size)
        return _get_rows(node.left) + operator + _get_rows(node.right)
    assert type(node) is Term
    top, bottom = node.coefficient.numerator, node.coefficient.denominator
    magnitude = log(abs(top) + bottom) - log(bottom)
    coefficient = copysign(magnitude / (1 + magnitude), -1 if top < 0 else 1)
    degree = _squash(sum(exponent for _, exponent in node.powers))
    monomial_code = zlib.crc32(repr(node.powers).encode()) / 2**31 - 1 if node.powers else 0
    return _ROW.pack(_KINDS[Term], coefficient, degree, monomial_code)


def _encode_sum(whole: Sum) -> bytes:
    terms, ends = whole.terms, dict(whole.brackets)
    parts = [_get_rows(terms[0])]
    for index in range(1, len(terms)):
        left, right, bracketed = terms[index - 1].size, terms[index].size, ends.get(index, index) - index
        is_plain = left + right + bracketed == 2
        parts.append(_PLAIN_PLUS if is_plain else _encode_operator(Sum, left, right, bracketed))
        parts.append(_get_rows(terms[index]))
    return b"".join(parts)
