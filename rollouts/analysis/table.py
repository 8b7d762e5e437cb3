"""A run's figures as a table for the terminal."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from truegym.rollouts.analysis.statistics import Estimate
from truegym.rollouts.analysis.summary import Row


def table(rows: Sequence[Row], rollouts: int, roomy: bool) -> Table:
    """Columns that say nothing of this run are left out. Unless `roomy`, intervals go under their figure."""

    gap = " " if roomy else "\n"

    def estimate(value: Estimate | None, form: str) -> Text:
        if value is None:
            return Text("–")
        interval = f"{format(value.low, form).removesuffix('%')}–{value.high:{form}}"
        return Text.assemble((format(value.mean, form), "bold"), gap, (interval, "dim"))

    def plain(value: float | None, form: str) -> Text:
        return Text("–" if value is None else format(value, form))

    def tokens(row: Row) -> Text:
        return Text(f"{row.prompt_tokens or 0:,.0f} in{gap}{row.completion_tokens or 0:,.0f} out")

    def played(row: Row) -> Text:
        return Text.assemble(
            f"{row.episodes:,}", (f"{gap}{row.failed:,} failed" if row.failed else "", "red")
        )

    columns: list[tuple[str, bool, Callable[[Row], Text]]] = [
        ("played", True, played),
        ("success", True, lambda row: estimate(row.success, ".0%")),
        ("score", True, lambda row: estimate(row.score, ".2f")),
        (f"pass@{rollouts}", rollouts > 1, lambda row: estimate(row.pass_at.get(rollouts), ".0%")),
        ("steps", True, lambda row: plain(row.steps, ".1f")),
        ("tokens", any(row.prompt_tokens for row in rows), tokens),
        ("not\nparsed", True, lambda row: plain(row.unparsed, ".0%")),
        ("same\nscore", rollouts > 1, lambda row: plain(row.same_score_groups, ".0%")),
    ]
    drawn = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, padding=(0, int(roomy)))
    drawn.add_column("env", overflow="fold")
    for title, shown, _ in columns:
        if shown:
            drawn.add_column(title, justify="right", overflow="fold")
    for row in rows:
        name = Text.assemble(row.env, gap, (row.difficulty, "dim"))
        drawn.add_row(name, *(cell(row) for _, shown, cell in columns if shown))
    return drawn
