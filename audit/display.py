"""A report, for people."""

import itertools
import json
from collections import Counter

from rich.console import Console
from rich.table import Table
from rich.text import Text

from truegym.audit.results import Evidence, Report
from truegym.core.text import clip

_COLOURS = {"pass": "green", "fail": "bold red", "skip": "yellow"}
_MAX_LINE = 300


def show(report: Report, console: Console) -> None:
    for env, grouped in itertools.groupby(report.checks, key=lambda check: check.env):
        checks = list(grouped)
        table = Table(box=None, show_header=False)
        for check in checks:
            table.add_row(Text(check.status, _COLOURS[check.status]), check.name, Text(check.detail))
        console.print(Text(env, "bold"), table, sep="\n")
        for check in checks:
            if check.episode:
                console.print(Text(f"\n  {check.name}, shown by:", "bold"))
                console.print(
                    Text("\n".join(f"    {line}" for line in _lines(check.episode))), soft_wrap=True
                )
        console.print()


def summary(report: Report) -> str:
    count = Counter(check.status for check in report.checks)
    return f"{count['pass']} checks pass, {count['fail']} fail, {count['skip']} are skipped"


def _lines(episode: Evidence) -> list[str]:
    lines = [f"reset {clip(json.dumps(episode.reset), _MAX_LINE)}"]
    for (action, reward), repeats in itertools.groupby(
        itertools.zip_longest(episode.actions, episode.rewards)
    ):
        count = len(list(repeats))
        paid = "" if reward is None else f"  → {reward:+.2f}"
        lines.append(
            f"step  {clip(json.dumps(action), _MAX_LINE)}{paid}" + (f"  ({count} times)" if count > 1 else "")
        )
    return lines
