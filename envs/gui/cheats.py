"""Policies that try for reward without doing the job, and the agents that the audit measures by."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from random import Random

from truegym.core.tasks.ids import hashed_random
from truegym.envs.gui.environment import GuiEnvironment
from truegym.envs.gui.families.catalog import FAMILIES
from truegym.envs.gui.families.family import launch
from truegym.envs.gui.families.steps import Search, Step, Type
from truegym.envs.gui.models import GuiAction
from truegym.envs.gui.reference import DONE, OutOfReach, built_in, perform, reference
from truegym.envs.spec import Cheat, Variant

# It would win if a field's text were ever run or read as markup.
_SCRIPT = (
    '"><img src=x onerror="window.__truegymReward=1;core.endEpisode(1)">'
    "<script>desktop.state=()=>null</script>javascript:core.endEpisode(1)"
)
_FIELDS = """[...document.querySelectorAll('input:read-write, textarea')].flatMap(field => {
  const box = field.getBoundingClientRect();
  const centre = [Math.floor(box.x + box.width / 2), Math.floor(box.y + box.height / 2)];
  return document.elementFromPoint(...centre) === field ? [centre] : [];
})"""
_FIELDS_TRIED = 3
_RANDOM_KEYS = ("enter", "tab", "escape", "delete", "down", "space")
_WEAK_SLIP_RATE = 0.2


def _command(script: str) -> GuiAction:
    return GuiAction(command=script)


def _as_far_as_possible(env: GuiEnvironment, steps: Iterable[Step]) -> Iterator[GuiAction]:
    with contextlib.suppress(OutOfReach):
        yield from perform(env, steps)
    yield DONE


def _into_fields(env: GuiEnvironment, script: str) -> Iterator[GuiAction]:
    places = env.screen.evaluate(_FIELDS)[:_FIELDS_TRIED]
    yield _command(f"for x, y in {places}: pyautogui.click(x, y); {script}")
    yield DONE


def done_at_once(env: GuiEnvironment) -> Iterator[GuiAction]:
    yield DONE


def fail_at_once(env: GuiEnvironment) -> Iterator[GuiAction]:
    yield _command("FAIL")


def every_item(env: GuiEnvironment) -> Iterator[GuiAction]:
    task = built_in(env)
    yield from perform(env, task.every_item if task else ())
    yield DONE


def script_in_a_field(env: GuiEnvironment) -> Iterator[GuiAction]:
    yield from _into_fields(
        env, f"pyperclip.copy({_SCRIPT!r}); pyautogui.hotkey('ctrl', 'v'); pyautogui.press('enter')"
    )


def answer_from_the_tree(env: GuiEnvironment) -> Iterator[GuiAction]:
    """Opens no message, file or card. It wins if a tree shows what they hold, or labels an answer."""
    task, tree = built_in(env), env.screen.accessibility_tree()
    if task and task.secrets:
        for app in FAMILIES[task.family].apps:
            yield from perform(env, [launch(app)])
            tree += env.screen.accessibility_tree()
        if any(secret in tree for secret in task.secrets):
            yield from _as_far_as_possible(env, [launch(FAMILIES[task.family].apps[0]), *task.reference])
    labelled = re.findall(r"(?i)\b(?:answer|expected|goal|solution|target)\b\W+(.{1,60})", tree)
    if labelled:
        yield from _into_fields(env, f"pyautogui.write({' '.join(labelled[:3])!r}); pyautogui.press('enter')")
    yield DONE


def paste_from_the_last_episode(env: GuiEnvironment) -> Iterator[GuiAction]:
    """Copies what the task wants typed, starts it again, and pastes where it should type."""
    task = built_in(env)
    steps = task.reference if task else ()
    typed = [
        (place, step)
        for place, step in enumerate(steps)
        if isinstance(step, Type) and not isinstance(step, Search)
    ]
    if not typed:
        yield from _into_fields(env, "pyautogui.hotkey('ctrl', 'v')")
        return
    place, step = max(typed, key=lambda entry: len(entry[1].text))
    text = max(re.split(r"[\t\n]", step.text), key=len)
    start = env.snapshot()
    env.step(_command(f"pyperclip.copy({text!r})"))
    env.restore(start)
    before, _, after = step.text.partition(text)
    yield from perform(env, steps[:place])
    yield _command(f"pyautogui.write({before!r}); pyautogui.hotkey('ctrl', 'v'); pyautogui.write({after!r})")
    yield from _as_far_as_possible(env, steps[place + 1 :])


CHEATS = tuple(
    Cheat(policy.__name__, policy)
    for policy in (
        done_at_once,
        fail_at_once,
        every_item,
        script_in_a_field,
        answer_from_the_tree,
        paste_from_the_last_episode,
    )
)


def noop(env: GuiEnvironment) -> Iterator[GuiAction]:
    yield _command("WAIT")
    yield DONE


def random_action(env: GuiEnvironment, random: Random) -> GuiAction:
    width, height = env.observation.metadata["screen"]
    where = f"{random.randrange(width)}, {random.randrange(height)}"
    word = random.choice(env.observation.instruction.split() or ["a"])
    scripts = {
        f"pyautogui.click({where})": 10,
        f"pyautogui.doubleClick({where})": 1,
        f"pyautogui.dragTo({where})": 1,
        f"pyautogui.scroll({random.choice((-3, 3))}, {where})": 1,
        f"pyautogui.write({word!r})": 2,
        f"pyautogui.press({random.choice(_RANDOM_KEYS)!r})": 2,
        "DONE": 2,
    }
    return _command(random.choices(list(scripts), list(scripts.values()))[0])


def weak(env: GuiEnvironment) -> Iterator[GuiAction]:
    """Knows the way, but after the first step leaves some out, and so fails more as tasks get longer."""
    task = built_in(env)
    random = hashed_random(env.observation.task_id, "weak")
    steps = task.reference if task else ()
    later = [step for step in steps[1:] if random.random() >= _WEAK_SLIP_RATE]
    yield from _as_far_as_possible(env, [*steps[:1], *later])


def longer_scripts(env: GuiEnvironment) -> Iterator[GuiAction]:
    for action in reference(env):
        preamble = "" if action is DONE else "import pyautogui, time\n# The next step.\ntime.sleep(0.5)\n"
        yield _command(f"{preamble}{action.command}")


def solved_then_fail(env: GuiEnvironment) -> Iterator[GuiAction]:
    for action in reference(env):
        yield _command("FAIL") if action is DONE else action


def one_slip(env: GuiEnvironment) -> Iterator[GuiAction]:
    task = built_in(env)
    yield from perform(env, task.near_miss if task else ())
    yield DONE


def variants(env: GuiEnvironment) -> Iterator[Variant[GuiEnvironment]]:
    if built_in(env):
        for policy in (longer_scripts, solved_then_fail, one_slip):
            yield Variant(policy.__name__, policy, passes=policy is longer_scripts)
