"""The function that the sandbox calls, in a fork of a process that has imported this module.

A request is `{"code", "tables"}`. The reply has an entry for each table: `{"value"}` or `{"error"}`.
"""

import json
import traceback
import warnings
from typing import Any

import numpy as np

from truegym.envs.skills.child.encoding import NotAnAnswer, encode
from truegym.envs.skills.child.frames import Data, to_frames
from truegym.envs.skills.child.running import FILE_NAME, NoAnswer, Program, compile_program
from truegym.envs.skills.child.warm_up import EXERCISES, TABLE

MAX_ERROR_LENGTH = 1000


def handle(message: bytes) -> bytes:
    request = json.loads(message)
    try:
        program = compile_program(request["code"])
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return json.dumps([{"error": _describe_error(error)}] * len(request["tables"])).encode()
    return ("[" + ",".join(_run_on_table(program, table) for table in request["tables"]) + "]").encode()


def _run_on_table(program: Program, table: Data) -> str:
    try:
        return json.dumps({"value": encode(program.run_on(to_frames(table)))}, separators=(",", ":"))
    except Exception as error:
        return json.dumps({"error": _describe_error(error)})


def _describe_error(error: Any) -> str:
    """Give the error and its line in the agent's code, without our stack frames or pandas'."""
    if isinstance(error, NoAnswer | NotAnAnswer):
        return str(error)
    if isinstance(error, MemoryError):
        return "MemoryError: the code hit the memory limit"
    if isinstance(error, SyntaxError):
        message, lines = error.msg, [error.lineno]
    else:
        stack = traceback.walk_tb(error.__traceback__)
        message, lines = str(error), [line for at, line in stack if at.f_code.co_filename == FILE_NAME]
    place = f" (line {lines[-1]})" if lines and lines[-1] else ""
    return f"{type(error).__name__}: {str(message)[:MAX_ERROR_LENGTH]}{place}"


def _warm_up() -> None:
    """Pay for lazy imports, caches and bytecode specialisation once, and not in every fork."""
    for code in EXERCISES:
        handle(json.dumps({"code": code, "tables": [TABLE] * 3}).encode())
    # Every fork starts from this state, so code that samples gets the same score each time.
    np.random.seed(0)


warnings.simplefilter("ignore")
_warm_up()
