import json
import re
import warnings

import pytest
from pydantic import BaseModel, ConfigDict

import truegym
from tests.rollouts import kit
from truegym import BadInput
from truegym.authoring import TaskFormat
from truegym.core.tasks.loading import load_tasks

TWO_TASKS = [{"target": 1}, {"target": 2}]


@pytest.mark.parametrize(
    "text",
    [
        '[{"target": 1}, {"target": 2}]',
        '\ufeff{"target": 1}\r\n\r\n{"target": 2, "format_version": 1}',
        '{\n"target": 1\n}\n{"target":2}',
    ],
)
def test_arrays_and_json_lines_give_the_same_tasks(tmp_path, text):
    (tmp_path / "TASKS.JSON").write_text(text)
    assert truegym.load_tasks("toy", tmp_path) == TWO_TASKS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"target": 1}\n{"target": }', "line 2: not JSON"),
        ('{"target": 1}\n\n7', "line 3: a task must be a JSON object"),
        ('[{"target": 1}, 7]', "task 2: a task must be a JSON object"),
        ('{"target": 1}\n\n\n{}', "task 2 (line 4): target: Field required"),
        ('{"goal": 1}', "task 1: target: Field required (unknown keys: 'goal')"),
        ("[" * 100_000, "line 1: nested too deeply"),
        (" \n", "holds no task"),
        ('{"format_version": 2}', "task 1: this release reads format_version 1, not 2"),
        ('{"target": 1, "formatVersion": 2}', "did you mean 'format_version'"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_task_file_names_its_cause(tmp_path, text, cause):
    (tmp_path / "tasks.jsonl").write_text(text)
    with pytest.raises(BadInput, match=rf"tasks\.jsonl.* {re.escape(cause)}"):
        truegym.load_tasks("toy", tmp_path / "tasks.jsonl")


def test_copies_in_hidden_folders_are_not_tasks(tmp_path):
    for name in ("a.json", ".ipynb_checkpoints/a.json", ".github/b.json"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text('{"target": 1}')
    assert len(truegym.load_tasks("toy", tmp_path)) == 2


class Case(BaseModel):
    model_config = ConfigDict(extra="forbid")

    answer: int = 0


class Quiz(Case):
    id: int = 0
    problem: str = ""
    cases: list[Case] | None = None


def load_quizzes(tmp_path, *rows):
    (tmp_path / "quiz.json").write_text(json.dumps(rows))
    return load_tasks(TaskFormat(model=Quiz), tmp_path)


def test_descriptive_keys_at_any_depth_are_dropped_with_one_warning_for_the_file(tmp_path):
    row = {"problem": "p", "problem_id": 7, "idx": 1, "cases": [{"answer": 1, "answer_url": "u"}]}
    with pytest.warns(UserWarning) as caught:
        assert load_quizzes(tmp_path, {}, row, row)[1] == {"problem": "p", "cases": [{"answer": 1}]}
    (message,) = (str(warning.message) for warning in caught)
    assert message.endswith("task 2 and 1 more: ignored unknown keys: 'problem_id', 'idx', 'answer_url'")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"problme": "p"}, "problme: unknown key; did you mean 'problem'"),
        ({"ID": 1}, "did you mean 'id'"),
        ({"cases": [{}, {"answers": 1}]}, "cases.1.answers: unknown key; did you mean 'answer'"),
    ],
)
def test_a_near_spelling_of_a_known_key_is_refused_at_any_depth(tmp_path, row, cause):
    with pytest.raises(BadInput, match=cause):
        load_quizzes(tmp_path, row)


@pytest.mark.parametrize("key", ["probl", "problemat"])
def test_beside_the_known_key_only_a_close_spelling_is_refused(tmp_path, key):
    with pytest.raises(BadInput, match="did you mean 'problem'"):
        load_quizzes(tmp_path, {key: "p"})
    with pytest.warns(UserWarning, match=key):
        assert load_quizzes(tmp_path, {"problem": "p", key: "q"}) == [{"problem": "p"}]


def test_the_commands_take_an_encoding_and_print_a_guess_as_a_warning(tmp_path):
    (tmp_path / "a.json").write_bytes('{"target": 4, "Łódź": 1}'.encode("cp1250"))
    tasks = ("toy", "--tasks", tmp_path / "a.json")
    for command in (("eval", *tasks, "--out", tmp_path / "run"), ("audit", *tasks, "--check", "floor")):
        assert "truegym: warning: " in (said := kit.truegym(*command).err) and "which is a guess" in said
        said = kit.truegym(*command, "--encoding", "cp1250").err
        assert "ignored unknown keys: 'Łódź'" in said and "guess" not in said


def test_a_loader_that_takes_only_a_path_still_works(tmp_path, monkeypatch):
    monkeypatch.setitem(vars(truegym.envs.registry.load("toy")), "load_tasks", lambda path: TWO_TASKS)
    with warnings.catch_warnings(action="error"):
        assert truegym.load_tasks("toy", tmp_path) == TWO_TASKS
    with pytest.raises(BadInput, match="takes no encoding"):
        truegym.load_tasks("toy", tmp_path, encoding="cp1250")
