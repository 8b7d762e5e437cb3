"""The checks report each sort of mistake at its path, and nothing that the real tools accept."""

import csv
from pathlib import Path
from random import Random

import pytest
import yaml

from benchmarks.config_tools import actionlint, docker_compose
from tests.support import need_program, shared_data
from truegym.core.errors import Refusal
from truegym.envs.config.kinds.registry import KINDS, detect_kind
from truegym.envs.config.tasks.builtin.generator import render_file
from truegym.envs.config.yaml_text import editing, reshaping
from truegym.envs.config.yaml_text.paths import parse_path, show, walk

DATA = Path(__file__).parent / "data"
MISTAKES = yaml.safe_load((DATA / "mistakes.yaml").read_text())
CASES = [(kind, case) for kind, listed in MISTAKES.items() for case in listed["cases"]]
REPORTS = list(csv.DictReader((DATA / "cases/INDEX.tsv").read_text().splitlines(), delimiter="\t"))
TOOLS = {"compose": ("docker-compose", docker_compose), "workflow": ("actionlint", actionlint)}


def spelt_out(path):
    return path.replace("BOX", "POD.containers.0").replace("POD", "0.spec.template.spec")


def changed(kind, case):
    document = KINDS[kind].read(MISTAKES[kind]["base"])
    for written, raw in case["set"].items():
        path = parse_path(spelt_out(written), document.data)
        if raw is None:
            document = editing.delete(document, path)
        else:
            document = reshaping.rewrite(editing.set_value(document, path, "placeholder"), path, raw)
    assert not document.problem
    return document


def reported(text):
    kind = detect_kind(text)
    document = kind.read(text)
    assert not document.problem
    return [show(finding.path, document.data) for finding in kind.find_errors(document)]


@pytest.mark.parametrize(("kind", "case"), CASES, ids=[f"{kind} {case['set']}" for kind, case in CASES])
def test_a_mistake_is_reported_at_its_path_and_a_valid_variant_is_not(kind, case):
    assert reported(changed(kind, case).text) == ([spelt_out(case["error"])] if "error" in case else [])


@pytest.mark.parametrize("report", REPORTS, ids=lambda report: report["name"])
def test_each_reported_bug_is_found_and_its_fix_is_clean(report):
    broken, fixed = ((DATA / f"cases/{report['name']}.{end}.yaml").read_text() for end in ("broken", "fixed"))
    path = report["path"].replace("[", ".").replace("]", "")
    assert detect_kind(broken).name == report["kind"]
    assert reported(broken) == ([path] if report["broken_is_a_fault"] == "yes" else [])
    assert reported(fixed) == []


def test_the_only_error_in_the_public_files_is_an_api_version_that_is_no_longer_served():
    found = {file.name: reported(file.read_text()) for file in shared_data("config/public").rglob("*.yaml")}
    assert len(found) > 15
    assert {name: paths for name, paths in found.items() if paths} == {
        "cockroachdb-cockroachdb-statefulset.yaml": ["2.apiVersion"]
    }


@pytest.mark.parametrize("kind", KINDS.values(), ids=list(KINDS))
def test_generated_files_are_clean_and_recognised(kind):
    for seed in range(120):
        text, _ = render_file(kind, "train", seed % 4, Random(seed))
        assert (detect_kind(text), reported(text)) == (kind, []), text


@pytest.mark.parametrize("kind", TOOLS)
def test_the_real_tool_accepts_the_generated_files_and_the_valid_variants(kind):
    program, tool = TOOLS[kind]
    need_program(program)
    texts = [render_file(KINDS[kind], "train", seed % 4, Random(seed))[0] for seed in range(16)]
    texts += [changed(kind, case).text for case in MISTAKES[kind]["cases"] if "error" not in case]
    assert [complaint for text in texts if (complaint := tool(text))] == []


@pytest.mark.parametrize("kind", TOOLS)
def test_the_real_tool_refuses_the_mistakes_but_for_those_that_show_only_at_run_time(kind):
    program, tool = TOOLS[kind]
    need_program(program)
    cases = [case for case in MISTAKES[kind]["cases"] if "error" in case]
    unseen = [case["set"] for case in cases if not tool(changed(kind, case).text)]
    assert unseen == [case["set"] for case in cases if case.get("at_run_time")]


@pytest.mark.parametrize("kind", TOOLS)
def test_on_public_files_the_checks_report_nothing_where_the_real_tool_does_not(kind):
    program, tool = TOOLS[kind]
    need_program(program)
    texts = [file.read_text() for file in shared_data(f"config/public/{kind}").glob("*.yaml")]
    accepted = [text for text in texts if not tool(text)]
    assert accepted
    assert [reported(text) for text in accepted] == [[]] * len(accepted)


@pytest.mark.parametrize("kind", KINDS.values(), ids=list(KINDS))
def test_no_value_of_the_wrong_shape_anywhere_makes_a_check_raise(kind):
    rng = Random(0)
    odd = [None, True, -1, 1e300, "", "${{", "9" * 5000, "²", [], {}, [None], [[1]], [{}], {"0": {"1": []}}]
    noticed = 0
    for seed in range(12):
        document = kind.read(render_file(kind, "train", 3, Random(seed))[0])
        for path, _ in rng.choices(list(walk(document.data))[1:], k=25):
            try:
                spoilt = editing.set_value(document, path, rng.choice(odd))
            except Refusal:
                continue
            noticed += bool(kind.find_errors(spoilt))
    assert noticed > 100
