"""Infer whether the order of an answer's items or columns counts, for a user's question that doesn't say."""

import re
from collections.abc import Sequence

from truegym.envs.skills.child.encoding import encode
from truegym.envs.skills.child.frames import list_columns, to_database, to_frames
from truegym.envs.skills.grading.comparison import is_same
from truegym.envs.skills.grading.values import Frame, Pairs, Series, Value, decode
from truegym.envs.skills.tasks.questions import Case

_ANY_ORDER = re.compile(
    r"\b(any|either|no particular) order\b|\border (of (\w+ ){1,4})?"
    r"((does not|doesn't) matter|(is not|isn't) important|is (irrelevant|unimportant))",
    re.IGNORECASE,
)
# The word "order" alone is not enough: it may as well mean a customer's order.
_ASKS_FOR_ORDER = re.compile(
    r"\bsort(?!s? of\b)|\b(ascending|descending|alphabet|chronolog|ranked)"
    r"|\bin (?!(an|each|every|one|this|which) )([\w']+ ){0,3}order\b|\b(order|rank) (the|them|all)\b"
    r"|(?<!were )(?<!was )\bordered by\b|(^|\. |, |and )order by\b"
    r"|\b(\w+est|most|least|best|worst) (\w+ )?first\b|\b(\w+est|most|least|best|worst) (\w+ )?to (the )?"
    r"(\w+est|most|least|best|worst)\b",
    re.IGNORECASE,
)
_COLUMNS = r"(columns?|cols|headers?|fields)\b"
_PLACE = r"(first|second|third|last|leftmost|rightmost) column\b"
_COLUMN_ORDER_PHRASES = (
    # Only the plural: "sort the pay column" and "sort each column" are about rows.
    r"(sort|order|reverse|flip)(s|ed|ing)? ((all|the|its|of|a|this|df|data ?frame|table)('s)? )*"
    r"(columns|cols|headers)\b",
    rf"(re-?order\w*|(re-?)?arrang\w+|swap\w*|switch|exchange) ((?!by |rows? )\S+ ){{0,4}}{_COLUMNS}",
    rf"columns?'? order|(order|position|sequence) of (the |its )?{_COLUMNS}",
    r"columns\b((?! (by|rows?|sort\w*)\b)[^.;]){0,80} in (this|that|the following|reversed?) order\b",
    r"columns (are |must be |should be )?(in (alphabetical|\w+ing) order|(sorted|ordered) (alphab|by name))",
    rf"(as|becomes?|make \S+|insert) (the|a) (new )?{_PLACE}|prepend",
    r"(move|put|place|bring|insert|add)\b[^.;]{0,80}\b((to|at|on) the (far )?(front|left|right)\b"
    rf"|(before|after|next to) (the )?(\S+ )?{_COLUMNS})",
    r"columns?\b[^.;]{0,60} at (the (beginning|start)|position|index)\b",
)
_ASKS_FOR_COLUMN_ORDER = re.compile(rf"\b({'|'.join(_COLUMN_ORDER_PHRASES)})", re.IGNORECASE)
# These may as well be about rows or values, so they count only if the solution did move a column.
# NAME stands for the name of one of the answer's columns.
_HINTS_AT_COLUMN_ORDER = (
    r"\b(move|put|place|bring|insert|add)\b[^.;]{0,80}\b(before|after|next to|between|(left|right) of) NAME",
    rf"\bmove ((?!by |rows? )\S+ ){{0,4}}{_COLUMNS}",
    r"\b(with|put|place|move|bring|show|list) NAME (first|last|(to|at) the (end|back|start|beginning))\b",
    r"NAME,? (and |then )*NAME,? in (this|that) order\b|\bin (the|this)( following)? order:? NAME, ",
    r"\bcolumns(,? alphabetically|\b[^.;]{0,40} (highest|lowest|largest|smallest) \w+, \w+est first)\b",
)
_SORTS = re.compile(r"sort(ed|_values|_index)?\(|n(largest|smallest)\(|value_counts\(|::-1|\.columns\b")
_DEDUPLICATES = re.compile(r"\b(unique|set)\(")


def is_order_required(description: str, solution: str, cases: Sequence[Case]) -> bool:
    """Order counts if the description asks for it, or if the items mean nothing without their positions."""
    if _ANY_ORDER.search(description):
        return False
    answer = cases[0].answer
    # A description of a dict may mean the order within its values, not that of its keys.
    if _ASKS_FOR_ORDER.search(description) and (not isinstance(answer, Pairs) or "to_dict(" in solution):
        return True
    lengths = [_count_items(case.answer) for case in cases]
    if lengths[0] is None:
        return False
    sizes = [[len(table.columns[0].cells) for table in to_database(case.table).values()] for case in cases]
    # A join's rows may follow either table's order, so with several tables only a list is held to one.
    if len(sizes[0]) == 1 or not isinstance(answer, Frame):
        for rows in zip(*sizes, strict=True):
            if (
                len(
                    {
                        count - length
                        for length, count in zip(lengths, rows, strict=True)
                        if length is not None
                    }
                )
                == 1
            ):
                return True  # The answer has an item for each row.
    if _DEDUPLICATES.search(solution):
        return False
    is_fixed_tuple = isinstance(answer, tuple) and len(set(lengths)) == 1
    return is_fixed_tuple or bool(_SORTS.search(solution))


def is_column_order_required(description: str, visible: Case) -> bool:
    """It counts if the description asks for it, or if the answer is the table with its columns moved."""
    answer, tables = visible.answer, to_database(visible.table).values()
    levels = {level for table in tables for level in table.index_columns}
    names = tuple(column.name for column in list_columns(visible.table) if column.name not in levels)
    if not isinstance(answer, Frame) or any(map(_frees_columns, re.split("[.;,]", description))):
        return False
    if _ASKS_FOR_COLUMN_ORDER.search(description):
        return True
    # Left alone, the table's columns keep their order, and new ones come after them.
    places = [names.index(name) if name in names else len(names) for name in answer.names]
    if places == sorted(places):
        return False
    name = (
        rf"(the )?(column )?\W?\b({'|'.join(re.escape(str(name)) for name in answer.names)})\b\W?( column)?"
    )
    if re.search("|".join(_HINTS_AT_COLUMN_ORDER).replace("NAME", name), description, re.IGNORECASE):
        return True
    is_same_columns = sorted(answer.names, key=str) == sorted(names)
    return is_same_columns and any(
        is_same(answer, decode(encode(f))) for f in to_frames(visible.table).values()
    )


def _frees_columns(clause: str) -> bool:
    """Whether a clause allows any order, and not of the rows alone."""
    words = set(re.findall(r"[a-z]+", clause.lower()))
    is_about_rows = words & {"row", "rows"} and not words & {"column", "columns"}
    return bool(_ANY_ORDER.search(clause)) and not is_about_rows


def _count_items(answer: Value) -> int | None:
    """Count an answer's items. Return None for a single value, or for items that have keys."""
    if isinstance(answer, Series | Frame):
        return None if answer.index.meaningful else len(answer.index.labels)
    return len(answer) if isinstance(answer, tuple) else None
