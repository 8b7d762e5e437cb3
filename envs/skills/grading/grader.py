"""Run code in the sandbox, and judge its values outside, where the expected answers stay."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from truegym.core.sandbox import Limits, Result, Worker
from truegym.core.sandbox.retries import confirm_by_repeating, retry
from truegym.core.text import clip, escape_surrogates
from truegym.envs.skills.child.frames import Data, list_columns, to_database
from truegym.envs.skills.grading.comparison import is_same
from truegym.envs.skills.grading.values import MAX_SHOWN_LENGTH, Malformed, Value, decode, to_short_literal
from truegym.envs.skills.tasks.questions import Case, Question

LIMITS = Limits(cpu_seconds=2, wall_seconds=30, memory_bytes=256 * 2**20, threads=8, scratch_bytes=4 * 2**20)
# An answer may be several times the size of its table, so the limits grow with users' large tables.
_OUTPUT_BYTES_PER_CELL = 128
_CPU_SECONDS_PER_CELL = 2e-5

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
    has_value: bool = True


def grade(code: str, question: Question) -> Grade:
    """Grade code on the visible frame, and then on the hidden ones.

    The child gets the hidden frames only after it has replied for the visible one. From then on its output,
    its errors and the limits that it hits could leak them, so all of that is reduced to pass or fail.
    """
    return retry(lambda: _try_to_grade(code, question))


def _try_to_grade(code: str, question: Question) -> Grade:
    visible, hidden, ordered = question.visible, question.hidden, question.ordered
    limits = _scale_limits([case.table for case in question.cases])
    if question.handbook:
        # Code that is fast enough for a look must not run out of time on the hidden warehouses.
        limits = _multiply_time(limits, len(question.cases))
    with WORKER.fork(limits) as child:
        reply = child.ask(_encode_request(code, [visible.table]))
        [outcome] = [_explain_exit(child.finish(), limits)] if reply is None else _parse_reply(reply, 1)
        if isinstance(outcome, Failure):
            return Grade(False, clip(outcome.message, MAX_SHOWN_LENGTH), "The code gave no value.", False)
        output = to_short_literal(outcome)
        if not is_same(visible.answer, outcome, ordered):
            return Grade(False, output, _explain_mismatch(visible.answer, outcome))
        reply = child.ask(_encode_request(code, [case.table for case in hidden]))
        if reply is None:
            _confirm_exit(child.finish())
    if not all(mark_answers(hidden, _parse_reply(reply or b"", len(hidden)), ordered)):
        these = "this table" if len(to_database(visible.table)) == 1 else "these tables"
        return Grade(False, output, f"Right for {these}, but not for hidden ones with the same columns.")
    return Grade(True, output, "Right.")


def run_solution(code: str, tables: Sequence[Data], leeway: int = 3) -> list[Value | Failure]:
    """Return the value on each table, in `leeway` times an answer's time. One fork sees all the tables."""
    limits = _multiply_time(_scale_limits(tables), leeway)
    request, count = _encode_request(code, tables), len(tables)

    def attempt() -> list[Value | Failure]:
        result = WORKER.call(request, limits)
        if result.ok and result.stdout:
            return _parse_reply(result.stdout, count)
        return [_explain_exit(result, limits)] * count

    return retry(attempt)


def mark_answers(cases: Sequence[Case], outcomes: Sequence[Value | Failure], ordered: bool) -> Iterator[bool]:
    """Yield for each case whether its outcome is the right answer."""
    for case, outcome in zip(cases, outcomes, strict=True):
        yield not isinstance(outcome, Failure) and is_same(case.answer, outcome, ordered)


def _scale_limits(tables: Sequence[Data]) -> Limits:
    cells = sum(len(column.cells) for table in tables for column in list_columns(table))
    extra = int(cells * _CPU_SECONDS_PER_CELL)
    return replace(
        LIMITS,
        cpu_seconds=LIMITS.cpu_seconds + extra,
        wall_seconds=LIMITS.wall_seconds + 10 * extra,
        output_bytes=max(LIMITS.output_bytes, cells * _OUTPUT_BYTES_PER_CELL),
    )


def _multiply_time(limits: Limits, factor: int) -> Limits:
    return replace(limits, cpu_seconds=limits.cpu_seconds * factor, wall_seconds=limits.wall_seconds * factor)


def _encode_request(code: str, tables: Sequence[Data]) -> bytes:
    return json.dumps({"code": code, "tables": tables}, separators=(",", ":")).encode()


def _parse_reply(reply: bytes, count: int) -> list[Value | Failure]:
    """The reply is untrusted, because the code under test can write any bytes in its place."""
    try:
        entries = json.loads(reply)
        if not isinstance(entries, list) or len(entries) != count:
            raise Malformed("it does not have one entry for each table")
        return [_parse_entry(entry) for entry in entries]
    except (ValueError, RecursionError) as error:
        reason = error if isinstance(error, Malformed) else "it is not JSON"
        return [Failure(f"The value can't be read: {reason}.")] * count


def _parse_entry(entry: object) -> Value | Failure:
    match entry:
        case {"value": data}:
            return decode(data)
        case {"error": str(message)}:
            return Failure(escape_surrogates(clip(message, MAX_SHOWN_LENGTH)))
    raise Malformed("it is neither a value nor an error")


def _confirm_exit(result: Result) -> None:
    if result.evidence.unexplained:
        confirm_by_repeating()


def _explain_exit(result: Result, limits: Limits) -> Failure:
    """Call it inside `retry`: a crash that someone else could have caused counts only if it repeats."""
    _confirm_exit(result)
    if result.limit:
        return Failure(f"The code was stopped at {limits.describe(result.limit)}.")
    how = f"was killed by signal {-result.status}" if result.status < 0 else f"exited with {result.status}"
    return Failure(f"The code {how} before giving an answer.")


def _explain_mismatch(expected: Value, given: Value) -> str:
    if given is None:
        return "Wrong. The value is None: end with the answer itself, not print()."
    is_reordered = is_same(expected, given, ordered=False)
    return "Wrong: the right items, in another order." if is_reordered else "Wrong."
