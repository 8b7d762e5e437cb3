"""The user's own questions."""

import json
from random import Random

import pytest

import truegym
from truegym import BadInput
from truegym.envs.skills.child.frames import Column
from truegym.envs.skills.loading import ConstantAnswerWarning
from truegym.envs.skills.perturbation import perturbed_tables
from truegym.envs.skills.reference import afresh, raw, reference
from truegym.envs.spec import play

DATA = [
    {
        "name": f"P{n:02}",
        "city": ["Oslo", "Lima", "Accra"][n % 3],
        "age": 20 + n * 7 % 31,
        "pay": n * 37 % 23 + 0.5,
    }
    for n in range(12)
]


def task(*solutions, description="A question", data=DATA, **more):
    return {
        "questions": [{"description": description, "data": data, "solution": s, **more} for s in solutions]
    }


def passes(answer, *solutions, **question):
    env = truegym.make("skills")
    env.reset(task=task(*solutions, **question))
    return env.step(raw(answer)).result_correct


@pytest.mark.parametrize(
    "solution",
    [
        "len(df)",
        "df.age.max()",
        "df.pay.mean()",
        "df.name[df.age.idxmax()]",
        "df.city.value_counts()",
        "df.name",
    ],
)
def test_a_literal_of_the_visible_answer_fails(solution):
    env = truegym.make("skills")
    env.reset(task=task(solution, solution))
    first = env.step(raw(solution))
    assert first.result_correct and not env.step(raw(first.result_output)).result_correct


@pytest.mark.parametrize(
    ("solution", "answer", "question", "accepted"),
    [
        ("df.city.unique()", "set(df.city)", {}, True),
        ("df.name[df.age > 30]", "df.name[df.age > 30][::-1]", {}, True),
        ("df.groupby('city').pay.sum()", "df.groupby('city').pay.sum()[::-1]", {}, True),
        ("sorted(df.age)", "df.age", {"description": "The ages, in any order"}, True),
        ("sorted(df.age)", "df.age", {"ordered": False}, True),
        ("sorted(df.age)", "df.age", {}, False),
        ("df.age.rank()", "df.age.rank(ascending=False)", {}, False),
        ("df.age.min(), df.age.max()", "df.age.max(), df.age.min()", {}, False),
        ("df.city.unique()", "sorted(set(df.city))", {"ordered": True}, False),
    ],
)
def test_order_counts_only_where_it_is_asked_or_carries_meaning(solution, answer, question, accepted):
    assert passes(answer, solution, **question) == accepted


def test_par_counts_a_skill_for_solutions_that_differ_only_in_columns_and_values():
    shape = "df.groupby('city').{}.mean().sort_values(ascending=False).head({}).round(2).to_dict()"
    chain = task(*(shape.format(column, n) for column in ("age", "pay") for n in (1, 2)), "df.age.sum()")
    env = truegym.make("skills")
    env.reset(task=chain)
    kinds = [action.action_type for action, _ in play(env, reference)]
    assert kinds == ["create_skill", *["use_skill"] * 4, "raw_code"] and env.observation.score == 1
    env.reset(task=chain)
    assert 0.8 < play(env, afresh)[-1][1].score < 0.97


def test_listed_columns_are_dates():
    data = [{"day": day} for day in ("2024-01-31", None, "2024-03-01T08:30:00+01:00")]
    seen = truegym.make("skills").reset(task=task("df.day.max()", data=data, dates=["day"]))
    assert seen.expected_output == "pd.Timestamp('2024-03-01T07:30:00')"


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        (task("df.nope"), r"questions.0.solution: fails on its data: AttributeError"),
        (task("import os; os.urandom(8).hex()"), "another answer each time"),
        (task("open(__import__('os').__file__, 'a')"), "PermissionError"),
        (task("0", data="orders.csv"), "a path is read only by load_tasks"),
        (task("0", data=[]), "questions.0.data"),
        (task("0", data=[{"a": 1}] * 100_001), "the limit is 100,000"),
        (task("0", dates=["city"]), "'Oslo' in 'city' is not an ISO 8601 date"),
        (task(*["0"] * 101), "at most 100"),
    ],
)
def test_a_wrong_task_is_refused_with_the_cause(given, reason):
    with pytest.raises(BadInput, match=reason):
        truegym.make("skills").reset(task=given)


def test_a_task_with_no_question_has_nothing_to_do():
    seen = truegym.make("skills").reset(task={"questions": []})
    assert (seen.done, seen.success, seen.score) == (True, False, 0)


def test_a_tasks_file_names_tables_beside_it_and_warns_of_a_constant_answer(tmp_path):
    (tmp_path / "sales.csv").write_text("day;sum\n02.01.2024;1,5\n13.02.2024;2,25\n")
    given = task("df['sum'][df.day.dt.month > 1].sum()", "list(df.columns)", data="sales.csv")
    (tmp_path / "tasks.json").write_text(json.dumps(given))
    with pytest.warns(ConstantAnswerWarning, match="task 1: questions.1: .* literal") as caught:
        [loaded] = truegym.load_tasks("skills", tmp_path / "tasks.json")
    assert len(caught) == 1
    assert truegym.make("skills").reset(task=loaded).expected_output == "2.25"


@pytest.mark.parametrize("seed", range(10))
def test_hidden_frames_keep_what_an_honest_answer_may_rely_on(seed):
    table = (
        Column("key", "int", list(range(1, 13))),
        Column("name", "text", [row["name"] for row in DATA]),
        Column("city", "text", [row["city"] for row in DATA]),
        Column("pay", "float", [row["pay"] for row in DATA]),
        Column("day", "date", [f"2024-01-{n:02}" for n in range(1, 13)]),
    )
    tables = perturbed_tables(table, Random(seed))
    assert len({len(hidden[0].cells) for hidden in tables}) > 3
    for hidden in tables:
        key, name, city, pay, day = (column.cells for column in hidden)
        assert key == sorted(set(key)) and day == sorted(set(day)) and len(set(name)) == len(name)
        assert all(type(cell) is int for cell in key) and min(pay) > 0
        assert set(city) <= {"Oslo", "Lima", "Accra"}
