"""What the hidden frames of a user's question keep of its table, and when the order of columns counts."""

from random import Random

import pytest

import truegym
from truegym.envs.skills.agents import send_code
from truegym.envs.skills.child.frames import Column, to_frame
from truegym.envs.skills.grading.values import Frame, Index
from truegym.envs.skills.tasks.own.order import is_column_order_required
from truegym.envs.skills.tasks.own.perturbation import perturb_in_batches
from truegym.envs.skills.tasks.own.records import to_table
from truegym.envs.skills.tasks.questions import Case

DAYS = {"mon": [1, 0, 1], "tue": [0, 0, 1], "wed": [1, 1, 0]}
LETTERS = {"z": [1, 2, 3], "a": [4, 5, 6], "m": [7, 8, 9]}


def to_records(columns):
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def passes(answer, solution, columns, description="A question", **more):
    question = {"description": description, "data": to_records(columns), "solution": solution, **more}
    env = truegym.make("skills")
    env.reset(task={"questions": [question]})
    return env.step(send_code(answer)).success


@pytest.mark.parametrize(
    ("columns", "rule"),
    [
        (DAYS, "df.isin([0, 1]).all(axis=1)"),
        ({"a": [1, 1], "b": [0.0, 1.0]}, "df.isin([0, 1]).all(axis=1)"),
        ({"vote": [-1, 1, 1]}, "df.vote.isin([-1, 1])"),
        ({"status": [200, 404, 200, 500]}, "df.status.isin([200, 404, 500])"),
        ({"stars": [5, 1, 3]}, "df.stars.between(1, 5)"),
        ({"a": [10, 20, 50], "b": [50, 10, 20]}, "df.isin([10, 20, 50]).all(axis=1)"),
        ({"n": [17, 52, 30], "a": [1, 0, 0], "b": [0, 1, 0], "c": [0, 0, 1]}, "df.a + df.b + df.c == 1"),
        ({"a": [1, 0, 0, 0], "n": [17, 52, 30, 8], "b": [0, 1, 0, 1]}, "df.a + df.b <= 1"),
        ({"yes": [0.25, 0.5, 0.125], "no": [0.75, 0.5, 0.875]}, "df.yes + df.no == 1"),
        ({"price": [2.5, 4.0, 9.5], "n": [30, 12, 7], "sum": [75, 48, 66.5]}, "df.price * df.n == df['sum']"),
        (
            {"gross": [120, 75, 33], "x": [0.5, 9, 4], "tax": [20, 5, 3], "net": [100, 70, 30]},
            "df.net + df.tax == df.gross",
        ),
        ({"start": [11, 25, 47, 60, 72, 98], "end": [14, 31, 48, 77, 75, 99]}, "df.start < df.end"),
        ({"in": ["2024-01-03", "2024-03-01"], "out": ["2024-01-04", "2024-03-05"]}, "df['in'] < df.out"),
        ({"month": [1, 5, 12, 7]}, "df.month.between(1, 12)"),
        ({"chance": [0.1, 0.95, 0.5]}, "df.chance.between(0, 1)"),
        ({"debit": [5.5, 0, 0, 31], "credit": [0, 7, 12.5, 0]}, "df.debit * df.credit == 0"),
        ({"a": [20, 50, 10], "n": [3, 88, 41], "b": [80, 50, 90]}, "df.a + df.b == 100"),
        ({"item": [*"abcab"], "price": [1.5, 20, 7, 1.5, 20]}, "df.groupby('item').price.nunique() == 1"),
        ({"a": range(0, 900, 3), "b": range(0, 1500, 5), "c": range(0, 2400, 8)}, "df.a + df.b == df.c"),
    ],
)
def test_hidden_frames_keep_value_sets_and_what_holds_in_every_row(columns, rule):
    table = to_table(to_records(columns), [])
    tables = [one for seed in range(3) for batch in perturb_in_batches(table, Random(seed)) for one in batch]
    assert all(eval(rule, {"df": to_frame(one)}).all() for one in tables)
    assert len(set(map(repr, tables))) > 3


def test_an_answer_may_rely_on_cells_being_0_or_1_but_not_on_where_they_are():
    assert passes("df.sum(axis=1)", "(df == 1).sum(axis=1)", DAYS)
    assert not passes("[2, 1, 2]", "(df == 1).sum(axis=1)", DAYS)


def test_an_answer_may_rely_on_the_values_that_the_description_lists():
    columns, solution = {"status": [200, 404, 500]}, "(df.status >= 400).sum()"
    assert passes("(df.status != 200).sum()", solution, columns, "It is 200, 404 or 500. Count the errors.")
    assert not passes("(df.status != 200).sum()", solution, columns, "Count the errors.")


@pytest.mark.parametrize("answer", ["df[df.x > 5]", "df[df.x >= 10]"])
def test_a_repeated_value_does_not_hide_the_threshold_that_is_asked_about(answer):
    assert not passes(answer, "df[df.x > 10]", {"x": [5, 12, 5, 30]}, "Keep the rows with x over 10.")


@pytest.mark.parametrize(
    ("answer", "solution", "accepted"),
    [
        ("df.a - df.b", "(df.a - df.b).abs()", False),
        ("df.a", "df[['a', 'b']].max(axis=1)", False),
        ("len(df)", "(df['a'] > df['b']).sum()", False),
        ("(df.a - df.b).abs()", "df.a - df.b", True),
    ],
)
def test_two_cells_keep_their_order_unless_the_solution_allows_for_either(answer, solution, accepted):
    assert passes(answer, solution, {"a": [15, 29, 20], "b": [11, 22, 13]}) == accepted


@pytest.mark.parametrize(
    ("description", "names", "counts"),
    [
        ("Add n right after z.", "znam", True),
        ("Insert n between z and a.", "znam", True),
        ("Return m and z, with m first.", "mz", True),
        ("Select m, then z, in that order.", "mz", True),
        ("Drop a, and move z to the end.", "mz", True),
        ("Give the columns in the order m, z.", "mz", True),
        ("Double each value and list the columns alphabetically.", "amz", True),
        ("Sort the columns by name; the rows may be in any order.", "amz", True),
        ("Give m and z of the first two rows.", "mz", False),
        ("Keep m and z. Column order is not important.", "mz", False),
        ("Add n, which is true if a is before m.", "zamn", False),
        ("Add the difference between the a column and the z column as n.", "zamn", False),
        ("Move the values of column a down one row.", "zam", False),
    ],
)
def test_a_description_may_place_a_column_by_its_name(description, names, counts):
    answer = Frame(Index((None,), (0,), False), tuple(names), ((0,),) * len(names))
    assert is_column_order_required(description, Case(to_table(to_records(LETTERS), []), answer)) == counts


def test_a_small_table_still_tells_the_median_from_the_mean():
    assert not passes("df.z.median()", "df.z.mean()", LETTERS)


def test_a_question_about_the_structure_gets_frames_that_break_it():
    columns = {"a": [12, 40, 7], "b": [30, 2, 90], "c": [42, 42, 97]}
    assert not passes("True", "(df.a + df.b == df.c).all()", columns)


@pytest.mark.parametrize(
    ("answer", "solution", "question", "accepted"),
    [
        ("df", "df.sort_index(axis=1)", {"description": "Sort the columns by name."}, False),
        ("df[sorted(df)]", "df.sort_index(axis=1)", {"description": "Sort the columns by name."}, True),
        ("df[sorted(df)].to_dict('records')", "df.sort_index(axis=1)", {}, True),
        ("df", "df.iloc[:, ::-1]", {"description": "Spiegle die Tabelle."}, False),
        ("df", "df.iloc[:, ::-1]", {"ordered_columns": False}, True),
        (
            "df.assign(n=0)",
            "df.insert(0, 'n', 0); df",
            {"description": "Insert a first column n of 0."},
            False,
        ),
        ("df.assign(n=0)", "df.insert(0, 'n', 0); df", {"description": "Add a column n of 0."}, True),
        ("df[['z', 'a']]", "df[['a', 'z']]", {"description": "Keep the columns a and z."}, True),
        ("df[['z', 'a']]", "df[['a', 'z']]", {"ordered_columns": True}, False),
    ],
)
def test_the_order_of_columns_counts_when_it_is_the_question(answer, solution, question, accepted):
    assert passes(answer, solution, LETTERS, **question) == accepted


@pytest.mark.parametrize(
    ("description", "asks"),
    [
        ("Drop b and reverse the order of the columns.", True),
        ("Reorder the remaining columns by their means.", True),
        ("Swap the a and b columns.", True),
        ("Add the total as the first column.", True),
        ("Put the total before column b.", True),
        ("Move total to the front.", True),
        ("Keep the columns b and a, in that order.", True),
        ("Give the sums, with the columns in alphabetical order.", True),
        ("Sort the rows by the columns a and b.", False),
        ("Sort by the first column.", False),
        ("Sort the pay column.", False),
        ("Arrange the rows by column a.", False),
        ("Add a moving average of the pay column.", False),
        ("Add 1 to the first column.", False),
        ("Insert a column of totals.", False),
        ("Give the columns a and b, with the rows in reverse order.", False),
    ],
)
def test_a_description_asks_for_an_order_of_columns_or_only_mentions_them(description, asks):
    visible = Case((Column("a", "int", [1]),), Frame(Index((None,), (0,), False), ("b",), ((1,),)))
    assert is_column_order_required(description, visible) == asks
