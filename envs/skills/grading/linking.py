"""Skills that are functions: tell them from templates, and put the definitions that code uses above it."""

import ast
import builtins
import keyword
import re
import symtable
import textwrap
import warnings
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

from truegym.core.errors import Refusal
from truegym.envs.skills.templates import MAX_CODE_LENGTH

_NOT_PYTHON = (SyntaxError, ValueError, RecursionError, MemoryError)
_ERROR_LINE = re.compile(r" \(line (\d+)\)$")
_PARSER_LOCK = Lock()


class Definition(NamedTuple):
    """One top-level statement of a skill."""

    source: str
    first_line: int
    names: tuple[str, ...]
    uses: tuple[str, ...]
    # A function with no name in its decorators or signature reads nothing until it is called.
    is_lazy: bool


class Linked(NamedTuple):
    code: str
    # Each definition above the agent's own code, with the name of its skill.
    definitions: tuple[tuple[str, Definition], ...] = ()

    @property
    def skills(self) -> list[str]:
        return list(dict.fromkeys(skill for skill, _ in self.definitions))

    def locate_error(self, message: str) -> str:
        """Restate an error's line in terms of the skill or the code that the agent wrote."""
        if not (found := _ERROR_LINE.search(message)):
            return message
        line, rest = int(found[1]), message[: found.start()]
        for skill, definition in self.definitions:
            if line <= (length := definition.source.count("\n") + 1):
                return f"{rest} (line {definition.first_line + line - 1} of the skill {skill})"
            line -= length
        return f"{rest} (line {line})"


@lru_cache(maxsize=2048)
def read_definitions(skill: str) -> tuple[Definition, ...]:
    """Return a function skill's statements. A template has none.

    A function skill has a `def` and only binds names, so as a template it could never give an answer.
    """
    if "def" not in skill:
        return ()
    text = textwrap.dedent(re.sub(r"\r\n?", "\n", skill))
    try:
        with _parsing():
            body = ast.parse(text).body
    except _NOT_PYTHON:
        return ()
    if body and isinstance(body[0], ast.Expr) and isinstance(body[0].value, ast.Constant):
        body = body[1:]
    bound = [_list_bound(statement) for statement in body]
    if not any(isinstance(one, ast.FunctionDef) for one in body) or not all(bound):
        return ()
    if any("result" in names for names in bound):
        return ()
    lines, found = text.split("\n"), []
    for statement, names in zip(body, bound, strict=True):
        first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
        source = "\n".join(lines[first - 1 : statement.end_lineno])
        found.append(Definition(source, first, names, _scan_globals(source)[0], _is_lazy(statement)))
    return tuple(found)


def list_names(skill: str) -> list[str]:
    return list(dict.fromkeys(name for one in read_definitions(skill) for name in one.names))


def link(code: str, skills: Mapping[str, str], given: Collection[str] = ()) -> Linked:
    """Put above `code` each definition that it uses, directly or not. Of two skills, the later one counts.

    `given` are the names of the tables, which a skill from another episode must not replace.
    """
    providers: dict[str, list[tuple[str, Definition]]] = {}
    for skill, text in skills.items():
        own = read_definitions(text)
        # A skill may bind a name in several steps.
        providers |= {name: [(skill, d) for d in own if name in d.names] for name in list_names(text)}
    if not providers or len(code) > MAX_CODE_LENGTH:
        return Linked(code)
    body = textwrap.dedent(code)
    uses, bound = _scan_globals(body)
    seen, ordered = set(given), list[tuple[str, Definition]]()
    # Depth first, so that what a decorator or an assignment needs comes before it.
    stack: list[str | tuple[str, Definition]] = [name for name in reversed(uses) if name not in bound]
    while stack:
        if not isinstance(item := stack.pop(), str):
            ordered.append(item)
        elif item not in seen:
            seen.add(item)
            for entry in reversed(providers.get(item, ())):
                stack += [entry, *reversed(entry[1].uses)]
    if not (definitions := tuple(_order_cycles(list(dict.fromkeys(ordered)), list(skills)))):
        return Linked(code)
    return Linked("\n".join([*(one.source for _, one in definitions), body]), definitions)


def _order_cycles(ordered: list[tuple[str, Definition]], skills: list[str]) -> list[tuple[str, Definition]]:
    """Definitions that use each other in a circle have no depth-first order, so they keep the written one."""
    users: dict[str, list[int]] = {}
    for at, (_, one) in enumerate(ordered):
        for name in one.uses:
            users.setdefault(name, []).append(at)
    places = {skill: at for at, skill in enumerate(skills)}
    left, circles = set(range(len(ordered))), []
    # Kosaraju's second pass: the users of the last definition that is left form its circle.
    for last in reversed(range(len(ordered))):
        circle, stack = [], [last]
        while stack:
            if (at := stack.pop()) in left:
                left.remove(at)
                circle.append(ordered[at])
                stack += [user for name in ordered[at][1].names for user in users.pop(name, ())]
        circles.append(sorted(circle, key=lambda e: (not e[1].is_lazy, places[e[0]], e[1].first_line)))
    return [entry for circle in reversed(circles) for entry in circle]


def find_shadowed(linked: Linked, skills: Mapping[str, str]) -> list[Definition]:
    """Return the definitions whose meaning is patched from outside. `skills` are those that the code reaches.

    Such a definition uses a name that the answer or another skill binds, though Python or a skill has it too.
    """
    if not linked.definitions:
        return []
    start = sum(len(one.source) + 1 for _, one in linked.definitions)
    bound = _scan_globals(linked.code[start:], with_imports=False)[1]
    meanings: dict[str, dict[str, list[str]]] = {}
    for skill, text in skills.items():
        for one in read_definitions(text):
            for name in () if one.source.startswith(("import ", "from ")) else one.names:
                meanings.setdefault(name, {}).setdefault(skill, []).append(one.source)

    def is_shadowed(name: str, user: str) -> bool:
        given = meanings.get(name, {})
        count = len(set(map(tuple, given.values()))) + (name in bound)
        return count + (hasattr(builtins, name) and user not in given) > 1

    return [one for skill, one in linked.definitions if any(is_shadowed(name, skill) for name in one.uses)]


def write_call(name: str, skill: str, params: Mapping[str, object]) -> str:
    """Return the code that `use_skill` stands for, where the skill is a function."""
    if name not in list_names(skill):
        raise Refusal(f"the skill {name} defines no function of that name; call its functions in raw_code")
    if wrong := [key for key in params if not key.isidentifier() or keyword.iskeyword(key)]:
        raise Refusal(f"{wrong[0]!r:.60} can't be the name of a function's parameter")
    return f"{name}({', '.join(f'{key}={value!r}' for key, value in params.items())})"


def _list_bound(statement: ast.stmt) -> tuple[str, ...]:
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.AnnAssign(ast.Name(name)):
            return (name,)
        case ast.Import(aliases) | ast.ImportFrom(_, aliases) if aliases[0].name != "*":
            return tuple(alias.asname or alias.name.partition(".")[0] for alias in aliases)
        case ast.Assign(targets):
            parts = [part for target in targets for part in getattr(target, "elts", [target])]
            names = tuple(part.id for part in parts if isinstance(part, ast.Name))
            return names if len(names) == len(parts) else ()
    return ()


def _is_lazy(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.FunctionDef):
        return False
    head = [statement.args, *statement.decorator_list, *filter(None, [statement.returns])]
    return not any(isinstance(node, ast.Name) for part in head for node in ast.walk(part))


def _scan_globals(code: str, with_imports: bool = True) -> tuple[tuple[str, ...], set[str]]:
    """Return the global names that the code reads, and those that it binds."""
    try:
        with _parsing():
            top = symtable.symtable(code, "<code>", "exec")
    except _NOT_PYTHON:
        return (), set()
    scopes, uses = [top], []
    for scope in scopes:
        scopes += scope.get_children()
        uses += [s.get_name() for s in scope.get_symbols() if s.is_referenced() and s.is_global()]
    bound = {s.get_name() for s in top.get_symbols() if s.is_assigned() or (with_imports and s.is_imported())}
    return tuple(sorted(set(uses))), bound


@contextmanager
def _parsing() -> Iterator[None]:
    """Keep an agent's bad escapes out of the server's log. Filters are global, so threads take turns."""
    with _PARSER_LOCK, warnings.catch_warnings(action="ignore"):
        yield
