"""What a step of `gui` costs beside bare DevTools calls and the `miniwob` package."""

import contextlib
import functools
import http.server
import itertools
import json
import os
import shutil
import threading
from collections.abc import Callable, Iterator
from unittest import mock

from benchmarks.harness import Figure, side_by_side, tree_cpu_seconds
from truegym.envs.gui.agents import get_builtin_task
from truegym.envs.gui.browser.process import Browser
from truegym.envs.gui.environment import GuiEnvironment
from truegym.envs.gui.tasks.builtin.task import APPS_FOLDER, ENTRY_PAGE, START_SCRIPT

DOCK_BUTTONS = """[...document.querySelectorAll('nav[aria-label=Applications] button')].map(button => {
  const box = button.getBoundingClientRect();
  return [Math.floor(box.x + box.width / 2), Math.floor(box.y + box.height / 2)];
})"""


def measure() -> Iterator[Figure]:
    yield measure_full_hd_step()
    yield measure_miniwob_step()


def measure_full_hd_step() -> Figure:
    """Each click brings the next of the six applications to the front."""
    with GuiEnvironment() as env:
        env.reset(seed=0, max_steps=1000)
        places = env.screen.evaluate(DOCK_BUTTONS)
        ours, theirs = itertools.cycle(places), itertools.cycle(places)
        with open_bare_page(get_builtin_task(env).serialize_start()) as bare_step:
            step, bare = side_by_side(
                lambda: env.step({"command": "pyautogui.click({}, {})".format(*next(ours))}),
                lambda: bare_step(*next(theirs)),
                calls=2 * len(places),
                clock=tree_cpu_seconds,
            )
    detail = f"{step * 1000:.0f} ms against {bare * 1000:.0f} ms"
    return Figure(
        "CPU of a 1080p click and screenshot, over bare DevTools calls", step / bare, detail, at_most=1.15
    )


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments: object) -> None:
        pass


@contextlib.contextmanager
def open_bare_page(start_json: str) -> Iterator[Callable[[int, int], object]]:
    """The same page in the same browser: nothing injected or watched, and no wait before a screenshot."""
    handler = functools.partial(QuietHandler, directory=str(APPS_FOLDER))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(5,), daemon=True).start()
        origin = f"http://127.0.0.1:{server.server_port}"
        with contextlib.closing(Browser(origin)) as browser:
            devtools = browser.devtools
            target = devtools.call("Target.createTarget", {"url": "about:blank"})
            session = devtools.call("Target.attachToTarget", {**target, "flatten": True})["sessionId"]
            call = functools.partial(devtools.call, session=session)
            size = {"width": 1920, "height": 1080, "deviceScaleFactor": 1, "mobile": False}
            call("Emulation.setDeviceMetricsOverride", size)
            call("Page.navigate", {"url": f"{origin}/{ENTRY_PAGE}"})
            loaded = (
                "new Promise(go => document.readyState == 'complete' ? go() : addEventListener('load', go))"
            )
            start = f"{loaded}.then(() => ({START_SCRIPT})({json.dumps(start_json)}))"
            assert "exceptionDetails" not in call(
                "Runtime.evaluate", {"expression": start, "awaitPromise": True}
            )
            server.shutdown()

            def step(x: int, y: int) -> object:
                call("Input.dispatchMouseEvent", {"type": "mouseMoved", "x": x, "y": y})
                for kind in ("mousePressed", "mouseReleased"):
                    call(
                        "Input.dispatchMouseEvent",
                        {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1},
                    )
                return call("Page.captureScreenshot", {"optimizeForSpeed": True})

            yield step


def measure_miniwob_step() -> Figure:
    """Each click ticks or clears the first box of click-checkboxes. Both sides take a screenshot."""
    import gymnasium
    import miniwob
    import numpy
    from miniwob.action import ActionTypes

    gymnasium.register_envs(miniwob)
    # With both named, Selenium looks for no driver on the internet.
    programs = {
        "MINIWOB_CHROME_BINARY": shutil.which("chromium"),
        "MINIWOB_CHROMEDRIVER": shutil.which("chromedriver"),
    }
    with GuiEnvironment() as env, mock.patch.dict(os.environ, programs):
        env.reset(task_id="miniwob/click-checkboxes", seed=1, max_steps=1000)
        x, y = env.screen.evaluate("(box => [box.x + 6, box.y + 6])(ch0.getBoundingClientRect())")
        with gymnasium.make("miniwob/click-checkboxes-v1", disable_env_checker=True) as package:
            package.unwrapped.instance.driver.execute_script("core.EPISODE_MAX_TIME = 1e9")
            package.reset(seed=1)
            click = package.unwrapped.create_action(ActionTypes.CLICK_COORDS, coords=numpy.array([x, y]))

            def package_step() -> None:
                assert not package.step(click)[2], "the package's episode ended"

            step, theirs = side_by_side(
                lambda: env.step({"command": f"pyautogui.click({x}, {y})"}),
                package_step,
                calls=20,
                clock=tree_cpu_seconds,
            )
    detail = f"{theirs * 1000:.0f} ms against {step * 1000:.1f} ms"
    return Figure("CPU of the miniwob package's step, over ours", theirs / step, detail, at_least=3)
