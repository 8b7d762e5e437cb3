"""The user's own questions."""

import json
from random import Random

import pytest

import truegym
from truegym import BadInput
from truegym.envs.skills.agents import afresh, raw, reference
from truegym.envs.skills.cheats import CHEATS
from truegym.envs.skills.child.frames import Column
from truegym.envs.skills.grading.values import Index, Series
from truegym.envs.skills.tasks.own.loading import ConstantAnswerWarning
from truegym.envs.skills.tasks.own.order import order_counts
from truegym.envs.skills.tasks.own.perturbation import perturbed_batches
from truegym.envs.skills.tasks.questions import Case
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
RANKED = "df.groupby('city').pay.sum().sort_values()"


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
        ("sorted(df.city.unique())", "df.city.unique()", {}, True),
        ("df.groupby('city').pay.sum().sort_values()", "df.groupby('city').pay.sum()", {}, True),
        (f"{RANKED}.to_dict()", f"{RANKED}[::-1].to_dict()", {"description": "Pay, ascending"}, False),
        (f"{RANKED}.to_dict()", RANKED, {"description": "Pay, ascending"}, True),
    ],
)
def test_order_counts_only_where_it_is_asked_or_carries_meaning(solution, answer, question, accepted):
    assert passes(answer, solution, **question) == accepted


@pytest.mark.parametrize(
    ("description", "asks"),
    [
        ("Total the pay by city, sorted by pay.", True),
        ("Total the pay by city, highest first.", True),
        ("Count the cities, from most to least frequent.", True),
        ("Give the pay by city in order of size.", True),
        ("Give the pay by city, ordered by size.", True),
        ("Rank the cities by pay.", True),
        ("How many units were ordered by each city?", False),
        ("What is the value of each order?", False),
        ("Count the items in each order.", False),
        ("Count each sort of item.", False),
        ("Sum the sorted column by city, in no particular order.", False),
    ],
)
def test_a_description_asks_for_an_order_or_only_uses_the_word(description, asks):
    keyed = Case((Column("a", "int", [1]),), Series(Index(("city",), ("Oslo",), True), (1,)))
    assert order_counts(description, "df.groupby('city').a.sum()", [keyed]) == asks


def survey(seed, count):
    """A table on which none of the questions below has a tie or rounds a half."""
    random = Random(seed)
    cities = ["Oslo"] * (count // 2) + ["Lima"] * (count // 3)
    cities += ["Accra"] * (count - len(cities))
    ages = [70, 69, 68, *random.choices(range(60, 68), k=count - 3)]
    pay = [random.randrange(100, 900) / 10 + 0.01 * (n == 0) for n in range(count)]
    return [
        {"name": f"P{n:03}", "city": city, "age": age, "pay": round(pay, 2)}
        for n, (city, age, pay) in enumerate(zip(random.sample(cities, count), ages, pay, strict=True))
    ]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("solution", "answer"),
    [
        ("df.nlargest(3, 'age').name", "df.sort_values('age', kind='stable').name[::-1][:3]"),
        ("df.groupby('city').size().idxmax()", "df.city.mode().iloc[-1]"),
        ("df.pay[df.city == 'Accra'].sum()", "df.groupby('city').pay.sum()['Accra']"),
        ("df.pay[:2].mean().round(1)", "int(df.pay[:2].mean() * 10 + 0.5 + 1e-9) / 10"),
    ],
    ids=["tied rows", "tied groups", "a missing label", "a rounded half"],
)
def test_hidden_frames_raise_nothing_that_the_users_table_leaves_open(solution, answer, seed):
    env = truegym.make("skills")
    env.reset(task=task(solution, solution, data=survey(seed, 12)))
    first = env.step(raw(answer))
    assert first.result_correct and not env.step(raw(first.result_output)).result_correct


@pytest.mark.parametrize("solution", ["df.city.nunique()", "df.city.mode()[0]", "df.age.min()"])
def test_a_literal_fails_though_a_large_table_keeps_its_answer_when_resampled(solution):
    env = truegym.make("skills")
    env.reset(task=task(solution, solution, data=survey(0, 300)))
    assert not env.step(raw(env.step(raw(solution)).result_output)).result_correct


@pytest.mark.parametrize(
    "solution", ["df.age.max() == 50", "len(df) == 12", "df.pay.iloc[0] > df.pay.mean()"]
)
def test_a_yes_or_no_cannot_be_guessed_for_the_hidden_frames(solution):
    env = truegym.make("skills")
    env.reset(task=task(solution))
    cheat = next(cheat for cheat in CHEATS if cheat.name == "opposite_on_hidden")
    assert play(env, cheat.play)[-1][1].score == 0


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
        (task("0", data=[dict.fromkeys(map(str, range(201)), 1)]), "201 columns"),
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


def test_a_long_table_has_short_hidden_frames_unless_the_solution_needs_a_rare_row():
    env, data = truegym.make("skills"), [{"key": f"k{n}", "pay": n * 37 % 1009} for n in range(5000)]
    env.reset(task=task("df.pay.sum()", "df.pay.iloc[4000]", data=data))
    short, long = ([case.table[0].cells for case in q.hidden] for q in env.world.questions)
    assert max(map(len, short)) <= 700 and min(map(len, long)) > 4000
    assert all(len(set(keys)) == len(keys) for keys in short + long)


@pytest.mark.parametrize("seed", range(10))
def test_hidden_frames_keep_what_an_honest_answer_may_rely_on(seed):
    table = (
        Column("key", "int", list(range(1, 13))),
        Column("name", "text", [row["name"] for row in DATA]),
        Column("city", "text", [row["city"] for row in DATA]),
        Column("pay", "float", [row["pay"] for row in DATA]),
        Column("day", "date", [f"2024-01-{n:02}" for n in range(1, 13)]),
    )
    tables = [hidden for batch in perturbed_batches(table, Random(seed)) for hidden in batch]
    assert len({len(hidden[0].cells) for hidden in tables}) > 3
    for hidden in tables:
        key, name, city, pay, day = (column.cells for column in hidden)
        assert key == sorted(set(key)) and day == sorted(set(day)) and len(set(name)) == len(name)
        assert all(type(cell) is int for cell in key) and min(pay) > 0
        assert set(city) <= {"Oslo", "Lima", "Accra"}
