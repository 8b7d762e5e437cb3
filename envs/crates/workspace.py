"""View, search and edit a crate's files. They are in memory, so none of this starts a process."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from itertools import islice

from truegym.core.errors import Refusal
from truegym.core.text import clip
from truegym.envs.crates.build.crate import Crate, Files, is_safe_path
from truegym.envs.crates.source.test_code import is_library

MAX_VIEW_LINES, MAX_VIEW_CHARACTERS = 400, 20_000
MAX_MATCHES = 60
MAX_NEW_FILES, MAX_GROWTH_CHARACTERS = 50, 2**18
# Each may be a program of its own, with its own limits on time.
MAX_NEW_TEST_FILES = 4
_MAX_LINE_CHARACTERS, _MAX_MATCH_CHARACTERS = 2000, 200
_CONTEXT_LINES, _MAX_EDIT_LINES_SHOWN = 3, 30
_NEW_FILE = re.compile(r"(?:[\w-]+/)*[\w-]+\.rs", re.ASCII)


def normalise(path: str) -> str:
    return "/".join(part for part in path.strip().split("/") if part not in ("", "."))


def count_lines(text: str) -> int:
    return text.count("\n") + (text[-1:] not in ("", "\n"))


def view(files: Files, path: str, line: int) -> str:
    if path not in files:
        rows = [f"{name} ({count_lines(files[name])} lines)" for name in _list_folder(files, path)]
        shown = _take_page(rows[line - 1 :])
        more = len(rows) - (line - 1) - len(shown)
        return "\n".join([*shown, *[f"{more} more, from line {line + len(shown)} on."] * (more > 0)])
    if "\0" in files[path]:
        raise Refusal(f"{path} is not a text file")
    if line > max(1, total := count_lines(files[path])):
        raise Refusal(f"{path} has only {total} lines")
    return _show_lines(path, files[path], line, total)


def _list_folder(files: Files, path: str) -> list[str]:
    if found := sorted(name for name in files if not path or name == path or name.startswith(f"{path}/")):
        return found
    near = get_close_matches(path[:100], files, 1)
    raise Refusal(
        f"there is no file or folder {path!r:.100}" + (f"; did you mean {near[0]}?" if near else "")
    )


def _take_page(rows: Iterable[str]) -> list[str]:
    page, size = [], 0
    for row in islice(rows, MAX_VIEW_LINES):
        if (size := size + len(row)) > MAX_VIEW_CHARACTERS:
            break
        page.append(row)
    return page


def _show_lines(path: str, text: str, first: int, last: int) -> str:
    total = count_lines(text)
    numbered = enumerate(text.split("\n")[first - 1 : min(last, total)], first)
    page = _take_page(f"{number:>4}| {clip(row, _MAX_LINE_CHARACTERS)}" for number, row in numbered)
    heading = f"{path}, lines {first} to {first + len(page) - 1} of {total}:" if page else f"{path} is empty."
    return "\n".join([heading, *page])


def search(files: Files, path: str, pattern: str) -> str:
    if not pattern or "\n" in pattern:
        raise Refusal("search needs a `pattern`: plain text within one line")
    names = sorted(_list_folder(files, path), key=lambda name: not name.endswith(".rs"))
    matches = list(islice(_find_matches(files, names, pattern), MAX_MATCHES + 1))
    if len(matches) > MAX_MATCHES:
        matches[-1] = "There are more. Give a longer `pattern`, or a `path`."
    return "\n".join(matches) or "No line contains that text. It is not read as a regular expression."


def _find_matches(files: Files, names: list[str], pattern: str) -> Iterator[str]:
    for name in (name for name in names if pattern in files[name] and "\0" not in files[name]):
        for number, row in enumerate(files[name].split("\n"), 1):
            if pattern in row:
                yield f"{name}:{number}: {clip(row.strip(), _MAX_MATCH_CHARACTERS)}"


def edit(
    crate: Crate, files: Files, path: str, old: str | None, new: str, line: int | None
) -> tuple[Files, str]:
    """Return the changed files, and a view of the change."""
    if old and path not in files:
        _list_folder(files, path)
    _check_writable(crate, files, path)
    before = files.get(path, "")
    if before and line and not old:
        raise Refusal("`line` needs `old`, the text to replace; to replace the whole file, give neither")
    start, end = (at := _locate(before, old, line), at + len(old)) if old else (0, len(before))
    changed = {**files, path: before[:start] + new + before[end:]}
    growth = sum(max(0, len(text) - len(crate.files.get(name, ""))) for name, text in changed.items())
    if growth > MAX_GROWTH_CHARACTERS:
        raise Refusal(f"the crate may grow by at most {MAX_GROWTH_CHARACTERS:,} characters")
    if not old:
        replaced = f" in place of the {count_lines(before)} that it had" if before else ""
        return changed, f"Wrote {path}, which has {count_lines(new)} lines{replaced}."
    first = before.count("\n", 0, start) + 1
    last = first + min(new.count("\n") + _CONTEXT_LINES, _MAX_EDIT_LINES_SHOWN)
    return changed, f"Edited {_show_lines(path, changed[path], max(1, first - _CONTEXT_LINES), last)}"


def _check_writable(crate: Crate, files: Files, path: str) -> None:
    if not path.endswith(".rs") or path == crate.package.build_script:
        raise Refusal("`path` must name a Rust file of the library or its tests; all others are read-only")
    if path in files:
        return
    folders = {"tests", *(source.rpartition("/")[0] for source in crate.sources)}
    is_placed = any(
        path.startswith(f"{folder}/") if folder else is_library(crate, path) for folder in folders
    )
    if not (_NEW_FILE.fullmatch(path) and is_safe_path(path) and is_placed) or "truegym_" in path:
        raise Refusal("a new file needs a plain name in the library's folder, or in `tests/`")
    if any(path.startswith(f"{name}/") or name.startswith(f"{path}/") for name in files):
        raise Refusal(f"{path} clashes with a file or folder that exists")
    if len(files) >= len(crate.files) + MAX_NEW_FILES:
        raise Refusal(f"you may add at most {MAX_NEW_FILES} files")
    added = [name for name in (*files, path) if name.startswith("tests/") and name not in crate.files]
    if len(added) > MAX_NEW_TEST_FILES:
        raise Refusal(f"you may add at most {MAX_NEW_TEST_FILES} files to `tests/`; put more tests in those")


def _locate(text: str, old: str, line: int | None) -> int:
    if (first := text.find(old)) < 0:
        raise Refusal(
            "`old` does not occur in the file; it must match exactly, with its spaces and line breaks"
        )
    if text.find(old, first + 1) < 0:
        return first
    if line is None:
        numbers = [
            text.count("\n", 0, found.start()) + 1 for found in islice(re.finditer(re.escape(old), text), 10)
        ]
        places = ", ".join(map(str, dict.fromkeys(numbers)))
        raise Refusal(
            f"`old` occurs more than once, such as on lines {places}; give more of it, or its `line`"
        )
    rows = text.split("\n")
    start = sum(len(row) + 1 for row in rows[: line - 1])
    end = start + sum(map(len, rows[line - 1 : line])) + len(old)
    if (found := text.find(old, start, end)) < 0 or text.find(old, found + 1, end) >= 0:
        raise Refusal(f"`old` must start exactly once on line {line}")
    return found
