import pytest

from tests.support import available


@pytest.fixture
def env():
    with available("rust").make() as env:
        yield env


@pytest.fixture
def adding():
    """A user's own task, with one example and four hidden tests."""
    sums = [(1, 2), (20, 22), (-7, 3), (31337, 0), (5, 4)]
    return {
        "description": "Add two numbers.",
        "header_section": "pub fn add(a: i32, b: i32) -> i32 {\n    todo!()\n}",
        "tests": [
            {"name": f"t{n}", "test_assertion": f"assert_eq!(add({a}, {b}), {a + b})", "example": n == 0}
            for n, (a, b) in enumerate(sums)
        ],
    }


@pytest.fixture
def submit(env, adding):
    """Sends code as the first attempt at that task."""

    def submit(code, rubric="default", **changes):
        env.reset(task=adding | changes, rubric=rubric)
        return env.step({"code": code})

    return submit
