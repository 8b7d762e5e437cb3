"""The library: through resets, between sessions, and in its file."""

import json
import subprocess
import sys
import time

import pytest

import truegym
from truegym import BadInput
from truegym.envs.skills.agents import create_skill, reference, use_skill
from truegym.envs.skills.library import MAX_SKILLS, load_library, save_library
from truegym.envs.skills.spec import SPEC
from truegym.envs.spec import play

EASY = {"seed": 0, "difficulty": "easy"}


@pytest.fixture
def env():
    with truegym.make("skills") as env:
        env.reset(**EASY)
        env.step(create_skill("größe", "len(df) + {n}"))
        yield env


def test_the_library_survives_reset_and_a_refused_reset(env):
    with pytest.raises(BadInput):
        env.reset(difficulty="impossible")
    assert list(env.reset(**EASY).skill_library) == ["größe"]
    assert env.step(use_skill("größe", n=0)).skill_library["größe"]["used_count"] == 1


def test_no_other_session_sees_it_nor_the_next_user_of_this_one(env):
    assert truegym.make("skills").reset(**EASY).skill_library == {}
    env.forget()
    assert env.reset(**EASY).skill_library == {}


def test_reset_starts_from_a_stated_library(env):
    library = env.observation.skill_library
    assert env.reset(**EASY, skills={}).skill_library == {}
    assert env.reset(**EASY, skills=library).skill_library == library
    assert env.reset(**EASY, skills={"n": "len(df)"}).skill_library["n"]["template"] == "len(df)"


def test_a_snapshot_carries_the_library_that_its_episode_started_from(env):
    env.reset(**EASY)
    seen = env.step(use_skill("größe", n=1))
    assert truegym.make("skills").reset(snapshot=env.state.snapshot) == seen


def test_a_second_episode_needs_no_new_skill(env):
    play(env, reference)
    env.reset(**EASY)
    assert {action.action_type for action, _ in play(env, reference)} == {"use_skill"}


def test_a_full_library_takes_only_replacements(env):
    full = {f"s{number}": "0" for number in range(MAX_SKILLS)}
    env.reset(**EASY, skills=full)
    assert "full at 64" in env.step(create_skill("new", "1")).error
    assert env.step(create_skill("s0", "1")).skill_library["s0"]["template"] == "1"
    assert play(env, reference)[-1][1].success
    with pytest.raises(BadInput, match=r"skills: .*at most 64"):
        env.reset(**EASY, skills={**full, "new": "1"})


def test_a_saved_library_comes_back_whole_even_as_windows_saves_it(env, tmp_path):
    library, file = env.step(use_skill("größe", n=0)).skill_library, tmp_path / "skills.json"
    env.save_library(file)
    assert SPEC.option_files["skills"](file) == library
    file.write_text(file.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert load_library(file) == library
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ('{"format_version": 1, "skil', "is not JSON"),
        ('{"format_version": 2, "skills": {}}', '"format_version": 1'),
        ('{"format_version": 1, "skills": {"a": {}}}', "skills.a.template"),
    ],
)
def test_a_wrong_file_is_refused_with_the_cause(tmp_path, content, reason):
    (tmp_path / "skills.json").write_text(content)
    with pytest.raises(BadInput, match=reason):
        load_library(tmp_path / "skills.json")


def test_a_save_into_a_missing_folder_says_so(tmp_path):
    with pytest.raises(BadInput, match="can't write"):
        save_library({}, tmp_path / "missing" / "skills.json")


_SAVE_FOREVER = """
import itertools, sys
from truegym.envs.skills.library import save_library
for turn in itertools.count():
    save_library({f"s{n}": str(turn % 10) * 2000 for n in range(64)}, sys.argv[1])
    if turn == 0:
        print(flush=True)
"""


def test_a_kill_during_a_save_leaves_a_whole_library(tmp_path):
    file = tmp_path / "skills.json"
    for pause in (0, 0.013, 0.05):
        with subprocess.Popen([sys.executable, "-c", _SAVE_FOREVER, file], stdout=subprocess.PIPE) as saver:
            saver.stdout.readline()
            deadline = time.monotonic() + pause
            while time.monotonic() < deadline:
                assert len(json.loads(file.read_bytes())["skills"]) == 64
            saver.kill()
        library = load_library(file)
        assert len(library) == 64 and len({skill["template"] for skill in library.values()}) == 1
