"""Parse the compiler's JSON messages, keeping only what the author of the submission may see."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from truegym.core.text import clip
from truegym.envs.rust.build.lints import is_idiomatic_unwrap

MAX_OUTPUT_CHARACTERS = 2000
_STDIN = "<anon>"
_SHOWN_AS = "solution.rs"
_LIBRARY_PATH = re.compile(r"/\S*/library/(?=(?:core|alloc|std)/)")
# Notes on how the lint was switched on, and links that a model can't follow.
_NOISE = re.compile(
    r"^ *= (?:note|help): (?:requested on the command line|for further information visit|to override"
    r"|`--force-warn|`-F |`#\[(?:warn|deny)\().*\n?",
    re.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class Diagnostic:
    is_error: bool
    # The lint's name or the error's number.
    code: str
    # The line in the whole crate, or 0 if the message points at none.
    line: int
    text: str


def parse_diagnostics(stderr: bytes, code: str) -> list[Diagnostic]:
    """Return all the errors, then the warnings about `code`, which is the start of the crate."""
    lines = code.split("\n")
    found = []
    for row in stderr.splitlines():
        try:
            message = json.loads(row)
        except (ValueError, RecursionError):  # cut off at the output limit, or a crash report
            continue
        if not isinstance(message, dict) or "spans" not in message:
            continue
        is_error = message["level"].startswith("error")
        places = [place for span in message["spans"] if span["is_primary"] for place in _trace_span(span)]
        line = places[0]["line_start"] if places else 0
        is_own_warning = message["level"] == "warning" and 0 < line <= len(lines)
        if (is_error or is_own_warning) and not message["message"].startswith("aborting due to"):
            name = (message["code"] or {}).get("code", "")
            if name != "clippy::unwrap_used" or not is_idiomatic_unwrap(_quote(places[0])):
                found.append(Diagnostic(is_error, name, line, _render(message, lines)))
    return sorted(dict.fromkeys(found), key=lambda diagnostic: not diagnostic.is_error)


def format_diagnostics(diagnostics: list[Diagnostic]) -> str:
    texts = dict.fromkeys(diagnostic.text for diagnostic in diagnostics)
    return clip("\n\n".join(texts), MAX_OUTPUT_CHARACTERS)


def _quote(span: dict[str, Any]) -> str:
    return "\n".join(
        row["text"][row["highlight_start"] - 1 : row["highlight_end"] - 1] for row in span["text"]
    )


def _trace_span(span: dict[str, Any] | None) -> Iterator[dict[str, Any]]:
    """Yield the span and the macro calls that it came from, where they are in our crate."""
    while span:
        if span["file_name"] == _STDIN:
            yield span
        span = (span["expansion"] or {}).get("span")


def _render(message: dict[str, Any], lines: list[str]) -> str:
    spans = [span for part in (message, *message["children"]) for span in part["spans"]]
    places = [place for span in spans for place in _trace_span(span)]
    if not places:
        text = f"{message['level']}: {message['message']}"
    elif all(place["line_end"] <= len(lines) for place in places):
        text = _NOISE.sub("", message["rendered"]).replace(_STDIN, _SHOWN_AS)
    else:
        text = _render_without_tests(message, places, lines)
    return _LIBRARY_PATH.sub("", text).rstrip(" |\n")


def _render_without_tests(message: dict[str, Any], places: list[dict[str, Any]], lines: list[str]) -> str:
    """Render a message that points into the tests, which rustc's own rendering would quote."""
    number = f"[{message['code']['code']}]" if message["code"] else ""
    rows = [f"{message['level']}{number}: {message['message']}"]
    for place in places:
        line, label = place["line_start"], place["label"] or ""
        if line <= len(lines):
            rows.append(f" --> {_SHOWN_AS}:{line}: `{clip(lines[line - 1].strip(), 120)}` {label}".rstrip())
        elif place["is_primary"]:
            rows.append(f" --> in the tests or the header{': ' if label else ''}{label}")
    return re.sub(rf"{_STDIN}[\d: ]*", _SHOWN_AS, "\n".join(dict.fromkeys(rows)))
