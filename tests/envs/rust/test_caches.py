"""What tasks and submissions keep in memory, and the work that simultaneous resets share."""

import gc
import sys
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import measure_allocated
from truegym.core.tasks.cache import CachedFunction
from truegym.envs.rust.build import compiler
from truegym.envs.rust.grading import problem
from truegym.envs.rust.spec import SPEC
from truegym.envs.rust.tasks.source import TASKS


def make_task(offset, tests):
    """Only the expected values decide `T`, so the fallback problem is built too."""
    lines = [f"assert_eq!(add({n}, {offset}), Some({n + offset}u64));" for n in range(tests)]
    return {
        "description": "Add two numbers.",
        "header_section": f"const N: u32 = {offset};\nfn add<T: From<u32>>(a: u32, b: u32) -> Option<T> {{",
        "tests": [{"test_assertion": line} for line in lines],
    }


@pytest.fixture
def caches():
    """Every cache of the environment, emptied."""
    modules = [module for name, module in sys.modules.items() if name.startswith("truegym.envs.rust.")]
    found = {one for module in modules for one in vars(module).values() if isinstance(one, CachedFunction)}
    for cache in (found := {TASKS.cache, *found}):
        cache.clear()
    return found


def test_the_caches_count_all_that_a_users_task_and_its_submissions_keep(env, caches):
    def play(offset, tests):
        env.reset(task=make_task(offset, tests))
        assert 0 < env.step({"code": f"Some((a + b).min({tests // 2}).into())"}).score < 0.5
        assert env.step({"code": "Some((a + b).into())"}).success
        env.forget()

    play(1, tests=10)  # What is loaded on first use is not the task's.
    for cache in caches:
        cache.clear()
    tracemalloc.start()
    try:
        before = measure_allocated()
        play(2, tests=200)
        kept = measure_allocated() - before
    finally:
        tracemalloc.stop()
    counted = sum(cache.used_bytes for cache in caches)
    assert kept <= counted < 1.5 * kept
    assert TASKS.cache.used_bytes < 250_000


def test_a_problem_is_freed_when_it_leaves_the_cache_of_tasks(env, submit):
    assert 0 < submit("if a < 0 { 0 } else { a + b }").score < 1
    reference = weakref.ref(env.world.problem)
    env.forget()
    TASKS.cache.clear()
    gc.collect()
    assert reference() is None


@pytest.mark.parametrize("kind", ["task", "own course", "course"])
def test_eight_resets_at_once_compile_and_run_no_more_than_one(env, adding, caches, monkeypatch, kind):
    task = adding | {"solution": "a + b"}
    arguments = {"task": {"task": task}, "own course": {"course": [task]}, "course": {"start_index": 0}}[kind]
    calls, compile_, run = [], compiler.run_compiler, problem.run_cases
    monkeypatch.setattr(compiler, "run_compiler", lambda *given: calls.append("compile") or compile_(*given))
    monkeypatch.setattr(problem, "run_cases", lambda *given: calls.append("run") or run(*given))
    env.reset(**arguments)
    alone, calls[:] = sorted(calls), []
    for cache in caches:
        cache.clear()
    sessions = [SPEC.make() for _ in range(8)]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda session: session.reset(**arguments), sessions))
    assert sorted(calls) == alone != []
    assert len({session.world.problem for session in sessions}) == 1
