"""The families as data: what is generated, and what the grader accepts. No browser is needed."""

import copy
import hashlib
import json
import os
import re
import subprocess
import sys

import pytest

from tests.support import ROOT
from truegym.core.errors import BadInput
from truegym.core.tasks.cache import measure_bytes
from truegym.core.tasks.ids import SPLIT_SIZES, TaskId
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs.gui.grading.goal import (
    SET_BY_APP,
    Add,
    Edit,
    Remove,
    accept_text,
    diff_tables,
    find_mismatches,
)
from truegym.envs.gui.tasks.builtin.catalog import FAMILIES, choose_family
from truegym.envs.gui.tasks.builtin.computer import APPS, list_names, load_words
from truegym.envs.gui.tasks.source import TASKS

NAME_KINDS = ("surnames", "companies", "projects")


def get_task(family, index=0, split="train"):
    return TASKS.builtin(TaskId("gui", split, FAMILIES[family].difficulties[0], index, family))


def find_names(text):
    everyone = {name.lower() for kind in NAME_KINDS for name in load_words()[kind]}
    return everyone & set(re.findall(r"[a-z]+", text.lower()))


def test_families_run_from_one_click_to_long_work_across_two_applications():
    lengths = {name: max(len(get_task(name, index).reference) for index in range(5)) for name in FAMILIES}
    assert len(FAMILIES) >= 36
    assert min(lengths.values()) == 1
    assert max(length for name, length in lengths.items() if len(FAMILIES[name].apps) == 2) >= 20
    assert {family.apps[0] for family in FAMILIES.values()} == set(APPS)


@pytest.mark.parametrize("split", ["train", "validation", "test"])
def test_every_split_has_every_family_at_its_own_difficulty(split):
    for difficulty in DIFFICULTIES:
        peers = {name for name, family in FAMILIES.items() if family.difficulties == (difficulty,)}
        assert peers
        assert {
            TASKS.builtin(TaskId("gui", split, difficulty, index)).family for index in range(len(peers))
        } == peers


@pytest.mark.parametrize("family", FAMILIES)
def test_no_task_is_solved_at_the_start_or_runs_out_of_steps(family):
    for index in range(10):
        task = get_task(family, index)
        assert find_mismatches(task.goal, task.tables, json.loads(json.dumps(task.tables)))
        assert task.reference not in (task.every_item, task.near_miss)
        assert max(len(task.reference), len(task.near_miss)) < task.max_steps
        assert set(json.loads(task.serialize_start())) == {"scene", "tables"}
        assert task.instruction not in task.serialize_start()
        assert not [secret for secret in task.secrets if secret in task.instruction]


@pytest.mark.parametrize("split", SPLIT_SIZES)
def test_each_instruction_and_computer_names_only_its_own_splits_people_companies_and_projects(split):
    own = {name.lower() for kind in NAME_KINDS for name in list_names(split, kind)}
    for family in FAMILIES:
        for index in range(3):
            task = get_task(family, index, split)
            assert find_names(task.instruction), task.instruction
            assert find_names(task.instruction + task.serialize_start()) <= own


def test_the_released_families_keep_their_names_difficulties_and_order():
    released = " ".join(f"{family.name}:{family.difficulties[0]}" for family in list(FAMILIES.values())[:44])
    assert hashlib.sha256(released.encode()).hexdigest().startswith("a79708d639c4a6ad")


def test_no_name_belongs_to_two_splits():
    names = [name for split in SPLIT_SIZES for kind in NAME_KINDS for name in list_names(split, kind)]
    assert len(names) == len(set(names))


def test_a_task_is_the_same_under_every_hash_seed():
    script = (
        "from truegym.core.tasks.ids import TaskId\n"
        "from truegym.envs.gui.tasks.source import FAMILIES, TASKS\n"
        "for name, family in FAMILIES.items():\n"
        "    task = TASKS.builtin(TaskId('gui', 'test', family.difficulties[0], 3, name))\n"
        "    print(ascii((task.instruction, task.serialize_start(), task.reference)))"
    )
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in ("1", "2")
    )
    assert first == second


@pytest.mark.parametrize("family", FAMILIES)
def test_grading_leaves_a_cached_task_unchanged(family):
    task = get_task(family)
    before = copy.deepcopy(task)
    for state in ({}, before.tables, get_task(family, 1).tables):
        assert find_mismatches(task.goal, task.tables, state)
    assert get_task(family) is task
    assert task == before


def test_no_task_is_larger_than_the_cache_counts_it():
    assert max(measure_bytes(get_task(family)) for family in FAMILIES) <= TASKS.builtin_bytes


def test_the_look_and_the_layout_vary_by_seed():
    tasks = [get_task("mail-star", index) for index in range(30)]
    for name in ("frame", "dock", "readingPane", "fileGrid", "textSize", "user"):
        assert len({task.scene[name] for task in tasks}) > 1
    assert {task.tables["settings"]["system"]["theme"] for task in tasks} == {"Light", "Dark"}


@pytest.mark.parametrize(
    ("variant", "complaint"), [("mail-burn", "there is no family"), ("mail-star", "is easy, not hard")]
)
def test_a_wrong_family_is_refused_by_name(variant, complaint):
    with pytest.raises(BadInput, match=complaint):
        TASKS.builtin(TaskId("gui", "train", "hard", 0, variant))


BEFORE = {
    "messages": {"a": {"folder": "Inbox", "unread": True}, "b": {"folder": "Inbox", "unread": False}},
    "cart": {"mug": {"quantity": 1}},
}
GOAL = (
    Edit("messages", "a", {"folder": "Trash"}),
    Remove("cart", "mug"),
    Add("cart", {"note": accept_text("a b")}),
)
AFTER = {
    "messages": {"a": {"folder": "Trash", "unread": False}, "b": {"folder": "Inbox", "unread": False}},
    "cart": {"new1": {"note": " a  b\n"}},
}


def test_the_grader_allows_the_message_that_it_is_about_to_be_read_and_any_spacing():
    assert find_mismatches(GOAL, BEFORE, AFTER) == []


@pytest.mark.parametrize(
    "mistake",
    [
        lambda state: state["messages"]["a"].update(folder="Spam"),
        lambda state: state["messages"]["a"].update(starred=True),
        lambda state: state["messages"]["b"].update(folder="Trash"),
        lambda state: state["messages"]["b"].update(unread=True),
        lambda state: state["messages"].pop("b"),
        lambda state: state["cart"].update(mug={"quantity": 1}),
        lambda state: state["cart"].update(new2={"note": "a b"}),
        lambda state: state["cart"]["new1"].update(note="A b"),
        lambda state: state["cart"]["new1"].update(gift=True),
        lambda state: state.pop("cart"),
        lambda state: state.update(orders={"new3": {}}),
    ],
)
def test_the_grader_fails_any_other_difference(mistake):
    state = copy.deepcopy(AFTER)
    mistake(state)
    assert find_mismatches(GOAL, BEFORE, state)


def test_one_new_record_cannot_stand_for_two_or_for_one_under_another_key():
    assert find_mismatches((Add("t", {"x": SET_BY_APP}),) * 2, {}, {"t": {"k": {"x": 1}}})
    assert find_mismatches((Add("t", {"x": 1}, key="here"),), {}, {"t": {"there": {"x": 1}}})


def test_the_changes_between_two_tables_accept_the_second_alone():
    old, new = {"a": {"x": 1, "y": 2}, "b": {"x": 1}}, {"a": {"x": 1}, "c": {"x": 3}}
    goal = tuple(diff_tables("t", old, new))
    assert find_mismatches(goal, {"t": old}, {"t": new}) == []
    assert find_mismatches(goal, {"t": old}, {"t": new | {"a": old["a"]}})


def test_the_manual_lists_every_family_as_it_is():
    manual = (ROOT / "docs/envs/gui-applications.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| `([a-z-]+)` \| ([a-z]+) \| .* \| (.*) \|$", manual, re.MULTILINE)
    actual = [(name, *family.difficulties, family.write.__doc__) for name, family in FAMILIES.items()]
    assert sorted(listed) == sorted(actual)


@pytest.mark.parametrize("split", SPLIT_SIZES)
def test_the_manual_counts_the_families_behind_each_split_and_difficulty(split):
    manual = (ROOT / "docs/envs/gui-applications.md").read_text(encoding="utf-8")
    size = SPLIT_SIZES[split]
    counts = [
        len({choose_family(TaskId("gui", split, difficulty, index)) for index in range(min(size, 100))})
        for difficulty in DIFFICULTIES
    ]
    assert f"| `{split}` | {size:,} | {' | '.join(map(str, counts))} |" in manual
