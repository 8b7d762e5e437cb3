"""Each environment's own view."""

import json
import re
from random import Random

import httpx
import pytest
from playwright.sync_api import expect

import truegym
from tests.server.playground import hands
from tests.server.playground.visitor import MARKUP, PHONE
from tests.support import available, running_server
from truegym.envs import registry
from truegym.envs.algebra.tasks.builtin.families import FAMILIES

NAMES = registry.list_built_in()
DEMONSTRATIONS = {
    "config": "hard",
    "rust": "easy",
    "skills": "easy",
    "algebra": "normal",
    "gui": "normal",
    "crates": "easy",
}
COMPOSE = "services:\n  web:\n    image: nginx:1.27\n    restart: allways\n    privileged: 7\n"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    pages = tmp_path_factory.mktemp("pages")
    (pages / "form.html").write_text("<input autofocus><p id=state>waiting</p>")
    with running_server(*NAMES, env={"TRUEGYM_GUI_SITES": str(pages)}) as server:
        yield server.url


@pytest.fixture
def enter(visit, url):
    """Opens an environment on one of its tasks."""

    def entered(name, task="demo/easy/0", **options):
        available(name)
        return visit(f"{url}/#{name}/{task}", **options).has_the_turn()

    return entered


@pytest.mark.parametrize("name", NAMES)
def test_a_task_is_played_by_hand_to_success_and_the_python_plays_it_again(enter, url, name):
    visitor = enter(name, f"demo/{DEMONSTRATIONS[name]}/0")
    task_id = visitor.task_id.inner_text()
    solution = httpx.post(f"{url}/{name}/playground/reference?task_id={task_id}", timeout=240).json()
    for frame in solution[1:]:
        with visitor.stepping():
            getattr(hands, name)(visitor, json.loads(frame["action"]))
    expect(visitor.status).to_contain_text("Solved by you")
    replayed = visitor.run_python()
    tolerance = 0.001 + registry.load(name).score_tolerance
    assert replayed.success
    assert float(visitor.score.inner_text()) == pytest.approx(replayed.score, abs=tolerance)


@pytest.mark.parametrize("name", NAMES)
def test_the_reference_is_watched_on_a_phone_and_any_step_fits_its_screen(enter, name):
    visitor = enter(name, f"train/{DEMONSTRATIONS[name]}/1", color_scheme="dark", **PHONE)
    assert visitor.fits_the_screen()
    visitor.watch_the_reference()
    assert float(visitor.score.inner_text()) >= 0.99 - registry.load(name).score_tolerance
    for step in visitor.ui.locator(".steps li > button").all():
        step.tap()
        expect(step).to_have_attribute("aria-current", "true")
        assert visitor.fits_the_screen()


def test_a_card_switches_the_environment_and_a_prefix_opens_its_own(visit, url):
    visitor = visit(f"{url}/algebra/web").has_the_turn()
    expect(visitor.task_id).to_contain_text("algebra/")
    expect(visitor.ui.locator(".env b")).to_have_text(NAMES)
    visitor.ui.locator(".env", has_text="config").click()
    expect(visitor.view.get_by_label("The YAML file")).to_be_visible()
    expect(visitor.task_id).to_contain_text("config/")


@pytest.mark.parametrize("width", [360, 730, 1200])
def test_the_cards_of_the_built_in_environments_fit_one_row(visit, url, width):
    visitor = visit(f"{url}/#algebra", viewport={"width": width, "height": 800}).has_the_turn()
    assert len({card.bounding_box()["y"] for card in visitor.ui.locator(".env").all()}) == 1


def test_an_environment_that_cannot_run_here_says_why(visit):
    with running_server("gui", "toy", env={"TRUEGYM_CHROMIUM": "/absent"}) as server:
        visitor = visit(f"{server.url}/#gui").has_the_turn()
        expect(visitor.task_id).to_contain_text("toy/")
        visitor.ui.locator(".env", has_text="gui").click(force=True)
        expect(visitor.notice).to_have_text(re.compile("gui is unavailable on this server: .*/absent"))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_config_marks_the_errors_and_shows_the_diff(enter, line_end):
    visitor = enter("config").play_own({"config": COMPOSE.replace("\n", line_end)})
    view, editor = visitor.view, visitor.view.get_by_label("The YAML file")
    expect(view.locator(".lines .error")).to_have_text(["restart: allways", "privileged: 7"])
    expect(visitor.button("Apply edit")).to_be_disabled()

    view.locator(".finding", has_text="restart").click()
    expect(view.get_by_label("Path")).to_have_value("services.web.restart")
    for _ in "lways":
        visitor.page.keyboard.press("Backspace")
    visitor.page.keyboard.type("ways")
    visitor.button("Apply edit").focus()
    visitor.page.keyboard.press("Shift+Tab")
    visitor.page.keyboard.press("Tab")
    with visitor.stepping():
        visitor.page.keyboard.press("Enter")
    expect(view.locator(".diff del span")).to_have_text(["restart: allways"])
    expect(view.locator(".diff ins span, .lines .changed")).to_have_text(["restart: always"] * 2)
    expect(view.locator(".lines .error")).to_have_text(["privileged: 7"])
    expect(editor).to_be_focused()
    assert visitor.run_python().current_config == COMPOSE.replace("allways", "always").replace("\n", line_end)


def test_config_turns_any_edit_into_one_replacement_and_a_true_diff(enter):
    random = Random(0)

    def text():
        return "\n".join(random.choices(["a", "b", "  a", "a b", ""], k=random.randint(1, 8))) + "a"

    pairs = [(before, after) for before, after in ((text(), text()) for _ in range(300)) if before != after]
    answers = enter("config").page.evaluate(
        """async (pairs) => {
            const { replacement, changes } = await import("/web/views/config.js");
            return pairs.map((pair) => [replacement(...pair), changes(...pair)]);
        }""",
        pairs,
    )
    for (before, after), (action, diff) in zip(pairs, answers, strict=True):
        assert before.count(action["old"]) == 1
        assert before.replace(action["old"], action["value"]) == after
        kept = [
            [line for number, line in enumerate(side.split("\n"), 1) if [kind, number, line] not in diff]
            for kind, side in (("del", before), ("ins", after))
        ]
        assert kept[0] == kept[1]


def test_config_can_be_submitted_as_it_stands(enter):
    visitor = enter("config").play_own({"config": COMPOSE})
    with visitor.stepping():
        visitor.button("Submit as it stands").click()
    seen = visitor.run_python()
    assert (seen.done, seen.success, seen.current_config) == (True, False, COMPOSE)


def test_config_repairs_an_incident_file_by_file(enter):
    visitor = enter("config", "demo/5/0/compose")
    view, editor = visitor.view, visitor.view.get_by_label("The chosen file")
    visitor.button("compose.server.yaml").click()
    expect(editor).not_to_be_editable()
    view.get_by_label("New file").fill("notes.txt")
    with visitor.stepping():
        visitor.button("Create").click()
    editor.fill(MARKUP)
    visitor.button("compose.yaml").click()
    expect(visitor.button("Submit")).to_be_disabled()
    visitor.button("notes.txt •").click()
    with visitor.stepping():
        visitor.button("Apply edit").click()
    visitor.sees_markup_as_text(view.locator(".diff"))
    env = truegym.make("config")
    env.reset(task_id=visitor.task_id.inner_text())
    for name, text in env.world.task.incident.repair.items():
        visitor.button(name).click()
        editor.fill(text)
        with visitor.stepping():
            visitor.button("Apply edit").click()
    with visitor.stepping():
        visitor.button("Check").click()
    expect(view.locator(".finding")).to_have_count(0)
    visitor.button("Submit").click()
    expect(visitor.status).to_contain_text("Solved by you")


def test_config_shows_an_incident_on_a_phone(enter):
    visitor = enter("config", "demo/8/0", **PHONE)
    visitor.watch_the_reference()
    assert visitor.fits_the_screen()


def test_config_keeps_markup_as_text(enter):
    visitor = enter("config").play_own({"config": f"# {MARKUP}\n{COMPOSE}"})
    visitor.sees_markup_as_text(visitor.view.locator(".lines"), visitor.panel("Prompt"))
    with visitor.stepping():
        hands.config(visitor, {"operation": "edit", "path": "services.web.restart", "value": MARKUP})
    visitor.sees_markup_as_text(visitor.view.locator(".diff"), visitor.steps)
    expect(visitor.view.locator(".findings")).to_contain_text("<img src=x")


def test_rust_shows_the_compiler_and_the_tests_and_keeps_markup_as_text(enter):
    tests = [{"name": MARKUP, "test_assertion": "assert_eq!(twice(2), 4);", "example": True}]
    tests.append({"test_assertion": "assert_eq!(twice(0), 0);"})
    task = {
        "description": f"# {MARKUP}\nDouble `{MARKUP}`.",
        "header_section": "pub fn twice(n: i64) -> i64 {",
    }
    visitor = enter("rust").play_own(task | {"tests": tests})
    view = visitor.view
    with visitor.stepping():
        hands.rust(visitor, {"code": f'pub fn twice(n: i64) -> i64 {{\n    n;\n    "{MARKUP}"\n}}'})
    expect(view).to_contain_text("Does not compile")
    compiler = view.locator(".pane", has_text="Compiler").locator("pre")
    expect(compiler).to_contain_text("mismatched types")
    visitor.sees_markup_as_text(
        view.locator("h2"), view.locator(".prose code"), view.locator(".lines .error"), compiler
    )
    with visitor.stepping():
        hands.rust(visitor, {"code": "pub fn twice(n: i64) -> i64 { n * 3 }"})
    expect(view).to_contain_text("1 of 2 tests pass")
    visitor.sees_markup_as_text(view.locator(".failures"))


@pytest.mark.compiler
def test_crates_shows_files_matches_and_errors_and_keeps_markup_as_text(enter):
    visitor = enter("crates")
    view, result = visitor.view, visitor.view.locator(".result pre")
    with visitor.stepping():
        view.locator(".files").get_by_role("button", name="src/lib.rs").click()
    expect(result).to_contain_text("pub use")
    with visitor.stepping():
        edit = {"operation": "edit", "path": "src/lib.rs", "old": "mod diff;", "new": f'mod diff "{MARKUP}";'}
        hands.crates(visitor, edit)
    expect(view.locator(".files .changed")).to_contain_text("src/lib.rs")
    with visitor.stepping():
        visitor.button("Test").click()
    expect(result).to_contain_text("The build failed")
    visitor.sees_markup_as_text(result)
    with visitor.stepping():
        view.get_by_label("Search for").fill("mod diff")
        visitor.button("Search").click()
    with visitor.stepping():
        result.get_by_role("button").first.click()
    expect(result).to_contain_text("src/lib.rs, lines")


def test_skills_shows_the_table_and_the_library_and_keeps_markup_as_text(enter):
    tag = "<marquee>a | b</marquee>"
    rows = [
        {tag: cell, "sales": sales}
        for cell, sales in zip([tag, "it's", None, "d", "e"], range(5), strict=True)
    ]
    questions = [{"description": MARKUP, "data": rows, "solution": f"df.sales.{f}()"} for f in ("max", "sum")]
    visitor = enter("skills").play_own({"questions": questions})
    view = visitor.view
    expect(view.locator("th").first).to_contain_text(tag)
    expect(view.locator("td:first-child")).to_have_text([repr(tag), repr("it's"), "NaN", "'d'", "'e'"])
    for action in (
        {
            "action_type": "create_skill",
            "skill_name": tag,
            "content": f"df.sales.{{f}}() # {{{{no}}}} {MARKUP}",
        },
        {"action_type": "use_skill", "content": tag, "params": {"f": "max"}},
        {"action_type": "raw_code", "content": repr(MARKUP)},
    ):
        with visitor.stepping():
            hands.skills(visitor, action)
    expect(view.locator(".skill input")).to_have_count(1)
    expect(view.locator(".skill")).to_contain_text("used 1×")
    expect(view.locator(".chain i")).to_have_class(["right", "open"])
    visitor.sees_markup_as_text(view.locator(".prose"), view.locator(".skill"), view.locator(".listing"))

    with visitor.stepping():
        hands.skills(visitor, {"action_type": "inspect", "content": "df.shape"})
    expect(view.locator(".listing")).to_have_text("[5, 2]")
    expect(view).to_contain_text("try 2 of 3")

    visitor.reset_with({"seed": 1})
    expect(view).to_contain_text("No skills yet")


def test_algebra_offers_the_moves_of_the_part_that_is_clicked(enter):
    visitor = enter("algebra").play_own({"problem": "2 * (x + 3) + 4 * 5"})
    expression, moves = visitor.view.locator(".expression"), visitor.view.locator(".move")
    expect(expression).to_have_text("2 · (x + 3) + 4 · 5")
    expression.get_by_role("button", name="·").last.click()
    expect(moves).to_have_text(["4 · 5", "4 · 5"])
    expression.get_by_role("button", name="·").first.click()
    moves.first.hover()
    assert "".join(expression.locator(".lit").all_text_contents()) == "2 · (x + 3)"
    with visitor.stepping():
        moves.first.click()
    expect(expression).to_have_text("2x + 2 · 3 + 4 · 5")
    expect(visitor.view.locator(".earlier")).to_have_text("2 · (x + 3) + 4 · 5distribute")


def test_algebra_numbers_the_nodes_as_the_engine_does_and_finds_each_moves_target(enter):
    random, env, seen = Random(0), truegym.make("algebra"), {}
    starts = [
        {"family": family, "difficulty": "expert", "seed": seed} for family in FAMILIES for seed in range(2)
    ]
    awkward = [
        "-0 + x^2^2 - 0 - -(-x)",
        "-2^2 - x^1 * y^0 - 3^2/4",
        "(-2)^3 - (x^2)^10 / 2^-1 - 2^(1 + 2)",
        "-x^12*y/3 - -(a - b)^2 * (1/2)^2",
    ]
    for start in [*starts, *({"problem": problem} for problem in awkward)]:
        observation = env.reset(**start)
        while not observation.done and observation.step_count < 15:
            seen[observation.expression] = (env.world.node.size, observation.model_dump()["moves"])
            move = random.choice(observation.moves)
            observation = env.step({"rule": move.rule, "node": move.node})
    answers = enter("algebra").page.evaluate(
        """async (json) => {
            const { tokenise, reach } = await import("/web/views/algebra.js");
            return JSON.stringify(Object.entries(JSON.parse(json)).map(([expression, [, moves]]) => {
                const tokens = tokenise(expression);
                const lit = ({ covers }) => tokens.map(({ text }, n) => (covers(n) ? text : "")).join("");
                const count = tokens.flatMap(({ nodes }) => nodes).length;
                return [count, moves.map((move) => lit(reach(tokens, move)))];
            }));
        }""",
        json.dumps(seen),
    )

    def bare(text):
        return re.sub(r"[ ()]", "", text).replace("+-", "-").lstrip("+")

    for (expression, (size, moves)), (count, lit) in zip(seen.items(), json.loads(answers), strict=True):
        assert count == size, expression
        assert [bare(text) for text in lit] == [bare(move["target"]) for move in moves], expression


@pytest.mark.parametrize("options", [{}, PHONE], ids=["desktop", "phone"])
def test_algebra_reaches_a_target_by_clicks(enter, options):
    visitor = enter("algebra", "demo/6/0", **options)
    env = truegym.make("algebra")
    env.reset(task_id="algebra/demo/6/0")
    for action in registry.load("algebra").reference(env):
        assert visitor.fits_the_screen()
        with visitor.stepping():
            hands.algebra(visitor, action.model_dump())
    expect(visitor.status).to_contain_text("Solved by you")


def test_algebra_keeps_markup_as_text(enter):
    visitor = enter("algebra")
    with truegym.make("algebra") as env:
        env.reset(seed=0)
        env.step({"rule": "<marquee>m</marquee>", "node": 0})
        visitor.reset_with({"snapshot": env.state.snapshot})
    expect(visitor.ui.locator("#refusal")).to_contain_text("there is no rule '<marquee>m</marquee>'")
    visitor.sees_markup_as_text()


def test_gui_sends_each_gesture_as_one_command_and_keeps_markup_as_text(enter):
    check = {"type": "element_text", "selector": "#state"}
    task = {
        "instruction": MARKUP,
        "config": [{"type": "open", "parameters": {"path": "form.html"}}],
        "evaluator": {
            "func": "exact_match",
            "result": check,
            "expected": {"type": "rule", "rules": {"expected": "x"}},
        },
    }
    visitor = enter("gui").play_own(task)
    gestures = ["doubleClick(90, 20)", "rightClick(600, 300)", "scroll(-2, 600, 300)", 'hotkey("ctrl", "a")']
    for gesture in [*gestures, "moveTo(20, 20); dragTo(500, 400)", f'write("{MARKUP}")']:
        with visitor.stepping():
            hands.gui(visitor, {"command": re.sub(r"(^|; )", r"\1pyautogui.", gesture)})
        sent = visitor.steps.last.locator("code").inner_text()
        # The picture is smaller than the screen, so the mouse can't tell every pixel from the next.
        assert re.sub(r"\d+", "", sent) == re.sub(r"\d+", "", gesture)
        numbers = [list(map(int, re.findall(r"\d+", text))) for text in (sent, gesture)]
        assert numbers[0] == pytest.approx(numbers[1], abs=0 if "," not in gesture else 1.5)
    expect(visitor.ui.locator(".refused")).to_have_count(0)
    visitor.sees_markup_as_text(visitor.view.locator("h2"), visitor.steps.last)
    expect(visitor.panel("Prompt").locator("img")).to_have_js_property("naturalWidth", 1280)
    visitor.button("Can't be done").click()
    expect(visitor.status).to_have_text("Not solved")


def test_skills_shows_a_handbook_its_tables_and_function_skills(enter):
    visitor = enter("skills", "train/8/1")
    view = visitor.view
    expect(view.locator(".handbook mark")).to_have_count(7)
    view.get_by_text("customers, 14 rows").click()
    with visitor.stepping():
        hands.skills(visitor, {"action_type": "create_skill", "skill_name": "f", "content": "def f(): pass"})
    expect(view.locator(".skill summary")).to_contain_text("used 0×")
    expect(view.locator("th").first).to_be_visible()
