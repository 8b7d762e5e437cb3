"""Run code in the sandbox and judge its values here, where the answers are."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from truegym.core.sandbox import Limits, Result, Worker
from truegym.core.text import clip, printable
from truegym.envs.skills.child.frames import Table
from truegym.envs.skills.grading.comparison import same
from truegym.envs.skills.grading.values import Malformed, Value, decode
from truegym.envs.skills.tasks.questions import MAX_SHOWN_LENGTH, Case, Question, shown

LIMITS = Limits(cpu_seconds=2, wall_seconds=30, memory_bytes=256 * 2**20, threads=8, scratch_bytes=4 * 2**20)
# An answer may be several times the size of its table, so users' large tables get more room.
_OUTPUT_BYTES_A_CELL = 128
_CPU_SECONDS_A_CELL = 2e-5

WORKER = Worker(
    "truegym.envs.skills.child.worker:handle",
    preload=("truegym.envs.skills.child.without_arrow",),
    packages=("tzdata",),
)


@dataclass(frozen=True, slots=True)
class Failure:
    """Why the code gave no value."""

    message: str


@dataclass(frozen=True, slots=True)
class Grade:
    correct: bool
    # The value on the visible frame, or why there is none.
    output: str
    feedback: str


def grade(code: str, question: Question) -> Grade:
    """Nothing of the grade but `correct` and its one sentence depends on a hidden frame.

    The child is sent them only once its visible reply is in. What it says, prints or hits from then on
    could carry them out, so all of that is reduced to pass or fail.
    """
    limits = _limits([case.table for case in question.cases])
    with WORKER.fork(limits) as child:
        reply = child.ask(_request(code, [question.visible.table]))
        if reply is None:
            return _no_value(_ending(child.finish(), limits))
        [outcome] = _outcomes(reply, 1)
        if isinstance(outcome, Failure):
            return _no_value(outcome)
        output = shown(outcome)
        if not _all_right([question.visible], [outcome], question.ordered):
            return Grade(False, output, _why_wrong(question.visible.answer, outcome))
        reply = child.ask(_request(code, [case.table for case in question.hidden]))
    outcomes = _outcomes(reply or b"", len(question.hidden))
    if not _all_right(question.hidden, outcomes, question.ordered):
        return Grade(False, output, "Right for this table, but not for hidden ones with the same columns.")
    return Grade(True, output, "Right.")


def evaluate(code: str, tables: Sequence[Table]) -> list[Value | Failure]:
    """The code's value on each table. This is for solutions: one fork sees all the tables."""
    limits = _limits(tables)
    limits = replace(limits, cpu_seconds=limits.cpu_seconds * 3, wall_seconds=limits.wall_seconds * 3)
    result = WORKER.call(_request(code, tables), limits)
    return _outcomes(result.stdout, len(tables)) if result.ok else [_ending(result, limits)] * len(tables)


def _limits(tables: Sequence[Table]) -> Limits:
    cells = sum(len(column.cells) for table in tables for column in table)
    extra = int(cells * _CPU_SECONDS_A_CELL)
    return replace(
        LIMITS,
        cpu_seconds=LIMITS.cpu_seconds + extra,
        wall_seconds=LIMITS.wall_seconds + 10 * extra,
        output_bytes=max(LIMITS.output_bytes, cells * _OUTPUT_BYTES_A_CELL),
    )


def _request(code: str, tables: Sequence[Table]) -> bytes:
    return json.dumps({"code": code, "tables": tables}, separators=(",", ":")).encode()


def _outcomes(reply: bytes, count: int) -> list[Value | Failure]:
    """The code under test can write any bytes it likes in place of the reply."""
    try:
        entries = json.loads(reply)
        if not isinstance(entries, list) or len(entries) != count:
            raise Malformed("it is not one entry for each table")
        return [_outcome(entry) for entry in entries]
    except (ValueError, RecursionError) as error:
        reason = error if isinstance(error, Malformed) else "it is not JSON"
        return [Failure(f"The value can't be read: {reason}.")] * count


def _outcome(entry: object) -> Value | Failure:
    match entry:
        case {"value": data}:
            return decode(data)
        case {"error": str(message)}:
            return Failure(printable(clip(message, MAX_SHOWN_LENGTH)))
    raise Malformed("it is neither a value nor an error")


def _ending(result: Result, limits: Limits) -> Failure:
    if result.limit:
        return Failure(f"The code was stopped at {limits.describe(result.limit)}.")
    how = f"was killed by signal {-result.status}" if result.status < 0 else f"exited with {result.status}"
    return Failure(f"The code {how} before giving an answer.")


def _why_wrong(expected: Value, given: Value) -> str:
    if given is None:
        return "Wrong. The value is None: end with the answer itself, not print()."
    return "Wrong: the right items, in another order." if same(expected, given, ordered=False) else "Wrong."


def _no_value(failure: Failure) -> Grade:
    return Grade(False, printable(clip(failure.message, MAX_SHOWN_LENGTH)), "The code gave no value.")


def _all_right(cases: Sequence[Case], outcomes: Sequence[Value | Failure], ordered: bool) -> bool:
    return all(
        not isinstance(outcome, Failure) and same(case.answer, outcome, ordered=ordered)
        for case, outcome in zip(cases, outcomes, strict=True)
    )
