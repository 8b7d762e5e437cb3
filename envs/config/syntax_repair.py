"""Find the small change of spacing or punctuation that makes a text parse."""

import re
from collections.abc import Iterator
from contextlib import suppress

from truegym.envs.config.rules.kinds import Kind
from truegym.envs.config.yaml_text.document import Document, PastLimit

_READING_BUDGET = 2 * 1024 * 1024
_MOST_LINES_MENDED = 5
_LINES_BEFORE = 3
_LINES_OF_CONTEXT = 80
_PUNCTUATION = re.compile(r"""[\s:=\-"'\[\]{},\\]+""")


def is_only_repunctuated(before: str, after: str) -> bool:
    """Whether every word is still there, and none was swallowed by a comment or a runaway quote."""
    if _PUNCTUATION.sub("", before) != _PUNCTUATION.sub("", after) or _comments(before) != _comments(after):
        return False
    new_lines = set(after.splitlines()) - set(before.splitlines())
    opened = (re.search(r"""(?:^\s*|[:-] +)(["'])""", line) for line in new_lines)
    return all(found.string.count(found[1], found.start()) > 1 for found in opened if found)


def _comments(text: str) -> list[str]:
    return [_PUNCTUATION.sub("", comment) for comment in re.findall(r"(?<!\S)#[^\r\n]*", text)]


def mended(kind: Kind, document: Document) -> Document | None:
    """Of the one-line changes near the error that parse, the one that leaves the fewest findings."""
    tries = _READING_BUDGET // (len(document.text) + 1)
    for _ in range(_MOST_LINES_MENDED):
        problem, results = document.problem, []
        if problem is None:
            break
        for text in dict.fromkeys(_candidates(document.text, problem.line, problem.message)):
            if (tries := tries - 1) < 0:
                break
            with suppress(PastLimit):
                results.append(document.reread(text))
        if parsing := [r for r in results if not r.problem and is_only_repunctuated(document.text, r.text)]:
            return min(parsing, key=lambda result: len(kind.findings(result)))
        further = [r for r in results if r.problem and r.problem.line > problem.line + 1]
        if not further:
            return None
        document = further[0]
    return None


def _candidates(text: str, line: int, message: str) -> Iterator[str]:
    lines = text.splitlines(keepends=True)
    opened = [int(number) for number in re.findall(r"starts on line (\d+)", message)]
    # An unclosed quote runs on to the next one, which may be far below.
    odd = [n for n, other in enumerate(lines[:line], 1) if other.count('"') % 2 or other.count("'") % 2]
    for number in [*opened, *range(line, line - _LINES_BEFORE - 1, -1), *odd[-2:]]:
        if 1 <= number <= len(lines):
            around = [other for other in lines[max(0, number - _LINES_OF_CONTEXT) : number + 3] if other.strip()]
            old = lines[number - 1].rstrip("\r\n")
            for new in _versions(old, around) if old.strip() and not old.lstrip().startswith("#") else ():
                if new != old:
                    yield "".join(
                        [*lines[: number - 1], new + lines[number - 1][len(old) :], *lines[number:]]
                    )


def _versions(line: str, around: list[str]) -> Iterator[str]:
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
    for column in sorted(
        columns | {min(columns) + 2}, key=lambda column: (abs(column - len(indent.expandtabs(4))), column)
    ):
        yield " " * column + content
