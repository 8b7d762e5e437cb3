"""Reads a file of problems, one a line."""

from pathlib import Path

from truegym.core.errors import BadInput
from truegym.core.text import read_text

MAX_FILE_BYTES = 16 * 2**20


def read_problems(path: Path) -> list[tuple[int, str]]:
    """Each problem with its line number. `#` starts a comment."""
    lines = read_text(path, MAX_FILE_BYTES).splitlines()
    problems = [(number, text) for number, line in enumerate(lines, 1) if (text := _bare(line))]
    if not problems:
        raise BadInput(f"{path} holds no problem")
    return problems


def _bare(line: str) -> str:
    """A line less its comment, and the quotes and empty cells that a spreadsheet adds."""
    text = line.partition("#")[0].replace("\ufeff", "").replace("\u200b", "").strip().rstrip(",;\t \x1a")
    return text.strip('"').strip()
