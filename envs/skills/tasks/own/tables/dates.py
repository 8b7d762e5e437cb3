"""Parse dates as people write them."""

import datetime
import re

from dateutil import parser

_TIME = r"(?:(?:T|,? )\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?(?: ?(?:Z|UTC|[-+]\d\d:?\d\d))?)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY, _YEAR = r"\d{1,2}(?:st|nd|rd|th)?", r"(?:\d{4}|\d\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"

_UNAMBIGUOUS = re.compile(
    rf"(?:\d{{4}}([-/.])\d{{1,2}}\1\d{{1,2}}|{_WEEKDAY}{_DAY}\.?[- /]{_MONTH},?[- /]{_YEAR}"
    rf"|{_WEEKDAY}{_MONTH} {_DAY},? \d{{4}}){_TIME}",
    re.IGNORECASE,
)
# A date with dots needs a four-digit year or two-digit parts. Otherwise it may be a version number.
_NUMERIC = re.compile(
    rf"(?=\d+[-/]|\d+\.\d+\.\d{{4}}|\d\d\.\d\d\.)(\d{{1,2}})([-/.])(\d{{1,2}})\2({_YEAR})({_TIME})",
    re.IGNORECASE,
)


def read_date(text: str, day_first: bool) -> datetime.datetime | None:
    """Return None if the text is not a date in that order. Dates with dots always have the day first."""
    text = " ".join(text.split())
    if parts := _NUMERIC.fullmatch(text):
        first, mark, second, year, time = parts.groups()
        day, month = (first, second) if day_first or mark == "." else (second, first)
        # A two-digit year gets the century that strptime's %y gives it.
        century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
        text = f"{century + int(year)}-{month}-{day}{time}"
        if int(month) > 12:
            return None
    elif not _UNAMBIGUOUS.fullmatch(text):
        return None
    try:
        return parser.parse(text)
    except (ValueError, OverflowError):
        return None


def from_serial(days: float) -> datetime.datetime:
    """Convert the number of days as which a spreadsheet stores a date."""
    return datetime.datetime(1899, 12, 30) + datetime.timedelta(seconds=round(days * 86_400))


def to_iso(moment: datetime.date) -> str:
    """Write ISO 8601 in UTC, and leave out the time if it is midnight."""
    if isinstance(moment, datetime.datetime) and moment.tzinfo:
        moment = moment.astimezone(datetime.UTC).replace(tzinfo=None)
    return moment.isoformat().removesuffix("T00:00:00")


def is_day(text: str) -> bool:
    """Whether the text is a date written as 2024-01-31."""
    try:
        return datetime.date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False
