"""`truegym mint crates`, and the task files that it writes."""

import json
import subprocess
from pathlib import Path

import pytest

import truegym
from tests.support import TRUEGYM, missing
from truegym import BadInput
from truegym.core import sandbox
from truegym.core.tasks.minting import MintRequest
from truegym.envs.crates import cheats
from truegym.envs.crates.minting import baseline, cargo
from truegym.envs.spec import play

pytestmark = pytest.mark.compiler
WORKSPACE = Path(__file__).parent / "workspace"


def write_crate(folder, code, manifest=""):
    (folder / "src").mkdir(parents=True)
    (folder / "Cargo.toml").write_text(f'[package]\nname = "{folder.name}"\nversion = "0.1.0"\n{manifest}')
    (folder / "src" / "lib.rs").write_text(code)
    return folder


def test_each_member_of_a_workspace_is_minted_or_skipped_with_its_reason(minted):
    lines = dict(line.split(": ", 1) for line in minted[1].splitlines()[:-1])
    assert "skipped: it is a procedural macro" in lines["named 0.1.0"]
    assert "skipped: it has no tests" in lines["scale 0.1.0"]
    for said in (
        "6 tasks",
        "left out: truegym-absent",
        "don't build here: 1",
        "fail or take too long here: 1",
    ):
        assert said in lines["tally 1.2.0"]
    assert not [path for path in WORKSPACE.rglob("*") if path.name in ("target", "Cargo.lock")]


def test_the_file_is_versioned_names_the_licence_and_holds_the_crate_once(minted):
    first, *others = map(json.loads, minted[0].read_text().splitlines())
    assert first["crate"]["package"]["license"] == "MIT"
    assert "src::tests::the_build_script_and_the_macro_ran" in first["crate"]["tests"]
    assert {(row["format_version"], row["split"], type(row["crate"])) for row in others} == {
        (1, first["split"], str)
    }


@pytest.mark.parametrize("form", ["repair", "implement", "migrate"])
def test_the_reference_and_a_rewording_pass_and_near_misses_fail(spec, env, tasks, form):
    env.reset(task=tasks[form])
    for policy, passes in [(spec.reference, True), *((one.play, one.passes) for one in cheats.variants(env))]:
        env.reset(task=tasks[form])
        assert play(env, policy)[-1][1].score == passes


def test_dependencies_are_built_from_the_file_once(spec, env, tasks, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    run, commands = sandbox.run, []
    monkeypatch.setattr(sandbox, "run", lambda argv, **more: commands.append(argv) or run(argv, **more))
    for number in range(2):
        env.reset(task=tasks["repair"])
        env.step({"operation": "edit", "path": "tests/mine.rs", "new": f"// {number}"})
        assert "visible tests pass" in env.step({"operation": "test"}).output
    assert sum("--crate-name=scale" in argv for argv in commands) == 1


def test_a_stopped_run_goes_on_and_repeats_no_task(mint, minted, tmp_path):
    lines = minted[0].read_text().splitlines(keepends=True)
    (out := tmp_path / "tasks.jsonl").write_text("".join(lines[:2]) + lines[2][:50])
    assert "4 tasks" in mint(WORKSPACE / "tally", "-n", 4, "--out", out).stdout
    assert out.read_text().startswith("".join(lines[:2]))
    tasks = truegym.load_tasks("crates", out)
    assert len({repr((task.get("given"), task.get("damage"))) for task in tasks}) == 4
    assert "already in the file" in mint(WORKSPACE / "tally", "-n", 4, "--out", out).stdout


def test_crates_that_yield_nothing_say_why_and_the_others_go_on(spec, tmp_path):
    coins = "".join(f"#[test] fn t{n}() {{ assert!(flip()) }}\n" for n in range(30))
    flip = "use std::hash::*; fn flip() -> bool { RandomState::new().hash_one(0) % 2 == 0 }\n"
    reasons = {
        write_crate(tmp_path / "broken", "fn f() -> u8 { 1.5 }"): "doesn't build: error[E0308]",
        write_crate(tmp_path / "flaky", flip + coins): "flaky",
        write_crate(tmp_path / "long", "\n" * (baseline.MAX_SOURCE_LINES + 1)): "limit of 30,000 lines",
        write_crate(tmp_path / "large", " " * (cargo.MAX_CRATE_BYTES + 1)): "8 MiB",
        write_crate(tmp_path / "needy", "", '[dependencies]\ntruegym-absent = "1"'): "not available offline",
        write_crate(tmp_path / "garbled", "", "[[["): "Cargo says",
        write_crate(tmp_path / "plain", "#[test] fn t() {}"): "it has no more",
        tmp_path: "no Cargo.toml",
        tmp_path / "nonesuch": "no such folder",
    }
    request = MintRequest(paths=list(reasons), count=1, out=tmp_path / "tasks.jsonl")
    reports = [report for report in spec.mint(request) if report.is_final]
    for report, reason in zip(reports, reasons.values(), strict=True):
        assert reason in report.detail and not report.tasks


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"out": Path("tasks.txt")}, "must end in .jsonl"),
        ({"out": Path("none/tasks.jsonl")}, "can't write"),
        ({"out": Path("notes.jsonl")}, "not JSON"),
        ({"families": ["rewrite"]}, "no family 'rewrite'"),
        ({"difficulties": [13]}, "top level of crates is 12"),
    ],
)
def test_a_wrong_request_is_refused_and_harms_no_file(spec, tmp_path, monkeypatch, options, said):
    monkeypatch.chdir(tmp_path)
    Path("notes.jsonl").write_text("my notes")
    with pytest.raises(BadInput, match=said):
        list(spec.mint(MintRequest(**{"paths": [WORKSPACE], "count": 1, "out": Path("a.jsonl"), **options})))
    assert Path("notes.jsonl").read_text() == "my notes"


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"damage": [["src/lib.rs", 0, 10**6, ""]]}, "outside the crate"),
        ({"damage": [["../x.rs", 0, 0, ""]]}, "outside the crate"),
        ({"damage": [["src/lib.rs", 0, 0, "{"]]}, "never closed"),
        ({"crate": "0123456789ab"}, "load_tasks"),
        ({"format_version": 2}, "reads format_version 1"),
    ],
)
def test_a_damaged_task_is_refused(env, tasks, change, said):
    with pytest.raises(BadInput, match=said):
        env.reset(task={**tasks["repair"], **change})


def test_a_file_without_a_crates_first_line_says_so(minted, tmp_path):
    (tmp_path / "rest.jsonl").write_text(minted[0].read_text().partition("\n")[2])
    with pytest.raises(BadInput, match="task 1: crate: no line of this file holds"):
        truegym.load_tasks("crates", tmp_path / "rest.jsonl")


def test_eval_plays_the_split_that_is_named(minted, tmp_path):
    rows = [json.loads(line) for line in minted[0].read_text().splitlines()]
    splits = ["test", "train", "train", "test", "train", "train"]
    lines = [json.dumps({**row, "split": split}) for row, split in zip(rows, splits, strict=True)]
    (tmp_path / "tasks.jsonl").write_text("\n".join(lines))
    command = [*TRUEGYM, "eval", "crates", "--tasks", "tasks.jsonl", "--split", "test", "--out", "run"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    episodes = map(json.loads, (tmp_path / "run" / "episodes.jsonl").read_text().splitlines())
    assert [episode["success"] for episode in episodes] == [True, True]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["strsim", "lru-cache"])
def test_debians_crates_are_minted_and_played(spec, env, mint, tmp_path, name):
    folder = next(cargo.DEBIAN_REGISTRY.glob(f"{name}-*"), None) or missing(
        f"Debian's {name} is not installed"
    )
    assert mint(folder, "-n", 3, "--out", tmp_path / "tasks.jsonl").returncode == 0
    tasks = truegym.load_tasks("crates", tmp_path / "tasks.jsonl")
    assert len(tasks) == 3
    for task in tasks:
        env.reset(task=task)
        assert play(env, spec.reference)[-1][1].score == 1
