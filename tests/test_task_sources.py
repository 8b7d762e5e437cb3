"""What every registered environment gets from its task source."""

import gzip
import json
import time
import tracemalloc
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

import truegym
from tests.support import ROOT, available, measure_allocated
from truegym import BadInput
from truegym.core.tasks.ids import TaskId
from truegym.envs import registry

SAMPLES = ROOT / "tests" / "fixtures" / "tasks-v1"
# For each environment, a task with this word in its text.
WORD = "Łódź"
TASKS_WITH_WORD = {
    "config": lambda task: {**task, "config": f"# {WORD}\n{task['config']}"},
    "rust": lambda task: {**task, "description": WORD},
    "crates": lambda task: {**task, "description": WORD},
    "skills": lambda task: {"questions": [{**task["questions"][0], "description": WORD}]},
    "gui": lambda task: {**task, "instruction": WORD},
    "algebra": lambda task: {"problem": "6x ÷ 2"},
}


@pytest.fixture(scope="module", params=registry.list_names())
def spec(request):
    return available(request.param)


@pytest.fixture(scope="module")
def env(spec):
    with spec.make() as env:
        yield env


@pytest.fixture
def source(spec):
    return spec.environment.task_source


@pytest.fixture
def task(spec, monkeypatch):
    monkeypatch.setenv("TRUEGYM_GUI_SITES", str(SAMPLES))
    if spec.name == "toy":
        return {"target": 5}
    (task,) = truegym.load_tasks(spec.name, SAMPLES / f"{spec.name}.json")
    return task


def first_and_last(source):
    first, *_, last = source.families.values()
    return first, last


def test_family_chooses_a_family_and_the_id_plays_the_same_task_again(spec, env, source):
    tasks = set()
    for family in first_and_last(source):
        seen = env.reset(seed=3, family=family.name, **spec.fresh_arguments)
        task_id = TaskId.parse(seen.task_id)
        assert source.family_of(task_id) == family.name
        assert task_id.difficulty in family.difficulties and task_id.split in family.splits
        assert env.reset(task_id=seen.task_id, **spec.fresh_arguments).render() == seen.render()
        assert env.reset(snapshot=env.state.snapshot).task_id == seen.task_id
        tasks.add(spec.content(task_id))
    assert len(tasks) == 2


@pytest.mark.slow
def test_every_family_has_tasks_where_it_says(spec, source):
    for family in source.families.values():
        for split in family.splits:
            assert spec.content(TaskId(spec.name, split, family.difficulties[0], 0, family.name))


def test_a_family_that_contradicts_the_id_is_refused_and_the_episode_goes_on(env, source):
    first, last = first_and_last(source)
    for task_id in (env.reset(seed=3, family=first.name).task_id, env.reset(seed=3).task_id):
        actual = source.family_of(TaskId.parse(task_id))
        assert env.reset(task_id=task_id, family=actual).task_id == task_id
        with pytest.raises(BadInput, match=f"is of the family {actual}, not"):
            env.reset(task_id=task_id, family=last.name if actual == first.name else first.name)
        assert env.observation.task_id == task_id


def test_an_unknown_family_is_refused_with_the_known_ones(spec, env, source):
    for arguments in ({"family": "nonesuch"}, {"task_id": f"{spec.name}/test/normal/0/nonesuch"}):
        with pytest.raises(
            BadInput, match=f"no family 'nonesuch'; choose from {next(iter(source.families))}"
        ):
            env.reset(**arguments)


def test_nonsense_is_refused_with_its_file_and_position(spec, task, tmp_path):
    (tmp_path / "mine.jsonl").write_text(f'{json.dumps(task)}\n{{"nonsense": 1}}\n')
    for path in (tmp_path, tmp_path / "mine.jsonl"):
        with pytest.raises(BadInput, match=r"mine\.jsonl, task 2: .*Field required.*'nonsense'"):
            truegym.load_tasks(spec.name, path)


def test_a_folder_of_json_and_packed_json_lines_loads(spec, task, tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "a.json").write_text(json.dumps(task, indent=2))
    (tmp_path / "more" / "b.jsonl.gz").write_bytes(gzip.compress(f"{json.dumps(task)}\n".encode() * 2))
    with warnings.catch_warnings(action="error"):
        assert truegym.load_tasks(spec.name, tmp_path) == [task] * 3
        assert truegym.load_tasks(spec.name, tmp_path / "more" / "b.jsonl.gz") == [task] * 2


def test_a_descriptive_key_is_ignored_with_a_warning(spec, env, task, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps({**task, "reviewed_on": "Monday"}))
    with pytest.warns(UserWarning, match=r"a\.json, task 1: ignored unknown keys: 'reviewed_on'"):
        (loaded,) = truegym.load_tasks(spec.name, tmp_path)
    seen, clean = (env.reset(task=one, **spec.fresh_arguments).render() for one in (loaded, task))
    assert seen == clean


def test_a_near_spelling_of_a_known_key_is_refused(spec, source, task, tmp_path):
    for key in (key for key in source.task_format.model.model_fields if len(key) >= 4):
        typo = key[1] + key[0] + key[2:]
        (tmp_path / "a.json").write_text(json.dumps({**task, typo: "x"}))
        with pytest.raises(BadInput, match=rf"a\.json, task 1: {typo}: unknown key; did you mean '{key}'"):
            truegym.load_tasks(spec.name, tmp_path)


def test_a_file_is_read_in_the_encoding_that_is_named(spec, task, tmp_path):
    task = TASKS_WITH_WORD.get(spec.name, dict)(task)
    (tmp_path / "a.json").write_bytes(json.dumps(task, ensure_ascii=False).encode("cp1250"))
    with warnings.catch_warnings(action="error"):
        assert truegym.load_tasks(spec.name, tmp_path, encoding="cp1250") == [task]


def test_eight_resets_at_once_make_the_task_once(spec, source, monkeypatch):
    generate, made = source._generate, []

    def generate_slowly(task_id):
        made.append(task_id)
        time.sleep(0.2)  # Long enough for all the resets to overlap.
        return generate(task_id)

    def reset(env):
        return env.reset(seed=11, difficulty="easy").render()

    monkeypatch.setattr(source, "_generate", generate_slowly)
    source.cache.clear()
    with ExitStack() as stack, ThreadPoolExecutor(8) as threads:
        seen = set(threads.map(reset, [stack.enter_context(spec.make()) for _ in range(8)]))
    assert (len(made), len(seen)) == (1, 1)


def test_the_cache_counts_the_bytes_that_its_tasks_hold(spec, source):
    def fill(first_index):
        for index in range(first_index, first_index + 4):
            source.builtin(TaskId(spec.name, "train", "expert", index))

    fill(100)  # What is loaded on first use is not the cache's.
    source.cache.clear()
    tracemalloc.start()
    try:
        fill(200)
        counted, full = source.cache.used_bytes, measure_allocated()
        source.cache.clear()
        freed = full - measure_allocated()
    finally:
        tracemalloc.stop()
    assert 0 < freed <= counted <= source.cache.max_bytes
