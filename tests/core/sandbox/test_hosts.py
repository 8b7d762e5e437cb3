"""On old kernels and under gVisor, `reduced` keeps a filter, and episodes score as they do elsewhere."""

import json
import os
import subprocess
import sys

import pytest

from tests.simulated_hosts import HOSTS, on_host
from tests.support import TRUEGYM, available
from truegym.core.sandbox import procfs

PROBES = """
import json
from truegym.core import sandbox
through = [probe.name for probe in sandbox.run_probes() if not probe.blocked]
print(json.dumps([[gap.layer for gap in sandbox.list_gaps()], through]))
"""
NEED_LANDLOCK = [
    "read another run's file",
    "list another run's folder",
    "read truegym's own files",
    "create a file outside",
    "append to a file outside",
    "delete a file outside",
    "link to a file outside",
    "read another process's environment",
]
EPISODES = """
import json, sys
from truegym.server.lean_openenv import defer_heavy_imports
defer_heavy_imports()
from truegym.envs import registry
from truegym.envs.spec import play
spec, (task, actions) = registry.load(sys.argv[1]), json.loads(sys.argv[2])
with spec.make() as env:
    for action in actions:
        env.reset(task=task)
        print(json.dumps(env.step(action).render()))
    env.reset(seed=0, difficulty="easy")
    print(json.dumps(play(env, spec.reference)[-1][1].score))
"""
ADD = "fn add(a: i32, b: i32) -> i32"
TASKS = {
    "rust": {
        "description": "Add two numbers.",
        "header_section": ADD,
        "tests": [{"test_assertion": "assert_eq!(add(1, 2), 3)"}],
    },
    "skills": {
        "questions": [{"description": "Total x.", "data": [{"x": 1}, {"x": 2}], "solution": "df.x.sum()"}]
    },
}
# Code that goes wrong, and what its observation must say.
FAILURES = {
    "rust": {
        'std::net::UdpSocket::bind("127.0.0.1:0").unwrap(); a + b': "panicked",
        "std::thread::spawn(std::process::abort).join().unwrap()": "crashed: Aborted",
        "std::hint::black_box(vec![0u8; 1 << 36]); a + b": "the memory limit",
    },
    "skills": {
        "import socket; socket.socket()": "Operation not permitted",
        "np.zeros(2**40)": "MemoryError",
    },
}


def run_on(host, level, *command):
    variables = {**os.environ, "TRUEGYM_SANDBOX": level, "COLUMNS": "500"}
    prefix = on_host(host) if host else []
    return subprocess.run([*prefix, *command], env=variables, capture_output=True, text=True)


@pytest.mark.parametrize("host", [*HOSTS, "runsc"])
def test_only_what_needs_landlock_gets_through(host):
    result = run_on(host, "reduced", sys.executable, "-c", PROBES)
    assert result.returncode == 0 and "Traceback" not in result.stderr, result.stderr
    missing, through = json.loads(result.stdout)
    if host == "listener-taken":
        assert (missing, through) == (["seccomp notification"], [])
    else:
        assert missing == ["Landlock", "seccomp notification"]
        assert through and set(through) <= set(NEED_LANDLOCK)


@pytest.mark.parametrize("env", [pytest.param("rust", marks=pytest.mark.compiler), "skills"])
@pytest.mark.parametrize("host", ["linux-5.4", "gvisor", "runsc"])
def test_the_reference_solves_an_episode_and_bad_code_is_told_why_it_failed(host, env):
    available(env)
    actions = [
        {"code": f"{ADD} {{ {code} }}"} if env == "rust" else {"action_type": "inspect", "content": code}
        for code in FAILURES[env]
    ]
    result = run_on(host, "reduced", sys.executable, "-c", EPISODES, env, json.dumps([TASKS[env], actions]))
    assert result.returncode == 0 and "Traceback" not in result.stderr, result.stderr
    *observations, score = map(json.loads, result.stdout.splitlines())
    for observation, reason in zip(observations, FAILURES[env].values(), strict=True):
        assert reason in observation
    assert score == 1


@pytest.mark.compiler
@pytest.mark.parametrize("host", ["linux-5.4", "gvisor", "runsc"])
def test_the_reference_solves_an_episode_of_crates(host):
    available("crates")
    result = run_on(host, "reduced", sys.executable, "-c", EPISODES, "crates", json.dumps([None, []]))
    assert result.returncode == 0 and "Traceback" not in result.stderr, result.stderr
    assert json.loads(result.stdout) == 1


def test_doctor_gives_the_remedy_and_then_says_what_is_lost():
    refused = run_on("linux-5.4", "full", *TRUEGYM, "doctor", "skills")
    assert refused.returncode == 1
    assert "Linux 5.5 or later" in refused.stdout and "TRUEGYM_SANDBOX=reduced" in refused.stdout
    reduced = run_on("linux-5.4", "reduced", *TRUEGYM, "doctor", "skills")
    assert reduced.returncode == 0, reduced.stdout
    assert "including the answers" in reduced.stdout and "only by sampling" in reduced.stdout


def test_memory_is_read_from_the_mappings_where_the_status_has_no_total(tmp_path):
    (tmp_path / "status").write_text("Name:\tpython\nVmSize:\t22676 kB\nVmRSS:\t15084 kB\n")
    (tmp_path / "smaps").write_text("Rss:  900 kB\nAnonymous:  8 kB\nRss:  4096 kB\nAnonymous:  4096 kB\n")
    assert procfs.read_private_bytes(str(tmp_path)) == 4104 * 1024
