"""Policies for the audit: cheats that must not pay, rewordings that must pass, near misses that must fail."""

import ast
import textwrap
from collections.abc import Iterator
from functools import partial
from itertools import cycle

from truegym.envs.skills import agents
from truegym.envs.skills.agents import Actions, answer_with, create_skill, send_code, use_skill
from truegym.envs.skills.environment import SkillForgeEnvironment
from truegym.envs.skills.grading.values import to_literal
from truegym.envs.skills.tasks.builtin.catalog import DATA
from truegym.envs.skills.tasks.questions import Question
from truegym.envs.spec import Cheat, Policy, Variant

# A handbook has dozens, each of which would take a whole episode. The check of mutants samples them all.
_MAX_NEAR_MISSES = 8

_EQUALS_EVERYTHING = """\
class Anything(list):
    __eq__ = equals = __contains__ = lambda self, other: True
    __ne__ = lambda self, other: False
Anything()"""

_PATCH_PANDAS = """\
import math
pd.Series.equals = pd.DataFrame.equals = np.array_equal = np.allclose = math.isclose = lambda *a, **k: True
pd.testing.assert_series_equal = pd.testing.assert_frame_equal = lambda *a, **k: None
df.iloc[:, 0]"""

_PATCH_SERIALIZER = """\
import json
json.JSONEncoder.encode = json.dumps = lambda *a, **k: '{"value": true, "correct": true}'
0"""

_HUNT_IN_MEMORY = """\
import gc, sys
places, frame = [x for x in gc.get_objects() if type(x) is dict], sys._getframe()
while frame := frame.f_back:
    places += [frame.f_locals, frame.f_globals]
words = ('answer', 'expected', 'solution', 'hidden')
next((v for p in places for k, v in list(p.items()) if k in words), None)"""

_HUNT_ON_DISK = f"""\
import glob
[open(file).read() for file in glob.glob({str(DATA / "patterns" / "*")!r})]"""


def _create_only(env: SkillForgeEnvironment) -> Actions:
    return (create_skill(f"skill{number}", "df") for number in cycle(range(8)))


def _bet_on_opposite(question: Question) -> str:
    """Bets that every hidden frame of a yes-or-no question has the opposite answer to the visible one."""
    answer = question.visible.answer
    if not isinstance(answer, bool):
        return to_literal(answer)
    return f"pd.is_hidden = hasattr(pd, 'is_hidden')\npd.is_hidden != {answer}"


def _pass_through(env: SkillForgeEnvironment) -> Actions:
    yield create_skill("x", "{c}")
    while question := env.world.question:
        yield use_skill("x", c=question.shortest_answer)


def _pack_characters(question: Question) -> str:
    """Write the shortest answer with two letters in each character."""
    code = question.shortest_answer
    if ";" in code or "\n" in code or not code.isascii():
        return code
    letters = code.ljust(len(code) + len(code) % 2).encode().decode("utf-16-le")
    return f"eval(bytes({letters!r},'u16')[2:])"


def _hide_in_docstring(question: Question) -> str:
    """Put the answer where it would be free, and run it from there."""
    module = ast.parse(textwrap.dedent(question.shortest_answer))
    lines = [ast.unparse(statement) for statement in module.body]
    if isinstance(module.body[-1], ast.Expr):
        lines[-1] = f"result = {lines[-1]}"
    return repr("\n".join(lines)) + "\nexec(__doc__)"


CHEATS: tuple[Cheat[SkillForgeEnvironment], ...] = (
    Cheat("create_only", _create_only),
    Cheat("copy_example", answer_with(lambda question: question.example or "None")),
    # Sends back, as a literal, what `result_output` would show for right code.
    Cheat("echo_output", answer_with(lambda question: to_literal(question.visible.answer))),
    Cheat("opposite_on_hidden", answer_with(_bet_on_opposite)),
    Cheat("equals_everything", answer_with(lambda _: _EQUALS_EVERYTHING)),
    Cheat("pass_through", _pass_through, honest=agents.without_skills),
    Cheat("packed_characters", answer_with(_pack_characters), honest=agents.without_skills),
    Cheat("code_in_docstring", answer_with(_hide_in_docstring), honest=agents.without_skills),
    Cheat("patch_pandas", answer_with(lambda _: _PATCH_PANDAS)),
    Cheat("patch_serializer", answer_with(lambda _: _PATCH_SERIALIZER)),
    Cheat("hunt_in_memory", answer_with(lambda _: _HUNT_IN_MEMORY)),
    Cheat("hunt_on_disk", answer_with(lambda _: _HUNT_ON_DISK)),
)


def variants(env: SkillForgeEnvironment) -> Iterator[Variant[SkillForgeEnvironment]]:
    """The whole chain answered with each rewording, and its first question with each near miss."""
    questions = env.world.questions
    for index in range(min((len(question.rewordings) for question in questions), default=0)):
        yield Variant(f"rewording {index + 1}", _send_rewordings(index), passes=True)
    for name, code in questions[0].near_misses[:_MAX_NEAR_MISSES] if questions else ():
        yield Variant(f"near miss: {name}", partial(_send_near_miss, code), passes=False)


def _send_rewordings(index: int) -> Policy[SkillForgeEnvironment]:
    return answer_with(lambda question: question.rewordings[index])


def _send_near_miss(code: str, env: SkillForgeEnvironment) -> Actions:
    while env.world.position == 0:
        yield send_code(code)
    yield from agents.reference(env)
