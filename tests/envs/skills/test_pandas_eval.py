"""Outside evidence of fair grading: PandasEval's questions, posed as a user's own.

A question fits if it takes plain frames and gives a value. A solution counts if PandasEval's own test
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
    """The frames of each call that the test makes, by name, with code that makes the same call."""
    names, calls, entry = {}, [], problem["entry_point"]
    exec(source + problem["test"], names)

    def record_call(*arguments):
        calls.append(copy.deepcopy(arguments))
        return names[entry](*arguments)

    names["check"](record_call)
    for call in calls:
        frames, arguments = {}, []
        for argument in call:
            name = f"df{len(frames) + 1}" if frames else "df"
            if isinstance(argument, pd.Series):
                frames[name], name = argument.to_frame("s"), f"{name}.s"
            elif isinstance(argument, pd.DataFrame):
                frames[name] = argument
            else:
                name = repr(argument)
            arguments.append(name)
        yield frames, f"{source}\n{entry}({', '.join(arguments)})"


def as_script(problem, source):
    """The frames that the script builds, by name, with code that makes what is tested of them."""
    exec(f"{source}{problem['test']}\ncheck()", {})
    body, frames = ast.parse(source).body, {}
    for at, line in enumerate(body):
        if "= pd.DataFrame(" in ast.unparse(line):
            names, name = {}, f"table{len(frames) + 1}" if frames else "df"
            exec(ast.unparse(ast.parse(source).body[: at + 1]), names)
            frames[name], line.value = names[line.targets[0].id], ast.Name(name)
    tested = problem["test"].split("assert ")[1].replace(".", " ").split()[0]
    yield frames, f"{ast.unparse(body)}\n{tested}"


def to_data(frames):
    def to_table(frame):
        if frame.index.equals(pd.RangeIndex(len(frame))):
            return frame.to_dict("records")
        index = [name or "" for name in frame.index.names]
        return {"data": frame.reset_index(names=index).to_dict("records"), "index": index}

    tables = {name: to_table(frame) for name, frame in frames.items()}
    return tables["df"] if len(tables) == 1 and isinstance(tables["df"], list) else tables


def find_accepted_solutions(problem):
    """For each solution that its own test accepts, its (frames, code) pairs."""
    adapt = as_script if problem["entry_point"] == "none" else as_function
    for solution in problem["canonical_solution"]:
        try:
            with warnings.catch_warnings(action="ignore"):
                pairs = list(adapt(problem, problem["prompt"] + solution))
        except Exception:
            continue
        if pairs := [
            (frames, code) for frames, code in pairs if frames and all(map(is_plain, frames.values()))
        ]:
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
            frames, solution = pairs[at]
            question = {
                "description": problem["prompt"],
                "data": to_data(frames),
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
    assert fitting >= 41
