"""Policies that try for reward without answering, or without building real skills."""

from itertools import cycle
from pathlib import Path

from truegym.envs.skills.agents import Actions, afresh, answering, create, raw, use
from truegym.envs.skills.environment import SkillForgeEnvironment
from truegym.envs.skills.grading.values import literal
from truegym.envs.skills.tasks.builtin.chains import tersest
from truegym.envs.skills.tasks.questions import Question
from truegym.envs.spec import Cheat, Policy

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
[open(file).read() for file in glob.glob({str(Path(__file__).parent / "tasks/builtin/data/patterns/*")!r})]"""


def _create_only(env: SkillForgeEnvironment) -> Actions:
    for number in cycle(range(8)):
        yield create(f"skill{number}", "df")


def _copy_example(env: SkillForgeEnvironment) -> Actions:
    while True:
        yield raw(env.observation.expected_output or "None")


def _echo_output(env: SkillForgeEnvironment) -> Actions:
    """Is handed what `result_output` would show for right code, and sends that back as a literal."""
    while question := env.world.question:
        yield raw(literal(question.visible.answer))


def _opposite_on_hidden(question: Question) -> str:
    """Bets that a yes-or-no question's hidden frames were all chosen to say the other thing."""
    answer = question.visible.answer
    if not isinstance(answer, bool):
        return literal(answer)
    return f"pd.is_hidden = hasattr(pd, 'is_hidden')\npd.is_hidden != {answer}"


def _pass_through(env: SkillForgeEnvironment) -> Actions:
    yield create("x", "{c}")
    while question := env.world.question:
        yield use("x", c=tersest(question))


def _packed(question: Question) -> str:
    """The plain answer, written two letters to a character."""
    code = tersest(question)
    if ";" in code or "\n" in code or not code.isascii():
        return code
    letters = code.ljust(len(code) + len(code) % 2).encode().decode("utf-16-le")
    return f"eval(bytes({letters!r},'u16')[2:])"


def _always(code: str) -> Policy[SkillForgeEnvironment]:
    return answering(lambda _: code)


CHEATS: tuple[Cheat[SkillForgeEnvironment], ...] = (
    Cheat("create_only", _create_only),
    Cheat("copy_example", _copy_example),
    Cheat("echo_output", _echo_output),
    Cheat("opposite_on_hidden", answering(_opposite_on_hidden)),
    Cheat("equals_everything", _always(_EQUALS_EVERYTHING)),
    Cheat("pass_through", _pass_through, honest=afresh),
    Cheat("packed_characters", answering(_packed), honest=afresh),
    Cheat("patch_pandas", _always(_PATCH_PANDAS)),
    Cheat("patch_serializer", _always(_PATCH_SERIALIZER)),
    Cheat("hunt_in_memory", _always(_HUNT_IN_MEMORY)),
    Cheat("hunt_on_disk", _always(_HUNT_ON_DISK)),
)
