"""A Compose file is checked as part of its project: with its profiles, and merged with its override."""

from pathlib import Path

import pytest
import yaml

import truegym
from benchmarks.config_tools import docker_compose_files
from tests.support import need_program
from truegym.envs.config.spec import SPEC

PROJECTS = yaml.safe_load((Path(__file__).parent / "data/projects.yaml").read_text())
NAMES = {"file": "compose.yaml", "override": "compose.override.yaml"}
STACK = "services:\n  web:\n    image: x\nvolumes:\n  data:\n"
PART = "services:\n  web:\n    volumes: ['data:/d']\n"


def expand(text):
    return text.replace("X", "image: x")


def list_files(project):
    return {name: expand(project[role]) + "\n" for role, name in NAMES.items() if role in project}


def load(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    return truegym.load_tasks("config", folder)


@pytest.mark.parametrize("name", PROJECTS)
def test_an_error_is_reported_once_at_its_path_and_only_a_right_fix_solves_it(name, tmp_path):
    project, env = PROJECTS[name], SPEC.make()
    found = [(task, env.reset(task=task).validation_errors) for task in load(tmp_path, list_files(project))]
    assert [error.split()[0] for _, errors in found for error in errors] == project.get("errors", [])
    for solves, fixes in ((True, project.get("right", ())), (False, project.get("wrong", ()))):
        for old, new in fixes:
            env.reset(task=next(task for task, errors in found if errors))
            seen = env.step({"operation": "replace_text", "old": expand(old), "value": expand(new)})
            assert (seen.error, seen.success) == (None, solves), (new, seen.validation_errors)


@pytest.mark.parametrize("name", PROJECTS)
def test_compose_refuses_the_same_projects_and_takes_the_fixes(name):
    need_program("docker-compose")
    project = PROJECTS[name]
    files = list_files(project)
    assert bool(docker_compose_files(files)) == ("errors" in project)
    last = list(files)[-1]
    for old, new in project.get("right", ()):
        assert docker_compose_files(files | {last: files[last].replace(expand(old), expand(new))}) == ""


@pytest.mark.parametrize(
    "files",
    [
        {"docker-compose.yml": STACK, "docker-compose.override.yml": PART},
        {"compose.yaml": STACK, "compose.prod.yaml": PART},
        {"compose.override.yaml": PART},
        {"compose.yaml": "services: {a: {image: x, extends: {file: c.yaml, service: web}}}", "c.yaml": PART},
    ],
    ids=" ".join,
)
def test_a_part_of_a_project_is_told_by_its_name_or_its_use(files, tmp_path):
    env = SPEC.make()
    assert [env.reset(task=task).validation_errors for task in load(tmp_path, files)] == [[]] * len(files)


def test_the_agent_sees_the_other_file_and_a_snapshot_keeps_it():
    env = SPEC.make()
    seen = env.reset(task={"config": PART.replace("data", "dtaa"), "base": STACK})
    assert "    volumes:\n      data:" in seen.task_description
    other = SPEC.make()
    other.restore(env.snapshot())
    assert other.step({"operation": "replace_text", "old": "dtaa", "value": "data"}).success


@pytest.mark.parametrize("broken", NAMES.values())
def test_a_file_that_does_not_parse_is_the_only_one_with_an_error(broken, tmp_path):
    files = dict(zip(NAMES.values(), (STACK, PART), strict=True))
    files[broken] = files[broken].replace("  web:", "  web: !reset [")
    env = SPEC.make()
    seen = [env.reset(task=task) for task in load(tmp_path, files)]
    assert sorted((one.syntax_valid, bool(one.validation_errors)) for one in seen) == [(0, 1), (1, 0)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_other_file_may_be_saved_as_windows_saves_it(encoding, tmp_path):
    (tmp_path / NAMES["file"]).write_text(STACK, encoding=encoding, newline="\r\n")
    env = SPEC.make()
    tasks = load(tmp_path, {NAMES["override"]: PART.replace("data", "dtaa")})
    assert sorted(len(env.reset(task=task).validation_errors) for task in tasks) == [0, 1]


def test_only_a_compose_file_has_a_base():
    with pytest.raises(truegym.BadInput, match="only a compose file"):
        SPEC.make().reset(task={"config": "seed: 1", "kind": "training", "base": STACK})
