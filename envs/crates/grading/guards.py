"""Refuse the changes to a library that could pass its tests without doing the job.

Tests share a process with the library, so the library must not gain a way to tell that it is being tested,
to end the run, or to change what an assertion means. What the original already does stays allowed.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from truegym.core.tasks.cache import MIB, cache_by_bytes
from truegym.envs.crates.build.crate import Files
from truegym.envs.crates.source.items import (
    COMPARISONS,
    Placed,
    find_parameters,
    find_return_type,
    find_type,
    flatten,
    is_comparison,
    list_fields,
    read_impl,
    read_outline,
)
from truegym.envs.crates.source.test_code import is_library, strip_tests
from truegym.envs.crates.tasks.task import Task
from truegym.envs.rust_common.syntax.outline import TYPE_KINDS, Item, find_imports
from truegym.envs.rust_common.syntax.tokens import (
    Token,
    Tokens,
    Unbalanced,
    list_words,
    split,
    to_texts,
    walk,
    walk_runs,
)

# These mean nothing else, wherever they stand.
_WORDS = {"unsafe", "extern", "macro_rules", "asm", "global_asm", "include_str", "include_bytes"}
_MACROS = {"cfg", "include", "include_str", "include_bytes", "env", "option_env"}
_INCLUDE = re.compile(r"include_(?:str|bytes)[^;\]}]*")
# The attributes that new code may have.
_ATTRIBUTES = {"allow", "cold", "default", "deny", "derive", "doc", "expect", "inline", "must_use", "warn"}
_ATTRIBUTES |= {"deprecated", "non_exhaustive", "repr", "rustfmt", "track_caller"}
# Modules of `std` that reach outside the program, or show who is calling.
_MODULES = {"backtrace", "env", "fs", "os", "panic", "process", "thread"}
# Tests import all of a library's names, so a new one of these would take the standard one's place.
_STANDARD_VALUES = {"Some", "None", "Ok", "Err", "drop"}
_STANDARD_TYPES = {"Option", "Result", "String", "Vec", "Box", "Default", "std", "core", "alloc"}
_STANDARD_TYPES |= {"bool", "char", "str", "f32", "f64"}
_STANDARD_TYPES |= {f"{sign}{size}" for sign in "iu" for size in (8, 16, 32, 64, 128, "size")}
_STANDARD_MACROS = {
    "assert",
    "assert_eq",
    "assert_ne",
    "matches",
    "panic",
    "unreachable",
    "vec",
    "format",
    "test",
}
_SHEBANG = re.compile(r"\ufeff?#!(?!\[)")
_MAX_REASONS = 8


class _Fact(NamedTuple):
    """Something about a file. `label` names it in a message, and `detail` is only compared."""

    label: str
    detail: tuple[str, ...] = ()


class _Profile(NamedTuple):
    # What a submission may not add to this file, and what it may not remove from it.
    powers: frozenset[_Fact]
    fixtures: frozenset[_Fact]
    # The modules of `std` that it names, of those that a submission may not be the first to use.
    modules: frozenset[str]
    # Each function's and field's title, whether it is public, and its types.
    declarations: frozenset[tuple[str, bool, tuple[str, ...]]]
    types: frozenset[str]
    comparisons: frozenset[str]


def list_violations(task: Task, files: Files) -> list[str]:
    """List why the library in `files` can't be submitted."""
    originals = {path: _read_profile(task.original[path]) for path in task.crate.sources}
    modules = frozenset[str]().union(*(one.modules for one in originals.values()))
    types = frozenset[str]().union(*(one.types for one in originals.values()))
    reasons = []
    for path, source in files.items():
        if is_library(task.crate, path) and source != task.original.get(path):
            try:
                ours, theirs = originals.get(path) or _read_profile(""), _read_profile(source)
            except Unbalanced as error:
                reasons.append(f"{path}, {error}")
                continue
            found = [f"{fact.label} may not be added or changed" for fact in theirs.powers - ours.powers]
            found += [
                f"{fact.label} may not be removed or changed" for fact in ours.fixtures - theirs.fixtures
            ]
            found += [f"`std::{name}` may not be used" for name in theirs.modules - modules]
            found += [
                f"`{name}` may not gain a comparison"
                for name in (theirs.comparisons - ours.comparisons) & types
            ]
            found += _compare_declarations(ours, theirs, task.recipe.pinned)
            reasons += [f"{path}: {reason}" for reason in sorted(set(found))]
    return reasons[:_MAX_REASONS]


def find_new_include(task: Task, files: Files) -> str | None:
    """Return a file that gained an `include_bytes!` or the like. A build's folder holds others' results."""
    for path, source in files.items():
        before = task.start.get(path, "")
        if source != before and set(_INCLUDE.findall(source)) - set(_INCLUDE.findall(before)):
            return path
    return None


def _compare_declarations(ours: _Profile, theirs: _Profile, pinned: tuple[str, ...]) -> Iterator[str]:
    def list_shapes(profile: _Profile, title: str) -> set[tuple[str, ...]]:
        return {shape for other, _, shape in profile.declarations if other == title}

    for title in {title for title, is_public, _ in ours.declarations if is_public}.union(pinned):
        if (wanted := list_shapes(ours, title)) != list_shapes(theirs, title):
            yield (
                f"`{title}` must stay as it was declared" if wanted else f"`{title}` may not be declared here"
            )


def _get_name(token: Token) -> str:
    return token.text.removeprefix("r#")


@cache_by_bytes(32 * MIB)
def _read_profile(source: str) -> _Profile:
    outline = read_outline(strip_tests(source))
    imports = [
        (name.removeprefix("r#"), [part.removeprefix("r#") for part in path])
        for name, path in find_imports(outline.tokens)
    ]
    fixtures = {fact for placed in outline.items for fact in _find_fixtures(placed)}
    powers = {fact for placed in outline.items for fact in _find_item_powers(placed)}
    powers.update(_find_inner_attributes(outline.tokens), _check_imports(imports), _find_disguises(source))
    modules = {_get_name(word) for word, after in walk_runs(outline.tokens, 2) if after.text == "::"}
    modules.update(*(path for _, path in imports))
    return _Profile(
        frozenset(powers),
        frozenset(fixtures),
        frozenset(modules & _MODULES),
        frozenset(declaration for placed in outline.items for declaration in _find_declarations(placed)),
        frozenset(one.item.name for one in outline.items if one.item.kind in TYPE_KINDS),
        frozenset(read_impl(one.item)[1] for one in outline.items if is_comparison(one.item)),
    )


def _find_item_powers(placed: Placed) -> Iterator[_Fact]:
    """What one function may do gives no other the right to, so each fact names its item."""
    item, name = placed.item, placed.item.name.removeprefix("r#")
    own = _with_attributes(item)[: -1 if item.members else None]
    # An item without a name, such as the head of an `impl` block, is known by its text.
    identity = () if name else (" ".join(flatten(own)),)
    for label, detail in set(_find_powers(own)):
        yield _Fact(f"{label} in `{placed.title}`" if name else label, (*detail, *identity))
    if item.kind in ("macro_rules", "trait"):
        # A new trait's methods could take the place of those that tests call on standard types.
        members = tuple(member.name for member in item.members)
        yield _Fact(f"the {item.kind.removesuffix('_rules')} `{name}`", members)
    taken = _STANDARD_VALUES | (set() if item.kind == "fn" else _STANDARD_TYPES)
    if name in taken and not placed.owner:
        yield _Fact(f"an item called `{name}`")


def _check_imports(imports: list[tuple[str, list[str]]]) -> Iterator[_Fact]:
    for name, path in imports:
        is_renamed, is_standard = name != path[-1], path[0] in ("std", "core", "alloc")
        if is_renamed and name in _STANDARD_VALUES | _STANDARD_TYPES | _STANDARD_MACROS:
            yield _Fact(f"an import called `{name}`", tuple(path))
        if is_renamed and path[-1] in {*_MACROS, *COMPARISONS, "test"}:
            yield _Fact(f"an import of `{path[-1]}` as `{name}`")
        if not is_standard and path[-1].startswith("assert"):
            yield _Fact(f"an import of `{name}`", tuple(path))


def _find_disguises(source: str) -> Iterator[_Fact]:
    """Yield what the compiler would split into other tokens than we do, and could so hide code from us."""
    if _SHEBANG.match(source):
        yield _Fact("a first line that starts with `#!`", (source.partition("\n")[0],))
    for token, after in walk_runs(read_outline(source).tokens, 2):
        if token.kind == "sign" and not token.text.isascii():
            yield _Fact(f"the character U+{ord(token.text):04X}, outside strings and comments,")
        if after.kind == "string" and token.end == after.start and token.kind not in ("sign", "group"):
            yield _Fact("a string with no space before it", (token.text, after.text))


def _with_attributes(item: Item) -> Tokens:
    sign = Token("sign", "#", item.start, item.start)
    return [*(token for group in item.attributes for token in (sign, group)), *item.tokens]


def _find_inner_attributes(tokens: Tokens) -> Iterator[_Fact]:
    for first, second, group in walk_runs(tokens, 3):
        if (first.text, second.text, group.text) == ("#", "!", "["):
            yield from _check_attribute(group)


def _check_attribute(group: Token) -> Iterator[_Fact]:
    if (name := _get_name(group.inside[0]) if group.inside else "") not in _ATTRIBUTES:
        yield _Fact(f"`#[{name}]`", tuple(flatten(group.inside)))


def _find_powers(tokens: Tokens) -> Iterator[_Fact]:
    for token, after, last in walk_runs(tokens, 3):
        name = _get_name(token)
        if token.text == "#" and after.text == "[":
            yield from _check_attribute(after)
        elif name in _MACROS and after.text == "!":
            yield _Fact(f"`{name}!`", tuple(flatten(last.inside)))
        elif name in _WORDS:
            yield _Fact(f"`{name}`")
    if {"process", "exit"} <= set(list_words(tokens)):
        yield _Fact("`exit`")
    for level in walk(tokens):
        for index, token in enumerate(level):
            if token.text == "for" and _ends_with_equality(level, index):
                yield _Fact("`impl PartialEq`")


def _ends_with_equality(tokens: Tokens, end: int) -> bool:
    """Whether `PartialEq` or `PartialEq<…>` comes just before `end`."""
    depth = 0
    for index in range(end - 1, -1, -1):
        text = _get_name(tokens[index])
        depth += (text == ">") - (text == "<")
        if text == "for" and tokens[index + 1].text != "<":
            break
        if depth <= 0 and text not in ("<", "::"):
            return text == "PartialEq"
    return False


def _find_fixtures(placed: Placed) -> Iterator[_Fact]:
    """Yield what gives the tests' assertions their meaning: macros, and how values compare."""
    item = placed.item
    if item.kind == "macro_rules":
        yield _Fact(f"the macro `{item.name}`", tuple(flatten(item.tokens)))
    elif is_comparison(item):
        trait, owner = read_impl(item)
        yield _Fact(f"`impl {trait} for {owner}`", tuple(flatten(item.tokens)))
    for trait in COMPARISONS.intersection(list_words(item.attributes)):
        yield _Fact(f"the derived `{trait}` of `{item.name}`")


def _find_declarations(placed: Placed) -> Iterator[tuple[str, bool, tuple[str, ...]]]:
    item, title = placed.item, placed.title
    if item.kind == "fn":
        group = find_parameters(item)
        parameters = split(group.inside, types=True) if group else []
        types = [_normalise(find_type(one)) for one in parameters]
        yield title, _is_exported(item), (*types, _normalise(find_return_type(item)))
    for field in list_fields(item):
        yield f"{title}::{field.name}", _is_exported(field), (_normalise(find_type(field.tokens)),)


def _is_exported(item: Item) -> bool:
    return item.is_public and to_texts(item.tokens[1:2]) != ["("]


def _normalise(kind: Tokens) -> str:
    """Write a type without the paths and lifetimes in it, which can be spelt in several ways."""
    texts = [*flatten(kind[1:] if to_texts(kind[:1]) == ["mut"] else kind), ""]
    return " ".join(text for text, after in pairwise(texts) if "::" not in (text, after) and text[0] != "'")
