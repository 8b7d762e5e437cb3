"""Choose a user's question's hidden frames: their answers differ, and right code agrees on each."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from random import Random

from truegym.envs.skills.child.frames import Table
from truegym.envs.skills.grading.comparison import same
from truegym.envs.skills.grading.grader import Failure, evaluate
from truegym.envs.skills.grading.values import is_blank
from truegym.envs.skills.tasks.questions import Case
from truegym.envs.skills.tasks.rounding import nudged

HIDDEN_FRAMES = 3
# Where there are few possible answers, such as yes and no, it takes more frames to rule out a guess.
MOST_HIDDEN_FRAMES = 10

# pandas breaks a tie by the order of the rows, or of the groups' labels.
_OTHER_TIE_BREAKS = (
    "df = df[::-1]",
    "for _ in df.select_dtypes('str'): df[_] = pd.Categorical(df[_], sorted({*df[_].dropna()})[::-1])",
)
_QUOTED = re.compile(r"""(['"])(.*?)\1""")


def solved(solution: str, tables: list[Table]) -> list[Case]:
    """The tables on which the solution gives a value."""
    values = zip(tables, evaluate(solution, tables), strict=True)
    return [Case(table, value) for table, value in values if not isinstance(value, Failure)]


def choose_hidden(
    solution: str, visible: Case, batches: Iterable[list[Case]], ordered: bool, random: Random
) -> tuple[Case, ...]:
    """Batches are taken until enough of their answers are new."""
    by_answer = [[visible]]
    for batch in batches:
        for case in _fair(solution, visible, batch, ordered):
            alike = next((g for g in by_answer if same(g[0].answer, case.answer, ordered=ordered)), None)
            if alike is None:
                by_answer.append([case])
            else:
                alike.append(case)
        if len(by_answer) > HIDDEN_FRAMES:
            return tuple(group[0] for group in by_answer[1 : HIDDEN_FRAMES + 1])
    in_turn = filter(None, chain.from_iterable(zip_longest(*by_answer[1:], by_answer[0][1:])))
    chosen = list(islice(in_turn, MOST_HIDDEN_FRAMES if len(by_answer) > 1 else HIDDEN_FRAMES))
    return tuple(random.sample(chosen, len(chosen)))


def _fair(solution: str, visible: Case, cases: list[Case], ordered: bool) -> list[Case]:
    """The cases that raise no matter which the user's own table leaves open.

    Those are a label that the solution names and the table lacks, an empty answer, a tie, and a value
    half-way between two roundings.
    """
    named = _labels(visible.table) & {text for _, text in _QUOTED.findall(solution)}
    cases = [
        case
        for case in cases
        if named <= _labels(case.table) and (is_blank(visible.answer) or not is_blank(case.answer))
    ]
    for code in _equally_right(solution):
        if not cases:
            break
        tried = [visible, *cases]
        values = evaluate(code, [case.table for case in tried])
        holds_on_visible, *holds = (
            not isinstance(value, Failure) and same(case.answer, value, ordered=ordered)
            for case, value in zip(tried, values, strict=True)
        )
        if holds_on_visible:
            cases = [case for case, held in zip(cases, holds, strict=True) if held]
    return cases


def _equally_right(solution: str) -> Iterator[str]:
    """The solution with the choices that a question seldom states made the other way."""
    for change in _OTHER_TIE_BREAKS:
        yield f"{change}\n{textwrap.dedent(solution)}"
    yield from nudged(solution)


def _labels(table: Table) -> set[str]:
    return {cell for column in table if column.kind == "text" for cell in column.cells}
