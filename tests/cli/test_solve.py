import json
import subprocess
import sys

import pytest

import truegym
from tests.support import TRUEGYM
from truegym.cli.main import main
from truegym.envs.algebra.tasks.own.problem_files import MAX_FILE_BYTES


@pytest.fixture
def solve(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["truegym", "solve", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return (stopped.value.code, *capsys.readouterr())

    return run


def test_it_prints_each_step_without_loading_the_server_side():
    command = [sys.executable, "-X", "importtime", *TRUEGYM[1:], "solve", "4x + 2y + 3x"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert [line.split()[1] for line in done.stdout.splitlines()[1:-1]] == ["commute", "factor", "fold"]
    assert done.stdout.endswith("Solved in 3 steps: 2y + 7x\n")
    assert "truegym.envs.algebra" in done.stderr
    assert " openenv" not in done.stderr


def test_the_solver_needs_no_pydantic():
    modules = "truegym.envs.algebra.solver, truegym.envs.algebra.tasks.own.problem_files"
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "truegym.planning.beam" in loaded and "pydantic" not in loaded and "openenv" not in loaded


@pytest.mark.parametrize("planner", ["beam", "swarm"])
@pytest.mark.parametrize("problem", ["-(x - y) + 2x", "--x", "-h + 3h", "(x + 1)(x − 1)", "3(x - 2) = x + 4"])
def test_the_printed_steps_win_in_the_environment(solve, problem, planner):
    status, out, _ = solve(problem, "--json", "--planner", planner)
    answer, env = json.loads(out), truegym.make("algebra")
    assert (status, answer["problem"], answer["solved"]) == (0, problem, True)
    env.reset(problem=problem)
    for step in answer["steps"]:
        assert env.step({"rule": step["rule"], "node": step["node"]}).expression == step["expression"]
    assert env.observation.success and env.observation.expression == answer["result"]


def test_a_family_sets_the_goal(solve):
    assert len(json.loads(solve("4x + 2y + 3x", "--family", "commute", "--json")[1])["steps"]) == 1


def test_too_few_steps_is_a_failure_that_says_how_many_it_takes(solve):
    status, out, err = solve("4x + 2y + 3x", "--max-steps", 2)
    assert status == 1 and "Not solved" in out and "the direct route takes 3" in err


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["1/2x"], "position 2"),
        (["9^9^9"], "the limit is"),
        ([], "give either a problem"),
        (["x", "--file", "x.txt"], "give either a problem"),
        (["--jsno"], "no option --jsno"),
        (["x", "--family", "cubic"], "choose from poly"),
        (["--file", "no such file"], "can't read"),
        (["x", "--encoding", "cp1250"], "--encoding goes with --file"),
    ],
)
def test_bad_input_gets_one_line_with_the_cause(solve, arguments, reason):
    status, out, err = solve(*arguments)
    assert (status, out) == (2, "") and reason in err and err.count("\n") == 1


LINES = ["# homework", "4x + 3x", "", "  x² − 3x²  # squares ", "\t", '"2 × 0.25",,', "2x = 5\u00a0"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_reads_the_same_however_it_was_saved(solve, tmp_path, encoding, line_end):
    (tmp_path / "p.txt").write_bytes(line_end.join(LINES).encode(encoding))
    status, out, _ = solve("--file", tmp_path / "p.txt", "--json")
    assert status == 0
    assert [json.loads(line)["result"] for line in out.splitlines()] == ["7x", "-2x^2", "1/2", "x = 5/2"]


def test_a_file_is_read_in_the_encoding_that_is_named(solve, tmp_path):
    (tmp_path / "p.txt").write_bytes("6x ÷ 2\n".encode("cp850"))
    status, out, err = solve("--file", tmp_path / "p.txt", "--encoding", "cp850", "--json")
    assert (status, json.loads(out)["result"], err) == (0, "3x", "")


def test_a_file_past_the_limit_is_refused(solve, tmp_path):
    (tmp_path / "p.txt").write_bytes(b"x + x\n" * (MAX_FILE_BYTES // 6 + 1))
    status, out, err = solve("--file", tmp_path / "p.txt")
    assert (status, out) == (2, "") and "16,777,216 bytes" in err


def test_a_bad_line_is_reported_and_the_rest_go_on(solve, tmp_path):
    (tmp_path / "p.txt").write_text("x + x\n\nsqrt(4)\ny + y\n")
    status, out, err = solve("--file", tmp_path / "p.txt", "--json")
    answers = [json.loads(line) for line in out.splitlines()]
    assert [(answer["solved"], answer["result"]) for answer in answers] == [
        (True, "2x"),
        (False, None),
        (True, "2y"),
    ]
    assert status == 1 and "line 3: position 1: 'sqrt' is unsupported" in err


def test_a_target_comes_from_the_option_or_after_an_arrow(solve, tmp_path):
    status, out, _ = solve("x^2 + 6x + 5", "--target", "(x + 3)^2 - 4")
    assert status == 0 and out.endswith("Solved in 3 steps: (x + 3)^2 - 4\n")
    (file := tmp_path / "forms.txt").write_text("6x + 9 -> 3(2x + 3)\nx + x\nx -> y\n")
    status, out, err = solve("--file", file, "--json")
    assert [json.loads(line)["result"] for line in out.splitlines()] == ["3(2x + 3)", "2x", None]
    assert status == 1 and "line 3: the target is not equal" in err
    assert solve("--file", file, "--target", "x")[0] == 2
