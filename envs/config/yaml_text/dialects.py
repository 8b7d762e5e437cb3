"""What an unquoted scalar means to each tool. Dates, infinities and NaN stay text: JSON has none."""

import math
import re
from collections.abc import Callable
from functools import lru_cache

import yaml

Scalar = str | int | float | bool | None
Dialect = Callable[[str], Scalar]


def _cased(word: str, value: Scalar) -> dict[str, Scalar]:
    return dict.fromkeys((word, word.title(), word.upper()), value)


_CORE_WORDS = {"": None, "~": None} | _cased("null", None) | _cased("true", True) | _cased("false", False)
_SWITCHES = _cased("yes", True) | _cased("on", True) | _cased("no", False) | _cased("off", False)
_KUBECTL_WORDS = _CORE_WORDS | _SWITCHES | _cased("y", True) | _cased("n", False)
_PYYAML_WORDS = _CORE_WORDS | _SWITCHES

_INTEGER = re.compile(r"[-+]?(0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+|[1-9][0-9]*|(?P<octal>0[0-7]*))")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_LONGEST_NUMBER = 64
_NUMBER_TAGS = ("tag:yaml.org,2002:int", "tag:yaml.org,2002:float")


def _in_range(number: int | float, text: str) -> Scalar:
    if not math.isfinite(number):
        return text
    return number if abs(number) < 2**63 else float(number)


def _go_number(text: str) -> Scalar:
    digits = text if text[0] == "_" else text.replace("_", "")
    if integer := _INTEGER.fullmatch(digits):
        return _in_range(int(digits, 8 if integer["octal"] else 0), text)
    return _in_range(float(digits), text) if _FLOAT.fullmatch(digits) else text


def _pyyaml_number(text: str) -> Scalar:
    resolvers = yaml.SafeLoader.yaml_implicit_resolvers.get(text[0], ())
    if not any(tag in _NUMBER_TAGS and pattern.match(text) for tag, pattern in resolvers):
        return text
    try:
        # The C parser takes no subclass of str.
        return _in_range(yaml.load(str(text), yaml.CSafeLoader), text)
    except ValueError:  # `0x_` has the shape of a number and no digits
        return text


def _dialect(words: dict[str, Scalar], read_number: Dialect) -> Dialect:
    @lru_cache(maxsize=8192)
    def read_short(text: str) -> Scalar:
        return words[text] if text in words else read_number(text)

    return lambda text: read_short(text) if len(text) <= _LONGEST_NUMBER else text


CORE = _dialect(_CORE_WORDS, _go_number)
"""Compose and GitHub: `on`, `no` and `22:22` are text, `1e-4` is a number."""
KUBECTL = _dialect(_KUBECTL_WORDS, _go_number)
"""As CORE, but `on`, `no`, `y` and their kin are booleans."""
PYYAML = _dialect(_PYYAML_WORDS, _pyyaml_number)
"""YAML 1.1: `on` is a boolean, `22:22` is 1342, and `1e-4` is text."""

MAY_BE_TYPED = frozenset("0123456789+-.~nNtTfFyYoO") | {""}
"""First characters of every scalar that some dialect reads as other than text."""
