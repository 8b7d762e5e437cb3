"""Outside evidence of fair grading: PandasEval's questions, posed as a user's own.

A question fits if it takes one plain frame and gives a value. A solution counts if PandasEval's own test
accepts it on this version of pandas.
"""

import ast
import copy
import json
import warnings

import pandas as pd
import pytest

import truegym
from tests.support import shared_data
from truegym.envs.skills.agents import send_code
from truegym.envs.skills.tasks.own.hidden import has_constant_answer

pytestmark = pytest.mark.slow

PROBLEMS = [
    json.loads(line) for line in shared_data("skills/pandas-eval.jsonl").read_text("utf-8").splitlines()
]


def as_function(problem, source):
    """Each frame that the test passes to the function, with code that makes the same call on `df`."""
    names, calls, entry = {}, [], problem["entry_point"]
    exec(source + problem["test"], names)

    def record_call(*arguments):
        calls.append(copy.deepcopy(arguments))
        return names[entry](*arguments)

    names["check"](record_call)
    for first, *rest in calls:
        if not any(isinstance(argument, pd.DataFrame | pd.Series) for argument in rest):
            if isinstance(first, pd.Series):
                yield first.to_frame("s"), f"{source}\n{entry}(df.s, *{rest!r})"
            else:
                yield first, f"{source}\n{entry}(df, *{rest!r})"


def as_script(problem, source):
    """The one frame that the script builds, with code that starts from `df` and gives what is tested."""
    exec(f"{source}{problem['test']}\ncheck()", {})
    body = ast.parse(source).body
    made = [at for at, line in enumerate(body) if "= pd.DataFrame(" in ast.unparse(line)]
    if len(made) == 1:
        names, assignment = {}, body[made[0]]
        exec(ast.unparse(body[: made[0] + 1]), names)
        assignment.value = ast.Name("df")
        tested = problem["test"].split("assert ")[1].replace(".", " ").split()[0]
        yield names[assignment.targets[0].id], f"{ast.unparse(body)}\n{tested}"


def find_accepted_solutions(problem):
    """For each solution that its own test accepts, its (frame, code) pairs."""
    adapt = as_script if problem["entry_point"] == "none" else as_function
    for solution in problem["canonical_solution"]:
        try:
            with warnings.catch_warnings(action="ignore"):
                pairs = list(adapt(problem, problem["prompt"] + solution))
        except Exception:
            continue
        if pairs := [(frame, code) for frame, code in pairs if is_plain(frame)]:
            yield pairs


def is_plain(frame):
    return isinstance(frame, pd.DataFrame) and len(frame) and all(isinstance(name, str) for name in frame)


def test_every_solution_that_pandas_eval_accepts_is_accepted_and_its_literal_is_not():
    env, fitting, graded, wrong = truegym.make("skills"), 0, 0, []
    for problem in PROBLEMS:
        solutions = list(find_accepted_solutions(problem))
        fitting += bool(solutions)
        # Each solution in turn is the user's, on a frame of the test's; all of them must then pass.
        for number, pairs in enumerate(solutions):
            at = number % len(pairs)
            frame, solution = pairs[at]
            question = {
                "description": problem["prompt"],
                "data": frame.to_dict("records"),
                "solution": solution,
            }
            env.reset(task={"questions": [question]})
            start, constant = env.snapshot(), has_constant_answer(env.world.question)
            for other in solutions:
                env.restore(start)
                seen = env.step(send_code(other[at][1]))
                graded += 1
                if not seen.success:
                    wrong.append((problem["task_id"], "refused", seen.result_output))
            env.restore(start)
            if not constant and env.step(send_code(seen.result_output)).success:
                wrong.append((problem["task_id"], "a literal passed"))
    print(f"{fitting} of {len(PROBLEMS)} questions fit; {graded} solutions graded")
    assert wrong == []
    assert fitting >= 30
