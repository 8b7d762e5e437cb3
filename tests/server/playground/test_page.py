"""What the page does for every environment, shown on one that has no view of its own."""

import contextlib
import json
import re

import httpx
import pytest
from playwright.sync_api import expect

from tests.server.playground.visitor import MARKUP
from tests.server.wire import open_socket, send_request
from tests.support import ROOT, eventually, running_server
from tests.toy_env import BREAKS_THE_RULES, CountAction


@pytest.fixture
def visitor(visit, toy_server):
    return visit(f"{toy_server.url}/#toy/train/hard/3").has_the_turn()


@pytest.mark.parametrize("path", ["/", "/web", "/toy/"])
def test_a_newcomer_is_given_a_task_without_a_click(visit, toy_server, path):
    visitor = visit(toy_server.url + path).has_the_turn()
    expect(visitor.task_id).to_contain_text("toy/train/easy/")


def test_a_level_above_expert_is_chosen_from_a_list_or_by_a_link(visit, toy_server):
    visitor = visit(f"{toy_server.url}/#toy/train/6/3").has_the_turn()
    levels = visitor.page.get_by_label("Level", exact=True)
    expect(levels).to_have_value("6")
    expect(levels.locator("option")).to_have_text(["Harder", "Level 5", "Level 6"])
    levels.select_option("5")
    expect(visitor.task_id).to_contain_text("toy/train/5/")
    visitor.watch_the_reference()
    expect(visitor.task_id).to_contain_text("toy/demo/5/")
    visitor.button("easy").click()
    expect(levels).to_have_value("")


def test_an_environment_without_a_view_is_played_on_a_form_made_from_its_schema(visitor):
    expect(visitor.view.get_by_label("add")).to_have_attribute("type", "number")
    expect(visitor.view).to_contain_text("From -3 to 3")
    visitor.count_to_the_target()
    expect(visitor.score).to_have_text("1.000")
    expect(visitor.button("Step")).to_be_disabled()


def test_the_form_has_a_fitting_control_for_each_kind_of_field(visitor):
    properties = {
        "colour": {"$ref": "#/$defs/Colour"},
        "loud": {"anyOf": [{"type": "boolean"}, {"type": "null"}]},
        "ratio": {"anyOf": [{"type": "number"}, {"type": "null"}]},
        "word": {"type": "string"},
        "items": {"type": "array"},
        "unused": {"type": "string"},
    }
    parameters = {
        "properties": properties,
        "required": ["colour"],
        "$defs": {"Colour": {"enum": ["red", "blue"]}},
    }
    visitor.page.evaluate(
        """async (parameters) => {
            const { default: view } = await import("/web/schema_view.js");
            const act = (action) => (window.sent = JSON.stringify(action));
            const { element } = view({ act, about: { tool: { function: { parameters } } } });
            document.getElementById("view").replaceChildren(element);
        }""",
        parameters,
    )
    visitor.view.get_by_label("colour").select_option("blue")
    visitor.view.get_by_label("loud").select_option("false")
    for name, text in {"ratio": "2.0", "word": "12", "items": '[1, "a"]'}.items():
        visitor.view.get_by_label(name).fill(text)
    visitor.button("Step").click()
    assert (
        visitor.page.evaluate("sent")
        == '{"colour":"blue","loud":false,"ratio":2.0,"word":"12","items":[1,"a"]}'
    )


def test_the_view_in_the_docs_works(visit, toy_server):
    script = re.search(r"```js\n(.*?)```", (ROOT / "docs" / "playground.md").read_text("utf-8"), re.DOTALL)[1]
    about = httpx.get(f"{toy_server.url}/toy/playground").json() | {"has_view": True}
    visitor = visit("about:blank")
    visitor.page.route("**/toy/playground", lambda route: route.fulfill(json=about))
    visitor.page.route(
        "**/views/toy.js", lambda route: route.fulfill(body=script, content_type="text/javascript")
    )
    visitor.page.goto(toy_server.url)
    visitor.has_the_turn().play_own({"target": 2}).button("Add one").click()
    expect(visitor.view.locator("p")).to_have_text("1 of 2")


def test_a_difficulty_draws_a_task_whose_link_opens_it_again(visit, visitor):
    visitor.button("expert").click()
    expect(visitor.task_id).to_contain_text("toy/train/expert/")
    friend = visit(visitor.page.url).has_the_turn()
    expect(friend.task_id).to_have_text(visitor.task_id.inner_text())
    expect(friend.button("expert")).to_have_attribute("aria-pressed", "true")


def test_two_visitors_on_one_task_do_not_see_each_other(visit, visitor):
    other = visit(visitor.page.url).has_the_turn()
    start = int(visitor.fact("count").inner_text())
    visitor.count(3, "the first visitor's note")
    other.count(-1)
    visitor.count(2)
    other.button("Restart").click()
    expect(other.steps).to_have_count(0)
    other.count(1)
    visitor.count(1)
    assert [int(each.fact("count").inner_text()) for each in (visitor, other)] == [start + 6, start + 1]
    assert "first visitor" not in other.page.content() + other.python()


def test_each_step_shows_its_reward_and_can_be_looked_at_again(visitor):
    visitor.play_own({"target": 10})
    for add in (3, -1, 9):
        visitor.count(add)
    expect(visitor.steps.locator(".reward")).to_have_text(["+0.150", "−0.050", "0.000"])
    expect(visitor.ui.locator("#refusal")).to_have_text("add must be from -3 to 3")
    visitor.view.get_by_label("note").fill("a draft")

    visitor.steps.first.get_by_role("button").click()
    expect(visitor.score).to_have_text("0.150")
    expect(visitor.fact("count")).to_have_text("3")
    expect(visitor.button("Step")).to_be_disabled()
    assert visitor.run_python().step_count == 1

    visitor.button("Back to the latest").click()
    expect(visitor.has_the_turn().score).to_have_text("0.100")
    expect(visitor.view.get_by_label("note")).to_have_value("a draft")


def test_the_prompt_is_the_one_that_a_model_gets(visitor):
    visitor.count(7)
    expected = [CountAction.system_prompt(), visitor.run_python().render()]
    listings = visitor.panel("Prompt").locator("pre")
    expect(listings).to_have_count(2)
    assert listings.all_text_contents() == expected


def test_the_python_keeps_every_character_and_digit(visitor):
    visitor.reset_with('{"seed": 18446744073709551615}')
    expect(visitor.task_id).to_have_text(f"toy/train/normal/{2**64 - 1}")
    note = 'a\\n\n"""\n\ttab \u2028 😀\\\nend"'
    visitor.count(1, note)
    names = {}
    exec(visitor.python().replace("print(observation.score)", ""), names)
    assert names["observation"].task_id == f"toy/train/normal/{2**64 - 1}"
    assert json.loads(names["env"].state.snapshot)["actions"] == [{"add": 1, "note": note}]


def test_arguments_that_name_no_task_are_pinned_to_one(visitor):
    visitor.reset_with({"split": "test", "seed": None})
    expect(visitor.task_id).to_contain_text("toy/test/")
    assert visitor.run_python().task_id == visitor.task_id.inner_text()


def test_markup_in_an_action_an_argument_or_a_link_stays_text(visit, toy_server, visitor):
    visitor.count(1, MARKUP)
    visitor.sees_markup_as_text(visitor.steps, visitor.panel("Python"))
    visitor.reset_with({MARKUP: 1})
    visitor.sees_markup_as_text(visitor.notice)
    linked = visit(f"{toy_server.url}/?__theme={MARKUP}#toy/{MARKUP}")
    expect(linked.notice).to_contain_text("task_id")
    linked.sees_markup_as_text()


def test_the_browser_itself_refuses_to_read_a_string_as_markup(browser, toy_server):
    with browser.new_page() as page:
        page.goto(toy_server.url)
        refusal = page.evaluate(
            "() => { try { document.body.innerHTML = '<b>' } catch (e) { return e.message } }"
        )
    assert "TrustedHTML" in refusal


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [("{", "not JSON"), ("[]", "must be a JSON object"), ('{"colour": 1}', "colour: unknown name")],
)
def test_bad_arguments_are_explained_and_the_episode_goes_on(visitor, arguments, reason):
    visitor.count(2)
    visitor.reset_with(arguments)
    expect(visitor.notice).to_contain_text(reason)
    visitor.count_to_the_target()
    expect(visitor.notice).to_be_hidden()


def test_a_fault_of_the_server_is_shown_and_costs_no_step(visitor):
    visitor.view.get_by_label("add").fill(str(BREAKS_THE_RULES))
    visitor.button("Step").click()
    expect(visitor.notice).to_have_text("the counter broke")
    expect(visitor.has_the_turn().steps).to_have_count(0)


def test_the_reference_plays_a_demonstration_which_the_visitor_can_then_try(visitor):
    visitor.watch_the_reference()
    expect(visitor.task_id).to_have_text("toy/demo/hard/0")
    assert visitor.run_python().success
    visitor.button("Restart").click()
    visitor.has_the_turn().count_to_the_target()
    visitor.watch_the_reference()
    expect(visitor.task_id).to_have_text("toy/demo/hard/1")


def test_a_new_task_cuts_the_reference_short(visitor):
    visitor.button("Watch the reference").click()
    expect(visitor.task_id).to_contain_text("/demo/")
    expect(visitor.button("Step")).to_be_disabled()
    visitor.button("New task").click()
    visitor.has_the_turn().let_time_pass()
    expect(visitor.steps).to_have_count(0)


@pytest.mark.parametrize(
    "task_id", ["toy/test/easy/0", "toy/train/easy/0", "toy/demo/easy/3", "config/demo/easy/0", ""]
)
def test_the_reference_gives_no_other_task_away(toy_server, task_id):
    response = httpx.post(f"{toy_server.url}/toy/playground/reference", params={"task_id": task_id})
    assert response.status_code == 422
    assert "only on demonstration tasks" in response.json()["error"]


@pytest.mark.parametrize("body", [b"", b"\xff", b"[]", b'{"count": "many"}'])
def test_a_prompt_is_made_only_of_an_observation(toy_server, body):
    response = httpx.post(f"{toy_server.url}/toy/playground/prompt", content=body)
    assert response.status_code == 422
    assert response.json()["error"].startswith("observation: ")


def test_no_model_is_offered_unless_the_operator_enables_one(visitor):
    expect(visitor.button("Watch the reference")).to_be_visible()
    expect(visitor.button("Let the model try")).to_be_hidden()


def test_a_task_is_played_from_start_to_next_by_keyboard_alone(visitor):
    keyboard, add = visitor.page.keyboard, visitor.view.get_by_label("add")
    for _ in range(12):
        if not add.evaluate("(box) => box === document.activeElement"):
            keyboard.press("Tab")
    while left := int(visitor.fact("target").inner_text()) - int(visitor.fact("count").inner_text()):
        keyboard.press("Control+a")
        keyboard.type(str(min(3, left)))
        with visitor.stepping():
            keyboard.press("Enter")
    expect(visitor.button("Next task")).to_be_focused()
    keyboard.press("Enter")
    expect(visitor.has_the_turn().steps).to_have_count(0)


@pytest.mark.parametrize(
    ("system", "query", "is_dark"),
    [
        ("light", "", False),
        ("dark", "", True),
        ("light", "?__theme=dark", True),
        ("dark", "?__theme=system", True),
    ],
)
def test_the_theme_follows_the_system_or_the_hub_until_it_is_switched(
    visit, toy_server, system, query, is_dark
):
    visitor = visit(f"{toy_server.url}/{query}", color_scheme=system).has_the_turn()
    white = "rgb(255, 255, 255)"
    colour = "(card) => getComputedStyle(card).backgroundColor"
    assert (visitor.ui.locator("#stage").evaluate(colour) != white) == is_dark
    visitor.button("Switch between light and dark").click()
    assert (visitor.ui.locator("#stage").evaluate(colour) == white) == is_dark


def test_only_the_pages_own_files_are_served_and_a_browser_may_keep_them(toy_server):
    with httpx.Client(base_url=f"{toy_server.url}/web") as http:
        font = http.get("/inter.woff2")
        assert font.content.startswith(b"wOF2")
        assert http.get("/inter.woff2", headers={"If-None-Match": font.headers["etag"]}).status_code == 304
        assert {http.get(path).status_code for path in ("/page.py", "/..%2Fpage.py", "/views/toy.js")} == {
            404
        }


def count_sessions(url):
    return httpx.get(f"{url}/toy/pool/status").json()["pool"]["busy_envs"]


def test_an_episode_outlives_a_session_that_was_closed_for_idling(visit):
    with running_server("toy", env={"TRUEGYM_IDLE_TIMEOUT": "3"}) as server:
        visitor = visit(f"{server.url}/#toy/train/easy/3").has_the_turn()
        start = int(visitor.fact("count").inner_text())
        visitor.count(2)
        eventually(lambda: count_sessions(server.url) == 0)
        visitor.count(1)
        expect(visitor.fact("count")).to_have_text(str(start + 3))


def test_a_full_server_says_so_and_one_session_is_enough_for_a_visitor(visit):
    with running_server("toy", "--max-sessions", 1) as server, contextlib.ExitStack() as trainer:
        send_request(trainer.enter_context(open_socket(server.url)), "reset")
        visitor = visit(server.url)
        expect(visitor.notice).to_have_text(re.compile("toy is at capacity.*try again later"))
        trainer.close()
        eventually(lambda: count_sessions(server.url) == 0)
        visitor.button("New task").click()
        visitor.has_the_turn().watch_the_reference()
        visitor.page.close()
        eventually(lambda: count_sessions(server.url) == 0)
