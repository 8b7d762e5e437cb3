"""Stop a submission from redefining the names that the tests use. They import all of its names."""

import re
from collections.abc import Iterator

from truegym.envs.rust.build.compiler import HARNESS
from truegym.envs.rust_common.syntax.outline import (
    Item,
    find_declared,
    find_imports,
    parse_items,
    parse_signature,
)
from truegym.envs.rust_common.syntax.tokens import Edit, Tokens, list_words, parse, to_texts, walk_runs

_PRIMITIVES = ["bool", "char", "str", "f32", "f64"]
_PRIMITIVES += [f"{sign}{size}" for sign in "iu" for size in (8, 16, 32, 64, 128, "size")]
# Each name that needs no import, with its path in the standard library.
_PRELUDE = {
    "std": (),
    **{name: (name.lower(), name) for name in ("String", "Vec", "Default", "Option", "Result")},
    "Box": ("boxed", "Box"),
    **{name: ("option", "Option", name) for name in ("Some", "None")},
    **{name: ("result", "Result", name) for name in ("Ok", "Err")},
    **{name: ("primitive", name) for name in _PRIMITIVES},
}
_STANDARD_MACROS = frozenset(
    {"assert", "assert_eq", "assert_ne", "debug_assert", "debug_assert_eq", "debug_assert_ne", "matches"}
    | {"panic", "unreachable", "unimplemented", "todo", "vec", "concat", "stringify", "thread_local"}
    | {"format", "format_args", "print", "println", "eprint", "eprintln", "write", "writeln", "dbg"}
)


def pin_standard_names(tests: Tokens, context: Tokens) -> str:
    """Write an import of each standard name in `tests`. It takes priority over the submission's glob.

    `context` is the task's other code. The tests may rely on its imports, and its own names are not pinned.
    """
    paths: dict[str, tuple[str, ...]] = dict(_PRELUDE)
    taken = find_declared(tests) | find_declared(context) | {name for name, _ in find_imports(tests)}
    taken.update(item.name for code in (tests, context) for item in parse_items(code))
    for name, (root, *path) in find_imports(context):
        if root in ("std", "core") and not (name in _PRELUDE and name[0].isupper()):
            paths[name] = tuple(path)
        else:
            taken.add(name)
    names = sorted(paths.keys() & set(list_words(tests)) - taken - {"_"})
    return "".join(f"use {'::'.join(['', HARNESS, 'real', *paths[name]])} as {name}; " for name in names)


def qualify_macros(tokens: Tokens, known: set[str]) -> Iterator[Edit]:
    """Yield edits that call each standard macro by a path that the submission can't redefine."""
    standard = _STANDARD_MACROS - known
    for before, name, bang, group in walk_runs(tokens, 4):
        if name.text in standard and bang.text == "!" and group.kind == "group" and before.text != "::":
            yield name.start, name.end, f" ::{HARNESS}::real::{name.text}"


def find_called_methods(tests: Tokens) -> set[str]:
    runs = walk_runs(tests, 3)
    return {name.text for before, name, after in runs if before.text == "." and after.text in ("(", "::")}


def find_function_names(tokens: Tokens) -> set[str]:
    runs = walk_runs(tokens, 2)
    return {name.text.removeprefix("r#") for keyword, name in runs if keyword.text == "fn" and name.text}


def find_trait_methods(code: Tokens) -> set[str]:
    """Return the methods with which the code's traits could shadow those of a standard type."""
    names = list_words(code)
    traits = _find_plain_traits(parse_items(code))
    if len(traits) < names.count("trait") and "macro_rules" in names:
        return {name.removeprefix("r#") for name in names}
    return {name for trait in traits for name in find_function_names(trait.tokens)}


def _find_plain_traits(found: list[Item]) -> list[Item]:
    """Find the traits that no macro contributes to. The tests can't see one that is inside a function."""
    traits = []
    for item in found:
        if item.kind == "trait" and all(member.kind for member in item.members):
            traits.append(item)
        elif item.kind == "mod":
            traits += _find_plain_traits(item.members)
    return traits


def pin_return_types(context: str, header: str, tests: Tokens) -> str:
    """Write a module that compiles only if functions keep the return types of the header and solution.

    Otherwise a type with methods and operators of its own could pass `f(x).is_err()` for any `x`.
    """
    tokens, test_names = parse(context), set(list_words(tests))
    aliases = {item.name for item in parse_items(tokens) if item.kind == "type"}
    pins: dict[str, set[str]] = {}
    for item in parse_items(tokens):
        if item.kind == "fn" and item.name in test_names and re.search(rf"\bfn\s+{item.name}\b", header):
            pins.setdefault(item.name, set()).add(_write_pin(context, item, aliases, find_declared(tokens)))
    source = " ".join(pin for pin, *others in pins.values() if pin and not others)
    imports = pin_standard_names(parse(source), tokens) if source else ""
    return source and f"mod return_types {{ use crate::*; {imports}{source} }}"


def _write_pin(source: str, function: Item, aliases: set[str], own_types: set[str]) -> str:
    found = parse_signature(source, function)
    kinds = [" ".join(kind.split()) for kind in (*(kind for _, kind in found.parameters), found.returns)]
    *parameters, returns = (re.sub(r"'(?!static\b)\w+", "'_", kind) for kind in kinds)
    unnameable = (aliases | {"impl"}) & {*re.findall(r"\w+", " ".join(kinds))}
    # The submission defines the task's own types, so pinning one would achieve nothing.
    if returns.partition("<")[0] in own_types:
        return ""
    if not returns or found.generic or unnameable or {"async", "unsafe"} & {*to_texts(function.tokens)}:
        return ""
    given = ", ".join(f"a{number}: {kind}" for number, kind in enumerate(parameters))
    call = f"{function.name}({', '.join(f'a{number}' for number in range(len(parameters)))})"
    # The array stops a reference to the submission's own type from being coerced to the pinned type.
    return f"fn _pin_{function.name}({given}) {{ let found = [{call}]; let _: [{returns}; 1] = found; }}"
