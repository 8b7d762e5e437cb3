import json

import pytest

import truegym
from tests.envs.gui.gui_support import PAGES, SMALL, browser_environment, do, rule, send, task_on  # noqa: F401
from truegym import BadInput, load_tasks
from truegym.audit import check_env
from truegym.envs.gui.browser.sites import Site
from truegym.envs.gui.tasks.builtin.gestures import Click, Type

SAVED = {"type": "element_text", "selector": "#saved"}
URL = {"type": "active_url"}
SAVED_ADA = rule("exact_match", SAVED, expected="Saved Ada")
AGREED = rule("exact_match", {"type": "element_value", "selector": "#agree"}, expected=True)


def both(conj):
    return {"conj": conj, **{key: [SAVED_ADA[key], AGREED[key]] for key in SAVED_ADA}}


@pytest.mark.parametrize(
    ("evaluator", "steps", "score"),
    [
        (SAVED_ADA, [Type("Ada"), Click("#save")], 1),
        (SAVED_ADA, [Type("Adam"), Click("#save")], 0),
        (
            rule("check_include_exclude", SAVED, include=["Ad"], exclude=["m"]),
            [Type("Ada"), Click("#save")],
            1,
        ),
        (rule("check_include_exclude", SAVED, exclude=["Nothing"]), [Click("#next")], 0),
        (rule("check_include_exclude", URL, include=["/next"]), [Click("#next")], 1),
        (rule("exact_match", URL, expected="https://app.test/next.html"), [Click("#next")], 1),
        (rule("exact_match", SAVED, expected="Saved Zoe\u0308 B"), [Type("Zoë\xa0B"), Click("#save")], 1),
        (both("and"), [Click("#agree")], 0),
        (both("or"), [Click("#agree")], 1),
    ],
)
def test_the_evaluator_judges_the_page(env, evaluator, steps, score):
    env.reset(task=task_on("form.html", evaluator), screen=SMALL)
    assert not do(env, *steps).done
    assert send(env, "DONE").score == score


@pytest.mark.parametrize(("word", "score"), [("FAIL", 1), ("DONE", 0)])
def test_only_fail_solves_an_infeasible_task(env, word, score):
    env.reset(task=task_on((PAGES / "form.html").as_uri()), screen=SMALL)
    assert env.evaluate() == 0
    assert send(env, word).score == score


def test_the_audit_counts_infeasible_tasks_apart(env):
    tasks = [task_on("form.html"), task_on("form.html", SAVED_ADA)]
    reference, cheats = check_env("gui", tasks=tasks, checks=["reference", "cheats"]).checks
    assert ("1 of 2 are infeasible" in reference.detail, cheats.status) == (True, "pass")


def test_a_task_that_starts_solved_has_nothing_to_do(env):
    start = env.reset(task=task_on("form.html", rule("exact_match", SAVED, expected="Nothing yet")))
    assert (start.done, start.success, start.score, env.evaluate()) == (True, False, 0, 0)


@pytest.mark.parametrize(
    ("task", "named"),
    [
        ({**task_on("form.html"), "config": [{"type": "launch"}]}, "config.0: the step 'launch'"),
        ({**task_on("form.html"), "config": []}, "exactly one page"),
        (task_on("form.html", {"func": "compare_table"}), "'compare_table' is not supported"),
        (task_on("form.html", {**SAVED_ADA, "result": {"type": "vm_file", "path": "a"}}), "'vm_file'"),
        (task_on("form.html", {**SAVED_ADA, "expected": {"type": "cloud_file"}}), "'cloud_file'"),
        (task_on("form.html", {**SAVED_ADA, "postconfig": [{"type": "execute"}]}), "'execute'"),
        (task_on("form.html", {**SAVED_ADA, "options": {"ignore_case": True}}), "options"),
        (task_on("form.html", {**SAVED_ADA, "func": ["exact_match"] * 2}), "as many"),
        (task_on("form.html", rule("check_include_exclude", SAVED, include=[])), "anything would pass"),
        (task_on("form.html", {**SAVED_ADA, "result": {**SAVED, "selector": "`);["}}), "not a CSS selector"),
        (
            task_on("form.html", rule("exact_match", URL, expected="next.html")),
            "starts with https://app.test/",
        ),
        (task_on("form.html", rule("exact_match", URL, expected="https://app.test")), "can never be"),
        (task_on("absent.html"), "not a page in an allowed folder"),
        (task_on("../actions.json"), "not a page in an allowed folder"),
        (task_on(PAGES.with_name("actions.json").as_uri()), "not a page in an allowed folder"),
        (task_on("https://shop.example/"), "https://shop.example is not an allowed origin"),
        (task_on("javascript:1"), "neither"),
    ],
)
def test_what_is_not_supported_or_allowed_is_refused_by_name(env, task, named):
    with pytest.raises(BadInput, match=named):
        env.reset(task=task)


def test_a_task_is_refused_once_its_site_is_no_longer_allowed(env, monkeypatch):
    env.reset(task=task_on("form.html"), screen=SMALL)
    monkeypatch.setenv("TRUEGYM_GUI_SITES", "")
    with pytest.raises(BadInput, match="not a page in an allowed folder"):
        env.reset(task=task_on("form.html"), screen=SMALL)


@pytest.mark.filterwarnings("error")
def test_osworlds_descriptive_keys_are_kept_without_a_warning(tmp_path):
    keys = "snapshot source trajectory related_apps proxy fixed_ip possibility_of_env_change hint"
    task = task_on("form.html") | dict.fromkeys(keys.split(), "x")
    (tmp_path / "a.json").write_text(json.dumps(task))
    assert load_tasks("gui", tmp_path) == [task]


def test_a_folder_serves_nothing_hidden_or_outside_it(tmp_path):
    folder = tmp_path / "site"
    folder.mkdir()
    for file in (tmp_path / "secret", folder / ".env", folder / "index.html"):
        file.write_text("x")
    (folder / "link").symlink_to(tmp_path / "secret")
    site = Site(folder=folder)
    assert site.find_file(f"{site.origin}/?a=1") == folder / "index.html"
    for path in ("link", ".env", "..%2Fsecret", f"/{tmp_path}/secret", "%00"):
        assert site.find_file(f"{site.origin}/{path}") is None


def test_tasks_are_read_from_a_folder_and_a_wrong_file_is_named(tmp_path):
    task = {**task_on("form.html"), "instruction": "Save Zoë's name.", "related_apps": ["chrome"]}
    (tmp_path / "a.json").write_text(
        json.dumps(task, ensure_ascii=False, indent=1), "utf-8-sig", newline="\r\n"
    )
    assert load_tasks("gui", tmp_path) == [task]
    (tmp_path / "b.json").write_text('{"instruction": "x"}')
    with pytest.raises(BadInput, match=r"b\.json, task 1: config"):
        load_tasks("gui", tmp_path)


def test_an_unknown_key_in_the_evaluator_is_refused_at_load(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(task_on("page.html", {"func": "infeasible", "negate": True})))
    with pytest.raises(BadInput, match=r"a\.json, task 1: evaluator\.negate: unknown name"):
        truegym.load_tasks("gui", tmp_path)
