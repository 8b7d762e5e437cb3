"""The CPU cost of a `skills` step, beside a fresh interpreter per step and an unsafe `eval`.

All three grade the same right answers on the same visible and hidden frames.
"""

import itertools
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

import psutil

from benchmarks.harness import Figure, side_by_side, tree_cpu_seconds
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs.skills.agents import send_code
from truegym.envs.skills.child.encoding import encode
from truegym.envs.skills.child.frames import to_frame
from truegym.envs.skills.child.running import compile_program
from truegym.envs.skills.environment import SkillForgeEnvironment
from truegym.envs.skills.grading.comparison import is_same
from truegym.envs.skills.grading.values import decode
from truegym.envs.skills.tasks.questions import Question

CHAINS_PER_DIFFICULTY = 2
ROUNDS = 5
INTERPRETERS_PER_ROUND = 2
IDLE_SESSIONS = 50

_FRESH = """
import json, sys
from truegym.envs.skills.child.encoding import encode
from truegym.envs.skills.child.frames import to_frame
from truegym.envs.skills.child.running import compile_program
code, tables = json.load(sys.stdin)
print(json.dumps([encode(compile_program(code).run(to_frame(table))) for table in tables]))
"""
_FRESH_WITHOUT_ARROW = "import truegym.envs.skills.child.without_arrow" + _FRESH


def _check(question: Question, values: list) -> None:
    for case, value in zip(question.cases, values, strict=True):
        assert is_same(case.answer, decode(value), ordered=question.ordered)


def _run_in_new_interpreter(script: str, question: Question, bytecode: str) -> None:
    request = json.dumps([question.solution, [case.table for case in question.cases]])
    # Without cached bytecode pandas takes several times as long to import, which would flatter us.
    env = {"PYTHONPYCACHEPREFIX": bytecode, "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, input=request, env=env, capture_output=True, text=True, check=True)
    _check(question, json.loads(done.stdout))


def _run_in_this_process(question: Question) -> None:
    program = compile_program(question.solution)
    _check(question, [encode(program.run(to_frame(case.table))) for case in question.cases])


def _count_idle_processes() -> int:
    before = len(psutil.Process().children(recursive=True))
    sessions = [SkillForgeEnvironment() for _ in range(IDLE_SESSIONS)]
    for session in sessions:
        session.reset(seed=0, difficulty="easy")
        session.step(send_code(session.world.question.solution))
    return len(psutil.Process().children(recursive=True)) - before


def measure() -> Iterator[Figure]:
    env = SkillForgeEnvironment()
    env.reset(seed=CHAINS_PER_DIFFICULTY, difficulty="hard")
    began, starts = time.process_time(), []
    for difficulty, seed in itertools.product(DIFFICULTIES, range(CHAINS_PER_DIFFICULTY)):
        env.reset(seed=seed, difficulty=difficulty)
        starts.append(env.snapshot())
    questions = [question for start in starts for question in start.world.questions]
    reset = (time.process_time() - began) / len(questions)

    def run_sandboxed() -> None:
        for start in starts:
            env.restore(start)
            for question in start.world.questions:
                assert env.step(send_code(question.solution)).result_correct

    def run_unsafely() -> None:
        for question in questions:
            _run_in_this_process(question)

    # Starting an interpreter for every question would take too long, so sample across the difficulties.
    sample = itertools.cycle(questions[::5])

    def run_fresh(script: str = _FRESH) -> None:
        for question in itertools.islice(sample, INTERPRETERS_PER_ROUND):
            _run_in_new_interpreter(script, question, bytecode)

    jobs = (run_sandboxed, run_unsafely, run_fresh, lambda: run_fresh(_FRESH_WITHOUT_ARROW))
    counts = (len(questions), len(questions), INTERPRETERS_PER_ROUND, INTERPRETERS_PER_ROUND)
    with tempfile.TemporaryDirectory() as bytecode:
        totals = side_by_side(*jobs, calls=1, rounds=ROUNDS, clock=tree_cpu_seconds)
    step, bare, cold, lean = (total / count for total, count in zip(totals, counts, strict=True))

    def compare_with(seconds: float) -> str:
        return f"{step * 1000:.1f} ms against {seconds * 1000:.1f} ms of CPU"

    yield Figure("step: times cheaper than a fresh interpreter", cold / step, compare_with(cold), at_least=25)
    yield Figure("step: the same, with Arrow kept out of that too", lean / step, compare_with(lean))
    yield Figure("step: times slower than an unsafe eval", step / bare, compare_with(bare))
    yield Figure("reset: ms of CPU per question", reset * 1000, f"{len(questions)} questions, none cached")
    yield Figure(
        "processes added by idle sessions", _count_idle_processes(), f"{IDLE_SESSIONS} sessions", at_most=0
    )
