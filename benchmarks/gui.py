"""What a step of `gui` costs beside bare DevTools calls and the `miniwob` package, and what a session holds."""

import contextlib
import functools
import http.server
import itertools
import json
import os
import shutil
import statistics
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import psutil

from benchmarks.harness import Figure, side_by_side, tree_cpu_seconds
from truegym.core.task_ids import DIFFICULTIES
from truegym.envs.gui.browser import Browser
from truegym.envs.gui.environment import GuiEnvironment
from truegym.envs.gui.families.task import APPS_FOLDER, ENTRY_PAGE, START_SCRIPT
from truegym.envs.gui.reference import built_in
from truegym.envs.gui.spec import SPEC
from truegym.envs.spec import play

SESSIONS = 16
RESETS = 500
DOCK_BUTTONS = """[...document.querySelectorAll('nav[aria-label=Applications] button')].map(button => {
  const box = button.getBoundingClientRect();
  return [Math.floor(box.x + box.width / 2), Math.floor(box.y + box.height / 2)];
})"""


def measure() -> Iterator[Figure]:
    yield full_hd_step()
    yield miniwob_step()
    yield from many_sessions()
    yield from many_resets()


def full_hd_step() -> Figure:
    """Each click brings the next of the six applications to the front."""
    with GuiEnvironment() as env:
        env.reset(seed=0, max_steps=1000)
        places = env.screen.evaluate(DOCK_BUTTONS)
        ours, theirs = itertools.cycle(places), itertools.cycle(places)
        with bare_page(built_in(env).start_json()) as bare_step:
            step, bare = side_by_side(
                lambda: env.step({"command": "pyautogui.click({}, {})".format(*next(ours))}),
                lambda: bare_step(*next(theirs)),
                calls=2 * len(places),
                clock=tree_cpu_seconds,
            )
    detail = f"{step * 1000:.0f} ms against {bare * 1000:.0f} ms"
    return Figure("CPU of a 1080p click and screenshot, over bare DevTools calls", step / bare, detail, at_most=1.15)


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments: object) -> None:
        pass


@contextlib.contextmanager
def bare_page(start_json: str) -> Iterator[Callable[[int, int], object]]:
    """The same page in the same browser, with nothing injected or watched, and no wait before a screenshot."""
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
            loaded = "new Promise(go => document.readyState == 'complete' ? go() : addEventListener('load', go))"
            start = f"{loaded}.then(() => ({START_SCRIPT})({json.dumps(start_json)}))"
            assert "exceptionDetails" not in call("Runtime.evaluate", {"expression": start, "awaitPromise": True})
            server.shutdown()

            def step(x: int, y: int) -> object:
                call("Input.dispatchMouseEvent", {"type": "mouseMoved", "x": x, "y": y})
                for kind in ("mousePressed", "mouseReleased"):
                    call("Input.dispatchMouseEvent", {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1})
                return call("Page.captureScreenshot", {"optimizeForSpeed": True})

            yield step


def miniwob_step() -> Figure:
    """Each click ticks or clears the first box of click-checkboxes. Both sides take a screenshot."""
    import gymnasium
    import miniwob
    import numpy
    from miniwob.action import ActionTypes

    gymnasium.register_envs(miniwob)
    # With both named, Selenium looks for no driver on the internet.
    programs = {"MINIWOB_CHROME_BINARY": shutil.which("chromium"), "MINIWOB_CHROMEDRIVER": shutil.which("chromedriver")}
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


def megabytes(*processes: psutil.Process) -> float:
    return sum(process.memory_full_info().pss for process in processes) / 1e6


def browsers_megabytes() -> float:
    return megabytes(*psutil.Process().children(recursive=True))


def many_sessions() -> Iterator[Figure]:
    """Every session plays the reference and then a near miss, all at once, each in a thread."""

    def wrong_scores(number: int, env: GuiEnvironment) -> int:
        arguments = {"seed": number, "difficulty": DIFFICULTIES[number % 3]}
        env.reset(**arguments)
        solved = play(env, SPEC.reference)[-1][1].score
        env.reset(**arguments)
        slip = next(variant for variant in SPEC.variants(env) if variant.name == "one_slip")
        return (solved != 1) + (play(env, slip.play)[-1][1].score != 0)

    with contextlib.ExitStack() as stack, ThreadPoolExecutor(SESSIONS) as threads:
        envs = [stack.enter_context(GuiEnvironment()) for _ in range(SESSIONS)]
        before = megabytes(psutil.Process())
        wrong = wrong_scores(0, envs[0])
        alone = browsers_megabytes()
        wrong += sum(threads.map(wrong_scores, range(SESSIONS), envs))
        each = (browsers_megabytes() + megabytes(psutil.Process()) - before) / SESSIONS
    yield Figure(f"Wrong scores with {SESSIONS} sessions at once", wrong, f"of {2 * SESSIONS + 2}", at_most=0)
    detail = f"with {SESSIONS} at 1080p; one alone, which shares Chromium's code with none, has {alone:.0f}"
    yield Figure("MB (PSS) a session", each, detail, at_most=150)


def many_resets() -> Iterator[Figure]:
    """Anonymous memory is counted, since a share of mapped files moves with whatever else runs."""

    def anonymous_megabytes() -> float:
        memories = [process.memory_info() for process in [me, *me.children(recursive=True)]]
        return sum(memory.rss - memory.shared for memory in memories) / 1e6

    me, samples = psutil.Process(), []
    with GuiEnvironment() as env:
        start = tree_cpu_seconds()
        for seed in range(RESETS):
            env.reset(seed=seed)
            with contextlib.suppress(psutil.NoSuchProcess):
                samples.append(anonymous_megabytes())
        seconds = (tree_cpu_seconds() - start) / RESETS
    early, late = statistics.median(samples[50:100]), statistics.median(samples[-50:])
    detail = f"{late:.0f} MB over the last 50 against {early:.0f} MB over resets 51 to 100"
    yield Figure(f"Memory after {RESETS} resets", late / early, detail, at_most=1.1)
    yield Figure("CPU seconds of a 1080p reset", seconds)
