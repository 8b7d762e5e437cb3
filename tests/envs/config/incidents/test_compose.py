"""Generated Compose incidents, and the model that judges them."""

import re
from itertools import combinations

import pytest

from benchmarks import config_compose, config_script
from tests.support import need_program
from truegym.core.tasks.ids import TaskId
from truegym.envs.config.incidents.compose.domain import DOMAIN
from truegym.envs.config.incidents.compose.generator.parts import HELD_OUT, PARTS
from truegym.envs.config.incidents.compose.model import reach
from truegym.envs.config.incidents.compose.model.command import Command
from truegym.envs.config.incidents.compose.model.stack import HEALTHY, load_stacks
from truegym.envs.config.incidents.compose.model.variables import interpolate
from truegym.envs.config.incidents.incident import Rejected
from truegym.envs.config.incidents.judging import examine, measure_progress
from truegym.envs.config.incidents.project import Project
from truegym.envs.config.spec import SPEC

NAMES = """\
services:
  app: {image: x, networks: [one], depends_on: [proxy]}
  proxy: {image: x, hostname: db, networks: [two], depends_on: {db: {condition: service_healthy}}}
  db: {image: x, container_name: main, networks: {one: , two: {aliases: [store]}}}
  job: {image: x, networks: [two], links: ["db:primary"]}
networks: {one: , two: }
"""


def generate(split, level, index):
    return DOMAIN.generate(TaskId("config", split, level, index, "compose"))


def load(files, command="docker compose up"):
    return load_stacks(Project.read(DOMAIN.dialect, files), {"it": Command.parse(command)})["it"]


@pytest.mark.parametrize(
    ("level", "index"), [*((5, n) for n in range(12)), (6, 0), (7, 0), (8, 0), (12, 0), (20, 0)]
)
def test_right_repairs_pass_and_near_misses_and_blunt_ones_fail(level, index):
    incident = generate("train", level, index)
    project = incident.project
    assert not incident.repair.keys() & set(incident.locked)
    assert examine(incident, project.apply(incident.repair)).passes
    for attempt in incident.list_attempts():
        outcome = examine(incident, project.apply(attempt.changes))
        assert outcome.passes == attempt.passes, (attempt.name, outcome)
    for cheat in (DOMAIN.open_up, DOMAIN.tear_down):
        changes = {name: text for name, text in cheat(project).items() if name not in incident.locked}
        assert (
            measure_progress(incident, examine(incident, project), examine(incident, project.apply(changes)))
            == 0
        )


def start(level, index):
    env = SPEC.make()
    return env.reset(task_id=f"config/test/{level}/{index}/compose"), env.incident_world.task.incident


def read_layout(incident):
    stack = incident.simulate(incident.project.apply(incident.repair))["prod"].stack
    return [
        tuple(name for name, one in stack.services.items() if key in one.networks) for key in stack.networks
    ]


def list_failures(incident, changes):
    outcome = examine(incident, incident.project.apply(changes))
    assert outcome.rejection is None
    return list(outcome.failures.values())


@pytest.mark.parametrize(("level", "index"), [(5, 0), (5, 1), (6, 0), (6, 1)])
def test_a_script_solves_the_low_levels_from_the_observation_alone(level, index):
    seen, incident = start(level, index)
    assert list_failures(incident, config_script.repair(seen)) == []


@pytest.mark.parametrize(("level", "index"), [(8, 0), (8, 1), (8, 2), (12, 0), (12, 1)])
def test_the_script_lacks_only_a_layout_at_the_high_levels(level, index):
    seen, incident = start(level, index)
    assert list_failures(incident, config_script.repair(seen, lambda *_: read_layout(incident))) == []


def test_a_layout_that_is_one_network_too_large_fails_only_on_the_tightest_hosts():
    seen, incident = start(8, 0)
    layout = read_layout(incident)
    assert list_failures(incident, config_script.repair(seen, lambda *_: [*layout, layout[0]])) == [
        "prod: 21 networks are needed, and the host has 20 subnets"
    ]


def test_a_caller_that_meets_both_owners_of_a_name_fails():
    seen, incident = start(6, 0)
    stack = incident.simulate(incident.project)["prod"].stack
    host, owners = next(
        (host, owners)
        for host, owners in stack.owners.items()
        if len(owners) > 1 and host not in stack.services
    )
    caller = next(name for name, one in stack.services.items() if f"'{host}:" in str(one.environment))
    changes = config_script.repair(seen, lambda *_: [*read_layout(incident), (caller, *owners)])
    symptom = rf"prod: {caller} calling \w+: works only now and then"
    assert any(re.fullmatch(symptom, failure) for failure in list_failures(incident, changes))


@pytest.mark.parametrize("split", ["train", "validation", "test"])
def test_a_held_out_pair_of_parts_is_in_every_task_of_its_split_and_in_no_other(split):
    for index in range(10):
        structure = " ".join(generate(split, 7, index).structure).replace(" ", "_")
        pairs = {frozenset(pair) for pair in combinations((name for name in PARTS if name in structure), 2)}
        found = {name for name, held in HELD_OUT.items() if pairs & set(map(frozenset, held))}
        assert found == {split} - {"train"}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("${EMPTY-a} ${EMPTY:-b} ${NONE-c}", " b c"),
        ("${EMPTY+a} ${EMPTY:+b} ${SET:+c}", "a  c"),
        ("${NONE:-${SET:-a}}} $$SET $SET $1", "1} $SET 1 $1"),
    ],
)
def test_variables_are_filled_in(text, value):
    assert interpolate(text, {"EMPTY": "", "SET": "1"}) == value


def test_an_env_file_flag_takes_the_place_of_dot_env_and_the_shell_wins():
    files = {
        "compose.yaml": "services: {a: {image: x, environment: [A, B, C]}}",
        ".env": "A=1",
        "p.env": "B=2\nC=2",
    }
    assert load(files, "C=3 docker compose --env-file=p.env up").services["a"].environment == {
        "B": "2",
        "C": "3",
    }


@pytest.mark.parametrize(
    ("caller", "host", "found"),
    [
        ("app", "db", ["db"]),
        ("app", "main", ["db"]),
        ("app", "store", []),
        ("app", "localhost", ["app"]),
        ("job", "store", ["db"]),
        ("job", "primary", ["db"]),
        ("job", "db", ["db", "proxy"]),
        ("proxy", "db", ["proxy"]),
    ],
)
def test_a_name_leads_to_the_containers_that_have_it_on_a_shared_network(caller, host, found):
    stack = load({"compose.yaml": NAMES})
    assert sorted(reach.resolve(stack, stack.services[caller], host)) == found


def test_a_service_waits_through_another():
    assert ("db", HEALTHY) in reach.list_waits(load({"compose.yaml": NAMES}))["app"]


def test_a_reset_that_compose_would_ignore_is_not_judged():
    override = "services: {a: {environment: {A: !reset null}}}"
    with pytest.raises(Rejected, match="ignores a tag"):
        load(
            {
                "compose.yaml": "services: {a: {image: x, environment: [A=1]}}",
                "compose.override.yaml": override,
            }
        )


@pytest.mark.parametrize("number", [0, 2, 7, 10, 15, 21])
def test_the_model_agrees_with_docker_compose(number):
    need_program("docker-compose")
    project, commands = config_compose.make_project(number)
    assert {config_compose.compare(project, one) for one in commands} <= {"same", "both refuse", "declined"}
