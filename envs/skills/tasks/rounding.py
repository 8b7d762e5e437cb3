"""Detect values half-way between two roundings, where right answers differ by floating-point error."""

import re

_NUDGES = (1e-7, -1e-7)
_FUNCTION = re.compile(r"(?<![\w.])((?:np\.a?)?round\()")
_METHOD = re.compile(r"(?<!\bnp)(?<!\.dt)\.round\(")


def nudge_rounding(code: str) -> list[str]:
    """Return copies of the code that round slightly higher and lower values, or none if it never rounds."""
    codes = [_METHOD.sub(f".__add__({by}).round(", _FUNCTION.sub(rf"\1({by})+", code)) for by in _NUDGES]
    return [] if code in codes else codes
