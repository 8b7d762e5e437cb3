"""The sandbox fails closed where a layer is missing, unless the user accepts less."""

import os
import subprocess
import sys

import pytest

from truegym.core import sandbox
from truegym.core.errors import BadInput

# The test's own seccomp filter makes one call fail as it would on a kernel without the feature.
SERVER = """
import ctypes, struct, sys
from truegym.core import sandbox
from truegym.core.errors import Fault
from truegym.core.sandbox import kernel

seccomp = kernel.read_native_calls()["seccomp"].number
number, reply = {
    "Landlock": (444, 0x50000 | 38), "seccomp": (seccomp, 0x50000 | 38), "enforcement": (446, 0x50000)
}[sys.argv[1]]
steps = [(0x20, 0, 0, 0), (0x15, 0, 1, number), (6, 0, 0, reply), (6, 0, 0, 0x7FFF0000)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
kernel.forbid_new_privileges()
kernel.syscall(seccomp, 1, 0, struct.pack("HP", len(steps), ctypes.addressof(code)))

print(sandbox.unavailable())
try:
    print(sandbox.run(["/bin/echo", "ran"]).stdout.decode().strip())
    print([probe.name for probe in sandbox.run_probes() if not probe.blocked])
except Fault:
    print("refused")
"""


def run_without(layer, level):
    env = {**os.environ, "TRUEGYM_SANDBOX": level}
    return subprocess.run(
        [sys.executable, "-c", SERVER, layer], env=env, capture_output=True, text=True, check=True
    )


def test_this_machine_passes_the_self_test():
    assert (sandbox.level(), sandbox.unavailable()) == ("full", None)


@pytest.mark.parametrize("layer", ["Landlock", "seccomp"])
def test_without_a_layer_nothing_runs_and_the_error_says_what_to_do(layer):
    reason, outcome = run_without(layer, "").stdout.splitlines()
    assert layer in reason and "TRUEGYM_SANDBOX=reduced" in reason
    assert outcome == "refused"


def test_a_layer_that_only_claims_to_work_fails_the_self_test():
    reason, outcome = run_without("enforcement", "").stdout.splitlines()
    assert "still reads and writes" in reason
    assert outcome == "refused"


@pytest.mark.parametrize(
    ("layer", "open_now", "still_blocked"),
    [("Landlock", "read another run's file", "UDP"), ("seccomp", "UDP", "read another run's file")],
)
def test_reduced_uses_the_layers_that_exist_and_says_so_in_the_log(layer, open_now, still_blocked):
    server = run_without(layer, "reduced")
    reason, outcome, escapes = server.stdout.splitlines()
    assert (reason, outcome) == ("None", "ran")
    assert open_now in escapes and still_blocked not in escapes
    assert "TRUEGYM_SANDBOX=reduced" in server.stderr


def test_a_misspelt_level_runs_nothing(monkeypatch):
    monkeypatch.setenv("TRUEGYM_SANDBOX", "of")
    assert "full, reduced or off" in sandbox.unavailable()
    with pytest.raises(BadInput):
        sandbox.run(["/bin/true"])
