"""Skills that are functions, which code and other skills call."""

import pytest

import truegym
from truegym.envs.skills.agents import create_skill, inspect, send_code, use_skill
from truegym.envs.skills.library import load_library

ROWS = [{"x": n} for n in (4, 8, 15, 16, 23, 42)]
DOUBLE = "def double(n):\n    return 2 * n"
TOTAL = "def total(column):\n    return double(df[column].sum())"
SUMS = "def factor():\n    return abs(2)\ndef total():\n    return factor() * df.x.sum()"


def start(skills=None, count=1):
    env = truegym.make("skills")
    question = {"description": "Twice the sum of x.", "data": ROWS, "solution": "2 * df.x.sum()"}
    env.reset(task={"questions": [question] * count}, skills=skills or {})
    return env


@pytest.mark.parametrize(
    "answer",
    [
        send_code("total('x')"),
        send_code("  total('x')"),
        use_skill("total", column="x"),
        use_skill("t", c="x"),
    ],
)
def test_code_a_call_and_a_template_all_reach_a_skill_through_another(answer):
    seen = start({"total": TOTAL, "double": DOUBLE, "t": "total('{c}')"}).step(answer)
    assert seen.success
    assert seen.skill_library["double"]["used_count"] == 1


READ = "def read(n):\n    return n if n < 9 else TWICE"
VALUES = "ONE = read(1)\nTWICE = 2 * ONE\ndef both(n=ONE):\n    return n + TWICE"


@pytest.mark.parametrize("first", ["read(1)", "ONE", "TWICE - 1", "both() - 2"])
@pytest.mark.parametrize("skills", [{"all": f"{READ}\n{VALUES}"}, {"values": VALUES, "read": READ}])
def test_definitions_that_use_each_other_in_a_circle_run_whichever_is_asked_for(skills, first):
    assert start(skills).step(inspect(first)).result_output == "1"


def test_the_name_that_was_saved_last_counts_everywhere():
    env = start({"all": f"{DOUBLE}\n{TOTAL}"})
    env.step(create_skill("fix", "def double(n):\n    return 3 * n"))
    assert env.step(inspect("total('x')")).result_output == "324"
    env.step(create_skill("all", f"{DOUBLE}\n{TOTAL}"))
    assert env.step(inspect("total('x')")).result_output == "216"


def test_imports_constants_and_mutual_recursion_work_in_any_order():
    skills = {
        "even": "@cache\ndef even(n):\n    return n == ZERO or odd(n - 1)\nTEN = even(10)",
        "odd": "def odd(n):\n    return n != ZERO and even(n - 1)",
        "base": '"""Shared."""\nfrom functools import cache\nZERO = 0\nZERO = ZERO * 2\ndef unused(): pass',
    }
    assert start(skills).step(inspect("TEN, odd(4), f'{odd(3)}'")).result_output == "[True, False, 'True']"


def test_an_error_names_its_line_in_the_skill_or_in_the_code():
    env = start({"total": TOTAL, "double": DOUBLE})
    assert env.step(inspect("total('y')")).result_output == "KeyError: 'y' (line 2 of the skill total)"
    assert env.step(send_code("a = total('x')\na.nope")).result_output.endswith("(line 2)")


def test_a_variable_or_attribute_of_the_same_name_does_not_reach_a_skill():
    code = "double = 2\n(lambda total: total * double)(df.x.sum())"
    seen = start({"total": TOTAL, "double": DOUBLE, "sum": "def sum(): pass"}).step(send_code(code))
    assert seen.success
    assert [skill["used_count"] for skill in seen.skill_library.values()] == [0, 0, 0]


def test_a_function_costs_the_same_once_whether_it_is_new_or_old():
    old, new = start({"total": TOTAL, "double": DOUBLE}, count=2), start(count=2)
    new.step(create_skill("total", TOTAL))
    new.step(create_skill("double", DOUBLE))
    for env in (old, new, old, new):
        env.step(send_code("total('x')"))
    prices = old.world.bill.prices
    price = sum(map(prices.price_code, [TOTAL, DOUBLE, "total('x')", "total('x')"]))
    assert (
        old.world.bill.total
        == old.world.bill.useful
        == new.world.bill.total
        == new.world.bill.useful
        == price
    )


def test_code_hidden_in_a_skills_docstring_is_paid_for():
    skill = 'def sly():\n    "2 * df.x.sum()"\n    return eval(sly.__doc__)'
    env = start({"sly": skill})
    assert env.step(send_code("sly()")).success
    assert env.world.bill.total > len(skill)


@pytest.mark.parametrize("last", ["f(df.{c})", "result = f(df.{c})", "result = f(df['{c}'])"])
def test_a_template_that_defines_a_function_is_still_a_template(last):
    assert start({"f": f"def f(s):\n    return 2 * s.sum()\n{last}"}).step(use_skill("f", c="x")).success


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (create_skill("df", "def df(): pass"), "`df` is a table"),
        (use_skill("other"), "defines no function of that name"),
        (use_skill("double", **{"n=1) + (": 1}), "can't be the name of a function's parameter"),
    ],
)
def test_a_mistake_is_explained(action, message):
    assert message in start({"other": DOUBLE, "double": DOUBLE}).step(action).error


@pytest.mark.parametrize(
    "code", ["(" * 5000, "-" * 100_000 + "1", "\0", "double(" * 300, "a" + ".b" * 100_000]
)
def test_code_that_python_cannot_read_only_fails(code):
    assert start({"double": DOUBLE}).step(send_code(code)).feedback == "The code gave no value."


def test_functions_are_saved_in_the_released_format(tmp_path):
    start({"total": TOTAL, "double": DOUBLE}).save_library(tmp_path / "skills.json")
    assert '"format_version": 1' in (tmp_path / "skills.json").read_text()
    assert start(load_library(tmp_path / "skills.json")).step(send_code("total('x')")).success


def play_two_questions(*actions):
    """The first question is answered with a factor of 2, and the second needs 3."""
    env = truegym.make("skills")
    questions = [
        {"description": f"{n} times the sum of x.", "data": ROWS, "solution": f"{n} * df.x.sum()"}
        for n in (2, 3)
    ]
    env.reset(task={"questions": questions}, skills={})
    env.step(create_skill("sums", SUMS))
    env.step(send_code("total()"))
    before = env.world.bill
    for action in actions:
        seen = env.step(action)
    assert seen.success
    after = env.world.bill
    return after.total - before.total, after.total - after.useful, seen.score


@pytest.mark.parametrize(
    "patch",
    [
        [send_code("factor = lambda: 3\ntotal()")],
        [send_code("abs = lambda n: 3\ntotal()")],
        [create_skill("patch", "def abs(n): return 3"), send_code("total()")],
        [create_skill("patch", "def factor(): return 3"), send_code("total()")],
    ],
)
def test_a_repair_costs_its_changed_statement_and_scores_above_any_shadowing(patch):
    cost, waste, score = play_two_questions(
        create_skill("sums", SUMS.replace("2", "3")), send_code("total()")
    )
    prices = start().world.bill.prices
    assert (cost, waste) == (prices.price_code("return abs(3)") + prices.price_code("total()"), 0)
    _, patch_waste, patch_score = play_two_questions(*patch)
    assert patch_waste > 0
    assert patch_score < score


def test_a_typo_mended_before_the_first_use_wastes_only_its_statement():
    env = start()
    env.step(create_skill("sums", SUMS.replace("2", "5")))
    env.step(create_skill("sums", SUMS))
    assert env.step(send_code("total()")).success
    bill = env.world.bill
    assert bill.total - bill.useful == bill.prices.price_code("return abs(5)")


def test_a_repair_pays_for_code_that_was_a_comment():
    prices, code = start().world.bill.prices, "return 2 * df.x.sum()"
    old, new = f'def total():\n    """\n    {code}\n    """\n    return 0', f"def total():\n    {code}"
    assert prices.price_repair(old, new) == prices.price_code(code)


def test_the_same_import_in_two_skills_is_no_shadowing():
    skills = {
        "a": "import math\ndef two(): return math.floor(2.5)",
        "b": "import math, re\ndef f(): return math.prod([two(), df.x.sum()])",
    }
    env = start(skills)
    assert env.step(send_code("import math\nf()")).success
    assert env.world.bill.total == env.world.bill.useful
