"""Word the results of the visible tests."""

from truegym.core.text import clip
from truegym.envs.crates.build.rustc import CompileError
from truegym.envs.crates.build.suite import SuiteRun

_MAX_ERROR_CHARACTERS, _MAX_DETAIL_CHARACTERS = 2000, 8000
_MAX_LISTED, _MAX_SUMMARY_CHARACTERS = 40, 200


def describe_run(run: SuiteRun, pattern: str) -> str:
    if run.errors:
        details = [(_summarise(error), clip(error.text, _MAX_ERROR_CHARACTERS)) for error in run.errors]
        return _join(f"The build failed. Errors: {len(run.errors)}.", details)
    failed = {name: outcome for name, outcome in run.outcomes.items() if outcome.status != "passed"}
    heading = f"{len(run.passed)} of {len(run.outcomes)} visible tests pass."
    if run.stopped:
        heading += " One stopped its program, so the tests after it didn't run."
    # Code can print a name of any length.
    shown = [(clip(name, _MAX_SUMMARY_CHARACTERS), one) for name, one in failed.items() if pattern in name]
    if failed and not shown:
        heading += " No failing test has the `pattern` in its name."
    details = [(name, f"FAILED {name}\n{outcome.message}".strip()) for name, outcome in shown]
    return _join(heading, details)


def _summarise(error: CompileError) -> str:
    """Keep the message and the place."""
    return clip(" ".join(" ".join(error.text.split("\n")[:2]).split()), _MAX_SUMMARY_CHARACTERS)


def _join(heading: str, details: list[tuple[str, str]]) -> str:
    """Each detail has a short form and a long one. Those that don't fit in full are listed."""
    parts, size = [heading], 0
    for position, (_, text) in enumerate(details):
        if (size := size + len(text)) > _MAX_DETAIL_CHARACTERS:
            rest = [short for short, _ in details[position:]]
            parts.append("\n".join([f"And {len(rest)} more:", *rest[:_MAX_LISTED]]))
            break
        parts.append(text)
    return "\n\n".join(parts)
