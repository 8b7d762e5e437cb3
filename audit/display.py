"""Print an audit's report in the terminal."""

import itertools
import json
from collections import Counter
from collections.abc import Iterator

from rich.console import Console
from rich.table import Table
from rich.text import Text

from truegym.audit.results import Evidence, Report
from truegym.core.text import clip

_COLOURS = {"pass": "green", "fail": "bold red", "skip": "yellow"}
_MAX_LINE_CHARACTERS = 300


def print_report(report: Report, console: Console) -> None:
    for env, grouped in itertools.groupby(report.checks, key=lambda check: check.env):
        checks = list(grouped)
        table = Table(box=None, show_header=False)
        for check in checks:
            table.add_row(Text(check.status, _COLOURS[check.status]), check.name, Text(check.detail))
        console.print(Text(env, "bold"), table, sep="\n")
        for check in checks:
            if check.episode:
                console.print(Text(f"\n  {check.name}, shown by:", "bold"))
                console.print(Text("\n".join(_format_episode(check.episode))), soft_wrap=True)
        console.print()


def summarize(report: Report) -> str:
    count = Counter(check.status for check in report.checks)
    return f"{count['pass']} checks pass, {count['fail']} fail, {count['skip']} are skipped"


def _format_episode(episode: Evidence) -> Iterator[str]:
    """One line per step. Equal steps in a row share a line."""
    yield f"    reset {clip(json.dumps(episode.reset), _MAX_LINE_CHARACTERS)}"
    steps = itertools.zip_longest(episode.actions, episode.rewards)
    for (action, reward), repeats in itertools.groupby(steps):
        paid = "" if reward is None else f"  → {reward:+.2f}"
        times = f"  ({count} times)" if (count := len(list(repeats))) > 1 else ""
        yield f"    step  {clip(json.dumps(action), _MAX_LINE_CHARACTERS)}{paid}{times}"
