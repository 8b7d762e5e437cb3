"""The manual's examples run, and its links lead somewhere."""

import re
import subprocess
import sys

import pytest

from tests.support import ROOT, available, running_server
from truegym.envs import registry

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(r"^```python\n(.*?)^```$", re.M | re.S)
DEFAULT_URL = re.compile(r"http://(127\.0\.0\.1|localhost):8000")
HEADINGS = "Description,Actions,Observations,Start,Rewards,End,Arguments,Your own tasks,Limits,An episode"


def name(page):
    return str(page.relative_to(ROOT))


@pytest.fixture(scope="module")
def server():
    with running_server() as server:
        yield server


def with_marks(page):
    return pytest.param(page, marks=[pytest.mark.compiler] if page.stem in ("rust", "crates") else [])


@pytest.mark.parametrize(
    "page", [with_marks(one) for one in PAGES if EXAMPLE.search(one.read_text())], ids=name
)
@pytest.mark.slow
def test_the_examples_on_a_page_run_in_order(page, request, tmp_path):
    code = "\n".join(EXAMPLE.findall(page.read_text()))
    for env in registry.list_names():
        if re.search(rf'["/]{env}["/]', code):
            available(env)
    if DEFAULT_URL.search(code):
        code = DEFAULT_URL.sub(request.getfixturevalue("server").url, code)
    (tmp_path / "example.py").write_text(code)
    result = subprocess.run([sys.executable, "example.py"], capture_output=True, text=True, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    for promised in re.findall(r"print\(.*\)  # prints: (.*)", code):
        assert promised in result.stdout.splitlines()


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_files_that_exist(page):
    targets = re.findall(r"\]\((?!https?:|#)([\w./-]+\.\w+)[^)]*\)", page.read_text())
    assert not [target for target in targets if not (page.parent / target).exists()]


@pytest.mark.parametrize("env", registry.list_built_in())
def test_every_environments_page_has_the_same_headings(env):
    text = re.sub(r"```.*?```", "", (ROOT / "docs" / "envs" / f"{env}.md").read_text(), flags=re.S)
    assert re.findall(r"^## (.*)", text, re.M) == HEADINGS.split(",")
