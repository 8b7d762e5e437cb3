"""Find the items of a Rust file: functions, types, modules and imports, with their attributes."""

from collections.abc import Iterator
from dataclasses import dataclass

from truegym.envs.rust_common.syntax.tokens import (
    Token,
    Tokens,
    get_source,
    skip_generics,
    split,
    to_texts,
    walk,
)

_BRACED = {"fn", "struct", "enum", "union", "trait", "impl", "mod", "macro_rules"}
_KINDS = _BRACED | {"use", "type", "static", "const", "crate"}
_QUALIFIERS = {"pub", "(", "unsafe", "async", "extern", "default"}
TYPE_KINDS = frozenset({"struct", "enum", "union", "trait", "type"})


@dataclass(frozen=True, slots=True)
class Item:
    """One item. `kind` is its keyword, or "" for anything else, such as a statement or a macro call."""

    kind: str
    name: str
    # The `[…]` group of each attribute.
    attributes: Tokens
    # The tokens after the attributes.
    tokens: Tokens
    start: int

    @property
    def end(self) -> int:
        return self.tokens[-1].end

    @property
    def is_public(self) -> bool:
        return self.tokens[0].text == "pub"

    @property
    def body(self) -> Token | None:
        return self.tokens[-1] if self.tokens[-1].text == "{" else None

    @property
    def members(self) -> list["Item"]:
        """The items of a module, a trait or an `impl` block."""
        return parse_items(self.body.inside) if self.body and self.kind in ("mod", "trait", "impl") else []

    def find_attribute(self, name: str) -> Token | None:
        return next((group for group in self.attributes if to_texts(group.inside[:1]) == [name]), None)

    def get_source(self, source: str) -> str:
        return source[self.start : self.end]


@dataclass(frozen=True, slots=True)
class Signature:
    """A function's parameters, each a pattern and a type, and its return type ("" for none)."""

    parameters: tuple[tuple[str, str], ...]
    returns: str
    generic: bool


def parse_items(tokens: Tokens) -> list[Item]:
    """Inner attributes, such as `#![allow(…)]`, belong to no item and are skipped."""
    found, index = [], 0
    while index < len(tokens):
        if to_texts(tokens[index : index + 3]) == ["#", "!", "["]:
            index += 3
            continue
        start, attributes = tokens[index].start, []
        while to_texts(tokens[index : index + 2]) == ["#", "["] and index + 2 < len(tokens):
            attributes.append(tokens[index + 1])
            index += 2
        kind, name = _parse_kind_and_name(tokens[index : index + 10])
        enders = (";",) if kind and kind not in _BRACED else (";", "{")
        end = next((at for at in range(index, len(tokens)) if tokens[at].text in enders), len(tokens) - 1)
        found.append(Item(kind, name, attributes, tokens[index : end + 1], start))
        index = end + 1
    return found


def _parse_kind_and_name(head: Tokens) -> tuple[str, str]:
    for index, token in enumerate(head):
        after = [text for text in to_texts(head[index + 1 :]) if text not in ("!", "mut")][:1] or [""]
        if token.text == "const" and after[0] in ("fn", "unsafe", "async", "extern"):
            continue
        if (token.text in _KINDS and after[0].isidentifier()) or token.text in ("impl", "use"):
            return token.text, "" if token.text in ("impl", "use") else after[0]
        if token.text not in _QUALIFIERS and token.kind != "string":
            break
    return "", ""


def find_functions(found: list[Item]) -> Iterator[Item]:
    """Yield every function that has a body, including methods."""
    for item in found:
        if item.kind == "fn" and item.body:
            yield item
        yield from find_functions(item.members)


def walk_items(tokens: Tokens) -> Iterator[Item]:
    """Yield the items at every depth, including those inside functions."""
    return (item for level in walk(tokens) for item in parse_items(level))


def find_declared(tokens: Tokens) -> set[str]:
    """Return the names of the modules, types, enum variants and macros that the code defines."""
    found: set[str] = set()
    for item in walk_items(tokens):
        if item.kind in TYPE_KINDS or item.kind in ("mod", "macro_rules"):
            found.add(item.name)
        if item.kind == "enum" and item.body:
            found.update(token.text for token in item.body.inside if token.kind == "word")
    return found


def find_imports(tokens: Tokens) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield each name that a `use` imports, with its path. Glob imports are skipped."""
    for item in (item for item in walk_items(tokens) if item.kind == "use"):
        tree = item.tokens[to_texts(item.tokens).index("use") + 1 :]
        yield from _flatten_use_tree([token for token in tree if token.text != ";"], ())


def _flatten_use_tree(tree: Tokens, prefix: tuple[str, ...]) -> Iterator[tuple[str, tuple[str, ...]]]:
    path, *alias = split(tree, "as") or [()]
    names = (*prefix, *(token.text for token in path if token.kind == "word" and token.text != "self"))
    if path and path[-1].text == "{":
        for branch in split(path[-1].inside):
            yield from _flatten_use_tree(branch, names)
    elif names and path and path[-1].kind == "word":
        yield (alias[0][0].text if alias and alias[0] else names[-1]), names


def parse_signature(source: str, function: Item) -> Signature:
    tokens = function.tokens[to_texts(function.tokens).index("fn") : -1]
    opening = next((index for index, token in skip_generics(tokens, True) if token.text == "("), None)
    if opening is None:
        return Signature((), "", generic=False)
    parameters = []
    for parameter in split(tokens[opening].inside, types=True):
        pattern, *kind = split(parameter, ":", types=True) or [()]
        parameters.append((get_source(source, pattern), get_source(source, kind[0]) if kind else ""))
    arrow, rest = tokens[opening + 1 : opening + 2], tokens[opening + 2 :]
    returns = split(rest, "where") if to_texts(arrow) == ["->"] else []
    has_type_parameter = any(token.kind == "word" for token in tokens[2:opening])
    generic = has_type_parameter or any("impl " in kind for _, kind in parameters)
    return Signature(tuple(parameters), get_source(source, returns[0]) if returns else "", generic)
