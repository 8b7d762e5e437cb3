"""Read a pyautogui script. It is parsed and walked, and never given to Python to run."""

import ast
import inspect
import operator
import re
import textwrap
import warnings
from collections.abc import Callable
from typing import Any

from truegym.core.errors import Refusal
from truegym.core.text import clip
from truegym.envs.gui.gestures import Hands, number

MAX_NODES = 20_000
MAX_LENGTH = 100_000
_MODULES = ("pyautogui", "time", "pyperclip")
_GESTURES = (
    "click", "leftClick", "rightClick", "middleClick", "doubleClick", "tripleClick", "moveTo", "moveRel",
    "dragTo", "dragRel", "mouseDown", "mouseUp", "scroll", "hscroll", "write", "press", "hotkey", "keyDown",
    "keyUp",
)  # fmt: skip
_SYNONYMS = {"typewrite": "write", "move": "moveRel", "drag": "dragRel", "vscroll": "scroll"}
# pyautogui pauses after each of these.
_PAUSING = {
    f"pyautogui.{name}": getattr(Hands, _SYNONYMS.get(name, name)) for name in (*_GESTURES, *_SYNONYMS)
}
_FUNCTIONS: dict[str, Callable[..., None]] = {
    **_PAUSING,
    "time.sleep": Hands.sleep,
    "pyautogui.sleep": Hands.sleep,
    "pyperclip.copy": Hands.copy,
}
_SIGNATURES = {name: inspect.signature(function) for name, function in _FUNCTIONS.items()}
_CONSTANT = re.compile(r"pyautogui\.(LEFT|MIDDLE|RIGHT|PRIMARY|SECONDARY|linear|ease(?:In|Out)\w+)")
_OPERATORS: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
# A comment or a string. An unclosed string runs to the end, so that no text is scanned twice.
_TOKEN = re.compile(
    r"#[^\n]*|" + "|".join(rf"{q}(?:[^\\]|\\.?)*?(?:{q}|\Z)" for q in ("'''", '"""', "'", '"')), re.DOTALL
)


def read_script(source: str, hands: Hands) -> None:
    """Give `hands` the script's gestures, or raise a `Refusal` that names the first thing not allowed."""
    try:
        _Reader(hands).block(_parsed(source).body)
    except (RecursionError, MemoryError):
        raise Refusal("the script is nested too deeply") from None


def _parsed(source: str) -> ast.Module:
    source = _TOKEN.sub(_without_raw_newlines, source.replace("\r\n", "\n"))
    try:
        with warnings.catch_warnings(action="ignore"):  # Unknown escapes stand for themselves.
            script = ast.parse(textwrap.dedent(source).strip())
    except SyntaxError as error:
        raise Refusal(f"line {error.lineno or 1}: not a pyautogui script: {error.msg}") from None
    except ValueError as error:
        raise Refusal(f"not a pyautogui script: {error}") from None
    # Before anything is quoted in a refusal: Python won't print a huge integer.
    for node in ast.walk(script):
        if isinstance(node, ast.Constant) and type(node.value) is int:
            number(node.value, f"line {node.lineno}: a constant")
    return script


def _without_raw_newlines(token: re.Match[str]) -> str:
    """Agents leave real line breaks inside quotes. An escaped one continues the line, as in Python."""
    if token[0].startswith(("#", "'''", '"""')):
        return token[0]
    return re.sub(r"\\.|\n", lambda found: "\\n" if found[0] == "\n" else found[0], token[0], flags=re.DOTALL)


def _not_allowed(node: ast.AST) -> Refusal:
    shown = clip(ast.unparse(node).split("\n")[0], 80)
    return Refusal(
        f"`{shown}` is not allowed: a script holds only pyautogui's mouse and keyboard calls, time.sleep, "
        "pyperclip.copy, constants and `for` loops"
    )


class _Reader:
    def __init__(self, hands: Hands) -> None:
        self._hands = hands
        self._variables: dict[str, Any] = {}
        self._imported = {module: module for module in _MODULES}
        self._nodes = 0

    def block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            try:
                self._statement(statement)
            except Refusal as refusal:
                placed = str(refusal).startswith("line ")
                raise (refusal if placed else Refusal(f"line {statement.lineno}: {refusal}")) from None

    def _statement(self, node: ast.stmt) -> None:
        self._count()
        match node:
            case ast.Pass() | ast.Expr(ast.Constant(str())):
                pass
            case ast.Expr(ast.Call() as call):
                self._call(call)
            case ast.Import(names) if all(alias.name in _MODULES for alias in names):
                self._imported.update({alias.asname or alias.name: alias.name for alias in names})
            case ast.ImportFrom(module, names, 0) if module in _MODULES:
                self._imported.update(
                    {alias.asname or alias.name: f"{module}.{alias.name}" for alias in names}
                )
            case ast.Assign(targets, value):
                assigned = self._value(value)
                for target in targets:
                    self._assign(target, assigned)
            case ast.AugAssign(ast.Name() as target, op, value):
                self._assign(target, self._value(ast.BinOp(target, op, value)))
            case ast.For(target, items, body, []):
                for item in self._sequence(items):
                    self._assign(target, item)
                    self.block(body)
            case ast.With([ast.withitem(ast.Call(function, [held], []), None)], body) if (
                self._name(function) == "pyautogui.hold"
            ):
                self._hold(self._value(held), body)
            case _:
                raise _not_allowed(node)

    def _call(self, call: ast.Call) -> None:
        name = self._name(call.func)
        if name not in _FUNCTIONS or any(keyword.arg is None for keyword in call.keywords):
            raise _not_allowed(call)
        arguments = [
            value
            for node in call.args
            for value in (
                self._sequence(node.value) if isinstance(node, ast.Starred) else [self._value(node)]
            )
        ]
        keywords = {str(keyword.arg): self._value(keyword.value) for keyword in call.keywords}
        pauses = name in _PAUSING and keywords.pop("_pause", True)
        try:
            _SIGNATURES[name].bind(self._hands, *arguments, **keywords)
            _FUNCTIONS[name](self._hands, *arguments, **keywords)
        except (TypeError, Refusal) as error:
            raise Refusal(f"{name}: {error}") from None
        self._hands.sleep(self._hands.pause if pauses else 0)

    def _hold(self, held: Any, body: list[ast.stmt]) -> None:
        keys = held if isinstance(held, list | tuple) else [held]
        for key in keys:
            self._hands.keyDown(key)
        self.block(body)
        for key in keys:
            self._hands.keyUp(key)

    def _assign(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name(name):
                self._variables[name] = value
            case ast.Tuple(parts) | ast.List(parts):
                if not isinstance(value, list | tuple) or len(value) != len(parts):
                    raise Refusal(f"`{clip(ast.unparse(target), 40)}` needs {len(parts)} values")
                for part, item in zip(parts, value, strict=True):
                    self._assign(part, item)
            case _ if self._name(target) == "pyautogui.PAUSE":
                self._hands.pause = number(value, "pyautogui.PAUSE")
            case _ if self._name(target) != "pyautogui.FAILSAFE":
                raise _not_allowed(target)

    def _value(self, node: ast.expr) -> Any:
        self._count()
        match node:
            case ast.Constant(str() | int() | float() | None as value):
                return value
            case ast.Name(name) if name in self._variables:
                return self._variables[name]
            case ast.Tuple(items) | ast.List(items):
                values = [self._value(item) for item in items]
                self._count(_extent(values))
                return values
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                return number(self._value(operand), "a signed value") * (
                    -1 if isinstance(sign, ast.USub) else 1
                )
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return _computed(self._value(left), op, self._value(right))
            case ast.Subscript(whole, index):
                values, place = self._sequence(whole), self._value(index)
                if not isinstance(place, int) or not -len(values) <= place < len(values):
                    raise Refusal(f"`{clip(ast.unparse(node), 40)}` is out of range")
                return values[place]
            case _ if constant := _CONSTANT.fullmatch(self._name(node)):
                return constant[1].lower()
            case ast.Name(name):
                raise Refusal(f"`{clip(name, 40)}` is not defined")
        raise _not_allowed(node)

    def _sequence(self, node: ast.expr) -> Any:
        match node:
            case ast.Call(ast.Name("range"), bounds, []):
                try:
                    values = range(*map(self._value, bounds))
                except (TypeError, ValueError) as error:
                    raise Refusal(f"range: {error}") from None
            case _:
                values = self._value(node)
        if not isinstance(values, range | list | str):
            raise Refusal(f"`{clip(ast.unparse(node), 40)}` is not a list, a string or a range")
        self._count(len(values))
        return values

    def _name(self, node: ast.expr) -> str:
        match node:
            case ast.Name(name):
                return self._imported.get(name, "")
            case ast.Attribute(ast.Name(module), attribute):
                return f"{self._imported.get(module, '')}.{attribute}"
        return ""

    def _count(self, nodes: int = 1) -> None:
        self._nodes += nodes
        if self._nodes > MAX_NODES:
            raise Refusal("the script is too long, or loops too often")


def _extent(value: Any) -> int:
    """Lists of lists are counted whole, so that doubling one cannot outgrow the limit."""
    return 1 + sum(map(_extent, value)) if isinstance(value, list) else 1 + len(str(value)) // 100


def _computed(left: Any, op: ast.operator, right: Any) -> Any:
    if isinstance(left, str) and isinstance(op, ast.Add) and isinstance(right, str):
        if len(left) + len(right) > MAX_LENGTH:
            raise Refusal(f"a text is longer than {MAX_LENGTH:,} characters")
        return left + right
    try:
        return number(
            _OPERATORS[type(op)](number(left, "an operand"), number(right, "an operand")), "a result"
        )
    except ZeroDivisionError:
        raise Refusal("division by zero") from None
