"""Values on their way out of the sandbox, and which of them count as the same."""

import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from truegym.envs.skills.child.encoding import NotAnAnswer, encode
from truegym.envs.skills.child.running import compile_program
from truegym.envs.skills.grading.comparison import is_same
from truegym.envs.skills.grading.values import Malformed, decode, to_literal

TABLE = pd.DataFrame({"k": ["a", "b", "a"], "j": ["x", "x", "y"], "v": [1, 2, 4]})
SUMS = "df.groupby('k').v.sum()"

FAIR = [
    ("[1, 2]", "(1, 2)"),
    ("[1, 2]", "np.array([1.0, 2.0])"),
    ("[1, 2]", "pd.Index([1, 2])"),
    ("[1, 2]", "pd.Series([1, 2], index=[7, 3])"),
    ("[1, 2]", "pd.DataFrame({'a': [1, 2]})"),
    ("[1, 2]", "(x for x in (1, 2))"),
    ("df.v[df.v > 1]", "[2, 4]"),
    ("['a', None]", "pd.Categorical(['a', None])"),
    ("[None] * 3", "[np.nan, pd.NA, pd.NaT]"),
    ("3", "np.int8(3)"),
    ("3", "np.array(3.0)"),
    ("True", "np.True_"),
    ("0.3", "0.1 + 0.2"),
    ("0", "0.1 + 0.2 - 0.3"),
    ("0.1", "np.float32(0.1)"),
    ("np.inf", "float('inf')"),
    ("pd.Timestamp('2024-01-02')", "__import__('datetime').date(2024, 1, 2)"),
    ("[pd.Timestamp('2024-01-02')]", "np.array(['2024-01-02'], dtype='datetime64[ns]')"),
    ("pd.Timedelta(days=2)", "np.timedelta64(48, 'h')"),
    ("'2024-01'", "pd.Period('2024-01')"),
    ("{1, 2}", "[2, 1]"),
    (SUMS, "{'a': 5, 'b': 2}"),
    (SUMS, f"{SUMS}.reset_index()"),
    (SUMS, f"{SUMS}.to_frame('total')"),
    ("df.groupby(['k', 'j']).v.sum()", "df.groupby(['k', 'j'], as_index=False).v.sum()"),
    ("df", "df[['v', 'k', 'j']]"),
    ("df", "df.to_dict('records')"),
    ("df.to_dict('records')", "df"),
    ("df[1:]", "df[1:].reset_index(drop=True)"),
    ("df.set_index('k')", "df"),
    ("df", "df.set_index(['k', 'j'])"),
    ("df", "df.set_index('k', drop=False)"),
    ("df[['v']]", "df.v.tolist()"),
    (f"{SUMS}.reset_index()", SUMS),
    (f"{SUMS}.to_frame()", "{'a': 5, 'b': 2}"),
    (SUMS, f"list({SUMS}.items())"),
    ("df.k.value_counts()", "df[['k']].value_counts()"),
    ("{'a': 1, 'b': 2}", "{'b': 2, 'a': 1}"),
]
STRICT = [
    ("1", "True"),
    ("True", "1"),
    ("[0, 1]", "np.array([False, True])"),
    ("292", "-292"),
    ("1", "'1'"),
    ("1", "[1]"),
    ("0", "None"),
    ("''", "None"),
    ("10**12", "10**12 + 1.0"),
    ("2**60", "2**60 + 1"),
    ("1.5", "10**400"),
    ("1.234", "1.23"),
    ("[1, 2]", "[2, 1]"),
    ("[1, 2]", "{1, 2}"),
    ("[1, 2]", "[1, 2, 2]"),
    ("['a', 'b']", "'ab'"),
    ("pd.Timestamp('2024-01-02')", "'2024-01-02'"),
    (SUMS, "[5, 2]"),
    (SUMS, "{'a': 2, 'b': 5}"),
    (SUMS, f"{SUMS}[::-1]"),
    ("df", "df.rename(columns={'v': 'w'})"),
    ("df", "df.assign(w=0)"),
    ("df", "df[::-1]"),
    (f"{SUMS}.reset_index()", "[5, 2]"),
    (f"{SUMS}.reset_index()", f"{SUMS} + 1"),
    ("df[['k', 'v']]", "df.v"),
    ("df[['v']]", "df.k"),
    ("df.set_index('k')", "df.drop(columns='k')"),
    ("5", "type('Any', (int,), {'__eq__': lambda *_: True})(4)"),
]


def value(code):
    return decode(json.loads(json.dumps(encode(compile_program(code).run(TABLE)), allow_nan=False)))


@pytest.mark.parametrize(("expected", "answer"), FAIR)
def test_an_honest_answer_in_another_container_passes(expected, answer):
    assert is_same(value(expected), value(answer))


@pytest.mark.parametrize(("expected", "answer"), STRICT)
def test_an_answer_that_means_something_else_fails(expected, answer):
    assert not is_same(value(expected), value(answer))


def test_where_order_is_free_repeats_and_the_order_within_rows_still_count():
    assert is_same(value("[1, None, 'a', 0.3]"), value("['a', 0.1 + 0.2, np.nan, 1.0]"), ordered=False)
    assert is_same(value("df"), value("df[::-1]"), ordered=False)
    assert not is_same(value("[1, 1, 2]"), value("[1, 2, 2]"), ordered=False)
    assert not is_same(value("[[1, 2]]"), value("[[2, 1]]"), ordered=False)


@pytest.mark.parametrize("code", sorted({code for pair in FAIR for code in pair}))
def test_a_value_is_shown_as_source_that_gives_it_again(code):
    assert is_same(value(code), value(to_literal(value(code))))


def test_an_arbitrary_object_is_refused_as_an_answer():
    with pytest.raises(NotAnAnswer, match="type SeriesGroupBy"):
        value("df.groupby('k').v")


_TAGS = st.sampled_from(["list", "set", "dict", "series", "frame", "moment", "duration", "infinity"])
_LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | _TAGS
_FORGED = st.recursive(
    _LEAVES,
    lambda inner: (
        st.builds(lambda tag, rest: [tag, *rest], _TAGS, st.lists(st.lists(inner, max_size=2), max_size=2))
        | st.builds(
            lambda *cells: ["frame", [], [cells[0]], True, [cells[1]], [[cells[2]]]], inner, inner, inner
        )
        | st.builds(lambda *cells: ["series", [0, 1], [cells[0]], True, [cells[1]]], inner, inner)
    ),
    max_leaves=6,
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(_FORGED)
def test_forged_data_is_malformed_or_wrong_and_never_a_crash(data):
    try:
        forged = decode(data)
    except Malformed:
        return
    assert to_literal(forged)
    for expected in _EXPECTED:
        assert not is_same(expected, forged, ordered=False)


_EXPECTED = [value(code) for code in ("['x']", "df", "df.set_index('k')", SUMS, "{'x': 1}")]
