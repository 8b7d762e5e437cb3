"""Whether the order of an answer's items counts, for a user's question that does not say."""

import re
from collections.abc import Sequence

from truegym.envs.skills.grading.values import Frame, Pairs, Series, Value
from truegym.envs.skills.tasks.questions import Case

_FREES = re.compile(r"\b(any|no particular) order\b|\border (does not|doesn't) matter", re.IGNORECASE)
# "Order" alone is as likely to be something that a customer placed.
_ASKS = re.compile(
    r"\bsort(?!s? of\b)|\b(ascending|descending|alphabet|chronolog|ranked)"
    r"|\bin (?!(an|each|every|one|this|which) )([\w']+ ){0,3}order\b|\b(order|rank) (the|them|all)\b"
    r"|(?<!were )(?<!was )\bordered by\b|(^|\. |, |and )order by\b"
    r"|\b(\w+est|most|least|best|worst) (\w+ )?first\b|\b(\w+est|most|least|best|worst) (\w+ )?to (the )?"
    r"(\w+est|most|least|best|worst)\b",
    re.IGNORECASE,
)
_SORTS = re.compile(r"sort(ed|_values|_index)?\(|n(largest|smallest)\(|value_counts\(|::-1|\.columns\b")
_COLLECTS = re.compile(r"\b(unique|set)\(")


def order_counts(description: str, solution: str, cases: Sequence[Case]) -> bool:
    """It does where it is asked for, or where only their places give the items a meaning."""
    if _FREES.search(description):
        return False
    answer = cases[0].answer
    # A description of a dict may speak of the order within its values.
    if _ASKS.search(description) and (not isinstance(answer, Pairs) or "to_dict(" in solution):
        return True
    lengths = [(_length(case.answer), len(case.table[0].cells)) for case in cases]
    if lengths[0][0] is None:
        return False
    if len({rows - length for length, rows in lengths if length is not None}) == 1:
        return True  # An item for each row.
    if _COLLECTS.search(solution):
        return False
    is_fixed_tuple = isinstance(answer, tuple) and len({length for length, _ in lengths}) == 1
    return is_fixed_tuple or bool(_SORTS.search(solution))


def _length(answer: Value) -> int | None:
    """How many items an answer has, if they have no keys."""
    if isinstance(answer, Series | Frame):
        return None if answer.index.meaningful else len(answer.index.labels)
    return len(answer) if isinstance(answer, tuple) else None
