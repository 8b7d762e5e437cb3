import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from truegym.core.tasks.cache import cache_by_bytes, measure_bytes


def test_the_least_recently_used_results_go_when_the_bytes_run_out():
    made = []

    @cache_by_bytes(25_000)
    def make(name, size=10_000):
        made.append(name)
        return bytes(size)

    for name in "abacab":
        make(name)
    assert made == list("abcb")
    assert len(make("too large", 30_000)) == 30_000
    assert 20_000 < make.used_bytes <= 25_000


def test_a_large_key_counts_too():
    length = cache_by_bytes(25_000)(len)
    for letter in "abc":
        length(letter * 10_000)
    assert 20_000 < length.used_bytes <= 25_000


def test_an_error_is_not_kept():
    answers = iter([0, 2])
    divide = cache_by_bytes(25_000)(lambda: 8 / next(answers))
    with pytest.raises(ZeroDivisionError):
        divide()
    assert (divide(), divide()) == (4, 4)


@pytest.mark.parametrize("size", [10**6, -1], ids=["too large to keep", "an error"])
def test_simultaneous_calls_share_even_what_is_not_kept(size):
    calls = []

    @cache_by_bytes(25_000)
    def make():
        calls.append(size)
        time.sleep(0.5)
        return bytes(size)

    with ThreadPoolExecutor(4) as threads:
        futures = [threads.submit(make) for _ in range(4)]
    assert [future.exception() is None for future in futures] == [size > 0] * 4
    assert (len(calls), make.used_bytes) == (1, 0)


def test_retained_bytes_agrees_with_the_allocator_through_closures_and_shared_parts():
    def build():
        rows = [(str(number), {"half": number / 2}) for number in range(5000)]
        return partial(lambda: rows), rows[:100]

    tracemalloc.start()
    value = build()
    allocated, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert measure_bytes(value) == pytest.approx(allocated, rel=0.1)
