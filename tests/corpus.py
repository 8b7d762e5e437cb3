"""The frozen corpus: released tasks, each with its text, the reference's actions and a snapshot.

`python -m tests.corpus NAME` records today's tasks into the new folder `tests/fixtures/corpus/NAME`.
"""

import hashlib
import itertools
import json
import sys

from tests.support import ROOT
from truegym.core.tasks.ids import SPLIT_SIZES, TaskId
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs import registry
from truegym.envs.spec import play

CORPUS = ROOT / "tests" / "fixtures" / "corpus"
# The fields of the first observation that state the task. The others are feedback, which may improve.
TASK_FIELDS = {
    "config": ("task_description", "current_config", "kind"),
    "rust": ("problem_description", "header_section"),
    "skills": ("task_description", "snapshot_data", "expected_output"),
    "algebra": ("goal", "expression"),
    "gui": ("instruction",),
    "crates": ("description", "files"),
}
PLACES = list(itertools.product(SPLIT_SIZES, DIFFICULTIES))
# A screenshot's cost grows with its area, so most gui episodes are recorded on the smallest screen.
SMALL_SCREEN = [1024, 768]
OWN_COMPOSE = (ROOT / "tests/envs/config/data/cases/depends-on-container-name.fixed.yaml").read_text()
OWN_DEPLOYMENT = (ROOT / "tests/envs/config/data/deployment-60-lines.yaml").read_text()


def task_text(env_name, observation):
    return {field: getattr(observation, field) for field in TASK_FIELDS[env_name]}


def content_digest(spec, task_id):
    """Covers what the first observation leaves out: later questions, whole tables, an application's data."""
    parsed = TaskId.parse(task_id)
    return parsed and hashlib.blake2b(spec.content(parsed).encode(), digest_size=8).hexdigest()


def _by_index(count, **arguments):
    for (split, difficulty), index in itertools.product(PLACES, range(count)):
        yield {"split": split, "difficulty": difficulty, "index": index, **arguments}


def _config_resets():
    yield from _by_index(3)
    for kind in ("compose", "kubernetes", "workflow", "training"):
        yield from _by_index(2, kind=kind)
    yield from ({"task_id": name} for name in ("easy_docker", "medium_k8s", "hard_ml_config"))
    for seed, difficulty in enumerate(DIFFICULTIES):
        yield {"task": {"config": OWN_DEPLOYMENT, "faults": 3}, "seed": seed, "difficulty": difficulty}
    yield {"task": {"config": OWN_COMPOSE, "faults": 1}, "kind": "compose"}


def _rust_resets():
    from truegym.envs.rust.tasks.builtin.family import FORMS, load_families

    yield from _by_index(1)
    for family, form in itertools.product(load_families().values(), FORMS):
        yield {"task_id": f"rust/{family.splits[0]}/{family.difficulties[0]}/1/{family.name}-{form}"}
    yield {"start_index": 0}


def _skills_resets():
    """After one chain of each place, as many more as it takes to show every pattern."""
    from truegym.envs.skills.tasks.builtin.catalog import load_catalog
    from truegym.envs.skills.tasks.builtin.chains import choose_patterns

    unseen = set(load_catalog().patterns)
    for index, (split, difficulty) in itertools.product(range(SPLIT_SIZES["test"]), PLACES):
        if index < SPLIT_SIZES[split]:
            task_id = TaskId("skills", split, difficulty, index)
            names = {pattern.name for pattern in choose_patterns(task_id.random(), task_id)}
            if index == 0 or names & unseen:
                unseen -= names
                yield {"task_id": str(task_id), "skills": {}}
    assert not unseen


def _algebra_resets():
    from truegym.envs.algebra.tasks.builtin.families import FAMILIES

    for family in FAMILIES:
        yield from _by_index(2, family=family)
    yield {"task_id": "algebra/test/hard/5/poly"}
    yield {"problem": "4x + 2y + 3x"}
    yield {"problem": "2(x - 1) = 7", "family": "equation"}


def _gui_resets():
    from truegym.envs.gui.tasks.builtin.catalog import FAMILIES

    yield from _by_index(1)
    for family, split in itertools.product(FAMILIES, SPLIT_SIZES):
        yield {"split": split, "index": 1, "family": family, "screen": SMALL_SCREEN}


def _crates_resets():
    """One task of each place, with the forms in turn."""
    from truegym.envs.crates.tasks.task import FORMS

    for reset, form in zip(_by_index(1), itertools.cycle(FORMS)):
        yield {**reset, "family": form}


def _by_level(spec):
    """Each family at each level above `expert`, with the splits in turn."""
    splits = itertools.cycle(SPLIT_SIZES)
    for family in spec.environment.task_source.families.values():
        for level in (one for one in family.difficulties if one not in DIFFICULTIES):
            place = {"split": next(splits), "difficulty": level, "index": 0}
            yield {**place, "family": family.name, **spec.fresh_arguments}


RESETS = {
    "config": _config_resets,
    "rust": _rust_resets,
    "skills": _skills_resets,
    "algebra": _algebra_resets,
    "gui": _gui_resets,
    "crates": _crates_resets,
}


def record(spec, env, reset):
    first = env.reset(**reset)
    snapshots, actions = [env.state.snapshot], []

    def reference_with_snapshots(env):
        for action in spec.reference(env):
            yield action
            snapshots.append(env.state.snapshot)

    for action, _ in play(env, reference_with_snapshots):
        actions.append(action.model_dump(exclude_unset=True))
    assert env.observation.success, first.task_id
    return {
        "task_id": first.task_id,
        "reset": reset,
        "max_steps": first.max_steps,
        "task": task_text(spec.name, first),
        "content": content_digest(spec, first.task_id),
        "actions": actions,
        "snapshot": snapshots[len(actions) // 2],
    }


def main(release):
    (CORPUS / release).mkdir(parents=True)
    for name, resets in RESETS.items():
        spec = registry.load(name)
        with spec.make() as env, (CORPUS / release / f"{name}.jsonl").open("w", encoding="utf-8") as file:
            for reset in (*resets(), *_by_level(spec)):
                print(json.dumps(record(spec, env, reset), ensure_ascii=False), file=file)


if __name__ == "__main__":
    main(*sys.argv[1:])
