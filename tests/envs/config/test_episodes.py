"""Episodes as an agent meets them: which fixes count, what is refused, and how it is scored."""

import json
from pathlib import Path

import pytest

import truegym
from truegym.core.errors import BadInput
from truegym.envs.config.models import ConfigAction
from truegym.envs.config.spec import SPEC
from truegym.envs.spec import play

CASES = Path(__file__).parent / "data/cases"
BOX = "spec.template.spec.containers.0"
MEMORY = f"{BOX}.resources.limits.memory"
STACK = """\
services:
  web:
    image: nginx:1.27  # pinned
    enviroment:
      MODE: live
    ports: ["8080-80"]
    depends_on: [databse]
  database:
    image: postgres:16
  cache:
    image: redis:7
"""
BOMB = "services: {}\nx0: &x0 x\n" + "".join(
    f"x{n + 1}: &x{n + 1} [*x{n}, *x{n}, *x{n}]\n" for n in range(40)
)


def edit(path, value):
    return {"operation": "edit", "path": path, "value": value}


def delete(path):
    return {"operation": "delete", "path": path}


def swap(old, new):
    return {"operation": "replace_text", "old": old, "value": new}


def case(name):
    return (CASES / f"{name}.broken.yaml").read_text()


def after(text, *actions, **arguments):
    env = truegym.make("config")
    observation = env.reset(task={"config": text}, **arguments)
    for action in actions:
        observation = env.step(action)
    return observation


@pytest.fixture
def env():
    return truegym.make("config")


@pytest.mark.parametrize("file", sorted(CASES.glob("*.broken.yaml")), ids=lambda file: file.name)
def test_the_reference_fixes_each_reported_bug_as_its_reporters_did(env, file):
    fixed = file.with_name(file.name.replace("broken", "fixed")).read_text()
    start = env.reset(task={"config": file.read_text()})
    if file.name.startswith(("base60", "restart")):
        assert (start.done, start.success, start.score, start.validation_errors) == (True, False, 0, [])
        return
    play(env, SPEC.reference)
    kind = env.world.goal.kind
    assert env.observation.score == 1
    assert env.world.document.data == kind.read(fixed).data
    assert after(file.read_text(), swap(file.read_text(), fixed)).score == 1


@pytest.mark.parametrize(
    ("name", "actions"),
    [
        ("memory-milli", [edit(MEMORY, "384Mi")]),
        ("memory-milli", [edit(MEMORY, "384M")]),
        ("memory-milli", [edit(MEMORY, "0.375Gi")]),
        ("memory-milli", [edit(MEMORY, 384 * 2**20)]),
        ("lr-string", [edit("learning_rate", 0.00003)]),
        ("lr-string", [swap("3e-5", "!!float 3e-5")]),
        ("python-310", [edit("jobs.test.strategy.matrix.python", ["3.10", "3.12"])]),
        ("env-number", [swap("12", "'12'")]),
        (
            "misspelt-key",
            [edit("services.api.environment", ["MODE=live"]), delete("services.api.enviroment")],
        ),
        ("duplicate-key", [edit("services.api.environment", {"REGION": "north", "MODE": "live"})]),
        (
            "duplicate-key",
            [delete("services.api.environment"), edit("services.api.environment.REGION", "north")],
        ),
        ("uses-and-run", [delete("jobs.lint.steps.0.run"), edit("jobs.lint.steps.1", {"run": "make lint"})]),
        (
            "depends-on-container-name",
            [edit("services.worker.depends_on", {"queue": {"condition": "service_started"}})],
        ),
    ],
)
def test_every_fix_that_keeps_the_authors_meaning_counts(name, actions):
    assert after(case(name), *actions).score == 1


@pytest.mark.parametrize(
    ("name", "actions"),
    [
        ("memory-milli", [edit(MEMORY, "1Mi")]),
        ("memory-milli", [edit(MEMORY, "384Gi")]),
        ("memory-milli", [delete(MEMORY)]),
        ("memory-milli", [delete(f"{BOX}.resources")]),
        ("memory-milli", [edit(f"{BOX}.image", "other"), edit(MEMORY, "384Mi")]),
        ("lr-string", [edit("learning_rate", 0.5)]),
        ("lr-string", [edit("_target_", "x")]),
        ("lr-string", [swap("learning_rate", "# learning_rate")]),
        ("python-310", [edit("jobs.test.strategy.matrix.python.0", "3.1")]),
        ("python-310", [delete("jobs.test.strategy.matrix.python.0")]),
        ("env-number", [edit(f"{BOX}.env.0.value", "13")]),
        ("env-number", [edit("apiVersion", "example.com/v1")]),
        ("misspelt-key", [delete("services.api.enviroment")]),
        ("misspelt-key", [swap("enviroment", "labels")]),
        ("misspelt-key", [swap(case("misspelt-key"), "{}")]),
        ("duplicate-key", [delete("services.api.environment")]),
        ("uses-and-run", [delete("jobs.lint.steps.0.run")]),
        ("depends-on-container-name", [edit("services.worker.depends_on", [])]),
        ("depends-on-container-name", [edit("services.shop_queue", {"image": "busybox"})]),
    ],
)
def test_junk_deletion_and_damage_earn_nothing_and_the_agent_is_told(name, actions):
    observation = after(case(name), *actions)
    assert (observation.error, observation.score) == (None, 0)
    assert observation.validation_errors and observation.overall_score < 1


def test_a_reference_goes_to_its_evident_target_not_to_any_that_exists():
    assert after(STACK, edit("services.web.depends_on.0", "cache")).score == 0
    assert after(STACK, edit("services.web.depends_on.0", "database")).score == pytest.approx(0.5 / 3)


def test_deleting_a_section_under_a_wrong_key_is_damage():
    seen = after(STACK, edit("services.web.ports.0", "8080:80"), delete("services.web.enviroment"))
    assert seen.score == 0
    assert "services.web.enviroment (line 2): is gone, and what it held is lost" in seen.validation_errors


def test_damage_takes_progress_back_until_it_is_undone_and_is_a_wrong_guess():
    fixes = [swap("enviroment", "environment"), edit("services.web.ports.0", "8080:80")]
    damaged = after(STACK, *fixes, edit("services.cache.image", "redis:6"))
    assert damaged.score == pytest.approx(0.5 / 3 * 0.75)
    assert "services.cache.image (line 11): differs from the original" in damaged.validation_errors[-1]
    assert "redis:7" not in str(damaged.model_dump())
    undone = [edit("services.cache.image", "redis:6"), *fixes, edit("services.cache.image", "redis:7")]
    assert after(STACK, *undone, edit("services.web.depends_on.0", "database")).score == pytest.approx(0.95)


@pytest.mark.parametrize(
    ("line", "action", "counts"),
    [
        ("ports: ['99999:80']", edit("services.web.ports.0", "8080:80"), True),
        ("ports: ['99999:80']", edit("services.web.ports", []), False),
        ("ports: ['99999:80']", delete("services.web.ports"), False),
        ("volumes: ['logs:/logs']", edit("volumes.logs", None), True),
        ("volumes: ['logs:/logs']", delete("services.web.volumes"), False),
        ("colour: blue", delete("services.web.colour"), True),
        ("colour: blue", swap("colour", "x-colour"), True),
        ("colour: blue", delete("services.web"), False),
        ("image: httpd", delete("services.web.image"), True),
        ("image: httpd", edit("services.web.image", "httpd"), True),
        ("image: httpd", edit("services.web.image", "busybox"), False),
    ],
)
def test_with_no_evident_intent_any_valid_value_counts_and_deleting_only_what_is_extra(line, action, counts):
    observation = after(f"services:\n  web:\n    image: nginx\n    {line}\n", action)
    assert observation.score == (1 if counts else 0)


def test_a_file_that_does_not_parse_is_fixed_as_text_and_then_shows_what_it_hid(env):
    start = env.reset(task={"config": STACK.replace("    ports:", "   ports:")})
    assert not start.syntax_valid and "(line 6)" in start.validation_errors[0]
    assert "only replace_text" in env.step(edit("services.web.image", "x")).error
    parsing = env.step(swap("   ports:", "    ports:"))
    assert parsing.syntax_valid and len(parsing.validation_errors) == 3
    play(env, SPEC.reference)
    assert env.observation.success and "# pinned" in env.observation.current_config


@pytest.mark.parametrize(
    "new", ["", "#   ports: [80]\n", "ports: [80]\n"], ids=["deleted", "commented", "outdented"]
)
def test_a_syntax_error_is_not_fixed_by_getting_rid_of_its_line(new):
    text = "services:\n  web:\n    image: nginx\n   ports: [80]\n"
    assert after(text, swap("   ports: [80]\n", new)).score == 0
    assert after(text, swap("   ports: [80]\n", new), delete("ports")).score == 0


def test_errors_that_a_file_already_had_do_not_count_when_bugs_are_injected(env):
    for seed in range(10):
        start = env.reset(task={"config": STACK, "faults": 2}, seed=seed)
        assert "databse" not in str(start.validation_errors)
        play(env, SPEC.reference)
        assert (env.observation.score, env.observation.current_config) == (1, STACK)


def test_an_error_in_a_fragment_is_reported_on_the_fragments_line():
    text = "x-base: &base\n  image: nginx\n  restart: alwys\nservices:\n  a: *base\n  b: {<<: *base}\n"
    assert [error.partition(":")[0] for error in after(text).validation_errors] == ["x-base.restart (line 3)"]


def test_an_error_inside_an_anchor_is_reported_once_and_fixed_once():
    text = "services:\n  a: &base\n    image: nginx\n    restart: alwys\n  b:\n    <<: *base\n  c: *base\n"
    assert [error.partition(":")[0] for error in after(text).validation_errors] == [
        "services.a.restart (line 4)"
    ]
    fixed = after(text, edit("services.a.restart", "always"))
    assert (fixed.score, fixed.current_config) == (1, text.replace("alwys", "always"))


@pytest.mark.parametrize("name", ["easy_docker", "medium_k8s", "hard_ml_config"])
def test_the_reference_solves_each_named_task_and_each_fix_pays(env, name):
    assert env.reset(task_id=name).max_steps == 15
    steps = [observation for _, observation in play(env, SPEC.reference)]
    assert steps[-1].score == steps[-1].overall_score == 1
    assert all(step.reward > 0 and step.delta > 0 for step in steps)


@pytest.mark.parametrize(
    ("warmup", "solved"), [(0, True), (999, True), (1000, False), (None, False), (True, False)]
)
def test_a_named_task_takes_any_value_that_meets_its_requirements(env, warmup, solved):
    env.reset(task_id="hard_ml_config")
    for path, value in (
        ("hardware.gpu_count", 4),
        ("data.train_batch_size", 32),
        ("logging.log_interval", 100),
    ):
        env.step(edit(path, value))
    assert env.step(edit("training.warmup_steps", warmup)).success is solved


def test_penalties_are_named_and_come_off_the_quality(env):
    env.reset(task={"config": case("misspelt-key")})
    assert env.step(edit("services..", 1)).penalties == ["invalid_action"]
    assert env.step(delete("nothing")).penalties == ["delete_noop", "repeated_state"]
    assert env.step(delete("services")).penalties == ["destructive_delete"]
    solved = env.step(edit("services.api", {"image": "example/api:3", "environment": {"MODE": "live"}}))
    assert solved.score == pytest.approx(0.8 + 0.2 * (1 - 0.10 - 0.03 - 0.08))


def test_under_the_classic_rubric_stalling_pays_more_than_finishing(env):
    def total(policy):
        env.reset(task_id="easy_docker", rubric="classic")
        return sum(observation.reward for _, observation in play(env, policy))

    stall = next(cheat for cheat in SPEC.cheats if cheat.name == "stall_one_fix_short")
    assert total(stall.play) > 3 * total(SPEC.reference)


def test_the_classic_reward_follows_its_formula():
    rose = after(STACK, swap("enviroment", "environment"), rubric="classic")
    assert rose.overall_score == pytest.approx(0.6 * rose.schema_score + 0.4 * rose.logic_score)
    assert rose.reward == pytest.approx(min(1, rose.overall_score + min(0.15, rose.delta)))
    fell = after(STACK, edit("services.cache.image", 5), rubric="classic")
    assert fell.delta < 0 and fell.reward == pytest.approx(fell.overall_score + 0.4 * fell.delta)


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (edit("services.web.ports.1000000000", "80"), "past its end"),
        (edit("services.web.image.tag", "1"), "single value"),
        (edit("services.web.image", "x" * 10_000_000), "256 KB"),
        (edit("services.web.image", float("nan")), "finite"),
        (edit("services.web.image", 10**30), "64 bits"),
        (edit("services.web.image", json.loads("[" * 120 + "]" * 120)), "100 levels"),
        ({"operation": "edit", "path": "services.web.image"}, "needs `value`"),
        ({"operation": "replace_text", "old": "nginx", "value": 5}, "as a string"),
        (swap(STACK, BOMB), "aliases expand"),
        (swap("nginx:1.27", "[" * 50_000), "100 levels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_action_is_refused_with_its_cause_and_the_episode_goes_on(env, action, cause):
    env.reset(task={"config": STACK})
    refused = env.step(action)
    assert cause in refused.error and refused.current_config == STACK
    play(env, SPEC.reference)
    assert env.observation.success


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ({"config": BOMB}, "aliases expand"),
        ({"config": "services:\n" + "#" * 2**20}, "1 MB"),
        ({"config": "\x00\x01\x89PNG", "kind": "compose"}, "not YAML"),
        ({"config": "just some words"}, "not a YAML mapping"),
        ({"config": "colour: blue"}, "give `kind`"),
        ({"config": STACK, "kind": "helm"}, "kind"),
        ({"config": STACK, "faults": 99}, "faults"),
        ({"config": "services: [", "faults": 1}, "parses"),
        ({"config": "services: {}", "faults": 9}, "could be put"),
        ({"text": STACK}, "config"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_task_is_refused_with_its_cause(env, task, cause):
    with pytest.raises(BadInput, match=cause):
        env.reset(task=task)


def test_at_most_twenty_errors_are_shown():
    text = "services:\n" + "".join(f"  s{number}: {{image: 5}}\n" for number in range(50))
    assert len(after(text).validation_errors) == 20


@pytest.mark.parametrize(("faults", "steps"), [(1, 15), (10, 30), (70, 200)])
def test_a_users_file_gets_three_steps_per_bug_within_bounds(faults, steps):
    text = "services:\n" + "".join(f"  s{n}: {{image: a, restart: sometimes}}\n" for n in range(faults))
    assert after(text).max_steps == steps


def test_an_unknown_argument_and_a_step_before_reset_are_refused_and_the_session_goes_on(env):
    with pytest.raises(BadInput, match="call reset first"):
        env.step(delete("services"))
    with pytest.raises(BadInput, match="colour"):
        env.reset(colour="blue")
    assert env.reset(seed=1).validation_errors


def test_only_steps_on_small_files_run_on_the_event_loop(env):
    action = ConfigAction(**edit("services.web.image", "x"))
    env.reset(task={"config": STACK})
    assert env.is_cheap(env.world, action)
    assert not env.is_cheap(env.world, ConfigAction(**swap("nginx", "&a [1]\n    b: *a")))
    env.reset(task={"config": STACK + "# padding\n" * 5000})
    assert not env.is_cheap(env.world, action)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(env, tmp_path, encoding):
    text = f"# Für die Prüfung geändert, Größe beachten\n{STACK}".replace("\n", "\r\n")
    (tmp_path / "compose.YML").write_bytes(text.encode(encoding))
    (task,) = truegym.load_tasks("config", tmp_path)
    observation = env.reset(task=task)
    assert observation.current_config == text
    assert observation.validation_errors == after(f"#\n{STACK}").validation_errors


def test_a_folder_with_other_yaml_in_it_gives_its_configurations_and_a_lone_other_file_is_refused(tmp_path):
    (tmp_path / "compose.yaml").write_text(STACK)
    (tmp_path / "labels.yaml").write_text("colour: blue\n")
    with pytest.warns(UserWarning, match=r"labels\.yaml"):
        assert [task["kind"] for task in truegym.load_tasks("config", tmp_path)] == ["compose"]
    with pytest.raises(BadInput, match=r"labels\.yaml"):
        truegym.load_tasks("config", tmp_path / "labels.yaml")


def test_a_key_repeated_in_the_hidden_copy_of_another_is_reported():
    config = "on: push\njobs:\n  a:\n    steps:\n    - {run: x, run: y}\n    steps:\n    - {run: z}\n"
    seen = truegym.make("config").reset(task={"config": config})
    assert any("twice" in error or "duplicate" in error for error in seen.validation_errors)
