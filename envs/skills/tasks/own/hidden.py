"""Choose hidden frames for a user's question: ones with different answers, on which all right code agrees."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from itertools import chain, compress, islice, zip_longest
from random import Random

from truegym.envs.skills.child.frames import Data, list_columns, to_database
from truegym.envs.skills.grading.comparison import is_same
from truegym.envs.skills.grading.grader import Failure, mark_answers, run_solution
from truegym.envs.skills.grading.values import is_blank
from truegym.envs.skills.tasks.questions import SHOWN_ROWS, Case, Question
from truegym.envs.skills.tasks.rounding import nudge_rounding
from truegym.envs.skills.templates import fill

HIDDEN_FRAMES = 3
# Wrong code is easily right by chance on a few rows, so a small table gets more frames.
_SMALL_TABLE_FRAMES = 8
# Where there are few possible answers, such as yes and no, it takes more frames to rule out a guess.
MAX_HIDDEN_FRAMES = 10

# pandas breaks a tie by the order of the rows or of the groups' labels, so these lines reverse each.
_REVERSED_TIE_BREAKS = (
    "{df} = {df}[::-1]",
    "for _ in {df}.select_dtypes('str'):"
    " {df}[_] = pd.Categorical({df}[_], sorted({*{df}[_].dropna()})[::-1])",
)
_QUOTED = re.compile(r"""(['"])(.*?)\1""")


def solve_tables(solution: str, tables: Sequence[Data]) -> list[Case]:
    """Make a case of each table on which the solution gives a value."""
    values = zip(tables, run_solution(solution, tables) if tables else (), strict=True)
    return [Case(table, value) for table, value in values if not isinstance(value, Failure)]


def choose_hidden(
    solution: str, visible: Case, batches: Iterable[list[Case]], ordered: bool, rng: Random
) -> tuple[Case, ...]:
    """Take batches until enough cases have new answers. If too few do, mix the answers that there are."""
    by_answer = [[visible]]
    rows = max(len(column.cells) for column in list_columns(visible.table))
    wanted = _SMALL_TABLE_FRAMES if rows <= SHOWN_ROWS else HIDDEN_FRAMES
    for batch in batches:
        for case in _drop_unfair(solution, visible, batch, ordered):
            if group := next((g for g in by_answer if is_same(g[0].answer, case.answer, ordered)), None):
                group.append(case)
            else:
                by_answer.append([case])
        if len(by_answer) > wanted:
            return tuple(group[0] for group in by_answer[1 : wanted + 1])
    in_turn = filter(None, chain.from_iterable(zip_longest(*by_answer[1:], by_answer[0][1:])))
    chosen = list(islice(in_turn, MAX_HIDDEN_FRAMES if len(by_answer) > 1 else HIDDEN_FRAMES))
    return tuple(rng.sample(chosen, len(chosen)))


def has_constant_answer(question: Question) -> bool:
    """Whether a literal of the visible answer would pass."""
    return all(is_same(case.answer, question.visible.answer, question.ordered) for case in question.hidden)


def _drop_unfair(solution: str, visible: Case, cases: list[Case], ordered: bool) -> list[Case]:
    """Drop cases that raise an ambiguity absent from the user's table, as the question may not settle it.

    These are the lack of a label that the solution names, an empty answer, a tie, and a value half-way
    between two roundings. The last two are found by running the solution with them decided the other way.
    """
    named = _collect_labels(visible.table) & {text for _, text in _QUOTED.findall(solution)}
    cases = [case for case in cases if named <= _collect_labels(case.table)]
    if not is_blank(visible.answer):
        cases = [case for case in cases if not is_blank(case.answer)]
    other_ties = [
        "\n".join(
            [*(fill(change, {"df": name}) for name in to_database(visible.table)), textwrap.dedent(solution)]
        )
        for change in _REVERSED_TIE_BREAKS
    ]
    for code in other_ties + nudge_rounding(solution):
        if not cases:
            break
        tried = [visible, *cases]
        values = run_solution(code, [case.table for case in tried])
        agrees_on_visible, *agrees = mark_answers(tried, values, ordered)
        if agrees_on_visible:
            cases = list(compress(cases, agrees))
    return cases


def _collect_labels(table: Data) -> set[str]:
    return {cell for column in list_columns(table) if column.kind == "text" for cell in column.cells}
