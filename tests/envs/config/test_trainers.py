"""A user's training file is refused where Transformers or TRL would refuse it, and nowhere else."""

import dataclasses
from pathlib import Path
from random import Random

import pytest
import yaml

from benchmarks.real_trainers import get_config_class, open_trainers
from tests.support import need_module, shared_data
from truegym.envs.config.kinds.registry import KINDS
from truegym.envs.config.kinds.training.arguments import TRAINERS
from truegym.envs.config.kinds.training.kind import Training
from truegym.envs.config.spec import SPEC
from truegym.envs.config.tasks.builtin.generator import render_file
from truegym.envs.config.yaml_text.paths import show
from truegym.envs.spec import play

LISTED = yaml.safe_load((Path(__file__).parent / "data/trainer_cases.yaml").read_text())
BASE = LISTED.pop("base")
CASES = [(trainer, case) for trainer, cases in LISTED.items() for case in cases]
every_case = pytest.mark.parametrize(("trainer", "case"), CASES, ids=[str(case["set"]) for _, case in CASES])


def write(settings, change=None):
    change = change or {}
    merged = {k: v for k, v in (BASE | settings | change).items() if k not in change or v is not None}
    return yaml.safe_dump(merged, sort_keys=False)


def reported(text):
    kind = Training(uses_defaults=True)
    document = kind.read(text)
    return [show(finding.path, document.data) for finding in kind.find_errors(document)]


@every_case
def test_an_error_is_reported_at_its_key_and_only_a_right_fix_solves_it(trainer, case):
    env, broken = SPEC.make(), write(case["set"])
    errors = env.reset(task={"config": broken}).validation_errors
    assert [error.split()[0] for error in errors] == ([case["error"]] if "error" in case else [])
    for solves, changes in ((True, case.get("right", ())), (False, case.get("wrong", ()))):
        for change in changes:
            env.reset(task={"config": broken})
            seen = env.step({"operation": "replace_text", "old": broken, "value": write(case["set"], change)})
            assert (seen.error, seen.success) == (None, solves), (change, seen.validation_errors)


def test_the_reference_solves_all_but_the_files_that_need_an_invented_value():
    env, scores = SPEC.make(), []
    for case in (case for _, case in CASES if "error" in case):
        env.reset(task={"config": write(case["set"])})
        if env.world.goal.has_solution:
            play(env, SPEC.reference)
            scores.append(env.observation.score)
    assert len(scores) >= 85
    assert set(scores) == {1}


@pytest.mark.parametrize(
    ("settings", "errors"),
    [
        ({"base_model": "a/b", "load_best_model_at_end": True, "eval_steps": 50}, []),
        ({"finetuning_type": "lora", "overwrite_output_dir": True}, []),
        ({"model_name": "a/b", "max_seq_length": 512}, []),
        ({"finetuning_type": "lora", "evaluation_strategy": "steps"}, ["evaluation_strategy"]),
        ({"load_best_model_at_end": True, "eval_strategy": "${strategy}"}, []),
        ({"load_best_model_at_end": True, "eval_stratgy": "steps"}, ["eval_stratgy"]),
        ({"num_generations": 8, "per_device_train_batch_size": 2, "num_processes": 4}, []),
        ({"num_generations": 8, "per_device_train_batch_size": 2, "num_processes": 3}, ["num_generations"]),
        ({"num_generations": 8, "per_device_train_batch_size": 2, "deepspeed": "zero.json"}, []),
        ({"beta": 2.0, "loss_type": "simpo", "max_length": 512}, []),
    ],
    ids=str,
)
def test_a_rule_holds_only_where_the_file_shows_the_program_and_the_values(settings, errors):
    assert reported(write(settings)) == errors


def test_generated_files_are_clean_as_a_users_own():
    for seed in range(200):
        text, _ = render_file(KINDS["training"], "train", seed % 4, Random(seed))
        assert reported(text) == [], text


def test_public_files_are_clean():
    found = [reported(file.read_text()) for file in shared_data("config/public/ml").glob("*.yaml")]
    assert found == [[]] * 4


def test_no_value_of_the_wrong_shape_makes_a_rule_or_its_fix_raise():
    rng, env = Random(0), SPEC.make()
    odd = [
        None,
        True,
        False,
        0,
        -1,
        0.5,
        1e300,
        float("nan"),
        "",
        "a",
        "auto",
        [],
        {},
        [None],
        [[1]],
        [{}],
        {"a": 1},
    ]
    noticed = 0
    for _, case in CASES * 4:
        settings = case["set"] | {rng.choice(list(case["set"])): rng.choice(odd)}
        noticed += bool(env.reset(task={"config": write(settings), "kind": "training"}).validation_errors)
    assert noticed > 200


@pytest.fixture(scope="module")
def real_trainer():
    need_module("trl")
    with open_trainers() as run:
        yield run


@pytest.mark.slow
@every_case
def test_the_real_trainer_refuses_the_same_files_and_takes_the_fixes(real_trainer, trainer, case):
    if case.get("unconfirmed"):
        pytest.skip("needs a GPU or another package")
    error = real_trainer(trainer, write(case["set"]))
    assert bool(error) == ("error" in case), error
    assert [real_trainer(trainer, write(case["set"], fix)) for fix in case.get("right", ())[:1]] in ([], [""])


@pytest.mark.slow
@pytest.mark.parametrize("trainer", sorted(TRAINERS["trainers"].keys() - {"other"}))
def test_our_keys_and_defaults_are_those_of_the_real_class(real_trainer, trainer):
    from trl import ModelConfig

    config, ours = get_config_class(trainer), TRAINERS["trainers"][trainer]
    fields = {field.name: field.default for cls in (config, ModelConfig) for field in dataclasses.fields(cls)}
    # These are worked out when the arguments are made.
    fields |= {"gradient_checkpointing": True} | ({"loss_type": ["sigmoid"]} if trainer == "dpo" else {})
    defaults = TRAINERS["defaults"] | ours.get("defaults", {})
    assert defaults == {key: fields[key] for key in defaults}
    assert set(ours.get("keys", "").split()) - fields.keys() <= {"reward_funcs"}
    assert [key for tier in TRAINERS["removed"].values() for key in tier if key in fields] == []
    plain = {key: value for key, value in fields.items() if isinstance(value, str | int | float | None)}
    assert reported(yaml.safe_dump(plain | BASE)) == []
    assert reported(yaml.safe_dump(plain | BASE | {"no_cuda": True})) == ["no_cuda"]


@pytest.mark.slow
def test_our_choices_are_those_of_the_real_classes(real_trainer):
    from transformers import SchedulerType
    from transformers.integrations.integration_utils import INTEGRATION_TO_CALLBACK
    from transformers.training_args import OptimizerNames

    ours = {key: set(words.split()) for key, words in TRAINERS["choices"].items()}
    assert ours["lr_scheduler_type"] == {choice.value for choice in SchedulerType}
    assert ours["optim"] == {choice.value for choice in OptimizerNames}
    assert ours["report_to"] == {"none", "all", *INTEGRATION_TO_CALLBACK}
