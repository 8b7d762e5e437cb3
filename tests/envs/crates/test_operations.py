"""The one tool: viewing, searching, editing, testing and submitting."""

import pytest

from truegym.core import sandbox
from truegym.envs.crates import agents, workspace
from truegym.envs.crates.build.libtest import Outcome
from truegym.envs.crates.build.suite import SuiteRun
from truegym.envs.crates.grading.feedback import describe_run
from truegym.envs.spec import play

TASK = "crates/demo/easy/0/repair"


@pytest.fixture
def act(env):
    env.reset(task_id=TASK, max_steps=200)
    return lambda operation, **fields: env.step({"operation": operation, **fields})


def test_resetting_viewing_searching_and_editing_start_no_process(env, monkeypatch):
    for start in ("subprocess.Popen", "os.fork", "truegym.core.sandbox.run"):
        monkeypatch.setattr(start, lambda *_, **__: pytest.fail("a process was started"))
    for form in ("repair", "implement", "migrate"):
        env.reset(split="test", index=321, family=form, difficulty=9)
        actions = [{"operation": "view", "path": "src/lib.rs"}, {"operation": "search", "pattern": "fn "}]
        actions.append({"operation": "edit", "path": "src/new.rs", "new": "fn new() {}"})
        assert [env.step(action).error for action in actions] == [None] * 3


def test_view_numbers_the_lines_and_says_where_a_long_file_goes_on(act):
    act("edit", path="src/long.rs", new="".join(f"// {number}\n" for number in range(1, 1001)))
    assert act("view", path="./src/long.rs").output.startswith(
        "src/long.rs, lines 1 to 400 of 1000:\n   1| // 1\n"
    )
    assert act("view", path="src/long.rs", line=1000).output.endswith("of 1000:\n1000| // 1000")
    assert "src/long.rs (1000 lines)" in act("view", path="src/").output
    assert "only 1000 lines" in act("view", path="src/long.rs", line=1001).error


def test_search_takes_plain_text_and_bounds_its_answer(act):
    act("edit", path="src/new.rs", new="fn a() {}\n    // (x+)+$\n")
    assert act("search", pattern="(x+)+$").output == "src/new.rs:2: // (x+)+$"
    assert act("search", pattern="(x+)+$", path="tests").output.startswith("No line")
    assert len(act("search", pattern="e").output.splitlines()) == workspace.MAX_MATCHES + 1


def test_a_line_chooses_among_several_occurrences(act, env):
    act("edit", path="src/new.rs", new="a\nb\na\na a\n")
    assert "on lines 1, 3, 4" in act("edit", path="src/new.rs", old="a", new="c").error
    for line in (2, 4, 99):
        assert "exactly once" in act("edit", path="src/new.rs", old="a", new="c", line=line).error
    assert act("edit", path="src/new.rs", old="a", new="c", line=3).changed_files == ["src/new.rs"]
    assert env.world.files["src/new.rs"] == "a\nb\nc\na a\n"


@pytest.mark.parametrize(
    ("action", "said"),
    [
        ({"operation": "view", "path": "src/lb.rs"}, "did you mean src/lib.rs"),
        ({"operation": "view", "path": "../../etc/passwd"}, "no file or folder"),
        ({"operation": "search"}, "needs a `pattern`"),
        ({"operation": "edit", "path": "src/lib.rs", "old": "mod"}, "needs `new`"),
        ({"operation": "edit", "path": "src/lib.rs", "old": "nonesuch", "new": ""}, "does not occur"),
        ({"operation": "edit", "path": "src/none.rs", "old": "a", "new": ""}, "no file or folder"),
        ({"operation": "edit", "path": "src/lib.rs", "line": 1, "new": "use a;"}, "`line` needs `old`"),
        ({"operation": "edit", "path": "Cargo.toml", "new": ""}, "read-only"),
        ({"operation": "edit", "path": "build.rs", "new": ""}, "library's folder"),
        ({"operation": "edit", "path": "src/../../x.rs", "new": ""}, "plain name"),
        ({"operation": "edit", "path": "target/x.rs", "new": ""}, "plain name"),
        ({"operation": "edit", "path": "src/lib.rs/x.rs", "new": ""}, "plain name"),
    ],
)
def test_a_wrong_action_is_explained_and_changes_nothing(act, action, said):
    seen = act(**action)
    assert said in seen.error
    assert (seen.changed_files, seen.done) == ([], False)


def test_the_crate_can_grow_only_so_far(act):
    errors = [act("edit", path=f"src/f{number}.rs", new=" " * 60_000).error for number in range(5)]
    assert errors[:4] == [None] * 4 and "may grow by at most" in errors[4]
    errors = [act("edit", path=f"src/g{number}.rs", new="").error for number in range(47)]
    assert errors[45] is None and "at most 50 files" in errors[46]


def test_few_test_files_can_be_added_since_each_may_be_a_program(act):
    errors = [act("edit", path=f"tests/t{number}.rs", new="").error for number in range(5)]
    assert errors[:4] == [None] * 4 and "at most 4 files to `tests/`" in errors[4]


def test_writing_a_whole_file_says_what_it_replaced(act):
    assert act("edit", path="src/new.rs", new="a\nb\nc\n").output == "Wrote src/new.rs, which has 3 lines."
    assert "2 lines in place of the 3" in act("edit", path="src/new.rs", old="", new="a\nb\n").output


def test_feedback_is_short_whatever_names_the_code_prints_and_says_when_a_pattern_hides_all():
    run = SuiteRun(outcomes={f"{number}{'x' * 100_000}": Outcome("failed") for number in range(80)})
    assert len(describe_run(run, "")) < 20_000
    assert "No failing test has the `pattern`" in describe_run(run, "y")


def test_the_report_shows_in_the_tests_and_the_score_waits_for_the_submission(act, env):
    report = env.observation.description
    assert "Observed: " in report and "Expected: " in report
    (failure,) = [line for line in act("test").output.splitlines() if line.startswith("FAILED ")]
    assert f"`{failure.removeprefix('FAILED ')}`" in report
    *edits, submit = agents.reference(env)
    assert [env.step(edit).score for edit in edits] == [0] * len(edits)
    seen = act("test")
    assert "FAILED" not in seen.output and (seen.score, seen.done) == (0, False)
    assert env.step(submit).reward == 1


def test_the_last_step_submits(env):
    env.reset(task_id=TASK, max_steps=1)
    ((action, seen),) = play(env, agents.reference)
    assert (action.operation, seen.success) == ("edit", True)


def test_an_agents_own_test_runs_shows_its_output_and_is_not_graded(act, env):
    act("edit", path="tests/mine.rs", new='#[test]\nfn look() { println!("seen {}", 6 * 7); panic!() }')
    output = act("test", pattern="look").output
    assert "FAILED mine::look\nseen 42" in output and output.count("FAILED") == 1
    edits = [action for action in agents.reference(env) if action.path != "tests/mine.rs"]
    assert [env.step(action) for action in edits][-1].success


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("loop {}", "CPU time limit"),
        ("std::process::exit(0)", "ended the test program"),
        ("f()", "its stack"),
    ],
)
def test_a_test_that_takes_its_program_down_is_named(act, body, said):
    act("edit", path="tests/mine.rs", new=f"#[test]\nfn f() {{ {body} }}")
    assert said in act("test").output.partition("FAILED mine::f\n")[2]


def test_errors_name_the_crates_own_files_and_no_folder_of_the_machine(act):
    act("edit", path="src/lib.rs", old="mod diff;", new="mod diff;\nfn f() -> u8 { vec![1].push() }")
    output = act("test").output
    with sandbox.Scratch() as scratch:
        assert "--> src/lib.rs:" in output and str(scratch.path.parent) not in output


def test_later_turns_of_a_conversation_hold_only_the_result(act, env):
    first = env.observation
    seen = act("search", pattern="mod diff")
    assert first.description in seen.render()
    assert seen.render_changes(first) == f"{seen.output}\n\nSteps left: 199"
