"""Every MiniWoB++ task, reset twice with one seed: does it start, and start the same?"""

from collections.abc import Iterator

from benchmarks.harness import Figure
from truegym.envs.gui.environment import GuiEnvironment
from truegym.envs.gui.miniwob_tasks import pages


def measure() -> Iterator[Figure]:
    silent, changing = [], []
    with GuiEnvironment() as env:
        for name in pages():
            first, second = (env.reset(task_id=f"miniwob/{name}", seed=1) for _ in range(2))
            if first.done or not first.instruction or env.step({"command": "WAIT"}).success:
                silent.append(name)
            if (first.instruction, first.screenshot_b64) != (second.instruction, second.screenshot_b64):
                changing.append(name)
    total = f"of {len(pages())}"
    yield Figure("MiniWoB++ tasks that do not start", len(silent), " ".join([total, *silent]), at_most=0)
    yield Figure(
        "MiniWoB++ tasks whose instruction or pixels differ for one seed",
        len(changing),
        " ".join([total, *changing]),
        at_most=0,
    )
