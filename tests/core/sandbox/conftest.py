import ast
import os
import textwrap
from contextlib import closing
from pathlib import Path

import pytest

from truegym.core.sandbox import Limits, Worker

WORKERS = str(Path(__file__).with_name("workers"))
SNIPPETS = "snippets:handle"


@pytest.fixture(autouse=True)
def full_level_and_importable_worker(monkeypatch):
    monkeypatch.syspath_prepend(WORKERS)
    monkeypatch.setenv("PYTHONPATH", WORKERS, prepend=os.pathsep)
    monkeypatch.delenv("TRUEGYM_SANDBOX", raising=False)


@pytest.fixture(scope="session")
def worker():
    with closing(Worker(SNIPPETS)) as worker:
        yield worker


@pytest.fixture
def python(worker):
    """Run a snippet under these limits, and return the `Result`."""
    return lambda code, **limits: worker.call(textwrap.dedent(code).encode(), Limits(**limits))


@pytest.fixture
def value(python):
    """Run a snippet that must succeed, and return its `result`."""

    def evaluate(code, **limits):
        result = python(code, **limits)
        assert result.ok, result
        return ast.literal_eval(result.stdout.decode())

    return evaluate
