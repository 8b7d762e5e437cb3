"""Find answers that lie half-way between two roundings, where honest code differs by how it adds up."""

import re

_NUDGES = (1e-7, -1e-7)
_FUNCTION = re.compile(r"(?<![\w.])((?:np\.a?)?round\()")
_METHOD = re.compile(r"(?<!\bnp)(?<!\.dt)\.round\(")


def nudged(code: str) -> list[str]:
    """The code with a little added to all that it rounds, and with a little taken off; or nothing."""
    codes = [_METHOD.sub(f".__add__({by}).round(", _FUNCTION.sub(rf"\1({by})+", code)) for by in _NUDGES]
    return [] if code in codes else codes
