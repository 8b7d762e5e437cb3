"""What an unquoted scalar means to each tool. Dates, infinities and NaN stay text, as in JSON."""

import math
import re
from collections.abc import Callable
from functools import lru_cache

import yaml

Scalar = str | int | float | bool | None
Dialect = Callable[[str], Scalar]


def _vary_case(**words: Scalar) -> dict[str, Scalar]:
    return {form: value for word, value in words.items() for form in (word, word.title(), word.upper())}


_CORE_WORDS = {"": None, "~": None} | _vary_case(null=None, true=True, false=False)
_PYYAML_WORDS = _CORE_WORDS | _vary_case(yes=True, on=True, no=False, off=False)
_KUBECTL_WORDS = _PYYAML_WORDS | _vary_case(y=True, n=False)

_INTEGER = re.compile(r"[-+]?(0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+|[1-9][0-9]*|(?P<octal>0[0-7]*))")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_MAX_NUMBER_LENGTH = 64
_NUMBER_TAGS = ("tag:yaml.org,2002:int", "tag:yaml.org,2002:float")


def _fit_number(number: int | float, text: str) -> Scalar:
    if not math.isfinite(number):
        return text
    return number if abs(number) < 2**63 else float(number)


def _read_go_number(text: str) -> Scalar:
    digits = text if text[0] == "_" else text.replace("_", "")
    if integer := _INTEGER.fullmatch(digits):
        return _fit_number(int(digits, 8 if integer["octal"] else 0), text)
    return _fit_number(float(digits), text) if _FLOAT.fullmatch(digits) else text


def _read_pyyaml_number(text: str) -> Scalar:
    resolvers = yaml.SafeLoader.yaml_implicit_resolvers.get(text[0], ())
    if not any(tag in _NUMBER_TAGS and pattern.match(text) for tag, pattern in resolvers):
        return text
    try:
        # The C parser does not accept a subclass of str.
        return _fit_number(yaml.load(str(text), yaml.CSafeLoader), text)
    except ValueError:  # `0x_` looks like a number but has no digits
        return text


def _make_dialect(words: dict[str, Scalar], read_number: Dialect) -> Dialect:
    @lru_cache(maxsize=8192)
    def read_short(text: str) -> Scalar:
        return words[text] if text in words else read_number(text)

    return lambda text: read_short(text) if len(text) <= _MAX_NUMBER_LENGTH else text


CORE = _make_dialect(_CORE_WORDS, _read_go_number)
"""Compose and GitHub: `on`, `no` and `22:22` are text, `1e-4` is a number."""
KUBECTL = _make_dialect(_KUBECTL_WORDS, _read_go_number)
"""Like CORE, except that `on`, `no`, `y` and similar words are booleans."""
PYYAML = _make_dialect(_PYYAML_WORDS, _read_pyyaml_number)
"""YAML 1.1: `on` is a boolean, `22:22` is 1342, and `1e-4` is text."""

MAY_BE_TYPED = frozenset("0123456789+-.~nNtTfFyYoO") | {""}
"""A scalar that starts with any other character is text in every dialect."""
