"""Code that misbehaves gets a clear observation, changes nothing, and learns nothing hidden."""

import psutil
import pytest

import truegym
from truegym.envs.skills.agents import send_code
from truegym.envs.skills.child.frames import Column
from truegym.envs.skills.grading.inspection import inspect_table


@pytest.fixture
def env():
    with truegym.make("skills") as env:
        env.reset(seed=0, difficulty="easy")
        yield env


@pytest.mark.parametrize(
    ("code", "output"),
    [
        ("while True: pass", "time limit"),
        ("x = []\nwhile True: x.append(b'x' * 10**7)", "memory limit"),
        ("np.ones(10**11)", "memory limit"),
        ("raise SystemExit(3)", "exited with 3"),
        ("import os; os._exit(0)", "exited with 0"),
        ("import ctypes; ctypes.string_at(0)", "killed by signal 11"),
        ("while True: print('x' * 1000)", "the output limit"),
        ("list(range(10**6))", "the output limit"),
        ("list(range(10**4))", "…"),
        ("input()", "EOFError"),
        ("def f(): f()\nf()", "RecursionError"),
        ("x = []; x.append(x); x", "RecursionError"),
        ("x = 1\ndf['nope']", "KeyError: 'nope' (line 2)"),
        ("df[", "SyntaxError"),
        ("\0", "null bytes"),
        ("", "gives no answer"),
        ("df.sum", "type method can't be an answer"),
        ("raise ValueError('\\ud800' * 5000)", "ValueError: \\ud800"),
        ("df.drop(df.index, inplace=True); df['id'] = 0; len(df)", "0"),
        ("pd.DataFrame.__getattr__ = pd.DataFrame.__getitem__ = None; 7", "7"),
        ("import json; json.JSONEncoder.encode = lambda *a: '[' * 10**5; 0", "can't be read"),
        ("import json; json.JSONEncoder.encode = lambda *a: '{\"value\": [1]}'; 0", "can't be read"),
    ],
)
def test_bad_code_gets_a_clear_observation_and_the_next_step_is_unharmed(env, code, output):
    seen = env.step(send_code(code))
    assert output in seen.result_output and not seen.result_correct
    assert len(seen.result_output) <= 2000 and "truegym" not in seen.result_output
    assert seen.model_dump_json()
    assert env.step(send_code(env.world.question.solution)).result_correct


def test_changing_df_is_allowed_since_each_frame_is_its_own(env):
    code = env.world.question.solution
    assert env.step(send_code(f"assert 'new' not in df\ndf['new'] = 1\n{code}")).result_correct


def test_the_visible_value_sent_back_as_a_literal_fails(env):
    start = env.snapshot()
    output = env.step(send_code(env.world.question.solution)).result_output
    env.restore(start)
    seen = env.step(send_code(output))
    assert not seen.result_correct and "not for hidden ones" in seen.feedback


def test_only_the_visible_frame_is_in_memory_while_the_output_is_made(env):
    ids = [case.table[0].cells for case in env.world.question.cases]
    # Negated, so that the hunt does not find its own source.
    wanted = [[-cell for cell in cells] for cells in ids]
    hunt = f"""
import gc, sys
found, frame = gc.get_objects(), sys._getframe()
while frame := frame.f_back:
    found += frame.f_locals.values()
text = repr([x for x in found if type(x) is bytes or type(x) is list and x and type(x[0]) is int])
[','.join(str(-cell) for cell in cells) in text.replace(' ', '') for cells in {wanted}]"""
    assert env.step(send_code(hunt)).result_output == str([True] + [False] * (len(wanted) - 1))


@pytest.mark.parametrize(
    "on_hidden",
    [
        "raise ValueError(df.to_csv())",
        "print(df)\n    exit(len(df))",
        "np.ones(10**11)",
        "open('x', 'w').write('1')\n    1/0",
    ],
)
def test_whatever_code_does_on_a_hidden_frame_looks_the_same(env, on_hidden):
    question, start = env.world.question, env.snapshot()

    def observed(statement):
        env.restore(start)
        code = f"if list(df.id) != {question.visible.table[0].cells}:\n    {statement}\n{question.solution}"
        return env.step(send_code(code)).model_dump(exclude={"total_tokens"})

    expected = observed("df = df[:0]")
    assert "not for hidden ones" in expected["feedback"]
    assert observed(on_hidden) == expected
    assert env.step(send_code("import os; os.listdir()")).result_output == "[]"


def test_the_process_that_is_forked_holds_no_question_and_cannot_read_one(env):
    modules = env.step(
        send_code("import sys; [m for m in sys.modules if 'skills.' in m and '.child' not in m]")
    )
    assert modules.result_output == "[]"
    patterns = f"{truegym.__path__[0]}/envs/skills/tasks/builtin/data/patterns/ranking.yaml"
    assert "PermissionError" in env.step(send_code(f"open({patterns!r}).read()")).result_output


def test_an_idle_session_holds_no_process(env):
    env.step(send_code("0"))
    before = psutil.Process().children(recursive=True)
    others = [truegym.make("skills") for _ in range(5)]
    for other in others:
        other.reset(seed=0, difficulty="easy")
        other.step(send_code("0"))
    assert len(psutil.Process().children(recursive=True)) <= len(before)


def test_inspecting_prints_every_column_and_explains_an_exit():
    table = tuple(Column(f"column_{number}", "int", [number]) for number in range(30))
    assert "column_15" in inspect_table("print(df)", table)
    assert inspect_table("raise SystemExit", table) == "The code exited with 0 before giving an answer."
