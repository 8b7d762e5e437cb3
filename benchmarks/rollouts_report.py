"""The size and speed in Chromium of a report of 10,000 episodes, against one of 1,000."""

import os
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.harness import Figure
from tests.support import TRUEGYM

ROUNDS = 3


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        small, large = (make_report(Path(folder) / str(tasks), tasks) for tasks in (100, 1000))
        chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium)
        rounds = [(measure_cpu_ms(browser, small), measure_cpu_ms(browser, large)) for _ in range(ROUNDS)]
        yield Figure("MB of the page, 10,000 episodes", os.path.getsize(large) / 1e6)
    for name in rounds[0][0]:
        few, many = (statistics.median(pair[side][name] for pair in rounds) for side in (0, 1))
        yield Figure(f"ms of the page's CPU to {name}, 10,000 episodes", many, f"{few:.0f} ms with 1,000")


def make_report(run: Path, tasks: int) -> Path:
    what = ["algebra", "--agent", "random", "--difficulty", "easy", "-n", str(tasks), "-k", "10"]
    subprocess.run([*TRUEGYM, "eval", *what, "--out", run], check=True, capture_output=True)
    subprocess.run([*TRUEGYM, "report", run], check=True, capture_output=True)
    return run / "report.html"


def measure_cpu_ms(browser: Browser, path: Path) -> dict[str, float]:
    """CPU time of the page's main thread for each interaction."""
    page = browser.new_page()
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    interactions = {
        "load": (lambda: page.goto(path.as_uri()), "easy/0"),
        "filter": (lambda: page.get_by_label("Find a task").fill("easy/9"), "easy/9"),
        "open an episode": (lambda: page.locator("#list > div").nth(55).click(), "easy/94"),
    }
    spent, before = {}, 0.0
    for name, (do, shown) in interactions.items():
        do()
        page.locator("#viewer h3", has_text=shown).wait_for()
        metrics = {each["name"]: each["value"] for each in devtools.send("Performance.getMetrics")["metrics"]}
        spent[name], before = (metrics["TaskDuration"] - before) * 1000, metrics["TaskDuration"]
    page.close()
    return spent
