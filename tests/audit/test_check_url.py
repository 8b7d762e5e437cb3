import json
import subprocess
import sys
from pathlib import Path
from random import Random

import jsonschema_rs
import pytest

from tests.support import TRUEGYM, free_port, running_server
from truegym import BadInput
from truegym.audit import check_url
from truegym.audit.remote.schema_actions import ActionSchema
from truegym.audit.remote.suite import CHECKS

pytestmark = pytest.mark.slow

UVICORN = [sys.executable, "-m", "uvicorn"]


@pytest.fixture(scope="module")
def url():
    with running_server("tests.audit.remote_envs:app", command=UVICORN, stderr=subprocess.DEVNULL) as server:
        yield server.url


def test_a_sound_server_passes_every_check(url):
    report = check_url(f"{url}/Sound", actions=[{"word": "no"}, {"word": "word0"}])
    assert {check.status for check in report.checks} == {"pass"}


def test_farming_is_skipped_where_no_action_was_ever_paid(url):
    assert check_url(f"{url}/Sound", checks=["farming"]).checks[0].status == "skip"


@pytest.mark.parametrize(("name", "path"), [("farming", "PaysUntilTheEnd"), ("echo", "ShowsEveryAnswer")])
def test_unearned_rewards_are_found_while_the_observation_keeps_changing(url, name, path):
    (check,) = check_url(f"{url}/{path}", checks=[name]).checks
    assert (check.status, "raised" in check.detail) == ("fail", False)


@pytest.mark.parametrize("name", CHECKS)
def test_each_check_fails_with_an_episode_where_it_should(url, name):
    (check,) = check_url(f"{url}/{name.title().replace(' ', '')}", checks=[name]).checks
    assert check.status == "fail"
    assert "raised" not in check.detail
    assert len(check.episode.actions) <= 6


def test_a_server_of_one_session_skips_isolation(url):
    (check,) = check_url(f"{url}/BadActions", checks=["isolation"]).checks
    assert (check.status, check.detail) == ("skip", "the server allows one session at a time")


def test_given_actions_take_the_place_of_drawn_ones(url):
    (check,) = check_url(f"{url}/Farming", actions=[{"word": "mine"}], checks=["farming"]).checks
    assert check.episode.actions == ({"word": "mine"},) * 3
    with pytest.raises(BadInput, match="refused every action"):
        check_url(f"{url}/Sound", actions=[{"wrd": 1}])


def test_an_address_where_nothing_answers_is_bad_input():
    with pytest.raises(BadInput, match="no OpenEnv server answers"):
        check_url(f"127.0.0.1:{free_port()}")


def test_drawn_actions_fit_their_schema():
    point = {"type": "array", "prefixItems": [{"type": "number", "exclusiveMinimum": 0, "maximum": 1}] * 2}
    fields = {
        "kind": {"$ref": "#/$defs/Kind"},
        "at": {"anyOf": [point, {"type": "null"}]},
        "count": {"type": "integer", "maximum": -2},
        "name": {"type": "string", "minLength": 8, "maxLength": 9},
        "inner": {"type": "object", "properties": {"on": {"type": "boolean"}}, "required": ["on"]},
    }
    schema = {"properties": fields, "required": ["kind"], "$defs": {"Kind": {"enum": ["a", "b"]}}}
    for seed in range(50):
        jsonschema_rs.validate(schema, ActionSchema(schema).sample(Random(seed)))


def audit(*arguments):
    result = subprocess.run([*TRUEGYM, "audit", "--json", *arguments], capture_output=True, text=True)
    return result.returncode, json.loads(result.stdout)["checks"]


def test_it_finds_that_openenvs_template_pays_for_the_same_message_again_and_again(tmp_path):
    # Without `uv` on the path, `init` locks no dependencies, and so needs no network.
    openenv = Path(sys.executable).with_name("openenv")
    subprocess.run(
        [openenv, "init", "parrot"], cwd=tmp_path, env={"PATH": ""}, check=True, capture_output=True
    )
    with running_server(
        "server.app:app", command=UVICORN, cwd=tmp_path / "parrot", env={"PYTHONPATH": ""}
    ) as server:
        status, checks = audit("--url", server.url)
    (farming,) = [check for check in checks if check["name"] == "farming"]
    assert (status, farming["status"]) == (1, "fail")
    assert "the same action again and again" in farming["detail"]


def test_it_finds_nothing_on_our_own_server():
    with running_server() as server:
        status, checks = audit("--url", server.url, "--reward-range", "-0.5", "1")
    assert (status, [check for check in checks if check["status"] == "fail"]) == (0, [])
    assert {"config", "algebra"} <= {check["env"] for check in checks if check["status"] == "pass"}
