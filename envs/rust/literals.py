"""Values, read from a Rust literal or from what `{:?}` printed, in one form that can be compared.

The two notations are nearly the same, so one reader serves. That is what lets an assertion's expected
value stay outside the sandbox: it is never compiled.
"""

import re
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

from truegym.envs.rust.tokens import Token, Tokens, outside_generics, parse, split, texts

_LONGEST_REPEAT = 100_000
_INTEGER = re.compile(r"(0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+|[0-9]+)(?:[iu](?:8|16|32|64|128|size))?")
_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F_]+)\}|x([0-9a-fA-F]{2})|\n\s*|(.))")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "0": "\0", None: ""}
# Methods that change a literal's type but not how it prints.
_CONVERSIONS = {"to_string": {"str"}, "into": {"str"}, "to_owned": {"str", "list"}, "to_vec": {"list"}}
_CONTAINERS = {"String": "str", "Vec": "list", "VecDeque": "list"} | dict.fromkeys(
    ("HashMap", "BTreeMap", "HashSet", "BTreeSet"), "unordered"
)
_STANDARD_NAMES = {"Some", "None", "Ok", "Err"}


class Value(NamedTuple):
    """`kind` is int, float, bool, char, str, list, tuple, unordered, or the name of a variant or struct."""

    kind: str
    content: Any


class _NotALiteral(ValueError):
    pass


def literal(tokens: Tokens) -> Value | None:
    """The value of an expression that is only data, else None."""
    try:
        return _value(tokens)
    except (ValueError, RecursionError, OverflowError):
        return None


def printed(text: str) -> Value:
    """The value that `{:?}` printed. Text of no known shape equals only the same text."""
    try:
        return literal(parse(text)) or Value("text", text)
    except ValueError:
        return Value("text", text)


def is_standard(value: Value) -> bool:
    """Whether it is made of the standard library's types alone, all of which implement `Debug`."""
    if value.kind[0].isupper() and value.kind not in _STANDARD_NAMES:
        return False
    return not isinstance(value.content, tuple | frozenset) or all(map(is_standard, value.content))


def as_f32(value: Value) -> Value:
    """With each float rounded as a literal of type f32 is."""
    if value.kind == "float" and abs(value.content) < 3.4e38:
        return Value("float", struct.unpack("f", struct.pack("f", value.content))[0])
    if isinstance(value.content, tuple | frozenset):
        return Value(value.kind, type(value.content)(map(as_f32, value.content)))
    return value


def _value(tokens: Tokens) -> Value:
    match texts(tokens):
        case ["&" | "&&", _, *_]:
            return _value(tokens[1:])
        case [_, *_, ".", method, "("] if method in _CONVERSIONS and not tokens[-1].inside:
            return _of_kind(_value(tokens[:-3]), _CONVERSIONS[method])
        case ["-", _] if tokens[1].kind == "number":
            number = _number(tokens[1])
            return Value(number.kind, -number.content)
        case ["vec", "!", "[" | "("]:
            return _list(tokens[2])
        case ["true" | "false" as word]:
            return Value("bool", word == "true")
        case [_] if tokens[0].kind in _READERS:
            return _READERS[tokens[0].kind](tokens[0])
    return _named(tokens)


def _of_kind(value: Value, kinds: set[str]) -> Value:
    if value.kind not in kinds:
        raise _NotALiteral
    return value


def _number(token: Token) -> Value:
    digits = token.text.replace("_", "")
    if integer := _INTEGER.fullmatch(digits):
        return Value("int", int(integer[1], 10 if integer[1].isdecimal() else 0))
    return Value("float", float(digits.removesuffix("f32").removesuffix("f64")))


def _unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1] or escape[2]
        return chr(int(code.replace("_", ""), 16)) if code else _ESCAPED.get(escape[3], escape[3])

    return _ESCAPE.sub(character, text)


def _string(token: Token) -> Value:
    prefix = token.text[: token.text.index('"')]
    text = token.text[len(prefix) + 1 : token.text.rindex('"')]
    text = text if "r" in prefix else _unescaped(text)
    if "b" in prefix:
        return Value("list", tuple(Value("int", ord(byte)) for byte in text))
    return Value("str", text)


def _char(token: Token) -> Value:
    character = _unescaped(token.text.removeprefix("b")[1:-1])
    return Value("int", ord(character)) if token.text[0] == "b" else Value("char", character)


def _list(group: Token) -> Value:
    item, *count = split(group.inside, ";") or [()]
    if not count:
        return Value("list", tuple(map(_value, split(group.inside))))
    if (times := _of_kind(_value(count[0]), {"int"}).content) > _LONGEST_REPEAT:
        raise _NotALiteral
    return Value("list", (_value(item),) * times)


def _group(group: Token) -> Value:
    if group.text == "[":
        return _list(group)
    parts = split(group.inside)
    if group.text == "{":
        entries = [tuple(map(_value, split(part, ":"))) for part in parts]
        return Value("unordered", frozenset(e[0] if len(e) == 1 else Value("tuple", e) for e in entries))
    if len(parts) == 1 and group.inside[-1].text != ",":
        return _value(parts[0])
    return Value("tuple", tuple(map(_value, parts)))


def _named(tokens: Tokens) -> Value:
    """A variant, a struct, or a constructor of a standard container."""
    group = tokens[-1] if tokens and tokens[-1].kind == "group" else None
    path = [token for _, token in outside_generics(tokens[:-1] if group else tokens) if token.text != "::"]
    separators = texts(tokens).count("::")
    if not path or any(token.kind != "word" for token in path) or separators < len(path) - 1:
        raise _NotALiteral
    *owners, name = texts(path)
    parts = split(group.inside) if group else []
    if owners and group and group.text == "(" and name in ("new", "from") and len(parts) <= 1:
        return _constructed(owners[-1], _value(parts[0]) if parts else None)
    # A name in capitals is a constant, whose value only the compiler knows.
    if not name[0].isupper() or name.isupper() or (group and group.text == "["):
        raise _NotALiteral
    if not group or group.text == "(":
        return Value(name, tuple(map(_value, parts)))
    if any(texts(part[1:2]) != [":"] for part in parts):
        raise _NotALiteral
    return Value(name, frozenset(Value("." + part[0].text, (_value(part[2:]),)) for part in parts))


def _constructed(owner: str, argument: Value | None) -> Value:
    if owner in ("Box", "Rc", "Arc") and argument:
        return argument
    kind = _CONTAINERS.get(owner)
    if kind == "str":
        return _of_kind(argument or Value("str", ""), {"str"})
    if kind is None:
        raise _NotALiteral
    content = _of_kind(argument, {"list"}).content if argument else ()
    return Value(kind, content if kind == "list" else frozenset(content))


_READERS: dict[str, Callable[[Token], Value]] = {
    "number": _number,
    "string": _string,
    "char": _char,
    "group": _group,
}
