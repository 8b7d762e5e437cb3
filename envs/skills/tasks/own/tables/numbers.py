"""Parse numbers as spreadsheets write them."""

import re
from typing import Literal

DecimalMark = Literal[".", ","]

_CURRENCY = r"(?:[$€£¥₹]|USD|EUR|GBP|CHF)"
_FORMATTED = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+−])?(?:{_CURRENCY}\s?)?(?P<inner>[-−])?"
    rf"(?P<digits>[\d.,](?:[\d.,'’\s]*[\d.,])?)(?P<power>[eE][-+]?\d{{1,3}})?"
    rf"\s?(?:(?P<percent>%)|{_CURRENCY})?(?P<after>-)?(?(open)\))",
    re.ASCII,
)
_DIGITS = {
    mark: re.compile(
        rf"(?:0|[1-9]\d*|[1-9]\d{{0,2}}(?:(?:[{other}'’ ]\d{{2}})*[{other}'’ ]\d{{3}})+|(?=[{mark}]\d))"
        rf"(?:[{mark}]\d+)?"
    )
    for mark, other in (".,", ",.")
}
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－＋％", "0123456789.,-+%")
_MAX_LENGTH = 40


def read_number(text: str, mark: DecimalMark) -> int | float | None:
    """Return None if the text is not a number with that decimal mark. A leading zero makes it a code."""
    text = " ".join(text.translate(_FULL_WIDTH).split())
    if text.lower() in ("inf", "-inf"):
        return float(text)
    parts = _FORMATTED.fullmatch(text) if len(text) <= _MAX_LENGTH else None
    if parts is None or not _DIGITS[mark].fullmatch(parts["digits"]):
        return None
    digits = re.sub(rf"[^\d{mark}]", "", parts["digits"]).replace(",", ".")
    if parts["power"] and "." not in digits and parts["power"][1].isdigit() and parts["power"][0] == "E":
        return None  # 12E3 is a part number.
    negative = parts["open"] or parts["inner"] or parts["after"] or parts["sign"] in ("-", "−")
    written = f"{'-' if negative else ''}{digits}"
    if parts["percent"]:
        return float(f"{written}e-2")
    return float(written + (parts["power"] or "")) if "." in digits or parts["power"] else int(written)
