"""Keep what tests mean out of the reach of the submission, whose names they import wholesale."""

import re

from truegym.envs.rust.compiler import HARNESS
from truegym.envs.rust.outline import Item, declared, imports, items, signature
from truegym.envs.rust.tokens import Tokens, levels, parse, texts, words

_PRIMITIVES = ["bool", "char", "str", "f32", "f64"]
_PRIMITIVES += [f"{sign}{size}" for sign in "iu" for size in (8, 16, 32, 64, 128, "size")]
# Each name that needs no import, with its path in the standard library.
_ALWAYS_THERE = {
    "std": (),
    "String": ("string", "String"),
    "Vec": ("vec", "Vec"),
    "Box": ("boxed", "Box"),
    "Default": ("default", "Default"),
    "Option": ("option", "Option"),
    "Some": ("option", "Option", "Some"),
    "None": ("option", "Option", "None"),
    "Result": ("result", "Result"),
    "Ok": ("result", "Result", "Ok"),
    "Err": ("result", "Result", "Err"),
    **{name: ("primitive", name) for name in _PRIMITIVES},
}


def standard_names(tests: Tokens, context: Tokens) -> str:
    """An import of each standard name that `tests` use. A named import outranks the submission's glob.

    `context` is the task's other code, whose imports the tests may rely on and whose own names stay free.
    """
    paths: dict[str, tuple[str, ...]] = dict(_ALWAYS_THERE)
    taken = declared(tests) | declared(context) | {name for name, _ in imports(tests)}
    taken.update(item.name for code in (tests, context) for item in items(code))
    for name, (root, *path) in imports(context):
        if root in ("std", "core") and not (name in _ALWAYS_THERE and name[0].isupper()):
            paths[name] = tuple(path)
        else:
            taken.add(name)
    names = sorted(paths.keys() & set(words(tests)) - taken - {"_"})
    return "".join(f"use {'::'.join(['', HARNESS, 'real', *paths[name]])} as {name}; " for name in names)


def called_methods(tests: Tokens) -> set[str]:
    return {
        level[index].text
        for level in levels(tests)
        for index in range(1, len(level) - 1)
        if level[index - 1].text == "." and level[index + 1].text in ("(", "::")
    }


def function_names(tokens: Tokens) -> set[str]:
    return {
        level[index + 1].text.removeprefix("r#")
        for level in levels(tokens)
        for index in range(len(level) - 1)
        if level[index].text == "fn"
    }


def trait_methods(code: Tokens) -> set[str]:
    """The methods that the code's own traits could give a standard type, ahead of the type's own."""
    names = words(code)
    traits = _written_out_traits(items(code))
    if len(traits) < names.count("trait") and "macro_rules" in names:
        return {name.removeprefix("r#") for name in names}
    return {name for trait in traits for name in function_names(trait.tokens)}


def _written_out_traits(found: list[Item]) -> list[Item]:
    """Those in which no macro has a say. One inside a function is out of the tests' reach."""
    traits = []
    for item in found:
        if item.kind == "trait" and all(member.kind for member in item.members):
            traits.append(item)
        elif item.kind == "mod":
            traits += _written_out_traits(item.members)
    return traits


def return_types(context: str, header: str, called: set[str]) -> str:
    """A module that holds functions to the return types on which the header and the solution agree.

    Otherwise a type with methods and operators of its own could pass `f(x).is_err()` for any `x`.
    """
    tokens = parse(context)
    aliases = {item.name for item in items(tokens) if item.kind == "type"}
    pins: dict[str, set[str]] = {}
    for item in items(tokens):
        if item.kind == "fn" and item.name in called and re.search(rf"\bfn\s+{item.name}\b", header):
            pins.setdefault(item.name, set()).add(_pin(context, item, aliases, declared(tokens)))
    source = " ".join(pin for pin, *others in pins.values() if pin and not others)
    return source and f"mod return_types {{ use crate::*; {standard_names(parse(source), tokens)}{source} }}"


def _pin(source: str, function: Item, aliases: set[str], own_types: set[str]) -> str:
    found = signature(source, function)
    kinds = [" ".join(kind.split()) for kind in (*(kind for _, kind in found.parameters), found.returns)]
    *parameters, returns = (re.sub(r"'(?!static\b)\w+", "'_", kind) for kind in kinds)
    unnameable = (aliases | {"impl"}) & {*re.findall(r"\w+", " ".join(kinds))}
    # A type of the task's own is the submission's to define anyway.
    if returns.partition("<")[0] in own_types:
        return ""
    if not returns or found.generic or unnameable or {"async", "unsafe"} & {*texts(function.tokens)}:
        return ""
    given = ", ".join(f"a{number}: {kind}" for number, kind in enumerate(parameters))
    call = f"{function.name}({', '.join(f'a{number}' for number in range(len(parameters)))})"
    # In an array, a reference to a type of the submission's isn't coerced to the one that is asked for.
    return f"fn _pin_{function.name}({given}) {{ let found = [{call}]; let _: [{returns}; 1] = found; }}"
