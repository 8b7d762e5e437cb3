"""Find the small change of spacing or punctuation that makes a text parse."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile

from truegym.core.tasks.spelling import correct_spelling
from truegym.envs.config.kinds.kind import Kind
from truegym.envs.config.yaml_text.document import Document, LimitExceeded
from truegym.envs.config.yaml_text.paths import walk
from truegym.envs.config.yaml_text.reshaping import shift_text

_MAX_PARSED = 2 * 1024 * 1024
_MAX_LINES_FIXED = 5
_LINES_BEFORE = 3
_LINES_OF_CONTEXT = 80
_MAX_KEYS_COUNTED = 5000
_PUNCTUATION = re.compile(r"""[\s:=\-"'\[\]{},\\]+""")
# Conflict markers from a merge, and Markdown fences from a pasted snippet.
_DEBRIS = re.compile(r"^(?:<{7}|={7}|>{7}|```).*\n?", re.MULTILINE)
_OPENING_QUOTE = re.compile(r"""(?:^\s*|[:-] +)(["'])""")
_LAYOUT = re.compile(r"(?:^|(?<=[:-]))[ \xa0]+", re.MULTILINE)


def is_only_repunctuated(before: str, after: str) -> bool:
    """Whether every word is still there, and none was swallowed by a comment or an unclosed quote."""
    before = _DEBRIS.sub("", before)
    if _extract_words(before) != _extract_words(after):
        return False
    lines = after.splitlines()
    opened = (_OPENING_QUOTE.search(lines[at - 1]) for at in find_changed_lines(before, after))
    return all(found.string.count(found[1], found.start()) > 1 for found in opened if found)


def _extract_words(text: str) -> list[str]:
    """The whole text, and then each of its comments, without spaces and punctuation."""
    return [_PUNCTUATION.sub("", part) for part in (text, *re.findall(r"(?<!\S)#[^\r\n]*", text))]


def find_changed_lines(before: str, after: str) -> list[int]:
    old, new = before.splitlines(), after.splitlines()
    if len(old) == len(new):
        return [number for number, pair in enumerate(zip(old, new, strict=True), 1) if pair[0] != pair[1]]
    known = set(old)
    return [number for number, line in enumerate(new, 1) if line not in known]


def _rate_misfit(kind: Kind, document: Document) -> tuple[int, int, int]:
    """Lower is better: more keys that the schema names, then more entries, then fewer misplaced ones."""
    data = document.data
    paths = [path for path, _ in islice(walk(data), _MAX_KEYS_COUNTED)]
    named = sum(path[-1] in kind.find_shape(data, path[:-1]).keys for path in paths)
    return -named, -len(paths), sum(finding.category.is_structural for finding in kind.find_errors(document))


def is_as_likely(kind: Kind, start: str, reading: Document, rival: Document) -> bool:
    """Whether `reading` fits the schema as well as `rival`, and changes more lines only if it fits better."""
    own, other = _rate_misfit(kind, reading), _rate_misfit(kind, rival)
    is_as_small = len(find_changed_lines(start, reading.text)) <= len(find_changed_lines(start, rival.text))
    return own <= other and (is_as_small or own[0] < other[0])


def repair(kind: Kind, document: Document) -> Document | None:
    """Try small changes near the error. Of those that parse, return the one that fits the schema best."""
    tries = _MAX_PARSED // (len(document.text) + 1)
    for _ in range(_MAX_LINES_FIXED):
        with suppress(LimitExceeded):
            document = _tidy(document)
        problem, results = document.problem, []
        if problem is None:
            return document
        for text in islice(_list_candidates(document.text, problem.line, problem.message), max(0, tries)):
            tries -= 1
            with suppress(LimitExceeded):
                results.append(document.reread(text))
        if parsing := [r for r in results if not r.problem and is_only_repunctuated(document.text, r.text)]:
            return min(parsing, key=lambda result: _rate_misfit(kind, result))
        further = [r for r in results if r.problem and r.problem.line > problem.line + 1]
        if not further:
            return None
        document = further[0]
    return None


def _tidy(document: Document) -> Document:
    """Remove debris, replace no-break spaces in the layout, and correct a misspelt alias."""
    text = _LAYOUT.sub(lambda found: " " * len(found[0]), _DEBRIS.sub("", document.text))
    alias = document.problem and re.match(r"the alias \*(\S+)", document.problem.message)
    if alias and (anchor := correct_spelling(alias[1], set(re.findall(r"&([\w-]+)", text)))):
        text = re.sub(rf"\*{re.escape(alias[1])}(?![\w-])", f"*{anchor}", text)
    return document if text == document.text else document.reread(text)


def _list_candidates(text: str, line: int, message: str) -> Iterator[str]:
    lines = text.splitlines(keepends=True)
    opened = [int(number) for number in re.findall(r"starts on line (\d+)", message)]
    # An unclosed quote runs on to the next one, which may be far below.
    odd = [n for n, other in enumerate(lines[:line], 1) if other.count('"') % 2 or other.count("'") % 2]
    for number in dict.fromkeys([*opened, *range(line, line - _LINES_BEFORE - 1, -1), *odd[-2:]]):
        old = lines[number - 1].rstrip("\r\n") if 1 <= number <= len(lines) else ""
        if not old.strip() or old.lstrip().startswith("#"):
            continue
        above, below = "".join(lines[: number - 1]), lines[number:]
        around = [other for other in lines[max(0, number - _LINES_OF_CONTEXT) : number + 3] if other.strip()]
        indent = _count_indent(old)
        run = list(takewhile(lambda other: not other.strip() or _count_indent(other) >= indent, below))  # noqa: B023
        for new in dict.fromkeys(_vary_line(old, around)):
            if new == old:
                continue
            head = above + new + lines[number - 1][len(old) :]
            yield head + "".join(below)
            # A block that was pasted in has the wrong indentation on all of its lines.
            if run and (columns := _count_indent(new) - indent):
                yield head + shift_text("".join(run), columns) + "".join(below[len(run) :])
    if "\t" in text:
        for width in (2, 4):
            yield re.sub(r"(?m)^[ \t]+", lambda indent: indent[0].expandtabs(width), text)  # noqa: B023


def _count_indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _vary_line(line: str, around: list[str]) -> Iterator[str]:
    content = line.lstrip()
    indent = line[: len(line) - len(content)]
    if not re.match(r"(- +)?[^\s:]+:(\s|$)", content):
        yield indent + re.sub(r"^((?:- +)?[\w./-]+)(?:[:=] *| +(?!#))", r"\1: ", content, count=1)
        yield indent + re.sub(r"^((?:- +)?[\w./-]+)(?=\s+#|\s*$)", r"\1:", content, count=1)
    if found := re.match(r"(\s*(?:- +)?(?:[^\s:]+: +)?)(\S.*?)(\s+#.*)?$", line[:2000]):
        head, value, comment = found.groups("")
        closer = {"[": "]", "{": "}", '"': '"', "'": "'"}.get(value[0])
        yield f"{head}{value}{closer}{comment}" if closer else line
        yield f'{head}"{value}"{comment}' if head.strip() and '"' not in value else line
    columns = {len(other) - len(other.lstrip(dash)) for other in around for dash in (" ", " -")}
    width = len(indent.expandtabs(4))
    for column in sorted(columns | {min(columns) + 2}, key=lambda column: (abs(column - width), column)):
        yield " " * column + content
