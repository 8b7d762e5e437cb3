"""Run a piece of pandas code on a frame and take its answer."""

import ast
import io
import textwrap
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from truegym.envs.skills.child.encoding import NotAnAnswer, encode

FILE_NAME = "<code>"
_MAX_PRINTED_LENGTH = 10_000


class NoAnswer(ValueError):
    """The code ran to its end without giving a value."""


class Program(NamedTuple):
    statements: CodeType | None
    last_expression: CodeType | None

    def run(self, frame: pd.DataFrame) -> Any:
        return self.run_on({"df": frame})

    def run_on(self, frames: Mapping[str, pd.DataFrame]) -> Any:
        names: dict[str, Any] = {"__name__": "__main__", **frames, "pd": pd, "np": np}
        if self.statements:
            exec(self.statements, names)
        value = eval(self.last_expression, names) if self.last_expression else None
        if value is None and "result" in names:
            return names["result"]
        if self.last_expression is None:
            raise NoAnswer("the code gives no answer: end it with an expression, or set `result`")
        return value


# A step's code runs twice, and a pattern's runs on many tables. Users' and agents' code is only ever
# cached in a fork, which ends with the call.
@lru_cache(maxsize=256)
def compile_program(code: str) -> Program:
    try:
        return Program(None, compile(code, FILE_NAME, "eval"))
    except SyntaxError:
        pass
    module = ast.parse(textwrap.dedent(code), FILE_NAME)
    last = None
    if module.body and isinstance(tail := module.body[-1], ast.Expr):
        module.body.pop()
        last = compile(ast.Expression(tail.value), FILE_NAME, "eval")
    return Program(compile(module, FILE_NAME, "exec"), last)


def look(code: str, frames: Mapping[str, pd.DataFrame]) -> tuple[str, Any]:
    """Return what the code prints, and its value. A value that can't be an answer is printed instead."""
    # pandas would leave out the columns that don't fit a terminal.
    with redirect_stdout(io.StringIO()) as printed, pd.option_context("display.max_columns", None):
        try:
            value = compile_program(code).run_on(frames)
            value = list(value) if isinstance(value, Iterator) else value
            encode(value)
        except NoAnswer:
            value = None
        except NotAnAnswer:
            print(repr(value))
            value = None
    return printed.getvalue()[:_MAX_PRINTED_LENGTH], value
