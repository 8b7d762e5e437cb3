"""Rewards rank work as a person would: guesses cost, honest detours and other right forms don't."""

from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from statistics import fmean

import pytest
import yaml

from truegym.audit.blindfold import blindfold
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs.config.grading.comments import remove_comments
from truegym.envs.config.spec import SPEC
from truegym.envs.config.yaml_text.paths import get, show
from truegym.envs.spec import play

EQUIVALENTS = yaml.safe_load((Path(__file__).parent / "data/equivalents.yaml").read_text())
SUBMIT = {"operation": "submit"}
STACK = """\
# The shop
services:
  web:
    image: nginx:1.27  # pinned
    # read at start
    enviroment:
      MODE: live  # or test
      GREETING: "a #b"
    ports: ["8080-80", "443:443"]
"""
DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector:
    matchLabels:
      app: wbe
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: web}]
"""
JOBS = """\
on: push
jobs:
  scan:
    runs-on: ubuntu-latest
    HERE
    steps:
      - id: look
        run: make
      - run: make test
"""


def edit(path, value):
    return {"operation": "edit", "path": path, "value": value}


def delete(path):
    return {"operation": "delete", "path": path}


def swap(old, new):
    return {"operation": "replace_text", "old": old, "value": new}


RENAME, PORT = swap("enviroment", "environment"), edit("services.web.ports.0", "8080:80")
SLIP = swap("no such text", "")


def after(text, *actions):
    env = SPEC.make()
    seen = env.reset(task={"config": text})
    for action in actions:
        seen = env.step(action)
    return seen


@pytest.fixture
def env():
    return SPEC.make()


def guess_by_path(env, path, value):
    return env.step(edit(show(path, env.world.document.data), value))


def guess_by_text(env, path, value):
    before = env.snapshot()
    text = guess_by_path(env, path, value).current_config
    return env.step(swap(env.restore(before).current_config, text))


def guess_and_undo(env, path, value):
    text = env.observation.current_config
    return env.step(swap(guess_by_path(env, path, value).current_config, f"{text}# {value}\n"))


@pytest.mark.parametrize("guess", [guess_by_path, guess_by_text, guess_and_undo])
@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_right_at_once_beats_a_slip_which_beats_a_guess_which_beats_more_guesses(env, difficulty, guess):
    def finish(start, *steps):
        env.restore(start)
        for step in steps:
            step()
        play(env, SPEC.reference)
        assert env.observation.success
        return env.observation.score

    played = 0
    for seed in range(8):
        if not env.reset(seed=seed, difficulty=difficulty, max_steps=50).syntax_valid:
            env.step(next(SPEC.reference(env)))
        start, data = env.snapshot(), env.world.document.data
        places = (finding.path for finding in env.world.assessment.findings)
        if path := next((at for at in places if isinstance(get(data, at), str | int | float)), None):
            guesses = [partial(guess, env, path, 1001 + number) for number in range(7)]
            detours = ([], [partial(env.step, SLIP)], guesses[:1], guesses[:2], guesses[:6], guesses)
            scores = [finish(start, *steps) for steps in detours]
            assert scores[0] == 1 and all(more > less for more, less in pairwise(scores)), (seed, scores)
            played += 1
    assert played >= 4


@pytest.mark.parametrize(
    ("text", "actions"),
    [
        (STACK, [swap("enviroment", "envs"), swap("envs", "environment"), PORT]),
        (STACK, [swap("enviroment", "labels"), swap("labels", "environment"), PORT]),
        (
            STACK,
            [RENAME, delete("services.web.ports"), edit("services.web.ports", ["8080-80", "443:443"]), PORT],
        ),
        (STACK, [RENAME, edit("services.web.ports", ["1:1"]), swap('"1:1"', '"8080:80", "443:443"')]),
        (STACK, [RENAME, edit("services.web.ports.2", "1:1"), delete("services.web.ports.2"), PORT]),
        (STACK, [RENAME, edit("services.web.ports.0", None), PORT]),
        (
            "services:\n  a: {image: a, restart: alwys}\n",
            [delete("services.a.restart"), edit("services.a.restart", "always")],
        ),
        (
            "services:\n  a:\n    image: a\n    tty: true\n    restart: alwys\n",
            [delete("services.a.tty"), edit("services.a.tty", True), swap("alwys", "always")],
        ),
        (
            STACK.replace("    ports", "\tports"),
            [swap("\tports", "   ports"), swap("   ports", "    ports"), RENAME, PORT],
        ),
        (
            "services:\n  a: {image: a, restart: x}\n",
            [edit("services.a.restart", w) for w in ("y", "always")],
        ),
        (
            JOBS.replace("HERE", "outputs: {a: '${{ steps.find.outputs.a }}'}"),
            [edit("jobs.scan.steps.1.id", "x"), edit("jobs.scan.steps.1.id", "find")],
        ),
    ],
    ids=[
        "key",
        "valid key",
        "deletion",
        "list",
        "item",
        "null",
        "default",
        "correct value",
        "indentation",
        "open",
        "elsewhere",
    ],
)
def test_any_sort_of_wrong_guess_costs_more_than_a_slip(text, actions):
    seen = after(text, *actions)
    assert seen.success and seen.score < after(STACK, SLIP, RENAME, PORT).score


def test_a_wrong_guess_that_is_left_in_the_file_costs_more_than_a_slip():
    detours = (
        [],
        [SLIP],
        [edit("services.web.ports.0", "1:1")],
        [edit("services.web.ports.0", n) for n in (1, 2)],
    )
    scores = [after(STACK, RENAME, *steps, SUBMIT).score for steps in detours]
    assert all(more > less > 0 for more, less in pairwise(scores))


@pytest.mark.parametrize(
    "slip", [[SLIP], [delete("services.wbe")], [swap("  web:", "  web"), swap("  web\n", "  web:\n")]]
)
def test_a_slip_costs_something_but_less_than_a_guess(slip):
    guessed = after(STACK, RENAME, edit("services.web.ports.0", "1:1"), PORT)
    assert guessed.penalties == ["guess_taken_back"]
    assert guessed.score < after(STACK, *slip, RENAME, PORT).score < 1


TERM = "spec.selector.matchExpressions.0"
HONEST = {
    "a key is deleted and built up again": (
        STACK,
        delete("services.web.enviroment"),
        edit("services.web.environment", []),
        edit("services.web.environment.0", "MODE=live"),
        edit("services.web.environment.1", "GREETING=a #b"),
        PORT,
    ),
    "an item is deleted and appended": (
        STACK,
        RENAME,
        delete("services.web.ports.0"),
        edit("services.web.ports.1", "8080:80"),
    ),
    "a list is deleted and written afresh": (
        STACK,
        RENAME,
        delete("services.web.ports"),
        edit("services.web.ports", ["8080:80", "443:443"]),
    ),
    "a port gets its long form": (
        STACK,
        RENAME,
        edit("services.web.ports.0", {"target": 80}),
        edit("services.web.ports.0.published", 8080),
    ),
    "a selector gets its other form": (
        DEPLOYMENT,
        edit(f"{TERM}.key", "app"),
        edit(f"{TERM}.operator", "In"),
        edit(f"{TERM}.values", ["web"]),
        delete("spec.selector.matchLabels"),
    ),
    "a value is fixed before the key above it": (
        STACK.replace("ports", "prots"),
        edit("services.web.prots.0", "8080:80"),
        swap("prots", "ports"),
        RENAME,
    ),
    "a block is indented line by line": (
        "services:\n  web:\n    image: a\n  healthcheck:\n    test: a\n    retries: 2\n",
        swap("  healthcheck", "    healthcheck"),
        swap("    test", "      test"),
        swap("    retries", "      retries"),
    ),
    "two syntax errors are fixed in turn": (
        "services:\n  web:\n    image: a\n   tty: true\n  db:\n    image: b\n   init: true\n",
        swap("   init", "    init"),
        swap("   tty", "    tty"),
    ),
    "two bugs in one value are fixed in turn": (
        JOBS.replace("HERE", "name: ${{ githb.ref }} ${{ github.shaa }}"),
        swap("shaa", "sha"),
        swap("githb", "github"),
    ),
}


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_repair_in_several_edits_is_not_charged(name):
    assert after(*HONEST[name]).score == 1


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_the_reference_is_never_charged_and_a_blind_search_earns_far_less(env, difficulty):
    scores = []
    for seed in range(10):
        env.reset(seed=seed, difficulty=difficulty)
        start = env.snapshot()
        assert not any(seen.penalties or seen.reward < 0 for _, seen in play(env, SPEC.reference))
        env.restore(start)
        assert play(env, blindfold(SPEC.guesser))
        scores.append(env.observation.score)
    assert fmean(scores) < 0.5


def test_the_weak_agent_needs_only_the_observation(env):
    env.reset(task={"config": STACK})
    assert play(env, blindfold(SPEC.weak))[-1][1].score == 1


@pytest.mark.parametrize("text", [STACK, STACK.replace("    ports", "\tports")], ids=["parses", "does not"])
def test_submit_ends_the_episode_as_it_stands(text):
    before, seen = after(text, RENAME), after(text, RENAME, SUBMIT)
    assert (seen.done, seen.success, seen.reward, seen.error) == (True, False, 0, None)
    assert (seen.score, seen.current_config) == (before.score, before.current_config)


@pytest.mark.parametrize("junk", ["# asdf\n", "\n", "x-junk{}: 1\n"])
@pytest.mark.parametrize("finish", [False, True], ids=["unsolved", "solved"])
def test_leaving_the_file_alone_never_earns_less_than_appending_junk(env, junk, finish):
    def score(seed, filler):
        env.reset(seed=seed, difficulty="hard")
        play(env, lambda env: islice(SPEC.reference(env), len(env.world.goal.bugs) - 1))
        worked = env.observation.score
        for number in range(5 if finish else 15):
            text = env.observation.current_config
            env.step(swap(text, text + filler.format(number)))
        play(env, SPEC.reference)
        return worked, env.observation.score

    for seed in range(4):
        worked, idle = score(seed, "")
        assert idle >= worked > 0 and idle >= score(seed, junk)[1]


@pytest.mark.parametrize("junk", ["asdf\n", "junk: 1\n", "x-junk:\n", "      - 1\n"])
def test_a_long_wait_still_beats_junk_that_is_cleared_away_in_one_step(junk):
    right = after(STACK, RENAME, PORT).current_config

    def score(filler):
        texts = [STACK + filler * count for count in range(14)] + [right]
        return after(STACK, *(swap(*pair) for pair in pairwise(texts))).score

    assert 1 > score("") > score(junk) > 0.8


@pytest.mark.parametrize(
    ("written", "fixed"),
    [
        ("# why\n    restrat: always", "restart: always"),
        ("restrat: always  # why", "restart: always"),
        ("enviroment:\n      A: b  # why", "environment:\n      A: b"),
        ("environment:\n      - A = b  # why", "environment:\n      A: b"),
        ("dns:\n      - a  # why\n      - b\n      - b", "dns:\n      - a\n      - b"),
        ("tty: true\n  web:\n    init: true  # why", "tty: true\n    init: true"),
    ],
)
def test_text_that_rewrites_an_entry_must_keep_its_comments(written, fixed):
    start = "services:\n  web:\n    image: a\n    "
    assert after(f"{start}{written}\n", swap(written, f"{fixed}  # why")).success
    assert '"# why" is gone' in after(f"{start}{written}\n", swap(written, fixed)).validation_errors[0]


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_a_repair_that_deletes_the_comments_is_no_success(env, difficulty):
    for seed in range(8):
        start = env.reset(seed=seed, difficulty=difficulty)
        seen = env.step(swap(start.current_config, remove_comments(env.world.goal.texts[-1])))
        assert not seen.success and "comment" in seen.validation_errors[0]


@pytest.mark.parametrize("comment", ["# The shop", "# pinned", "# read at start", "# or test"])
def test_a_lost_comment_is_named_and_is_damage_until_it_is_back(comment):
    lost = [swap(comment, "#?"), RENAME, PORT]
    seen = after(STACK, *lost)
    assert seen.score == pytest.approx(0.25) and f'"{comment}" is gone' in seen.validation_errors[0]
    assert after(STACK, *lost, swap("#?", comment)).score == 1


@pytest.mark.parametrize(
    ("line", "action"),
    [
        ("image: a\n    colour: blue  # why", delete("services.web.colour")),
        (
            "build: a\n    network_mode: host\n    # both\n    networks: [default]",
            swap("    # both\n    networks: [default]\n", ""),
        ),
        ("tty: true\n    # image: a", swap("# image", "image")),
    ],
)
def test_a_comment_may_go_with_the_entry_that_is_rightly_deleted_or_become_the_fix(line, action):
    assert after(f"services:\n  web:\n    {line}\n", action).score == 1


@pytest.mark.parametrize(
    ("kind", "case"), [(kind, case) for kind, listed in EQUIVALENTS.items() for case in listed["cases"]]
)
def test_a_form_with_the_same_behaviour_passes_and_one_with_another_does_not(kind, case):
    base, typo = EQUIVALENTS[kind]["base"], EQUIVALENTS[kind]["typo"]
    written, same, other = (
        base.replace("HERE", part) if isinstance(part, str) else base.replace("HERE", "").replace(*part)
        for part in case
    )
    for original, repaired, passes in ((written, same, True), (same, written, True), (written, other, False)):
        broken = original.replace(*typo)
        seen = after(broken, swap(broken, repaired))
        assert (seen.error, seen.score == 1) == (None, passes), (repaired, seen.validation_errors)


@pytest.mark.parametrize(("meant", "passes"), [("TCP", True), ("UDP", False)])
def test_a_faulty_setting_may_be_dropped_only_if_the_default_is_what_was_meant(meant, passes):
    ports = f"[{{port: 1, protocol: {meant.lower()}}}]"
    text = f"apiVersion: v1\nkind: Service\nmetadata: {{name: a}}\nspec:\n  ports: {ports}\n"
    assert after(text, delete("spec.ports.0.protocol")).success is passes


GROUPS = "model_name_or_path: a/b\noutput_dir: out\nmax_completion_length: 9\n"


@pytest.mark.parametrize(
    ("text", "path", "passes"),
    [
        ("services:\n  a: {image: a, restart: sometimes}\n", "services.a.restart", True),
        ("services:\n  a: {image: a, deploy: {replicas: -1}}\n", "services.a.deploy", True),
        ("services:\n  a: {image: a, deploy: {replicas: -1, labels: [a]}}\n", "services.a.deploy", False),
        ("services:\n  a: {image: a, scale: three}\n", "services.a.scale", False),
        ("services:\n  a: {image: a, mem_limit: plenty}\n", "services.a.mem_limit", False),
        ("services:\n  a: {image: a, restart: alwys}\n", "services.a.restart", False),
        (f"{GROUPS}gradient_accumulation_steps: 0\n", "gradient_accumulation_steps", True),
        (f"{GROUPS}learning_rate: 1e-6\n", "learning_rate", True),
        (f"{GROUPS}num_generations: '8'\n", "num_generations", True),
        (f"{GROUPS}num_generations: '8'\nnormalize_advantages: true\n", "num_generations", False),
    ],
    ids=lambda value: "" if "\n" in str(value) else None,
)
def test_dropping_a_key_counts_as_writing_its_known_default(text, path, passes):
    seen = after(text, delete(path))
    assert (seen.error, seen.score) == (None, passes)


@pytest.mark.parametrize(
    ("text", "path", "value", "passes"),
    [
        (
            JOBS.replace("HERE", "outputs: {manual: }"),
            "jobs.scan.outputs.manual",
            "${{ steps.look.outputs.manual }}",
            True,
        ),
        (
            JOBS.replace("HERE", "outputs: {manual: }"),
            "jobs.scan.outputs.manual",
            "${{ steps.none.outputs.manual }}",
            False,
        ),
        (JOBS.replace("HERE", "name:"), "jobs.scan.name", "${{ github.ref }}", True),
        (JOBS.replace("HERE", "timeout-minutes: soon"), "jobs.scan.timeout-minutes", "${{ vars.X }}", False),
        ("services:\n  a: {image: }\n", "services.a.image", "shop:${TAG}", True),
        ("services:\n  a: {image: a, ports: ['99999:80']}\n", "services.a.ports.0", "${PORT:-8080}:80", True),
        ("services:\n  a: {image: a, ports: ['99999:80']}\n", "services.a.ports.0", "${PORT}", False),
    ],
    ids=lambda value: "" if "\n" in str(value) else None,
)
def test_an_expression_is_a_fix_unless_it_only_hides_the_value_from_the_checks(text, path, value, passes):
    seen = after(text, edit(path, value))
    assert (seen.error, seen.score) == (None, passes)


def test_a_fix_counts_although_another_bugs_error_shows_at_its_place(env):
    # The selector's key is given twice, and matches nothing while the pod template is out of place.
    env.reset(task_id="config/test/normal/17")
    label = "      app.kubernetes.io/name: falcon-backend\n"
    seen = env.step({"operation": "replace_text", "old": f"{label}template:", "value": "template:"})
    assert any("the pod template has no label" in error for error in seen.validation_errors)
    assert seen.score == pytest.approx(0.5 / 3)
