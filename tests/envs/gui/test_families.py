"""The families as data: what is drawn, and what the check accepts. No browser is needed."""

import copy
import json
import os
import re
import subprocess
import sys

import pytest

from tests.support import ROOT
from truegym.core.errors import BadInput
from truegym.core.tasks.ids import DIFFICULTIES, SPLIT_SIZES, TaskId
from truegym.envs.gui.families.catalog import FAMILIES, draw
from truegym.envs.gui.families.desk import APPS, names_of, words
from truegym.envs.gui.families.goal import Add, Edit, Remove, anything, changes_between, faults, says

DEALT = ("surnames", "companies", "projects")


def task_of(family, index=0, split="train"):
    return draw(TaskId("gui", split, FAMILIES[family].difficulty, index, family))


def names_in(text):
    everyone = {name.lower() for kind in DEALT for name in words()[kind]}
    return everyone & set(re.findall(r"[a-z]+", text.lower()))


def test_families_run_from_one_click_to_long_work_across_two_applications():
    lengths = {name: max(len(task_of(name, index).reference) for index in range(5)) for name in FAMILIES}
    assert len(FAMILIES) >= 36
    assert min(lengths.values()) == 1
    assert max(length for name, length in lengths.items() if len(FAMILIES[name].apps) == 2) >= 20
    assert {family.apps[0] for family in FAMILIES.values()} == set(APPS)


@pytest.mark.parametrize("split", ["train", "validation", "test"])
def test_every_split_has_every_family_at_its_own_difficulty(split):
    for difficulty in DIFFICULTIES:
        peers = {name for name, family in FAMILIES.items() if family.difficulty == difficulty}
        assert peers
        assert {draw(TaskId("gui", split, difficulty, index)).family for index in range(len(peers))} == peers


@pytest.mark.parametrize("family", FAMILIES)
def test_no_task_is_solved_at_the_start_or_runs_out_of_steps(family):
    for index in range(10):
        task = task_of(family, index)
        assert not task.solved(json.dumps(task.tables))
        assert task.reference not in (task.every_item, task.near_miss)
        assert max(len(task.reference), len(task.near_miss)) < task.max_steps
        assert set(json.loads(task.start_json())) == {"scene", "tables"}
        assert task.instruction not in task.start_json()
        assert not [secret for secret in task.secrets if secret in task.instruction]


@pytest.mark.parametrize("split", SPLIT_SIZES)
def test_each_instruction_and_desk_names_only_its_own_splits_people_companies_and_projects(split):
    own = {name.lower() for kind in DEALT for name in names_of(split, kind)}
    for family in FAMILIES:
        for index in range(3):
            task = task_of(family, index, split)
            assert names_in(task.instruction), task.instruction
            assert names_in(task.instruction + task.start_json()) <= own


def test_no_name_is_dealt_to_two_splits():
    dealt = [name for split in SPLIT_SIZES for kind in DEALT for name in names_of(split, kind)]
    assert len(dealt) == len(set(dealt))


def test_a_task_is_the_same_under_every_hash_seed():
    script = (
        "from truegym.envs.gui.families.catalog import *\n"
        "for name, family in FAMILIES.items():\n"
        "    task = draw(TaskId('gui', 'test', family.difficulty, 3, name))\n"
        "    print(ascii((task.instruction, task.start_json(), task.reference)))"
    )
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in ("1", "2")
    )
    assert first == second


def test_the_look_and_the_layout_vary_by_seed():
    tasks = [task_of("mail-star", index) for index in range(30)]
    for name in ("frame", "dock", "readingPane", "fileGrid", "textSize", "user"):
        assert len({task.scene[name] for task in tasks}) > 1
    assert {task.tables["settings"]["system"]["theme"] for task in tasks} == {"Light", "Dark"}


@pytest.mark.parametrize(
    ("variant", "complaint"), [("mail-burn", "no family is called"), ("mail-star", "is easy, not hard")]
)
def test_a_wrong_family_is_refused_by_name(variant, complaint):
    with pytest.raises(BadInput, match=complaint):
        draw(TaskId("gui", "train", "hard", 0, variant))


BEFORE = {
    "messages": {"a": {"folder": "Inbox", "unread": True}, "b": {"folder": "Inbox", "unread": False}},
    "cart": {"mug": {"quantity": 1}},
}
GOAL = (Edit("messages", "a", {"folder": "Trash"}), Remove("cart", "mug"), Add("cart", {"note": says("a b")}))
AFTER = {
    "messages": {"a": {"folder": "Trash", "unread": False}, "b": {"folder": "Inbox", "unread": False}},
    "cart": {"new1": {"note": " a  b\n"}},
}


def test_the_check_allows_a_message_read_in_passing_and_any_spacing():
    assert faults(GOAL, BEFORE, AFTER) == []


@pytest.mark.parametrize(
    "slip",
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
def test_the_check_fails_any_other_difference(slip):
    state = copy.deepcopy(AFTER)
    slip(state)
    assert faults(GOAL, BEFORE, state)


def test_one_new_record_cannot_stand_for_two_or_for_one_under_another_key():
    assert faults((Add("t", {"x": anything}),) * 2, {}, {"t": {"k": {"x": 1}}})
    assert faults((Add("t", {"x": 1}, key="here"),), {}, {"t": {"there": {"x": 1}}})


def test_the_changes_between_two_tables_accept_the_second_alone():
    old, new = {"a": {"x": 1, "y": 2}, "b": {"x": 1}}, {"a": {"x": 1}, "c": {"x": 3}}
    goal = tuple(changes_between("t", old, new))
    assert faults(goal, {"t": old}, {"t": new}) == []
    assert faults(goal, {"t": old}, {"t": new | {"a": old["a"]}})


def test_the_manual_lists_every_family_as_it_is():
    manual = (ROOT / "docs/envs/gui-applications.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| `([a-z-]+)` \| (\w+) \| .* \| (.*) \|$", manual, re.MULTILINE)
    assert sorted(listed) == sorted((name, kind.difficulty, kind.summary) for name, kind in FAMILIES.items())
