"""Options that several commands take."""

import json
from typing import Annotated

from typer import Option

from truegym.core.errors import BadInput
from truegym.core.tasks.levels import Difficulty, read_difficulties

Encoding = Annotated[
    str | None, Option(help="The encoding of your files, such as cp1250. Default: detected from their bytes.")
]


def split_words(values: list[str] | None) -> list[str]:
    return list(dict.fromkeys(" ".join(values or ()).replace(",", " ").split()))


def parse_difficulties(values: list[str] | None) -> list[Difficulty]:
    return read_difficulties(split_words(values) or ["normal"])


def parse_option(text: str) -> tuple[str, object]:
    name, equals, value = text.partition("=")
    if not equals:
        raise BadInput(f"--option takes NAME=VALUE, not {text!r}")
    return name.strip(), parse_value(value)


def parse_value(text: str) -> object:
    """JSON if it parses as such, and otherwise the text itself."""
    try:
        return json.loads(text)
    except ValueError:
        return text
