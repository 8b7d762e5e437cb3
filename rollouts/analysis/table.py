"""A run's results as a table for the terminal."""

from collections.abc import Callable, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from truegym.rollouts.analysis.statistics import Estimate
from truegym.rollouts.analysis.summary import ResultRow


def build_table(rows: Sequence[ResultRow], rollouts: int, is_wide: bool) -> Table:
    """Columns that don't apply to this run are left out. In a narrow table, a cell takes two lines."""
    gap = " " if is_wide else "\n"

    def format_estimate(value: Estimate | None, spec: str) -> Text:
        if value is None:
            return Text("–")
        interval = f"{format(value.low, spec).removesuffix('%')}–{value.high:{spec}}"
        return Text.assemble((format(value.mean, spec), "bold"), gap, (interval, "dim"))

    def format_number(value: float | None, spec: str) -> Text:
        return Text("–" if value is None else format(value, spec))

    def format_tokens(row: ResultRow) -> Text:
        return Text(f"{row.prompt_tokens or 0:,.0f} in{gap}{row.completion_tokens or 0:,.0f} out")

    def format_episodes(row: ResultRow) -> Text:
        failed = f"{gap}{row.failed:,} failed" if row.failed else ""
        return Text.assemble(f"{row.episodes:,}", (failed, "red"))

    columns: list[tuple[str, bool, Callable[[ResultRow], Text]]] = [
        ("played", True, format_episodes),
        ("success", True, lambda row: format_estimate(row.success, ".0%")),
        ("score", True, lambda row: format_estimate(row.score, ".2f")),
        (f"pass@{rollouts}", rollouts > 1, lambda row: format_estimate(row.pass_at.get(rollouts), ".0%")),
        ("steps", True, lambda row: format_number(row.steps, ".1f")),
        ("tokens", any(row.prompt_tokens for row in rows), format_tokens),
        ("not\nparsed", True, lambda row: format_number(row.unparsed, ".0%")),
        ("same\nscore", rollouts > 1, lambda row: format_number(row.same_score_groups, ".0%")),
    ]
    shown = {title: format_cell for title, applies, format_cell in columns if applies}
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, padding=(0, int(is_wide)))
    table.add_column("env", overflow="fold")
    for title in shown:
        table.add_column(title, justify="right", overflow="fold")
    for row in rows:
        name = Text.assemble(row.env, gap, (row.difficulty, "dim"))
        table.add_row(name, *(format_cell(row) for format_cell in shown.values()))
    return table
