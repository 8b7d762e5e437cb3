"""The items of a Rust file: functions, types, modules and imports, with their attributes."""

from collections.abc import Iterator
from dataclasses import dataclass

from truegym.envs.rust.tokens import Token, Tokens, levels, outside_generics, spelling, split, texts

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
    # All that follows the attributes.
    tokens: Tokens
    start: int

    @property
    def end(self) -> int:
        return self.tokens[-1].end

    @property
    def public(self) -> bool:
        return self.tokens[0].text == "pub"

    @property
    def body(self) -> Token | None:
        return self.tokens[-1] if self.tokens[-1].text == "{" else None

    @property
    def members(self) -> list["Item"]:
        """The items of a module, a trait or an `impl` block."""
        return items(self.body.inside) if self.body and self.kind in ("mod", "trait", "impl") else []

    def attribute(self, name: str) -> Token | None:
        return next((group for group in self.attributes if texts(group.inside[:1]) == [name]), None)

    def text(self, source: str) -> str:
        return source[self.start : self.end]


@dataclass(frozen=True, slots=True)
class Signature:
    """A function's parameters, each a pattern and a type, and its return type ("" for none)."""

    parameters: tuple[tuple[str, str], ...]
    returns: str
    generic: bool


def items(tokens: Tokens) -> list[Item]:
    """The items that `tokens` hold, in order. Inner attributes belong to none."""
    found, index = [], 0
    while index < len(tokens):
        if texts(tokens[index : index + 3]) == ["#", "!", "["]:
            index += 3
            continue
        start, attributes = tokens[index].start, []
        while texts(tokens[index : index + 2]) == ["#", "["] and index + 2 < len(tokens):
            attributes.append(tokens[index + 1])
            index += 2
        kind, name = _kind_and_name(tokens[index : index + 10])
        enders = (";",) if kind and kind not in _BRACED else (";", "{")
        end = next((at for at in range(index, len(tokens)) if tokens[at].text in enders), len(tokens) - 1)
        found.append(Item(kind, name, attributes, tokens[index : end + 1], start))
        index = end + 1
    return found


def _kind_and_name(head: Tokens) -> tuple[str, str]:
    for index, token in enumerate(head):
        after = [text for text in texts(head[index + 1 :]) if text not in ("!", "mut")][:1] or [""]
        if token.text == "const" and after[0] in ("fn", "unsafe", "async", "extern"):
            continue
        if (token.text in _KINDS and after[0].isidentifier()) or token.text in ("impl", "use"):
            return token.text, "" if token.text in ("impl", "use") else after[0]
        if token.text not in _QUALIFIERS and token.kind != "string":
            break
    return "", ""


def functions(found: list[Item]) -> Iterator[Item]:
    """Every function with a body, methods included."""
    for item in found:
        if item.kind == "fn" and item.body:
            yield item
        yield from functions(item.members)


def declared(tokens: Tokens) -> set[str]:
    """The modules, types, variants and macros that the code defines, at any depth."""
    found: set[str] = set()
    for item in (item for level in levels(tokens) for item in items(level)):
        if item.kind in TYPE_KINDS or item.kind in ("mod", "macro_rules"):
            found.add(item.name)
        if item.kind == "enum" and item.body:
            found.update(token.text for token in item.body.inside if token.kind == "word")
    return found


def imports(tokens: Tokens) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each name that a `use` brings in, at any depth, with its path. Globs name nothing."""
    for item in (item for level in levels(tokens) for item in items(level) if item.kind == "use"):
        tree = item.tokens[texts(item.tokens).index("use") + 1 :]
        yield from _leaves([token for token in tree if token.text != ";"], ())


def _leaves(tree: Tokens, prefix: tuple[str, ...]) -> Iterator[tuple[str, tuple[str, ...]]]:
    path, *alias = split(tree, "as") or [()]
    names = (*prefix, *(token.text for token in path if token.kind == "word" and token.text != "self"))
    if path and path[-1].text == "{":
        for branch in split(path[-1].inside):
            yield from _leaves(branch, names)
    elif names and path and path[-1].kind == "word":
        yield (alias[0][0].text if alias and alias[0] else names[-1]), names


def signature(source: str, function: Item) -> Signature:
    tokens = function.tokens[texts(function.tokens).index("fn") : -1]
    opening = next((index for index, token in outside_generics(tokens, True) if token.text == "("), None)
    if opening is None:
        return Signature((), "", generic=False)
    parameters = []
    for parameter in split(tokens[opening].inside, types=True):
        pattern, *kind = split(parameter, ":", types=True) or [()]
        parameters.append((spelling(source, pattern), spelling(source, kind[0]) if kind else ""))
    returns = split(tokens[opening + 2 :], "where") if texts(tokens[opening + 1 :][:1]) == ["->"] else []
    generic = any(token.kind == "word" for token in tokens[2:opening]) or any(
        "impl " in kind for _, kind in parameters
    )
    return Signature(tuple(parameters), spelling(source, returns[0]) if returns else "", generic)
