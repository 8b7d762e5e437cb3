"""Every MiniWoB++ task, twice with one seed: does it start, start the same, and pay nothing for waiting?"""

from collections.abc import Iterator

from benchmarks.harness import Figure
from truegym.envs.gui.environment import GuiEnvironment
from truegym.envs.gui.tasks.miniwob import list_pages


def measure() -> Iterator[Figure]:
    silent, changing, paying = [], [], []
    with GuiEnvironment() as env:
        for name in list_pages():
            env.forget()  # So that a new tab is compared with one that was used.
            first = env.reset(task_id=f"miniwob/{name}", seed=1)
            if first.done or not first.instruction:
                silent.append(name)
            if env.step({"command": "time.sleep(15)"}).success or env.evaluate():
                paying.append(name)
            env.step({"command": "pyautogui.click(40, 90); pyautogui.write('a'); pyautogui.scroll(-1)"})
            second = env.reset(task_id=first.task_id)
            if (first.instruction, first.screenshot_b64) != (second.instruction, second.screenshot_b64):
                changing.append(name)
    total = f"of {len(list_pages())}"
    yield Figure("MiniWoB++ tasks that do not start", len(silent), " ".join([total, *silent]), at_most=0)
    yield Figure("MiniWoB++ tasks that pay for waiting", len(paying), " ".join([total, *paying]), at_most=0)
    yield Figure(
        "MiniWoB++ tasks whose instruction or pixels differ for one seed",
        len(changing),
        " ".join([total, *changing]),
        at_most=0,
    )
