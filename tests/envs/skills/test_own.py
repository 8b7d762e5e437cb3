"""The user's own questions."""

import json
import warnings
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

import truegym
from truegym import BadInput
from truegym.core.tasks.cache import measure_bytes
from truegym.envs.skills.agents import reference, send_code, without_skills
from truegym.envs.skills.cheats import CHEATS
from truegym.envs.skills.child.frames import Column
from truegym.envs.skills.grading.values import Index, Series
from truegym.envs.skills.tasks.own.loading import ConstantAnswerWarning
from truegym.envs.skills.tasks.own.order import is_order_required
from truegym.envs.skills.tasks.own.perturbation import perturb_in_batches
from truegym.envs.skills.tasks.questions import Case, estimate_bytes
from truegym.envs.skills.tasks.source import TASKS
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
    return env.step(send_code(answer)).result_correct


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
    first = env.step(send_code(solution))
    assert first.result_correct and not env.step(send_code(first.result_output)).result_correct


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
    assert is_order_required(description, "df.groupby('city').a.sum()", [keyed]) == asks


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
@pytest.mark.slow
def test_hidden_frames_add_no_ambiguity_that_the_users_table_lacks(solution, answer, seed):
    env = truegym.make("skills")
    env.reset(task=task(solution, solution, data=survey(seed, 12)))
    first = env.step(send_code(answer))
    assert first.result_correct and not env.step(send_code(first.result_output)).result_correct


@pytest.mark.parametrize("solution", ["df.city.nunique()", "df.city.mode()[0]", "df.age.min()"])
def test_a_literal_fails_though_a_large_table_keeps_its_answer_when_resampled(solution):
    env = truegym.make("skills")
    env.reset(task=task(solution, solution, data=survey(0, 300)))
    assert not env.step(send_code(env.step(send_code(solution)).result_output)).result_correct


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
    assert 0.8 < play(env, without_skills)[-1][1].score < 0.97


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


def load(folder, given, **options):
    (folder / "tasks.json").write_text(json.dumps(given))
    return truegym.load_tasks("skills", folder / "tasks.json", **options)


@pytest.mark.parametrize(
    ("in_question", "in_call"),
    [("cp1250", None), (None, "cp1250"), ("cp1250", "utf-8")],
    ids=["question", "load_tasks", "the question's wins"],
)
def test_a_table_is_read_in_the_encoding_that_is_named(tmp_path, in_question, in_call):
    (tmp_path / "a.csv").write_text("city,pay\nŁódź,1\nGdańsk,5\n", "cp1250")
    with warnings.catch_warnings(action="error"):
        loaded = load(tmp_path, task("df.pay.sum()", data="a.csv", encoding=in_question), encoding=in_call)
    assert loaded == [task("df.pay.sum()", data=[{"city": "Łódź", "pay": 1}, {"city": "Gdańsk", "pay": 5}])]


def test_a_guessed_encoding_of_a_table_is_named_and_an_unknown_one_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("city,pay\nŁódź,1\nGdańsk,5\n", "cp1250")
    with pytest.warns(UserWarning, match=r"a\.csv was read as .* a guess"):
        load(tmp_path, task("df.pay.sum()", data="a.csv"))
    with pytest.raises(BadInput, match=r"task 1: .*a\.csv: encoding: 'polish' is not a text encoding"):
        load(tmp_path, task("df.pay.sum()", data="a.csv", encoding="polish"))


@pytest.mark.parametrize(
    ("typo", "key"),
    [("sheets", "sheet"), ("dayfirst", "day_first"), ("encodng", "encoding"), ("orderd", "ordered")],
)
def test_a_near_spelling_of_a_questions_key_or_file_option_is_refused(tmp_path, typo, key):
    with pytest.raises(BadInput, match=rf"task 1: questions\.0\.{typo}: unknown key; did you mean '{key}'"):
        load(tmp_path, task("len(df)", **{typo: "x"}))


def test_a_descriptive_key_in_a_question_is_ignored_with_a_warning(tmp_path):
    with pytest.warns(UserWarning, match="task 1: ignored unknown keys: 'author'"):
        assert load(tmp_path, task("len(df)", author="Ana")) == [task("len(df)")]


def test_loading_a_task_and_eight_resets_at_once_each_build_it_once(tmp_path, monkeypatch):
    build, built = TASKS._build_own, []
    monkeypatch.setattr(TASKS, "_build_own", lambda given: built.append(given) or build(given))
    TASKS.cache.clear()
    [loaded] = load(tmp_path, task("df.age.sum()"))
    with ThreadPoolExecutor(8) as threads:
        for given in (loaded, task("df.pay.sum()")):
            seen = threads.map(lambda one: truegym.make("skills").reset(task=one).render(), [given] * 8)
            assert len(set(seen)) == 1
    assert built == [loaded, task("df.pay.sum()")]


@pytest.mark.parametrize("cell", [int, float, "Łódź {}".format, lambda n: [[n], {"k": n}]])
def test_the_estimate_of_a_chains_memory_errs_a_little_on_the_high_side(cell):
    chain = TASKS.own(task("df.a[::2]", data=[{"a": cell(n), "b": n % 7} for n in range(400)]))
    assert measure_bytes(chain) <= estimate_bytes(chain) <= 3 * measure_bytes(chain)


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
    tables = [hidden for batch in perturb_in_batches(table, Random(seed)) for hidden in batch]
    assert len({len(hidden[0].cells) for hidden in tables}) > 3
    for hidden in tables:
        key, name, city, pay, day = (column.cells for column in hidden)
        assert key == sorted(set(key)) and day == sorted(set(day)) and len(set(name)) == len(name)
        assert all(type(cell) is int for cell in key) and min(pay) > 0
        assert set(city) <= {"Oslo", "Lima", "Accra"}
