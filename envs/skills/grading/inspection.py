"""Run an agent's code on the visible table and show what it gives. Nothing here knows an answer."""

from truegym.core.text import clip, escape_surrogates
from truegym.envs.skills.child.frames import Data, to_database
from truegym.envs.skills.child.running import look
from truegym.envs.skills.grading.grader import Failure, run_solution
from truegym.envs.skills.grading.values import MAX_SHOWN_LENGTH, to_literal


def inspect_table(code: str, table: Data) -> str:
    """Return what the code prints and then its value, or its error."""
    frames = ", ".join(f"{name!r}: {name}" for name in to_database(table))
    call = f"__import__('importlib').import_module({look.__module__!r}).look({code!r}, {{{frames}}})"
    [outcome] = run_solution(call, [table], leeway=1)
    match outcome:
        case Failure(message):
            text = message
        case (str(printed), value):
            text = printed.rstrip("\n") if printed and value is None else printed + to_literal(value)
        case _:  # The code wrote a reply of its own.
            text = to_literal(outcome)
    return escape_surrogates(clip(text, MAX_SHOWN_LENGTH))
