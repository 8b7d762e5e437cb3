"""The report, in a real browser."""

import base64
import io
import json
import re
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.rollouts.kit import episodes, eval_model, truegym
from tests.scripted_endpoint import calls, fails, says, scripted_endpoint
from tests.toy_env import CountEnvironment, CountObservation

MARKUP = "</script><script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\">"

expect.set_options(timeout=30_000)


@pytest.fixture
def report(browser):
    """Opens the report of some runs. The page must log no error and request no other file."""
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: request.url.endswith("report.html") or problems.append(request.url))

    def open_report(*arguments):
        truegym("report", *arguments, "--out", "report.html")
        page.goto(Path("report.html").resolve().as_uri())
        return page

    yield open_report
    page.close()
    assert [each for each in problems if not str(each).startswith("data:")] == []


def test_markup_in_a_reply_an_action_a_name_or_a_failure_stays_text(report):
    reply = says(f"{MARKUP} {json.dumps({'add': 1, 'note': MARKUP})}")
    with scripted_endpoint(says(MARKUP), reply, fails(400, MARKUP)) as endpoint:
        options = ["-n", 2, "--max-steps", 1, "--concurrency", 1, "--model", "<i>model"]
        eval_model(endpoint, *options, status=1)
    page = report("run")
    expect(page.locator("blockquote").first).to_have_text(MARKUP)
    expect(page.locator(".action")).to_contain_text(MARKUP)
    expect(page.locator("#failures")).to_contain_text("<img src=x")
    expect(page.locator("h1")).to_have_text("<i>model")
    assert page.locator("img, i").count() == 0 and page.title() != "ran"


def test_reasoning_is_folded_above_its_reply_and_stays_text(report):
    thinks_aloud = says('{"add": 1}', reasoning_content=MARKUP)
    with scripted_endpoint(says(None, reasoning="Only a thought."), thinks_aloud) as endpoint:
        eval_model(endpoint, "--max-steps", 1)
    page = report("run")
    expect(page.locator(".reasoning blockquote")).to_have_text(["Only a thought.", MARKUP])
    expect(page.locator(".reasoning blockquote").first).to_be_hidden()
    page.get_by_text("Reasoning").first.click()
    expect(page.locator(".reasoning blockquote").first).to_be_visible()


def test_a_step_of_two_calls_shows_only_its_observation(report):
    with scripted_endpoint(calls("count", {"add": 1}, {"add": 1})) as endpoint:
        eval_model(endpoint, "--max-steps", 1)
    assert "See the result" in episodes("run")[0]["messages"][-1]["content"]
    turns = report("run").locator(".turns")
    expect(turns).to_contain_text("The episode is over")
    expect(turns).not_to_contain_text("See the result")


def test_levels_are_listed_after_the_names(report):
    truegym("eval", "toy", "--difficulty", "6,expert,5", "-n", 1, "--out", "run")
    options = report("run").get_by_label("Difficulty").locator("option")
    expect(options).to_have_text(["All difficulties", "expert", "level 5", "level 6"])


def test_runs_are_compared_on_the_tasks_that_they_share(report):
    truegym("eval", "toy", "--agent", "noop", "-n", 5, "--out", "idle")
    truegym("eval", "toy", "-n", 8, "-k", 2, "--out", "best")
    row = report("idle", "best").locator("#versus tbody tr")
    expect(row).to_contain_text(re.compile(r"reference.*\+1\.00.*5 / 0 / 0.*better"))


def test_runs_with_other_settings_are_flagged_and_other_versions_are_not_paired(report, monkeypatch):
    truegym("eval", "toy", "-n", 2, "--out", "old")
    monkeypatch.setattr(CountEnvironment, "version", "2")
    truegym("eval", "toy", "-n", 2, "--max-steps", 1, "--out", "new")
    versus = report("old", "new").locator("#versus")
    expect(versus.locator(".warning")).to_contain_text(["another version of toy", "another step limit"])
    assert versus.locator("tr").count() == 0


def test_the_list_filters_and_pages_and_opens_the_episode_that_it_names(report):
    truegym("eval", "toy", "--agent", "random", "-n", 250, "--out", "run")
    page = report("run")
    expect(page.get_by_role("status")).to_have_text("1–100 of 250")
    assert page.locator("#list > div").count() == 100
    page.get_by_role("button", name="Next").click()
    page.locator("#list > div").nth(23).click()
    page.keyboard.press("ArrowDown")
    expect(page.locator("#viewer h3")).to_contain_text("toy/test/normal/124")
    expect(page.locator(".turns pre").first).to_have_text(episodes("run")[124]["messages"][1]["content"])
    page.get_by_label("Outcome").select_option("solved")
    solved = sum(episode["success"] for episode in episodes("run"))
    expect(page.get_by_role("status")).to_contain_text(f"of {solved}")
    page.get_by_label("Find a task").fill("nothing like it")
    expect(page.locator("#viewer")).to_have_text("No episode matches.")


def test_a_long_observation_is_shown_as_its_changes(report, monkeypatch):
    monkeypatch.setattr(CountObservation, "describe", lambda self: "same\n" * 20 + f"at {self.step_count}")
    truegym("eval", "toy", "-n", 1, "--out", "run")
    step = report("run").locator(".turns > li").nth(1)
    expect(step.locator(".removed").first).to_have_text("− at 0")
    expect(step.locator(".added").first).to_have_text("+ at 1")


def test_a_click_is_marked_on_the_screen_that_the_agent_saw(report, monkeypatch):
    def screenshot(self):
        Image.new("RGB", (2000, 1000), (self.step_count * 50, 0, 0)).save(png := io.BytesIO(), "PNG")
        return [base64.b64encode(png.getvalue()).decode()]

    shown = {"count": 0, "target": 0, "metadata": {"pointer": [500, 750]}}
    monkeypatch.setattr(CountObservation, "images", screenshot)
    monkeypatch.setattr(CountEnvironment, "observe", lambda self, world: shown)
    truegym("eval", "toy", "-n", 1, "--out", "run")
    page = report("run", "--max-pictures", 2)
    ring = page.locator(".turns > li").first.locator(".click").bounding_box()
    screen = page.locator("img").first.bounding_box()
    assert (ring["x"] + ring["width"] / 2 - screen["x"]) / screen["width"] == pytest.approx(0.25, abs=0.005)
    assert (ring["y"] + ring["height"] / 2 - screen["y"]) / screen["height"] == pytest.approx(0.75, abs=0.005)
    assert page.locator("img").count() == 2
    expect(page.locator(".turns > li").last).to_contain_text("beyond --max-pictures")
