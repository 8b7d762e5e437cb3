"""Users' questions with several tables, or with an index."""

import json

import pytest

import truegym
from truegym.core.errors import BadInput
from truegym.envs.skills.agents import inspect, send_code
from truegym.envs.skills.child.frames import to_frames

PEOPLE = [{"id": n, "city": city} for n, city in zip([3, 5, 8, 13, 21, 34], "ABABCC", strict=True)]
ORDERS = [{"person_id": PEOPLE[n * n % 5]["id"], "total": 10 + n * 7 % 23} for n in range(14)]
SHOP = {"people": PEOPLE, "orders": ORDERS}
BY_CITY = "orders.merge(people, left_on='person_id', right_on='id').groupby('city').total.sum()"
DAYS = [{"day": f"2024-03-{n:02}", "sold": n * 5 % 11} for n in range(1, 10)]


def start(data, solution, **more):
    env = truegym.make("skills")
    env.reset(task={"questions": [{"description": "Ask.", "data": data, "solution": solution, **more}]})
    return env


def list_hidden(env):
    hidden = [to_frames(case.table) for case in env.world.question.hidden]
    assert len(hidden) >= 3
    return hidden


def test_code_and_inspect_see_each_table_under_its_name():
    env = start(SHOP, BY_CITY)
    assert "`people`, 6 rows:\nid (int64) | city (str)" in env.observation.render()
    assert env.step(inspect("len(people), len(orders)")).result_output == "[6, 14]"
    code = "orders.total.groupby(people.set_index('id').city.loc[orders.person_id].values).sum()"
    assert env.step(send_code(code)).success


def test_the_visible_answer_as_a_literal_fails():
    env = start(SHOP, BY_CITY)
    literal = env.step(inspect(BY_CITY)).result_output
    assert env.step(send_code(literal)).feedback.startswith("Right for these tables, but not")


def test_hidden_tables_keep_unique_keys_and_references():
    for frames in list_hidden(start(SHOP, BY_CITY)):
        assert frames["people"].id.is_unique
        assert frames["orders"].person_id.isin(frames["people"].id).all()


def test_a_key_of_two_columns_stays_unique_and_referred_to():
    cells = [(shop, month) for shop in "abc" for month in (1, 2, 3)]
    goals = [{"shop": s, "month": m, "goal": 40 + 3 * n} for n, (s, m) in enumerate(cells)]
    sold = [{"shop": s, "month": m, "units": 70 - 5 * n} for n, (s, m) in enumerate(cells[1:] * 2)]
    for frames in list_hidden(
        start({"goals": goals, "sold": sold}, "sold.merge(goals).eval('units - goal').sum()")
    ):
        assert len(frames["sold"].merge(frames["goals"])) == len(frames["sold"])


def test_a_row_without_a_match_still_tells_a_left_join_from_an_inner_one():
    data = {"people": PEOPLE, "orders": [*ORDERS, {"person_id": 99, "total": 5}]}
    join = "orders.merge(people, left_on='person_id', right_on='id', how={!r}).total.sum()".format
    env = start(data, join("left"))
    assert not env.step(send_code(join("inner"))).result_correct
    assert env.step(send_code("orders.total.sum()")).success


def test_unrelated_tables_of_one_length_keep_one_length():
    data = {"a": [{"x": n} for n in (1, 5, 9)], "b": [{"y": n} for n in (20, 40, 30)]}
    assert all(len(one["a"]) == len(one["b"]) for one in list_hidden(start(data, "(a.x * b.y).sum()")))


def test_an_index_keeps_its_labels_its_order_and_its_place_in_the_answer():
    env = start({"df": {"data": DAYS, "dates": ["day"], "index": "day"}}, "df.sold.cumsum()")
    assert "`df`, 9 rows, indexed by `day`:" in env.observation.snapshot_data
    for frames in list_hidden(env):
        assert frames["df"].index.is_monotonic_increasing
        assert frames["df"].index.is_unique
    assert not env.step(send_code("df.sold.cumsum().tolist()")).result_correct
    assert env.step(send_code("df.sold.expanding().sum().to_dict()")).success


def test_a_file_names_a_path_for_each_table(tmp_path):
    (tmp_path / "people.csv").write_text("id;city\n" + "".join(f"{p['id']};{p['city']}\n" for p in PEOPLE))
    (tmp_path / "orders.csv").write_text("who,total\n3,1\n5,20\n8,7\n3,4\n")
    data = {"people": {"data": "people.csv", "index": "id"}, "orders": "orders.csv"}
    question = {
        "description": "Ask.",
        "data": data,
        "solution": "orders.join(people, on='who').groupby('city').total.sum()",
    }
    (tmp_path / "tasks.json").write_text(json.dumps({"questions": [question]}))
    [task] = truegym.load_tasks("skills", tmp_path / "tasks.json")
    env = truegym.make("skills")
    env.reset(task=task)
    assert env.step(send_code("orders.total.groupby(orders.who.map(people.city)).sum()")).success


@pytest.mark.parametrize(
    ("data", "more", "message"),
    [
        ({}, {}, "has 0 tables"),
        ({"my table": PEOPLE}, {}, "can't name a table"),
        ({"pd": PEOPLE}, {}, "can't name a table"),
        ({"a": "people.csv"}, {}, "a path is read only by load_tasks"),
        ({"a": [1, 2]}, {}, "questions.0.data.a"),
        ({"a": {"data": PEOPLE, "index": "name"}}, {}, "'name' is not a column"),
        ({"a": {"data": [{"k": [1]}], "index": "k"}}, {}, "several types"),
        ({"a": {"data": PEOPLE, "dates": ["born"]}}, {}, "data.a: dates: there is no column"),
        ({"a": DAYS}, {"dates": ["day"]}, "give each table its own"),
        ({name: [{"x": 1}] * 60_000 for name in "ab"}, {}, "120,000 cells"),
    ],
)
def test_a_mistake_is_refused_with_its_place(data, more, message):
    with pytest.raises(BadInput, match=message):
        start(data, "0", **more)


def test_the_system_prompt_names_no_df_and_no_number_of_tries_where_tables_have_names():
    env = start(SHOP, BY_CITY)
    for seen in (env.observation, env.reset(task_id="skills/train/5/0")):
        assert "df" not in seen.system_prompt() and "three tries" not in seen.system_prompt()
        assert seen.action_example() in seen.system_prompt()
    assert env.reset(task_id="skills/train/easy/0").system_prompt() is None


def test_an_index_that_pandas_saved_without_a_name_is_read_back(tmp_path):
    (tmp_path / "days.csv").write_text(",sold\n" + "".join(f"{one['day']},{one['sold']}\n" for one in DAYS))
    data = {"df": {"data": "days.csv", "index": ""}}
    question = {"description": "Ask.", "data": data, "solution": "df.sold.sum()"}
    (tmp_path / "task.json").write_text(json.dumps({"questions": [question]}))
    env = truegym.make("skills")
    env.reset(task=truegym.load_tasks("skills", tmp_path / "task.json")[0])
    assert env.step(inspect("df.index.name, df.index[2].day")).result_output == "[None, 3]"
