"""`truegym mint crates`, and the task files that it writes."""

import json
import signal
import subprocess
import time
from functools import partial
from pathlib import Path
from random import Random

import pytest

import truegym
from tests.support import TRUEGYM, missing
from truegym import BadInput
from truegym.core import sandbox
from truegym.core.tasks.minting import MintRequest
from truegym.envs.crates import cheats
from truegym.envs.crates.build import merging
from truegym.envs.crates.build.crate import Crate, Package, pack_files
from truegym.envs.crates.build.suite import run_suite
from truegym.envs.crates.minting import baseline, cargo, reports, surveying
from truegym.envs.crates.minting.verifying import find_flaw
from truegym.envs.crates.tasks.composing import Material, compose
from truegym.envs.crates.tasks.task import Recipe
from truegym.envs.spec import play

pytestmark = pytest.mark.compiler
WORKSPACE = Path(__file__).parent / "workspace"

DOUBLING = """
/// Returns twice the number, which must not be 7.
pub fn double(n: u32) -> u32 { assert!(n != 7); n * 2 }
#[cfg(test)]
mod tests {
    static READY: std::sync::OnceLock<()> = std::sync::OnceLock::new();
    #[test] fn a_prepares() { READY.set(()).unwrap() }
    #[test] fn b_needs_it() { READY.get().unwrap(); }
    #[test] fn one() { assert_eq!(super::double(1), 2) }
    #[test] fn three() { assert_eq!(super::double(3), 6) }
    #[test] fn four() { assert_eq!(super::double(4), 8) }
    #[test] fn calls_four() { four() }
    #[test] #[should_panic] fn seven() { super::double(7); }
}
"""


def make_crate(files, edition="2015", **fields):
    names = {"name": "lib", "library_name": "lib", "library_path": "src/lib.rs"}
    package = Package(**names, version="1.0.0", license="MIT", edition=edition, archive=pack_files(files))
    return Crate(package=package, sources=["src/lib.rs"], **fields)


@pytest.fixture(scope="module")
def doubling(spec, tmp_path_factory):
    folder = write_crate(tmp_path_factory.mktemp("crates") / "doubling", DOUBLING)
    return baseline.establish(cargo.find_members(folder)[0]).crate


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


def test_ctrl_c_keeps_the_finished_tasks_and_says_how_to_go_on(spec, tmp_path):
    out = tmp_path / "tasks.jsonl"
    command = [*TRUEGYM, "mint", "crates", WORKSPACE / "tally", "--family", "repair", "--out", out]
    # A shell starts a background job with Ctrl-C ignored, and its children inherit that.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=listen) as process:
        while process.poll() is None and not (out.exists() and out.read_bytes().endswith(b"\n")):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        said = process.communicate()[1]
    assert process.returncode == 130
    assert "the same command resumes" in said and "Traceback" not in said
    assert truegym.load_tasks("crates", out)


@pytest.mark.parametrize(
    ("old", "new", "hidden", "flaw"),
    [
        ("n * 2", "n + 2", "three", None),
        ("n * 2", "n + 1", "one", "the broken crate fails no hidden test"),
        ("n * 2", "n * 2.0", "three", "the broken crate doesn't build, or hangs"),
        ("n * 2", "n + 2", "four", "the visible tests don't build without the hidden ones"),
        ("n * 2", "n + 2", "three a_prepares", "the visible tests don't pass without the hidden ones"),
    ],
)
def test_an_unsound_task_is_dropped(doubling, old, new, hidden, flaw):
    damage = [("src/lib.rs", (start := DOUBLING.index(old)), start + len(old), new)]
    fields = {"form": "repair", "level": 1, "split": "train", "description": "", "max_steps": 9}
    assert find_flaw(Recipe(**fields, damage=damage, hidden=hidden.split(), crate=doubling)) == flaw


def test_a_task_whose_report_does_not_reproduce_is_dropped(doubling):
    at = DOUBLING.index("n * 2")
    damage = [("src/lib.rs", at + 2, at + 3, "+"), ("src/lib.rs", at + 4, at + 5, "1")]
    report = reports.write_report(doubling, doubling.files, "src::tests::one", "")
    fields = {"form": "repair", "level": 3, "split": "train", "max_steps": 9, "hidden": ["three"]}
    recipe = Recipe(**fields, description=report, damage=damage, crate=doubling)
    assert find_flaw(recipe) == "one bug hides another from the test in its report"


def test_a_test_that_demands_a_panic_is_never_hidden_from_an_implementer(doubling):
    material = Material(doubling, surveying.survey_crate(doubling, ["implement"]), "train")
    recipes = [recipe for seed in range(20) if (recipe := compose(material, "implement", 1, Random(seed)))]
    assert recipes and not any("seven" in recipe.hidden for recipe in recipes)


@pytest.mark.parametrize(
    ("expected", "said"),
    [
        ("2 * 512", "Expected: `0`"),
        ("Some(Size(0))", "Expected: `0`"),
        ("1 * Unit::Kibi", "Expected: they are equal"),
        ("Unit::Kibi.to_string()", "Expected: they are equal"),
    ],
)
def test_a_report_expects_no_value_that_the_library_may_have_computed(expected, said):
    files = {"src/lib.rs": "", "tests/a.rs": f"assert_eq!(parse(text), {expected});"}
    message = "panicked at tests/a.rs:1:1:\nassertion `left == right` failed\n  left: 1024\n right: 0"
    assert said in reports.write_report(make_crate(files), files, "a::size", message)


def test_integration_tests_mean_the_same_in_one_program(spec):
    tests = {
        "macros": "#[macro_use]\nextern crate lib;\n#[test] fn t() { assert_eq!(two!(), lib::two()) }",
        "imports": "extern crate lib;\nuse lib::two;\n#[test] fn t() { assert_eq!(two(), 2) }",
        "rooted": "mod own { pub fn f() {} }\nuse own::f;\n#[test] fn t() { f() }",
        "absolute": "fn f() {}\n#[test] fn t() { ::f() }",
        "lib": "extern crate lib;\n#[test] fn t() { lib::two(); }",
    }
    files = {f"tests/{name}.rs": code for name, code in tests.items()}
    files["src/lib.rs"] = "#[macro_export] macro_rules! two { () => { 2 } }\npub fn two() -> u8 { 2 }"
    crate = make_crate(files, test_targets={name: f"tests/{name}.rs" for name in tests})
    assert [name for name, code in tests.items() if merging.can_merge(crate, name, code)] == [
        "macros",
        "imports",
    ]
    assert run_suite(crate, files, "agent").passed == {f"{name}::t" for name in tests}


def test_a_bug_of_ours_costs_only_its_crate(spec, tmp_path, monkeypatch):
    monkeypatch.setattr(baseline, "establish", lambda member: [][0])
    paths = [write_crate(tmp_path / name, "") for name in ("first", "second", "third")]
    found = spec.mint(MintRequest(paths=paths, count=1, out=tmp_path / "tasks.jsonl"))
    assert ["truegym has a bug" in report.detail for report in found if report.is_final] == [True] * 3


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
        write_crate(tmp_path / "copy" / "plain", ""): "has the same name and version",
        tmp_path: "no Cargo.toml",
        tmp_path / "nonesuch": "no such folder",
    }
    good = write_crate(
        tmp_path / "good", DOUBLING.replace("READY.get().unwrap();", "").replace("{ four() }", "{}")
    )
    request = MintRequest(paths=[*reasons, good], count=1, out=tmp_path / "tasks.jsonl")
    *skipped, last = sorted((one for one in spec.mint(request) if one.is_final), key=lambda one: one.position)
    for report, reason in zip(skipped, reasons.values(), strict=True):
        assert reason in report.detail and not report.tasks
    assert last.tasks == 1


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
