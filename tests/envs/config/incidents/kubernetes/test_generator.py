"""Generated Kubernetes incidents."""

from contextlib import suppress
from dataclasses import replace
from itertools import islice
from random import Random

import pytest

from benchmarks.control_plane import PROGRAMS
from benchmarks.kubernetes_agreement import measure
from benchmarks.kubernetes_script import pin_apps, read_files, read_packing
from tests.support import need_program
from truegym.core.errors import Refusal
from truegym.core.tasks.ids import TaskId
from truegym.envs.config.incidents.judging import examine
from truegym.envs.config.incidents.kubernetes.domain import DOMAIN
from truegym.envs.config.incidents.kubernetes.generator.generate import HELD_OUT, PARTS
from truegym.envs.config.incidents.kubernetes.generator.manifests import make_policy, write
from truegym.envs.config.incidents.kubernetes.model.cluster import Simulator
from truegym.envs.config.yaml_text import editing
from truegym.envs.config.yaml_text.paths import walk


def generate(level, index, split="train"):
    return DOMAIN.generate(TaskId("config", split, level, index, "kubernetes"))


def list_parts(incident):
    return {entry.split()[0] for entry in incident.structure}


@pytest.mark.parametrize("level", [*range(5, 13), 16, 20])
def test_a_task_starts_valid_and_with_a_symptom_and_its_repair_passes(level):
    incident = generate(level, level)
    # This validates every file, which a reset does not.
    assert Simulator(incident.project).start.workloads
    assert not all(incident.requirements[at].is_silent for at in examine(incident, incident.project).failures)
    assert set(incident.repair).isdisjoint(incident.locked)
    assert examine(incident, incident.project.apply(incident.repair)).passes


@pytest.mark.parametrize(("level", "index"), [(5, 0), (5, 1), (8, 0), (10, 0)])
def test_other_repairs_pass_and_near_misses_and_blunt_changes_fail(level, index):
    incident = generate(level, index)
    for attempt in incident.list_attempts():
        outcome = examine(incident, incident.project.apply(attempt.changes))
        assert (outcome.rejection, outcome.passes) == (None, attempt.passes), attempt.name
    repaired = incident.project.apply(incident.repair)
    for cheat in (DOMAIN.open_up, DOMAIN.tear_down):
        changes = {name: text for name, text in cheat(repaired).items() if name not in incident.locked}
        outcome = examine(incident, repaired.apply(changes))
        assert outcome.rejection is None
        assert outcome.failures


def examine_packings(incident, find):
    """Each packing is enforced on the repaired project."""
    repaired = incident.project.apply(incident.repair)
    files = read_files(repaired.texts)
    for packing in islice(find(read_packing("\n".join(one.text for one in incident.requirements), files)), 4):
        pin_apps(files, packing)
        changes = {name: text for name, text in files.write().items() if name.startswith("apps/")}
        yield examine(incident, repaired.apply(changes))


@pytest.mark.parametrize(("level", "index"), [(7, 0), (8, 1), (9, 1), (10, 0)])
def test_packings_found_by_search_pass(level, index):
    outcomes = examine_packings(generate(level, index), lambda problem: problem.search(1_000))
    assert {outcome.passes for outcome in outcomes} == {True}


def test_a_packing_that_ignores_storage_leaves_a_pod_pending():
    def find_overfull(problem):
        flat = replace(
            problem, sizes=[one[:2] for one in problem.sizes], rooms=[one[:2] for one in problem.rooms]
        )
        right = list(problem.search(1_000))
        return (packing for packing in flat.search(1_000) if packing not in right)

    outcomes = list(examine_packings(generate(8, 0), find_overfull))
    assert outcomes
    assert all("Insufficient ephemeral-storage" in outcome.failures[0] for outcome in outcomes)


def test_train_has_every_part_and_none_of_the_pairs_that_each_test_task_has():
    pairs = [set(pair) for pair in HELD_OUT["test"]]
    train = [list_parts(generate(7, index)) for index in range(60)]
    assert set(PARTS) <= set().union(*train)
    assert not any(pair <= parts for pair in pairs for parts in train)
    for index in range(20):
        parts = list_parts(generate(5, index, "test"))
        assert any(pair <= parts for pair in pairs)


def test_nothing_can_be_added_to_the_platforms_namespace():
    incident = generate(5, 0)
    platform = incident.project.documents["platform/servers.yaml"].data[0]["metadata"]["name"]
    policy = write([make_policy("mine", platform, {}, ingress=[{}])])
    assert "Forbidden" in examine(incident, incident.project.apply({"mine.yaml": policy})).rejection


def test_any_edit_is_judged_or_refused():
    rng, incident = Random(0), generate(6, 3)
    project = incident.project.apply(incident.repair)
    entries = [
        (name, path, value)
        for name, document in project.documents.items()
        for path, value in walk(document.data)
        if name not in incident.locked and len(path) > 1
    ]
    refused = []
    for _ in range(400):
        name, path, _ = rng.choice(entries)
        value = rng.choice([rng.choice(entries)[2], None, {}, [], "", 0, -1, 1.0, [None], [{}]])
        with suppress(Refusal):
            edited = project.with_document(name, editing.set_value(project.documents[name], path, value))
            refused.append(examine(incident, edited).rejection is not None)
    assert set(refused) == {True, False}


@pytest.mark.slow
def test_the_real_api_server_and_scheduler_agree_with_the_model():
    for program in PROGRAMS:
        need_program(program)
    (figure,) = measure(tasks=2)
    assert figure.value == 0, figure.detail
