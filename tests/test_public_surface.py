"""A program written against a release keeps working in every later one."""

import runpy

import pytest

from tests.support import need_module
from tests.surface import PINNED, surface
from truegym.audit import check_env


@pytest.fixture(scope="module")
def today():
    need_module("gymnasium")
    return surface()


def test_nothing_released_is_gone_or_changed(today):
    assert sorted(set(PINNED.read_text().splitlines()) - today) == []


def test_everything_public_is_pinned(today):
    unpinned = sorted(today - set(PINNED.read_text().splitlines()))
    assert unpinned == [], "if these are meant to be public for good, run `python -m tests.surface`"


def test_an_environment_written_for_the_first_release_still_works():
    spec = runpy.run_path(str(PINNED.with_name("sorting_v1.py")))["SPEC"]
    report = check_env(spec, n=4, checks=["reference", "cheats", "replay", "splits"])
    assert {check.status for check in report.checks} == {"pass"}
