"""An incident's episode: its actions, its score, and users' own projects."""

import json
import re
from random import Random

import pytest

import truegym
from truegym.core.errors import BadInput
from truegym.core.llm.conversation import Conversation
from truegym.core.llm.reply import Reply
from truegym.envs.config.incidents.registry import DOMAINS
from truegym.envs.config.models import ConfigAction
from truegym.envs.config.spec import SPEC
from truegym.envs.spec import play

BASE = """\
services:
  web:
    image: nginx
    ports: ["80:80"]
    networks: [front]
  api:
    image: shop/api
    environment:
      DATABASE_URL: postgres://shop:secret@${DB_HOST:-db}:5432/shop
      MODE: ${MODE}
    depends_on: [db]
    networks: [front, back]
  db:
    image: postgres:16
    networks: [back]
networks:
  front:
  back: {internal: true}
"""
FILES = {"compose.yaml": BASE, "compose.prod.yaml": "services: {web: {restart: always}}\n"}
REQUIREMENTS = [
    {"calls": ["api", "db"], "variable": "DATABASE_URL", "port": 5432},
    {"apart": ["web", "db"]},
    {"publishes": "web", "port": 80, "target": 80},
    {"waits": ["api", "db"], "until": "started"},
]
WORKING = {"files": FILES | {".env": "MODE=live\n"}, "requirements": REQUIREMENTS}
TASK = WORKING | {
    "files": FILES | {".env": "DB_HOST=localhost\nMODE=live\n"},
    "locked": ["compose.prod.yaml"],
}
FIX = {"operation": "replace_text", "file": ".env", "old": "localhost", "value": "db"}
CHECK, SUBMIT = {"operation": "check"}, {"operation": "submit"}


def edit(path, value):
    return {"operation": "edit", "file": "compose.yaml", "path": f"services.{path}", "value": value}


def write(file, text):
    return {"operation": "write", "file": file, "value": text}


def run(*actions, task=TASK, **arguments):
    env = SPEC.make()
    return [env.reset(task=task, **arguments), *map(env.step, actions)]


def test_the_score_stays_zero_until_the_end_and_symptoms_wait_for_a_check():
    first, fixed, checked, last = run(FIX, CHECK, SUBMIT)
    assert first.symptoms == fixed.symptoms == ["(1) api calling db: connection refused"]
    assert "Symptoms before your latest changes" in fixed.render()
    assert (checked.symptoms, checked.checks_left, checked.score, checked.done) == ([], 1, 0, False)
    assert (last.success, last.score) == (True, pytest.approx(0.96))


def test_the_step_limit_judges_the_project_as_it_stands():
    assert run(FIX, max_steps=1)[-1].score == 1


def test_checks_run_out():
    assert "no check is left" in run(CHECK, CHECK, CHECK)[-1].error


@pytest.mark.parametrize(
    "actions",
    [
        [write(".env", "MODE=live")],
        [edit("api.environment.DATABASE_URL", "postgres://shop:secret@db:5432/shop")],
        [write(".env", "DB_HOST=store\nMODE=live"), edit("db.networks", {"back": {"aliases": ["store"]}})],
        [write("compose.override.yaml", "services: {api: {environment: [MODE=live]}}"), write(".env", "")],
        [FIX, edit("web.depends_on", ["api"])],
    ],
)
def test_any_right_repair_passes(actions):
    assert run(*actions, SUBMIT)[-1].score == 1


@pytest.mark.parametrize(
    "damage",
    [
        {"operation": "delete", "file": ".env"},
        {"operation": "delete", "file": "compose.yaml", "path": "networks.back.internal"},
        edit("api.environment.DATABASE_URL", "postgres://db:5432"),
        edit("db.ports", ["5432:5432"]),
        edit("web.image", "httpd"),
    ],
)
def test_changing_other_behaviour_fails_and_shows_only_at_the_end(damage):
    *_, checked, last = run(FIX, damage, CHECK, SUBMIT)
    assert (checked.symptoms, last.success, last.score) == ([], False, 0)
    assert last.symptoms[0].startswith("(5) ")


@pytest.mark.parametrize(
    ("action", "error"),
    [
        (write("compose.prod.yaml", ""), "read-only"),
        (write("./compose.prod.yaml", ""), "read-only"),
        (write("../x.env", ""), "not a file's name"),
        (write("/x.env", ""), "not a file's name"),
        (write("", ""), "must be one of compose.yaml, .env"),
        ({"operation": "show"}, "must be one of compose.yaml, compose.prod.yaml, .env"),
        (write("x.env", 5), "as a string"),
        (write("x.yaml", "[" * 200), "nested"),
        (edit("web.image", "x") | {"file": "compose.yml"}, "only write creates"),
        (edit("web.image", "x") | {"file": ".env"}, "not YAML"),
    ],
)
def test_a_wrong_action_is_refused_and_changes_nothing(action, error):
    first, last = run(action)
    assert error in last.error
    assert last.files == first.files


@pytest.mark.parametrize(
    ("action", "error"),
    [
        (write("compose.yaml", "a: b: c"), "not YAML"),
        (edit("web.networks", ["none"]), "undefined network"),
        (edit("web.network_mode", "host"), "does not cover"),
        (write(".env", "A=1\n" + "A=${A}${A}\n" * 40), "expands to more than"),
        (write(".env", f"A={'x' * 9000}\n" + "B=x$A\n" * 500), "more than 4 MB"),
        (edit("web.ports", [f"{n}-{n + 999}" for n in range(1, 250)]), "more than 4 MB"),
    ],
)
def test_a_project_that_cannot_be_judged_is_handed_back_and_scores_nothing_at_the_limit(action, error):
    last = run(FIX, action, SUBMIT)[-1]
    assert error in last.error and not last.done
    assert run(FIX, action, max_steps=2)[-1].score == 0


def test_a_later_turn_is_short_as_a_diff():
    env = SPEC.make()
    first = env.reset(task_id="config/test/8/0/compose")
    later = env.step(edit("fresh.image", "nginx"))
    assert "+    image: nginx" in later.render_changes(first)
    assert len(later.render_changes(first)) < len(first.render()) / 10


@pytest.mark.parametrize("file", ["compose.yaml", "compose.prod.yaml"])
def test_show_prints_a_whole_file_again_under_diffs_once_and_for_free(file):
    first, shown, fixed, last = run({"operation": "show", "file": file}, FIX, SUBMIT)
    assert TASK["files"][file] in shown.render_changes(first)
    assert first.task_description not in shown.render_changes(first)
    assert TASK["files"][file] not in fixed.render_changes(shown)
    assert last.score == 1


@pytest.mark.parametrize("tools", [False, True])
@pytest.mark.parametrize("family", DOMAINS)
def test_an_incident_has_its_own_system_prompt(family, tools):
    first = SPEC.make().reset(task_id=f"config/train/5/0/{family}")
    prompt = Conversation(ConfigAction, first, tools=tools).get_next_messages()[0]["content"]
    assert prompt == first.system_prompt() + " Send it by calling the edit_config tool." * tools
    assert "what its author meant" not in prompt
    explained = ", ".join(re.findall(r"^- ([\w, ]+):", prompt, re.MULTILINE)).split(", ")
    schema = ConfigAction.tool_schema()["function"]["parameters"]["properties"]
    assert sorted(explained) == sorted(schema["operation"]["enum"])
    assert ConfigAction.parse(prompt.splitlines()[-1]).file


def test_a_single_file_keeps_the_usual_system_prompt():
    assert SPEC.make().reset(task_id="config/train/expert/0").system_prompt() is None


def test_an_incident_is_repaired_by_tool_calls():
    env = SPEC.make()
    conversation = Conversation(ConfigAction, env.reset(task=TASK), diffs=True)
    for action in (write(".env", "MODE=live\n"), CHECK, SUBMIT):
        call = {"id": "1", "function": {"name": "edit_config", "arguments": json.dumps(action)}}
        conversation.observe(env.step(conversation.read(Reply("", tool_calls=(call,)))))
    assert conversation.get_next_messages()[0]["role"] == "tool"
    assert conversation.observation.success


def test_the_system_prompt_states_what_a_check_and_a_refusal_cost():
    checked, refused = (run(action, FIX, SUBMIT)[-1] for action in (CHECK, write("", "")))
    costs = f"{1 - checked.score:.2f} for each check and {1 - refused.score:.2f} for each refused"
    assert costs in checked.system_prompt()


def test_an_episode_resumes_from_its_snapshot():
    env = SPEC.make()
    env.reset(task=TASK)
    seen = [env.step(action) for action in (FIX, CHECK)][-1]
    assert SPEC.make().reset(snapshot=env.state.snapshot) == seen


def test_a_file_written_in_an_xml_call_stays_text():
    assert ConfigAction._decode_fields({"operation": "write", "value": "{}"})["value"] == "{}"


def test_a_single_file_has_no_check_and_no_numbered_level():
    assert "only for incidents" in run(CHECK, task={"config": BASE, "faults": 1})[-1].error
    with pytest.raises(BadInput, match="easy to expert, not at level 7"):
        run(task={"config": BASE, "faults": 1}, difficulty=7)
    with pytest.raises(BadInput, match="the family workflow is"):
        SPEC.make().reset(family="workflow", difficulty=7)


def test_a_project_with_nothing_wrong_is_done_at_once():
    assert run(task=WORKING)[0].done


@pytest.mark.parametrize("seed", range(3))
def test_faults_break_a_working_project_and_the_reference_repairs_it(seed):
    env = SPEC.make()
    seen = env.reset(task=WORKING | {"faults": 2}, seed=seed, difficulty=9)
    assert len(seen.symptoms) >= 2
    assert play(env, SPEC.reference)[-1][1].score == 1


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"requirements": [{"reaches": "db"}]}, "requirements.0: it needs one of the keys"),
        ({"requirements": [{"runs": "cache"}]}, "requirements.0: .* no service 'cache'; it has web, api, db"),
        ({"requirements": [{"runs": "db", "command": "make up"}]}, "is not of the form"),
        ({"files": {"compose.yaml": "services: {web: {}}"}, "locked": []}, "neither an image"),
        ({"locked": ["other.yaml"]}, "must be among the files"),
        ({"solution": {".env": ""}}, "with its solution"),
        ({"faults": 1}, "must meet every requirement"),
    ],
)
def test_a_wrong_task_is_explained(change, error):
    with pytest.raises(BadInput, match=error):
        run(task=TASK | change)


def test_a_task_file_names_a_folder_and_a_single_file_keeps_ignoring_its_keys(tmp_path):
    (tmp_path / "shop").mkdir()
    for name, text in TASK["files"].items():
        (tmp_path / "shop" / name).write_text(text)
    for name in (".yamllint.yaml", "._compose.yaml", "._prod.env"):
        (tmp_path / "shop" / name).write_bytes(b"\0\5\26\7")
    rows = [TASK | {"files": "shop"}, {"config": BASE, "solution": "none", "file": "a.yaml"}]
    (tmp_path / "tasks.json").write_text(json.dumps(rows))
    with pytest.warns(UserWarning, match="'solution', 'file'"):
        assert truegym.load_tasks("config", tmp_path / "tasks.json") == [TASK, {"config": BASE}]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_folder_saved_on_windows_is_the_same_incident(tmp_path, encoding):
    for name, text in TASK["files"].items():
        (tmp_path / name).write_text(text, encoding, newline="\r\n")
    (tmp_path / "tasks.json").write_text(json.dumps([TASK | {"files": "."}]))
    (task,) = truegym.load_tasks("config", tmp_path / "tasks.json")
    first, _, last = run(FIX, SUBMIT, task=task)
    assert (first.symptoms, last.score) == (["(1) api calling db: connection refused"], 1)


@pytest.mark.parametrize("family", DOMAINS)
def test_no_value_anywhere_makes_an_incident_raise(family):
    junk = [None, [], {}, [None], [[1]], {"a": None}, {"a": {"b": []}}, "", "${", "a:b", -1, 1.5, True, [{}]]
    env, rng = SPEC.make(), Random(0)
    for index in range(4):
        env.reset(task_id=f"config/train/5/{index}/{family}")
        start = env.snapshot()
        for _ in range(60):
            env.restore(start)
            action = SPEC.random_action(env, rng)
            env.step(action.model_copy(update={"value": rng.choice(junk)}))
            assert 0 <= env.evaluate() < 0.8


@pytest.mark.parametrize(
    ("check", "passes"),
    [({"test": "pg_isready"}, True), ({"test": ["NONE"]}, False), ({"test": "true", "disable": True}, False)],
)
@pytest.mark.parametrize("before", ["", "\n    healthcheck: {disable: true}"])
def test_a_health_check_that_is_switched_off_meets_no_wait(before, check, passes):
    wait = edit("api.depends_on", {"db": {"condition": "service_healthy"}})
    files = {"compose.yaml": BASE.replace("postgres:16", f"postgres:16{before}")}
    task = {"files": files, "requirements": [{"waits": ["api", "db"]}]}
    assert run(wait, edit("db.healthcheck", check), SUBMIT, task=task)[-1].success == passes


def load_folder(tmp_path, files, **task):
    for name, text in files.items():
        (file := tmp_path / "shop" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    (tmp_path / "tasks.json").write_text(json.dumps({"files": "shop", "requirements": REQUIREMENTS} | task))
    return truegym.load_tasks("config", tmp_path / "tasks.json")[0]["files"]


def test_a_folder_gives_the_files_that_the_project_names_and_not_those_of_other_tools(tmp_path):
    named = "env_file: [.envs/.local/.api, {path: ./env/api}, {path: ../outside, required: false}]"
    own = {
        "compose.yaml": BASE.replace("image: shop/api", f"image: shop/api\n    {named}"),
        "nets.yaml": "networks: {front: {name: edge}}",
        **dict.fromkeys([".envs/.local/.api", "env/api", "prod.vars"], "A=1"),
    }
    others = {"chart/a.yaml": "a: {{ .Values.a }}", "pnpm-lock.yaml": "a: 1\n" * 300_000, "../outside": "B=1"}
    others |= {f"node_modules/{number}/compose.yaml": BASE for number in range(101)}
    command = "docker compose -f compose.yaml -f nets.yaml --env-file prod.vars up"
    with pytest.warns(UserWarning, match="left out.*: chart/a.yaml, pnpm-lock.yaml$"):
        assert load_folder(tmp_path, own | others, requirements=[{"runs": "db", "command": command}]) == own


def test_a_kustomization_that_states_no_kind_is_explained(tmp_path):
    files = {"a/ns.yaml": "{apiVersion: v1, kind: Namespace}", "a/kustomization.yaml": "resources: [ns.yaml]"}
    with pytest.raises(BadInput, match="a Kustomization is not applied"):
        load_folder(tmp_path, files, requirements=[{"need": "may_not", "workload": "a", "resource": "pods"}])


@pytest.mark.parametrize("file", ["big.yaml", "./big.yaml"])
def test_an_edit_of_a_large_file_stays_off_the_event_loop(file):
    env = SPEC.make()
    env.reset(task=TASK)
    env.step(write("big.yaml", "- a\n" * 2000))
    assert not env.is_cheap(env.world, ConfigAction(operation="delete", file=file, path="0"))
