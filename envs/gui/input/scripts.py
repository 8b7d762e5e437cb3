"""Interpret a pyautogui script by walking its syntax tree. Python itself never runs it."""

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
from truegym.envs.gui.input.recorder import Recorder, as_list, check_number

MAX_NODES = 20_000
MAX_TEXT_LENGTH = 100_000
_MODULES = ("pyautogui", "time", "pyperclip")
_INPUT_FUNCTIONS = (
    "click", "leftClick", "rightClick", "middleClick", "doubleClick", "tripleClick", "moveTo", "moveRel",
    "dragTo", "dragRel", "mouseDown", "mouseUp", "scroll", "hscroll", "write", "press", "hotkey", "keyDown",
    "keyUp",
)  # fmt: skip
_SYNONYMS = {"typewrite": "write", "move": "moveRel", "drag": "dragRel", "vscroll": "scroll"}
# pyautogui pauses after each of these.
_PAUSING = {
    f"pyautogui.{name}": getattr(Recorder, _SYNONYMS.get(name, name))
    for name in (*_INPUT_FUNCTIONS, *_SYNONYMS)
}
_FUNCTIONS: dict[str, Callable[..., None]] = {
    **_PAUSING,
    "time.sleep": Recorder.sleep,
    "pyautogui.sleep": Recorder.sleep,
    "pyperclip.copy": Recorder.copy,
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


def read_script(source: str, recorder: Recorder) -> None:
    """Record the script's events, or raise a `Refusal` that names the first thing that is not allowed."""
    try:
        _Interpreter(recorder).run_block(_parse_script(source).body)
    except (RecursionError, MemoryError):
        raise Refusal("the script is nested too deeply") from None


def _parse_script(source: str) -> ast.Module:
    source = _TOKEN.sub(_escape_newlines, source.replace("\r\n", "\n"))
    try:
        with warnings.catch_warnings(action="ignore"):  # An unknown escape sequence is kept as written.
            script = ast.parse(textwrap.dedent(source).strip())
    except SyntaxError as error:
        raise Refusal(f"line {error.lineno or 1}: not a pyautogui script: {error.msg}") from None
    except ValueError as error:
        raise Refusal(f"not a pyautogui script: {error}") from None
    # Huge integers are refused first, because Python would fail to print one in a later error message.
    for node in ast.walk(script):
        if isinstance(node, ast.Constant) and type(node.value) is int:
            check_number(node.value, f"line {node.lineno}: a constant")
    return script


def _escape_newlines(token: re.Match[str]) -> str:
    """Escape the line breaks that agents leave in strings. One after a backslash continues the line."""
    if token[0].startswith(("#", "'''", '"""')):
        return token[0]
    return re.sub(r"\\.|\n", lambda found: "\\n" if found[0] == "\n" else found[0], token[0], flags=re.DOTALL)


def _build_refusal(node: ast.AST) -> Refusal:
    shown = clip(ast.unparse(node).split("\n")[0], 80)
    return Refusal(
        f"`{shown}` is not allowed: a script may contain only pyautogui's mouse and keyboard calls, "
        "time.sleep, pyperclip.copy, constants and `for` loops"
    )


class _Interpreter:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._variables: dict[str, Any] = {}
        self._imported = {module: module for module in _MODULES}
        self._nodes = 0

    def run_block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            try:
                self._run_statement(statement)
            except Refusal as refusal:
                has_line = str(refusal).startswith("line ")
                raise (refusal if has_line else Refusal(f"line {statement.lineno}: {refusal}")) from None

    def _run_statement(self, node: ast.stmt) -> None:
        self._count()
        match node:
            case ast.Pass() | ast.Expr(ast.Constant(str())):
                pass
            case ast.Expr(ast.Call() as call):
                self._call(call)
            case ast.Import(names) if all(alias.name in _MODULES for alias in names):
                self._imported |= {alias.asname or alias.name: alias.name for alias in names}
            case ast.ImportFrom(module, names, 0) if module in _MODULES:
                self._imported |= {alias.asname or alias.name: f"{module}.{alias.name}" for alias in names}
            case ast.Assign(targets, value):
                assigned = self._evaluate(value)
                for target in targets:
                    self._assign(target, assigned)
            case ast.AugAssign(ast.Name() as target, op, value):
                self._assign(target, self._evaluate(ast.BinOp(target, op, value)))
            case ast.For(target, items, body, []):
                for item in self._evaluate_sequence(items):
                    self._assign(target, item)
                    self.run_block(body)
            case ast.With([ast.withitem(ast.Call(function, [held], []), None)], body) if (
                self._resolve_name(function) == "pyautogui.hold"
            ):
                self._hold(self._evaluate(held), body)
            case _:
                raise _build_refusal(node)

    def _call(self, call: ast.Call) -> None:
        name = self._resolve_name(call.func)
        if name not in _FUNCTIONS or any(keyword.arg is None for keyword in call.keywords):
            raise _build_refusal(call)
        arguments: list[Any] = []
        for node in call.args:
            if isinstance(node, ast.Starred):
                arguments += self._evaluate_sequence(node.value)
            else:
                arguments.append(self._evaluate(node))
        keywords = {str(keyword.arg): self._evaluate(keyword.value) for keyword in call.keywords}
        pauses = name in _PAUSING and keywords.pop("_pause", True)
        try:
            _SIGNATURES[name].bind(self._recorder, *arguments, **keywords)
            _FUNCTIONS[name](self._recorder, *arguments, **keywords)
        except (TypeError, Refusal) as error:
            raise Refusal(f"{name}: {error}") from None
        self._recorder.sleep(self._recorder.pause if pauses else 0)

    def _hold(self, held: Any, body: list[ast.stmt]) -> None:
        keys = as_list(held)
        for key in keys:
            self._recorder.keyDown(key)
        self.run_block(body)
        for key in keys:
            self._recorder.keyUp(key)

    def _assign(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name(name):
                self._variables[name] = value
            case ast.Tuple(parts) | ast.List(parts):
                if not isinstance(value, list | tuple) or len(value) != len(parts):
                    raise Refusal(f"`{clip(ast.unparse(target), 40)}` needs {len(parts)} values")
                for part, item in zip(parts, value, strict=True):
                    self._assign(part, item)
            case _ if self._resolve_name(target) == "pyautogui.PAUSE":
                self._recorder.pause = check_number(value, "pyautogui.PAUSE")
            case _ if self._resolve_name(target) != "pyautogui.FAILSAFE":
                raise _build_refusal(target)

    def _evaluate(self, node: ast.expr) -> Any:
        self._count()
        match node:
            case ast.Constant(str() | int() | float() | None as value):
                return value
            case ast.Name(name) if name in self._variables:
                return self._variables[name]
            case ast.Tuple(items) | ast.List(items):
                values = [self._evaluate(item) for item in items]
                self._count(_measure_size(values))
                return values
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                number = check_number(self._evaluate(operand), "a signed value")
                return -number if isinstance(sign, ast.USub) else number
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return _apply_operator(self._evaluate(left), op, self._evaluate(right))
            case ast.Subscript(whole, index):
                values, position = self._evaluate_sequence(whole), self._evaluate(index)
                if not isinstance(position, int) or not -len(values) <= position < len(values):
                    raise Refusal(f"`{clip(ast.unparse(node), 40)}` is out of range")
                return values[position]
            case _ if constant := _CONSTANT.fullmatch(self._resolve_name(node)):
                return constant[1].lower()
            case ast.Name(name):
                raise Refusal(f"`{clip(name, 40)}` is not defined")
        raise _build_refusal(node)

    def _evaluate_sequence(self, node: ast.expr) -> Any:
        match node:
            case ast.Call(ast.Name("range"), bounds, []):
                try:
                    values = range(*map(self._evaluate, bounds))
                except (TypeError, ValueError) as error:
                    raise Refusal(f"range: {error}") from None
            case _:
                values = self._evaluate(node)
        if not isinstance(values, range | list | str):
            raise Refusal(f"`{clip(ast.unparse(node), 40)}` is not a list, a string or a range")
        self._count(len(values))
        return values

    def _resolve_name(self, node: ast.expr) -> str:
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


def _measure_size(value: Any) -> int:
    """A value's size in nodes. Nested lists count in full, so that doubling one cannot evade the limit."""
    return 1 + sum(map(_measure_size, value)) if isinstance(value, list) else 1 + len(str(value)) // 100


def _apply_operator(left: Any, op: ast.operator, right: Any) -> Any:
    if isinstance(left, str) and isinstance(op, ast.Add) and isinstance(right, str):
        if len(left) + len(right) > MAX_TEXT_LENGTH:
            raise Refusal(f"a text is longer than {MAX_TEXT_LENGTH:,} characters")
        return left + right
    try:
        result = _OPERATORS[type(op)](check_number(left, "an operand"), check_number(right, "an operand"))
    except ZeroDivisionError:
        raise Refusal("division by zero") from None
    return check_number(result, "a result")
