"""Refuse the changes to a library that could pass its tests without doing the job.

Tests share a process with the library, so the library must not gain a way to tell that it is being tested,
to end the run, or to change what an assertion means. What the original already does stays allowed.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from truegym.core.tasks.cache import MIB, cache_by_bytes
from truegym.core.text import clip
from truegym.envs.crates.build.crate import Files
from truegym.envs.crates.grading.disguises import explain_oversized, find_disguises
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
    get_source,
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
_ATTRIBUTES |= {"deprecated", "forbid", "non_exhaustive", "repr", "rustfmt", "track_caller"}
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
# Where the original names `std::process`, a submission may too, but not to end the program.
_EXIT = "`exit` or `exec`"
_MAX_REASONS, _MAX_DECLARATION_CHARACTERS = 8, 200


class _Fact(NamedTuple):
    """Something about a file. `label` names it in a message, and `detail` is only compared."""

    label: str
    detail: tuple[str, ...] = ()


class _Declaration(NamedTuple):
    """A function, a field, a type, or an import under a new name."""

    title: str
    # What must stay the same: its modules, and its types.
    shape: tuple[str, ...]
    is_public: bool = False
    parameters: tuple[str, ...] = ()
    text: str = ""


class _Profile(NamedTuple):
    # What a submission may not add to this file, and what it may not remove from it.
    powers: frozenset[_Fact]
    fixtures: frozenset[_Fact]
    # The modules of `std` that it names, of those that a submission may not be the first to use.
    modules: frozenset[str]
    declarations: Mapping[str, Sequence[_Declaration]]


def take_library(task: Task, files: Files) -> Files:
    """Return the library's changed files without their tests: the very text that is checked, and graded."""
    return {path: strip_tests(source) for path, source in _list_changed(task, files)}


def _list_changed(task: Task, files: Files) -> Iterator[tuple[str, str]]:
    for path, source in files.items():
        if is_library(task.crate, path) and source != task.original.get(path):
            yield path, source


def list_violations(task: Task, files: Files) -> list[str]:
    """List why the library in `files` can't be submitted."""
    originals = {path: _read_profile(task.original[path]) for path in task.crate.sources}
    modules = frozenset[str]().union(*(one.modules for one in originals.values()))
    reasons = []
    for path, source in _list_changed(task, files):
        try:
            if oversized := explain_oversized(source) or explain_oversized(strip_tests(source)):
                reasons.append(f"{path}: {oversized}")
                continue
            ours, theirs = originals.get(path) or _read_profile(""), _read_profile(source)
        except Unbalanced as error:
            reasons.append(f"{path}, {error}")
            continue
        gained = {
            fact
            for fact in theirs.powers - ours.powers
            if "process" in modules or not fact.label.startswith(_EXIT)
        }
        found = [f"{fact.label} may not be added or changed" for fact in gained]
        found += [f"{fact.label} may not be removed or changed" for fact in ours.fixtures - theirs.fixtures]
        found += [
            f"`std::{name}` may not be used, nor another module or import of that name"
            for name in theirs.modules - modules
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
    public = {title for title, found in ours.declarations.items() if any(one.is_public for one in found)}
    for title in public.union(pinned):
        wanted, found = ours.declarations.get(title, ()), theirs.declarations.get(title, ())
        is_same = {one.shape for one in wanted} == {one.shape for one in found}
        if not wanted and found:
            yield f"`{title}` may not be declared here"
        elif not is_same or (title in pinned and _is_reordered(wanted, found)):
            # An agent that has overwritten the file has no other way to see it again.
            yield f"`{title}` must stay as it was declared: `{wanted[0].text}`"


def _is_reordered(wanted: Sequence[_Declaration], found: Sequence[_Declaration]) -> bool:
    """Whether parameters have changed places. Where they have one type, only their names show it."""
    orders = {one.parameters for one in wanted}
    return any(
        one.parameters not in orders and sorted(one.parameters) in map(sorted, orders) for one in found
    )


def _get_name(token: Token) -> str:
    return token.text.removeprefix("r#")


@cache_by_bytes(32 * MIB)
def _read_profile(source: str) -> _Profile:
    outline = read_outline(library := strip_tests(source))
    imports = [
        (name.removeprefix("r#"), [part.removeprefix("r#") for part in path])
        for name, path in find_imports(outline.tokens)
    ]
    fixtures = {fact for placed in outline.items for fact in _find_fixtures(placed)}
    powers = {fact for placed in outline.items for fact in _find_item_powers(placed)}
    powers.update(_find_inner_attributes(outline.tokens), _check_imports(imports))
    powers.update(_Fact(*disguise) for disguise in find_disguises(library))
    powers.update(fact for level in walk(outline.tokens) for fact in _find_equalities(level))
    modules = {_get_name(word) for word, after in walk_runs(outline.tokens, 2) if after.text == "::"}
    modules.update(*(path for _, path in imports))
    found = [one for placed in outline.items for one in _find_declarations(library, placed)]
    found += [_Declaration(name, (), text=f"use … as {name}") for name, path in imports if name != path[-1]]
    declarations = defaultdict(list)
    for one in found:
        declarations[one.title].append(one)
    return _Profile(frozenset(powers), frozenset(fixtures), frozenset(modules & _MODULES), dict(declarations))


def _find_item_powers(placed: Placed) -> Iterator[_Fact]:
    """What one function may do gives no other the right to, so each fact names its item."""
    item, name = placed.item, placed.item.name
    own = _with_attributes(item)[: -1 if item.members else None]
    # An item without a name, such as the head of an `impl` block, is known by its text.
    identity = () if name else (" ".join(flatten(own)),)
    place = f" in `{placed.title}`" if name else ""
    for label, detail in set(_find_powers(own)):
        yield _Fact(label + place, (*placed.modules, *detail, *identity))
    if item.kind in ("macro_rules", "trait"):
        # A new trait's methods could take the place of those that tests call on standard types.
        members = tuple(member.name for member in item.members)
        yield _Fact(f"the {item.kind.removesuffix('_rules')} `{name}`", (*placed.modules, *members))
    taken = _STANDARD_VALUES | (set() if item.kind == "fn" else _STANDARD_TYPES)
    if name in taken and not placed.owner:
        yield _Fact(f"an item called `{name}`")


def _check_imports(imports: list[tuple[str, list[str]]]) -> Iterator[_Fact]:
    for name, path in imports:
        is_renamed, is_standard = name != path[-1], path[0] in ("std", "core", "alloc")
        if is_renamed and name in _STANDARD_VALUES | _STANDARD_TYPES | _STANDARD_MACROS | COMPARISONS:
            yield _Fact(f"an import called `{name}`", tuple(path))
        if is_renamed and path[-1] in {*_MACROS, *COMPARISONS, "test"}:
            yield _Fact(f"an import of `{path[-1]}` as `{name}`")
        if not is_standard and path[-1] in ("assert", "assert_eq", "assert_ne"):
            yield _Fact(f"an import of `{name}`", tuple(path))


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
    if {"exit", "exec"}.intersection(word.removeprefix("r#") for word in list_words(tokens)):
        yield _Fact(_EXIT)


def _find_equalities(level: Tokens) -> Iterator[_Fact]:
    """Yield each `PartialEq<…> for … {…}`. Items won't do: a brace among the generics ends one early."""
    # For each open `<`, the index of the name before it. `name` is that of the path which has just ended.
    names: list[int] = []
    name, start = 0, None
    for index, token in enumerate(level):
        if token.text == "for" and start is None and _get_name(level[name]) == "PartialEq":
            start = name
        elif token.text == "{" and start is not None:
            yield _Fact("`impl PartialEq`", tuple(flatten(level[start : index + 1])))
            start = None
        if token.text == "<":
            names.append(name)
        if token.text in (">", ">=") and names:
            name = names.pop()
        elif token.text != "::":
            name = index


def _find_fixtures(placed: Placed) -> Iterator[_Fact]:
    """Yield what gives the tests their meaning: macros, how values compare, and which files are built."""
    item, modules = placed.item, placed.modules
    if item.kind == "macro_rules":
        yield _Fact(f"the macro `{item.name}`", (*modules, *flatten(item.tokens)))
    elif is_comparison(item):
        trait, owner = read_impl(item)
        yield _Fact(f"`impl {trait} for {owner}`", (*modules, *flatten(item.tokens)))
    elif item.kind == "mod":
        # A copy of a module would have neither its unit tests nor its other fixtures.
        conditions = [
            text for group in item.attributes for fact in _check_attribute(group) for text in fact.detail
        ]
        yield _Fact(f"the module `{item.name}`", (*modules, item.tokens[-1].text, *conditions))
    derives = [group for group in item.attributes if to_texts(group.inside[:1]) in (["derive"], ["cfg_attr"])]
    for trait in COMPARISONS.intersection(list_words(derives)):
        yield _Fact(f"the derived `{trait}` of `{item.name}`", modules)


def _find_declarations(source: str, placed: Placed) -> Iterator[_Declaration]:
    item = placed.item
    if item.kind not in ("fn", *TYPE_KINDS):
        return
    title, modules = placed.title, placed.modules
    if item.kind == "fn":
        group, owner = find_parameters(item), title.rpartition("::")[0]
        parameters = split(group.inside, types=True) if group else []
        types = [_normalise(kind, owner) for kind in (*map(find_type, parameters), find_return_type(item))]
        names = [" ".join(to_texts(one)).partition(" :")[0].removeprefix("mut ") for one in parameters]
        text = _quote(source, item.tokens[:-1])
        yield _Declaration(title, (*modules, *types), _is_exported(item), tuple(names), text)
    else:
        yield _Declaration(title, (*modules, *flatten(item.tokens)), text=_quote(source, item.tokens))
    for field in list_fields(item):
        shape, text = (*modules, _normalise(find_type(field.tokens), title)), _quote(source, field.tokens)
        yield _Declaration(f"{title}::{field.name}", shape, _is_exported(field), text=text)


def _quote(source: str, tokens: Tokens) -> str:
    return clip(" ".join(get_source(source, tokens).split()), _MAX_DECLARATION_CHARACTERS)


def _is_exported(item: Item) -> bool:
    return item.is_public and to_texts(item.tokens[1:2]) != ["("]


def _normalise(kind: Tokens, owner: str) -> str:
    """Write a type without the paths, lifetimes and `Self` in it, which can be spelt in several ways."""
    texts = [*flatten(kind[1:] if to_texts(kind[:1]) == ["mut"] else kind), ""]
    kept = (text for text, after in pairwise(texts) if "::" not in (text, after) and text[0] != "'")
    return " ".join(owner if text == "Self" else text for text in kept).replace(" < >", "")
