"""Fill in `${VARIABLES}` and read env files, as Compose does."""

import re
from collections import ChainMap
from collections.abc import Mapping

from truegym.envs.config.incidents.compose.model.budget import Budget
from truegym.envs.config.incidents.incident import Rejected

# A few lines of `A=${A}${A}` would otherwise fill the memory.
_MAX_LENGTH = 16 * 1024
_MAX_NESTING = 20
_USE = re.compile(r"\$(?:(\$)|([A-Za-z_]\w*)|\{(?:([A-Za-z_]\w*)(\}|:?[-+?]))?)", re.ASCII)
_BRACE = re.compile(r"[{}]")
_LINE = re.compile(
    r"""(?:export[ \t]+)?(?P<name>[\w.\-\[\]]+)[ \t]*
    (?:[=:][ \t]*(?:"(?P<double>(?:[^"\\]|\\.)*+)"|'(?P<single>(?:[^'\\]|\\.)*+)'|(?!["'])(?P<bare>[^\n]*))
    |(?=\r?\n|\Z))""",
    re.VERBOSE | re.DOTALL,
)
_GAP = re.compile(r"(?:\s|#[^\n]*)*+")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\", '"': '"', "$": "$$"}


def interpolate(text: str, variables: Mapping[str, str], depth: int = 0) -> str:
    if "$" not in text:
        return text
    filled, done = "", 0
    while use := _USE.search(text, done):
        filled += text[done : use.start()]
        escaped, bare, name, operator = use.groups()
        done = use.end()
        if escaped or bare or operator == "}":
            filled += escaped or variables.get(bare or name, "")
        elif name and depth < _MAX_NESTING and (end := _find_closing_brace(text, done)) is not None:
            filled += _choose(name, operator, interpolate(text[done:end], variables, depth + 1), variables)
            done = end + 1
        else:
            raise Rejected(f"invalid interpolation format in {text!r:.80}")
        if len(filled) > _MAX_LENGTH:
            raise Rejected(f"{text!r:.80} expands to more than {_MAX_LENGTH:,} characters")
    return filled + text[done:]


def _find_closing_brace(text: str, start: int) -> int | None:
    depth = 1
    for brace in _BRACE.finditer(text, start):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.start()
    return None


def _choose(name: str, operator: str, other: str, variables: Mapping[str, str]) -> str:
    value = variables.get(name)
    if value is not None and (value or operator[0] != ":"):
        return other if operator[-1] == "+" else value
    if operator[-1] == "?":
        raise Rejected(f"required variable {name:.80} is missing a value")
    return "" if operator[-1] == "+" else other


def read_env_file(
    name: str, text: str, outer: Mapping[str, str], earlier: Mapping[str, str], budget: Budget
) -> dict[str, str]:
    """`earlier` with a file's variables. Inside its values, `outer` wins over the lines before."""
    found = dict(earlier)
    budget.spend(len(found) + text.count("$") + 1, len(text))
    known = ChainMap(outer, found)  # type: ignore[arg-type]
    position = 0
    while (gap := _GAP.match(text, position)) and gap.end() < len(text):
        line = _LINE.match(text, gap.end())
        if line is None:
            number = text.count("\n", 0, gap.end()) + 1
            raise Rejected(f"{name} (line {number}): this is not NAME=value")
        key, position = line["name"], line.end()
        if line["single"] is not None:
            found[key] = line["single"].replace("\\'", "'")
        elif line["double"] is not None:
            unescaped = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), line["double"])
            found[key] = interpolate(unescaped, known)
        elif line["bare"] is not None:
            found[key] = interpolate(line["bare"].partition(" #")[0].rstrip(), known)
        elif key in outer:
            found[key] = outer[key]
        budget.spend(1, len(found.get(key, "")))
    return found
