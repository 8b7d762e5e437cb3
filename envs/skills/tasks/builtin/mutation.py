"""Change a pandas template in one place, in every way that a table of rules allows."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel

from truegym.envs.skills.tasks.builtin.catalog import DATA, read_yaml
from truegym.envs.skills.templates import fill, list_parameters

NodeT = TypeVar("NodeT", bound=ast.AST)
# What to call the change, and the node that takes the old one's place.
Changes = Iterator[tuple[str, ast.AST]]

# While a template is parsed, `{c}` is written as `COLUMN_c_` or `NUMBER_c_`.
_PLACEHOLDER = re.compile(r"(?:COLUMN|NUMBER)_([a-z]+)_")
_ACCESSORS = ("str", "dt")
_FLOAT_STEP = 0.05
_OPERATORS: dict[type[ast.AST], tuple[str, tuple[type[Any], ...]]] = {
    ast.Lt: ("<", (ast.LtE, ast.Gt, ast.NotEq)),
    ast.LtE: ("<=", (ast.Lt, ast.GtE, ast.Eq)),
    ast.Gt: (">", (ast.GtE, ast.Lt, ast.NotEq)),
    ast.GtE: (">=", (ast.Gt, ast.LtE, ast.Eq)),
    ast.Eq: ("==", (ast.NotEq, ast.LtE, ast.GtE)),
    ast.NotEq: ("!=", (ast.Eq, ast.Lt, ast.Gt)),
    ast.Add: ("+", (ast.Sub, ast.Mult)),
    ast.Sub: ("-", (ast.Add, ast.Div)),
    ast.Mult: ("*", (ast.Div, ast.Add)),
    ast.Div: ("/", (ast.FloorDiv, ast.Mult)),
    ast.FloorDiv: ("//", (ast.Div, ast.Mod)),
    ast.Mod: ("%", (ast.FloorDiv,)),
    ast.BitAnd: ("&", (ast.BitOr,)),
    ast.BitOr: ("|", (ast.BitAnd,)),
}


@dataclass(frozen=True, slots=True)
class Mutant:
    # Says what changed, and is unique among the mutants of one template.
    name: str
    template: str


class _Vocabulary(BaseModel):
    names: list[list[str]]
    texts: list[list[str]]
    keywords: dict[str, list[str]]


def mutate(template: str, numbers: Collection[str] = ()) -> list[Mutant]:
    """Return the distinct mutants. `numbers` names the parameters that are numbers; the rest are columns."""
    kinds = {name: "NUMBER" if name in numbers else "COLUMN" for name in list_parameters(template)}
    placeholders = {name: f"{kind}_{name}_" for name, kind in kinds.items()}
    columns = ["id", *(text for name, text in placeholders.items() if name not in numbers)]
    tree = ast.parse(fill(template, placeholders))
    seen, uses, mutants = {ast.unparse(tree)}, Counter[str](), []
    for name, changed in _change_anywhere(tree, columns):
        if (code := ast.unparse(changed)) not in seen:
            seen.add(code)
            uses[name] += 1
            numbered = name if uses[name] == 1 else f"{name} ({uses[name]})"
            mutants.append(Mutant(_PLACEHOLDER.sub(r"\1", numbered), _PLACEHOLDER.sub(r"{\1}", code)))
    return mutants


def _change_anywhere(node: ast.AST, columns: Sequence[str]) -> Changes:
    """Go through the children first, so that a chain of calls is changed in the order in which it reads."""
    for field, value in ast.iter_fields(node):
        if isinstance(value, ast.AST):
            for name, child in _change_anywhere(value, columns):
                yield name, _replace(node, **{field: child})
        for at, item in enumerate(value if isinstance(value, list) else ()):
            for name, child in _change_anywhere(item, columns) if isinstance(item, ast.AST) else ():
                yield name, _replace(node, **{field: [*value[:at], child, *value[at + 1 :]]})
    for rule in _RULES:
        yield from rule(node)
    yield from _change_column(node, columns)


def _change_operator(node: ast.AST) -> Changes:
    symbol, others = _OPERATORS.get(type(node), ("", ()))
    for other in others:
        yield f"{symbol} to {_OPERATORS[other][0]}", other()


def _change_operands(node: ast.AST) -> Changes:
    match node:
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            symbol = _OPERATORS[type(operator)][0]
            yield f"only the left of {symbol}", left
            yield f"only the right of {symbol}", right
            if isinstance(operator, ast.Sub | ast.Div | ast.FloorDiv):
                yield f"swap around {symbol}", _replace(node, left=right, right=left)
        case ast.BoolOp(_, values):
            yield from (("drop a condition", _replace(node, values=rest)) for _, rest in _drop_each(values))
        case ast.UnaryOp(_, operand):
            yield "drop a negation", operand


def _change_number(node: ast.AST) -> Changes:
    match node:
        case ast.Constant(bool(flag)):
            yield f"{flag} to {not flag}", ast.Constant(not flag)
        case ast.Constant(int(number) | float(number)):
            step = 1 if isinstance(number, int) else _FLOAT_STEP
            for other in (round(number - step, 9), round(number + step, 9)):
                yield f"{number} to {other}", ast.Constant(other)
        case ast.Name(name) if name.startswith("NUMBER_"):
            yield f"{name} to {name}-1", ast.BinOp(node, ast.Sub(), ast.Constant(1))
            yield f"{name} to {name}+1", ast.BinOp(node, ast.Add(), ast.Constant(1))


def _change_text(node: ast.AST) -> Changes:
    match node:
        case ast.Constant(str(text)) if text != "id" and not _PLACEHOLDER.search(text):
            for other in _list_siblings(text, _load_vocabulary().texts) or _misspell(text):
                yield f"{text!r} to {other!r}", ast.Constant(other)


def _misspell(text: str) -> Iterator[str]:
    """A word changes its case. A regular expression or a separator loses a character or has one changed."""
    if text.isalpha():
        yield text.lower() if text[0].isupper() else text.title()
        return
    yield text + " "
    for at, character in enumerate(text):
        steps = (-1, 1) if character.isdigit() or character in "AZ" else ()
        for other in ("", *(chr(ord(character) + step) for step in steps)):
            yield text[:at] + other + text[at + 1 :]


def _change_name(node: ast.AST) -> Changes:
    match node:
        case ast.Attribute(_, name) if name not in _ACCESSORS:
            field = "attr"
        case ast.Name(name):
            field = "id"
        case _:
            return
    for other in _list_siblings(name, _load_vocabulary().names):
        yield f"{name} to {other}", _replace(node, **{field: other})


def _change_column(node: ast.AST, columns: Sequence[str]) -> Changes:
    match node:
        case ast.Attribute(_, name) | ast.Constant(str(name)) if name in columns:
            field = "attr" if isinstance(node, ast.Attribute) else "value"
            for other in columns:
                yield f"column {name} to {other}", _replace(node, **{field: other})


def _change_arguments(node: ast.AST) -> Changes:
    match node:
        case ast.Call(ast.Attribute(_, name) | ast.Name(name), arguments, keywords):
            if arguments:
                yield f"{name} without its last argument", _replace(node, args=arguments[:-1])
            for keyword, rest in _drop_each(keywords):
                yield f"{name} without {keyword.arg}", _replace(node, keywords=rest)
            for text in _load_vocabulary().keywords.get(name, ()):
                key, _, value = text.partition("=")
                if all(keyword.arg != key for keyword in keywords):
                    added = ast.keyword(key, ast.parse(value, mode="eval").body)
                    yield f"{name} with {text}", _replace(node, keywords=[*keywords, added])


def _drop_call(node: ast.AST) -> Changes:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("np" | "pd"), name), [argument, *_]):
            yield f"drop {name}", argument
        case ast.Call(ast.Attribute(ast.Attribute(owner, "str" | "dt") | owner, name)):
            yield f"drop {name}", owner


def _change_selection(node: ast.AST) -> Changes:
    match node:
        case ast.Subscript(owner, ast.Slice() | ast.Compare() | ast.BinOp() | ast.UnaryOp() | ast.Call()):
            yield "drop a selection", owner
        case ast.Slice(lower, upper):
            if lower is None:
                yield "slice from 1", _replace(node, lower=ast.Constant(1))
            if upper is None:
                yield "slice to -1", _replace(node, upper=ast.Constant(-1))
        case ast.comprehension(_, _, [_, *_]):
            yield "drop a filter", _replace(node, ifs=[])
        case ast.SetComp(item, generators):
            yield "keep repeats", ast.ListComp(item, generators)


def _change_items(node: ast.AST) -> Changes:
    match node:
        case ast.List([_, _, *_] as items) | ast.Tuple([_, _, *_] as items):
            for item, rest in _drop_each(items):
                yield f"drop the item {ast.unparse(item)}", _replace(node, elts=rest)
            for at in range(len(items) - 1):
                swapped = [*items[:at], items[at + 1], items[at], *items[at + 2 :]]
                yield f"move {ast.unparse(items[at])} back", _replace(node, elts=swapped)
        case ast.Module([_, _, *_] as statements):
            yield from (("drop a statement", _replace(node, body=rest)) for _, rest in _drop_each(statements))


_RULES: tuple[Callable[[ast.AST], Changes], ...] = (
    _change_operator,
    _change_operands,
    _change_number,
    _change_text,
    _change_name,
    _change_arguments,
    _drop_call,
    _change_selection,
    _change_items,
)


def _replace(node: NodeT, **fields: object) -> NodeT:
    changed = copy(node)
    vars(changed).update(fields)
    return changed


def _drop_each(items: Sequence[NodeT]) -> Iterator[tuple[NodeT, list[NodeT]]]:
    return ((item, [*items[:at], *items[at + 1 :]]) for at, item in enumerate(items))


def _list_siblings(word: str, rows: list[list[str]]) -> list[str]:
    return [other for row in rows if word in row for other in row if other != word]


@cache
def _load_vocabulary() -> _Vocabulary:
    return _Vocabulary(**read_yaml(DATA / "mutations.yaml"))
