"""Find the items of a source file with the blocks that they are in, and tell test code from the library."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from truegym.core.tasks.cache import MIB, cache_by_bytes
from truegym.envs.rust_common.syntax.outline import Item, parse_items
from truegym.envs.rust_common.syntax.tokens import Token, Tokens, parse, skip_generics, split, to_texts

COMPARISONS = frozenset({"PartialEq", "PartialOrd", "Ord"})
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
# What a token takes in memory, over the characters that it spans.
_BYTES_PER_CHARACTER = 60


@dataclass(frozen=True, slots=True)
class Placed:
    """An item, and the modules, traits and `impl` blocks around it, the outermost first."""

    item: Item
    parents: tuple[Item, ...]
    # Whether it is compiled only for tests, by its own attribute or that of a module around it.
    is_test_code: bool

    @property
    def modules(self) -> tuple[str, ...]:
        return tuple(parent.name for parent in self.parents if parent.kind == "mod")

    @property
    def owner(self) -> Item | None:
        """The `impl` block or trait that it is a member of."""
        return self.parents[-1] if self.parents and self.parents[-1].kind != "mod" else None

    @property
    def title(self) -> str:
        """Such as `Parser::next`."""
        owner = self.owner and (self.owner.name or read_impl(self.owner)[1])
        return f"{owner}::{self.item.name}" if owner else self.item.name


@dataclass(frozen=True, slots=True)
class Outline:
    tokens: Tokens
    items: tuple[Placed, ...]

    def list_functions(self) -> list[Placed]:
        """List the library's functions that have a body."""
        return [one for one in self.items if one.item.kind == "fn" and one.item.body and not one.is_test_code]

    def list_test_roots(self) -> list[Placed]:
        """List the outermost items of test code."""
        return [one for one in self.items if one.is_test_code and not any(map(is_for_tests, one.parents))]


def _measure(outline: Outline) -> int:
    return _BYTES_PER_CHARACTER * (outline.tokens[-1].end if outline.tokens else 0)


@cache_by_bytes(64 * MIB, size=_measure)
def read_outline(source: str) -> Outline:
    """Raises `Unbalanced`."""
    tokens = parse(source)
    return Outline(tokens, tuple(_place(parse_items(tokens), (), False)))


def _place(items: list[Item], parents: tuple[Item, ...], in_tests: bool) -> Iterator[Placed]:
    for item in items:
        # A member of an `impl` block can't be moved on its own, so it counts as whatever the block is.
        is_test_code = in_tests or (is_for_tests(item) and all(parent.kind == "mod" for parent in parents))
        yield Placed(item, parents, is_test_code)
        yield from _place(item.members, (*parents, item), is_test_code)


def is_for_tests(item: Item) -> bool:
    return any(to_texts(group.inside) == ["test"] or requires_test(group) for group in item.attributes)


def requires_test(attribute: Token) -> bool:
    """Whether it is `[cfg(test)]` or `[cfg(all(test, …))]`."""
    if to_texts(attribute.inside) != ["cfg", "("]:
        return False
    condition = attribute.inside[1].inside
    parts = split(condition[1].inside) if to_texts(condition) == ["all", "("] else [condition]
    return ["test"] in map(to_texts, parts)


def read_impl(block: Item) -> tuple[str, str]:
    """Return the names of an `impl` block's trait, which may be "", and of its type."""
    after = block.tokens[to_texts(block.tokens).index("impl") + 1 : -1]
    head = next(iter(split([token for _, token in skip_generics(after, types=True)], "where")), [])
    names = [[token.text for token in part if token.kind == "word"] or [""] for part in split(head, "for")]
    return names[0][-1] if len(names) > 1 else "", names[-1][-1] if names else ""


def find_parameters(function: Item) -> Token | None:
    """Find the group that holds a function's parameters."""
    after = function.tokens[to_texts(function.tokens).index("fn") :]
    return next((token for _, token in skip_generics(after, types=True) if token.text == "("), None)


def takes_self(function: Item) -> bool:
    group = find_parameters(function)
    return group is not None and any(
        "self" in to_texts(first) for first in split(group.inside, types=True)[:1]
    )


def list_fields(struct: Item) -> list[Item]:
    """List a struct's named fields. The tokens of each are its visibility, name, colon and type."""
    fields = []
    for part in split(struct.body.inside, types=True) if struct.kind == "struct" and struct.body else ():
        for item in parse_items(part)[:1]:
            if ":" in (texts := to_texts(item.tokens))[1:]:
                fields.append(replace(item, kind="field", name=texts[texts.index(":") - 1]))
    return fields


def find_type(declaration: Tokens) -> Tokens:
    """Return what follows the colon of a field or a parameter. For `&self`, that is all of it."""
    texts = to_texts(declaration)
    return declaration[texts.index(":") + 1 :] if ":" in texts else declaration


def find_return_type(function: Item) -> Tokens:
    group = find_parameters(function)
    after = [token for token in function.tokens[:-1] if group and token.start >= group.end]
    return next(iter(split(after[1:], "where")), ()) if to_texts(after[:1]) == ["->"] else ()


def is_comparison(item: Item) -> bool:
    return item.kind == "impl" and read_impl(item)[0] in COMPARISONS


def flatten(tokens: Tokens) -> Iterator[str]:
    """Yield the text of each token and bracket, without the commas that a formatter adds at a group's end."""
    for token in tokens:
        yield token.text
        if token.kind == "group":
            yield from flatten(token.inside[:-1] if to_texts(token.inside[-1:]) == [","] else token.inside)
            yield _CLOSERS[token.text]


def find_lines(source: str, start: int, end: int, with_comments: bool = True) -> tuple[int, int]:
    """Widen a span to its whole lines and the comments just above, where no other code shares them."""
    first = source.rfind("\n", 0, start) + 1
    last = source.find("\n", end) + 1 or len(source)
    after = source[end:last].strip()
    if source[first:start].strip() or (after and not after.startswith("//")):
        return start, end
    while with_comments and first:
        above = source.rfind("\n", 0, first - 1) + 1
        line = source[above:first].strip()
        if not line.startswith("//") or line.startswith("//!"):
            break
        first = above
    return first, last


def cut_item(source: str, item: Item) -> tuple[int, int, str]:
    """Make the edit that removes an item with its comments, and the blank line before it."""
    start, end = find_lines(source, item.start, item.end)
    return start - source.endswith("\n\n", 0, start), end, ""


def read_docs(source: str, item: Item) -> str:
    """Return the doc comment above an item or among its attributes."""
    lines = source[
        find_lines(source, item.start, item.start + len(source))[0] : item.tokens[0].start
    ].splitlines()
    return "\n".join(line.strip()[3:].removeprefix(" ") for line in lines if line.strip().startswith("///"))
