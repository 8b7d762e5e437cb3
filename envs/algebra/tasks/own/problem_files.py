"""Read a text file with one problem per line. `->` puts a target after a problem."""

from pathlib import Path

from truegym.core.errors import BadInput
from truegym.core.text import read_text

MAX_FILE_BYTES = 16 * 2**20


def read_problems(path: Path, encoding: str | None = None) -> list[tuple[str, dict[str, str]]]:
    """Each problem as a task object, after its position in the file. `#` starts a comment."""
    lines = map(_clean_line, read_text(path, MAX_FILE_BYTES, encoding).splitlines())
    problems = [(f"line {number}", _read_line(text)) for number, text in enumerate(lines, 1) if text]
    if not problems:
        raise BadInput(f"{path} holds no problem")
    return problems


def _read_line(text: str) -> dict[str, str]:
    problem, arrow, target = text.replace("→", "->").partition("->")
    return {"problem": problem.strip(), "target": target.strip()} if arrow else {"problem": text}


def _clean_line(line: str) -> str:
    """Remove a line's comment, and the quotes and empty cells that a spreadsheet adds."""
    text = line.partition("#")[0].replace("\ufeff", "").replace("\u200b", "").strip().rstrip(",;\t \x1a")
    return text.strip('"').strip()
